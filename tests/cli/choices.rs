//! What the user chooses for a server: its call, its mode, its limit.

use serde_json::json;

use crate::sandbox::{Sandbox, tool, with};

#[test]
fn a_saved_call_survives_a_new_key_but_not_a_new_program() {
    let sandbox = Sandbox::new();
    let script = json!({ "tools": [tool("ask", false)] });
    let entry = sandbox.server("s", script.clone());
    sandbox.register(json!({ "s": entry }));
    sandbox.check(&["s", "--call", "ask", "--args", r#"{"n":2}"#, "--save"]).expect("s", "pass pass pass", &[]);

    sandbox.register(json!({ "s": with(entry, json!({ "env": { "API_KEY": "rotated-key" } })) }));
    sandbox.check(&[]).expect("s", "pass pass pass", &[]);
    assert_eq!(sandbox.events("s", "tools/call")[1]["params"]["arguments"], json!({ "n": 2 }));

    sandbox.register(json!({ "s": sandbox.server("other", script) }));
    sandbox.check(&[]).expect("s", "pass pass unproven", &["check-unconfirmed"]);
    assert!(sandbox.events("other", "tools/call").is_empty());
}

#[test]
fn a_call_to_an_unlisted_tool_is_neither_made_nor_saved() {
    let sandbox = Sandbox::new();
    sandbox.register(json!({ "s": sandbox.server("s", json!({})) }));
    assert!(sandbox.run(&["check", "s", "--call", "get_statsu", "--save"]).stderr.contains("not saved"));
    assert!(sandbox.events("s", "tools/call").is_empty());
    assert_eq!(sandbox.check(&[]).expect("s", "pass pass pass", &[])["called"], "get_status");
}

#[test]
fn a_tool_whose_name_holds_the_password_can_be_saved() {
    let sandbox = Sandbox::new();
    let entry = sandbox.server("s", json!({ "tools": [tool("postgres_query", false)] }));
    sandbox.register(json!({ "s": with(entry, json!({ "env": { "PGPASSWORD": "postgres" } })) }));
    assert!(!sandbox.run(&["check", "s", "--call", "postgres_query", "--save"]).stderr.contains("not saved"));

    sandbox.check(&[]).expect("s", "pass pass pass", &[]);
    assert_eq!(sandbox.events("s", "tools/call")[1]["params"]["name"], "postgres_query");
}

#[test]
fn a_call_is_never_sprayed_over_servers_that_were_not_named() {
    let sandbox = Sandbox::new();
    sandbox.register(json!({ "a": sandbox.server("a", json!({})), "b": sandbox.server("b", json!({})) }));
    assert_eq!(sandbox.run(&["check", "--call", "get_status"]).code, 2);
    assert!(sandbox.events("a", "start").is_empty());
}

#[test]
fn a_paused_server_is_probed_only_by_name() {
    let sandbox = Sandbox::new();
    sandbox.register(json!({ "s": sandbox.server("s", json!({})) }));
    assert!(sandbox.run(&["set", "s", "--mode", "paused"]).stdout.contains("paused"));
    sandbox.check(&[]).expect("s", "skipped skipped skipped", &["not-probed"]);
    sandbox.check(&["s"]).expect("s", "pass pass pass", &[]);
}

#[test]
fn the_user_can_set_a_limit_that_nobody_knows() {
    let sandbox = Sandbox::new();
    sandbox.write_json(
        ".cursor/mcp.json",
        json!({ "mcpServers": { "s": sandbox.server("s", json!({ "delayMs": 400 })) } }),
    );
    assert_eq!(sandbox.report("list", &[]).server("s")["timeout_assumed"], true);
    assert_eq!(sandbox.run(&["settings", "--limit", "cursor=0.2"]).code, 0);
    assert_eq!(sandbox.check(&[]).expect("s", "fail pass pass", &["connect-timeout"])["timeout_ms"], 200);
}

#[test]
fn registrations_of_one_launch_share_a_probe() {
    let sandbox = Sandbox::new();
    let entry = sandbox.server("s", json!({}));
    sandbox.register(json!({ "a": entry, "b": entry }));
    let report = sandbox.check(&[]);
    report.expect("a", "pass pass pass", &[]);
    report.expect("b", "pass pass pass", &[]);
    assert_eq!(sandbox.events("s", "start").len(), 1);
}

#[test]
fn launches_of_one_command_take_turns_even_across_processes() {
    let sandbox = Sandbox::new();
    let entry = sandbox.server("s", json!({ "port": crate::sandbox::free_port() }));
    sandbox.register(json!({ "a": entry, "b": with(entry.clone(), json!({ "env": { "FLAVOUR": "b" } })) }));
    std::thread::scope(|scope| {
        for _ in 0..2 {
            scope.spawn(|| {
                let report = sandbox.check(&[]);
                report.expect("a", "pass pass pass", &[]);
                report.expect("b", "pass pass pass", &[]);
            });
        }
    });
    assert_eq!(sandbox.events("s", "listening").len(), 4);
}
