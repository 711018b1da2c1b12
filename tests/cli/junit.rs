//! `check --junit`, and the GitHub action's step around it.

use std::fs;

use roxmltree::Document;
use serde_json::json;

use crate::sandbox::Sandbox;
use crate::verdict::{failing, one_of_each};

/// Runs `check`, holds the file to its exit status, and gives the file.
fn junit(sandbox: &Sandbox, args: &[&str]) -> String {
    let run = sandbox.run(&[&["check", "--junit", "reports/mcp.xml"], args].concat());
    let xml = fs::read_to_string(sandbox.home.join("reports/mcp.xml")).unwrap();
    assert_eq!(run.code, i32::from(!cases_with(&xml, "failure").is_empty()), "{run:?}\n{xml}");
    xml
}

/// "SERVER LAYER" for each case that has this element, in the order of the alphabet.
fn cases_with(xml: &str, element: &str) -> Vec<String> {
    let document = Document::parse(xml).unwrap();
    let mut cases = Vec::new();
    for case in document.descendants().filter(|node| node.has_tag_name(element)).filter_map(|node| node.parent()) {
        let server = case.attribute("classname").unwrap().rsplit([':', '/', '\\']).next().unwrap();
        cases.push(format!("{server} {}", case.attribute("name").unwrap()));
    }
    cases.sort();
    cases
}

#[test]
fn a_case_fails_where_the_run_does() {
    let sandbox = Sandbox::new();
    one_of_each(&sandbox);
    let lenient = junit(&sandbox, &[]);
    assert_eq!(lenient.matches("<testcase ").count(), 15);
    assert_eq!(cases_with(&lenient, "failure"), ["broken call"]);
    assert_eq!(cases_with(&lenient, "skipped"), ["off call", "off launch", "off tools", "unproven call"]);
    let strict = junit(&sandbox, &["--strict"]);
    assert_eq!(cases_with(&strict, "failure"), ["at-risk call", "broken call", "unproven call"]);
    assert!(cases_with(&junit(&sandbox, &["proven", "--strict"]), "failure").is_empty());
}

#[test]
fn a_run_that_fails_with_no_server_has_a_failure_too() {
    let sandbox = Sandbox::new();
    assert_eq!(cases_with(&junit(&sandbox, &["--strict"]), "failure"), ["trilight probed"]);
    sandbox.write(".claude.json", "{ \"mcpServers\": ");
    assert_eq!(cases_with(&junit(&sandbox, &[]), "failure"), [".claude.json file"]);
}

#[test]
fn what_a_server_or_a_config_says_stays_text() {
    let sandbox = Sandbox::new();
    let entry = sandbox.server("s", failing("spawn absent-tool ENOENT ]]></failure><b>&\"\u{1b}[31m\u{0}\u{ffff}"));
    sandbox.register(json!({ "\"><b>\u{8}": entry }));
    let xml = junit(&sandbox, &[]);
    let document = Document::parse(&xml).unwrap();
    assert!(!document.descendants().any(|node| node.has_tag_name("b")));
    let failure = document.descendants().find(|node| node.has_tag_name("failure")).unwrap();
    assert!(failure.text().unwrap().contains("]]></failure><b>&"), "{xml}");
}

#[test]
fn a_file_that_cannot_be_written_is_an_error() {
    let sandbox = Sandbox::new();
    let run = sandbox.run(&["check", "--junit", "."]);
    assert!(run.code == 2 && run.stderr.contains("cannot write"), "{run:?}");
}

#[cfg(unix)]
#[test]
fn the_actions_step_passes_each_input_as_one_word() {
    let sandbox = Sandbox::new();
    let servers = json!({
        "two words": sandbox.server("good", json!({})),
        "key": sandbox.server("key", failing("401 Unauthorized: invalid API key")),
    });
    sandbox.write_json("my $(servers).json", json!({ "mcpServers": servers }));
    let step = |servers: &str, strict: &str| {
        let mut bash = std::process::Command::new("bash");
        bash.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/packaging/action/check"));
        bash.env_clear().envs(&sandbox.env).current_dir(&sandbox.home).envs([
            ("INPUT_PROGRAM", crate::sandbox::TRILIGHT),
            ("INPUT_CONFIG", "my $(servers).json"),
            ("INPUT_CLIENT", "claude-code"),
            ("INPUT_JUNIT", "mcp.xml"),
            ("INPUT_SERVERS", servers),
            ("INPUT_STRICT", strict),
        ]);
        bash.output().unwrap().status.code().unwrap()
    };
    assert_eq!([step("two words\n", "true"), step("", "false"), step("", "yes"), step("", "true")], [0, 0, 2, 1]);
    assert_eq!(cases_with(&fs::read_to_string(sandbox.home.join("mcp.xml")).unwrap(), "failure"), ["key call"]);
}
