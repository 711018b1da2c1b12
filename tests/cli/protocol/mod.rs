//! Every transport and revision, and servers that break the rules.

mod http;
mod listing;
mod login;
mod proxies;
#[cfg(unix)]
mod sdks;
mod sign_in;
mod stdio;
mod strictness;
#[cfg(unix)]
mod tls;

use std::fs;
use std::io::{self, BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, fixture};

const GREEN: &str = "pass pass pass";
const DOWN: &str = "fail skipped skipped";

/// An entry for one of the scripted servers in `tests/fixtures/protocol/`.
fn scripted(sandbox: &Sandbox, transport: &str, name: &str, script: Value) -> Value {
    let mut entry = sandbox.server(name, script);
    entry["args"][0] = json!(fixture(&format!("protocol/{transport}.cjs")));
    entry
}

/// A server on loopback, which ends when this is dropped.
struct Web {
    child: Child,
    port: u16,
}

impl Web {
    /// Runs `entry`, and waits for it to print its port.
    fn start(sandbox: &Sandbox, entry: &Value) -> Self {
        let text = |value: &Value| value.as_str().unwrap().to_owned();
        let mut command = Command::new(text(&entry["command"]));
        command.args(entry["args"].as_array().unwrap().iter().map(text)).env_clear().envs(&sandbox.env);
        command.envs(entry["env"].as_object().into_iter().flatten().map(|(name, value)| (name, text(value))));
        let log = tempfile::NamedTempFile::new().unwrap();
        command.stderr(log.reopen().unwrap());
        let child = command.current_dir(&sandbox.home).stdin(Stdio::null()).stdout(Stdio::piped()).spawn().unwrap();
        let mut web = Self { child, port: 0 };
        let mut stdout = BufReader::new(web.child.stdout.take().unwrap());
        let port = (&mut stdout).lines().find_map(|line| line.unwrap().strip_prefix("port ")?.parse().ok());
        web.port = port.unwrap_or_else(|| panic!("it never listened: {}", fs::read_to_string(&log).unwrap()));
        std::thread::spawn(move || io::copy(&mut stdout, &mut io::sink()));
        web
    }

    fn scripted(sandbox: &Sandbox, name: &str, script: Value) -> Self {
        Self::start(sandbox, &scripted(sandbox, "http", name, script))
    }

    fn url(&self, path: &str) -> String {
        format!("http://127.0.0.1:{}{path}", self.port)
    }

    fn entry(&self) -> Value {
        json!({ "type": "http", "url": self.url("/mcp") })
    }
}

impl Drop for Web {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}

/// Checks `entry` in Claude Code. One finding must have this code, and these words in its message or evidence.
#[track_caller]
fn check(sandbox: &Sandbox, entry: Value, states: &str, finding: Option<(&str, &str)>) -> Value {
    sandbox.register(json!({ "s": entry }));
    expect(sandbox, &[], states, finding)
}

/// The same for the server `s`, however it is registered.
#[track_caller]
fn expect(sandbox: &Sandbox, flags: &[&str], states: &str, finding: Option<(&str, &str)>) -> Value {
    let server = sandbox.check(flags).expect("s", states, &[]).clone();
    if let Some((code, words)) = finding {
        let says = |f: &Value| f["code"] == code && format!("{} {}", f["message"], f["evidence"]).contains(words);
        assert!(server["findings"].as_array().unwrap().iter().any(says), "no {code} {words}: {:#}", server["findings"]);
    }
    server
}

/// The steps of layer 1 that `--verbose` shows, without their times.
fn steps(sandbox: &Sandbox) -> Vec<String> {
    let shown = sandbox.run(&["check", "--verbose"]).stdout;
    let (_, line) = shown.lines().find_map(|line| line.trim_start().split_once("Steps  ")).expect(&shown);
    line.split(", ").map(|step| step.split(|c: char| c.is_ascii_digit()).next().unwrap().trim().to_owned()).collect()
}

/// Gemini CLI opens with `initialize`.
fn register_in_legacy_client(sandbox: &Sandbox, entry: Value) {
    sandbox.write_json(".gemini/settings.json", json!({ "mcpServers": { "s": entry } }));
}
