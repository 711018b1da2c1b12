//! How each client lets the user block a server's tools.

use serde_json::{Value, json};

use super::Scratch;

/// Those of the tools `a` and `b` that the last server is left with.
fn left(scratch: &Scratch) -> String {
    let filter = scratch.plan().tool_filter;
    ["a", "b"].into_iter().filter(|tool| !filter.blocks(tool)).collect()
}

#[test]
fn an_entrys_own_lists_are_read_by_its_clients_rules() {
    const GEMINI: &str = ".gemini/settings.json";
    const COPILOT: &str = ".copilot/mcp-config.json";
    const DROID: &str = ".factory/mcp.json";
    const GOOSE: &str = ".config/goose/config.yaml";
    const CRUSH: &str = ".config/crush/crush.json";
    for (file, root, lists, expected) in [
        (GEMINI, "mcpServers", json!({ "includeTools": ["a(x)"] }), "a"),
        (GEMINI, "mcpServers", json!({ "includeTools": [] }), ""),
        (".qwen/settings.json", "mcpServers", json!({ "includeTools": ["a", "b"], "excludeTools": ["a"] }), "b"),
        (COPILOT, "mcpServers", json!({ "tools": ["*"] }), "ab"),
        (COPILOT, "mcpServers", json!({ "tools": ["b"] }), "b"),
        (DROID, "mcpServers", json!({ "enabledTools": [], "disabledTools": ["a"] }), "b"),
        (GOOSE, "extensions", json!({ "available_tools": [] }), "ab"),
        (GOOSE, "extensions", json!({ "available_tools": ["a"] }), "a"),
        (CRUSH, "mcp", json!({ "enabled_tools": ["a", "b"], "disabled_tools": ["b"] }), "a"),
        (".kiro/settings/mcp.json", "mcpServers", json!({ "disabledTools": ["a"] }), "b"),
        (".codeium/windsurf/mcp_config.json", "mcpServers", json!({ "disabledTools": ["a"] }), "b"),
        (".cline/data/settings/cline_mcp_settings.json", "mcpServers", json!({ "disabledTools": ["a"] }), "ab"),
    ] {
        let scratch = Scratch::on(crate::model::Os::Linux);
        let mut entry = json!({ "type": "stdio", "command": "run", "cmd": "run" });
        entry.as_object_mut().unwrap().extend(lists.as_object().cloned().unwrap());
        scratch.write(file, json!({ root: { "s": entry } }));
        assert_eq!(left(&scratch), expected, "{file}: {lists}");
    }
}

#[test]
fn claude_code_denies_tools_in_any_settings_file() {
    let denying = |file: &str, rule: &str| {
        let mut scratch = Scratch::new();
        scratch.machine.cwd = scratch.project.clone();
        scratch.write(".claude.json", json!({ "mcpServers": { "shop": { "command": "run" } } }));
        scratch.write(file, json!({ "permissions": { "deny": ["Bash(rm *)", rule] } }));
        left(&scratch)
    };
    for rule in ["mcp__shop", "mcp__shop__*", "mcp__*"] {
        assert_eq!(denying(".claude/settings.json", rule), "", "{rule}");
    }
    for rule in ["mcp__sho", "mcp__shop2", "mcp__shop2__a"] {
        assert_eq!(denying(".claude/settings.json", rule), "ab", "{rule}");
    }
    assert_eq!(denying("../shop/.claude/settings.local.json", "mcp__shop__a"), "b");
}

#[test]
fn opencode_blocks_what_no_agent_may_use() {
    let with = |mut settings: Value| {
        let scratch = Scratch::new();
        settings["mcp"] = json!({ "shop": { "type": "local", "command": ["run"] } });
        scratch.write(".config/opencode/opencode.json", settings);
        left(&scratch)
    };
    assert_eq!(with(json!({ "permission": { "shop_*": "deny", "shop_a": "ask" } })), "a");
    assert_eq!(
        with(json!({ "tools": { "shop*": false }, "agent": { "buyer": { "tools": { "shop_b": true } } } })),
        "b"
    );
}
