//! Windows's own ways to fail, with the real Node.js and cmd.exe.

use std::path::Path;

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, TRILIGHT, codes, node, with};

const VERSION: &str = "console.log('notes 4.2')";

/// The first finding of a server whose call starts `program` without a shell.
#[track_caller]
fn finding_for_inner(sandbox: &Sandbox, program: &str, code: &str) -> String {
    sandbox.register(json!({ "s": sandbox.server("s", json!({ "answer": { "run": program } })) }));
    let report = sandbox.check(&[]);
    let server = report.expect("s", "pass pass fail", &[]);
    assert_eq!(codes(server), [code], "{server:#}");
    server["findings"][0].to_string()
}

/// A batch file that runs a healthy server.
fn install_server(sandbox: &Sandbox, file: impl AsRef<Path>) -> String {
    let entry = sandbox.server("behind", json!({}));
    let words = [&entry["command"], &entry["args"][0], &entry["args"][1]].map(|word| word.as_str().unwrap());
    sandbox.write(file, format!("@\"{}\"\r\n", words.join("\" \""))).display().to_string()
}

#[test]
fn an_inner_program_is_absent_or_only_a_shim() {
    let mut sandbox = Sandbox::new();
    finding_for_inner(&sandbox, "notes", "inner-program-missing");
    sandbox.install_node_tool("notes", VERSION);
    let finding = finding_for_inner(&sandbox, "notes", "windows-shim");
    assert!(finding.contains("notes.cmd") && finding.contains("trilight wrap -- notes"), "{finding}");
    assert!(finding_for_inner(&sandbox, "notes.cmd", "windows-shim").contains("EINVAL"));
    assert!(finding_for_inner(&sandbox, "npx", "windows-shim").contains("npx.exe"));
    sandbox.write(sandbox.bin.join("deploy.ps1"), "");
    assert!(finding_for_inner(&sandbox, "deploy", "windows-shim").contains("PowerShell"));
}

#[test]
fn a_server_behind_a_batch_file_starts_as_its_client_starts_it() {
    let sandbox = Sandbox::new();
    install_server(&sandbox, sandbox.bin.join("served.cmd"));
    let spaced = install_server(&sandbox, "my tools/サーバー.cmd");
    sandbox.register(json!({
        "bare": { "command": "served" },
        "cmd": { "command": "cmd", "args": ["/c", "served"] },
        "path": { "command": spaced, "args": ["two words"] },
    }));
    let report = sandbox.check(&[]);
    for name in ["bare", "cmd", "path"] {
        assert_eq!(codes(report.expect(name, "pass pass pass", &[])), [""; 0]);
    }
}

#[test]
fn a_command_that_is_no_program_says_what_it_is() {
    let mut sandbox = Sandbox::new();
    let store = sandbox.write("WindowsApps/python.exe", "");
    *sandbox.env.get_mut("PATH").unwrap() += &format!(";{}", store.parent().unwrap().display());
    sandbox.write(sandbox.bin.join("deploy.ps1"), "");
    let behind_cmd = json!({ "stderr": "Python \r\n", "exitCode": 9009 });
    sandbox.register(json!({
        "script": { "command": "deploy" },
        "store": { "command": "python" },
        "behind": sandbox.server("behind", behind_cmd),
    }));
    let report = sandbox.check(&[]);
    report.expect("script", "fail skipped skipped", &["windows-shim"]);
    for name in ["store", "behind"] {
        let server = report.expect(name, "fail skipped skipped", &["command-not-found"]);
        assert!(server["findings"][0]["message"].as_str().unwrap().contains("Microsoft Store"), "{server:#}");
    }
}

#[test]
fn a_path_that_a_batch_file_splits_is_named() {
    let sandbox = Sandbox::new();
    let careless = sandbox.write("careless.cmd", format!("@\"{}\" %~1\r\n", node().display()));
    let script = sandbox.write(r"my servers\index.js", "");
    sandbox.register(json!({ "s": { "command": careless, "args": [script] } }));
    let report = sandbox.check(&[]);
    let server = report.expect("s", "fail skipped skipped", &["command-not-found"]);
    assert!(server["findings"][0]["message"].as_str().unwrap().contains("split"), "{server:#}");
}

#[test]
fn a_stripped_system_variable_is_named() {
    let mut sandbox = Sandbox::new();
    sandbox.env.remove("APPDATA");
    let crash = json!({ "stderr": "KeyError: 'APPDATA'\n", "exitCode": 1 });
    sandbox.register(json!({ "s": sandbox.server("s", crash) }));
    let report = sandbox.check(&[]);
    let server = report.expect("s", "fail skipped skipped", &["env-missing"]);
    assert!(server["findings"][0]["remedy"].as_str().unwrap().contains("%APPDATA%"), "{server:#}");
}

#[test]
fn an_entry_replaces_a_variable_whatever_its_case() {
    let mut sandbox = Sandbox::new();
    sandbox.env.insert("Notes_Mode".into(), "inherited".into());
    sandbox.register(json!({ "s": with(sandbox.server("s", json!({})), json!({ "env": { "NOTES_MODE": "own" } })) }));
    sandbox.check(&[]).expect("s", "pass pass pass", &[]);
    let start = &sandbox.events("s", "start")[0];
    let variables = start["env"].as_object().unwrap().iter();
    let values: Vec<&Value> =
        variables.filter(|(name, _)| name.eq_ignore_ascii_case("notes_mode")).map(|v| v.1).collect();
    assert_eq!(values, ["own"]);
}

#[test]
fn wrap_sees_through_npx() {
    let mut sandbox = Sandbox::new();
    sandbox.install_node_tool("notes", VERSION);
    sandbox.register(json!({ "s": { "command": TRILIGHT, "args": ["wrap", "--version-arg=--version", "--", "npx"] } }));
    sandbox.check(&[]).expect("s", "pass pass pass", &[]);
}

#[test]
fn data_goes_under_local_app_data() {
    let mut sandbox = Sandbox::new();
    sandbox.env.remove("TRILIGHT_HOME");
    sandbox.register(json!({ "s": sandbox.server("s", json!({})) }));
    sandbox.check(&[]);
    assert!(sandbox.home.join(r"AppData\Local\Trilight").read_dir().unwrap().next().is_some());
}

#[test]
fn node_can_read_its_title_as_the_sdk_makes_it_do() {
    let sandbox = Sandbox::new();
    let mut entry = sandbox.server("s", json!({}));
    entry["args"].as_array_mut().unwrap().insert(0, json!("--import=node:process"));
    sandbox.register(json!({ "s": entry }));
    sandbox.check(&[]).expect("s", "pass pass pass", &[]);
}

#[test]
fn the_built_in_wrapper_is_registered_beside_one_that_cannot_start_a_shim() {
    let mut sandbox = Sandbox::new();
    sandbox.install_node_tool("notes", VERSION);
    sandbox.register(json!({ "s": sandbox.server("s", json!({ "answer": { "run": "notes" } })) }));
    let (_, repairs) = crate::repairs::fix(&sandbox, &["--yes", "--only", "wrap-beside"]);
    assert_eq!(repairs[0]["outcome"]["done"], true, "{repairs:#?}");
    sandbox.check(&[]).expect("notes-wrap", "pass pass pass", &[]);
}

#[test]
fn json_in_a_pipe_is_ascii() {
    let sandbox = Sandbox::new();
    sandbox.register(json!({ "表😀": { "command": "absent" } }));
    assert!(sandbox.run(&["list", "--json"]).stdout.is_ascii());
    sandbox.report("list", &[]).server("表😀");
}

#[test]
fn an_argument_with_a_space_arrives_whole_or_is_named_as_its_client_has_it() {
    let sandbox = Sandbox::patient();
    let mut entry = sandbox.server("s", json!({}));
    entry["args"].as_array_mut().unwrap().push(json!("my vault"));
    let zed = sandbox.write_json("zed.json", json!({ "context_servers": { "s": entry } }));
    sandbox.check(&["--client", "zed", "--config", zed.to_str().unwrap()]).expect("s", "pass pass pass", &[]);
    assert_eq!(sandbox.events("s", "start")[0]["args"], json!(["my vault"]));

    let batch = install_server(&sandbox, r"Program Files\served.cmd");
    let entry = json!({ "command": batch, "args": ["my vault"] });
    let desktop = sandbox.write_json("desktop.json", json!({ "mcpServers": { "s": entry } }));
    let report = sandbox.check(&["--client", "claude-desktop", "--config", desktop.to_str().unwrap()]);
    report.expect("s", "fail skipped skipped", &["windows-shim"]);
}
