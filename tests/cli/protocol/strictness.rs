//! Replies and start-ups that one client takes and another refuses. The verdicts are those of the real clients.

use serde_json::{Value, json};

use super::GREEN;
use crate::sandbox::{Sandbox, tool, with};

const CLIENTS: [&str; 6] = ["claude-code", "codex", "gemini", "opencode", "qwen", "cursor"];
const NO_LAUNCH: &str = "fail skipped skipped";
const NO_TOOLS: &str = "pass fail skipped";
const NO_CALL: &str = "pass pass fail";
const AT_RISK: &str = "pass warn pass";

/// `lights` are in the order of [`CLIENTS`]. Nobody knows how strict the last one is.
#[track_caller]
fn judged(script: Value, lights: [&str; 6]) {
    let sandbox = Sandbox::new();
    for client in CLIENTS {
        sandbox.register_in(client, json!({ "s": sandbox.server(client, script.clone()) }));
    }
    let report = sandbox.check(&[]);
    for (client, lights) in CLIENTS.iter().zip(lights) {
        report.expect(&format!("{client}/s"), lights, &[]);
    }
}

fn with_other_tool(members: Value) -> Value {
    json!({ "tools": [tool("get_status", true), with(tool("place_order", false), members)] })
}

#[test]
fn a_handshake_is_held_to_each_clients_parser() {
    let handshake = |members| json!({ "results": { "initialize": members } });
    let doubtful = "warn pass pass";
    judged(
        handshake(json!({ "serverInfo": "absent" })),
        [NO_LAUNCH, NO_LAUNCH, NO_LAUNCH, NO_LAUNCH, NO_LAUNCH, doubtful],
    );
    judged(handshake(json!({ "instructions": null })), [NO_LAUNCH, GREEN, NO_LAUNCH, NO_LAUNCH, NO_LAUNCH, doubtful]);
    let stray = json!({ "beside": { "initialize": { "took": 1 } } });
    judged(stray, [NO_LAUNCH, GREEN, NO_LAUNCH, NO_LAUNCH, NO_LAUNCH, doubtful]);
}

#[test]
fn a_list_is_held_to_each_clients_parser() {
    let null_cursor = json!({ "results": { "tools/list": { "nextCursor": null } } });
    judged(null_cursor, [GREEN, GREEN, NO_TOOLS, NO_TOOLS, NO_TOOLS, AT_RISK]);
    judged(json!({ "capabilities": {} }), [NO_TOOLS, AT_RISK, NO_TOOLS, NO_TOOLS, AT_RISK, AT_RISK]);
    let paged = json!({ "nextPage": [tool("place_order", false)] });
    judged(paged, [GREEN, GREEN, AT_RISK, GREEN, GREEN, GREEN]);
}

#[test]
fn one_bad_tool_costs_itself_or_the_whole_list() {
    judged(with_other_tool(json!({ "title": null })), [GREEN, GREEN, NO_TOOLS, NO_TOOLS, NO_TOOLS, AT_RISK]);
    let worded_hint = with_other_tool(json!({ "annotations": { "destructiveHint": "yes" } }));
    judged(worded_hint, [AT_RISK, NO_TOOLS, NO_TOOLS, NO_TOOLS, NO_TOOLS, AT_RISK]);
    let any_value = with_other_tool(json!({ "inputSchema": { "type": "object", "properties": { "any": true } } }));
    judged(any_value, [GREEN, GREEN, NO_TOOLS, NO_TOOLS, GREEN, AT_RISK]);
}

#[test]
fn a_result_is_held_to_each_clients_parser() {
    let result = |members| json!({ "results": { "tools/call": members } });
    let doubtful = "pass pass warn";
    judged(result(json!({ "content": "4 idle queues" })), [NO_CALL, NO_CALL, NO_CALL, NO_CALL, NO_CALL, doubtful]);
    judged(result(json!({ "isError": null })), [NO_CALL, GREEN, NO_CALL, NO_CALL, NO_CALL, doubtful]);
    judged(result(json!({ "isError": "absent", "vendor": 1 })), [GREEN; 6]);
}

#[test]
fn a_late_list_fails_where_the_limit_covers_it() {
    let sandbox = Sandbox::new();
    let late = |name| sandbox.server(name, json!({ "slowMs": { "tools/list": 5000 } }));
    sandbox.register_in("codex", json!({ "s": with(late("codex"), json!({ "startup_timeout_sec": 4.5 })) }));
    sandbox.register_in("qwen", json!({ "s": with(late("qwen"), json!({ "discoveryTimeoutMs": 4500 })) }));
    sandbox.register_in("claude-code", json!({ "s": late("claude") }));
    let report = sandbox.check(&[]);
    for client in ["codex/s", "qwen/s"] {
        let server = report.server(client);
        assert_eq!(server["layers"]["tools"]["state"], "fail");
        assert_eq!(server["findings"][0]["code"], "connect-timeout");
    }
    report.expect("claude-code/s", GREEN, &[]);
}

#[test]
fn roots_are_declared_and_given_where_the_client_does() {
    let sandbox = Sandbox::new();
    for client in ["gemini", "codex"] {
        sandbox.register_in(client, json!({ "s": sandbox.server(client, json!({ "asksRoots": true })) }));
    }
    sandbox.check(&[]);
    let declared = |client| sandbox.events(client, "initialize")[0]["params"]["capabilities"].clone();
    assert!(declared("gemini")["roots"].is_object() && declared("codex").get("roots").is_none());
    assert!(declared("codex")["elicitation"].is_object());
    let root = sandbox.events("gemini", "roots")[0]["roots"][0]["uri"].as_str().unwrap().to_owned();
    let folder = sandbox.events("gemini", "start")[0]["cwd"].as_str().unwrap().to_owned();
    let name = std::path::Path::new(&folder).file_name().unwrap().to_str().unwrap();
    assert!(root.starts_with("file:///") && root.ends_with(name), "{root} for {folder}");
    assert_eq!(sandbox.events("codex", "roots")[0]["roots"], json!([]));
}
