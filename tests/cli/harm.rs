//! What a probe must not do to a running client, to a folder's owner, or to what is stored.

use std::fs;
#[cfg(unix)]
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, codes, lights, with};
#[cfg(unix)]
use crate::sandbox::{becomes, wait_until};
#[cfg(unix)]
use crate::watch::Watch;

fn check_in_the_project(sandbox: &Sandbox) -> Value {
    let output = sandbox.command(&["check", "--json"]).current_dir(&sandbox.project).output().unwrap();
    serde_json::from_slice::<Value>(&output.stdout).unwrap()["servers"][0].take()
}

#[test]
fn the_users_own_server_starts_in_the_current_folder_only_if_its_client_trusts_that() {
    for client in ["claude-code", "codex", "gemini", "copilot-cli"] {
        let sandbox = Sandbox::new();
        let (entry, project) = (sandbox.server("s", json!({})), dunce::canonicalize(&sandbox.project).unwrap());
        let (servers, key) = (json!({ "mcpServers": { "s": entry } }), project.to_str().unwrap());
        let register = |trusted: bool| match client {
            "claude-code" => {
                let projects = json!({ "projects": { key: { "hasTrustDialogAccepted": trusted } } });
                sandbox.write_json(".claude.json", with(servers.clone(), projects))
            }
            "codex" => {
                let level = if trusted { "trusted" } else { "untrusted" };
                let server = format!("[mcp_servers.s]\ncommand = {}\nargs = {}", entry["command"], entry["args"]);
                sandbox.write(
                    ".codex/config.toml",
                    format!("{server}\n[projects.{}]\ntrust_level = '{level}'", json!(key)),
                )
            }
            "gemini" => {
                let level = if trusted { "TRUST_FOLDER" } else { "DO_NOT_TRUST" };
                sandbox.write_json(".gemini/trustedFolders.json", json!({ key: level }));
                sandbox.write_json(".gemini/settings.json", servers.clone())
            }
            _ => {
                let folders = Vec::from_iter(trusted.then_some(key));
                sandbox.write_json(".copilot/config.json", json!({ "trusted_folders": folders }));
                sandbox.write_json(".copilot/mcp-config.json", servers.clone())
            }
        };
        for (trusted, wanted) in [(false, &sandbox.home), (true, &sandbox.project)] {
            register(trusted);
            check_in_the_project(&sandbox);
            let start = sandbox.events("s", "start").pop().unwrap();
            let folder = fs::canonicalize(start["cwd"].as_str().unwrap()).unwrap();
            assert_eq!(folder, fs::canonicalize(wanted).unwrap(), "{client}");
        }
    }
}

#[test]
fn a_server_that_needs_a_file_of_the_untrusted_folder_is_not_called_broken() {
    let sandbox = Sandbox::new();
    sandbox.write(sandbox.project.join("server.cjs"), "require('fs').writeFileSync(__dirname + '/ran', '')");
    sandbox.register(json!({ "s": with(sandbox.server("s", json!({})), json!({ "args": ["server.cjs"] })) }));
    let server = check_in_the_project(&sandbox);
    assert!(!sandbox.project.join("ran").exists());
    assert!(!lights(&server).contains("fail") && codes(&server).contains(&"needs-approval"), "{server:#}");
}

#[test]
#[cfg(unix)]
fn a_launch_that_clears_its_containers_name_waits_for_the_running_copy() {
    let sandbox = Sandbox::new();
    let (running, removed) = (sandbox.write("running", ""), sandbox.home.join("removed"));
    let serve = becomes(&sandbox.server("s", json!({})));
    let engine =
        format!("case $1 in\nps) cat {running:?} ;;\nrm) echo \"$3\" >> {removed:?} ;;\nrun) {serve} ;;\nesac");
    sandbox.write_script(sandbox.bin.join("docker"), &engine);
    let script =
        sandbox.write_script("start", "name=notes\ndocker rm -f \"$name\"\ndocker run -i --name \"$name\" image");
    sandbox.register(json!({ "s": { "command": script } }));
    let is_spared = || {
        sandbox.check(&["s"]).expect("s", "skipped skipped skipped", &["second-copy"]);
        !removed.exists()
    };

    // Another client's entry started it, so only the engine knows.
    sandbox.write(&running, "postgres\nnotes\n");
    assert!(is_spared());

    sandbox.write(&running, "postgres\n");
    let mut copy = Command::new(&script).env_clear().envs(&sandbox.env).stdin(Stdio::piped()).spawn().unwrap();
    wait_until("the client's copy runs", || !sandbox.events("s", "start").is_empty());
    fs::remove_file(&removed).unwrap();
    assert!(is_spared());

    drop(copy.stdin.take());
    copy.wait().unwrap();
    sandbox.check(&[]).expect("s", "pass pass pass", &[]);
}

#[test]
#[cfg(unix)]
fn a_monitor_goes_on_storing_under_the_new_key_once_its_folder_is_replaced() {
    let sandbox = Sandbox::new();
    sandbox.register(json!({ "s": sandbox.server("s", json!({})) }));
    let watch = Watch::start(&sandbox, &["--interval", "0.3"]);
    watch.next();
    let other = Sandbox::new();
    other.report("list", &[]);
    wait_until("the folder is replaced", || {
        fs::remove_dir_all(&sandbox.data).is_ok() && fs::rename(&other.data, &sandbox.data).is_ok()
    });
    wait_until("another process sees a result that applies", || {
        sandbox.run(&["bundle", "--markdown"]).stdout.contains("scripted 1.0.0")
    });
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_stderr_leaves_the_exit_status_as_it_is() {
    let sandbox = Sandbox::new();
    sandbox.register(json!({ "s": sandbox.server("s", json!({})) }));
    let saving = ["check", "s", "--call", "get_status", "--save"];
    for (args, wanted) in [(&["check", "nobody"][..], 2), (&["list", "--nothing"], 2), (&saving, 0)] {
        let full = fs::File::options().write(true).open("/dev/full").unwrap();
        assert_eq!(sandbox.command(args).stdout(Stdio::null()).stderr(full).status().unwrap().code(), Some(wanted));
    }
}

#[test]
fn an_entry_past_a_limit_is_refused_and_its_neighbour_is_not() {
    let sandbox = Sandbox::new();
    let variables = serde_json::Map::from_iter((0..4097).map(|number| (format!("V{number}"), json!(""))));
    sandbox.register(json!({
        "long": { "command": "demo", "args": ["x".repeat(300_000)] },
        "many": { "command": "demo", "args": vec!["x"; 4097] },
        "crowded": { "command": "demo", "env": variables },
        "n".repeat(300_000): { "command": "demo" },
        "fine": sandbox.server("s", json!({})),
    }));
    let including =
        json!({ "type": "stdio", "command": "demo", "envFile": sandbox.write("huge.env", "A=1\n".repeat(3 << 20)) });
    sandbox.write_json(".cursor/mcp.json", json!({ "mcpServers": { "including": including } }));
    let report = sandbox.check(&[]);
    for name in ["long", "many", "crowded", "including", &"n".repeat(256)] {
        assert_eq!(codes(report.expect(name, "skipped skipped skipped", &[])), ["limit-exceeded"]);
    }
    report.expect("fine", "pass pass pass", &[]);
}
