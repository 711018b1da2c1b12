use std::fs;

use serde_json::{Value, json};

use super::{assert_requests_are_seen, assert_starts_are_seen};
use crate::published::pypi;
use crate::sandbox::{Sandbox, fixture, with};

pub fn python_server(sandbox: &Sandbox, name: &str, body: &str) -> Value {
    let work = sandbox.write(format!("{name}.py"), format!("import asyncio, os, shutil, subprocess, sys\n{body}"));
    let python = pypi("httpx==0.28.1 requests==2.32.5 aiohttp==3.12.15", "python", &[]);
    with(python, json!({ "args": [fixture("working-server.py"), work] }))
}

#[test]
fn a_request_is_seen_through_each_library() {
    let sandbox = Sandbox::patient();
    let ways = [
        "import urllib.request; urllib.request.urlopen(URL)",
        "import requests; requests.get(URL)",
        "import httpx; httpx.get(URL, verify=False)",
        "import httpx; asyncio.run(httpx.AsyncClient(verify=False).get(URL))",
        "import aiohttp\nasync def get():\n async with aiohttp.request('GET', URL): pass\nasyncio.run(get())",
    ];
    assert_requests_are_seen(&sandbox, &ways, |name, body| python_server(&sandbox, name, body));
}

#[test]
fn a_program_is_seen_however_it_is_started() {
    let sandbox = Sandbox::patient();
    let ways = [
        "subprocess.run(['stock-tool', 'private-word'])",
        "subprocess.check_output('KEY=private-key stock-tool private-word', shell=True, stderr=subprocess.DEVNULL)",
        "subprocess.run([shutil.which('stock-tool')])",
        "async def run():\n await (await asyncio.create_subprocess_exec('stock-tool')).wait()\nasyncio.run(run())",
    ];
    assert_starts_are_seen(&sandbox, &ways, |name, body| python_server(&sandbox, name, body));
}

#[test]
fn the_server_sees_the_same_with_it_as_without_and_keeps_its_own_sitecustomize() {
    let body = "own = getattr(sys.modules.get('sitecustomize'), '__file__', None)
saw = [sorted(os.environ.items()), sys.path, sys.orig_argv, own, sorted(subprocess.check_output('env').split())]
open(os.path.expanduser('~/saw'), 'w').write(repr(saw))";
    for env in [json!({}), json!({ "PYTHONPATH": "own" })] {
        let sandbox = Sandbox::patient();
        sandbox.write("own/sitecustomize.py", "");
        sandbox.register(json!({ "s": with(python_server(&sandbox, "s", body), json!({ "env": env })) }));
        let saw = |wanted: &str, used: &str| {
            assert_eq!(sandbox.run(&["settings", "--observer", wanted]).code, 0);
            let report = sandbox.check(&["--verbose"]);
            assert_eq!(report.expect("s", "pass pass pass", &[])["details"]["observer"], used);
            fs::read_to_string(sandbox.home.join("saw")).unwrap()
        };
        assert_eq!(saw("true", "python"), saw("false", "off"));
    }
}

#[cfg(unix)]
#[test]
fn a_shim_that_becomes_another_program_is_not_taken_to_be_watched() {
    let sandbox = Sandbox::patient();
    let entry = sandbox.server("s", json!({ "tools": [crate::sandbox::tool("list_orders", false)] }));
    let command = json!([entry["command"], entry["args"][0], entry["args"][1]]);
    let shim = sandbox.write("shim.py", format!("import os\ncommand = {command}\nos.execvp(command[0], command)"));
    let env = json!({ "SHOP_URL": "http://127.0.0.1:9" });
    sandbox
        .register(json!({ "s": with(python_server(&sandbox, "unused", ""), json!({ "args": [shim], "env": env })) }));
    let report = sandbox.check(&["--allow", "remote", "--verbose"]);
    assert_eq!(report.expect("s", "pass pass pass", &[])["details"]["observer"], "unsuited");
}
