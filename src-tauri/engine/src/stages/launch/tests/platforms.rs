//! The ways of Windows and macOS, with the system passed as a value.

use serde_json::{Value, json};

use crate::model::{ClientId, LaunchPlan, Os, ProcessPlan, Query, SpawnStyle, Unstartable};
use crate::stages::clients::rules::is_sdk_variable;
use crate::stages::clients::tests::Scratch;
use crate::stages::clients::usual_file;

fn planned(scratch: &Scratch, client: ClientId, entry: Value) -> LaunchPlan {
    let root = match client {
        ClientId::Zed => "context_servers",
        ClientId::Vscode => "servers",
        _ => "mcpServers",
    };
    let file = usual_file(&scratch.machine, client);
    std::fs::create_dir_all(file.parent().unwrap()).unwrap();
    std::fs::write(file, json!({ root: { "s": entry } }).to_string()).unwrap();
    scratch.plan()
}

/// The launch of `command` on Windows, with these files on its PATH.
fn on_windows(client: ClientId, command: &str, args: &[&str]) -> (Scratch, ProcessPlan) {
    let scratch = Scratch::on(Os::Windows);
    for (file, text) in [("npx.cmd", ""), ("node.exe", ""), ("server.js", "#!/usr/bin/env node\r\n")] {
        scratch.write(&format!("Program Files/{file}"), text);
    }
    let env = json!({ "PATH": scratch.machine.home.join("Program Files") });
    let plan = planned(&scratch, client, json!({ "command": command, "args": args, "env": env }));
    let process = plan.process().unwrap().clone();
    (scratch, process)
}

#[test]
fn claude_desktop_loses_the_quotes_of_a_batch_file_once_an_argument_has_its_own() {
    let started = |client, command, args: &[&str]| {
        let (_scratch, process) = on_windows(client, command, args);
        process.program()
    };
    let split = started(ClientId::ClaudeDesktop, "npx", &["-y", "files", r"C:\My Vault"]);
    assert!(matches!(&split, Err(Unstartable::SplitByCmd(file)) if file.ends_with("npx.cmd")), "{split:?}");
    assert!(started(ClientId::ClaudeDesktop, "npx", &["-y", "files"]).is_ok());
    assert!(started(ClientId::ClaudeDesktop, "node", &[r"C:\My Vault"]).is_ok());
    assert!(started(ClientId::Cursor, "npx", &[r"C:\My Vault"]).is_ok());
}

#[test]
fn a_client_on_the_sdk_reads_a_scripts_first_line() {
    let (_scratch, process) = on_windows(ClientId::Cursor, "server.js", &["--stdio"]);
    assert!(process.program().unwrap().ends_with("node.exe"));
    assert!(process.args[0].ends_with("server.js") && process.args[1] == "--stdio", "{:?}", process.args);
    let (_scratch, process) = on_windows(ClientId::Vscode, "server.js", &[]);
    assert_eq!(process.command, "server.js");
}

#[test]
fn zed_keeps_an_argument_with_a_space_whole() {
    assert_eq!(on_windows(ClientId::Zed, "node", &[r"C:\My Vault"]).1.style, SpawnStyle::Resolving);
    assert_eq!(on_windows(ClientId::Zed, "node server.js", &[]).1.style, SpawnStyle::Shell);
}

#[test]
fn libuv_adds_three_variables_and_the_pasted_command_keeps_pathext() {
    let passed = ["WINDIR", "LOGONSERVER", "USERDOMAIN", "PATHEXT"].map(|name| is_sdk_variable(Os::Windows, name, "x"));
    assert_eq!(passed, [true, true, true, false]);
    let plan = planned(&Scratch::on(Os::Windows), ClientId::Cline, json!({ "command": "run" }));
    let pasted = crate::stages::launch::LaunchDetails::new(&plan, &Default::default()).paste.unwrap();
    assert!(pasted.contains("'PATHEXT'"), "{pasted}");
}

#[cfg(unix)]
#[test]
fn claude_desktop_on_macos_puts_every_node_of_nvm_first_by_name() {
    let scratch = Scratch::on(Os::MacOs);
    for version in ["v20.9.0", "v22.1.0", "v20.12.1"] {
        scratch.write(&format!(".nvm/versions/node/{version}/bin/node"), "");
    }
    let plan = planned(&scratch, ClientId::ClaudeDesktop, json!({ "command": "/bin/sh" }));
    let nvm = ["v22.1.0", "v20.9.0", "v20.12.1"]
        .map(|name| scratch.machine.home.join(format!(".nvm/versions/node/{name}/bin")));
    let path = plan.process().unwrap().env.search_path();
    assert_eq!((&path[..3], path[3].to_str()), (&nvm[..], Some("/usr/local/bin")));
}

#[test]
fn projects_that_macos_guards_can_be_left_unread() {
    let scratch = Scratch::on(Os::MacOs);
    let mut projects = serde_json::Map::new();
    for (folder, name) in [("Documents/shop", "guarded"), ("code/shop", "open")] {
        let file =
            scratch.write(&format!("{folder}/.mcp.json"), json!({ "mcpServers": { name: { "command": "run" } } }));
        projects.insert(file.parent().unwrap().display().to_string(), json!({}));
    }
    scratch.write(".claude.json", json!({ "projects": projects }));
    let found = |spares_private_folders, name: &str| {
        let inventory = scratch.discover_with(Query { spares_private_folders, ..Query::default() });
        inventory.registrations.iter().any(|registration| registration.identity.name == name)
    };
    assert_eq!([found(false, "guarded"), found(true, "guarded"), found(true, "open")], [true, false, true]);
}
