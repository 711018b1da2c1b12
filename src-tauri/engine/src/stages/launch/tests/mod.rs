//! Each client's launch, planned from its own files.

#[cfg(unix)]
mod paths;
mod platforms;

use serde_json::{Value, json};

use crate::model::{ClientId, LaunchPlan, LimitSource, Os};
use crate::stages::clients::tests::{Scratch, names, usual};

/// Registers `entry`, given in the common form, as this client's only server.
fn register(scratch: &Scratch, client: ClientId, mut entry: Value) {
    match client {
        ClientId::ClaudeCode => scratch.write(".claude.json", usual(entry)),
        ClientId::ClaudeDesktop => scratch.write(".config/Claude/claude_desktop_config.json", usual(entry)),
        ClientId::Gemini => scratch.write(".gemini/settings.json", usual(entry)),
        ClientId::Cursor => scratch.write(".cursor/mcp.json", usual(entry)),
        ClientId::Cline => scratch.write(".cline/data/settings/cline_mcp_settings.json", usual(entry)),
        ClientId::Vscode => scratch.write(".config/Code/User/mcp.json", json!({ "servers": { "s": entry } })),
        ClientId::Zed => scratch.write(".config/zed/settings.json", json!({ "context_servers": { "s": entry } })),
        ClientId::Codex => {
            let toml = toml_edit::ser::to_string(&json!({ "mcp_servers": { "s": entry } })).unwrap();
            scratch.write(".codex/config.toml", toml)
        }
        ClientId::Opencode => {
            let args = entry["args"].as_array().into_iter().flatten();
            entry["command"] = [&entry["command"]].into_iter().chain(args).cloned().collect();
            entry["type"] = "local".into();
            scratch.write(".config/opencode/opencode.json", json!({ "mcp": { "s": entry } }))
        }
        _ => unreachable!("{client} is not used here"),
    };
}

fn plan(client: ClientId, entry: Value) -> LaunchPlan {
    let mut scratch = Scratch::on(Os::Linux);
    for (name, value) in
        [("ZONE", "eu"), ("EMPTY", ""), ("SHOP_TOKEN", "t"), ("DSN", "https://me:pw@db"), ("OTEL_X", "1")]
    {
        scratch.set(name, value);
    }
    register(&scratch, client, entry);
    scratch.plan()
}

#[test]
fn each_client_expands_its_own_syntax() {
    let args = ["${ZONE}", "$ZONE", "${env:ZONE}", "{env:ZONE}", "${NOPE:-us}", "${EMPTY:-us}", "${NOPE}", "%ZONE%"];
    for (client, expected) in [
        (ClientId::ClaudeCode, "eu $ZONE ${env:ZONE} {env:ZONE} us  ${NOPE} %ZONE%"),
        (ClientId::Gemini, "eu eu ${env:ZONE} {env:ZONE} us us ${NOPE} %ZONE%"),
        (ClientId::Opencode, "${ZONE} $ZONE $eu eu ${NOPE:-us} ${EMPTY:-us} ${NOPE} %ZONE%"),
        (ClientId::Vscode, "${ZONE} $ZONE eu {env:ZONE} ${NOPE:-us} ${EMPTY:-us} ${NOPE} %ZONE%"),
        (ClientId::Codex, &args.join(" ")),
    ] {
        assert_eq!(plan(client, json!({ "command": "run", "args": args })).process().unwrap().args.join(" "), expected);
    }
}

#[test]
fn each_client_passes_on_its_own_part_of_the_environment() {
    for (client, expected) in [
        (ClientId::ClaudeCode, "ZONE SHOP_TOKEN DSN"),
        (ClientId::Gemini, "ZONE OTEL_X"),
        (ClientId::Opencode, "ZONE SHOP_TOKEN DSN OTEL_X"),
        (ClientId::Codex, "SHOP_TOKEN"),
        (ClientId::Cline, ""),
        (ClientId::ClaudeDesktop, ""),
    ] {
        let plan = plan(client, json!({ "command": "run", "env_vars": ["SHOP_TOKEN"] }));
        let passed =
            ["ZONE", "SHOP_TOKEN", "DSN", "OTEL_X"].map(|name| plan.process().unwrap().env.get(name).map(|_| name));
        assert_eq!(passed.into_iter().flatten().collect::<Vec<_>>().join(" "), expected, "{client}");
    }
}

#[test]
fn gemini_empties_what_is_unset_in_env_and_refuses_loaders() {
    let mut scratch = Scratch::on(Os::Windows);
    scratch.set("zone", "eu");
    scratch.write(".gemini/.env", "ZONE=us\nMY_KEY=k");
    let env = json!({ "A": "x${NOPE}", "B": "%ZONE%", "C": "$MY_KEY", "PYTHONPATH": "lib" });
    register(&scratch, ClientId::Gemini, json!({ "command": "run", "env": env }));
    let plan = scratch.plan();
    let got = ["A", "B", "C", "PYTHONPATH", "MY_KEY"].map(|name| plan.process().unwrap().env.get(name));
    assert_eq!(got, [Some("x"), Some("eu"), Some("k"), None, None]);
    assert_eq!(names(&plan.findings), ["unset-variable", "stale-setting--ignored-variable"]);
}

#[test]
fn vscode_layers_the_env_file_and_the_entry() {
    let mut scratch = Scratch::on(Os::Linux);
    scratch.set("PATH", "/usr/bin");
    let env = json!({ "B": 2, "SHOP": null, "PATH": "/opt" });
    let entry =
        json!({ "command": "run", "args": ["~"], "envFile": "${workspaceFolder}/.env", "env": env, "cwd": "./web" });
    scratch.write("../shop/.vscode/mcp.json", json!({ "servers": { "s": entry } }));
    assert_eq!(scratch.summary(), ["vscode:project:s Rejected Unapproved config-entry-invalid--missing-file"]);
    scratch.write("../shop/.env", "A=1\nB=1");
    let plan = scratch.plan();
    let process = plan.process().unwrap();
    assert_eq!(
        ["A", "B", "SHOP", "PATH"].map(|name| process.env.get(name)),
        [Some("1"), Some("2"), None, Some("/usr/bin:/opt")]
    );
    assert_eq!(
        (&process.cwd, process.args[0].as_ref()),
        (&scratch.project.join("web"), scratch.machine.home.as_path())
    );
}

#[test]
fn each_client_has_its_own_limit_and_unit() {
    let set = |key: &str| LimitSource::Setting(key.to_owned());
    for (client, more, ms, source) in [
        (ClientId::ClaudeCode, ("timeout", 5), Some(30_000), LimitSource::ClientDefault),
        (ClientId::Gemini, ("timeout", 5), Some(5), set("timeout")),
        (ClientId::Cline, ("timeout", 5), Some(5000), set("timeout")),
        (ClientId::Zed, ("timeout", 9000), Some(600_000), set("timeout")),
        (ClientId::Codex, ("startup_timeout_ms", 5), Some(5), set("startup_timeout_ms")),
        (ClientId::Vscode, ("timeout", 5), None, LimitSource::ClientDefault),
        (ClientId::Cursor, ("timeout", 5), Some(60_000), LimitSource::Assumed),
    ] {
        let limit = plan(client, json!({ "command": "run", more.0: more.1 })).limit;
        assert_eq!((limit.ms, limit.source), (ms, source), "{client}");
    }
    let scratch = Scratch::new();
    register(&scratch, ClientId::ClaudeCode, json!({ "command": "run" }));
    scratch.write(
        ".claude/settings.json",
        json!({ "env": { "MCP_TIMEOUT": 90000, "MCP_PROTOCOL_NEGOTIATION": "legacy" } }),
    );
    assert_eq!((scratch.plan().limit.ms, scratch.plan().opening.discovers), (Some(90_000), false));
}

#[test]
fn values_that_will_not_be_what_was_meant_are_findings() {
    for (entry, expected) in [
        (json!({ "command": "npx -y demo" }), "command-line-in-command"),
        (json!({ "command": r"C:\Program Files\nodejs\npx.cmd -y demo" }), "command-line-in-command"),
        (json!({ "command": r"C:\Program Files\gone\run.exe" }), ""),
        (json!({ "command": "~/run" }), "unexpanded-path--tilde"),
        (json!({ "command": "run", "args": ["--root=~/notes"] }), "unexpanded-path--tilde"),
        (json!({ "command": "run", "args": [r"%APPDATA%\x"] }), "unexpanded-path--variable"),
        (json!({ "command": "run", "env": { "PATH": "/opt:$PATH" } }), "unexpanded-path--variable"),
        (json!({ "command": "run", "args": ["${workspaceFolder}"] }), "unexpanded-path--variable"),
        (json!({ "command": "run", "env": { "API_KEY": "${env:MY_KEY}" } }), "unset-variable--not-expanded"),
        (json!({ "command": "run", "env": { "API_KEY": "${NOPE}" } }), "unset-variable"),
        (json!({ "command": "run", "env": { "API_KEY": "${NOPE:-}", "MODE": "" } }), "empty-secret"),
        (json!({ "type": "http", "url": "x", "headers": { "Authorization": "Bearer " } }), "empty-secret"),
        (json!({ "command": "run", "args": ["C:\tools\\x.js"] }), "mangled-path"),
        (json!({ "command": "sh", "args": ["-c", "~/run $HOME/x\n${NOPE}"] }), ""),
        (
            json!({ "command": "run", "args": ["Auth:${AUTH}", "/%E3%81%82%", "a:\n"], "env": { "AUTH": "pa$SWORD" } }),
            "",
        ),
    ] {
        assert_eq!(names(&plan(ClientId::ClaudeCode, entry.clone()).findings).join(" "), expected, "{entry}");
    }
    assert_eq!(plan(ClientId::Cursor, json!({ "command": "npx -y demo" })).process().unwrap().args, ["-y", "demo"]);
}

#[test]
fn a_value_that_only_the_client_holds_is_unknown() {
    let plan = plan(ClientId::Vscode, json!({ "command": "run", "env": { "API_KEY": "${input:key}" } }));
    assert_eq!(plan.unknowns, ["${input:key}"]);
    assert_eq!(names(&plan.findings), ["unset-variable--held-by-client"]);
}

#[test]
fn codex_builds_headers_from_variables() {
    let entry = json!({ "url": "x", "bearer_token_env_var": "SHOP_TOKEN", "env_http_headers": { "X-Zone": "ZONE" } });
    assert_eq!(
        json!(plan(ClientId::Codex, entry).remote().unwrap().headers),
        json!({ "Authorization": "Bearer t", "X-Zone": "eu" })
    );
    assert_eq!(
        names(&plan(ClientId::Codex, json!({ "url": "x", "bearer_token_env_var": "NOPE" })).findings),
        ["unset-variable"]
    );
}
