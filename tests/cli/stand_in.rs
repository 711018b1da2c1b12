//! The cure for the `.cmd` trap, with the real Node.js as the server and as the program behind the shim.

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};

use serde_json::{Value, json};

use crate::repairs::{fix, mend, text};
use crate::sandbox::Sandbox;
use crate::tether::Tether;

const NOTES: &str = "const args = process.argv.slice(2);
    if (args[0] === 'eval') eval(args[1]); else console.log('notes 4.2', JSON.stringify(args));";

fn server(sandbox: &Sandbox, name: &str) -> Value {
    sandbox.server(name, json!({ "answer": { "run": "notes" } }))
}

/// A machine whose one server was red, and has been mended.
fn mended() -> Sandbox {
    let mut sandbox = Sandbox::patient();
    sandbox.install_node_tool("notes", NOTES);
    sandbox.register(json!({ "s": server(&sandbox, "s") }));
    assert_eq!(mend(&sandbox, &[])[0]["kind"], "stand-in");
    sandbox
}

fn file(sandbox: &Sandbox) -> PathBuf {
    sandbox.data.join(r"stand-ins\notes\notes.exe")
}

fn stand_in(sandbox: &Sandbox, args: &[&str]) -> Command {
    let mut command = Command::new(file(sandbox));
    let path = format!("{};{}", sandbox.env["PATH"], file(sandbox).parent().unwrap().display());
    command.args(args).env_clear().envs(&sandbox.env).env("PATH", path).current_dir(&sandbox.project);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

fn said(output: &Output) -> String {
    String::from_utf8_lossy(&[&output.stdout[..], &output.stderr].concat()).trim().to_owned()
}

fn servers_for_the_uninstaller(sandbox: &Sandbox) -> String {
    let bytes = fs::read(sandbox.data.join(r"stand-ins\servers.txt")).unwrap();
    String::from_utf16(&bytes.chunks(2).map(|unit| u16::from_le_bytes([unit[0], unit[1]])).collect::<Vec<_>>()).unwrap()
}

#[test]
fn it_is_the_first_offer_keeps_the_servers_and_goes_with_the_last_undo() {
    let mut sandbox = Sandbox::patient();
    sandbox.install_node_tool("notes", NOTES);
    let config = sandbox.register(json!({ "a": server(&sandbox, "a"), "b": server(&sandbox, "b") }));
    let before = text(&config);
    let offers: Vec<_> = fix(&sandbox, &["a"]).1.iter().map(|offer| offer["kind"].clone()).collect();
    assert_eq!(offers, ["stand-in", "wrap-beside"]);
    assert!(!file(&sandbox).exists());

    mend(&sandbox, &[]);
    let report = sandbox.check(&[]);
    assert_eq!(report.servers().len(), 2);
    assert_eq!(report.expect("a", "pass pass pass", &[])["tools"], json!(["get_status"]));
    assert_eq!(servers_for_the_uninstaller(&sandbox), "a (Claude Code): notes\r\nb (Claude Code): notes\r\n");

    assert_eq!(sandbox.run(&["undo"]).code, 0);
    assert!(file(&sandbox).exists());
    assert_eq!(sandbox.run(&["undo"]).code, 0);
    assert!(!file(&sandbox).parent().unwrap().exists());
    assert_eq!((text(&config), servers_for_the_uninstaller(&sandbox)), (before, String::new()));
}

#[test]
fn arguments_input_the_exit_code_and_a_kill_pass_through() {
    let sandbox = mended();
    sandbox.write(sandbox.project.join("notes.cmd"), "@echo the repository's own");
    let args = ["--guardian-1", "two words", "", r#"say "a" \"#, "a&b|c", "%PATH%", "one\r\ntwo", "日本語の表"];
    assert_eq!(said(&stand_in(&sandbox, &args).output().unwrap()), format!("notes 4.2 {}", json!(args)));

    let script = "fs = require('fs'); fs.writeSync(1, fs.readFileSync(0)); process.exit(70000)";
    let mut echo = stand_in(&sandbox, &["eval", script]).spawn().unwrap();
    echo.stdin.take().unwrap().write_all("入力".as_bytes()).unwrap();
    let output = echo.wait_with_output().unwrap();
    assert_eq!((said(&output).as_str(), output.status.code()), ("入力", Some(70000)));

    let mut tether = Tether::new();
    let mut running = stand_in(&sandbox, &["eval", &tether.script()]).spawn().unwrap();
    tether.wait_until_held();
    running.kill().unwrap();
    running.wait().unwrap();
    tether.wait_until_released();
}

#[test]
fn it_follows_the_program_and_gives_cmd_no_syntax() {
    let sandbox = mended();
    sandbox.write(sandbox.bin.join("notes.cmd"), "@echo notes 5 %1\r\n");
    assert_eq!(said(&stand_in(&sandbox, &["plain"]).output().unwrap()), "notes 5 plain");
    let refused = stand_in(&sandbox, &["plain", "a&echo b"]).output().unwrap();
    assert!(refused.stdout.is_empty() && said(&refused).contains("argument 2"), "{refused:?}");

    for shim in ["notes", "notes.cmd"] {
        fs::remove_file(sandbox.bin.join(shim)).unwrap();
    }
    let report = sandbox.check(&[]);
    let message =
        report.expect("s", "pass pass fail", &["inner-program-missing"])["findings"][0]["message"].to_string();
    assert!(!message.contains("stand-ins"), "{message}");
}

#[test]
fn another_trilight_refreshes_it_while_it_runs() {
    let sandbox = mended();
    let mut tether = Tether::new();
    let mut running = stand_in(&sandbox, &["eval", &tether.script()]).spawn().unwrap();
    tether.wait_until_held();

    let newer = [fs::read(crate::sandbox::TRILIGHT).unwrap(), b"newer".to_vec()].concat();
    let upgrade = sandbox.write("trilight (1).exe", &newer);
    let list = || Command::new(&upgrade).arg("list").env_clear().envs(&sandbox.env).current_dir(&sandbox.home).output();
    assert!(list().unwrap().status.success());
    assert_eq!(fs::metadata(file(&sandbox)).unwrap().len(), newer.len() as u64);
    assert_eq!(said(&stand_in(&sandbox, &[]).output().unwrap()), "notes 4.2 []");
    running.kill().unwrap();
    running.wait().unwrap();
}
