//! The three layers, proven apart.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, tool, with};

#[track_caller]
fn expect(script: Value, states: &str, codes: &[&str]) {
    let sandbox = Sandbox::new();
    sandbox.register(json!({ "s": sandbox.server("s", script) }));
    sandbox.check(&[]).expect("s", states, codes);
}

#[test]
fn a_healthy_server_passes_whatever_it_logs() {
    expect(json!({ "stderr": "error reporting is off\n" }), "pass pass pass", &[]);
}

#[test]
fn an_exit_at_the_start_fails_the_launch() {
    expect(json!({ "stderr": "cannot go on\n", "exitCode": 3 }), "fail skipped skipped", &["exited"]);
}

#[test]
fn an_empty_or_failing_tool_list_fails_the_second_layer() {
    expect(json!({ "tools": [] }), "pass fail skipped", &["no-tools"]);
    expect(json!({ "listError": "plugins did not load" }), "pass fail skipped", &["tools-error"]);
}

#[test]
fn a_missing_inner_program_fails_the_call() {
    expect(json!({ "answer": { "run": "absent-tool" } }), "pass pass fail", &["inner-program-missing"]);
}

#[test]
fn an_upstream_refusal_proves_the_wiring() {
    let answer = json!({ "text": "429 Too Many Requests", "isError": true });
    expect(json!({ "answer": answer }), "pass pass pass", &["upstream-rate-limit"]);
}

#[test]
fn a_tool_that_is_not_known_to_be_safe_is_never_called() {
    let sandbox = Sandbox::new();
    sandbox.register(json!({ "s": sandbox.server("s", json!({ "tools": [tool("wipe", false)] })) }));
    sandbox.check(&[]).expect("s", "pass pass unproven", &["no-safe-call"]);
    assert!(sandbox.events("s", "tools/call").is_empty());
}

#[test]
fn the_server_gets_its_exact_arguments_and_environment() {
    let sandbox = Sandbox::new();
    let args = ["two words", "", "a&b;$(c)", "設定"];
    let mut entry = with(sandbox.server("s", json!({})), json!({ "env": { "MODE": "x y" } }));
    entry["args"].as_array_mut().unwrap().extend(args.map(Value::from));
    sandbox.register(json!({ "s": entry }));
    sandbox.check(&[]).expect("s", "pass pass pass", &[]);
    let starts = sandbox.events("s", "start");
    assert_eq!((starts.len(), &starts[0]["args"], &starts[0]["env"]["MODE"]), (1, &json!(args), &json!("x y")));
    assert_eq!(sandbox.events("s", "tools/call").len(), 1);
}

#[test]
fn a_late_server_still_gets_its_true_time() {
    let mut sandbox = Sandbox::new();
    sandbox.env.insert("MCP_TIMEOUT".into(), "300".into());
    sandbox.register(json!({ "s": sandbox.server("s", json!({ "delayMs": 900 })) }));
    let report = sandbox.check(&[]);
    let server = report.expect("s", "fail pass pass", &["connect-timeout"]);
    assert!(server["handshake_ms"].as_u64().unwrap() >= 900);
    assert_eq!(server["timeout_ms"], 300);
}
