//! The monitor, left running.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;
use std::{fs, thread};

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, free_port, lights, wait_until};

const RARELY: &[&str] = &["--interval", "3600"];
const OFTEN: &[&str] = &["--interval", "0.3"];

pub struct Watch {
    child: Child,
    lines: Receiver<Value>,
}

impl Watch {
    pub fn start(sandbox: &Sandbox, args: &[&str]) -> Self {
        let mut command = sandbox.command(&[&["watch", "--json"], args].concat());
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let (printed, (sender, lines)) = (BufReader::new(child.stdout.take().unwrap()), channel());
        thread::spawn(move || {
            printed.lines().map_while(Result::ok).try_for_each(|line| sender.send(serde_json::from_str(&line).unwrap()))
        });
        Self { child, lines }
    }

    /// Well within the minute after which the monitor would find a change that it had missed.
    #[track_caller]
    pub fn next(&self) -> Value {
        self.lines.recv_timeout(Duration::from_secs(40)).expect("a result")
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}

pub fn metrics_page(address: &str) -> String {
    let (mut stream, mut page) = (TcpStream::connect(address).unwrap(), String::new());
    stream.write_all(b"GET /metrics HTTP/1.1\r\nHost: localhost\r\n\r\n").unwrap();
    stream.read_to_string(&mut page).unwrap();
    page
}

#[test]
fn between_calls_the_third_light_keeps_its_result_and_its_age() {
    let sandbox = Sandbox::new();
    sandbox.register(json!({ "s": sandbox.server("s", json!({})) }));
    let watch = Watch::start(&sandbox, OFTEN);
    let (first, _, third) = (watch.next(), watch.next(), watch.next());
    assert_eq!((lights(&third).as_str(), &third["layers"]["call"]), ("pass pass pass", &first["layers"]["call"]));
    assert_ne!(third["layers"]["launch"]["at"], first["layers"]["launch"]["at"]);

    drop(watch);
    assert_eq!(lights(&Watch::start(&sandbox, OFTEN).next()), "pass pass pass");
    assert_eq!(sandbox.events("s", "tools/call").len(), 1, "a restart does not make the call again");
}

#[test]
fn the_daily_cap_stops_the_schedule_but_not_a_check() {
    let sandbox = Sandbox::new();
    sandbox.register(json!({ "s": sandbox.server("s", json!({})) }));
    sandbox.run(&["settings", "--call-interval", "0"]);
    sandbox.run(&["set", "s", "--daily-calls", "2"]);
    let watch = Watch::start(&sandbox, OFTEN);
    (0..4).for_each(|_| drop(watch.next()));
    assert_eq!(sandbox.events("s", "tools/call").len(), 2);
    sandbox.check(&[]);
    assert!(sandbox.run(&["set", "s"]).stdout.contains("3 / 2"));
}

#[test]
fn a_save_launches_only_what_changed_however_it_is_made() {
    let sandbox = Sandbox::new();
    let steady = sandbox.server("steady", json!({}));
    let config = sandbox.register(json!({ "steady": steady }));
    let watch = Watch::start(&sandbox, RARELY);
    watch.next();

    let whole =
        json!({ "numStartups": 2, "mcpServers": { "steady": steady, "added": sandbox.server("added", json!({})) } })
            .to_string();
    fs::write(&config, &whole[..whole.len() / 2]).unwrap();
    thread::sleep(Duration::from_millis(500));
    fs::rename(sandbox.write("draft", whole), &config).unwrap();
    assert_eq!(watch.next()["name"], "added");

    sandbox.write_json(
        ".kiro/settings/mcp.json",
        json!({ "mcpServers": { "later": sandbox.server("later", json!({})) } }),
    );
    assert_eq!(watch.next()["name"], "later");
    assert_eq!(sandbox.events("steady", "start").len(), 1);
}

#[test]
fn an_entry_that_comes_back_is_probed_anew_and_status_agrees() {
    let sandbox = Sandbox::new();
    let entry = sandbox.server("s", json!({}));
    sandbox.register(json!({ "shop": entry }));
    let watch = Watch::start(&sandbox, RARELY);
    assert_eq!(lights(&watch.next()), "pass pass pass");
    sandbox.register(json!({ "store": entry }));
    assert_eq!(watch.next()["name"], "store");

    sandbox.server("s", json!({ "exitCode": 1 }));
    sandbox.register(json!({ "shop": entry }));
    assert_eq!(lights(&watch.next()), "fail skipped skipped");
    sandbox.report("status", &[]).expect("shop", "fail skipped skipped", &["exited"]);
}

#[test]
fn the_interval_is_the_users_until_it_is_set_to_auto() {
    let sandbox = Sandbox::new();
    let set = |interval| {
        let settings: Value = serde_json::from_str(&sandbox.run(&["settings", "--interval", interval]).stdout).unwrap();
        json!([settings["probe_interval_s"], settings["keeps_interval"]])
    };
    assert_eq!(["900", "60", "auto"].map(set), [json!([900, true]), json!([60, true]), json!([900, false])]);
}

#[cfg(unix)]
#[test]
fn an_edit_behind_a_symlink_is_seen() {
    let sandbox = Sandbox::new();
    let servers = |name: &str| json!({ "mcpServers": { name: sandbox.server(name, json!({})) } });
    let real = sandbox.write_json(sandbox.project.join("dotfiles/claude.json"), servers("before"));
    std::os::unix::fs::symlink(&real, sandbox.home.join(".claude.json")).unwrap();
    let watch = Watch::start(&sandbox, RARELY);
    watch.next();
    for name in ["after", "again"] {
        fs::rename(sandbox.write_json(real.with_extension("new"), servers(name)), &real).unwrap();
        assert_eq!(watch.next()["name"], name);
    }
}

#[test]
fn a_hung_probe_delays_neither_another_server_nor_its_own_repair() {
    let sandbox = Sandbox::new();
    let fine = sandbox.server("fine", json!({}));
    sandbox.register(json!({ "hung": sandbox.server("hung", json!({ "mute": true })), "fine": fine }));
    let watch = Watch::start(&sandbox, RARELY);
    assert_eq!(watch.next()["name"], "fine");
    sandbox.register(json!({ "hung": sandbox.server("mended", json!({})), "fine": fine }));
    assert_eq!(lights(&watch.next()), "pass pass pass");
}

#[test]
fn a_second_monitor_follows_and_then_takes_over() {
    let sandbox = Sandbox::new();
    sandbox.register(json!({ "s": sandbox.server("s", json!({})) }));
    let leader = Watch::start(&sandbox, RARELY);
    let result = leader.next();
    let follower = Watch::start(&sandbox, RARELY);
    assert_eq!(follower.next()["handshake_ms"], result["handshake_ms"]);

    sandbox.register(json!({ "s": sandbox.server("edited", json!({})) }));
    assert_eq!(follower.next()["handshake_ms"], leader.next()["handshake_ms"]);
    assert_eq!((sandbox.events("s", "start").len(), sandbox.events("edited", "start").len()), (1, 1));

    drop(leader);
    sandbox.register(json!({ "s": sandbox.server("last", json!({})) }));
    assert_eq!(lights(&follower.next()), "pass pass pass");
    assert_eq!(sandbox.events("last", "start").len(), 1);
}

#[test]
fn a_follower_probes_what_the_leader_does_not_see() {
    let sandbox = Sandbox::new();
    sandbox.register(json!({ "s": sandbox.server("s", json!({})) }));
    let leader = Watch::start(&sandbox, RARELY);
    leader.next();
    sandbox.write_json("own.json", json!({ "mcpServers": { "own": sandbox.server("own", json!({})) } }));
    assert_eq!(Watch::start(&sandbox, &["--config", "own.json"]).next()["name"], "own");
}

#[test]
fn a_project_not_in_use_is_left_alone_until_it_is_pinned() {
    let sandbox = Sandbox::new();
    let remembered = json!({ "mcpServers": { "old": sandbox.server("old", json!({})) } });
    let projects = json!({ sandbox.project.to_str().unwrap(): remembered });
    sandbox.write_json(
        ".claude.json",
        json!({ "mcpServers": { "s": sandbox.server("s", json!({})) }, "projects": projects }),
    );
    let watch = Watch::start(&sandbox, OFTEN);
    (0..3).for_each(|_| assert_eq!(watch.next()["name"], "s"));
    sandbox.run(&["set", "old", "--pinned", "true"]);
    wait_until("the pinned server's probe", || watch.next()["name"] == "old");
}

#[cfg(unix)]
#[test]
fn after_one_collision_it_waits_until_no_copy_is_running() {
    let sandbox = Sandbox::new();
    let entry = sandbox.server("s", json!({ "port": free_port() }));
    let args = entry["args"].as_array().unwrap().iter().map(|arg| arg.as_str().unwrap());
    let mut live = std::process::Command::new(entry["command"].as_str().unwrap())
        .args(args)
        .stdin(Stdio::piped())
        .spawn()
        .unwrap();
    wait_until("the client's copy", || !sandbox.events("s", "listening").is_empty());
    sandbox.register(json!({ "s": entry }));

    let watch = Watch::start(&sandbox, OFTEN);
    let collision = watch.next();
    assert!(
        crate::sandbox::codes(&collision).contains(&"second-copy") && !lights(&collision).contains("fail"),
        "{collision}"
    );
    let starts = sandbox.events("s", "start").len();
    (0..2).for_each(|_| assert_eq!(lights(&watch.next()), "skipped skipped skipped"));
    assert_eq!(sandbox.events("s", "start").len(), starts);

    drop(live.stdin.take());
    assert!(live.wait().unwrap().success());
    wait_until("a probe once the copy has gone", || lights(&watch.next()) == "pass pass pass");
}

#[test]
fn metrics_give_each_layer_and_the_handshake() {
    let sandbox = Sandbox::new();
    sandbox.register(json!({ "a\"b": sandbox.server("s", json!({ "answer": { "run": "absent-tool" } })) }));
    let address = format!("127.0.0.1:{}", free_port());
    let watch = Watch::start(&sandbox, &["--metrics", &address]);
    watch.next();

    let page = metrics_page(&address);
    assert!(page.contains(r#"server="a\"b",client="claude-code",layer="call",state="fail"} 1"#), "{page}");
    assert!(page.contains("trilight_handshake_seconds{") && page.contains(r#"client="claude-code"} 30"#), "{page}");
}
