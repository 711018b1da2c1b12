//! The third light from the clients' own records. `.ci/parts/real-clients` does the same with the real clients.

use std::fs::{self, OpenOptions};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use chrono::{DateTime, TimeDelta, Utc};
use serde_json::{Value, json};

use crate::sandbox::{Sandbox, codes, free_port, lights, tool, with};
use crate::watch::Watch;

const TRANSCRIPTS: &[&str] = &["--allow", "transcripts"];
const ARGUMENT: &str = "persimmon";
const GOOD: &str = r#"{"orders":[{"id":1,"item":"okapi"}]}"#;
const ENOENT: &str = "spawn gemini ENOENT";

fn ago(seconds: i64) -> DateTime<Utc> {
    Utc::now() - TimeDelta::seconds(seconds)
}

fn append(file: &Path, lines: &[Value]) {
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    let text: String = lines.iter().map(|line| format!("{line}\n")).collect();
    OpenOptions::new().create(true).append(true).open(file).unwrap().write_all(text.as_bytes()).unwrap();
}

/// A server that no probe may call.
fn writer(sandbox: &Sandbox, name: &str) -> Value {
    sandbox.server(name, json!({ "tools": [tool("ship.order", false), tool("refund", false)] }))
}

fn with_shop() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.register(json!({ "shop": writer(&sandbox, "shop") }));
    sandbox
}

/// One session of Claude Code, which writes each call to its log and to its transcript.
struct Session {
    context: Value,
    log: PathBuf,
    transcript: PathBuf,
    arguments: Value,
}

impl Session {
    fn start(sandbox: &Sandbox, id: &str, at: DateTime<Utc>) -> Self {
        let cache = match std::env::consts::OS {
            "windows" => "AppData/Local/claude-cli-nodejs/Cache",
            "macos" => "Library/Caches/claude-cli-nodejs",
            _ => ".cache/claude-cli-nodejs",
        };
        let session = Self {
            context: json!({ "sessionId": id, "cwd": sandbox.project }),
            log: sandbox.home.join(format!("{cache}/-shop/mcp-logs-shop/{id}.jsonl")),
            transcript: sandbox.home.join(format!(".claude/projects/-shop/{id}.jsonl")),
            arguments: json!({ "note": ARGUMENT }),
        };
        session.connect(at);
        append(&session.transcript, &[session.line(at, json!({ "message": { "content": "Ship it" } }))]);
        session
    }

    fn line(&self, at: DateTime<Utc>, fields: Value) -> Value {
        with(with(fields, self.context.clone()), json!({ "timestamp": at }))
    }

    fn connect(&self, at: DateTime<Utc>) {
        append(&self.log, &[self.line(at, json!({ "debug": "Successfully connected (transport: stdio) in 9ms" }))]);
    }

    fn call(&self, at: DateTime<Utc>, text: &str, is_error: bool) {
        let ending = if is_error { format!("failed after 0s: {text}") } else { "completed successfully in 4ms".into() };
        append(&self.log, &[self.line(at, json!({ "debug": format!("Tool 'ship.order' {ending}") }))]);
        let id = format!("toolu_{}", at.format("%s%f"));
        let asked = json!({ "type": "tool_use", "id": id, "name": "mcp__shop__ship_order", "input": self.arguments });
        let answered = json!({ "type": "tool_result", "tool_use_id": id, "content": text, "is_error": is_error });
        append(
            &self.transcript,
            &[asked, answered].map(|block| self.line(at, json!({ "message": { "content": [block] } }))),
        );
    }
}

#[track_caller]
fn assert_counts(server: &Value, calls: u32, failed: u32) {
    assert_eq!((&server["usage"]["calls"], &server["usage"]["failed"]), (&json!(calls), &json!(failed)));
}

fn finding<'a>(server: &'a Value, code: &str) -> &'a Value {
    server["findings"].as_array().unwrap().iter().find(|finding| finding["code"] == code).unwrap()
}

/// All of Trilight's own files, and the bundle unpacked.
fn everything_kept(sandbox: &Sandbox) -> String {
    let bundle = sandbox.home.join("bundle.zip");
    assert_eq!(sandbox.run(&["bundle", "--out", bundle.to_str().unwrap()]).code, 0);
    let mut kept = Vec::new();
    let mut archive = zip::ZipArchive::new(fs::File::open(bundle).unwrap()).unwrap();
    for index in 0..archive.len() {
        archive.by_index(index).unwrap().read_to_end(&mut kept).unwrap();
    }
    let mut folders = vec![sandbox.data.clone()];
    while let Some(folder) = folders.pop() {
        for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            if path.is_dir() { folders.push(path) } else { kept.extend(fs::read(path).unwrap()) }
        }
    }
    String::from_utf8_lossy(&kept).into_owned()
}

#[test]
fn a_log_counts_a_call_and_only_its_transcript_proves_it() {
    let sandbox = with_shop();
    Session::start(&sandbox, "one", ago(900)).call(ago(750), GOOD, false);
    assert_counts(sandbox.check(&[]).expect("shop", "pass pass unproven", &[]), 1, 0);

    let report = sandbox.check(TRANSCRIPTS);
    let shop = report.expect("shop", "pass pass pass", &[]);
    assert_counts(shop, 1, 0);
    assert_eq!((&shop["layers"]["call"]["source"], &shop["called"]), (&json!("client"), &json!("ship.order")));
    assert!(sandbox.run(&["check"]).stdout.contains("Claude Code called `ship.order` 12 min ago"));
    assert_eq!(sandbox.events("shop", "tools/call").len(), 0);
    sandbox.check(&["--no-call"]).expect("shop", "pass pass skipped", &[]);
}

#[test]
fn taking_the_yes_back_forgets_what_came_from_transcripts() {
    let sandbox = with_shop();
    Session::start(&sandbox, "one", ago(60)).call(ago(50), "spawn quokka ENOENT", false);
    assert!(sandbox.run(&["settings", "--allow", "transcripts"]).stderr.contains("never a prompt"));
    assert_counts(sandbox.check(&[]).expect("shop", "pass pass fail", &["inner-program-missing"]), 1, 1);
    assert!(everything_kept(&sandbox).contains("spawn quokka ENOENT"));

    sandbox.run(&["settings", "--deny", "transcripts"]);
    assert!(!everything_kept(&sandbox).contains("quokka"));
    assert_counts(sandbox.check(&[]).expect("shop", "pass pass unproven", &[]), 1, 0);
}

#[test]
fn no_argument_or_good_answer_is_kept_from_a_log_or_a_transcript() {
    for flags in [&[], TRANSCRIPTS] {
        let sandbox = with_shop();
        let session = Session::start(&sandbox, "one", ago(60));
        session.call(ago(50), GOOD, false);
        session.call(ago(40), &format!("No order is called {ARGUMENT}"), true);
        session.call(ago(30), &format!("While shipping '{ARGUMENT}': {ENOENT}"), true);
        assert_counts(sandbox.check(flags).expect("shop", "pass pass fail", &["inner-program-missing"]), 3, 2);
        let kept = everything_kept(&sandbox);
        assert!(kept.contains(ENOENT) && kept.contains("3 calls in 30 days; 2 failed"));
        assert!(!kept.contains(ARGUMENT) && !kept.contains("okapi"));
    }
}

#[test]
fn a_probe_that_passes_while_the_clients_calls_fail_says_so() {
    let sandbox = Sandbox::new();
    sandbox.register(json!({ "shop": sandbox.server("shop", json!({})) }));
    let session = Session::start(&sandbox, "one", ago(60));
    for second in [50, 40, 30, 20] {
        session.call(ago(second), ENOENT, true);
    }
    let report = sandbox.check(&[]);
    let told = finding(report.expect("shop", "pass pass pass", &["calls-fail-in-client"]), "calls-fail-in-client");
    assert_eq!(told["message"], "It works here, but its last 4 calls in Claude Code failed.");
    assert_eq!(told["evidence"], ENOENT);

    session.call(ago(10), GOOD, false);
    assert_eq!(codes(sandbox.check(&[]).server("shop")), [""; 0]);
}

#[test]
fn a_probe_that_fails_after_the_clients_good_call_says_so() {
    let sandbox = Sandbox::new();
    sandbox
        .register(json!({ "shop": sandbox.server("shop", json!({ "answer": { "text": ENOENT, "isError": true } })) }));
    Session::start(&sandbox, "one", ago(60)).call(ago(50), GOOD, false);
    sandbox.check(TRANSCRIPTS).expect("shop", "pass pass fail", &["inner-program-missing", "works-in-client"]);
}

#[test]
fn errors_of_no_known_cause_turn_nothing_red_and_a_run_of_them_is_told() {
    let sandbox = with_shop();
    let session = Session::start(&sandbox, "one", ago(60));
    session.call(ago(50), GOOD, false);
    session.call(ago(40), "That parcel is too heavy", true);
    sandbox.check(TRANSCRIPTS).expect("shop", "pass pass pass", &[]);
    session.call(ago(30), "That parcel is too heavy", true);
    session.call(ago(20), "That parcel is too heavy", true);
    assert_counts(sandbox.check(TRANSCRIPTS).expect("shop", "pass pass unproven", &["calls-fail-in-client"]), 4, 3);
}

#[test]
fn an_old_call_is_counted_and_proves_nothing() {
    for (text, is_error) in [(GOOD, false), (ENOENT, true)] {
        let sandbox = with_shop();
        Session::start(&sandbox, "one", ago(200_000)).call(ago(199_000), text, is_error);
        assert_counts(sandbox.check(TRANSCRIPTS).expect("shop", "pass pass unproven", &[]), 1, is_error.into());
    }
}

#[test]
fn a_session_from_before_an_edit_counts_only_once_it_has_reconnected() {
    let sandbox = with_shop();
    let session = Session::start(&sandbox, "one", ago(60));
    sandbox.check(&[]);
    sandbox.register(json!({ "shop": with(writer(&sandbox, "shop"), json!({ "env": { "MODE": "new" } })) }));
    sandbox.check(&[]);
    session.call(ago(0), ENOENT, true);
    assert_eq!(sandbox.check(TRANSCRIPTS).expect("shop", "pass pass unproven", &[])["usage"], Value::Null);

    session.connect(ago(0));
    session.call(ago(-1), GOOD, false);
    assert_counts(sandbox.check(TRANSCRIPTS).expect("shop", "pass pass pass", &[]), 1, 0);
}

#[test]
fn a_forked_session_adds_no_call() {
    let sandbox = with_shop();
    let session = Session::start(&sandbox, "one", ago(60));
    session.call(ago(50), GOOD, false);
    let copy = fs::read_to_string(&session.transcript).unwrap().replace(r#""one""#, r#""fork""#);
    sandbox.write(session.transcript.with_file_name("fork.jsonl"), copy);
    assert_counts(sandbox.check(TRANSCRIPTS).server("shop"), 1, 0);
}

#[test]
fn a_call_in_a_project_with_its_own_entry_is_not_the_users_servers() {
    let sandbox = with_shop();
    // Nothing but the record leads to this project.
    sandbox
        .write_json(sandbox.project.join(".mcp.json"), json!({ "mcpServers": { "shop": writer(&sandbox, "other") } }));
    Session::start(&sandbox, "one", ago(60)).call(ago(50), GOOD, false);
    assert_eq!(sandbox.check(TRANSCRIPTS).expect("shop", "pass pass unproven", &[])["usage"], Value::Null);

    let sandbox = Sandbox::new();
    let local = json!({ sandbox.project.to_str().unwrap(): { "mcpServers": { "shop": writer(&sandbox, "local") } } });
    sandbox
        .write_json(".claude.json", json!({ "mcpServers": { "shop": writer(&sandbox, "user") }, "projects": local }));
    Session::start(&sandbox, "one", ago(60)).call(ago(50), GOOD, false);
    let report = sandbox.check(TRANSCRIPTS);
    let used: Vec<_> = report.servers().iter().filter(|server| !server["usage"].is_null()).collect();
    assert_eq!(used.iter().map(|server| &server["scope"]).collect::<Vec<_>>(), ["local"]);
}

#[test]
fn calls_that_were_read_before_their_server_was_known_count_once_it_is() {
    let sandbox = Sandbox::new();
    sandbox.register(json!({ "notes": writer(&sandbox, "notes") }));
    Session::start(&sandbox, "one", ago(60)).call(ago(50), GOOD, false);
    assert_eq!(sandbox.check(TRANSCRIPTS).server("notes")["usage"], Value::Null);
    sandbox.register(json!({ "shop": writer(&sandbox, "shop") }));
    assert_counts(sandbox.check(TRANSCRIPTS).expect("shop", "pass pass pass", &[]), 1, 0);
}

#[test]
fn opencodes_joined_names_go_by_the_listed_tools_and_its_folder_is_left_as_it_was() {
    let sandbox = Sandbox::new();
    let entry = |name: &str, tools: &[&str]| {
        let server =
            sandbox.server(name, json!({ "tools": tools.iter().map(|name| tool(name, false)).collect::<Vec<_>>() }));
        json!({ "type": "local", "command": [server["command"], server["args"][0], server["args"][1]] })
    };
    let servers = json!({ "shop": entry("shop", &["admin_wipe"]), "shop_admin": entry("admin", &["wipe", "ban"]) });
    sandbox.write_json(".config/opencode/opencode.json", json!({ "mcp": servers }));
    let file = sandbox.write(".local/share/opencode/opencode.db", "");
    let database = rusqlite::Connection::open(&file).unwrap();
    let tables = "PRAGMA journal_mode = WAL;
                  CREATE TABLE session (id, directory, time_created); INSERT INTO session VALUES ('s', '/nowhere', 0);
                  CREATE TABLE part (id, session_id, time_updated, data);";
    database.execute_batch(tables).unwrap();
    let now = Utc::now().timestamp_millis();
    for name in ["shop_admin_wipe", "shop_admin_ban", "shop_of_a_plugin"] {
        let state = json!({ "status": "completed", "output": GOOD, "time": { "end": now } });
        let part = json!({ "type": "tool", "tool": name, "state": state }).to_string();
        database.execute("INSERT INTO part VALUES (?, 's', ?, ?)", (name, now, part)).unwrap();
    }
    drop(database);

    let report = sandbox.check(TRANSCRIPTS);
    assert_eq!(report.expect("shop", "pass pass unproven", &[])["usage"], Value::Null);
    assert_counts(report.expect("shop_admin", "pass pass pass", &[]), 1, 0);
    assert_eq!(fs::read_dir(file.parent().unwrap()).unwrap().count(), 1);
}

#[test]
fn a_start_that_failed_in_the_clients_last_run_is_told() {
    let sandbox = Sandbox::new();
    let shop = writer(&sandbox, "shop");
    let command = json!([shop["command"], shop["args"][0], shop["args"][1]]);
    sandbox.write_json(
        ".config/opencode/opencode.json",
        json!({ "mcp": { "shop": { "type": "local", "command": command } } }),
    );
    sandbox.write_json(
        ".copilot/mcp-config.json",
        json!({ "mcpServers": { "shop": with(shop, json!({ "tools": ["*"] })) } }),
    );
    let at = ago(60).to_rfc3339();
    let run = |id: &str| format!("timestamp={at} level=INFO run={id} message=\"creating instance\" directory=/srv\n");
    let failed =
        format!("{}timestamp={at} level=WARN run=a message=\"server unavailable\" key=shop type=local\n", run("a"));
    sandbox.write(".local/share/opencode/log/opencode.log", &failed);
    let details = json!({ "server_name": "shop", "raw_error": "exited", "stderr_detail": "Error: no disk" });
    sandbox.write(".copilot/logs/process-1.log", format!("{at} [WARNING] MCP server connection failed {details}\n"));

    let report = sandbox.check(&[]);
    report.expect("opencode/shop", "warn pass unproven", &["failed-in-client"]);
    assert_eq!(finding(report.server("copilot-cli/shop"), "failed-in-client")["evidence"], "Error: no disk");
    sandbox.write(".local/share/opencode/log/opencode.log", failed + &run("b"));
    sandbox.check(&[]).expect("opencode/shop", "pass pass unproven", &[]);
}

#[test]
fn a_tool_is_unused_only_once_thirty_days_of_records_lack_it() {
    let sandbox = with_shop();
    Session::start(&sandbox, "new", ago(60)).call(ago(50), GOOD, false);
    sandbox.check(&[]);
    let usage =
        || serde_json::from_str::<Value>(&sandbox.run(&["usage", "--json"]).stdout).unwrap()["servers"][0].take();
    assert_eq!((&usage()["coverage"], &usage()["unused_tokens"]), (&json!("recent"), &json!(0)));

    Session::start(&sandbox, "old", ago(40 * 86_400));
    let shop = usage();
    let unused: Vec<_> = shop["tools"].as_array().unwrap().iter().filter(|tool| tool["unused"] == true).collect();
    assert_eq!(unused.iter().map(|tool| &tool["name"]).collect::<Vec<_>>(), ["refund"]);
    assert_eq!(shop["unused_tokens"], tool("refund", false).to_string().len().div_ceil(4));
    assert!(sandbox.run(&["usage"]).stdout.contains("1 of 2"));
}

#[test]
fn a_good_call_from_before_an_outage_proves_nothing_after_it() {
    let sandbox = with_shop();
    Session::start(&sandbox, "one", ago(60)).call(ago(50), GOOD, false);
    sandbox.server("shop", json!({ "exitCode": 1 }));
    sandbox.check(TRANSCRIPTS).expect("shop", "fail skipped skipped", &["works-in-client"]);
    writer(&sandbox, "shop");
    sandbox.check(TRANSCRIPTS).expect("shop", "pass pass unproven", &[]);
}

#[test]
fn the_monitor_follows_records_that_appear_after_it_has_started() {
    let sandbox = with_shop();
    sandbox.run(&["settings", "--allow", "transcripts"]);
    let watch = Watch::start(&sandbox, &["--interval", "3600"]);
    assert_eq!(lights(&watch.next()), "pass pass unproven");
    let session = Session::start(&sandbox, "one", ago(1));
    for (text, wanted) in [(ENOENT, "pass pass fail"), (GOOD, "pass pass pass")] {
        session.call(ago(0), text, false);
        while lights(&watch.next()) != wanted {}
    }
    assert_eq!(sandbox.events("shop", "start").len(), 1);
}

#[test]
fn the_clients_good_call_spares_the_scheduled_one() {
    for (text, own_calls) in [(GOOD, 1), (ENOENT, 2)] {
        let sandbox = Sandbox::new();
        sandbox.register(json!({ "shop": sandbox.server("shop", json!({})) }));
        sandbox.run(&["settings", "--allow", "transcripts", "--call-interval", "1"]);
        sandbox.check(&[]);
        // Dated ahead, so that it stays recent however slow the machine is.
        Session::start(&sandbox, "one", ago(1)).call(ago(-120), text, false);
        sandbox.run(&["usage"]);
        std::thread::sleep(std::time::Duration::from_secs(1));
        Watch::start(&sandbox, &["--interval", "3600"]).next();
        assert_eq!(sandbox.events("shop", "tools/call").len(), own_calls);
    }
}

#[test]
fn a_fault_of_what_the_call_named_is_not_the_servers() {
    let refused = |port: u16| format!("Error: connect ECONNREFUSED 127.0.0.1:{port}");
    for (parameter, value, error, by_log, by_transcript) in [
        ("url", "http://localhost:3000/", refused(3000), "unproven", "unproven"),
        ("url", "http://localhost:3000/", refused(6379), "unproven", "fail"),
        ("command", "cargo build", "sh: 1: cargo: not found".into(), "unproven", "unproven"),
        ("command", "cargo build", "spawn bash ENOENT".into(), "unproven", "fail"),
        ("note", ARGUMENT, refused(3000), "fail", "fail"),
    ] {
        let sandbox = Sandbox::new();
        let schema = json!({ "inputSchema": { "type": "object", "properties": { parameter: { "type": "string" } } } });
        let tools = [with(tool("ship.order", false), schema)];
        sandbox.register(json!({ "shop": sandbox.server("shop", json!({ "tools": tools })) }));
        let session = Session { arguments: json!({ parameter: value }), ..Session::start(&sandbox, "one", ago(60)) };
        session.call(ago(50), &error, true);
        sandbox.check(&[]).expect("shop", &format!("pass pass {by_log}"), &[]);
        sandbox.check(TRANSCRIPTS).expect("shop", &format!("pass pass {by_transcript}"), &[]);
    }
}

#[test]
fn a_remote_server_that_only_the_client_can_sign_in_to_is_judged_by_its_calls() {
    let sandbox = Sandbox::new();
    let url = format!("http://127.0.0.1:{}/mcp", free_port());
    sandbox.register(json!({ "shop": { "type": "http", "url": url } }));
    let session = Session::start(&sandbox, "one", ago(60));
    let status = || {
        sandbox.run(&["usage", "--allow", "transcripts"]);
        sandbox.report("status", &[])
    };
    session.call(ago(50), GOOD, false);
    status().expect("shop", "skipped skipped pass", &[]);
    session.call(ago(40), r#"MCP server "shop" requires re-authorization (token expired)"#, true);
    assert_eq!(status().expect("shop", "skipped skipped pass", &["sign-in-required"])["status"], "at-risk");
}
