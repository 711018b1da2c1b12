//! A project's servers wait for approval, and an approval covers one launch only.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, with};

const WAITING: &str = "skipped skipped skipped";

fn commit(sandbox: &Sandbox, entry: Value) {
    sandbox.write_json(sandbox.project.join(".mcp.json"), json!({ "mcpServers": { "s": entry } }));
}

fn here(sandbox: &Sandbox) -> [&str; 4] {
    ["--project", sandbox.project.to_str().unwrap(), "--client", "claude-code"]
}

fn approve(sandbox: &Sandbox) {
    let run = sandbox.run(&[&["approve", "s"][..], &here(sandbox)].concat());
    assert!(run.code == 0 && run.stdout.contains("scripted-server"), "{run:?}");
}

#[test]
fn an_approval_is_void_once_any_part_of_the_launch_changes() {
    let sandbox = Sandbox::new();
    let entry = sandbox.server("s", json!({}));
    commit(&sandbox, entry.clone());
    sandbox.check(&here(&sandbox)).expect("s", WAITING, &["needs-approval"]);
    assert!(sandbox.events("s", "start").is_empty());

    approve(&sandbox);
    sandbox.check(&here(&sandbox)).expect("s", "pass pass pass", &[]);

    commit(&sandbox, with(entry, json!({ "env": { "NODE_OPTIONS": "--no-warnings" } })));
    sandbox.check(&here(&sandbox)).expect("s", WAITING, &["needs-approval"]);
    assert_eq!(sandbox.events("s", "start").len(), 1);
}

#[test]
fn what_changed_since_the_approval_is_shown_without_its_secrets() {
    let sandbox = Sandbox::new();
    let entry = sandbox.server("s", json!({}));
    commit(&sandbox, with(entry.clone(), json!({ "env": { "REGION": "osaka", "API_KEY": "first-marmalade" } })));
    approve(&sandbox);
    let env = json!({ "REGION": "osaka", "API_KEY": "other-marmalade", "NODE_OPTIONS": "--require ./hook.js" });
    commit(&sandbox, with(entry, json!({ "env": env })));

    let wanted = json!([
        { "field": "env.API_KEY", "before": "15 characters", "after": "[secret:15]" },
        { "field": "env.NODE_OPTIONS", "before": null, "after": "--require ./hook.js" },
    ]);
    assert_eq!(sandbox.check(&here(&sandbox)).server("s")["approval"]["differences"], wanted);
    for command in [&["check"][..], &["approve", "s"]] {
        let shown = sandbox.run(&[command, &here(&sandbox)].concat()).stdout;
        assert!(shown.contains("+ env.NODE_OPTIONS --require ./hook.js") && !shown.contains("marmalade"), "{shown}");
    }
}

#[test]
fn the_clients_approval_is_pinned_to_the_launch_first_seen() {
    let sandbox = Sandbox::new();
    let trusted = json!({ "hasTrustDialogAccepted": true, "enabledMcpjsonServers": ["s"] });
    sandbox.write_json(".claude.json", json!({ "projects": { sandbox.project.to_str().unwrap(): trusted } }));
    commit(&sandbox, sandbox.server("first", json!({})));
    sandbox.report("list", &here(&sandbox)).expect("s", WAITING, &[]);

    commit(&sandbox, sandbox.server("pulled", json!({})));
    sandbox.check(&here(&sandbox)).expect("s", WAITING, &["needs-approval"]);
    assert!(sandbox.events("pulled", "start").is_empty());

    approve(&sandbox);
    sandbox.check(&here(&sandbox)).expect("s", "pass pass pass", &[]);
}

#[test]
fn approving_picks_the_projects_server_over_the_users_of_that_name() {
    let sandbox = Sandbox::new();
    sandbox.register(json!({ "s": sandbox.server("own", json!({})) }));
    commit(&sandbox, sandbox.server("theirs", json!({})));
    approve(&sandbox);
    sandbox.check(&here(&sandbox));
    assert_eq!(sandbox.events("theirs", "start").len(), 1);
}

#[test]
fn naming_a_file_approves_it_for_that_run_only() {
    let sandbox = Sandbox::new();
    commit(&sandbox, sandbox.server("s", json!({})));
    sandbox.check(&["--config", sandbox.project.join(".mcp.json").to_str().unwrap()]).expect(
        "s",
        "pass pass pass",
        &[],
    );
    sandbox.check(&here(&sandbox)).expect("s", WAITING, &["needs-approval"]);
    assert_eq!(sandbox.run(&[&["check", "--strict"][..], &here(&sandbox)].concat()).code, 1);
}

#[test]
#[cfg(unix)]
fn the_suggested_command_approves_that_server_whatever_it_is_called() {
    let sandbox = Sandbox::new();
    let (name, folder) = ("s; touch stray", sandbox.project.to_str().unwrap());
    sandbox.write_json(
        sandbox.project.join(".mcp.json"),
        json!({ "mcpServers": { name: sandbox.server("s", json!({})) } }),
    );
    sandbox.write_json(
        sandbox.project.join(".cursor/mcp.json"),
        json!({ "mcpServers": { name: { "command": "other" } } }),
    );
    let only = ["--project", folder, "--client", "claude-code"];
    let report = sandbox.check(&only);
    let remedy = report.server(name)["findings"][0]["remedy"].as_str().unwrap();
    let words = shlex::split(remedy.split('`').nth(1).unwrap()).unwrap();
    assert_eq!(sandbox.run(&Vec::from_iter(words[1..].iter().map(String::as_str))).code, 0, "{remedy}");
    sandbox.check(&only).expect(name, "pass pass pass", &[]);
}

#[test]
fn a_name_that_several_of_the_users_own_servers_have_lists_their_ids() {
    let sandbox = Sandbox::new();
    let servers = json!({ "s": sandbox.server("s", json!({})) });
    sandbox.write_json(".cursor/mcp.json", json!({ "mcpServers": servers }));
    sandbox.register(servers);
    let run = sandbox.run(&["approve", "s", "--project", sandbox.project.to_str().unwrap()]);
    assert!(
        run.code == 2 && run.stderr.contains("claude-code:user:s") && run.stderr.contains("cursor:user:s"),
        "{run:?}"
    );
}
