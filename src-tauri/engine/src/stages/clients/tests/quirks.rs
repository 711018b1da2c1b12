//! Where one client departs from the others in reading or launching an entry.

use serde_json::json;

use super::{Scratch, names, usual};
use crate::model::{ClientId, LimitSource, Os, Severity, Standing, Transport};

#[test]
fn visual_studios_file_is_no_other_clients_fault() {
    for os in [Os::Linux, Os::Windows] {
        let scratch = Scratch::on(os);
        scratch.write(".claude.json", "{}");
        scratch.write("../shop/shop.sln", "");
        for file in [".mcp.json", "../shop/.mcp.json", "../shop/.cursor/mcp.json"] {
            scratch.write(file, "// mine\n{ \"servers\": { \"s\": { \"command\": \"run\" } } }");
        }
        let found = scratch.discover();
        assert!(found.files.iter().flat_map(|file| &file.findings).all(|finding| finding.severity < Severity::Error));
        let readers: Vec<_> = found.registrations.iter().map(|server| server.identity.client).collect();
        assert_eq!(readers, vec![ClientId::VisualStudio; if os == Os::Windows { 2 } else { 0 }]);
    }
}

#[test]
fn claude_codes_file_is_not_visual_studios_fault() {
    let scratch = Scratch::on(Os::Windows);
    scratch.write("AppData/Local/Microsoft/VisualStudio/18.0/state", "");
    scratch.write(".mcp.json", usual(json!({ "command": "run" })));
    assert_eq!(scratch.summary(), ["claude-code:user:s Active Own"]);
}

#[test]
fn a_name_that_codex_refuses_spares_its_neighbours() {
    let scratch = Scratch::new();
    scratch
        .write(".codex/config.toml", "[mcp_servers.'在庫']\ncommand = 'run'\n[mcp_servers.'a.b/c']\ncommand = 'run'");
    let expected = ["codex:user:在庫 Rejected Own config-entry-invalid--refused-name", "codex:user:a.b/c Active Own"];
    assert_eq!(scratch.summary(), expected);
}

#[test]
fn a_servers_name_is_counted_in_characters() {
    let scratch = Scratch::new();
    scratch.write(".cursor/mcp.json", json!({ "mcpServers": { "在庫管理サーバー": { "command": "run" } } }));
    assert_eq!(scratch.plan().tolerance.longest_tool_name, Some(52));
}

#[test]
fn goose_fills_an_address_from_the_entrys_variables_alone() {
    let mut scratch = Scratch::on(Os::Linux);
    scratch.set("NAMED", "n");
    scratch.set("OTHER", "o");
    let entry = json!({
        "type": "streamable_http", "uri": "https://shop.test/${OWN}/$NAMED/${OTHER}", "envs": { "OWN": "w" },
        "env_keys": ["NAMED"],
    });
    scratch.write(".config/goose/config.yaml", json!({ "extensions": { "s": entry } }));
    assert_eq!(scratch.plan().remote().unwrap().url, "https://shop.test/w/n/${OTHER}");
}

#[test]
fn vscode_unwraps_an_older_entry_and_tries_http_first() {
    let scratch = Scratch::on(Os::Linux);
    let entry = json!({ "version": "1", "config": { "type": "sse", "url": "https://shop.test/sse" } });
    scratch.write(".config/Code/User/mcp.json", json!({ "servers": { "s": entry } }));
    let plan = scratch.plan();
    assert!(plan.remote().is_some_and(|remote| remote.transport == Transport::Http && remote.falls_back_to_sse));
}

#[test]
fn each_kind_of_entry_gets_its_own_limit() {
    const ROO: &str = ".config/Code/User/globalStorage/rooveterinaryinc.roo-cline/settings/mcp_settings.json";
    const KILO: &str = ".config/Code/User/globalStorage/kilocode.kilo-code/settings/mcp_settings.json";
    let url = "https://shop.test/";
    for (file, entry, ms, is_assumed) in [
        (".qwen/settings.json", json!({ "command": "run", "timeout": 5 }), 30_000, false),
        (".qwen/settings.json", json!({ "httpUrl": url }), 5000, false),
        (".qwen/settings.json", json!({ "httpUrl": url, "discoveryTimeoutMs": 9000 }), 9000, false),
        (".cline/data/settings/cline_mcp_settings.json", json!({ "command": "run", "timeout": "120" }), 60_000, false),
        (ROO, json!({ "command": "run", "timeout": 5 }), 60_000, false),
        (KILO, json!({ "command": "run", "timeout": 60 }), 30_000, false),
        (".factory/mcp.json", json!({ "type": "http", "url": url }), 60_000, true),
        (
            ".config/Trae/User/mcp.json",
            json!({ "command": "run", "env": { "START_MCP_TIMEOUT_MS": "900" } }),
            900,
            true,
        ),
    ] {
        let scratch = Scratch::on(Os::Linux);
        scratch.write(file, usual(entry));
        let limit = scratch.plan().limit;
        assert_eq!(scratch.server().standing, Standing::Active, "{file}");
        assert_eq!((limit.ms, limit.source == LimitSource::Assumed), (Some(ms), is_assumed), "{file}");
    }
}

#[test]
fn crush_expands_as_a_shell_but_no_command_is_run() {
    let mut scratch = Scratch::new();
    scratch.set("ZONE", "eu");
    let entry = json!({ "type": "stdio", "command": "run", "args": ["$ZONE", "${NONE:-us}", "$(cat key)"] });
    scratch.write(".config/crush/crush.json", json!({ "mcp": { "s": entry } }));
    let plan = scratch.plan();
    assert_eq!(plan.process().unwrap().args, ["eu", "us", "$(cat key)"]);
    assert_eq!((plan.unknowns, plan.limit.ms), (vec!["$(cat key)".to_owned()], Some(10_000)));
}

#[test]
fn an_unset_variable_voids_warps_whole_file() {
    let mut scratch = Scratch::new();
    let servers = json!({ "a": { "command": "run", "args": ["${ZONE}"] }, "b": { "command": "run" } });
    scratch.write(".warp/.mcp.json", json!({ "servers": servers }));
    assert_eq!(scratch.summary()[1], "warp:user:b Rejected Own unset-variable--voids-file");
    scratch.set("ZONE", "eu");
    assert_eq!(scratch.summary(), ["warp:user:a Active Own", "warp:user:b Active Own"]);
}

#[test]
fn amazon_qs_own_environment_beats_the_entrys() {
    let mut scratch = Scratch::new();
    scratch.set("ZONE", "eu");
    let entry = json!({ "command": "run", "args": ["${env:ZONE}"], "env": { "ZONE": "us", "AREA": "${env:ZONE}" } });
    scratch.write(".aws/amazonq/cli-agents/buyer.json", usual(entry));
    let plan = scratch.plan();
    let process = plan.process().unwrap();
    assert_eq!([process.env.get("ZONE"), process.env.get("AREA")], [Some("eu"); 2]);
    assert_eq!(process.args, ["${env:ZONE}"]);
    assert!(names(&plan.findings).contains(&"stale-setting--ignored-variable".to_owned()));
}

#[test]
fn a_reference_that_an_unknown_client_may_expand_excuses_a_failure() {
    let scratch = Scratch::new();
    scratch.write(".junie/mcp/mcp.json", usual(json!({ "command": "run", "env": { "KEY": "${SHOP_KEY}" } })));
    assert_eq!(scratch.plan().unknowns, ["${SHOP_KEY}"]);
}

#[test]
fn droids_user_entry_beats_a_projects() {
    let scratch = Scratch::new();
    for file in [".factory/mcp.json", "../shop/.factory/mcp.json"] {
        scratch.write(file, usual(json!({ "command": "run" })));
    }
    assert_eq!(scratch.summary(), ["droid:project:s Shadowed Unapproved shadowed", "droid:user:s Active Own"]);
}

#[test]
fn kilo_prefers_its_newer_files_and_refuses_a_projects_variables() {
    let scratch = Scratch::new();
    scratch.write("../shop/.kilocode/mcp.json", usual(json!({ "command": "older" })));
    assert_eq!(scratch.summary(), ["kilo:project:s Active Unapproved"]);
    scratch.write("../shop/kilo.json", json!({ "mcp": { "s": { "type": "local", "command": ["run", "{env:KEY}"] } } }));
    assert_eq!(scratch.summary(), ["kilo:project:s Rejected Unapproved config-entry-invalid--project-variable"]);
}

#[test]
fn qwen_takes_a_url_for_sse_and_excludes_servers_by_wildcard() {
    let scratch = Scratch::new();
    let servers = json!({ "old-shop": { "command": "run" }, "web": { "url": "https://shop.test/" } });
    scratch.write(".qwen/settings.json", json!({ "mcp": { "excluded": ["old-*"] }, "mcpServers": servers }));
    assert_eq!(scratch.summary(), ["qwen:user:old-shop Disabled Own disabled", "qwen:user:web Active Own"]);
    assert_eq!(scratch.server().definition.transport, Transport::Sse);
}
