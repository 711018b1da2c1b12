//! What a person or a script sees: tables, exit statuses, the JSON's shape.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, codes, tool};

#[test]
fn the_table_puts_the_worst_first_and_gives_cause_evidence_and_next_step() {
    let sandbox = Sandbox::new();
    let broken = sandbox.server("wrapper", json!({ "answer": { "run": "absent-tool" } }));
    sandbox.register(json!({ "fine": sandbox.server("fine", json!({})), "wrapper": broken }));
    let run = sandbox.run(&["check"]);
    let lines: Vec<_> = run.stdout.lines().collect();
    assert!(lines[1].starts_with("wrapper") && lines[1].contains("✗ FAIL") && lines[2].starts_with("fine"), "{run:?}");
    for part in ["cannot start", "│ spawnSync absent-tool ENOENT", "→ ", "1 server broken · 1 proven"] {
        assert!(run.stdout.contains(part), "{part} in {run:?}");
    }
    assert!(!run.stdout.contains('\x1b') && run.stderr.is_empty(), "a pipe gets no colour and no progress");
}

#[test]
fn colour_can_be_forced_and_no_color_wins() {
    let mut sandbox = Sandbox::new();
    sandbox.register(json!({ "s": { "command": "absent" } }));
    sandbox.env.insert("CLICOLOR_FORCE".into(), "1".into());
    assert!(sandbox.run(&["list"]).stdout.contains("\x1b["));
    sandbox.env.insert("NO_COLOR".into(), "1".into());
    assert!(!sandbox.run(&["list"]).stdout.contains('\x1b'));
}

#[test]
fn text_from_a_config_or_a_server_cannot_steer_the_terminal() {
    let mut sandbox = Sandbox::new();
    sandbox.env.insert("CLICOLOR_FORCE".into(), "1".into());
    let hostile = "x\x1b]0;owned\x07\x1b[2J\u{9b}";
    sandbox.register(json!({ hostile: sandbox.server("s", json!({ "stderr": hostile, "exitCode": 1 })) }));
    for args in [&["list"][..], &["check", "--verbose"], &["history", hostile], &["check", "absent"]] {
        let run = sandbox.run(args);
        assert!(
            !["\x1b]", "\x07", "\x1b[2J", "\u{9b}"]
                .iter()
                .any(|code| (run.stdout.clone() + &run.stderr).contains(code)),
            "{run:?}"
        );
    }
}

#[test]
fn japanese_changes_the_words_and_nothing_else() {
    let mut sandbox = Sandbox::new();
    sandbox.register(json!({ "s": { "command": "absent" } }));
    sandbox.env.insert("LANG".into(), "ja_JP.UTF-8".into());
    let report = sandbox.check(&[]);
    let server = report.expect("s", "fail skipped skipped", &["command-not-found"]);
    assert!(!server["findings"][0]["message"].as_str().unwrap().is_ascii());
}

#[test]
fn strict_also_fails_on_doubt_and_on_nothing() {
    let sandbox = Sandbox::new();
    let codes = || [&["check"][..], &["check", "--strict"]].map(|args| sandbox.run(args).code);
    assert_eq!(codes(), [0, 1]);
    sandbox.register(json!({ "s": sandbox.server("s", json!({ "tools": [tool("ask", false)] })) }));
    assert_eq!(codes(), [0, 1]);
    sandbox.register(json!({ "s": sandbox.server("s", json!({})) }));
    assert_eq!(codes(), [0, 0]);
}

#[test]
fn list_notes_a_download_without_launching() {
    let sandbox = Sandbox::new();
    sandbox.register(json!({ "s": { "command": "npx", "args": ["-y", "demo-server"] } }));
    sandbox.report("list", &[]).expect("s", "skipped skipped skipped", &["downloads-on-start"]);
}

#[test]
fn with_no_servers_it_says_where_it_looked() {
    let [brief, whole] = [&["list"][..], &["list", "--verbose"]].map(|args| Sandbox::new().run(args).stdout);
    assert!(brief.contains(".claude.json") && brief.contains("LM Studio") && brief.lines().count() < 32, "{brief}");
    assert!(whole.contains(".mcp.json"), "{whole}");
}

#[test]
fn the_published_schema_is_current_and_fits_a_real_report() {
    let sandbox = Sandbox::new();
    let schema: Value = serde_json::from_str(&sandbox.run(&["schema"]).stdout).unwrap();
    let published: Value = serde_json::from_str(include_str!("../../docs/report.schema.json")).unwrap();
    assert!(schema == published, "run: trilight schema > docs/report.schema.json");

    sandbox.register(json!({ "s": sandbox.server("s", json!({})), "broken": { "command": "absent" }, "invalid": {} }));
    let validator = jsonschema::validator_for(&schema).unwrap();
    for report in [sandbox.check(&["--verbose"]), sandbox.report("list", &[])] {
        validator.validate(&report.0).unwrap();
    }
    assert!(!validator.is_valid(&json!({ "schema": 1, "files": [], "servers": [{}], "warnings": [] })));
}

#[test]
fn list_notices_a_key_that_was_pasted_from_a_readme() {
    let sandbox = Sandbox::new();
    let entry = |key| json!({ "command": "demo-server", "env": { "API_TOKEN": key } });
    sandbox.register(json!({ "pasted": entry("<YOUR_TOKEN>"), "filled": entry("q8Zk2mV0xw") }));
    let report = sandbox.report("list", &[]);
    assert_eq!(["pasted", "filled"].map(|name| codes(report.server(name))), [vec!["empty-secret"], vec![]]);
}
