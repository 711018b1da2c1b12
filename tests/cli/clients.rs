//! One server, judged by the rules of each client that it is registered in.

use serde_json::json;

use crate::sandbox::{Sandbox, with};

#[test]
fn a_file_that_one_client_rejects_stops_no_other() {
    let sandbox = Sandbox::new();
    let file = |name| format!("\u{feff}{}", json!({ "mcpServers": { "s": sandbox.server(name, json!({})) } }));
    sandbox.write(".claude.json", file("claude"));
    sandbox.write(".gemini/settings.json", file("gemini"));
    let report = sandbox.check(&[]);
    report.expect("claude-code/s", "pass pass pass", &[]);
    report.expect("gemini/s", "skipped skipped skipped", &["config-bom"]);
    assert!(sandbox.events("gemini", "start").is_empty());
}

#[test]
fn a_failure_without_a_value_that_only_the_client_holds_is_unproven() {
    let sandbox = Sandbox::new();
    let entry = with(sandbox.server("s", json!({ "exitCode": 1 })), json!({ "env": { "API_KEY": "${input:key}" } }));
    sandbox.write_json("mcp.json", json!({ "servers": { "s": entry } }));
    let report = sandbox.check(&["--config", "mcp.json", "--client", "vscode"]);
    report.expect("s", "unproven skipped skipped", &["unset-variable"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_command_off_the_desktops_path_warns_until_the_clients_log_confirms_it() {
    let sandbox = Sandbox::new();
    let server = sandbox.server("s", json!({}));
    sandbox.write_script(sandbox.bin.join("demo-node"), &format!("exec {} \"$@\"", server["command"]));
    let file = json!({ "mcpServers": { "s": with(server, json!({ "command": "demo-node" })) } });
    sandbox.write_json(".config/Claude/claude_desktop_config.json", file.clone());
    sandbox.write_json(".cursor/mcp.json", file);
    let report = sandbox.check(&[]);
    report.expect("cursor/s", "pass pass pass", &[]);
    report.expect("claude-desktop/s", "warn pass pass", &["command-not-found"]);

    let line = format!("{} [s] [error] spawn demo-node ENOENT\n", chrono::Utc::now().to_rfc3339());
    sandbox.write(".config/Claude/logs/mcp-server-s.log", line);
    assert_eq!(sandbox.check(&[]).server("claude-desktop/s")["layers"]["launch"]["state"], "fail");
}
