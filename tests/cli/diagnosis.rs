//! Causes that need a look at the machine: a server's source, package caches, a registry, Gemini CLI's settings.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::Path;
use std::{env, fs, thread};

use serde_json::{Value, json};

use crate::published;
use crate::sandbox::{Sandbox, becomes, codes, fixture, node, tool, with};

fn uncallable(sandbox: &Sandbox) -> Value {
    sandbox.server("s", json!({ "tools": [tool("ask", false)] }))
}

fn message<'a>(server: &'a Value, code: &str) -> &'a str {
    let finding = server["findings"].as_array().unwrap().iter().find(|finding| finding["code"] == code);
    finding.unwrap_or_else(|| panic!("no {code} in {server:#}"))["message"].as_str().unwrap()
}

#[test]
fn a_program_that_is_installed_off_the_path_is_located() {
    let sandbox = Sandbox::new();
    sandbox.write_script(".local/bin/render", "echo 1.0");
    sandbox.register(json!({ "s": sandbox.server("s", json!({ "answer": { "run": "render" } })) }));
    let report = sandbox.check(&[]);
    let server = report.expect("s", "pass pass fail", &["inner-program-missing"]);
    assert!(message(server, "inner-program-missing").contains(".local/bin/render"));
}

#[test]
fn the_source_is_followed_along_its_imports() {
    let sandbox = Sandbox::new();
    let mut entry = uncallable(&sandbox);
    let main = format!("require('./lib/tools');\nrequire({:?});", fixture("scripted-server.cjs"));
    entry["args"][0] = json!(sandbox.write("app/main.js", main));
    sandbox.write("app/lib/tools.js", "exports.ask = () => require('child_process').spawn('render');");
    sandbox.write("app/lib/unused.js", "require('child_process').spawn('unrelated');");
    sandbox.register(json!({ "s": entry }));
    let report = sandbox.check(&[]);
    let server = report.expect("s", "pass pass unproven", &[]);
    assert_eq!(codes(server), ["inner-program-suspect", "no-safe-call"]);
    assert!(message(server, "inner-program-suspect").contains("render"));
    sandbox.write_script(sandbox.bin.join("render"), "");
    assert_eq!(codes(sandbox.check(&[]).server("s")), ["no-safe-call"]);
}

#[test]
fn the_source_is_found_in_the_caches_of_npx_and_uvx() {
    let sandbox = Sandbox::new();
    for runner in ["npx", "uvx"] {
        sandbox.write_script(sandbox.bin.join(runner), &becomes(&uncallable(&sandbox)));
    }
    let package = Path::new(".npm/_npx/0a1b/node_modules/@acme/demo");
    sandbox.write_json(package.join("package.json"), json!({ "bin": { "demo": "dist/cli.js" } }));
    sandbox.write(package.join("dist/cli.js"), "import { execFile } from 'node:child_process'; execFile('from-npm');");
    let environment = Path::new(".cache/uv/archive-v0/x1");
    let site = environment.join("lib/python3.12/site-packages");
    sandbox.write(environment.join("bin/demo"), "");
    sandbox.write(site.join("demo-1.0.dist-info/entry_points.txt"), "[console_scripts]\ndemo = demo:main\n");
    sandbox.write(site.join("demo/__init__.py"), "import library\nfrom .server import main\n");
    sandbox.write(site.join("demo/server.py"), "import subprocess\nsubprocess.run(['from-uv'])\n");
    sandbox.write(site.join("library.py"), "import subprocess\nsubprocess.run(['another'])\n");
    let entry = |command, package| json!({ "command": command, "args": [package] });
    sandbox.register(json!({ "npm": entry("npx", "@acme/demo@1"), "uv": entry("uvx", "demo") }));
    let report = sandbox.check(&[]);
    for name in ["npm", "uv"] {
        let server = report.expect(name, "pass pass unproven", &["downloads-on-start"]);
        assert!(message(server, "inner-program-suspect").contains(&format!("from-{name}")));
    }
}

#[test]
fn a_cold_start_of_real_packages_leaves_the_users_caches_alone() {
    let sandbox = Sandbox::new();
    let (npm_cache, uv_cache) = (sandbox.home.join("npm-cache"), sandbox.home.join("uv-cache"));
    // The registry's address and certificates are this machine's own.
    let is_network =
        |name: &str| ["NPM_", "UV_", "PIP_", "PROXY", "CERT"].iter().any(|part| name.to_uppercase().contains(part));
    let mut variables: serde_json::Map<_, _> =
        env::vars().filter(|(name, _)| is_network(name)).map(|(k, v)| (k, json!(v))).collect();
    let home = env::home_dir().unwrap();
    for file in [".npmrc", ".config/uv/uv.toml"].into_iter().filter(|file| home.join(file).exists()) {
        sandbox.write(file, fs::read(home.join(file)).unwrap());
    }
    let path = format!("{}:{}", node().parent().unwrap().display(), env::var("PATH").unwrap());
    variables.extend(
        [("PATH", json!(path)), ("npm_config_cache", json!(npm_cache)), ("UV_CACHE_DIR", json!(uv_cache))]
            .map(|(k, v)| (k.into(), v)),
    );
    let uvx = published::uv_folder().join("uvx");
    sandbox.write_json(
        ".config/Code/User/mcp.json",
        json!({ "servers": {
            "npm": { "command": "npx", "args": ["-y", "@modelcontextprotocol/server-memory@2026.8.31"], "env": variables },
            "uv": { "command": uvx, "args": ["mcp-server-time==2026.10.19"], "env": variables },
        } }),
    );
    let report =
        sandbox.check(&["--cold", "--wait", "600", "--config", ".config/Code/User/mcp.json", "--client", "vscode"]);
    for name in ["npm", "uv"] {
        let server = report.expect(name, "pass pass pass", &["downloads-on-start"]);
        assert!(server["cold_ms"].is_u64(), "{server:#}");
    }
    assert!(npm_cache.join("_npx").is_dir() && uv_cache.is_dir());
}

#[test]
fn a_start_that_is_slow_only_when_cold_is_a_warning() {
    let mut sandbox = Sandbox::new();
    sandbox.env.insert("MCP_TIMEOUT".into(), "8000".into());
    let download = "[ -e \"${npm_config_cache:-$HOME/.npm}/demo\" ] || sleep 8";
    sandbox.write_script(sandbox.bin.join("npx"), &format!("{download}\n{}", becomes(&sandbox.server("s", json!({})))));
    let cached = sandbox.write(".npm/demo", "");
    sandbox.register(json!({ "s": { "command": "npx", "args": ["-y", "demo"] } }));
    sandbox.check(&["--cold"]).expect("s", "warn pass pass", &["cold-start-slow"]);
    assert!(cached.exists());
}

/// Answers every request with the same JSON, and gives its address.
fn registry(document: Value) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    let body = document.to_string();
    thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            BufReader::new(&stream).lines().map_while(Result::ok).find(String::is_empty);
            let head = "HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nConnection: close";
            write!(stream, "{head}\r\nContent-Length: {}\r\n\r\n{body}", body.len()).ok();
        }
    });
    address
}

#[test]
fn the_configured_registry_is_asked_only_on_request() {
    let mut sandbox = Sandbox::new();
    let path = format!("{}:{}", sandbox.env["PATH"], node().parent().unwrap().display());
    sandbox.env.insert("PATH".into(), path);
    for runner in ["npx", "uvx"] {
        sandbox.write_script(sandbox.bin.join(runner), &becomes(&sandbox.server("s", json!({}))));
    }
    let version = json!({ "name": "demo", "version": "1.0.0", "deprecated": "Use other" });
    let npm = registry(json!({ "name": "demo", "dist-tags": { "latest": "1.0.0" }, "versions": { "1.0.0": version } }));
    sandbox.write(".npmrc", format!("registry={npm}"));
    let index = registry(json!({ "files": [{ "upload-time": "2020-02-03T04:05:06Z" }] }));
    sandbox.write(".config/uv/uv.toml", format!("[[index]]\nurl = \"{index}/simple\"\ndefault = true"));
    let closed = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let entry = |command| json!({ "command": command, "args": ["demo"] });
    let offline = with(entry("uvx"), json!({ "env": { "UV_DEFAULT_INDEX": format!("http://{closed}") } }));
    sandbox.register(json!({ "npm": entry("npx"), "uv": entry("uvx"), "offline": offline }));

    assert!(sandbox.check(&[]).findings().iter().all(|finding| finding["code"] != "stale-package"));
    let report = sandbox.check(&["--registry"]);
    assert!(message(report.expect("npm", "pass pass pass", &[]), "stale-package").contains("deprecated"));
    assert!(message(report.server("uv"), "stale-package").contains("2020-02-03"));
    assert_eq!(codes(report.server("offline")), ["downloads-on-start"]);
}

#[test]
fn gemini_clis_settings_hold_back_a_server_that_wraps_it() {
    let sandbox = Sandbox::new();
    sandbox.write_script(sandbox.bin.join("gemini"), "echo 'Usage: gemini'");
    let entry = json!({ "command": crate::sandbox::TRILIGHT, "args": ["wrap", "--", "gemini"] });
    sandbox.register(json!({ "s": entry, "gemini-api": sandbox.server("api", json!({})) }));
    sandbox.write_json(".gemini/settings.json", json!({ "selectedAuthType": "oauth-personal" }));
    let report = sandbox.check(&[]);
    report.expect("s", "pass pass warn", &["stale-setting", "inner-untrusted-directory"]);
    report.expect("gemini-api", "pass pass pass", &[]);

    sandbox.write_json(".gemini/settings.json", json!({}));
    sandbox.register(json!({ "s": with(entry, json!({ "env": { "GEMINI_CLI_TRUST_WORKSPACE": "true" } })) }));
    sandbox.check(&[]).expect("s", "pass pass pass", &[]);
}

#[test]
fn a_code_is_explained_and_a_wrong_one_is_named() {
    let sandbox = Sandbox::new();
    let run = sandbox.run(&["explain", "port-in-use"]);
    assert!(run.code == 0 && run.stdout.contains("opens a port") && run.stdout.contains("EADDRINUSE"), "{run:?}");
    assert!(sandbox.run(&["explain"]).stdout.lines().any(|line| line == "port-in-use"));
    let run = sandbox.run(&["explain", "nonsense"]);
    assert!(run.code == 2 && run.stderr.contains("nonsense"), "{run:?}");
}
