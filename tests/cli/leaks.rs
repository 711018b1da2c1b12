//! Passwords are planted in every field, servers echo them in every spelling, and every output is searched.

use std::fs;

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Map, Value, json};

use crate::bundle::bundle;
use crate::sandbox::{Sandbox, free_port, tool, with};
use crate::watch::Watch;

/// Each `PW` becomes a password of its own.
#[rustfmt::skip]
const ARGUMENTS: &[&[&str]] = &[
    &["PW"], &["--password", "PW"], &["--client-secret=PW"], &["-k", "PW"], &["-uroot", "-pPW"], &["--user=me:PW"],
    &["--auth", "me:PW"], &["-Dmail.smtp.password=PW"], &["--env", "TENANT=PW"], &["--env=SHOP_TOKEN=PW"],
    &["-H", "X-Tenant: PW"], &["--header=Authorization: Token PW"], &["-lc", "export TOKEN=\"PW\"; run --key 'PW'"],
    &["--settings={\"db\":{\"pass\":\"PW\"},\"tokens\":[\"PW\"]}"], &["amqp://me:PW@queue.example.test"],
    &["jdbc:sqlserver://db.example.test;user=me;password=PW"], &["jdbc:oracle:thin:me/PW@db.example.test:1521/shop"],
    &["dbname = shop password = PW"], &["DSN=shop;UID=me;PWD={PW}"], &["--dsn=me:PW@unix(/run/db)/shop"],
];
#[rustfmt::skip]
const VARIABLES: &[(&str, &str)] = &[
    ("PGPASSWORD", "PW"), ("TENANT", "PW"), ("LOGIN", "me:PW"), ("SHOP_KEYS", "PW;PW"), ("CACHE", "rediss://:PW@cache"),
    ("SETTINGS", r#"{"inner":"{\"secret\":\"PW\"}"}"#), ("EXTRA_HEADERS", r#"{"Authorization":"Key PW"}"#),
    ("JAVA_TOOL_OPTIONS", "-Xss1m -Dkeystore.password=PW"), ("SERVER_OPTIONS", "--verbose --token PW"),
];
#[rustfmt::skip]
const HEADERS: &[(&str, &str)] = &[
    ("Authorization", "Custom PW"), ("Cookie", "lang=ja; sid=PW"), ("X-Tenant", "PW"),
];
const URL: &str =
    "http://me:PW@127.0.0.1:PORT/mcp?key=PW&user%5Bpassword%5D=PW&c=%7B%22token%22%3A%22PW%22%7D#id_token=PW";
const CALL: &str = r#"{"api_key": "PW", "options": {"password": ["PW"]}, "url": "ftp://me:PW@files", "query": "tea"}"#;

fn percent(text: &str, kept: &[u8]) -> String {
    let is_kept = |byte: u8| byte.is_ascii_alphanumeric() || kept.contains(&byte);
    text.bytes().map(|byte| if is_kept(byte) { char::from(byte).into() } else { format!("%{byte:02x}") }).collect()
}

fn spellings(secret: &str) -> Vec<String> {
    let each_mark = |escape: fn(u32) -> String| {
        secret.chars().map(|c| if c.is_ascii_alphanumeric() { c.into() } else { escape(c.into()) }).collect()
    };
    vec![
        secret.to_owned(),
        secret.to_ascii_lowercase(),
        STANDARD.encode(secret),
        URL_SAFE_NO_PAD.encode(format!("user:{secret}\n")),
        secret.bytes().map(|byte| format!("{byte:02X}")).collect(),
        percent(secret, b"/&'"),
        percent(&percent(secret, b""), b""),
        json!(json!(secret).to_string()).to_string(),
        secret.as_bytes().escape_ascii().to_string(),
        shlex::try_quote(secret).unwrap().into_owned(),
        each_mark(|code| format!("\\u{code:04X}")),
        each_mark(|code| format!("&#{code};")),
    ]
}

/// Hands out passwords, and remembers those that it has.
struct Garden {
    words: Vec<(String, String)>,
    planted: Vec<String>,
    echoed: usize,
}

impl Garden {
    fn password(&mut self, marks: &str) -> String {
        let (first, second) = &self.words[self.planted.len()];
        self.planted.push(format!("{first}{marks}{second}"));
        self.planted.last().unwrap().clone()
    }

    fn plant(&mut self, text: &str) -> String {
        let mut parts = text.split("PW").map(str::to_owned).collect::<Vec<_>>().into_iter();
        let first = parts.next().unwrap();
        // `PWD` is a name.
        parts.fold(first, |done, part| {
            done + &if part.starts_with('D') { "PW".into() } else { self.password("-") } + &part
        })
    }

    /// A line with the spellings of each password planted since the last time.
    fn echo(&mut self) -> String {
        let new = &self.planted[std::mem::replace(&mut self.echoed, self.planted.len())..];
        new.iter().map(|secret| format!("fatal: refused {}\n", spellings(secret).join(" , "))).collect()
    }

    fn table(&mut self, rows: &[(&str, &str)]) -> Map<String, Value> {
        rows.iter().map(|(name, value)| ((*name).to_owned(), json!(self.plant(value)))).collect()
    }

    /// What stands before a password in `output`, and that password. Half of one is too much already.
    fn found_in(&self, output: &str) -> Option<String> {
        let halves = self.words[..self.planted.len()].iter().flat_map(|(first, second)| [&first[1..], &second[..7]]);
        let spelled = self.planted.iter().flat_map(|secret| spellings(secret));
        halves.map(str::to_owned).chain(spelled).find_map(|text| {
            let at = output.find(&text)?;
            Some(output[output.floor_char_boundary(at.saturating_sub(100))..at + text.len()].to_owned())
        })
    }
}

fn register_everything(sandbox: &mut Sandbox, garden: &mut Garden, marks: &str) {
    let args: Vec<_> = ARGUMENTS.concat().iter().map(|arg| json!(garden.plant(arg))).collect();
    let mut dying = sandbox.server("dying", json!({ "stderr": garden.echo(), "exitCode": 1 }));
    dying["args"].as_array_mut().unwrap().extend(args);

    let mut env = garden.table(VARIABLES);
    env.insert("AWKWARD_SECRET".into(), json!(garden.password(marks)));
    sandbox.env.insert("INHERITED_TOKEN".into(), garden.password(marks));
    let said = garden.echo();
    let described = with(tool("get_status", true), json!({ "description": said }));
    let script = json!({ "stdout": said, "tools": [described], "answer": { "rpcError": said, "stderr": said } });
    let failing = with(sandbox.server("failing", script), json!({ "env": env }));

    let url = garden.plant(&URL.replace("PORT", &free_port().to_string()));
    let helper = garden.plant("print-headers --token PW");
    let remote = json!({ "type": "http", "url": url, "headers": garden.table(HEADERS), "headersHelper": helper });
    let waiting = json!({ "command": "shop", "args": ["--key", garden.password("-")], "env": garden.table(VARIABLES) });
    sandbox.write_json(sandbox.project.join(".mcp.json"), json!({ "mcpServers": { "waiting": waiting } }));
    // A server can read the others' passwords from the client's file.
    let nosy = sandbox.server("nosy", json!({ "stderr": garden.echo(), "listError": "fatal: refused" }));
    sandbox.register(json!({ "dying": dying, "failing": failing, "remote": remote, "nosy": nosy }));
}

proptest! {
    #![proptest_config(Config { cases: 3, rng_seed: RngSeed::Fixed(18), failure_persistence: None, max_shrink_iters: 0, ..Config::default() })]

    #[test]
    fn no_password_in_any_field_or_spelling_reaches_any_output(
        words in prop::collection::vec(("[A-Z][a-z]{7}", "[a-z]{7}[0-9]"), 80),
        marks in r#"[ '"\\&<%+/é設]{2,5}"#,
    ) {
        let (mut sandbox, mut garden) = (Sandbox::new(), Garden { words, planted: Vec::new(), echoed: 0 });
        sandbox.env.insert("TRILIGHT_LOG".into(), "trace".into());
        register_everything(&mut sandbox, &mut garden, &marks);
        let (arguments, echo) = (garden.plant(CALL), garden.echo());
        sandbox.write_json(".cursor/mcp.json", json!({ "mcpServers": { "called": sandbox.server("called", json!({ "answer": { "text": echo, "isError": true, "stderr": echo } })) } }));
        let project = sandbox.project.to_str().unwrap();
        let call = ["check", "called", "--call", "get_status", "--args", &arguments];

        let mut outputs = vec![format!("{:?}", sandbox.run(&call))];
        let stored = || {
            let files = fs::read_dir(&sandbox.data).unwrap().filter_map(|file| fs::read(file.unwrap().path()).ok());
            files.map(|bytes| String::from_utf8_lossy(&bytes).into_owned()).collect::<Vec<_>>()
        };
        sandbox.run(&["check", "--client", "claude-code", "--project", project]);
        // A saved call's arguments are stored as they are written, so the store is read before that.
        outputs.extend(stored());
        let commands: [&[&str]; 13] = [
            &[&call[..], &["--save"]].concat(),
            &["check", "--verbose", "--project", project],
            &["check", "--verbose", "--json", "--project", project, "--junit", "junit.xml"],
            &["status", "--verbose", "--project", project],
            &["prove", "--json", "--project", project],
            &["usage", "--json"],
            &["list", "--verbose", "--project", project],
            &["history", "dying", "--json"],
            &["history", "failing"],
            &["set", "called"],
            &["fix", "--json", "--project", project],
            &["bundle", "--markdown"],
            &["approve", "waiting", "--project", project, "--client", "claude-code"],
        ];
        outputs.extend(commands.iter().map(|command| sandbox.run(command)).map(|run| run.stdout + &run.stderr));
        let members = bundle(&sandbox, &["--project", project]);
        prop_assert!(members["report.html"].matches("fatal: refused").count() > 40, "the evidence went with the secrets");
        outputs.extend(members.into_values());
        outputs.push(fs::read_to_string(sandbox.home.join("junit.xml")).unwrap());
        outputs.push(Watch::start(&sandbox, &["--project", project]).next().to_string());
        for output in outputs {
            prop_assert_eq!(garden.found_in(&output), None);
        }
    }
}

#[test]
fn a_good_answer_is_kept_nowhere_even_if_it_was_logged_or_is_not_as_expected() {
    let sandbox = Sandbox::new();
    let diary = "Dear diary, the interview is on Monday";
    let answer = json!({ "text": diary, "stderr": format!("answering {diary}\n") });
    sandbox.register(json!({ "s": sandbox.server("s", json!({ "stderr": "listening\n", "answer": answer })) }));
    let checks: [(&[&str], &str); 3] = [
        (&[], "pass pass unproven"),
        (&["s", "--call", "get_status"], "pass pass pass"),
        (&["s", "--call", "get_status", "--expect", "idle"], "pass pass fail"),
    ];
    for (args, lights) in checks {
        let report = sandbox.check(&[args, &["--verbose"]].concat());
        assert!(!report.expect("s", lights, &[]).to_string().contains("diary"));
        let bundled: String = bundle(&sandbox, &[]).into_values().collect();
        assert!(bundled.contains("listening") && !bundled.contains("diary"));
    }
}

#[test]
fn a_generated_word_from_a_servers_own_file_is_hidden_and_a_caches_folder_is_not() {
    let sandbox = Sandbox::new();
    let stderr = "fatal: 9fK2mQ7xLp4Rt8Vb3Nc6Hs1J refused in /cache/9f2c41d7e80b5a63c1d4/main.js\n";
    sandbox.register(json!({ "s": sandbox.server("s", json!({ "stderr": stderr, "exitCode": 1 })) }));
    let evidence = sandbox.check(&[]).server("s")["findings"][0]["evidence"].clone();
    assert_eq!(evidence, "fatal: [secret:24] refused in /cache/9f2c41d7e80b5a63c1d4/main.js");
}
