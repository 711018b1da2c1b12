//! Both HTTP transports, and each step at which a connection fails.

use std::net::{TcpListener, TcpStream};

use serde_json::{Value, json};

use super::{DOWN, GREEN, Web, check, expect, steps};
use crate::sandbox::{Sandbox, with};

const TOKEN: &str = "k7Qw2ZpX9vLm4RtY";

#[track_caller]
pub(super) fn run(script: Value, entry: Value, states: &str, finding: Option<(&str, &str)>) -> (Sandbox, Value) {
    let sandbox = Sandbox::new();
    let web = Web::scripted(&sandbox, "s", script);
    let server = check(&sandbox, with(web.entry(), entry), states, finding);
    (sandbox, server)
}

fn bearer() -> Value {
    json!({ "headers": { "Authorization": format!("Bearer {TOKEN}"), "X-Team": "billing-7" } })
}

fn answering(status: u16, headers: Value, body: &str) -> Value {
    json!({ "routes": { "/mcp": [status, headers, body] } })
}

/// A port that refuses connections and that no other test can be given: the local end of a connection.
fn closed_port() -> (u16, impl Sized) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let stream = TcpStream::connect(listener.local_addr().unwrap()).unwrap();
    (stream.local_addr().unwrap().port(), (listener, stream))
}

#[test]
fn every_style_of_answer_is_read_and_the_session_is_closed() {
    for style in ["json", "stream", "resume"] {
        let (sandbox, _) = run(json!({ "style": style }), json!({}), GREEN, None);
        let last = sandbox.events("s", "http").pop().unwrap();
        assert_eq!((&last["method"], &last["headers"]["mcp-session-id"]), (&json!("DELETE"), &json!("session-7731")));
        assert_eq!(last["headers"]["mcp-protocol-version"], "2025-11-25");
    }
    assert_eq!(run(json!({ "era": "both" }), json!({}), GREEN, None).1["protocol"], "2026-07-28");
}

#[test]
fn the_older_transport_works_where_the_client_tries_it() {
    run(json!({ "style": "sse" }), json!({ "type": "sse" }), GREEN, None);
    run(json!({ "style": "sse" }), json!({}), GREEN, None);
    let sandbox = Sandbox::new();
    let web = Web::scripted(&sandbox, "s", json!({ "style": "sse" }));
    sandbox.write(".codex/config.toml", format!("[mcp_servers.s]\nurl = \"{}\"\n", web.url("/sse")));
    expect(&sandbox, &[], DOWN, Some(("wrong-transport", "older HTTP+SSE")));
}

#[test]
fn a_streamable_server_registered_as_sse_is_named() {
    for script in [json!({}), json!({ "idleGet": true })] {
        run(script, json!({ "type": "sse" }), DOWN, Some(("wrong-transport", "speaks Streamable HTTP")));
    }
}

#[test]
fn what_answers_in_the_servers_place_is_named() {
    let html = json!({ "Content-Type": "text/html" });
    let cases = [
        (answering(200, html.clone(), "<html><title>Proxy sign-in</title>"), ("not-mcp", "Proxy sign-in")),
        (answering(200, json!({ "Content-Type": "application/json" }), r#"{"ok":1}"#), ("not-mcp", "not valid MCP")),
        (answering(404, html, "<html>"), ("not-mcp", "no MCP endpoint")),
        (answering(301, json!({ "Location": "/mcp/" }), ""), ("not-mcp", "redirects")),
        (answering(307, json!({ "Location": "/mcp" }), ""), ("not-mcp", "redirects")),
        (answering(421, json!({}), "Invalid Host header"), ("http-error", "`Host`")),
        (answering(403, json!({}), "Forbidden: bad Origin"), ("http-error", "`Origin`")),
        (answering(502, json!({}), "upstream is down"), ("http-error", "upstream is down")),
    ];
    for (script, finding) in cases {
        run(script, json!({}), DOWN, Some(finding));
    }
    run(answering(429, json!({}), ""), json!({}), "unproven skipped skipped", Some(("http-error", "429")));
    let forgetful = json!({ "routes": { "tools/list": [404, {}, "Session not found"] } });
    run(forgetful, json!({}), "pass fail skipped", Some(("http-error", "session")));
}

#[test]
fn a_closed_port_and_the_other_address_family_are_told_apart() {
    let sandbox = Sandbox::new();
    let at = |port: u16| json!({ "type": "http", "url": format!("http://127.0.0.1:{port}/mcp") });
    let (port, _held) = closed_port();
    check(&sandbox, at(port), DOWN, Some(("connection-refused", "Nothing is listening")));
    assert_eq!(steps(&sandbox), ["✗ Connection"]);
    let _ipv6 = TcpListener::bind(("::1", port)).unwrap();
    check(&sandbox, at(port), DOWN, Some(("connection-refused", &format!("[::1]:{port}"))));
}

#[test]
fn the_clients_proxy_is_used_but_never_for_loopback() {
    let mut sandbox = Sandbox::new();
    let proxy = Web::scripted(&sandbox, "proxy", json!({}));
    let remote = json!({ "type": "http", "url": "http://mcp.example.test/mcp" });
    sandbox.env.insert("HTTP_PROXY".into(), format!("http://me:{TOKEN}@127.0.0.1:{}", proxy.port));
    check(&sandbox, remote.clone(), GREEN, None);
    let request = &sandbox.events("proxy", "http")[0];
    assert!(request["url"] == remote["url"] && request["headers"]["proxy-authorization"].is_string());

    let (port, _held) = closed_port();
    sandbox.env.insert("HTTP_PROXY".into(), format!("http://127.0.0.1:{port}"));
    check(&sandbox, remote, DOWN, Some(("connection-refused", "proxy")));
    check(&sandbox, Web::scripted(&sandbox, "s", json!({})).entry(), GREEN, None);
}

#[test]
fn configured_headers_follow_a_redirect_only_within_the_origin() {
    let home = with(answering(307, json!({ "Location": "/mcp/" }), ""), json!({ "token": TOKEN }));
    run(home, bearer(), GREEN, None);

    let other = Sandbox::new();
    let elsewhere = Web::scripted(&other, "s", json!({ "token": TOKEN }));
    let away = answering(307, json!({ "Location": elsewhere.url("/mcp") }), "");
    run(away, bearer(), DOWN, Some(("not-mcp", "redirects")));
    let foreign = json!({ "style": "sse", "endpoint": elsewhere.url("/messages") });
    run(foreign, with(bearer(), json!({ "type": "sse" })), DOWN, Some(("not-mcp", "another origin")));
    let seen = json!(other.events("s", "http")).to_string();
    assert!(
        seen.contains("/mcp") && !seen.contains("/messages") && !seen.contains(TOKEN) && !seen.contains("billing-7")
    );
}

#[test]
fn the_transcript_shows_statuses_and_no_header_value() {
    let sandbox = Sandbox::new();
    let web = Web::scripted(&sandbox, "s", json!({ "token": TOKEN }));
    check(&sandbox, web.entry(), "unproven skipped skipped", None);
    assert_eq!(steps(&sandbox), ["✓ Connection", "✗ HTTP status"]);
    sandbox.register(json!({ "s": with(web.entry(), bearer()) }));
    let shown = sandbox.run(&["check", "--verbose"]).stdout;
    assert!(shown.contains("202 Accepted") && shown.contains("tools/call"), "{shown}");
    assert!([TOKEN, "session-7731", "idle queues"].iter().all(|private| !shown.contains(private)), "{shown}");
}

#[cfg(unix)]
#[test]
fn a_helpers_headers_are_sent_and_kept_secret() {
    let helper = json!({ "headersHelper": r#"printf '{"Authorization":"Bearer %s%s"}' k7Qw2ZpX 9vLm4RtY"# });
    run(json!({ "token": TOKEN }), helper.clone(), GREEN, None);
    let echo = answering(401, json!({}), &format!("we do not know {TOKEN}"));
    let (_, server) = run(echo, helper, DOWN, Some(("credential-rejected", "we do not know")));
    assert!(!server.to_string().contains(TOKEN));
    run(
        json!({}),
        json!({ "headersHelper": "echo vault is locked >&2; exit 1" }),
        DOWN,
        Some(("exited", "vault is locked")),
    );
}

#[test]
fn a_helper_may_quote_its_paths() {
    let folder = tempfile::tempdir().unwrap();
    let script = folder.path().join("my helper.cjs");
    std::fs::write(&script, format!("console.log(JSON.stringify({{ Authorization: 'Bearer {TOKEN}' }}))")).unwrap();
    let line = format!("\"{}\" \"{}\"", crate::sandbox::node().display(), script.display());
    run(json!({ "token": TOKEN }), json!({ "headersHelper": line }), GREEN, None);
}

#[test]
fn an_endless_event_stream_is_given_up() {
    // Wine needs minutes for the count of small messages that is allowed, so there the limit on bytes is met first.
    let padding = " ".repeat(if cfg!(windows) { 32 * 1024 } else { 0 });
    let notification = format!("data: {}{padding}\n\n", json!({ "jsonrpc": "2.0", "method": "hi" }));
    for flood in ["x", ": still here\n", "data: more\n", &notification] {
        run(json!({ "flood": flood }), json!({}), DOWN, Some(("limit-exceeded", "")));
    }
}
