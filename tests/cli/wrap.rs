//! `trilight wrap`, spoken to as a client would. The wrapped tool is installed as npm installs one on each system.

use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdout, Stdio};

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, TRILIGHT};
use crate::tether::Tether;

const TOOL: &str = r#"
const [verb, ...rest] = process.argv.slice(2);
if (verb === "--version") console.log("notes 4.2");
if (verb === "echo") console.log(JSON.stringify({ rest, stdin: require("fs").readFileSync(0, "utf8") }));
if (verb === "fail") { console.error("no such note"); process.exitCode = 3; }
if (verb === "flood") setInterval(() => console.log("x".repeat(999)));
if (verb === "hang") require("child_process").spawn(process.execPath, rest, { stdio: "ignore" });
"#;

struct Session {
    server: Child,
    replies: Lines<BufReader<ChildStdout>>,
    _sandbox: Sandbox,
}

impl Session {
    fn start(args: &[&str]) -> Self {
        let mut sandbox = Sandbox::new();
        sandbox.install_node_tool("notes", TOOL);
        Self::start_in(sandbox, args)
    }

    fn start_in(sandbox: Sandbox, args: &[&str]) -> Self {
        let mut command = sandbox.command(&[&["wrap"], args].concat());
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let replies = BufReader::new(server.stdout.take().unwrap()).lines();
        Self { server, replies, _sandbox: sandbox }
    }

    fn send(&mut self, line: impl std::fmt::Display) {
        writeln!(self.server.stdin.as_mut().unwrap(), "{line}").unwrap();
    }

    fn begin(&mut self, id: u32, arguments: Value) {
        let params = json!({ "name": "run", "arguments": arguments });
        self.send(json!({ "jsonrpc": "2.0", "id": id, "method": "tools/call", "params": params }));
    }

    fn reply(&mut self) -> Value {
        serde_json::from_str(&self.replies.next().unwrap().unwrap()).unwrap()
    }

    /// Whether it is an error, and its texts.
    fn run(&mut self, arguments: Value) -> (bool, String) {
        self.begin(1, arguments);
        let result = &self.reply()["result"];
        let texts = result["content"].as_array().unwrap().iter().map(|block| block["text"].as_str().unwrap());
        (result["isError"] == true, texts.collect())
    }

    /// Starts a call whose grandchild runs for good.
    fn hang(&mut self) -> Tether {
        let mut tether = Tether::new();
        self.begin(7, json!({ "args": ["hang", "-e", tether.script()] }));
        tether.wait_until_held();
        tether
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}

#[test]
fn a_probe_proves_the_inner_program_or_misses_it() {
    let mut sandbox = Sandbox::new();
    sandbox.register(json!({ "s": { "command": TRILIGHT, "args": ["wrap", "--", "notes"] } }));
    sandbox.check(&[]).expect("s", "pass pass fail", &["inner-program-missing"]);
    sandbox.install_node_tool("notes", TOOL);
    let report = sandbox.check(&[]);
    let server = report.expect("s", "pass pass pass", &[]);
    assert_eq!((&server["called"], &server["layers"]["call"]["depth"]), (&json!("version"), &json!("inner")));
}

#[test]
fn arguments_and_input_arrive_as_text() {
    let mut session = Session::start(&["--", "notes", "echo", "fixed"]);
    let args = ["two words", "", "a&b|c>d", "\"%PATH%\"", "$(id);`id`", "設定", "line\nbreak", "end\\"];
    let (is_error, text) = session.run(json!({ "args": args, "stdin": "本文\n" }));
    let wanted = json!({ "rest": ([&["fixed"], &args[..]].concat()), "stdin": "本文\n" });
    assert_eq!((is_error, serde_json::from_str::<Value>(&text).unwrap()), (false, wanted));
}

#[test]
fn the_program_never_reads_the_protocol() {
    let mut session = Session::start(&["--", "notes", "echo"]);
    assert_eq!(session.run(Value::Null), (false, "{\"rest\":[],\"stdin\":\"\"}\n".into()));
}

#[test]
fn a_failure_carries_stderr_and_the_exit_code() {
    let (is_error, text) = Session::start(&["--", "notes"]).run(json!({ "args": ["fail"] }));
    assert!(is_error && text.contains("no such note") && text.contains("exit code 3"), "{text}");
}

#[test]
fn bad_requests_get_errors_and_the_server_goes_on() {
    let mut session = Session::start(&["--", "notes"]);
    let unknown_tool = r#"{"id":1,"method":"tools/call","params":{"name":"x"}}"#;
    for (line, code) in [("{", -32700), ("[]", -32600), (r#"{"id":1,"method":"x"}"#, -32601), (unknown_tool, -32602)] {
        session.send(line);
        assert_eq!(session.reply()["error"]["code"], code);
    }
    for arguments in [json!({ "args": "echo" }), json!({ "arg": [] }), json!({ "args": ["a\0b"] })] {
        assert!(session.run(arguments).0);
    }
    assert_eq!(session.run(json!({ "args": ["--version"] })), (false, "notes 4.2\n".into()));
}

#[test]
fn the_handshake_settles_on_the_clients_revision_or_the_newest() {
    for (asked, given) in [("2024-10-07", "2024-10-07"), ("2025-06-18", "2025-06-18"), ("2099-01-01", "2025-11-25")] {
        let mut session = Session::start(&["--", "notes"]);
        session.send(json!({ "id": 1, "method": "initialize", "params": { "protocolVersion": asked } }));
        let result = &session.reply()["result"];
        assert_eq!(result["protocolVersion"], given);
        assert_eq!(result["serverInfo"]["name"], "trilight-wrap");
    }
}

#[test]
fn a_last_request_needs_no_line_feed() {
    let mut session = Session::start(&["--", "notes"]);
    session.server.stdin.take().unwrap().write_all(br#"{"id":1,"method":"tools/list"}"#).unwrap();
    assert_eq!(session.reply()["result"]["tools"][1]["name"], "run");
}

#[test]
fn output_and_time_are_limited() {
    let (is_error, text) = Session::start(&["--max-output", "5000", "--", "notes"]).run(json!({ "args": ["flood"] }));
    assert!(is_error && text.contains("output limit") && text.len() < 6000, "{text}");
    let forever = json!({ "args": ["hang", "-e", "setTimeout(() => {}, 120000)"] });
    let (is_error, text) = Session::start(&["--timeout", "1", "--", "notes"]).run(forever);
    assert!(is_error && text.contains("time limit"), "{text}");
}

#[test]
fn a_cancelled_call_takes_its_processes_along_and_gets_no_reply() {
    let mut session = Session::start(&["--", "notes"]);
    let tether = session.hang();
    session.send(json!({ "jsonrpc": "2.0", "method": "notifications/cancelled", "params": { "requestId": 7 } }));
    tether.wait_until_released();
    session.send(json!({ "jsonrpc": "2.0", "id": 8, "method": "ping" }));
    assert_eq!(session.reply()["id"], 8);
}

#[test]
fn a_call_ends_with_the_client_and_with_the_server() {
    let mut session = Session::start(&["--", "notes"]);
    let tether = session.hang();
    assert!(session.server.wait().unwrap().success());
    tether.wait_until_released();

    let mut session = Session::start(&["--", "notes"]);
    let tether = session.hang();
    session.server.kill().unwrap();
    tether.wait_until_released();
}

#[cfg(windows)]
#[test]
fn an_argument_that_cmd_would_run_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.write(sandbox.bin.join("greet.cmd"), "@echo off\r\necho hello %1\r\n");
    let planted = sandbox.home.join("planted.txt");
    let mut session = Session::start_in(sandbox, &["--", "greet"]);
    assert_eq!(session.run(json!({ "args": ["world"] })), (false, "hello world\r\n".into()));
    let (is_error, text) = session.run(json!({ "args": ["\" & echo x > planted.txt & \""] }));
    assert!(is_error && text.contains("cmd.exe") && !planted.exists(), "{text}");
}
