//! The release's data folder, opened by the present program.

use std::fs;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::{parse, printed, recorded, upgraded_machine};
use crate::sandbox::Sandbox;

/// Where the project was when the release approved its server.
const RECORDED_PROJECT: &str = "/tmp/trilight-release/shop";

/// Every value of `old` is in `new`. Keys may be added, and sentences reworded.
#[track_caller]
fn assert_kept(old: &Value, new: &Value, place: &str) {
    match (old, new) {
        (Value::Object(fields), Value::Object(_)) => {
            for (key, value) in fields.iter().filter(|(key, _)| !["message", "remedy"].contains(&key.as_str())) {
                assert_kept(value, &new[key], &format!("{place}.{key}"));
            }
        }
        (Value::Array(old), Value::Array(new)) => {
            assert_eq!(old.len(), new.len(), "the length of {place}");
            for (old, new) in old.iter().zip(new) {
                assert_kept(old, new, &format!("{place}[]"));
            }
        }
        _ => assert_eq!(old, new, "{place}"),
    }
}

/// The id that the release gives the project's server when the project is in this folder.
fn released_id(project: &str) -> String {
    let digest = format!("{:x}", Sha256::digest(format!("{project}\0")));
    format!("claude-code:project@{}:shop", &digest[..12])
}

/// An id holds a digest of the project's path. The approved fingerprint is left as it was stored.
fn relocate_project(sandbox: &Sandbox, project: &str) {
    let database = rusqlite::Connection::open(sandbox.data.join("trilight.sqlite")).unwrap();
    let ids = [released_id(project), released_id(RECORDED_PROJECT)];
    assert_eq!(database.execute("UPDATE servers SET id = ? WHERE id = ?", ids).unwrap(), 1);
}

#[test]
fn the_history_is_shown_whole() {
    let sandbox = upgraded_machine();
    for name in ["notes", "broken"] {
        let released = parse(&printed(&format!("history-{name}.json")));
        assert!(released["probes"].as_array().unwrap().len() >= 2);
        assert_kept(&released, &parse(&sandbox.run(&["history", name, "--json"]).stdout), name);
    }
}

#[test]
fn the_settings_are_kept() {
    let sandbox = upgraded_machine();
    assert_kept(&parse(&printed("settings.json")), &parse(&sandbox.run(&["settings"]).stdout), "settings");
    let shown = sandbox.run(&["set", "notes"]).stdout;
    let has_row = |label, value| shown.lines().any(|line| line.starts_with(label) && line.ends_with(value));
    assert!(has_row("Calls today", "/ 3") && has_row("Pinned", "yes"), "{shown}");
}

#[test]
fn the_saved_check_is_still_made_and_still_expects_its_text() {
    let sandbox = upgraded_machine();
    let report = sandbox.check(&["notes"]);
    assert_eq!(report.expect("notes", "pass pass pass", &[])["called"], "count_notes");
    assert_eq!(report.0["warnings"], json!([]));
    let received = fs::read_to_string(sandbox.home.join("script-notes.jsonl")).unwrap();
    assert!(received.contains(r#""arguments":{"folder":"inbox"}"#), "{received}");

    let mut script = parse(&fs::read_to_string(recorded("given/script-notes.json")).unwrap());
    script["answer"] = json!({ "text": "4 notes" });
    sandbox.write_json("script-notes.json", script);
    sandbox.check(&["notes"]).expect("notes", "pass pass fail", &[]);
}

#[test]
fn the_saved_permission_still_allows_the_remote_call_of_the_users_recipe() {
    let sandbox = upgraded_machine();
    assert_eq!(sandbox.check(&["search"]).expect("search", "pass pass pass", &[])["called"], "search_web");
    sandbox.run(&["set", "search", "--forget-check"]);
    sandbox.check(&["search"]).expect("search", "pass pass unproven", &[]);
}

#[test]
fn the_saved_permission_does_not_widen_to_a_guess() {
    let sandbox = upgraded_machine();
    let tools = json!([{ "name": "list_searches", "inputSchema": { "type": "object" } }]);
    sandbox.write_json("script-search.json", json!({ "tools": tools }));
    for _ in 0..2 {
        let report = sandbox.check(&["search"]);
        assert_eq!(report.expect("search", "pass pass unproven", &["no-safe-call"])["called"], json!(null));
    }
    sandbox.check(&["search", "--allow", "remote"]).expect("search", "pass pass pass", &[]);
}

#[test]
fn the_approval_still_holds_for_that_launch_alone() {
    let sandbox = upgraded_machine();
    let project = dunce::canonicalize(&sandbox.project).unwrap().display().to_string();
    relocate_project(&sandbox, &project);
    let shop = ["shop", "--project", &project];
    assert_eq!(sandbox.check(&shop).expect("shop", "pass pass pass", &[])["id"], released_id(&project));

    let edited = fs::read_to_string(recorded("given/project.json")).unwrap().replace("healthy", "broken");
    sandbox.write(sandbox.project.join(".mcp.json"), edited);
    sandbox.check(&shop).expect("shop", "skipped skipped skipped", &["needs-approval"]);
}

#[test]
fn undo_restores_the_backup() {
    let sandbox = upgraded_machine();
    let config = sandbox.home.join(".claude.json");
    let record_file = sandbox.data.join("backups").join("000001").join("repair.json");
    let mut record = parse(&fs::read_to_string(&record_file).unwrap());
    record["file"] = json!(config);
    sandbox.write_json(record_file, record);

    let run = sandbox.run(&["undo"]);
    assert_eq!(run.code, 0, "{run:?}");
    assert_eq!(fs::read_to_string(config).unwrap(), fs::read_to_string(recorded("given/user.json")).unwrap());
}
