//! The observer in real Node.js and Python processes. Their one tool hides every failure behind the same apology.

#[cfg(unix)]
mod launchers;
mod node;
#[cfg(unix)]
mod python;

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, fixture, node};

/// `body` is that of an async function.
fn node_server(sandbox: &Sandbox, name: &str, body: &str) -> Value {
    let prelude = "const cp = require('child_process'), fs = require('fs');";
    let work = sandbox.write(format!("{name}.cjs"), format!("{prelude} module.exports = async () => {{ {body} }};"));
    json!({ "command": node(), "args": [fixture("working-server.cjs"), work] })
}

/// The address of a service on loopback that gives every request this status.
fn service(status: u16) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            BufReader::new(&stream).lines().map_while(Result::ok).find(String::is_empty);
            write!(stream, "HTTP/1.1 {status} X\r\nContent-Length: 2\r\nConnection: close\r\n\r\n[]").ok();
        }
    });
    address
}

fn nobody() -> String {
    format!("127.0.0.1:{}", crate::sandbox::free_port())
}

#[track_caller]
fn assert_names(server: &Value, name: &str) {
    assert!(server["findings"][0]["message"].as_str().unwrap().contains(name), "{:#}", server["findings"]);
}

#[track_caller]
fn assert_depth(server: &Value, depth: &str) {
    assert_eq!(server["layers"]["call"]["depth"], depth, "{server:#}");
}

/// Registers each way of asking a service, written with `URL`, against one that is down, well and refusing.
#[track_caller]
fn assert_requests_are_seen(sandbox: &Sandbox, ways: &[&str], server: impl Fn(&str, &str) -> Value) {
    let (down, well, refusing) = (nobody(), service(200), service(401));
    let mut servers = serde_json::Map::new();
    for (index, way) in ways.iter().enumerate() {
        for (state, address) in [("down", &down), ("well", &well), ("refusing", &refusing)] {
            let name = format!("{state}{index}");
            let url = format!("http://{address}/private-path?key=private-key");
            servers.insert(name.clone(), server(&name, &way.replace("URL", &format!("'{url}'"))));
        }
    }
    sandbox.register(servers.into());
    let report = sandbox.check(&["--verbose"]);
    for index in 0..ways.len() {
        assert_names(report.expect(&format!("down{index}"), "pass pass fail", &["backend-unreachable"]), &down);
        assert_depth(report.expect(&format!("well{index}"), "pass pass pass", &[]), "upstream");
        report.expect(&format!("refusing{index}"), "pass pass pass", &["upstream-auth"]);
    }
    assert!(!report.0.to_string().contains("private-"));
}

/// The same for each way of starting `stock-tool`, before and after it is installed.
#[track_caller]
fn assert_starts_are_seen(sandbox: &Sandbox, ways: &[&str], server: impl Fn(&str, &str) -> Value) {
    let names: Vec<_> = (0..ways.len()).map(|index| format!("s{index}")).collect();
    sandbox.register(names.iter().zip(ways).map(|(name, way)| (name.clone(), server(name, way))).collect());
    let report = sandbox.check(&["--verbose"]);
    for name in &names {
        assert_names(report.expect(name, "pass pass fail", &["inner-program-missing"]), "stock-tool");
    }
    assert!(!report.0.to_string().contains("private-"));

    #[cfg(unix)]
    sandbox.write_script(sandbox.bin.join("stock-tool"), "");
    #[cfg(windows)]
    std::fs::copy(crate::sandbox::TRILIGHT, sandbox.bin.join("stock-tool.exe")).unwrap();
    let report = sandbox.check(&[]);
    for name in &names {
        assert_depth(report.expect(name, "pass pass pass", &[]), "inner");
    }
}
