//! The tool list, judged by what each client does with it.

use serde_json::{Value, json};

use super::stdio::run;
use super::{GREEN, Web, check, expect, scripted};
use crate::sandbox::{Sandbox, tool, with};

fn beside_a_good_one(other: Value) -> Value {
    json!({ "tools": [tool("get_status", true), other] })
}

fn untyped() -> Value {
    with(tool("odd", false), json!({ "inputSchema": {} }))
}

#[test]
fn every_page_is_read_and_an_empty_cursor_is_a_cursor() {
    let tools: Vec<_> = (0..7).map(|n| tool(&format!("t{n}"), false)).collect();
    let (sandbox, server) = run(json!({ "tools": tools, "pageSize": 3 }), "pass pass unproven", None);
    assert_eq!(server["tools"].as_array().unwrap().len(), 7);
    assert_eq!(sandbox.events("s", "tools/list")[1]["params"]["cursor"], "");
}

#[test]
fn a_list_without_end_is_given_up() {
    for endless in ["same", "new"] {
        run(json!({ "endless": endless }), "pass fail skipped", Some(("limit-exceeded", "never end")));
    }
    let dense = with(tool("dense", false), json!({ "examples": vec![0; 200_000] }));
    run(
        json!({ "tools": [dense], "endless": "new" }),
        "pass fail skipped",
        Some(("limit-exceeded", "too many values")),
    );
    let tools: Vec<_> = (0..10_001).map(|n| json!({ "name": format!("t{n}") })).collect();
    run(json!({ "tools": tools }), "pass fail skipped", Some(("limit-exceeded", "10000 tools")));
}

#[test]
fn resources_excuse_an_empty_list_only_if_there_are_some() {
    let resources = json!([{ "uri": "note:///one", "name": "one" }]);
    let script = json!({ "capabilities": { "resources": {}, "prompts": {} } });
    run(with(script.clone(), json!({ "resources": resources })), "pass pass unproven", None);
    run(script, "pass fail skipped", Some(("no-tools", "no tools")));
}

#[test]
fn faults_that_cost_one_tool_are_warnings() {
    let faults = [
        (untyped(), ("invalid-tool", "odd: inputSchema/type = undefined")),
        (tool("two words", false), ("invalid-tool", "two words")),
        (tool(&"x".repeat(129), false), ("tool-name-too-long", "xxx")),
    ];
    for (other, finding) in faults {
        run(beside_a_good_one(other), "pass warn pass", Some(finding));
    }
    let twins = [tool("get_status", true), tool("twin", false), tool("twin", false)];
    run(json!({ "tools": twins }), "pass warn pass", Some(("invalid-tool", "twin")));
    let undeclared = json!({ "capabilities": {}, "tools": [tool("get_status", true)] });
    run(undeclared, "pass fail skipped", Some(("no-tools", "does not declare")));
}

#[test]
fn one_bad_schema_fails_a_client_that_drops_the_whole_list() {
    let sandbox = Sandbox::new();
    let entry = scripted(&sandbox, "stdio", "s", beside_a_good_one(untyped()));
    let command = json!([entry["command"], entry["args"][0], entry["args"][1]]);
    sandbox.write_json(
        ".config/opencode/opencode.json",
        json!({ "mcp": { "s": { "type": "local", "command": command } } }),
    );
    expect(&sandbox, &[], "pass fail skipped", Some(("invalid-tool", "whole list")));
}

#[test]
fn a_bad_header_keyword_matters_only_over_stateless_http() {
    let schema = json!({ "type": "object", "properties": { "n": { "type": "number", "x-mcp-header": "N" } } });
    let bad = with(tool("list_queues", true), json!({ "inputSchema": schema }));
    let script = json!({ "era": "modern", "tools": [bad, tool("get_status", true)] });
    run(script.clone(), GREEN, None);
    let sandbox = Sandbox::new();
    let web = Web::scripted(&sandbox, "s", script);
    let server = check(&sandbox, web.entry(), "pass warn pass", Some(("invalid-tool", "x-mcp-header")));
    assert_eq!(server["called"], "get_status");
}

#[test]
fn a_result_is_held_to_the_output_schema() {
    let tools = [with(tool("get_status", true), json!({ "outputSchema": { "type": "object", "required": ["idle"] } }))];
    let giving = |content: Value| {
        let result = json!({ "content": [{ "type": "text", "text": "4 idle queues" }], "structuredContent": content });
        json!({ "tools": tools, "result": result })
    };
    run(giving(json!({ "idle": 4 })), GREEN, None);
    run(giving(json!({})), "pass pass fail", Some(("output-schema-mismatch", "idle")));
}
