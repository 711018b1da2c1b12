//! Every recipe's package, healthy and with its dependency removed, and popular servers with no recipe.
//!
//! `.ci/parts/recipes` runs the ignored tests, each inside `tests/recipes/world`. A case of
//! `tests/recipes/servers.json` has these keys, and each of its `broken` variants replaces some of them:
//!
//! | Key | Holds |
//! |---|---|
//! | `recipe` | The recipe that must be recognised. Without one, any light but red will do |
//! | `npm`, or `pypi` and `program` | The package. With neither, `trilight` itself is the server |
//! | `args`, `env` | The registration's. The PATH holds only Node.js and `programs` |
//! | `programs`, `files` | Shell scripts by name, and files under the home folder |
//! | `allow` | The cost to permit |
//! | `intrusive`, `unproven` | It is launched only when named; no call can prove it |
//! | `code` | The cause that a broken variant must be given |
//!
//! Texts may hold `{home}`, `{project}`, `{bin}`, `{tools}`, `{certificate}` and `{key}`.

use std::collections::{BTreeMap, BTreeSet};
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use serde_json::{Value, json};

use crate::published::{npm, pypi};
use crate::sandbox::{Sandbox, TRILIGHT, codes, lights, node, with};

const GOOD_KEY: &str = "k3Yq8ZpW2vLm6RtN";
/// The stand-in services refuse this one.
const REVOKED_KEY: &str = "revoked-8ZpW2vLm6RtN";

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn all_cases() -> Vec<Value> {
    serde_json::from_slice(&fs::read(root().join("tests/recipes/servers.json")).unwrap()).unwrap()
}

/// `SWEEP_ONLY` narrows them to those whose title holds one of its words.
fn cases() -> Vec<Value> {
    let only = env::var("SWEEP_ONLY").unwrap_or_default();
    all_cases().into_iter().filter(|case| only.split(' ').any(|word| title(case).contains(word))).collect()
}

fn title(case: &Value) -> &str {
    ["npm", "pypi", "recipe"].iter().find_map(|key| case[key].as_str()).unwrap()
}

fn broken_variants(case: &Value) -> Vec<Value> {
    case["broken"].as_array().into_iter().flatten().map(|changes| with(case.clone(), changes.clone())).collect()
}

fn texts(table: &Value) -> impl Iterator<Item = (&String, &str)> {
    table.as_object().into_iter().flatten().map(|(name, text)| (name, text.as_str().unwrap()))
}

fn entry(case: &Value) -> Value {
    let args: Vec<_> = case["args"].as_array().into_iter().flatten().map(|arg| arg.as_str().unwrap()).collect();
    match (case["npm"].as_str(), case["pypi"].as_str()) {
        (Some(spec), _) => npm(spec, &args),
        (_, Some(requirements)) => pypi(requirements, case["program"].as_str().unwrap(), &args),
        _ => json!({ "command": TRILIGHT, "args": args }),
    }
}

/// What `trilight check` reports of the case's server.
fn check(case: &Value, key: &str) -> Value {
    let folder = |variable| PathBuf::from(env::var_os(variable).expect("run this through .ci/parts/recipes"));
    let (certificate, tools) = (folder("SWEEP_WORLD").join("cert.pem"), folder("SWEEP_TOOLS"));
    let mut sandbox = Sandbox::new();
    let places = [
        ("{home}", &sandbox.home),
        ("{project}", &sandbox.project),
        ("{bin}", &sandbox.bin),
        ("{tools}", &tools),
        ("{certificate}", &certificate),
    ];
    let fill = |text: String, (name, path): &(&str, &PathBuf)| text.replace(name, path.to_str().unwrap());
    let case: Value = serde_json::from_str(&places.iter().fold(case.to_string(), fill).replace("{key}", key)).unwrap();

    let inherited = [
        ("PATH", sandbox.bin.to_str().unwrap()),
        ("MCP_TIMEOUT", "300000"),
        ("DO_NOT_TRACK", "1"),
        ("NODE_EXTRA_CA_CERTS", certificate.to_str().unwrap()),
        ("SSL_CERT_FILE", certificate.to_str().unwrap()),
        ("REQUESTS_CA_BUNDLE", certificate.to_str().unwrap()),
    ];
    sandbox.env.extend(inherited.map(|(name, value)| (name.to_owned(), value.to_owned())));
    symlink(node(), sandbox.bin.join("node")).unwrap();
    for (name, script) in texts(&case["programs"]) {
        sandbox.write_script(sandbox.bin.join(name), script);
    }
    for (path, content) in texts(&case["files"]) {
        sandbox.write(path, content);
    }
    assert!(Command::new("git").args(["init", "-q"]).arg(&sandbox.project).status().unwrap().success());
    let env: BTreeMap<_, _> = texts(&case["env"]).collect();
    let servers = json!({ "s": with(entry(&case), json!({ "env": env })) });
    let projects = json!({ sandbox.project.to_str().unwrap(): { "hasTrustDialogAccepted": true } });
    sandbox.write_json(".claude.json", json!({ "mcpServers": servers, "projects": projects }));
    // A client starts its servers in a project that it trusts, and so does this check.
    sandbox.home = sandbox.project.clone();

    if case["intrusive"] == true {
        sandbox.check(&[]).expect("s", "skipped skipped skipped", &[]);
    }
    let mut args = vec!["s", "--verbose"];
    args.extend(case["allow"].as_str().into_iter().flat_map(|cost| ["--allow", cost]));
    sandbox.check(&args).server("s").clone()
}

#[derive(Default)]
struct Tally {
    counts: BTreeMap<&'static str, usize>,
    wrong: usize,
}

impl Tally {
    fn add(&mut self, case: &Value, seen: &Value, outcome: Result<&'static str, &'static str>) {
        let (Ok(label) | Err(label)) = outcome;
        *self.counts.entry(label).or_default() += 1;
        let called = seen["called"].as_str().unwrap_or("-");
        println!("{label:<22} {:<60} {:<24} {called:<24} {}", title(case), lights(seen), codes(seen).join(" "));
        if outcome.is_err() {
            self.wrong += 1;
            println!("    {}", seen["findings"]);
        }
    }

    fn finish(self, what: &str) {
        let counts: Vec<_> = self.counts.iter().map(|(label, count)| format!("{count} {label}")).collect();
        println!("{what}: {} tried: {}", self.counts.values().sum::<usize>(), counts.join(", "));
        assert_eq!(self.wrong, 0, "{what}");
    }
}

fn is_red(seen: &Value) -> bool {
    lights(seen).contains("fail") || seen["findings"].as_array().unwrap().iter().any(|f| f["severity"] == "error")
}

fn is_green(seen: &Value) -> bool {
    matches!(seen["layers"]["call"]["state"].as_str(), Some("pass" | "warn"))
}

#[test]
fn every_recipe_has_a_case_and_a_row_in_the_manual() {
    // `op` is not published in any registry, and the bridge has a part of its own.
    let mut covered = BTreeSet::from(["op-run".to_owned(), "debug-bridge".to_owned()]);
    covered.extend(all_cases().iter().filter_map(|case| Some(case["recipe"].as_str()?.to_owned())));
    let files = fs::read_dir(root().join("src-tauri/engine/src/stages/recipes/data")).unwrap();
    let data: String = files.map(|file| fs::read_to_string(file.unwrap().path()).unwrap()).collect();
    let names = data.lines().filter_map(|line| Some(line.strip_prefix("name = ")?.trim_matches('"').to_owned()));
    assert_eq!(names.collect::<BTreeSet<_>>(), covered);
    let manual = fs::read_to_string(root().join("docs/reference/recipes.md")).unwrap();
    for name in covered {
        assert!(manual.contains(&format!("| `{name}` |")), "{name} is not in docs/reference/recipes.md");
    }
}

#[test]
#[ignore = "part of .ci/parts/recipes"]
fn install() {
    for case in cases().iter().flat_map(|case| [vec![case.clone()], broken_variants(case)].concat()) {
        assert!(Path::new(entry(&case)["command"].as_str().unwrap()).is_file(), "{}", title(&case));
    }
}

#[test]
#[ignore = "part of .ci/parts/recipes"]
fn up_healthy_servers_are_never_red() {
    let mut tally = Tally::default();
    for case in cases().iter().filter(|case| case["recipe"].is_string()) {
        let seen = check(case, GOOD_KEY);
        let outcome = match (is_green(&seen), case["unproven"] == true) {
            _ if is_red(&seen) => Err("FALSE RED"),
            _ if seen["details"]["recipe"] != case["recipe"] => Err("NOT RECOGNISED"),
            (true, false) if !codes(&seen).iter().any(|code| code.starts_with("upstream-")) => Ok("green"),
            (false, true) => Ok("unproven"),
            _ => Err("UNEXPECTED"),
        };
        tally.add(case, &seen, outcome);
    }
    tally.finish("Healthy, with a recipe");
}

#[test]
#[ignore = "part of .ci/parts/recipes"]
fn up_a_refused_key_is_never_a_plain_green() {
    let mut tally = Tally::default();
    for case in cases().iter().filter(|case| case.to_string().contains("{key}")) {
        let seen = check(case, REVOKED_KEY);
        let outcome = match (is_green(&seen), codes(&seen).contains(&"upstream-auth")) {
            // kubectl words a refused token as it does a missing one.
            _ if codes(&seen).contains(&"inner-auth-missing") => Ok("red, sign-in named"),
            _ if is_red(&seen) => Err("FALSE RED"),
            (true, true) => Ok("green, key named"),
            (true, false) => Err("FALSE GREEN"),
            (false, _) => Ok("unproven"),
        };
        tally.add(case, &seen, outcome);
    }
    tally.finish("Key refused");
}

#[test]
#[ignore = "part of .ci/parts/recipes"]
fn down_servers_without_a_recipe_are_never_red() {
    let mut tally = Tally::default();
    for case in cases().iter().filter(|case| case["recipe"].is_null()) {
        let seen = check(case, GOOD_KEY);
        let label = if is_green(&seen) { "green by a guess" } else { "unproven" };
        tally.add(case, &seen, if is_red(&seen) { Err("FALSE RED") } else { Ok(label) });
    }
    tally.finish("Healthy, with no recipe");
}

#[test]
#[ignore = "part of .ci/parts/recipes"]
fn down_broken_servers_are_never_green() {
    let mut tally = Tally::default();
    for case in cases().iter().flat_map(broken_variants) {
        let seen = check(&case, GOOD_KEY);
        let outcome = match case["code"].as_str() {
            _ if is_green(&seen) => Err("FALSE GREEN"),
            Some(code) if !codes(&seen).contains(&code) => Err("WRONG CAUSE"),
            Some("asleep") if !is_red(&seen) => Ok("asleep"),
            _ if is_red(&seen) => Ok("red"),
            Some(_) => Err("NOT RED"),
            None => Ok("unproven"),
        };
        tally.add(&case, &seen, outcome);
    }
    tally.finish("Dependency removed");
}
