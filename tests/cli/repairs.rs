//! `trilight fix` and `undo`, on real files and scripted servers.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, with};

pub const KEY: &str = "Vb3+nT8/qLx2Wd6yHs1RkA";

pub fn fix(sandbox: &Sandbox, args: &[&str]) -> (i32, Vec<Value>) {
    let run = sandbox.run(&[&["fix", "--json"], args].concat());
    assert!(!run.stdout.contains(KEY) && !run.stdout.contains("{$"), "{run:?}");
    let document: Value = serde_json::from_str(&run.stdout).unwrap_or_else(|_| panic!("no JSON: {run:?}"));
    (run.code, document["repairs"].as_array().unwrap().clone())
}

#[track_caller]
pub fn mend(sandbox: &Sandbox, args: &[&str]) -> Vec<Value> {
    let (code, repairs) = fix(sandbox, &[&["--yes"], args].concat());
    assert!(code == 0 && repairs.iter().any(|repair| repair["outcome"]["done"] == true), "exit {code}: {repairs:#?}");
    repairs
}

pub fn text(file: &Path) -> String {
    fs::read_to_string(file).unwrap()
}

pub fn data(file: &Path) -> Value {
    serde_json::from_str(&text(file)).unwrap()
}

#[test]
fn a_mark_and_a_comma_go_in_one_repair_and_come_back_with_undo() {
    let sandbox = Sandbox::new();
    let entry = with(sandbox.server("s", json!({})), json!({ "env": { "API_KEY": KEY } }));
    let file =
        |mark, comma| format!("{mark}{{\r\n  // 設定\r\n  \"mcpServers\": {{ \"s\": {entry}{comma} }}\r\n}}\r\n");
    let config = sandbox.write(".gemini/settings.json", file("\u{feff}", ","));
    assert_eq!(mend(&sandbox, &[]).len(), 1);
    assert_eq!(text(&config), file("", ""));
    sandbox.check(&[]).expect("s", "pass pass pass", &[]);
    assert_eq!(sandbox.run(&["undo"]).code, 0);
    assert_eq!(text(&config), file("\u{feff}", ","));
    assert_eq!(sandbox.run(&["undo"]).code, 1);
}

#[test]
fn undo_shows_its_diff_without_secrets_and_a_dry_run_writes_nothing() {
    let sandbox = Sandbox::new();
    let entry = with(sandbox.server("s", json!({})), json!({ "env": { "API_KEY": KEY } }));
    let broken = format!("{{ \"mcpServers\": {{ \"s\": {entry}, }} }}");
    let config = sandbox.write(".gemini/settings.json", &broken);
    mend(&sandbox, &[]);
    let mended = text(&config);
    for (args, left) in [(&["undo", "--dry-run"][..], &mended), (&["undo"], &broken)] {
        let run = sandbox.run(args);
        let added = run.stdout.lines().find(|line| line.trim_start().starts_with("+ ")).unwrap_or_default();
        assert!(run.code == 0 && added.ends_with("}}, } }") && added.contains("[secret:"), "{run:?}");
        assert!(!run.stdout.contains(KEY));
        assert_eq!(&text(&config), left);
    }
    assert_eq!(sandbox.run(&["undo", "--dry-run"]).code, 1);
}

#[test]
fn a_file_saved_as_utf16_becomes_utf8() {
    let sandbox = Sandbox::new();
    let content = json!({ "mcpServers": { "夜": sandbox.server("s", json!({})) } }).to_string();
    let bytes: Vec<u8> = format!("\u{feff}{content}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let config = sandbox.write(".gemini/settings.json", bytes);
    mend(&sandbox, &["夜"]);
    assert_eq!(text(&config), content);
}

#[test]
fn servers_move_under_the_key_that_their_client_reads() {
    let sandbox = Sandbox::new();
    let [a, b] = ["a", "b"].map(|name| sandbox.server(name, json!({})));
    for (before, after) in [
        (json!({ "servers": { "a": a } }), json!({ "mcpServers": { "a": a } })),
        (json!({ "a": a }), json!({ "mcpServers": { "a": a } })),
        (
            json!({ "mcpServers": { "b": b }, "servers": { "a": a } }),
            json!({ "mcpServers": { "b": b, "a": a }, "servers": {} }),
        ),
    ] {
        let config = sandbox.write_json(".cursor/mcp.json", before);
        mend(&sandbox, &[]);
        assert_eq!(data(&config), after);
    }
}

#[test]
fn a_file_that_another_client_reads_as_it_is_is_left_alone() {
    let sandbox = Sandbox::new();
    sandbox.register(json!({}));
    let content = json!({ "servers": { "s": sandbox.server("s", json!({})) } });
    let visual_studios = sandbox.write_json(".mcp.json", content.clone());
    let vscodes = sandbox.write_json(sandbox.project.join(".vscode/mcp.json"), content.clone());
    sandbox.run(&["fix", "--yes"]);
    let (_, repairs) = fix(&sandbox, &["--yes", "--config", vscodes.to_str().unwrap()]);
    assert!(repairs[0].to_string().contains("VS Code"), "{repairs:#?}");
    assert_eq!([data(&visual_studios), data(&vscodes)], [content.clone(), content]);
}

#[test]
fn a_root_key_with_a_dot_in_it_stays_one_key() {
    let sandbox = Sandbox::new();
    let servers = json!({ "s": sandbox.server("s", json!({})) });
    let file = sandbox.write_json(".config/amp/settings.json", json!({ "mcpServers": servers }));
    mend(&sandbox, &[]);
    assert_eq!(data(&file), json!({ "amp.mcpServers": servers }));
}

#[test]
fn a_toml_root_key_is_renamed_in_every_header() {
    let sandbox = Sandbox::new();
    let entry = sandbox.server("s", json!({}));
    let file = |root| {
        format!(
            "# mine\r\n[{root}.s]\r\ncommand = {}\r\nargs = {}\r\n[{root}.s.env]\r\nA = '1'\r\n",
            entry["command"], entry["args"]
        )
    };
    let config = sandbox.write(".codex/config.toml", file("mcpServers"));
    mend(&sandbox, &[]);
    assert_eq!(text(&config), file("mcp_servers"));
}

#[test]
fn a_missing_type_is_added_without_launching_a_projects_server() {
    let sandbox = Sandbox::new();
    let servers = json!({ "web": { "url": "http://127.0.0.1:9/mcp" }, "s": sandbox.server("s", json!({})) });
    let config = sandbox.write_json(sandbox.project.join(".mcp.json"), json!({ "mcpServers": servers }));
    let here = ["--project", sandbox.project.to_str().unwrap(), "--client", "claude-code"];
    mend(&sandbox, &here);
    assert_eq!(data(&config)["mcpServers"]["web"]["type"], "http");
    sandbox.check(&here).expect("web", "skipped skipped skipped", &["needs-approval"]);
    assert!(sandbox.events("s", "start").is_empty());
}

#[test]
fn old_gemini_keys_move_and_a_newer_choice_stays() {
    let sandbox = Sandbox::new();
    let before = json!({
        "maxSessionTurns": 5, "model": "pro", "chatCompression": { "contextPercentageThreshold": 0.5 },
        "theme": "old", "ui": { "theme": "new" }, "selectedAuthType": "oauth-personal",
    });
    let config = sandbox.write_json(".gemini/settings.json", before.clone());
    mend(&sandbox, &[]);
    let after = json!({
        "model": { "name": "pro", "compressionThreshold": 0.5, "maxSessionTurns": 5 },
        "theme": "old", "ui": { "theme": "new" }, "security": { "auth": { "selectedType": "oauth-personal" } },
    });
    assert_eq!(data(&config), after);

    // As a client does when it saves a setting of its own.
    sandbox.write(&config, with(after, json!({ "later": 1 })).to_string());
    assert_eq!(sandbox.run(&["undo"]).code, 0);
    assert_eq!(data(&config), with(before, json!({ "later": 1 })));
}

#[test]
fn a_late_server_gets_a_longer_limit_in_its_clients_own_terms() {
    let mut sandbox = Sandbox::new();
    let late = sandbox.server("s", json!({ "delayMs": 1200 }));
    let toml = format!(
        "[mcp_servers.s]\ncommand = {}\nargs = {}\nstartup_timeout_sec = 1 # short\n",
        late["command"], late["args"]
    );
    let config = sandbox.write(".codex/config.toml", &toml);
    mend(&sandbox, &[]);
    assert!(text(&config).ends_with("0 # short\n"));
    sandbox.check(&[]).expect("s", "pass pass pass", &[]);

    sandbox.env.insert("MCP_TIMEOUT".into(), "500".into());
    sandbox.register(json!({ "s": late }));
    mend(&sandbox, &["--client", "claude-code"]);
    let settings = sandbox.home.join(".claude/settings.json");
    assert!(data(&settings)["env"]["MCP_TIMEOUT"].as_str().unwrap().ends_with("0000"));
    assert_eq!(sandbox.run(&["undo"]).code, 0);
    assert!(!settings.exists());
}

#[test]
fn a_managed_file_is_never_edited() {
    let mut sandbox = Sandbox::new();
    let content = "{ \"selectedAuthType\": \"oauth-personal\", }";
    let config = sandbox.write("system.json", content);
    sandbox.env.insert("GEMINI_CLI_SYSTEM_SETTINGS_PATH".into(), config.display().to_string());
    let (code, repairs) = fix(&sandbox, &["--yes"]);
    assert!(code == 1 && repairs[0]["obstacle"].as_str().unwrap().contains("administrator"), "{repairs:#?}");
    assert_eq!(text(&config), content);
}

#[test]
fn a_fault_that_returns_after_its_repair_is_called_reverted() {
    let sandbox = Sandbox::new();
    sandbox.write(".gemini/settings.json", "\u{feff}{}");
    mend(&sandbox, &[]);
    sandbox.write(".gemini/settings.json", "\u{feff}{}");
    assert!(sandbox.report("list", &[]).findings().iter().any(|finding| finding["code"] == "reverted"));
}

#[test]
fn a_repair_on_offer_is_not_also_called_unrepairable() {
    let sandbox = Sandbox::new();
    sandbox.write(".gemini/settings.json", "\u{feff}{ \"mcpServers\": { \"s\": { \"command\": \"demo\" } }, }");
    let shown = sandbox.run(&["fix"]);
    assert!(shown.stdout.contains("Remove each comma") && !shown.stdout.contains("no repair"), "{shown:?}");
}
