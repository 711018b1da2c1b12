//! What Trilight says when another writer changes an entry.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

/// The guard's findings once `entry` is saved, as "code severity".
fn after_saving(sandbox: &Sandbox, entry: &Value) -> Vec<String> {
    sandbox.register(json!({ "s": entry }));
    let report = sandbox.report("list", &[]);
    let guards = report
        .findings()
        .into_iter()
        .filter(|finding| finding["code"] == "reverted" || finding["code"] == "secret-blanked");
    guards.map(|finding| format!("{} {}", finding["code"], finding["severity"]).replace('"', "")).collect()
}

#[test]
fn a_direct_launch_put_back_to_npx_is_a_warning_that_stands_and_counts() {
    let sandbox = Sandbox::new();
    let stock = json!({ "command": "npx", "args": ["-y", "demo"] });
    let direct = json!({ "command": "node", "args": ["/opt/server.js"] });
    assert!(after_saving(&sandbox, &stock).is_empty() && after_saving(&sandbox, &direct).is_empty());
    for _ in 0..2 {
        assert_eq!(after_saving(&sandbox, &stock), ["reverted warning"]);
    }
    assert_eq!(after_saving(&sandbox, &direct), ["reverted note"]);
    sandbox.register(json!({ "s": stock }));
    assert!(sandbox.run(&["list", "--json"]).stdout.contains("2 times"));
}

#[test]
fn a_launch_that_was_direct_from_the_start_is_guarded_too() {
    let sandbox = Sandbox::new();
    after_saving(&sandbox, &json!({ "command": "node", "args": ["/opt/node_modules/@acme/demo/cli.js"] }));
    assert_eq!(
        after_saving(&sandbox, &json!({ "command": "npx", "args": ["-y", "@acme/demo@latest"] })),
        ["reverted warning"]
    );
}

#[test]
fn a_credential_that_empties_or_vanishes_is_noticed_wherever_it_was() {
    let local = |env: Value, args: &[&str]| json!({ "command": "demo", "env": env, "args": args });
    let remote = |query: &str, value: &str| json!({ "type": "http", "url": format!("http://127.0.0.1:9/{query}"), "headers": { "Authorization": value } });
    for (before, after) in [
        (local(json!({ "API_KEY": "abc123" }), &[]), local(json!({ "API_KEY": "" }), &[])),
        (local(json!({ "API_KEY": "abc123" }), &[]), local(json!({}), &[])),
        (local(json!({}), &["--token", "abc123"]), local(json!({}), &["--token", ""])),
        (remote("", "Bearer abc123"), remote("", "Bearer ")),
        (remote("?api_key=abc123", "x"), remote("?api_key=", "x")),
    ] {
        let sandbox = Sandbox::new();
        after_saving(&sandbox, &before);
        assert_eq!(after_saving(&sandbox, &after), ["secret-blanked warning"], "{after}");
        assert_eq!(after_saving(&sandbox, &before), ["reverted note"]);
    }
}

#[test]
fn ordinary_edits_and_a_half_saved_file_raise_nothing() {
    let sandbox = Sandbox::new();
    for env in
        [json!({ "API_KEY": "abc123", "MODE": "a" }), json!({ "API_KEY": "def456" }), json!({ "ACME_TOKEN": "def456" })]
    {
        assert!(after_saving(&sandbox, &json!({ "command": "demo", "env": env })).is_empty());
        sandbox.write(".claude.json", r#"{ "mcpServers": { "s": { "command": "demo", "#);
        sandbox.report("list", &[]);
    }
}

#[test]
fn a_survey_of_unchanged_entries_writes_nothing() {
    let sandbox = Sandbox::new();
    let entry = json!({ "command": "demo" });
    let stored =
        || ["", "-wal"].map(|suffix| std::fs::read(sandbox.data.join(format!("trilight.sqlite{suffix}"))).ok());
    after_saving(&sandbox, &entry);
    let before = stored();
    after_saving(&sandbox, &entry);
    assert!(before[0].is_some() && stored() == before);
}
