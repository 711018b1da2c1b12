//! Where each client keeps its servers.

use serde_json::json;

use super::{Scratch, names, usual};
use crate::model::{ClientId, Os, Query, Scope, Standing, Transport, Trust};

fn file_for(client: ClientId) -> String {
    let entry = json!({ "command": "run", "args": ["a"], "env": { "K": "v" } });
    match client {
        ClientId::Codex => "[mcp_servers.s]\ncommand = 'run'\nargs = ['a']\nenv = { K = 'v' }".to_owned(),
        ClientId::Amp => json!({ "amp.mcpServers": { "s": entry } }).to_string(),
        ClientId::Crush => r#"{"mcp":{"s":{"type":"stdio","command":"run","args":["a"],"env":{"K":"v"}}}}"#.to_owned(),
        ClientId::Vscode | ClientId::VisualStudio => json!({ "servers": { "s": entry } }).to_string(),
        ClientId::Zed => json!({ "context_servers": { "s": entry } }).to_string(),
        ClientId::Opencode | ClientId::Kilo => {
            r#"{"mcp":{"s":{"type":"local","command":["run","a"],"environment":{"K":"v"}}}}"#.to_owned()
        }
        ClientId::Continue => "mcpServers:\n- {name: s, command: run, args: [a], env: {K: v}}".to_owned(),
        ClientId::Goose => {
            "extensions:\n  s: {type: stdio, cmd: run, args: [a], envs: {K: v}}\n  developer: {type: builtin}"
                .to_owned()
        }
        _ => usual(entry).to_string(),
    }
}

#[track_caller]
fn assert_found(scratch: &Scratch, client: ClientId, path: &str, scope: Scope) {
    let before = scratch.discover().looked;
    let file = scratch.write(path, file_for(client));
    let found = scratch.discover();
    let [server] = &found.registrations[..] else { panic!("{path}: {found:#?}") };
    let (identity, definition) = (&server.identity, &server.definition);
    assert_eq!((identity.client, identity.scope, server.standing), (client, scope, Standing::Active), "{path}");
    assert_eq!((definition.command.as_deref(), &definition.args[..]), (Some("run"), &["a".to_owned()][..]), "{path}");
    assert_eq!(definition.env["K"].as_deref(), Some("v"), "{path}");
    assert_eq!(server.trust, if scope == Scope::Project { Trust::Unapproved } else { Trust::Own }, "{path}");
    let source = server.source.as_ref().unwrap();
    assert!(source.path == file && source.line.is_some() && server.findings.is_empty(), "{server:#?}");
    assert!(before.iter().any(|watched| file.starts_with(watched)), "{path} was not watched for");

    let alone = Query { client: Some(client), config: Some(file), ..Query::default() };
    let [named] = &scratch.discover_with(alone).registrations[..] else { panic!("{path} alone") };
    assert!(named.ad_hoc && named.trust == Trust::Own && named.definition.args == definition.args, "{path}");
}

#[test]
fn every_clients_user_file_is_found_on_every_system() {
    use ClientId::*;
    for (os, config) in
        [(Os::Linux, ".config"), (Os::MacOs, "Library/Application Support"), (Os::Windows, "AppData/Roaming")]
    {
        for &client in ClientId::ALL {
            let path = match client {
                ClaudeCode => ".claude.json",
                ClaudeDesktop => "CONFIG/Claude/claude_desktop_config.json",
                Codex => ".codex/config.toml",
                Gemini => ".gemini/settings.json",
                Cursor => ".cursor/mcp.json",
                Vscode => "CONFIG/Code/User/mcp.json",
                Windsurf => ".codeium/windsurf/mcp_config.json",
                Cline => ".cline/data/settings/cline_mcp_settings.json",
                Zed if os == Os::Windows => "CONFIG/Zed/settings.json",
                Zed => ".config/zed/settings.json",
                Opencode => ".config/opencode/opencode.jsonc",
                CopilotCli => ".copilot/mcp-config.json",
                Continue => ".continue/config.yaml",
                Goose if os == Os::Windows => "CONFIG/Block/goose/config/config.yaml",
                Goose => ".config/goose/config.yaml",
                Kiro => ".kiro/settings/mcp.json",
                LmStudio => ".lmstudio/mcp.json",
                Antigravity => ".gemini/config/mcp_config.json",
                VisualStudio if os == Os::Windows => ".mcp.json",
                VisualStudio => continue,
                Junie => ".junie/mcp/mcp.json",
                Kilo => ".config/kilo/kilo.jsonc",
                Qwen => ".qwen/settings.json",
                Trae => "CONFIG/Trae/User/mcp.json",
                Roo => "CONFIG/Code/User/globalStorage/rooveterinaryinc.roo-cline/settings/mcp_settings.json",
                Warp => ".warp/.mcp.json",
                AmazonQ => ".aws/amazonq/mcp.json",
                Amp => ".config/amp/settings.json",
                Droid => ".factory/mcp.json",
                Crush => ".config/crush/crush.json",
            };
            assert_found(&Scratch::on(os), client, &path.replace("CONFIG", config), Scope::User);
        }
    }
}

#[test]
fn project_and_managed_files_are_found() {
    use ClientId::*;
    for (client, path) in [
        (ClaudeCode, "shop/.mcp.json"),
        (ClaudeCode, ".mcp.json"),
        (Codex, "shop/.codex/config.toml"),
        (Gemini, "shop/.gemini/settings.json"),
        (Cursor, "shop/.cursor/mcp.json"),
        (Vscode, "shop/.vscode/mcp.json"),
        (Zed, "shop/.zed/settings.json"),
        (Opencode, "shop/.opencode/opencode.json"),
        (CopilotCli, "shop/.github/mcp.json"),
        (Antigravity, "shop/.agents/mcp_config.json"),
        (Junie, "shop/.junie/mcp/mcp.json"),
        (Kilo, "shop/.kilo/kilo.jsonc"),
        (Qwen, "shop/.qwen/settings.json"),
        (Trae, "shop/.trae/mcp.json"),
        (Roo, "shop/.roo/mcp.json"),
        (Warp, "shop/.warp/.mcp.json"),
        (AmazonQ, "shop/.amazonq/mcp.json"),
        (Amp, "shop/.amp/settings.json"),
        (Droid, ".factory/mcp.json"),
        (Crush, "shop/.crush.json"),
        (Continue, "shop/.continue/mcpServers/mine.yaml"),
        (Kiro, "shop/.kiro/settings/mcp.json"),
    ] {
        assert_found(&Scratch::new(), client, &format!("../{path}"), Scope::Project);
    }
    for (os, client, path) in [
        (Os::Linux, ClaudeCode, "etc/claude-code/managed-mcp.json"),
        (Os::MacOs, ClaudeCode, "Library/Application Support/ClaudeCode/managed-mcp.json"),
        (Os::Windows, ClaudeCode, "Program Files/ClaudeCode/managed-mcp.json"),
        (Os::Linux, Codex, "etc/codex/config.toml"),
        (Os::Windows, Codex, "ProgramData/OpenAI/Codex/config.toml"),
        (Os::Linux, Gemini, "etc/gemini-cli/system-defaults.json"),
        (Os::Windows, Gemini, "ProgramData/gemini-cli/settings.json"),
        (Os::MacOs, Opencode, "Library/Application Support/opencode/opencode.json"),
    ] {
        assert_found(&Scratch::on(os), client, &format!("../system/{path}"), Scope::Managed);
    }
}

#[test]
fn variables_move_the_files() {
    use ClientId::*;
    for (client, variable, value, path) in [
        (ClaudeCode, "CLAUDE_CONFIG_DIR", "moved", ".claude.json"),
        (Codex, "CODEX_HOME", "moved", "config.toml"),
        (Gemini, "GEMINI_CLI_HOME", "moved", ".gemini/settings.json"),
        (Cline, "CLINE_DIR", "moved", "data/settings/cline_mcp_settings.json"),
        (Cline, "CLINE_MCP_SETTINGS_PATH", "moved/mine.json", "mine.json"),
        (Opencode, "OPENCODE_CONFIG", "moved/mine.json", "mine.json"),
        (CopilotCli, "COPILOT_HOME", "moved", "mcp-config.json"),
        (Continue, "CONTINUE_GLOBAL_DIR", "moved", "config.yaml"),
        (Vscode, "XDG_CONFIG_HOME", "moved", "Code - Insiders/User/mcp.json"),
    ] {
        let mut scratch = Scratch::on(Os::Linux);
        scratch.set(variable, scratch.root.join(value));
        assert_found(&scratch, client, &format!("../moved/{path}"), Scope::User);
    }
}

#[test]
fn a_shared_file_is_listed_for_the_clients_that_are_installed() {
    let scratch = Scratch::on(Os::Linux);
    scratch.write("../shop/.mcp.json", usual(json!({ "command": "run" })));
    let clients = || scratch.discover().registrations.iter().map(|r| r.identity.client).collect::<Vec<_>>();
    scratch.write(".config/Code/User/settings.json", "{}");
    assert_eq!(clients(), [ClientId::Vscode]);
    scratch.write(".claude.json", "{}");
    scratch.write(".copilot/config.json", "{}");
    assert_eq!(clients(), [ClientId::ClaudeCode, ClientId::Vscode, ClientId::CopilotCli]);
}

#[test]
fn one_clients_projects_are_read_for_all_and_those_that_are_gone_cost_nothing() {
    let scratch = Scratch::new();
    scratch.write("../shop/.cursor/mcp.json", usual(json!({ "command": "run" })));
    let remember = |gone: usize| {
        let folders = (0..gone).map(|n| scratch.root.join(format!("gone{n}"))).chain([scratch.project.clone()]);
        let projects: serde_json::Map<_, _> = folders.map(|folder| (folder.display().to_string(), json!({}))).collect();
        scratch.write(".claude.json", json!({ "projects": projects }));
        scratch.discover_with(Query::default())
    };
    assert_eq!(remember(0).registrations[0].identity.project.as_ref(), Some(&scratch.project));
    assert_eq!(remember(500).looked, remember(0).looked);
}

#[test]
fn work_in_a_repository_counts_as_use_of_its_project() {
    let scratch = Scratch::new();
    scratch.write("../shop/.cursor/mcp.json", file_for(ClientId::Cursor));
    assert_eq!(scratch.server().last_used, None);
    let index = scratch.write("../shop/.git/index", "");
    assert_eq!(scratch.server().last_used, Some(index.metadata().unwrap().modified().unwrap().into()));
}

#[test]
fn profiles_keep_their_servers_apart() {
    let scratch = Scratch::on(Os::Linux);
    scratch.write(".config/Code/User/mcp.json", file_for(ClientId::Vscode));
    scratch.write(".config/Code/User/profiles/-1a2b/mcp.json", file_for(ClientId::Vscode));
    let found = scratch.discover().registrations;
    assert!(found.iter().all(|server| server.standing == Standing::Active));
    assert!(found[0].identity.id() == "vscode:user:s" && found[1].identity.id() != "vscode:user:s");
}

#[test]
fn the_store_build_of_claude_desktop_reads_only_its_own_copy() {
    let scratch = Scratch::on(Os::Windows);
    scratch.write("AppData/Roaming/Claude/claude_desktop_config.json", usual(json!({ "command": "run" })));
    let copy = "AppData/Local/Packages/Claude_pzs8sxrjxfjjc/LocalCache/Roaming/Claude/claude_desktop_config.json";
    scratch.write(copy, json!({ "mcpServers": { "used": { "command": "run" } } }));
    let expected = ["claude-desktop:user:used Active Own", "claude-desktop:user:s Rejected Own config-wrong-file"];
    assert_eq!(scratch.summary(), expected);
}

#[test]
fn an_extension_gets_its_folder_and_settings_but_not_its_encrypted_key() {
    let scratch = Scratch::on(Os::Linux);
    let config = json!({ "command": "${__dirname}/run", "args": ["${user_config.roots}"], "env": { "KEY": "${user_config.key}" } });
    let manifest = scratch.write(
        ".config/Claude/Claude Extensions/x/manifest.json",
        json!({ "name": "s", "server": { "mcp_config": config } }),
    );
    let settings = ".config/Claude/Claude Extensions Settings/x.json";
    scratch.write(settings, json!({ "userConfig": { "roots": ["/a", "/b"], "key": "__encrypted__:abc" } }));
    let plan = scratch.plan();
    assert_eq!(plan.process().unwrap().command, format!("{}/run", manifest.parent().unwrap().display()));
    assert_eq!(plan.process().unwrap().args, ["/a", "/b"]);
    assert_eq!(plan.unknowns, ["${user_config.key}"]);
    scratch.write(settings, json!({ "isEnabled": false }));
    assert_eq!(scratch.summary(), ["claude-desktop:plugin:s Disabled Own disabled"]);
}

#[test]
fn a_plugin_gets_its_root_and_can_be_switched_off() {
    let scratch = Scratch::new();
    let file = scratch
        .write(".claude/plugins/cache/shop/db/1.0/.mcp.json", json!({ "s": { "command": "${CLAUDE_PLUGIN_ROOT}" } }));
    let root = file.parent().unwrap();
    assert_eq!(scratch.plan().process().unwrap().command, root.to_string_lossy());
    scratch.write(
        ".claude/plugins/installed_plugins.json",
        json!({ "plugins": { "db@shop": [{ "installPath": root }] } }),
    );
    scratch.write(".claude/settings.json", json!({ "enabledPlugins": { "db@shop": false } }));
    assert_eq!(scratch.summary(), ["claude-code:plugin:s Disabled Own disabled"]);
}

#[test]
fn each_client_has_its_own_way_to_name_a_remote_server() {
    let url = "http://127.0.0.1:9/mcp";
    for (path, file, transport) in [
        (".claude.json", usual(json!({ "type": "sse", "url": url })), Transport::Sse),
        (".gemini/settings.json", usual(json!({ "httpUrl": url, "url": "x" })), Transport::Http),
        (".codeium/windsurf/mcp_config.json", usual(json!({ "serverUrl": url })), Transport::Http),
        ("Documents/Cline/MCP/cline_mcp_settings.json", usual(json!({ "url": url })), Transport::Sse),
        (
            "Documents/Cline/MCP/cline_mcp_settings.json",
            usual(json!({ "transport": { "type": "streamableHttp", "url": url } })),
            Transport::Http,
        ),
        (
            ".config/opencode/opencode.json",
            json!({ "mcp": { "servers": { "s": { "type": "remote", "url": url } } } }),
            Transport::Http,
        ),
    ] {
        let scratch = Scratch::new();
        scratch.write(path, file);
        let server = scratch.server();
        assert_eq!((server.definition.url.as_deref(), server.definition.transport), (Some(url), transport), "{path}");
        assert_eq!(names(&server.findings), [""; 0]);
    }
}

#[test]
fn an_overlay_is_read_in_place_of_its_file() {
    let scratch = Scratch::new();
    let file = scratch.write(".claude.json", "{");
    let overlay = Some((file, file_for(ClientId::ClaudeCode).into_bytes()));
    assert_eq!(
        scratch.discover_with(Query { overlay, ..Query::default() }).registrations[0].standing,
        Standing::Active
    );
}

#[test]
fn each_clients_usual_file_is_one_that_it_reads_on_every_system() {
    for (os, &client) in [Os::Linux, Os::MacOs, Os::Windows]
        .into_iter()
        .flat_map(|os| ClientId::ALL.iter().map(move |client| (os, client)))
        .filter(|(os, client)| *os == Os::Windows || **client != ClientId::VisualStudio)
    {
        let scratch = Scratch::on(os);
        let file = crate::stages::clients::usual_file(&scratch.machine, client);
        scratch.write(file.strip_prefix(&scratch.machine.home).unwrap().to_str().unwrap(), file_for(client));
        let found = scratch.discover().registrations;
        assert!(found.iter().any(|server| server.identity.client == client), "{client} on {os:?}");
    }
}
