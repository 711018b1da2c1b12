//! A result says what the server did, whatever happens to Trilight meanwhile.

use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};
use std::{fs, thread};

use serde_json::{Value, json};

use crate::sandbox::{Report, Sandbox, becomes, codes, lights, tool, wait_until, with};

/// A server that does not start until the test lets it.
struct Gated {
    entry: Value,
    launched: PathBuf,
    gate: PathBuf,
}

impl Gated {
    fn new(sandbox: &Sandbox, name: &str, script: Value) -> Self {
        let [launched, gate] = ["launched", "gate"].map(|suffix| sandbox.home.join(format!("{name}.{suffix}")));
        let wait = format!(": > '{}'\nuntil [ -e '{}' ]; do sleep 0.05; done", launched.display(), gate.display());
        let body = format!("{wait}\n{}", becomes(&sandbox.server(name, script)));
        Self { entry: json!({ "command": sandbox.write_script(format!("{name}.sh"), &body) }), launched, gate }
    }

    fn await_launch(&self) {
        wait_until("the launch", || self.launched.exists());
    }

    fn open(&self) {
        fs::write(&self.gate, "").unwrap();
    }
}

fn begin_check(sandbox: &Sandbox) -> Child {
    sandbox.command(&["check", "--json"]).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap()
}

fn finish(check: Child) -> Report {
    Report(serde_json::from_slice(&check.wait_with_output().unwrap().stdout).unwrap())
}

fn latest_stored(sandbox: &Sandbox, name: &str) -> String {
    let history: Value = serde_json::from_str(&sandbox.run(&["history", name, "--json"]).stdout).unwrap();
    lights(history["probes"].as_array().unwrap().last().unwrap())
}

fn with_common_password(entry: Value) -> Value {
    with(entry, json!({ "env": { "PGPASSWORD": "postgres" } }))
}

#[test]
fn a_tool_named_like_the_password_can_be_saved() {
    let sandbox = Sandbox::new();
    let entry = sandbox.server("s", json!({ "tools": [tool("postgres_query", false)] }));
    sandbox.register(json!({ "s": with_common_password(entry) }));
    sandbox.check(&["s", "--call", "postgres_query", "--save"]);
    sandbox.check(&[]).expect("s", "pass pass pass", &[]);
    assert_eq!(sandbox.events("s", "tools/call").len(), 2);
}

#[test]
fn a_slow_older_probe_does_not_replace_a_newer_result() {
    let sandbox = Sandbox::patient();
    let old = Gated::new(&sandbox, "old", json!({ "exitCode": 1 }));
    sandbox.register(json!({ "s": old.entry }));
    let slow = begin_check(&sandbox);
    old.await_launch();

    sandbox.register(json!({ "s": sandbox.server("new", json!({})) }));
    sandbox.check(&[]).expect("s", "pass pass pass", &[]);
    old.open();
    finish(slow).expect("s", "fail skipped skipped", &["exited"]);
    assert_eq!(latest_stored(&sandbox, "s"), "pass pass pass");
}

#[test]
fn a_second_server_is_served_while_the_first_waits_for_a_busy_store() {
    let sandbox = Sandbox::patient();
    let (first, second) = (Gated::new(&sandbox, "first", json!({})), Gated::new(&sandbox, "second", json!({})));
    sandbox.register(json!({ "first": first.entry, "second": second.entry }));
    let began = Instant::now();
    let check = begin_check(&sandbox);
    first.await_launch();
    second.await_launch();

    let store = rusqlite::Connection::open(sandbox.data.join("trilight.sqlite")).unwrap();
    store.execute_batch("BEGIN IMMEDIATE").unwrap();
    first.open();
    wait_until("the first tool list", || !sandbox.events("first", "tools/list").is_empty());
    second.open();
    wait_until("the second tool list", || !sandbox.events("second", "tools/list").is_empty());
    let ready_within = began.elapsed();
    assert!(sandbox.events("first", "tools/call").is_empty(), "the first still waits to count its call");
    store.execute_batch("ROLLBACK").unwrap();

    let handshake_ms = finish(check).expect("second", "pass pass pass", &[])["handshake_ms"].as_u64().unwrap();
    assert!(Duration::from_millis(handshake_ms) <= ready_within);
}

#[test]
fn a_check_without_a_call_keeps_the_stored_red() {
    let sandbox = Sandbox::new();
    sandbox.register(json!({ "s": sandbox.server("s", json!({ "answer": { "run": "absent-tool" } })) }));
    sandbox.check(&[]).expect("s", "pass pass fail", &["inner-program-missing"]);
    sandbox.check(&["--no-call"]).expect("s", "pass pass skipped", &[]);
    assert_eq!(latest_stored(&sandbox, "s"), "pass pass fail");
}

#[test]
fn the_time_that_trilight_was_suspended_is_not_the_servers() {
    let mut sandbox = Sandbox::new();
    sandbox.env.insert("MCP_TIMEOUT".into(), "4000".into());
    let server = Gated::new(&sandbox, "s", json!({}));
    sandbox.register(json!({ "s": server.entry }));
    let check = begin_check(&sandbox);
    let signal =
        |name: &str| assert!(Command::new("kill").args([name, &check.id().to_string()]).status().unwrap().success());
    server.await_launch();

    signal("-STOP");
    server.open();
    thread::sleep(Duration::from_millis(4500));
    signal("-CONT");

    let report = finish(check);
    let seen = report.server("s");
    assert!(!lights(seen).contains("fail") && !codes(seen).contains(&"connect-timeout"), "{seen:#}");
}

/// Keeps every processor busy until it is dropped.
struct Saturation(Arc<AtomicBool>);

impl Saturation {
    fn begin() -> Self {
        let has_ended = Arc::new(AtomicBool::new(false));
        for _ in 0..thread::available_parallelism().unwrap().get() + 1 {
            let has_ended = has_ended.clone();
            thread::spawn(move || {
                while !has_ended.load(Ordering::Relaxed) {
                    std::hint::spin_loop();
                }
            });
        }
        Self(has_ended)
    }
}

impl Drop for Saturation {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

#[test]
fn a_timeout_on_a_saturated_machine_is_retried_and_says_so() {
    let mut sandbox = Sandbox::new();
    sandbox.env.insert("MCP_TIMEOUT".into(), "1000".into());
    let launches = sandbox.home.join("launches");
    let silent = sandbox.write_script("silent.sh", &format!("echo >> '{}'\nexec cat > /dev/null", launches.display()));
    sandbox.register(json!({ "s": { "command": silent } }));
    let launches_of_a_check = |wait| {
        fs::write(&launches, "").unwrap();
        (sandbox.check(&["--wait", wait]), fs::read(&launches).unwrap().len())
    };

    let _saturation = Saturation::begin();
    let (_, without_a_retry) = launches_of_a_check("0.9");
    let (report, with_a_retry) = launches_of_a_check("1.1");
    report.expect("s", "fail skipped skipped", &["connect-timeout", "machine-busy"]);
    assert_eq!(with_a_retry, without_a_retry * 2);
}
