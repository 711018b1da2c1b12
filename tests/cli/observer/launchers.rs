use std::fs;

use serde_json::{Value, json};

use super::python::python_server;
use super::{assert_names, node_server};
use crate::published::uv_folder;
use crate::sandbox::{Sandbox, becomes, fixture, node, with};

const NODE_WORK: &str =
    "fs.writeFileSync(__dirname + '/saw', JSON.stringify(process.env)); cp.execFileSync('stock-tool')";
const PYTHON_WORK: &str =
    "open(os.path.expanduser('~/saw'), 'w').write(repr(os.environ)); subprocess.run(['stock-tool'])";

#[track_caller]
fn assert_seen_without_a_trace(sandbox: &Sandbox, entry: Value) {
    sandbox.register(json!({ "s": entry }));
    assert_names(sandbox.check(&[]).expect("s", "pass pass fail", &["inner-program-missing"]), "stock-tool");
    let saw = fs::read_to_string(sandbox.home.join("saw")).unwrap();
    assert!(!saw.contains("trilight-observer") && !saw.contains("NODE_OPTIONS"), "{saw}");
}

/// An entry that has the real npx run a local package, whose program is this file.
fn npx(sandbox: &mut Sandbox, program: &str, args: &[Value]) -> Value {
    let path = format!("{}:{}", sandbox.env["PATH"], node().parent().unwrap().display());
    sandbox.env.insert("PATH".into(), path);
    sandbox.write("stock/main", program);
    let manifest = json!({ "name": "stock", "version": "1.0.0", "bin": "main" });
    let package = sandbox.write_json("stock/package.json", manifest).with_file_name("");
    json!({ "command": "npx", "args": ([&[json!("--offline"), json!("-y"), json!(package)], args].concat()) })
}

#[test]
fn behind_npx() {
    let mut sandbox = Sandbox::patient();
    let work = node_server(&sandbox, "s", NODE_WORK)["args"][1].clone();
    let program = format!("#!/usr/bin/env node\nrequire({})", json!(fixture("working-server.cjs")));
    let entry = npx(&mut sandbox, &program, &[work]);
    assert_seen_without_a_trace(&sandbox, entry);
}

#[test]
fn npx_gives_no_trace_to_a_server_of_another_kind() {
    let mut sandbox = Sandbox::patient();
    let server = becomes(&json!({ "command": fixture("instant-server.sh"), "args": [] }));
    let entry = npx(&mut sandbox, &format!("#!/bin/sh\nenv >> ~/saw\n{server}"), &[]);
    sandbox.register(json!({ "s": entry }));
    assert_eq!(sandbox.check(&["--verbose"]).expect("s", "pass pass pass", &[])["details"]["observer"], "unsuited");
    assert!(!fs::read_to_string(sandbox.home.join("saw")).unwrap().contains("NODE_OPTIONS"));
}

#[test]
fn behind_uvx_and_uv_run() {
    let sandbox = Sandbox::patient();
    let server = python_server(&sandbox, "s", PYTHON_WORK);
    let (python, [script, work]) = (&server["command"], [0, 1].map(|at| &server["args"][at]));
    let uvx = json!(["--offline", "--python", python, "python", script, work]);
    assert_seen_without_a_trace(&sandbox, json!({ "command": uv_folder().join("uvx"), "args": uvx }));
    let run = json!(["run", "--offline", "--no-project", "--python", python, script, work]);
    assert_seen_without_a_trace(&sandbox, json!({ "command": uv_folder().join("uv"), "args": run }));
}

#[test]
fn behind_a_shell_script() {
    let sandbox = Sandbox::patient();
    let script = sandbox.write_script("node.sh", &becomes(&node_server(&sandbox, "s", NODE_WORK)));
    assert_seen_without_a_trace(&sandbox, json!({ "command": script }));

    let server = becomes(&python_server(&sandbox, "s", PYTHON_WORK));
    let script = sandbox.write_script("python.sh", &format!("export PYTHONPATH=\"$PYTHONPATH:/opt/stock\"\n{server}"));
    assert_seen_without_a_trace(&sandbox, json!({ "command": "sh", "args": [script] }));
    assert!(fs::read_to_string(sandbox.home.join("saw")).unwrap().contains("'PYTHONPATH': ':/opt/stock'"));
}

#[test]
fn it_is_not_used_where_python_would_not_load_it() {
    let sandbox = Sandbox::patient();
    let server = python_server(&sandbox, "s", "open(os.path.expanduser('~/saw'), 'w').write(repr(os.environ))");
    let args = json!(["-S", server["args"][0], server["args"][1]]);
    let script = sandbox.write_script("run.sh", &becomes(&with(server, json!({ "args": args }))));
    sandbox.register(json!({ "s": { "command": script } }));
    assert_eq!(sandbox.check(&["--verbose"]).expect("s", "pass pass pass", &[])["details"]["observer"], "unsuited");
    assert!(!fs::read_to_string(sandbox.home.join("saw")).unwrap().contains("PYTHONPATH"));
}
