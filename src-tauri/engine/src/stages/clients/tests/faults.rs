//! What each client makes of a file or an entry that is not quite right.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

use super::{Scratch, names, usual};
use crate::model::cause::StaleSetting;
use crate::model::{ClientId, Os, Query, Standing};
use crate::stages::clients::gemini;
use crate::stages::launch::Planner;

const DESKTOP: &str = ".config/Claude/claude_desktop_config.json";
const GEMINI: &str = ".gemini/settings.json";
const OPENCODE: &str = ".config/opencode/opencode.json";
const VSCODE: &str = ".config/Code/User/mcp.json";

/// What becomes of each server in the file.
fn outcome(path: &str, content: impl ToString) -> Vec<String> {
    let scratch = Scratch::on(Os::Linux);
    scratch.write(path, content);
    scratch.summary().iter().map(|line| line.split_once(' ').unwrap().1.replace(" Own", "")).collect()
}

#[test]
fn one_flaw_suits_one_client_and_stops_another() {
    let clean = format!("{:#}", usual(json!({ "command": "run" })));
    let (bom, comment, comma) = (format!("\u{feff}{clean}"), format!("// mine\n{clean}"), clean.replace("\n}", ",\n}"));
    for (path, text, expected) in [
        (".claude.json", &bom, "Active"),
        (".claude.json", &comment, "Rejected config-syntax--comment"),
        (DESKTOP, &bom, "Rejected config-bom"),
        (GEMINI, &comment, "Active"),
        (GEMINI, &comma, "Rejected config-syntax--trailing-comma"),
        (VSCODE, &comma.replace("mcpServers", "servers"), "Active"),
        (".cursor/mcp.json", &comma, "Active"),
        (".cursor/mcp.json", &clean.replace('"', "”"), "Rejected config-syntax--smart-quote"),
        (".cursor/mcp.json", &clean[..clean.len() - 20].to_owned(), "Rejected config-syntax--truncated"),
    ] {
        assert_eq!(outcome(path, text), [expected], "{path}: {text}");
    }
}

#[test]
fn a_syntax_error_gives_its_place_and_quotes_nothing() {
    let scratch = Scratch::new();
    scratch.write(GEMINI, "{\n  \"key\": \"hunter2hunter2\",\n}");
    scratch.write(".codex/config.toml", "a = 1\nkey = hunter2hunter2");
    scratch.write(".continue/config.yaml", "a: 1\nkey: *hunter2hunter2");
    for file in scratch.discover().files {
        assert_eq!(file.findings[0].place.line, Some(2));
        assert!(!format!("{file:?}").contains("hunter2"), "{file:?}");
    }
}

#[test]
fn an_empty_file_is_an_error_only_where_the_client_says_so() {
    for (path, expected) in [(".claude.json", &[][..]), (VSCODE, &[]), (GEMINI, &["config-syntax--empty"])] {
        let scratch = Scratch::on(Os::Linux);
        scratch.write(path, "\n");
        assert_eq!(names(&scratch.discover().files[0].findings), expected, "{path}");
    }
}

#[test]
fn servers_in_the_wrong_place_are_still_listed() {
    let entry = json!({ "command": "run" });
    for (path, file, expected) in [
        (VSCODE, usual(entry.clone()), "config-wrong-root-key"),
        (".claude.json", json!({ "mcpservers": { "s": entry } }), "config-wrong-root-key"),
        (DESKTOP, json!({ "mcp": { "servers": { "s": entry } } }), "config-wrong-root-key"),
        (DESKTOP, json!({ "s": entry }), "config-wrong-root-key--missing"),
        (".claude/settings.json", usual(entry.clone()), "config-wrong-file"),
        (".codex/config.json", usual(entry.clone()), "config-wrong-file"),
    ] {
        assert_eq!(outcome(path, file), [format!("Rejected {expected}")], "{path}");
    }
    assert_eq!(outcome(".codex/config.toml", "[mcpServers.s]\ncommand = 'run'"), ["Rejected config-wrong-root-key"]);
    assert_eq!(outcome(GEMINI, json!({ "mcp": { "allowed": ["s"] }, "ui": { "theme": "x" } })), [""; 0]);
}

#[test]
fn an_invalid_entry_costs_only_itself_in_claude_code() {
    for (entry, variant) in [
        (json!({ "url": "http://127.0.0.1:9" }), "missing-type"),
        (json!({ "type": "local", "command": "run" }), "unknown-type"),
        (json!({ "type": "http" }), "missing-key"),
        (json!({ "args": [] }), "missing-key"),
        (json!({ "command": ["run"] }), "not-text"),
        (json!({ "command": "run", "env": { "PORT": 80 } }), "not-text"),
        (json!({ "command": "run", "env": ["A=1"] }), "not-a-table"),
        (json!({ "command": "run", "args": "a b" }), "not-a-list"),
        (json!({ "command": "run", "timeout": "5" }), "not-a-number"),
        (json!("run"), "not-an-entry"),
    ] {
        let file = json!({ "mcpServers": { "bad": entry, "good": { "command": "run" } } });
        assert_eq!(
            outcome(".claude.json", file),
            [format!("Rejected config-entry-invalid--{variant}"), "Active".into()]
        );
    }
    assert_eq!(outcome(DESKTOP, usual(json!({ "url": "x" }))), ["Rejected config-entry-invalid--stdio-only"]);
    assert_eq!(outcome(VSCODE, json!({ "servers": { "s": { "command": "run", "env": { "PORT": 80 } } } })), ["Active"]);
}

#[test]
fn an_invalid_entry_costs_the_file_in_codex_and_opencode() {
    let neighbour = "Rejected config-entry-invalid--neighbour";
    let codex = "[mcp_servers.bad]\ncommand = 'a'\nurl = 'b'\n[mcp_servers.good]\ncommand = 'a'";
    assert_eq!(outcome(".codex/config.toml", codex), ["Rejected config-entry-invalid--forbidden-key", neighbour]);
    let opencode = json!({ "mcp": { "bad": { "command": ["a"] }, "good": { "type": "local", "command": ["a"] }, "off": { "enabled": false } } });
    assert_eq!(outcome(OPENCODE, opencode), ["Rejected config-entry-invalid--missing-type", neighbour]);
}

#[test]
fn only_the_clients_own_switch_disables() {
    let off = usual(json!({ "command": "run", "disabled": true }));
    assert_eq!(outcome(".claude.json", &off), ["Active stale-setting--ignored-key"]);
    assert_eq!(outcome(".kiro/settings/mcp.json", &off), ["Disabled disabled"]);
    for list in [json!({ "excluded": ["S"] }), json!({ "allowed": ["other"] })] {
        assert_eq!(
            outcome(GEMINI, json!({ "mcp": list, "mcpServers": { "s": { "command": "run" } } })),
            ["Disabled disabled"]
        );
    }
}

#[test]
fn geminis_old_keys_are_stale_until_their_new_place_is_set() {
    let scratch = Scratch::new();
    let file = scratch.write(
        GEMINI,
        json!({ "selectedAuthType": "x", "model": { "name": "m" }, "theme": "a", "ui": { "theme": "b" } }),
    );
    let [finding] = &scratch.discover().files[0].findings[..] else { panic!("one stale key") };
    let moved = ("selectedAuthType", "security.auth.selectedType");
    assert_eq!(finding.cause, StaleSetting::Plain { old: moved.0.into(), new: moved.1.into() }.into());
    assert_eq!(gemini::stale_settings(&scratch.machine.env), Some((file, vec![moved])));
}

/// JSON in the words of config files, in every wrong arrangement.
fn any_config() -> impl Strategy<Value = Value> {
    let keys = "command args env url type headers cwd envFile timeout transport enabled name servers cmd uses \
                requestOptions env_keys environment headersHelper";
    let texts = "|run|a b|~|~é|C:\t|%|${|${A:-|${env:}|{file:~}|${input:x}|${{ }}|$é|local|stdio|http|\0";
    let leaf = prop_oneof![
        4 => prop::sample::select(texts.split('|').collect::<Vec<_>>()).prop_map(Value::from),
        1 => prop::sample::select(vec![json!(null), json!(true), json!(-1), json!(1e300)]),
    ];
    let key = prop::sample::select(keys.split(' ').collect::<Vec<_>>());
    let value = leaf.prop_recursive(2, 8, 3, {
        let key = key.clone();
        move |inner| {
            let members = prop::collection::vec((key.clone(), inner.clone()), 0..3);
            prop_oneof![prop::collection::vec(inner, 0..3).prop_map(Value::from), members.prop_map(Value::from_iter)]
        }
    });
    let entry =
        prop_oneof![1 => value.clone(), 5 => prop::collection::vec((key, value), 0..5).prop_map(Value::from_iter)];
    entry.prop_map(|entry| {
        let roots = ["mcpServers", "servers", "mcp", "context_servers", "extensions"];
        roots.into_iter().map(|root| (root, json!({ "s": entry }))).collect()
    })
}

proptest! {
    #![proptest_config(Config { cases: 150, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_entry_is_listed_with_a_launch_or_a_reason(config in any_config()) {
        let scratch = Scratch::new();
        let file = scratch.write("any.json", config);
        for &client in ClientId::ALL {
            let query = Query { client: Some(client), config: Some(file.clone()), ..Query::default() };
            for server in scratch.discover_with(query).registrations {
                let plan = Planner::new(scratch.machine.clone()).plan(&server);
                let would_start = plan.endpoint.is_some() && server.standing == Standing::Active;
                prop_assert!(would_start || !server.findings.is_empty(), "{client}");
            }
        }
    }
}
