//! A project's `trilight.toml`.

use std::path::PathBuf;

use serde_json::{Value, json};

use crate::sandbox::{Report, Sandbox, codes, tool, with};

const CHECKS: &str = r#"# 在庫の確認
[servers.shop]
call = "count_orders"
args = { store = "渋谷" }
expect = "queues"
tools = ["refund"]
"#;

fn shop(sandbox: &Sandbox, tools: &[&str]) -> Value {
    let tools: Vec<_> = tools.iter().map(|name| tool(name, false)).collect();
    sandbox.server("shop", json!({ "tools": tools }))
}

fn project(sandbox: &Sandbox, file: &str) -> PathBuf {
    let servers = json!({ "mcpServers": { "shop": shop(sandbox, &["count_orders", "refund"]) } });
    sandbox.write_json(sandbox.project.join(file), servers)
}

fn check_with(sandbox: &Sandbox, checks: impl AsRef<[u8]>) -> Report {
    let config = project(sandbox, ".mcp.json");
    sandbox.write(sandbox.project.join("trilight.toml"), checks);
    sandbox.check(&["shop", "--config", config.to_str().unwrap()])
}

fn calls(sandbox: &Sandbox) -> Vec<Value> {
    sandbox.events("shop", "tools/call").iter().map(|event| event["params"]["name"].clone()).collect()
}

#[test]
fn its_call_is_made_however_the_file_was_saved() {
    let utf16: Vec<u8> = format!("\u{feff}{CHECKS}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let notepad = format!("\u{feff}{}", CHECKS.replace('\n', "\r\n"));
    for bytes in [CHECKS.as_bytes(), notepad.as_bytes(), &utf16] {
        let sandbox = Sandbox::new();
        let report = check_with(&sandbox, bytes);
        let shop = report.expect("shop", "pass pass pass", &[]);
        assert_eq!((&shop["layers"]["call"]["source"], &shop["called"]), (&json!("project"), &json!("count_orders")));
        assert_eq!(sandbox.events("shop", "tools/call")[0]["params"]["arguments"], json!({ "store": "渋谷" }));
    }
}

#[test]
fn it_is_found_beside_the_config_or_at_the_root_in_any_letter_case() {
    for place in [".cursor/trilight.toml", "trilight.toml", "Trilight.TOML"] {
        let sandbox = Sandbox::new();
        let config = project(&sandbox, ".cursor/mcp.json");
        sandbox.write(sandbox.project.join(place), CHECKS);
        sandbox.check(&["--config", config.to_str().unwrap(), "--client", "cursor"]);
        assert_eq!(calls(&sandbox), ["count_orders"], "{place}");
    }
}

#[test]
fn an_answer_without_the_expected_text_is_not_green() {
    let sandbox = Sandbox::new();
    let report = check_with(&sandbox, CHECKS.replace("queues", "orders"));
    assert_eq!(calls(&sandbox), ["count_orders"]);
    assert_ne!(report.server("shop")["layers"]["call"]["state"], "pass");
}

#[test]
fn a_tool_that_it_demands_or_calls_must_be_listed() {
    for (written, missing) in [("refund", "export"), ("count_orders", "count")] {
        let report = check_with(&Sandbox::new(), CHECKS.replace(written, missing));
        let shop = report.server("shop");
        assert_eq!((&shop["layers"]["tools"]["state"], codes(shop)[0]), (&json!("fail"), "tool-missing"));
        assert!(shop["findings"][0]["message"].as_str().unwrap().contains(missing));
    }
}

#[test]
fn a_mistake_fails_the_run_and_names_its_line() {
    let mistakes: [(&[u8], u32); 11] = [
        (b"[servers.shop]\ncall = count_orders\n", 2),
        (b"[servers.shop]\ncall = 'a'\ncall = 'b'\n", 3),
        (b"\n[server.shop]\ncall = 'refund'\n", 2),
        (b"[servers]\ncall = 'refund'\n", 2),
        (b"[servers.shop]\ncall = 'refund'\n\nexpects = 'x'\n", 4),
        (b"[servers.shop]\ncall = ['refund']\n", 2),
        (b"[servers.shop]\ncall = 'refund'\nargs = '{}'\n", 3),
        (b"[servers.shop]\ncall = 'refund'\nexpect = ''\n", 3),
        (b"[servers.shop]\nexpect = 'x'\n", 2),
        (b"[servers.shop]\ncall = 'refund'\ntools = 'refund'\n", 3),
        (b"[servers.shop]\ncall = 'refund'\nexpect = '\x8f\x61\x92\x4a'\n", 3),
    ];
    let sandbox = Sandbox::new();
    for (checks, line) in mistakes {
        let report = check_with(&sandbox, checks);
        let finding = &report.server("shop")["findings"][0];
        let message = finding["message"].as_str().unwrap();
        let is_placed = message.contains("trilight.toml") && message.contains(&format!("line {line}"));
        assert!(finding["severity"] == "error" && is_placed, "{}: {finding}", String::from_utf8_lossy(checks));
    }
    assert!(calls(&sandbox).is_empty());
}

#[test]
fn a_name_that_no_server_has_is_told() {
    let sandbox = Sandbox::new();
    let config = project(&sandbox, ".mcp.json");
    sandbox.write(sandbox.project.join("trilight.toml"), CHECKS.replace("shop", "Shop"));
    let report = sandbox.check(&["--config", config.to_str().unwrap()]);
    let message = report.findings()[0]["message"].as_str().unwrap();
    assert!(message.contains("`Shop`") && message.contains("line 2"), "{message}");
}

#[test]
fn it_does_not_reach_the_users_own_server_with_the_same_name_and_launch() {
    let sandbox = Sandbox::new();
    project(&sandbox, ".cursor/mcp.json");
    let own = json!({ "mcpServers": { "shop": shop(&sandbox, &["count_orders", "refund"]) } });
    let local = json!({ "projects": { sandbox.project.to_str().unwrap(): own } });
    sandbox.write_json(".claude.json", local);
    sandbox.write_json(".kiro/settings/mcp.json", own);
    for folder in [&sandbox.project, &sandbox.home] {
        sandbox.write(folder.join("trilight.toml"), CHECKS);
    }
    let here = ["--project", sandbox.project.to_str().unwrap()];
    sandbox.check(&here);
    assert!(calls(&sandbox).is_empty());

    sandbox.run(&[&["approve", "shop", "--client", "cursor"][..], &here].concat());
    let report = sandbox.check(&here);
    report.expect("cursor/shop", "pass pass pass", &[]);
    report.expect("kiro/shop", "pass pass unproven", &[]);
    report.expect("claude-code/shop", "pass pass unproven", &[]);
}

#[test]
fn an_approval_shows_and_pins_the_call_but_not_the_comments() {
    let sandbox = Sandbox::new();
    project(&sandbox, ".cursor/mcp.json");
    let write = |checks: String| sandbox.write(sandbox.project.join("trilight.toml"), checks);
    let here = ["--project", sandbox.project.to_str().unwrap(), "--client", "cursor"];
    write(CHECKS.to_owned());
    let approved = sandbox.run(&[&["approve", "shop"][..], &here].concat());
    assert!(approved.stdout.contains("count_orders") && approved.stdout.contains("渋谷"), "{approved:?}");

    write(format!("# Ask before you change this.\n{CHECKS}"));
    sandbox.check(&here).expect("shop", "pass pass pass", &[]);
    for changed in [CHECKS.replace("count_orders", "refund"), CHECKS.replace("渋谷", "all")] {
        write(changed);
        sandbox.check(&here).expect("shop", "skipped skipped skipped", &["needs-approval"]);
    }
    assert_eq!(calls(&sandbox), ["count_orders"]);
}

#[test]
fn the_users_own_saved_call_comes_first() {
    let sandbox = Sandbox::new();
    let config = project(&sandbox, ".mcp.json");
    sandbox.check(&["shop", "--config", config.to_str().unwrap(), "--call", "refund", "--save"]);
    assert_eq!(check_with(&sandbox, CHECKS).server("shop")["layers"]["call"]["source"], "saved");
    assert_eq!(calls(&sandbox), ["refund", "refund"]);
}

#[test]
fn a_mistake_fails_the_run_but_breaks_no_server_that_is_switched_off() {
    let sandbox = Sandbox::new();
    let entry = with(shop(&sandbox, &["refund"]), json!({ "disabled": true }));
    let config = sandbox.write_json(sandbox.project.join("servers.json"), json!({ "mcpServers": { "shop": entry } }));
    sandbox.write(sandbox.project.join("trilight.toml"), "[servers.shop");
    let report = sandbox.check(&["--config", config.to_str().unwrap(), "--client", "kiro"]);
    assert_eq!((&report.server("shop")["status"], &report.findings()[0]["severity"]), (&json!("off"), &json!("error")));
}
