//! `mcp-remote`, and other servers that stop to wait for a browser.

use serde_json::{Value, json};

use super::login::{Guarded, WAITING};
use super::{DOWN, GREEN, Web, expect};
use crate::sandbox::{Sandbox, codes, lights, node};
use crate::watch::Watch;

const PROMPTS: &str = "console.error('Please authorize this client by visiting:'); process.stdin.resume();";

/// An entry for the npm package `name`, which notes each launch and then runs `source`.
fn package(sandbox: &Sandbox, name: &str, source: &str, args: &[&str]) -> Value {
    let source = format!("require('node:fs').appendFileSync(__dirname + '/launches', 'x'); {source}");
    let script = sandbox.write(format!("node_modules/{name}/proxy.cjs"), source);
    json!({ "command": node(), "args": ([&[script.to_str().unwrap()], args].concat()), "env": { "KEY": "key-66120" } })
}

fn launches(sandbox: &Sandbox, name: &str) -> usize {
    std::fs::read(sandbox.home.join(format!("node_modules/{name}/launches"))).map_or(0, |marks| marks.len())
}

#[test]
fn the_schedule_probes_the_server_behind_the_proxy_with_its_headers() {
    let sandbox = Sandbox::new();
    let web = Web::scripted(&sandbox, "behind", json!({ "token": "key-66120" }));
    let args = [&web.url("/mcp"), "--header", "Authorization: Bearer ${KEY}"];
    sandbox.write_json(
        ".cursor/mcp.json",
        json!({ "mcpServers": { "s": package(&sandbox, "mcp-remote", PROMPTS, &args) } }),
    );
    let first = Watch::start(&sandbox, &[]).next();
    assert!(lights(&first) == GREEN && codes(&first).contains(&"proxy-not-launched"), "{first:#}");
    drop(web);
    expect(&sandbox, &[], DOWN, Some(("proxy-not-launched", "127.0.0.1")));
    assert_eq!(launches(&sandbox, "mcp-remote"), 0);
}

#[test]
fn the_server_behind_the_proxy_takes_trilights_sign_in() {
    let guarded = Guarded::start(json!({}));
    let sandbox = &guarded.sandbox;
    sandbox.register(json!({ "s": package(sandbox, "mcp-remote", PROMPTS, &[&guarded.web.url("/mcp")]) }));
    expect(sandbox, &[], WAITING, Some(("sign-in-required", "requires sign-in")));
    guarded.login();
    assert_eq!(codes(&expect(sandbox, &[], GREEN, None)), ["own-sign-in", "proxy-not-launched"]);
    assert_eq!(launches(sandbox, "mcp-remote"), 0);
}

#[test]
fn a_healthy_server_does_not_hide_a_broken_proxy() {
    let sandbox = Sandbox::new();
    let web = Web::scripted(&sandbox, "behind", json!({}));
    sandbox.register(json!({ "s": { "command": "mcp-remote", "args": [web.url("/mcp")] } }));
    expect(&sandbox, &[], DOWN, Some(("command-not-found", "")));

    sandbox.register(json!({ "s": package(&sandbox, "mcp-remote", "process.exit(3)", &[&web.url("/mcp")]) }));
    expect(&sandbox, &["s"], DOWN, Some(("exited", "")));
    let by_name = launches(&sandbox, "mcp-remote");
    expect(&sandbox, &[], "skipped skipped skipped", Some(("not-probed", "")));
    assert_eq!(launches(&sandbox, "mcp-remote"), by_name);
}

#[test]
fn a_server_that_has_waited_for_a_browser_is_not_launched_unasked_again() {
    let sandbox = Sandbox::new();
    let web = Web::scripted(&sandbox, "behind", json!({}));
    let [bridge, mail] = [("bridge", "/mcp"), ("mail", "/api")]
        .map(|(name, path)| package(&sandbox, name, PROMPTS, &["--server", &web.url(path)]));
    sandbox.register(json!({ "bridge": bridge, "mail": mail }));
    let first = sandbox.check(&["--verbose"]);
    for name in ["bridge", "mail"] {
        let server = first.expect(name, WAITING, &["sign-in-required"]);
        assert!(!server.to_string().contains("timeout 90"), "{server:#}");
    }
    let second = sandbox.check(&[]);
    second.expect("bridge", GREEN, &["proxy-not-launched"]);
    second.expect("mail", "skipped skipped skipped", &["not-probed"]);
    assert_eq!([launches(&sandbox, "bridge"), launches(&sandbox, "mail")], [1, 1]);
}

#[cfg(target_os = "linux")]
#[test]
fn the_published_proxy_is_seen_to_wait() {
    let mut guarded = Guarded::start(json!({}));
    let sandbox = &mut guarded.sandbox;
    // No real browser must open.
    let browser = sandbox.write_script(sandbox.bin.join("xdg-open"), "exit 0");
    sandbox.env.insert("BROWSER".into(), browser.display().to_string());
    sandbox.env.insert("MCP_TIMEOUT".into(), "300000".into());
    let mut entry = crate::published::npm("mcp-remote@0.15.1", &[&guarded.web.url("/mcp")]);
    entry["args"][0] = json!(crate::published::npm_package("mcp-remote@0.15.1").join("dist/proxy.js"));
    sandbox.register(json!({ "s": entry }));
    let server = expect(sandbox, &["s", "--verbose"], WAITING, Some(("sign-in-required", "authorize this client")));
    assert!(!server.to_string().contains("timeout 300"), "{server:#}");
}
