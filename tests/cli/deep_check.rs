//! `check --deep` on a scripted bridge. `.ci/parts/debug-bridge` runs it on a real editor.

use std::fs;

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, fixture, node};

struct Seen {
    code: i32,
    deep: Value,
    hops: String,
    editor: Value,
}

fn deep_check(editor: Value) -> Seen {
    let sandbox = Sandbox::new();
    let state = sandbox.write_json("editor.json", editor);
    sandbox.register(json!({ "s": { "command": node(), "args": [fixture("scripted-bridge.cjs"), state] } }));
    let run = sandbox.run(&["check", "s", "--deep", "--json"]);
    let report: Value = serde_json::from_str(&run.stdout).unwrap_or_else(|_| panic!("{run:?}"));
    let (server, editor) = (&report["servers"][0], serde_json::from_slice(&fs::read(state).unwrap()).unwrap());
    assert_eq!(server["layers"]["call"]["state"], "pass", "{server:#}");
    let hops: Vec<_> =
        server["deep"]["hops"].as_array().unwrap().iter().map(|h| h["state"].as_str().unwrap()).collect();
    Seen { code: run.code, hops: hops.join(" "), deep: server["deep"].clone(), editor }
}

#[test]
fn every_hop_passes_and_no_session_is_left() {
    for basic in [false, true] {
        let seen = deep_check(json!({ "basic": basic }));
        assert_eq!((seen.code, &*seen.hops), (0, "pass pass pass pass pass pass"), "{:#}", seen.deep);
        assert_eq!(seen.editor["sessions"], json!([]));
    }
}

#[test]
fn an_active_session_is_left_alone() {
    for basic in [false, true] {
        let seen = deep_check(json!({ "basic": basic, "sessions": [{ "id": "user" }] }));
        assert_eq!((seen.code, &seen.deep["state"]), (0, &json!("skipped")));
        assert!(
            seen.editor["calls"].as_array().unwrap().iter().all(|call| call == "debug_status" || call == "threads")
        );
    }
}

#[test]
fn a_session_that_the_user_starts_meanwhile_is_never_stopped() {
    for (basic, state) in [(false, "pass"), (true, "skipped")] {
        let seen = deep_check(json!({ "basic": basic, "intruder": true }));
        assert_eq!(seen.deep["state"], state);
        assert_eq!(seen.editor["sessions"].as_array().unwrap().last().unwrap()["id"], "user");
    }
}

#[test]
fn the_hop_that_fails_is_named_and_the_program_is_still_stopped() {
    let faults = [
        ("start_debug", "pass fail skipped skipped skipped skipped"),
        ("threads", "pass pass fail skipped skipped pass"),
        ("stackTrace", "pass pass pass fail skipped pass"),
        ("evaluate", "pass pass pass pass fail pass"),
        ("stop_debug", "pass pass pass pass pass fail"),
    ];
    for (fails, hops) in faults {
        let seen = deep_check(json!({ "fails": fails }));
        assert_eq!((seen.code, &*seen.hops), (1, hops));
        assert_eq!(seen.deep["evidence"], format!("The adapter crashed in {fails}"));
        assert_eq!(seen.editor["sessions"] == json!([]), fails != "stop_debug");
    }
}

#[test]
fn a_missing_debugger_is_named() {
    let seen = deep_check(json!({ "types": ["python"] }));
    assert_eq!((seen.code, &*seen.hops), (1, "pass fail skipped skipped skipped skipped"));
    assert!(seen.deep["message"].as_str().unwrap().contains("no debugger of type"));
}

#[test]
fn any_other_server_is_told_that_it_is_no_bridge() {
    let sandbox = Sandbox::new();
    sandbox.register(json!({ "s": sandbox.server("s", json!({})) }));
    assert!(sandbox.run(&["check", "s", "--deep"]).stdout.contains("not a debugger bridge"));
    assert_eq!(sandbox.events("s", "tools/call").len(), 1);
    assert_eq!(sandbox.run(&["check", "--deep"]).code, 2);
}
