use std::fs;

use serde_json::{Value, json};

use super::{assert_names, assert_requests_are_seen, assert_starts_are_seen, nobody, node_server};
use crate::sandbox::{Sandbox, with};

#[test]
fn a_request_is_seen_through_fetch_and_http() {
    let sandbox = Sandbox::patient();
    let ways = [
        "if (!(await fetch(URL)).ok) throw 1",
        "await new Promise((ok, no) => require('http').get(URL, (reply) => ok(reply.resume())).on('error', no))",
    ];
    // Under Wine, fetch cannot connect at all.
    let ways = &ways[usize::from(cfg!(windows))..];
    assert_requests_are_seen(&sandbox, ways, |name, body| node_server(&sandbox, name, body));
}

#[test]
fn a_program_is_seen_however_it_is_started() {
    let sandbox = Sandbox::patient();
    let ways = [
        "cp.execFileSync('stock-tool', ['--help', 'private-word'])",
        "cp.execSync('stock-tool --help private-word', { stdio: 'pipe' })",
        "await require('util').promisify(cp.exec)('cd . && stock-tool --help \"a; private-word\"')",
        "await require('events').once(cp.spawn('stock-tool', ['--help'], { stdio: 'ignore' }), 'close')",
    ];
    assert_starts_are_seen(&sandbox, &ways, |name, body| node_server(&sandbox, name, body));
}

#[test]
fn a_socket_names_the_cause_of_a_call_that_never_ends() {
    let (sandbox, address) = (Sandbox::patient(), nobody());
    let port = address.split_once(':').unwrap().1;
    let body = format!("await new Promise(() => require('net').connect({port}, '127.0.0.1').on('error', () => {{}}))");
    sandbox.register(json!({ "s": node_server(&sandbox, "s", &body) }));
    let report = sandbox.check(&["--wait", "10"]);
    assert_names(report.expect("s", "pass pass fail", &["backend-unreachable", "call-timeout"]), &address);
}

#[cfg(unix)]
#[test]
fn a_request_over_a_socket_file_names_that_file() {
    let sandbox = Sandbox::patient();
    let body = "await new Promise((ok, no) => require('http').get({ socketPath: 'stock.sock' }, ok).on('error', no))";
    sandbox.register(json!({ "s": node_server(&sandbox, "s", body) }));
    assert_names(sandbox.check(&[]).expect("s", "pass pass fail", &["backend-unreachable"]), "stock.sock");
}

#[cfg(windows)]
#[test]
fn a_program_that_is_only_a_batch_file_is_named() {
    let mut sandbox = Sandbox::patient();
    sandbox.install_node_tool("stock-tool", "");
    let [bare, named] = ["stock-tool", "stock-tool.cmd"].map(|name| format!("cp.execFileSync('{name}')"));
    sandbox.register(json!({ "a": node_server(&sandbox, "a", &bare), "b": node_server(&sandbox, "b", &named) }));
    let report = sandbox.check(&[]);
    for name in ["a", "b"] {
        assert_names(report.expect(name, "pass pass fail", &["windows-shim"]), "stock-tool.cmd");
    }
}

#[test]
fn the_server_and_its_children_see_the_same_with_it_as_without() {
    let body = "const child = cp.execFileSync(process.execPath, ['-p', 'JSON.stringify(process.env)']).toString();
        fs.writeFileSync(__dirname + '/saw', JSON.stringify([process.env, process.execArgv, process.argv, child]))";
    for env in [json!({}), json!({ "NODE_OPTIONS": "" }), json!({ "NODE_OPTIONS": "--no-warnings" })] {
        let sandbox = Sandbox::patient();
        sandbox.register(json!({ "s": with(node_server(&sandbox, "s", body), json!({ "env": env })) }));
        let saw = |wanted: &str, used: &str| {
            assert_eq!(sandbox.run(&["settings", "--observer", wanted]).code, 0);
            let report = sandbox.check(&["--verbose"]);
            assert_eq!(report.expect("s", "pass pass pass", &[])["details"]["observer"], used);
            let mut saw: Value = serde_json::from_slice(&fs::read(sandbox.home.join("saw")).unwrap()).unwrap();
            saw[3] = serde_json::from_str(saw[3].as_str().unwrap()).unwrap();
            saw
        };
        assert_eq!(saw("true", "node"), saw("false", "off"));
    }
}

#[test]
fn a_launch_that_fails_with_it_is_repeated_without() {
    let sandbox = Sandbox::patient();
    let mut entry = node_server(&sandbox, "s", "fs.appendFileSync(__dirname + '/calls', 'x')");
    let guard = "if (require('util').types.isProxy(require('child_process').execSync)) process.exit(3)";
    entry["args"].as_array_mut().unwrap().splice(0..0, [json!("-r"), json!(sandbox.write("guard.cjs", guard))]);
    sandbox.register(json!({ "s": entry }));
    let report = sandbox.check(&["--verbose"]);
    assert_eq!(report.expect("s", "pass pass pass", &[])["details"]["observer"], "set-aside");
    assert_eq!(fs::read_to_string(sandbox.home.join("calls")).unwrap(), "x");
}

#[test]
fn the_details_say_that_it_was_there_and_what_it_saw() {
    let sandbox = Sandbox::patient();
    sandbox.register(json!({ "s": node_server(&sandbox, "s", "cp.execFileSync('stock-tool')") }));
    let shown = sandbox.run(&["check", "--verbose"]).stdout;
    assert!(shown.contains("preloaded") && shown.contains("observed: start stock-tool → not-found"), "{shown}");
    assert_eq!(sandbox.check(&["--verbose", "--no-call"]).server("s")["details"]["observer"], "no-call");
}
