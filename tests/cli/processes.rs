//! A probe leaves nothing running, however Trilight itself ends.

use std::process::{Child, Stdio};

use serde_json::json;

use crate::sandbox::{Sandbox, node, wait_until};
use crate::tether::Tether;

/// Registers a server that never answers, and whose daemon holds the tether.
fn register_daemon(sandbox: &Sandbox) -> Tether {
    let tether = Tether::new();
    let server = "const options = { detached: true, stdio: 'ignore' };
        require('child_process').spawn(process.execPath, ['-e', process.argv[2]], options);";
    let args = json!([sandbox.write("server.cjs", server), tether.script()]);
    sandbox.register(json!({ "s": { "command": node(), "args": args } }));
    tether
}

fn start_check(sandbox: &Sandbox) -> Child {
    let mut command = sandbox.command(&["check", "--json"]);
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    command.stdout(Stdio::null()).spawn().unwrap()
}

#[test]
#[cfg_attr(target_os = "macos", ignore = "a daemon that is younger than the guardian's last census escapes it")]
fn killing_trilight_ends_even_a_daemon() {
    let sandbox = Sandbox::new();
    let mut tether = register_daemon(&sandbox);
    let mut trilight = start_check(&sandbox);
    tether.wait_until_held();
    trilight.kill().unwrap();
    trilight.wait().unwrap();
    tether.wait_until_released();
}

#[cfg(target_os = "linux")]
#[test]
fn a_signal_to_the_whole_process_group_spares_the_guardian() {
    for signal in ["INT", "KILL"] {
        let sandbox = Sandbox::new();
        let mut tether = register_daemon(&sandbox);
        let mut trilight = start_check(&sandbox);
        tether.wait_until_held();
        let line = format!("kill -s {signal} -- -{}", trilight.id());
        assert!(std::process::Command::new("sh").args(["-c", &line]).status().unwrap().success());
        trilight.wait().unwrap();
        tether.wait_until_released();
    }
}

#[test]
fn a_container_is_removed_even_when_trilight_is_killed() {
    let mut sandbox = Sandbox::new();
    let stand_in = "const fs = require('fs'), [verb, ...rest] = process.argv.slice(2);
        if (verb === 'rm') fs.writeFileSync(process.env.LOG, rest.join(' '));
        else { fs.writeFileSync(rest[1], 'c0ffee'); fs.writeFileSync(process.env.LOG, 'up'); setTimeout(Boolean, 120000); }";
    sandbox.install_node_tool("docker", stand_in);
    let log = sandbox.home.join("docker.log");
    sandbox.register(json!({ "s": { "command": "docker", "args": ["run", "-i", "image"], "env": { "LOG": log } } }));
    let logged = |text: &str| std::fs::read_to_string(&log).is_ok_and(|logged| logged == text);
    let mut trilight = start_check(&sandbox);
    wait_until("the container runs", || logged("up"));
    trilight.kill().unwrap();
    trilight.wait().unwrap();
    wait_until("the container was removed", || logged("-f c0ffee"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_program_whose_file_was_removed_still_launches() {
    use std::io::{BufRead, BufReader, Write};

    let sandbox = Sandbox::new();
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let program = folder.path().join("trilight");
    std::fs::hard_link(crate::sandbox::TRILIGHT, &program).unwrap();
    let mut command = std::process::Command::new(&program);
    command.args(["wrap", "--", "echo", "launched"]).env_clear().envs(&sandbox.env);
    let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    std::fs::remove_file(program).unwrap();
    let call = json!({ "id": 1, "method": "tools/call", "params": { "name": "run" } });
    writeln!(server.stdin.as_mut().unwrap(), "{call}").unwrap();
    let reply = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    assert!(reply.contains("launched"), "{reply}");
    server.wait().unwrap();
}
