//! Real servers on each official SDK.

use std::process::Command;

use serde_json::{Value, json};

use super::{DOWN, GREEN, Web, check, expect, register_in_legacy_client};
use crate::published::{cache, npm, npm_package, pypi};
use crate::sandbox::{Sandbox, fixture, node};

const LEGACY: &str = "2025-11-25";
const MODERN: &str = "2026-07-28";

fn typescript(major: u8, args: &[&str]) -> Value {
    let spec = if major == 1 { "@modelcontextprotocol/sdk@1.32.3" } else { "@modelcontextprotocol/server@2.6.0" };
    let (package, script) = (npm_package(spec), fixture(&format!("sdk/typescript-{major}.cjs")));
    let args = [&[script.to_str().unwrap(), package.to_str().unwrap()], args].concat();
    json!({ "command": node(), "args": args })
}

fn python(sdk: &str, transport: &str) -> Value {
    pypi(sdk, "python", &[fixture("sdk/queues.py").to_str().unwrap(), transport])
}

/// Green in a client that opens with `initialize`, and in one that discovers. Gives the latter's revision.
#[track_caller]
fn over_stdio(entry: Value) -> Value {
    let legacy = Sandbox::patient();
    register_in_legacy_client(&legacy, entry.clone());
    assert_eq!(expect(&legacy, &[], GREEN, None)["protocol"], LEGACY);
    check(&Sandbox::patient(), entry, GREEN, None)["protocol"].take()
}

#[track_caller]
fn over_the_web(entry: Value, kind: &str) -> Value {
    let sandbox = Sandbox::patient();
    let web = Web::start(&sandbox, &entry);
    let url = web.url(if kind == "sse" { "/sse" } else { "/mcp" });
    check(&sandbox, json!({ "type": kind, "url": url }), GREEN, None)["protocol"].take()
}

#[test]
fn typescript_1() {
    assert_eq!(over_stdio(typescript(1, &["stdio"])), LEGACY);
    assert_eq!(over_the_web(typescript(1, &["http"]), "http"), LEGACY);
}

#[test]
fn typescript_2() {
    over_stdio(typescript(2, &["stdio"]));
    assert_eq!(over_the_web(typescript(2, &["http"]), "http"), MODERN);
}

#[test]
fn typescript_2_in_the_stateless_revision_alone() {
    let sandbox = Sandbox::patient();
    let web = Web::start(&sandbox, &typescript(2, &["http", "reject"]));
    for entry in [typescript(2, &["stdio", "reject"]), web.entry()] {
        assert_eq!(check(&Sandbox::patient(), entry.clone(), GREEN, None)["protocol"], MODERN);
        register_in_legacy_client(&sandbox, entry);
        expect(&sandbox, &[], DOWN, Some(("protocol-mismatch", MODERN)));
    }
}

#[test]
fn python_1() {
    let sdk = "mcp==1.30.0";
    assert_eq!(over_stdio(python(sdk, "stdio")), LEGACY);
    assert_eq!(over_the_web(python(sdk, "http"), "http"), LEGACY);
    assert_eq!(over_the_web(python(sdk, "sse"), "sse"), LEGACY);
}

#[test]
fn python_2() {
    let sdk = "mcp==2.4.1";
    assert_eq!(over_stdio(python(sdk, "stdio")), MODERN);
    assert_eq!(over_the_web(python(sdk, "http"), "http"), MODERN);
    assert_eq!(over_the_web(python(sdk, "sse"), "sse"), LEGACY);
}

#[test]
fn rmcp() {
    let target = cache().join("rmcp-server");
    let mut build = Command::new(env!("CARGO"));
    build.args(["build", "--locked", "--examples", "--target-dir"]).arg(&target).current_dir(fixture("sdk/rmcp"));
    let output = build.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    over_stdio(json!({ "command": target.join("debug/examples/rmcp-server") }));
}

#[test]
fn server_everything_on_all_three_transports() {
    let everything = |transport| npm("@modelcontextprotocol/server-everything@2026.8.31", &[transport]);
    over_stdio(everything("stdio"));
    for (transport, kind) in [("streamableHttp", "http"), ("sse", "sse")] {
        let mut entry = everything(transport);
        let preload = [json!("--require"), json!(fixture("protocol/loopback-only.cjs"))];
        entry["args"].as_array_mut().unwrap().splice(..0, preload);
        entry["env"] = json!({ "PORT": "0" });
        assert_eq!(over_the_web(entry, kind), LEGACY);
    }
}
