//! Repairs of how a server is started. Its programs are shell scripts.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::repairs::{KEY, data, fix, mend, text};
use crate::sandbox::{Sandbox, becomes, codes, node, tool, with};

/// A program at `path` that runs `first` and then becomes the scripted server `s`.
fn install(sandbox: &Sandbox, path: &str, first: &str, script: Value) -> PathBuf {
    sandbox.write_script(path, &format!("{first}\n{} \"$@\"", becomes(&sandbox.server("s", script))))
}

/// A wrapper of Gemini CLI at `path`, which works only once every folder is trusted.
fn install_distrustful(sandbox: &Sandbox, path: &str) -> PathBuf {
    let refusal = "Gemini CLI is not running in a trusted directory. Use --skip-trust.";
    let first =
        format!("[ -z \"$GEMINI_CLI_TRUST_WORKSPACE\" ] || {}", becomes(&sandbox.server("trusting", json!({}))));
    install(sandbox, path, &first, json!({ "answer": { "text": refusal, "isError": true } }))
}

fn off_the_path(sandbox: &Sandbox) -> (PathBuf, PathBuf) {
    let program = install(sandbox, ".local/bin/demo-server", "", json!({}));
    (program, sandbox.register(json!({ "s": { "command": "demo-server", "env": { "API_KEY": KEY } } })))
}

#[test]
fn nothing_is_written_without_a_yes_and_one_value_with_it() {
    let sandbox = Sandbox::new();
    let (program, config) = off_the_path(&sandbox);
    let (before, path) = (text(&config), program.to_str().unwrap());
    let shown = sandbox.run(&["fix"]);
    assert!(shown.code == 1 && shown.stdout.contains(path) && shown.stdout.contains("--yes"), "{shown:?}");
    assert!(text(&config) == before && sandbox.events("s", "start").is_empty());

    let done = sandbox.run(&["fix", "s", "--yes"]);
    assert_eq!(text(&config), before.replace("demo-server", path));
    for part in ["API_KEY", "22 characters", "Restart Claude Code"] {
        assert!(done.code == 0 && done.stdout.contains(part) && !done.stdout.contains(KEY), "{done:?}");
    }
    assert_eq!(sandbox.events("s", "start").len(), 1);
    assert_eq!(fs::metadata(sandbox.data.join("backups/000001/before")).unwrap().permissions().mode() & 0o077, 0);

    assert_eq!(sandbox.run(&["undo", "s"]).code, 0);
    assert_eq!(text(&config), before);
    assert!(!codes(sandbox.check(&[]).server("s")).contains(&"reverted"));
}

#[test]
fn another_writer_that_undoes_a_repair_is_reported_and_not_fought() {
    let sandbox = Sandbox::new();
    let (_, config) = off_the_path(&sandbox);
    mend(&sandbox, &[]);
    sandbox.register(json!({ "s": { "command": "demo-server", "env": { "API_KEY": KEY, "OTHER": "1" } } }));
    let report = sandbox.check(&[]);
    assert!(report.findings().iter().any(|finding| finding["code"] == "reverted" && finding["severity"] == "warning"));
    assert_eq!(data(&config)["mcpServers"]["s"]["command"], "demo-server");
}

#[test]
fn undo_refuses_a_value_that_was_edited_again() {
    let sandbox = Sandbox::new();
    let (_, config) = off_the_path(&sandbox);
    mend(&sandbox, &[]);
    let edited = text(&config).replace(".local/bin", "opt");
    sandbox.write(&config, &edited);
    let refused = sandbox.run(&["undo"]);
    assert!(refused.code == 1 && refused.stdout.contains("mcpServers.s.command"), "{refused:?}");
    assert_eq!(text(&config), edited);
}

#[test]
fn a_repair_that_does_not_help_is_not_written() {
    let sandbox = Sandbox::new();
    let (_, config) = off_the_path(&sandbox);
    install(&sandbox, ".local/bin/demo-server", "", json!({ "exitCode": 1 }));
    let before = text(&config);
    let (code, repairs) = fix(&sandbox, &["--yes"]);
    assert!(code == 1 && repairs[0]["outcome"]["findings"][0]["code"] == "exited", "{repairs:#?}");
    assert_eq!(text(&config), before);
}

#[test]
fn a_file_that_changes_during_the_trial_is_diffed_again() {
    let sandbox = Sandbox::new();
    let (program, config) = off_the_path(&sandbox);
    let saved = sandbox.write_json("saved.json", with(data(&config), json!({ "theme": "dark" })));
    install(&sandbox, ".local/bin/demo-server", &format!("mv {saved:?} {config:?} 2>/dev/null"), json!({}));
    assert_eq!(mend(&sandbox, &[])[0]["outcome"]["stale"], true);
    assert_eq!(
        (&data(&config)["theme"], &data(&config)["mcpServers"]["s"]["command"]),
        (&json!("dark"), &json!(program))
    );
}

#[test]
fn faults_that_hide_each_other_are_mended_together() {
    let sandbox = Sandbox::new();
    let runtime = install(&sandbox, ".local/bin/demo-runtime", "shift", json!({}));
    let program = sandbox.write_script(".local/bin/demo-server", "");
    sandbox.write(&program, "#!/usr/bin/env demo-runtime\n");
    let config = sandbox.register(json!({ "s": { "command": "demo-server --root ~/notes", "args": ["a b"] } }));
    assert_eq!(mend(&sandbox, &[]).len(), 1);
    let path = format!("${{PATH}}:{}", runtime.parent().unwrap().display());
    let wanted =
        json!({ "command": program, "args": ["--root", sandbox.home.join("notes"), "a b"], "env": { "PATH": path } });
    assert_eq!(data(&config)["mcpServers"]["s"], wanted);
}

#[test]
fn an_inner_program_is_added_to_the_path_in_each_clients_form() {
    let sandbox = Sandbox::new();
    sandbox.write_script(".local/bin/mytool", "echo 1.0");
    let entry = sandbox.server("s", json!({ "answer": { "run": "mytool" } }));
    let (command, args) = (&entry["command"], &entry["args"]);
    sandbox.write(".codex/config.toml", format!("[mcp_servers.s]\ncommand = {command}\nargs = {args}\n"));
    let local = json!({ "type": "local", "command": [command, args[0], args[1]] });
    sandbox.write_json(".config/opencode/opencode.json", json!({ "mcp": { "s": local } }));
    let nested = json!({ "transport": with(entry.clone(), json!({ "type": "stdio" })) });
    let cline =
        sandbox.write_json(".cline/data/settings/cline_mcp_settings.json", json!({ "mcpServers": { "s": nested } }));
    assert_eq!(mend(&sandbox, &[]).len(), 3);
    assert!(data(&cline)["mcpServers"]["s"]["transport"]["env"]["PATH"].is_string());
    let report = sandbox.check(&[]);
    for server in ["codex/s", "opencode/s", "cline/s"] {
        report.expect(server, "pass pass pass", &[]);
    }
}

#[test]
fn a_per_shell_folder_is_never_written() {
    let mut sandbox = Sandbox::new();
    let program = install(&sandbox, "fnm/v22/bin/demo-server", "", json!({}));
    let shell_folder = sandbox.home.join("fnm_multishells/41_17");
    fs::create_dir_all(shell_folder.parent().unwrap()).unwrap();
    symlink(sandbox.home.join("fnm/v22"), &shell_folder).unwrap();
    sandbox.env.insert("PATH".into(), format!("{}/bin:/usr/bin:/bin", shell_folder.display()));
    let config = sandbox.register(json!({ "s": { "command": "demo-server", "env": { "PATH": "/usr/bin" } } }));
    mend(&sandbox, &[]);
    assert_eq!(data(&config)["mcpServers"]["s"]["command"], json!(program.canonicalize().unwrap()));
}

#[test]
fn a_working_entry_is_touched_only_by_name() {
    let sandbox = Sandbox::new();
    install(&sandbox, sandbox.bin.join("demo-server").to_str().unwrap(), "", json!({}));
    let config = sandbox.register(json!({ "s": { "command": "demo-server", "args": ["~/notes"] } }));
    assert_eq!(fix(&sandbox, &["--yes"]), (0, vec![]));
    mend(&sandbox, &["s"]);
    assert_eq!(data(&config)["mcpServers"]["s"]["args"][0], json!(sandbox.home.join("notes")));
}

#[test]
fn geminis_trust_is_widened_only_by_name() {
    let sandbox = Sandbox::new();
    let program = install_distrustful(&sandbox, "wrapper");
    let config = sandbox.register(json!({ "s": { "command": program } }));
    assert_eq!(fix(&sandbox, &["--yes"]), (1, vec![]));
    assert!(mend(&sandbox, &["s"])[0]["cautions"][0].as_str().unwrap().contains("trust every folder"));
    assert_eq!(data(&config)["mcpServers"]["s"]["env"], json!({ "GEMINI_CLI_TRUST_WORKSPACE": "true" }));
}

#[test]
fn a_yes_does_not_cover_a_wider_trust_that_another_repair_uncovers() {
    let sandbox = Sandbox::new();
    install_distrustful(&sandbox, ".local/bin/wrapper");
    let config = sandbox.register(json!({ "s": { "command": "wrapper" } }));
    let is_widened = || data(&config)["mcpServers"]["s"].get("env").is_some();
    let run = sandbox.run(&["fix", "s", "--yes"]);
    assert!(run.stdout.contains("came to light only now") && !is_widened(), "{run:?}");
    assert!(sandbox.run(&["fix", "s", "--yes"]).code == 0 && is_widened());
}

#[test]
fn a_projects_server_is_repaired_only_once_approved_and_stays_approved() {
    let sandbox = Sandbox::new();
    install(&sandbox, ".local/bin/demo-server", "", json!({}));
    let servers = json!({ "s": { "command": "demo-server --stdio" }, "other": sandbox.server("other", json!({})) });
    sandbox.write_json(sandbox.project.join(".mcp.json"), json!({ "mcpServers": servers }));
    let here = ["s", "--project", sandbox.project.to_str().unwrap(), "--client", "claude-code"];
    let (_, repairs) = fix(&sandbox, &[&here[..], &["--yes"]].concat());
    assert!(
        repairs[0]["obstacle"].as_str().unwrap().contains("not approved") && sandbox.events("s", "start").is_empty()
    );

    assert_eq!(sandbox.run(&[&["approve"], &here[..]].concat()).code, 0);
    assert!(mend(&sandbox, &here)[0]["cautions"][0].as_str().unwrap().contains("project's file"));
    sandbox.check(&here[1..]).expect("s", "pass pass pass", &[]);
    assert_eq!(sandbox.run(&["undo"]).code, 0);
    sandbox.check(&here[1..]).expect("s", "fail skipped skipped", &[]);
    assert!(sandbox.events("other", "start").is_empty());
}

#[test]
fn yaml_gets_a_snippet_to_paste() {
    let sandbox = Sandbox::new();
    let program = install(&sandbox, ".local/bin/demo-server", "", json!({}));
    let content =
        "extensions:\n  s:\n    type: stdio\n    name: s\n    enabled: true\n    cmd: demo-server\n    args: []\n";
    let config = sandbox.write(".config/goose/config.yaml", content);
    let (code, repairs) = fix(&sandbox, &["--yes"]);
    assert_eq!((code, &repairs[0]["snippet"]), (1, &json!(format!("# extensions.s\ncmd: {program:?}\n"))));
    assert_eq!(text(&config), content);
}

/// Puts an `npx` and an `npm` on the PATH that know this one version of a package, which is the scripted server.
fn publish(sandbox: &Sandbox, package: &str, version: &str, script: Value) {
    let server = sandbox.server("s", script.clone());
    install(sandbox, sandbox.bin.join("npx").to_str().unwrap(), "", script);
    if !sandbox.bin.join("node").exists() {
        symlink(node(), sandbox.bin.join("node")).unwrap();
    }
    let cli = sandbox
        .write("cli.js", format!("process.argv.splice(2, 0, {}); require({});", server["args"][1], server["args"][0]));
    let manifest = json!({ "name": package, "version": version, "bin": { "demo": "./dist/cli.js" } });
    let copy = format!("to=\"$4/node_modules/{package}/dist\"; mkdir -p \"$to\"; cp {cli:?} \"$to\"");
    let finish = "touch \"$4/node_modules/.package-lock.json\"";
    let answers = format!("view) echo '{manifest}' ;;\nconfig) echo \"$HOME/.npm\" ;;\n*) {copy}; {finish} ;;");
    sandbox.write_script(sandbox.bin.join("npm"), &format!("case $1 in\n{answers}\nesac"));
}

fn obstacle(sandbox: &Sandbox, args: &[&str]) -> String {
    fix(sandbox, &[args, &["--yes"]].concat()).1[0]["obstacle"].as_str().unwrap().to_owned()
}

#[test]
fn a_server_that_saves_beside_its_code_is_not_moved_until_its_file_is_named() {
    let (sandbox, package) = (Sandbox::new(), "@modelcontextprotocol/server-memory");
    publish(&sandbox, package, "1.0.0", json!({}));
    let register = |env| sandbox.register(json!({ "s": { "command": "npx", "args": ["-y", package], "env": env } }));
    for env in [json!({}), json!({ "MEMORY_FILE_PATH": "notes.jsonl" })] {
        register(env);
        assert!(obstacle(&sandbox, &["s"]).contains("MEMORY_FILE_PATH"));
    }
    register(json!({ "MEMORY_FILE_PATH": sandbox.home.join("notes.jsonl") }));
    mend(&sandbox, &["s"]);
}

#[test]
fn any_server_with_data_beside_its_code_is_neither_moved_nor_updated() {
    let sandbox = Sandbox::new();
    publish(&sandbox, "demo", "1.0.0", json!({}));
    let config = sandbox.register(json!({ "s": { "command": "npx", "args": ["-y", "demo"] } }));
    sandbox.write(".npm/_npx/0a1b/node_modules/.package-lock.json", "{}");
    sandbox.check(&[]);
    let saved = sandbox.write(".npm/_npx/0a1b/node_modules/demo/data/tasks.json", "[1]");
    assert!(obstacle(&sandbox, &["s"]).contains("tasks.json"));

    fs::remove_file(saved).unwrap();
    mend(&sandbox, &["s"]);
    let script = PathBuf::from(data(&config)["mcpServers"]["s"]["args"][0].as_str().unwrap());
    sandbox.write(script.with_file_name("tasks.json"), "[1]");
    publish(&sandbox, "demo", "1.1.0", json!({}));
    assert!(obstacle(&sandbox, &["--update"]).contains("tasks.json"));
}

#[test]
fn a_path_is_not_expanded_away_from_the_data_under_its_literal_name() {
    let sandbox = Sandbox::new();
    install(&sandbox, sandbox.bin.join("demo-server").to_str().unwrap(), "", json!({}));
    sandbox.register(json!({ "s": { "command": "demo-server", "args": ["--db=~/notes.db"] } }));
    sandbox.write("~/notes.db", "notes");
    assert!(obstacle(&sandbox, &["s"]).contains("notes.db"));
}

#[test]
fn a_direct_launch_is_not_offered_for_a_fault_that_it_cannot_mend() {
    let sandbox = Sandbox::new();
    sandbox.register(json!({ "s": { "command": "npx", "args": ["-y", "demo"] } }));
    let refused = json!({ "answer": { "text": "connect ECONNREFUSED 127.0.0.1:6379", "isError": true } });
    for script in [json!({ "stderr": "Error: SHOP_KEY is not set\n", "exitCode": 1 }), refused] {
        publish(&sandbox, "demo", "1.0.0", script);
        assert_eq!(fix(&sandbox, &["s", "--yes"]), (1, vec![]));
    }
}

#[test]
fn a_saved_call_neither_blocks_a_repair_nor_is_lost_by_it_or_its_undo() {
    let sandbox = Sandbox::new();
    publish(&sandbox, "demo", "1.0.0", json!({ "tools": [tool("ask", false)] }));
    sandbox.register(json!({ "s": { "command": "npx", "args": ["-y", "demo"] } }));
    sandbox.check(&["s", "--call", "ask", "--save"]);
    mend(&sandbox, &["s"]);
    sandbox.check(&[]).expect("s", "pass pass pass", &[]);
    assert_eq!(sandbox.run(&["undo"]).code, 0);
    sandbox.check(&[]).expect("s", "pass pass pass", &[]);
}

#[test]
fn npx_becomes_node_with_an_installed_copy_that_can_be_updated() {
    let sandbox = Sandbox::new();
    let publish = |version| publish(&sandbox, "@acme/demo", version, json!({}));
    publish("1.0.0");
    let config =
        sandbox.register(json!({ "s": { "command": "npx", "args": ["-y", "@acme/demo", "--token", KEY, "${HOME}"] } }));
    assert_eq!(fix(&sandbox, &["--yes"]), (0, vec![]));
    assert_eq!(fix(&sandbox, &["s"]).1.len(), 1);
    assert!(!sandbox.data.join("servers").exists());

    assert!(mend(&sandbox, &["s"])[0]["outcome"]["timing"].is_string());
    let entry = || data(&config)["mcpServers"]["s"].clone();
    let installed = || PathBuf::from(entry()["args"][0].as_str().unwrap());
    assert_eq!(entry(), json!({ "command": "node", "args": [installed(), "--token", KEY, "${HOME}"] }));
    assert!(installed().starts_with(sandbox.data.join("servers")) && installed().is_file());

    assert_eq!(fix(&sandbox, &["--update", "--yes"]), (0, vec![]));
    publish("1.1.0");
    mend(&sandbox, &["--update"]);
    assert!(installed().to_str().unwrap().contains("demo-1.1.0"));
}
