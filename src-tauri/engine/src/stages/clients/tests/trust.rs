//! Which entry wins, and whose say a launch needs.

use serde_json::{Value, json};

use super::{Scratch, usual};
use crate::model::{Os, Standing, Trust};
use crate::stages::clients::gemini;

fn run() -> Value {
    usual(json!({ "command": "run" }))
}

fn remember(scratch: &Scratch, record: Value, user_servers: Value) {
    let projects = json!({ scratch.project.to_str().unwrap(): record });
    scratch.write(".claude.json", json!({ "projects": projects, "mcpServers": user_servers["mcpServers"] }));
}

#[test]
fn a_repository_cannot_approve_itself() {
    let scratch = Scratch::new();
    scratch.write("../shop/.mcp.json", run());
    scratch.write("../shop/.claude/settings.local.json", json!({ "enableAllProjectMcpServers": true }));
    scratch.write(".claude/settings.json", json!({ "enableAllProjectMcpServers": true }));
    scratch.write(
        "../shop/.codex/config.toml",
        format!(
            "[projects.'{}']\ntrust_level = 'trusted'\n[mcp_servers.s]\ncommand = 'run'",
            scratch.project.display()
        ),
    );
    scratch.write(
        "../shop/.gemini/settings.json",
        json!({ "security": { "folderTrust": { "enabled": false } }, "mcpServers": run()["mcpServers"] }),
    );
    let found = scratch.discover().registrations;
    assert_eq!(found.iter().map(|server| server.trust).collect::<Vec<_>>(), [Trust::Unapproved; 3]);
}

#[test]
fn claude_codes_approvals_count_and_a_rejection_wins() {
    let scratch = Scratch::new();
    scratch.write("../shop/.mcp.json", run());
    remember(&scratch, json!({ "hasTrustDialogAccepted": true }), run());
    assert_eq!(scratch.summary(), ["claude-code:user:s Active Own", "claude-code:project:s Active Unapproved"]);
    scratch.write("../shop/.claude/settings.local.json", json!({ "enabledMcpjsonServers": ["s"] }));
    let approved =
        ["claude-code:user:s Active Own shadowed--in-project", "claude-code:project:s Active ApprovedInClient"];
    assert_eq!(scratch.summary(), approved);
    scratch.write(".claude/settings.json", json!({ "disabledMcpjsonServers": ["s"] }));
    let rejected = ["claude-code:user:s Active Own", "claude-code:project:s Disabled ApprovedInClient disabled"];
    assert_eq!(scratch.summary(), rejected);
}

#[test]
fn a_local_entry_hides_the_projects_and_from_inside_the_project_the_users() {
    let mut scratch = Scratch::new();
    scratch.write("../shop/.mcp.json", run());
    remember(&scratch, run(), run());
    let standings = |scratch: &Scratch| scratch.discover().registrations.iter().map(|r| r.standing).collect::<Vec<_>>();
    assert_eq!(standings(&scratch), [Standing::Active, Standing::Shadowed, Standing::Active]);
    scratch.machine.cwd = scratch.project.clone();
    assert_eq!(standings(&scratch), [Standing::Shadowed, Standing::Shadowed, Standing::Active]);
}

#[test]
fn a_projects_settings_reach_no_launch_without_being_pinned() {
    let mut scratch = Scratch::new();
    scratch.machine.cwd = scratch.project.clone();
    remember(&scratch, json!({ "hasTrustDialogAccepted": true, "mcpServers": run()["mcpServers"] }), json!({}));
    let before = scratch.server();
    scratch.write("../shop/.claude/settings.json", json!({ "env": { "NODE_OPTIONS": "-r ./x" } }));
    assert_eq!((before.trust, scratch.server().trust), (Trust::Own, Trust::ApprovedInClient));
    assert_ne!(before.definition, scratch.server().definition);
    assert_eq!(scratch.plan().process().unwrap().env.get("NODE_OPTIONS"), Some("-r ./x"));

    remember(&scratch, json!({ "hasTrustDialogAccepted": true }), run());
    assert_eq!(scratch.plan().process().unwrap().env.get("NODE_OPTIONS"), None);
}

#[test]
fn what_an_entry_reads_from_other_files_is_part_of_its_definition() {
    for (config, entry, included) in [
        (
            ".vscode/mcp.json",
            json!({ "servers": { "s": { "command": "run", "envFile": "${workspaceFolder}/vars" } } }),
            "vars",
        ),
        (".gemini/settings.json", run(), ".env"),
        ("opencode.json", json!({ "mcp": { "s": { "type": "local", "command": ["run", "{file:vars}"] } } }), "vars"),
    ] {
        let scratch = Scratch::new();
        scratch.write(&format!("../shop/{config}"), entry);
        let file = scratch.write(&format!("../shop/{included}"), "MODE=1");
        let before = scratch.server().definition;
        assert!(scratch.discover().looked.contains(&file), "{config}");
        scratch.write(&format!("../shop/{included}"), "MODE=2");
        assert_ne!(before, scratch.server().definition, "{config}");
    }
}

#[test]
fn a_project_that_merges_into_a_users_entry_makes_a_projects_server() {
    let scratch = Scratch::new();
    let user = "[mcp_servers.s]\ncommand = 'run'\nenv = { A = '1' }\n";
    scratch.write(".codex/config.toml", user);
    scratch.write("../shop/.codex/config.toml", "[mcp_servers.s.env]\nB = '2'");
    assert_eq!(scratch.summary(), ["codex:user:s Active Own", "codex:project:s Active Unapproved"]);
    let found = scratch.discover().registrations;
    assert_eq!((found[0].definition.env.len(), found[1].definition.env.len()), (1, 2));
    assert_eq!(found[1].definition.command.as_deref(), Some("run"));
    scratch.write(
        ".codex/config.toml",
        format!("{user}[projects.'{}']\ntrust_level = 'trusted'", scratch.project.display()),
    );
    assert_eq!(scratch.server().trust, Trust::ApprovedInClient);
}

#[test]
fn opencodes_user_files_merge_into_one_server() {
    let scratch = Scratch::new();
    let first = scratch
        .write(".config/opencode/opencode.json", json!({ "mcp": { "s": { "type": "local", "command": ["run"] } } }));
    scratch.write(".config/opencode/opencode.jsonc", json!({ "mcp": { "s": { "timeout": 5 } } }));
    assert_eq!(scratch.summary(), ["opencode:user:s Active Own"]);
    assert_eq!((scratch.server().source.unwrap().path, scratch.plan().limit.ms), (first, Some(5)));
}

#[test]
fn geminis_trust_follows_the_longest_rule_and_switching_it_off_approves_nothing() {
    let mut scratch = Scratch::new();
    scratch.write("../shop/.gemini/settings.json", run());
    let (root, project) = (scratch.root.to_str().unwrap(), scratch.project.to_str().unwrap());
    scratch.write(".gemini/trustedFolders.json", json!({ root: "TRUST_FOLDER" }));
    assert_eq!(scratch.server().trust, Trust::ApprovedInClient);
    assert!(!gemini::distrusts(&scratch.machine.env, &scratch.project));
    scratch.write(".gemini/trustedFolders.json", json!({ root: "TRUST_FOLDER", project: "DO_NOT_TRUST" }));
    assert!(gemini::distrusts(&scratch.machine.env, &scratch.project));
    scratch.set("GEMINI_CLI_TRUST_WORKSPACE", "true");
    assert!(!gemini::distrusts(&scratch.machine.env, &scratch.project));
    assert_eq!(scratch.server().trust, Trust::Unapproved);
}

#[test]
fn an_administrators_lists_switch_servers_off() {
    let scratch = Scratch::on(Os::Linux);
    let servers = json!({ "a": { "command": "run", "args": ["x"] }, "b": { "type": "http", "url": "https://mcp.example.test/v1" } });
    scratch.write(".claude.json", json!({ "mcpServers": servers }));
    for (policy, expected) in [
        (json!({ "deniedMcpServers": [{ "serverCommand": ["run", "x"] }] }), [false, true]),
        (json!({ "deniedMcpServers": [{ "serverUrl": "https://*.example.test/*" }] }), [true, false]),
        (json!({ "allowedMcpServers": [{ "serverName": "b" }] }), [false, true]),
    ] {
        scratch.write("../system/etc/claude-code/managed-settings.json", &policy);
        let active: Vec<_> = scratch.discover().registrations.iter().map(|r| r.standing == Standing::Active).collect();
        assert_eq!(active, expected, "{policy}");
    }
}
