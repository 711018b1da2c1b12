//! What a person or a script sees: help, tables, exit statuses, the JSON's shape.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, codes, tool};

fn commands(sandbox: &Sandbox) -> Vec<String> {
    let help = sandbox.run(&["--help"]).stdout;
    let listed = help.split("\n\n").find(|part| part.starts_with("Commands:")).unwrap().lines().skip(1);
    listed.filter_map(|line| line.split_whitespace().next()).map(str::to_owned).collect()
}

#[test]
fn every_command_has_help_with_examples_in_both_languages() {
    let mut sandbox = Sandbox::new();
    let commands = commands(&sandbox);
    let all_help = |sandbox: &Sandbox| -> Vec<String> {
        commands.iter().map(|name| sandbox.run(&[name, "--help"]).stdout).collect()
    };
    let english = [vec![sandbox.run(&["--help"]).stdout], all_help(&sandbox)].concat();
    insta::assert_snapshot!("help", english.join("\n").replace("trilight.exe", "trilight"));
    sandbox.env.insert("LANG".into(), "ja_JP.UTF-8".into());
    assert!(all_help(&sandbox).iter().all(|help| help.contains("使用例:") && help.contains("trilight ")));
    let japanese = all_help(&sandbox).concat() + &sandbox.run(&["--help"]).stdout;
    for word in ["Usage", "Options", "Arguments", "Commands", "Print", "possible values", "default:"] {
        assert!(!japanese.contains(word), "{word} in {japanese}");
    }
}

#[test]
fn wrong_usage_is_told_in_the_language_of_the_settings() {
    let sandbox = Sandbox::new();
    sandbox.run(&["settings", "--language", "ja"]);
    for (args, parts) in [
        (&["chek"][..], ["というコマンドはありません", "check"]),
        (&["check", "--verbos"], ["指定できません", "--verbose"]),
        (&["bundle"], ["指定が必要です", "--out"]),
        (&["check", "--json", "--json"], ["1 回だけ", "--json"]),
        (&["check", "--no-call", "--call", "x"], ["同時に", "--call"]),
        (&["check", "--wait"], ["値が必要です", "--wait"]),
        (&["check", "--wait", "x"], ["秒数", "--wait"]),
        (&["list", "--client", "cursr"], ["指定できる値", "候補: cursor"]),
    ] {
        let run = sandbox.run(args);
        assert!(run.code == 2 && parts.iter().all(|part| run.stderr.contains(part)), "{args:?}: {run:?}");
    }
}

#[test]
fn a_misspelt_name_is_answered_with_those_like_it() {
    let sandbox = Sandbox::new();
    sandbox.register(json!({ "gemini": { "command": "absent" }, "files": { "command": "absent" } }));
    let said = sandbox.run(&["check", "gemni"]).stderr;
    assert!(said.contains("claude-code:user:gemini") && !said.contains("files"), "{said}");
}

#[test]
fn the_table_puts_the_worst_first_and_gives_cause_evidence_and_next_step() {
    let sandbox = Sandbox::new();
    let broken = sandbox.server("wrapper", json!({ "answer": { "run": "absent-tool" } }));
    sandbox.register(json!({ "fine": sandbox.server("fine", json!({})), "wrapper": broken }));
    let run = sandbox.run(&["check"]);
    let lines: Vec<_> = run.stdout.lines().collect();
    assert!(lines[1].starts_with("wrapper") && lines[1].contains("✗ FAIL") && lines[2].starts_with("fine"), "{run:?}");
    for part in ["cannot start", "│ spawnSync absent-tool ENOENT", "→ ", "1 server broken · 1 proven"] {
        assert!(run.stdout.contains(part), "{part} in {run:?}");
    }
    assert!(!run.stdout.contains('\x1b') && run.stderr.is_empty(), "a pipe gets no colour and no progress");
}

#[test]
fn colour_can_be_forced_and_no_color_wins() {
    let mut sandbox = Sandbox::new();
    sandbox.register(json!({ "s": { "command": "absent" } }));
    sandbox.env.insert("CLICOLOR_FORCE".into(), "1".into());
    assert!(sandbox.run(&["list"]).stdout.contains("\x1b["));
    sandbox.env.insert("NO_COLOR".into(), "1".into());
    assert!(!sandbox.run(&["list"]).stdout.contains('\x1b'));
}

#[test]
fn text_from_a_config_or_a_server_cannot_steer_the_terminal() {
    let mut sandbox = Sandbox::new();
    sandbox.env.insert("CLICOLOR_FORCE".into(), "1".into());
    let hostile = "x\x1b]0;owned\x07\x1b[2J\u{9b}";
    sandbox.register(json!({ hostile: sandbox.server("s", json!({ "stderr": hostile, "exitCode": 1 })) }));
    for args in [&["list"][..], &["check", "--verbose"], &["history", hostile], &["check", "absent"]] {
        let run = sandbox.run(args);
        assert!(
            !["\x1b]", "\x07", "\x1b[2J", "\u{9b}"]
                .iter()
                .any(|code| (run.stdout.clone() + &run.stderr).contains(code)),
            "{run:?}"
        );
    }
}

#[test]
fn japanese_changes_the_words_and_nothing_else() {
    let mut sandbox = Sandbox::new();
    sandbox.register(json!({ "s": { "command": "absent" } }));
    sandbox.env.insert("LANG".into(), "ja_JP.UTF-8".into());
    let report = sandbox.check(&[]);
    let server = report.expect("s", "fail skipped skipped", &["command-not-found"]);
    assert!(!server["findings"][0]["message"].as_str().unwrap().is_ascii());
}

#[test]
fn strict_also_fails_on_doubt_and_on_nothing() {
    let sandbox = Sandbox::new();
    let codes = || [&["check"][..], &["check", "--strict"]].map(|args| sandbox.run(args).code);
    assert_eq!(codes(), [0, 1]);
    sandbox.register(json!({ "s": sandbox.server("s", json!({ "tools": [tool("ask", false)] })) }));
    assert_eq!(codes(), [0, 1]);
    sandbox.register(json!({ "s": sandbox.server("s", json!({})) }));
    assert_eq!(codes(), [0, 0]);
}

#[test]
fn wrong_usage_exits_2_and_names_the_cause() {
    let sandbox = Sandbox::new();
    let servers = json!({ "s": { "command": "absent" } });
    sandbox.register(servers.clone());
    sandbox.write_json(".cursor/mcp.json", json!({ "mcpServers": servers }));
    for (args, cause) in [
        (&["check", "typo"][..], "typo"),
        (&["history", "s"], "cursor:user:s"),
        (&["check", "s", "--call", "x", "--save"], "claude-code:user:s"),
        (&["check", "--config", "missing.json"], "missing.json"),
        (&["list", "--project", "nowhere"], "nowhere"),
        (&["list", "--client", "emacs"], "claude-desktop"),
        (&["check", "s", "--call", "x", "--args", "[1]"], "--args"),
        (&["check", "--wait", "0"], "seconds"),
    ] {
        let run = sandbox.run(args);
        assert!(run.code == 2 && run.stderr.contains(cause) && run.stdout.is_empty(), "{args:?}: {run:?}");
    }
}

#[test]
fn list_notes_a_download_without_launching() {
    let sandbox = Sandbox::new();
    sandbox.register(json!({ "s": { "command": "npx", "args": ["-y", "demo-server"] } }));
    sandbox.report("list", &[]).expect("s", "skipped skipped skipped", &["downloads-on-start"]);
}

#[test]
fn with_no_servers_it_says_where_it_looked() {
    let [brief, whole] = [&["list"][..], &["list", "--verbose"]].map(|args| Sandbox::new().run(args).stdout);
    assert!(brief.contains(".claude.json") && brief.contains("LM Studio") && brief.lines().count() < 20, "{brief}");
    assert!(whole.contains(".mcp.json"), "{whole}");
}

#[test]
fn the_published_schema_is_current_and_fits_a_real_report() {
    let sandbox = Sandbox::new();
    let schema: Value = serde_json::from_str(&sandbox.run(&["schema"]).stdout).unwrap();
    let published: Value = serde_json::from_str(include_str!("../../docs/report.schema.json")).unwrap();
    assert!(schema == published, "run: trilight schema > docs/report.schema.json");

    sandbox.register(json!({ "s": sandbox.server("s", json!({})), "broken": { "command": "absent" }, "invalid": {} }));
    let validator = jsonschema::validator_for(&schema).unwrap();
    for report in [sandbox.check(&["--verbose"]), sandbox.report("list", &[])] {
        validator.validate(&report.0).unwrap();
    }
    assert!(!validator.is_valid(&json!({ "schema": 1, "files": [], "servers": [{}], "warnings": [] })));
}

#[test]
fn completions_know_the_commands_and_the_clients() {
    let script = Sandbox::new().run(&["completions", "bash"]).stdout;
    assert!(script.contains("approve") && script.contains("lm-studio"));
}

#[test]
fn list_notices_a_key_that_was_pasted_from_a_readme() {
    let sandbox = Sandbox::new();
    let entry = |key| json!({ "command": "demo-server", "env": { "API_TOKEN": key } });
    sandbox.register(json!({ "pasted": entry("<YOUR_TOKEN>"), "filled": entry("q8Zk2mV0xw") }));
    let report = sandbox.report("list", &[]);
    assert_eq!(["pasted", "filled"].map(|name| codes(report.server(name))), [vec!["empty-secret"], vec![]]);
}
