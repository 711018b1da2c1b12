//! Trilight's own sign-in, from `login` to `logout`.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use super::{GREEN, Web, expect, scripted};
use crate::sandbox::{Run, Sandbox, codes, fixture, free_port, node, with};

pub(super) const WAITING: &str = "unproven skipped skipped";

/// The server `s`, behind OAuth.
pub(super) struct Guarded {
    pub sandbox: Sandbox,
    pub web: Web,
}

impl Guarded {
    pub fn start(script: Value) -> Self {
        let sandbox = Sandbox::new();
        let web = Web::start(&sandbox, &scripted(&sandbox, "oauth", "s", script));
        sandbox.register(json!({ "s": web.entry() }));
        Self { sandbox, web }
    }

    fn signed_in(script: Value) -> Self {
        let guarded = Self::start(script);
        guarded.login();
        guarded
    }

    #[track_caller]
    pub fn login(&self) -> Run {
        let run = login(&self.sandbox, &[], "local");
        assert_eq!(run.code, 0, "{run:?}");
        run
    }

    fn order(&self, what: &str) {
        browse(&self.sandbox, &self.web.url(&format!("/test/{what}")), "local");
    }

    fn events(&self, name: &str) -> Vec<Value> {
        self.sandbox.events("s", name)
    }

    fn tokens(&self) -> Vec<String> {
        let both = |pair: &Value| ["access_token", "refresh_token"].map(|key| pair[key].as_str().unwrap().to_owned());
        self.events("issued").iter().flat_map(both).collect()
    }
}

/// On Windows and macOS the tokens are in a keychain that outlives the sandbox.
impl Drop for Guarded {
    fn drop(&mut self) {
        self.sandbox.run(&["logout", "s"]);
    }
}

fn browse(sandbox: &Sandbox, address: &str, place: &str) -> String {
    let mut browser = Command::new(node());
    browser.arg(fixture("protocol/browser.cjs")).args([address, place]).env_clear().envs(&sandbox.env);
    let output = browser.stdin(Stdio::null()).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// Signs in to `s` with a browser that is `local`, or `remote` as over SSH.
pub(super) fn login(sandbox: &Sandbox, flags: &[&str], place: &str) -> Run {
    let mut command = sandbox.command(&[&["login", "s", "--no-browser"], flags].concat());
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let (mut printed, mut stdout) = (BufReader::new(child.stdout.take().unwrap()), String::new());
    if printed.read_line(&mut stdout).unwrap() > 0 {
        let last = browse(sandbox, stdout.trim(), place);
        if place == "remote" {
            write!(child.stdin.as_mut().unwrap(), "http://127.0.0.1/callback?code=other&state=other\n{last}").unwrap();
        }
    }
    printed.read_to_string(&mut stdout).unwrap();
    let output = child.wait_with_output().unwrap();
    Run { code: output.status.code().unwrap(), stdout, stderr: String::from_utf8(output.stderr).unwrap() }
}

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}

fn files_with_any(folder: &Path, tokens: &[String]) -> Vec<PathBuf> {
    let holds = |file: &PathBuf| {
        let content = String::from_utf8_lossy(&fs::read(file).unwrap()).into_owned();
        tokens.iter().any(|token| content.contains(token))
    };
    files_under(folder).into_iter().filter(holds).collect()
}

#[test]
fn a_sign_in_gives_three_lights_until_it_is_revoked_and_forgotten() {
    // Longer than one item of the Credential Manager.
    let guarded = Guarded::start(json!({ "padding": 3000 }));
    let sandbox = &guarded.sandbox;
    let grey = expect(sandbox, &[], WAITING, Some(("sign-in-required", "requires sign-in")));
    assert_eq!(grey["findings"][0]["command"], json!(["trilight", "login", "claude-code:user:s"]));
    assert!(guarded.events("register").is_empty());

    let said = guarded.login().stdout;
    let place = if cfg!(windows) { "in the system's keychain" } else { "that only you can read" };
    assert!(said.contains(place), "{said}");
    assert_eq!(guarded.events("authorize")[0]["scope"], "read");
    expect(sandbox, &[], GREEN, Some(("own-sign-in", "do not show that Claude Code is signed in")));
    assert!(sandbox.run(&["check"]).stdout.contains("own sign-in"));

    assert!(sandbox.run(&["logout", "s"]).stdout.contains("revoked and forgotten"));
    let revoked: Vec<_> = guarded.events("revoke").iter().rev().map(|form| form["token"].clone()).collect();
    assert_eq!(revoked, guarded.tokens());
    assert_eq!(files_with_any(&sandbox.data, &guarded.tokens()), [] as [PathBuf; 0]);
    assert_eq!(codes(&expect(sandbox, &[], WAITING, None)), ["sign-in-required"]);
    assert!(sandbox.run(&["logout", "s"]).stdout.contains("not signed in"));
}

#[test]
fn processes_that_meet_an_expired_token_refresh_it_once() {
    let guarded = Guarded::signed_in(json!({}));
    guarded.order("expire");
    // Addresses that differ only in a fragment share the sign-in, but are not probed in turn.
    std::thread::scope(|scope| {
        for copy in 0..3 {
            let (sandbox, url) = (&guarded.sandbox, guarded.web.url(&format!("/mcp#{copy}")));
            scope.spawn(move || {
                assert_eq!(crate::sandbox::lights(&sandbox.check(&["--url", &url]).servers()[0]), GREEN)
            });
        }
    });
    assert_eq!(guarded.events("refresh_token").len(), 1);
}

#[test]
fn a_token_past_its_time_is_refreshed_before_it_is_sent() {
    let guarded = Guarded::signed_in(json!({ "lifetime": 0 }));
    expect(&guarded.sandbox, &[], GREEN, None);
    expect(&guarded.sandbox, &[], GREEN, None);
    assert_eq!(guarded.events("refresh_token").len(), 1);
    let stale = format!("Bearer {}", guarded.tokens()[0]);
    assert!(guarded.events("http").iter().all(|request| request["headers"]["authorization"] != stale));
}

#[test]
fn a_sign_in_outlasts_an_outage_and_a_revoked_one_is_tried_only_once() {
    let guarded = Guarded::signed_in(json!({}));
    guarded.order("expire");
    guarded.order("outage");
    expect(&guarded.sandbox, &[], WAITING, Some(("sign-in-required", "503")));
    guarded.order("outage");
    expect(&guarded.sandbox, &[], GREEN, None);

    guarded.order("revoke");
    for _ in 0..2 {
        expect(&guarded.sandbox, &[], WAITING, Some(("sign-in-required", "has lapsed")));
    }
    assert_eq!(guarded.events("refresh_token").len(), 3);
    guarded.login();
    expect(&guarded.sandbox, &[], GREEN, None);
}

#[test]
fn scopes_that_only_a_call_asks_for_are_added_one_sign_in_at_a_time() {
    let guarded = Guarded::start(json!({ "openListing": true, "callScope": "orders" }));
    expect(&guarded.sandbox, &[], "pass pass unproven", Some(("sign-in-required", "requires sign-in")));
    guarded.login();
    expect(&guarded.sandbox, &[], "pass pass unproven", Some(("sign-in-required", "a scope")));
    guarded.login();
    expect(&guarded.sandbox, &[], GREEN, None);
    let scopes: Vec<_> = guarded.events("authorize").iter().map(|query| query["scope"].clone()).collect();
    assert_eq!(scopes, ["read", "orders read"]);
}

#[test]
fn a_token_that_the_server_repeats_is_shown_and_stored_nowhere() {
    let mut guarded = Guarded::signed_in(json!({}));
    guarded.sandbox.env.insert("TRILIGHT_LOG".into(), "trace".into());
    guarded.order("revoke");
    let shown = guarded.sandbox.run(&["check", "--verbose"]).stdout;
    assert!(shown.contains("No good"), "{shown}");
    assert!(guarded.tokens().iter().all(|token| !shown.contains(token)), "{shown}");
    for file in files_with_any(&guarded.sandbox.data, &guarded.tokens()) {
        assert!(file.parent().unwrap().ends_with("sign-ins"), "{file:?}");
        #[cfg(unix)]
        assert_eq!(std::os::unix::fs::MetadataExt::mode(&file.metadata().unwrap()) & 0o077, 0);
    }
}

#[test]
fn a_token_follows_no_edit_and_logout_still_finds_it() {
    let guarded = Guarded::signed_in(json!({}));
    let sandbox = &guarded.sandbox;
    let with_key = with(guarded.web.entry(), json!({ "headers": { "Authorization": "Bearer stale-5521" } }));
    sandbox.register(json!({ "s": with_key }));
    expect(sandbox, &[], "fail skipped skipped", Some(("credential-rejected", "401")));
    assert!(login(sandbox, &[], "local").stderr.contains("holds a credential"));
    sandbox.register(json!({ "s": { "type": "http", "url": guarded.web.url("/another") } }));
    expect(sandbox, &[], "fail skipped skipped", None);
    assert!(!json!(guarded.events("http")).to_string().contains(&guarded.tokens()[0]));

    sandbox.register(json!({}));
    assert!(sandbox.run(&["logout", "s"]).stdout.contains("revoked and forgotten"));
    assert_eq!(sandbox.run(&["logout", "s"]).code, 2);
}

#[test]
fn the_clients_own_lapsed_sign_in_is_named_beside_green_lights() {
    let cache = match std::env::consts::OS {
        "windows" => "AppData/Local/claude-cli-nodejs/Cache",
        "macos" => "Library/Caches/claude-cli-nodejs",
        _ => ".cache/claude-cli-nodejs",
    };
    let records = [
        "Connection failed after 212ms: Unauthorized",
        "Tool 'get_status' failed after 0s: MCP server \"s\" requires re-authorization (token expired)",
    ];
    for words in records {
        let guarded = Guarded::signed_in(json!({}));
        let record = json!({ "debug": words, "timestamp": chrono::Utc::now(), "sessionId": "1" });
        guarded.sandbox.write(format!("{cache}/-shop/mcp-logs-s/1.jsonl"), format!("{record}\n"));
        let server = expect(&guarded.sandbox, &[], GREEN, Some(("sign-in-required", "Claude Code")));
        assert_eq!(codes(&server), ["sign-in-required", "own-sign-in"], "{words}");
        assert!(server["findings"][0]["command"].is_null());
    }
}

#[test]
fn a_damaged_sign_in_is_grey_and_can_be_replaced() {
    let guarded = Guarded::signed_in(json!({}));
    let records = files_under(&guarded.sandbox.data.join("sign-ins"));
    let record = records.iter().find(|file| file.extension().unwrap() == "json").unwrap();
    fs::write(record, "{").unwrap();
    expect(&guarded.sandbox, &[], WAITING, Some(("sign-in-required", "cannot read")));
    guarded.login();
    expect(&guarded.sandbox, &[], GREEN, None);
}

#[test]
fn the_entrys_own_client_is_used_where_nobody_can_register() {
    let mut guarded = Guarded::start(json!({ "client": { "id": "team-app", "secret": "s3cret-7710" } }));
    let refused = login(&guarded.sandbox, &[], "local");
    assert!(refused.code == 2 && refused.stderr.contains("--client-id"), "{refused:?}");

    let port = free_port();
    let oauth = json!({ "oauth": { "clientId": "team-app", "clientSecret": "${APP_SECRET}", "callbackPort": port } });
    guarded.sandbox.env.insert("APP_SECRET".into(), "s3cret-7710".into());
    guarded.sandbox.register(json!({ "s": with(guarded.web.entry(), oauth) }));
    guarded.login();
    assert_eq!(guarded.events("authorize")[0]["redirect_uri"], format!("http://localhost:{port}/callback"));
    guarded.order("expire");
    expect(&guarded.sandbox, &[], GREEN, None);
}

#[test]
fn over_ssh_the_browsers_last_address_is_pasted() {
    let guarded = Guarded::start(json!({}));
    let run = login(&guarded.sandbox, &[], "remote");
    assert!(run.code == 0 && run.stderr.contains("That is not the address"), "{run:?}");
    expect(&guarded.sandbox, &[], GREEN, None);
}

#[test]
fn what_stops_a_sign_in_is_named() {
    let guarded = Guarded::start(json!({ "decline": true }));
    let sandbox = &guarded.sandbox;
    let open = Web::scripted(sandbox, "open", json!({}));
    let cases = [
        (guarded.web.entry(), "access_denied"),
        (open.entry(), "asks for no sign-in"),
        (sandbox.server("local", json!({})), "no address"),
        (json!({ "type": "http", "url": format!("http://127.0.0.1:{}/mcp", free_port()) }), "did not answer"),
        (json!({ "type": "http", "url": "http://mcp.example.test/mcp" }), "not HTTPS"),
    ];
    for (entry, words) in cases {
        sandbox.register(json!({ "s": entry }));
        let run = login(sandbox, &[], "local");
        assert!(run.code == 2 && run.stderr.contains(words), "{words}: {run:?}");
    }
}

#[test]
fn a_projects_server_is_not_contacted_before_its_approval() {
    let guarded = Guarded::start(json!({}));
    let sandbox = &guarded.sandbox;
    sandbox.register(json!({}));
    sandbox.write_json(sandbox.project.join(".mcp.json"), json!({ "mcpServers": { "s": guarded.web.entry() } }));
    let run = login(sandbox, &["--project", sandbox.project.to_str().unwrap()], "local");
    assert!(run.code == 2 && run.stderr.contains("not yet approved"), "{run:?}");
    assert!(guarded.events("http").is_empty());
}

#[cfg(target_os = "linux")]
#[test]
fn the_browser_is_opened_and_a_session_without_a_keychain_gets_a_file() {
    let mut guarded = Guarded::start(json!({}));
    let sandbox = &mut guarded.sandbox;
    let browser = format!("exec {:?} {:?} \"$1\"", node(), fixture("protocol/browser.cjs"));
    sandbox.write_script(sandbox.bin.join("xdg-open"), &browser);
    let no_bus = format!("unix:path={}", sandbox.home.join("no-bus").display());
    sandbox.env.insert("DBUS_SESSION_BUS_ADDRESS".into(), no_bus);
    let run = sandbox.run(&["login", "s"]);
    assert!(run.code == 0 && run.stdout.contains("no keychain"), "{run:?}");
    expect(sandbox, &[], GREEN, Some(("own-sign-in", "in a file")));
}

#[cfg(target_os = "linux")]
#[test]
fn the_typescript_sdks_example_server_lets_trilight_in() {
    let sandbox = Sandbox::patient();
    let sdk = crate::published::npm_package("@modelcontextprotocol/sdk@1.32.3");
    let (example, preload) =
        (sdk.join("dist/esm/examples/server/simpleStreamableHttp.js"), fixture("protocol/loopback-only.cjs"));
    let (port, auth_port) = (free_port(), free_port());
    let entry = json!({
        "command": node(),
        "args": ["--require", preload, example, "--oauth", "--oauth-strict"],
        "env": { "MCP_PORT": port.to_string(), "MCP_AUTH_PORT": auth_port.to_string() },
    });
    let _web = Web::start(&sandbox, &entry);
    crate::sandbox::wait_until("the server listens", || std::net::TcpStream::connect(("127.0.0.1", port)).is_ok());
    sandbox.register(json!({ "s": { "type": "http", "url": format!("http://localhost:{port}/mcp") } }));
    expect(&sandbox, &[], WAITING, Some(("sign-in-required", "requires sign-in")));

    let run = login(&sandbox, &[], "local");
    assert_eq!(run.code, 0, "{run:?}");
    expect(&sandbox, &["--call", "greet", "--args", r#"{"name":"Ada"}"#], GREEN, Some(("own-sign-in", "")));
    assert!(sandbox.run(&["logout", "s"]).stdout.contains("offers no way to revoke"));
    expect(&sandbox, &[], WAITING, None);
}
