//! The PATH that each client gets, and the details of the launch that results.

use std::process::Command;

use serde_json::json;

use super::register;
use crate::model::machine::Frontend;
use crate::model::redact::Redactor;
use crate::model::{Basis, ClientId, Origin, Os};
use crate::stages::clients::tests::{Scratch, names};
use crate::stages::launch::{LaunchDetails, installed_elsewhere};

const SCRIPT: &str = "#!/bin/sh\n";

#[test]
fn a_command_on_the_terminals_path_alone_is_launched_with_a_warning() {
    let scratch = Scratch::on(Os::Linux);
    let program = scratch.program("../bin/demo-runtime", SCRIPT);
    let script = scratch.program("server", "#!/usr/bin/env demo-runtime\n");
    for command in [json!("demo-runtime"), json!(script)] {
        register(&scratch, ClientId::ClaudeDesktop, json!({ "command": command }));
        let plan = scratch.plan();
        assert_eq!(
            (plan.basis, names(&plan.findings)),
            (Basis::DesktopSession, vec!["command-not-found--off-path".into()])
        );
        assert_eq!(plan.findings[0].cause.found(), program.to_str());
        assert_eq!(plan.process().unwrap().env.search_path().last().unwrap(), program.parent().unwrap());
    }
    for command in [json!(program), json!("sh"), json!("installed-nowhere")] {
        register(&scratch, ClientId::ClaudeDesktop, json!({ "command": command }));
        assert_eq!(scratch.plan().findings, []);
    }
    register(&scratch, ClientId::Cursor, json!({ "command": "demo-runtime" }));
    assert_eq!(scratch.plan().findings, []);
}

#[test]
fn the_app_asks_a_login_shell_once_for_a_terminal_clients_environment_and_files() {
    let mut scratch = Scratch::new();
    let start_up = "echo welcome; echo >> asked; export ZONE=eu CLAUDE_CONFIG_DIR=$HOME/moved";
    let shell = scratch.program("shell", &format!("{SCRIPT}{start_up}\neval \"$4\""));
    scratch.set("SHELL", shell);
    scratch.machine.frontend = Frontend::Desktop;
    scratch.write(
        "moved/.claude.json",
        json!({ "mcpServers": { "s": { "command": "run", "args": ["${ZONE}", "${NOPE}"] } } }),
    );
    let plan = scratch.plan();
    assert_eq!((plan.basis, plan.process().unwrap().args[0].as_str()), (Basis::LoginShell, "eu"));
    assert_eq!((plan.unknowns, names(&plan.findings)), (vec!["NOPE".into()], vec!["unset-variable--modelled".into()]));
    assert_eq!(std::fs::read_to_string(scratch.machine.home.join("asked")).unwrap(), "\n");
}

#[test]
fn the_app_keeps_the_folders_of_the_terminal_that_started_it() {
    let mut scratch = Scratch::new();
    let shell = scratch.program("shell", &format!("{SCRIPT}export PATH=/usr/bin\neval \"$4\""));
    scratch.set("SHELL", shell);
    scratch.set("PATH", "/nvm/bin:/usr/bin");
    scratch.machine.frontend = Frontend::Desktop;
    register(&scratch, ClientId::ClaudeCode, json!({ "command": "run" }));
    assert_eq!(scratch.plan().process().unwrap().env.get("PATH"), Some("/usr/bin"));
    scratch.set("TERM", "xterm");
    assert_eq!(scratch.plan().process().unwrap().env.get("PATH"), Some("/usr/bin:/nvm/bin"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_desktop_client_gets_the_session_managers_path() {
    let mut scratch = Scratch::new();
    scratch.program("../system/bin/systemctl", &format!("{SCRIPT}echo PATH=/session/bin"));
    register(&scratch, ClientId::ClaudeDesktop, json!({ "command": "run" }));
    scratch.write("../system/etc/environment", "PATH=\"/everyones/bin\"");
    assert_eq!(scratch.plan().process().unwrap().env.get("PATH"), Some("/everyones/bin"));
    scratch.set("XDG_CURRENT_DESKTOP", "GNOME");
    scratch.set("XDG_RUNTIME_DIR", scratch.root.clone());
    assert_eq!(scratch.plan().process().unwrap().env.get("PATH"), Some("/session/bin"));
}

#[test]
fn programs_are_found_where_version_managers_keep_them() {
    let mut scratch = Scratch::on(Os::MacOs);
    let expected = [
        ".fnm/node-versions/v18.0.0/installation/bin",
        ".local/bin",
        "../system/opt/homebrew/bin",
        ".volta/bin",
        ".local/share/mise/installs/node/22/bin",
        ".asdf/shims",
        ".nvm/versions/node/v22.1.0/bin",
        ".nvm/versions/node/v9.11.0/bin",
        ".pyenv/shims",
    ]
    .map(|folder| scratch.program(&format!("{folder}/npx"), "#!/usr/bin/env node\n"));
    scratch.write(".cargo/bin/npx", "not executable");
    let passing = scratch.write("fnm_multishells/placeholder", "").with_file_name("81_172");
    std::os::unix::fs::symlink(expected[0].parent().unwrap(), &passing).unwrap();
    scratch.set("PATH", passing);
    assert_eq!(installed_elsewhere(&scratch.machine, "/gone/npx"), expected);
    assert!(installed_elsewhere(&scratch.machine, "").is_empty());
}

fn details(scratch: &Scratch) -> LaunchDetails {
    let plan = scratch.plan();
    LaunchDetails::new(&plan, &Redactor::for_launch(&scratch.server().definition, &plan))
}

#[test]
fn the_command_to_paste_repeats_the_launch_and_holds_no_secret() {
    const KEY: &str = "k7Qw2ZpX9vLm4RtY8sNb";
    let mut scratch = Scratch::on(Os::Linux);
    scratch.set("ZONE", "eu");
    let program =
        scratch.program("../bin/demo", "#!/bin/sh\nprintf '%s|' \"$@\" \"$MODE\" \"$API_KEY\" \"$ZONE\" \"$PWD\"");
    scratch.set("PATH", format!("{}:/usr/bin:/bin", program.parent().unwrap().display()));
    let entry = json!({ "command": "demo", "args": ["a'; echo $(x)", "", "--token", KEY], "env": { "API_KEY": KEY, "MODE": "a b" } });
    register(&scratch, ClientId::Codex, entry);
    let details = details(&scratch);
    assert!(!json!(details).to_string().contains(KEY));
    assert_eq!(details.program.unwrap().as_str(), program.to_string_lossy());
    let first = &details.variables[0];
    assert_eq!((first.name.as_str(), first.length, first.origin), ("API_KEY", 20, Origin::Entry));

    let terminal = scratch.machine.env.iter().map(|variable| (&variable.name, &variable.value));
    let mut shell = Command::new("/bin/sh");
    let output = shell.arg("-c").arg(details.paste.unwrap()).env_clear().envs(terminal).env("API_KEY", "mine").output();
    let expected = format!("a'; echo $(x)||--token|[secret:20]|a b|mine||{}|", scratch.machine.home.display());
    assert_eq!(String::from_utf8(output.unwrap().stdout).unwrap(), expected);
}

#[test]
fn on_windows_the_command_to_paste_is_for_powershell() {
    let scratch = Scratch::on(Os::Windows);
    register(&scratch, ClientId::Cursor, json!({ "command": "npx", "args": ["it’s $x"], "env": { "MODE": "a'b" } }));
    let paste = details(&scratch).paste.unwrap();
    assert!(paste.contains("$env:MODE = 'a''b'") && paste.ends_with("& 'npx' 'it’’s $x' }"), "{paste}");
}
