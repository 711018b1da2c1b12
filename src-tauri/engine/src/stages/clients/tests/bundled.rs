//! Servers that come with a plugin, an extension or a workspace file.

use std::path::Path;

use serde_json::json;

use super::{Scratch, usual};

#[test]
fn codex_runs_a_plugins_local_copy_or_else_its_highest_version() {
    let scratch = Scratch::new();
    let install = |version: &str| {
        let root = format!(".codex/plugins/cache/market/shop/{version}");
        scratch.write(&format!("{root}/.codex-plugin/plugin.json"), json!({ "mcpServers": "./servers.json" }));
        scratch.write(&format!("{root}/.mcp.json"), json!({ "unused": { "command": "run" } }));
        scratch.write(&format!("{root}/servers.json"), usual(json!({ "command": "run", "cwd": "." })))
    };
    let folder = || scratch.plan().process().unwrap().cwd.clone();
    let [_, highest, _] = ["1.9.0", "1.10.0", "1.10.0-beta"].map(install);
    assert!(scratch.summary().is_empty());
    scratch.write(".codex/config.toml", "[plugins.'shop@market']\nenabled = true");
    assert_eq!(scratch.summary(), ["codex:plugin:s Active Own"]);
    assert_eq!(folder(), highest.parent().unwrap());
    let local = install("local");
    assert_eq!(folder(), local.parent().unwrap());
    scratch.write(".codex/config.toml", "[plugins.'shop@market']\nenabled = false");
    assert_eq!(scratch.summary(), ["codex:plugin:s Disabled Own disabled"]);
}

#[test]
fn a_linked_extension_is_read_at_its_source() {
    for name in ["gemini", "qwen"] {
        let scratch = Scratch::new();
        let entry = json!({ "command": "run", "args": ["${extensionPath}"] });
        scratch.write(&format!("../shop/{name}-extension.json"), usual(entry));
        let link = json!({ "type": "link", "source": scratch.project });
        scratch.write(&format!(".{name}/extensions/shop/.{name}-extension-install.json"), link);
        assert_eq!(scratch.summary(), [format!("{name}:plugin:s Active Own")]);
        assert_eq!(Path::new(&scratch.plan().process().unwrap().args[0]), scratch.project);
    }
}

#[test]
fn copilot_cli_starts_a_plugins_server_in_the_plugins_folder() {
    let scratch = Scratch::new();
    let manifest =
        scratch.write(".copilot/installed-plugins/market/shop/plugin.json", usual(json!({ "command": "run" })));
    let root = manifest.parent().unwrap();
    let record = |enabled| json!({ "installedPlugins": [{ "name": "shop", "cache_path": root, "enabled": enabled }] });
    scratch.write(".copilot/config.json", record(true));
    let plan = scratch.plan();
    let process = plan.process().unwrap();
    assert_eq!((process.cwd.as_path(), process.env.get("PLUGIN_ROOT")), (root, root.to_str()));
    scratch.write(".copilot/config.json", record(false));
    assert_eq!(scratch.summary(), ["copilot-cli:plugin:s Disabled Own disabled"]);
}

#[test]
fn a_workspace_file_holds_a_projects_servers() {
    let scratch = Scratch::new();
    let api = scratch.write("../shop/api/main.js", "");
    let servers = json!({ "s": { "command": "run", "args": ["${workspaceFolder}"] } });
    let workspace = json!({ "folders": [{ "path": "api" }], "settings": { "mcp": { "servers": servers } } });
    scratch.write("../shop/shop.code-workspace", workspace);
    assert_eq!(scratch.summary(), ["vscode:project:s Active Unapproved"]);
    assert_eq!(Path::new(&scratch.plan().process().unwrap().args[0]), api.parent().unwrap());
}
