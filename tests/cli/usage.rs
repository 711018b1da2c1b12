//! Help, completions, and what wrong usage is told.

use serde_json::json;

use crate::sandbox::Sandbox;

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
fn completions_know_the_commands_and_the_clients() {
    let script = Sandbox::new().run(&["completions", "bash"]).stdout;
    assert!(script.contains("approve") && script.contains("lm-studio"));
}

#[test]
fn powershells_completions_survive_any_code_page() {
    let mut sandbox = Sandbox::new();
    sandbox.env.insert("TRILIGHT_LANG".into(), "ja".into());
    let script = sandbox.run(&["completions", "powershell"]).stdout;
    assert!(script.is_ascii() && script.contains("approve"));
}
