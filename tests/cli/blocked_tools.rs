//! Tools that the user has blocked in the client are never called and never counted.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, tool, with};

fn shop(sandbox: &Sandbox, name: &str) -> Value {
    sandbox.server(name, json!({ "tools": [tool("list_orders", true), tool("list_items", true)] }))
}

fn called(sandbox: &Sandbox, name: &str) -> Vec<Value> {
    sandbox.events(name, "tools/call").iter().map(|call| call["params"]["name"].clone()).collect()
}

#[test]
fn two_registrations_of_one_launch_keep_their_own_tools() {
    let sandbox = Sandbox::new();
    let blocking = |tool: &str| with(shop(&sandbox, "shop"), json!({ "disabled_tools": [tool] }));
    sandbox.register_in("codex", json!({ "a": blocking("list_orders"), "b": blocking("list_items") }));
    let report = sandbox.check(&[]);
    for (name, left) in [("a", "list_items"), ("b", "list_orders")] {
        let server = report.expect(name, "pass pass pass", &[]);
        assert_eq!((&server["called"], &server["tools"]), (&json!(left), &json!([left])));
    }
}

#[test]
fn with_no_tool_left_a_server_is_not_green() {
    let sandbox = Sandbox::new();
    let chosen = with(shop(&sandbox, "chosen"), json!({ "excludeTools": ["list_orders", "list_items"] }));
    let mistaken = with(shop(&sandbox, "mistaken"), json!({ "includeTools": ["list_order"] }));
    sandbox.register_in("gemini", json!({ "chosen": chosen, "mistaken": mistaken }));
    let report = sandbox.check(&[]);
    report.expect("chosen", "pass warn skipped", &["no-tools"]);
    report.expect("mistaken", "pass fail skipped", &["no-tools"]);
    assert!(called(&sandbox, "chosen").is_empty() && called(&sandbox, "mistaken").is_empty());
}

#[test]
fn a_blocked_tool_is_not_suggested() {
    let sandbox = Sandbox::new();
    let remote = |name| with(tool(name, false), json!({ "annotations": { "readOnlyHint": true } }));
    let entry = sandbox.server("s", json!({ "tools": [remote("list_orders"), remote("list_items")] }));
    sandbox.register_in("gemini", json!({ "s": with(entry, json!({ "excludeTools": ["list_orders"] })) }));
    let report = sandbox.check(&[]);
    let suggestions = report.expect("s", "pass pass unproven", &[])["suggestions"].as_array().unwrap();
    assert_eq!(suggestions.iter().map(|suggestion| &suggestion["tool"]).collect::<Vec<_>>(), ["list_items"]);
}

#[test]
fn a_blocked_tool_is_not_called_even_by_name() {
    let sandbox = Sandbox::new();
    sandbox.register(json!({ "my.shop": shop(&sandbox, "shop") }));
    sandbox.write_json(".claude/settings.json", json!({ "permissions": { "deny": ["mcp__my_shop__list_orders"] } }));
    let report = sandbox.check(&["my.shop", "--call", "list_orders"]);
    let server = report.expect("my.shop", "pass pass unproven", &["bad-arguments"]);
    assert!(server["findings"][0]["message"].as_str().unwrap().contains("blocked in Claude Code"));
    assert!(called(&sandbox, "shop").is_empty());
}
