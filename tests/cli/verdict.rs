//! One status for each server, which the report, the exit status and the metrics all give.

use serde_json::{Value, json};

use crate::repairs::{data, fix};
use crate::sandbox::{Run, Sandbox, free_port, tool, with};
use crate::watch::{Watch, metrics_page};

pub fn failing(text: &str) -> Value {
    json!({ "answer": { "text": text, "isError": true } })
}

/// One server of each status, named after it.
pub fn one_of_each(sandbox: &Sandbox) {
    sandbox.register(json!({
        "proven": sandbox.server("proven", json!({})),
        "unproven": sandbox.server("unproven", json!({ "tools": [tool("refund", false)] })),
        "at-risk": sandbox.server("at-risk", failing("401 Unauthorized: invalid API key")),
        "broken": sandbox.server("broken", failing("spawn absent-tool ENOENT")),
    }));
    let off = with(sandbox.server("off", json!({})), json!({ "disabled": true }));
    sandbox.write_json(".kiro/settings/mcp.json", json!({ "mcpServers": { "off": off } }));
}

/// Runs the `command` of the finding with this code, with more words after it.
#[track_caller]
pub fn follow(sandbox: &Sandbox, holder: &Value, code: &str, more: &[&str]) -> Run {
    let finding = holder["findings"].as_array().unwrap().iter().find(|finding| finding["code"] == code);
    let command = finding.and_then(|finding| finding["command"].as_array());
    let command = command.unwrap_or_else(|| panic!("no command for {code} in {holder:#}"));
    let words: Vec<_> = command.iter().map(|word| word.as_str().unwrap()).collect();
    assert_eq!(words[0], "trilight");
    sandbox.run(&[&words[1..], more].concat())
}

#[test]
fn status_gives_what_check_gave_and_launches_nothing() {
    let sandbox = Sandbox::new();
    one_of_each(&sandbox);
    let checked = sandbox.check(&[]);
    let stored = sandbox.report("status", &[]);
    for report in [&checked, &stored] {
        assert_eq!(report.0["summary"], json!({ "broken": 1, "at-risk": 1, "unproven": 1, "proven": 1, "off": 1 }));
        report.servers().iter().for_each(|server| assert_eq!(server["status"], server["name"]));
    }
    for field in ["findings", "tools", "called", "handshake_ms"] {
        assert_eq!(stored.server("broken")[field], checked.server("broken")[field], "{field}");
    }
    assert!(sandbox.run(&["status"]).stdout.contains("These results are stored ones"));
    assert_eq!(sandbox.events("broken", "start").len(), 1);
    assert_eq!(sandbox.run(&["status", "absent"]).code, 2);
}

#[test]
fn a_refusal_by_the_service_fails_only_a_strict_run() {
    for refusal in ["401 Unauthorized: invalid API key", "429 Too Many Requests", "You exceeded your current quota"] {
        let sandbox = Sandbox::new();
        sandbox.register(json!({ "s": sandbox.server("s", failing(refusal)) }));
        assert_eq!(sandbox.check(&[]).expect("s", "pass pass pass", &[])["status"], "at-risk");
        assert_eq!(["check", "status"].map(|verb| sandbox.run(&[verb, "--strict"]).code), [1, 1], "{refusal}");
    }
}

#[test]
fn a_strict_status_fails_for_a_server_that_was_never_probed() {
    let sandbox = Sandbox::new();
    sandbox.register(json!({ "old": sandbox.server("old", json!({})), "new": sandbox.server("new", json!({})) }));
    assert_eq!(sandbox.run(&["list", "--strict"]).code, 0);
    assert_eq!(sandbox.run(&["check", "new", "--no-call", "--strict"]).code, 0);
    assert_eq!(sandbox.run(&["status", "new", "--strict"]).code, 0);
    assert_eq!(sandbox.run(&["status"]).code, 0);
    assert_eq!(sandbox.run(&["status", "--strict"]).code, 1);
}

#[test]
fn a_dead_key_shows_in_the_status_metric() {
    let sandbox = Sandbox::new();
    sandbox.register(json!({ "s": sandbox.server("s", failing("401 Unauthorized: invalid API key")) }));
    let address = format!("127.0.0.1:{}", free_port());
    let watch = Watch::start(&sandbox, &["--metrics", &address]);
    assert_eq!(watch.next()["status"], "at-risk");
    let page = metrics_page(&address);
    let raised: Vec<_> =
        page.lines().filter(|line| line.starts_with("trilight_status{") && line.ends_with(" 1")).collect();
    assert!(matches!(raised[..], [line] if line.contains(r#"status="at-risk""#)), "{page}");
}

#[test]
fn the_command_to_approve_runs_as_given_whatever_the_name() {
    let sandbox = Sandbox::new();
    let name = "--json; 売上 $(x)";
    let servers = json!({ "mcpServers": { name: sandbox.server("s", json!({})) } });
    sandbox.write_json(sandbox.project.join(".cursor/mcp.json"), servers);
    let here = ["--project", sandbox.project.to_str().unwrap(), "--client", "cursor"];
    assert_eq!(follow(&sandbox, sandbox.check(&here).server(name), "needs-approval", &[]).code, 0);
    sandbox.check(&here).expect(name, "pass pass pass", &[]);
}

#[test]
fn the_command_to_repair_names_the_file_and_says_no_yes() {
    let sandbox = Sandbox::new();
    let faulty = format!(r#"{{ "mcpServers": {{ "s": {}, }} }}"#, sandbox.server("s", json!({})));
    let config = sandbox.write("elsewhere/servers.json", &faulty);
    let named = ["--config", config.to_str().unwrap(), "--client", "claude-desktop"];
    let report = sandbox.check(&named);
    follow(&sandbox, report.server("s"), "config-syntax", &[]);
    assert_eq!(std::fs::read_to_string(&config).unwrap(), faulty);
    assert_eq!(follow(&sandbox, &report.0["files"][0], "config-syntax", &["--yes"]).code, 0);
    sandbox.check(&named).expect("s", "pass pass pass", &[]);
}

#[test]
fn one_repair_is_applied_by_its_id() {
    let sandbox = Sandbox::new();
    let faulty = |name: &str| format!(r#"{{ "mcpServers": {{ "{name}": {}, }} }}"#, sandbox.server(name, json!({})));
    let first = sandbox.write(".gemini/settings.json", faulty("first"));
    sandbox.write(".claude.json", faulty("second"));
    let (_, shown) = fix(&sandbox, &[]);
    assert_eq!(shown.len(), 2);
    let wanted = shown.iter().find(|repair| repair["file"].as_str().unwrap().contains("gemini")).unwrap();
    let id = wanted["id"].as_str().unwrap();
    assert!(sandbox.run(&["fix"]).stdout.contains(&format!("--id {id}")));

    let (_, applied) = fix(&sandbox, &["--id", id, "--yes"]);
    assert!(matches!(&applied[..], [only] if only["outcome"]["done"] == true), "{applied:#?}");
    assert!(data(&first)["mcpServers"]["first"].is_object());
    assert_eq!(fix(&sandbox, &[]).1.len(), 1);

    let again = sandbox.run(&["fix", "--id", id, "--yes"]);
    assert!(again.code == 2 && again.stderr.contains("no repair has the id"), "{again:?}");
}

#[test]
fn set_and_settings_print_json() {
    let sandbox = Sandbox::new();
    sandbox.register(json!({ "s": sandbox.server("s", json!({})) }));
    let printed = |args: &[&str]| serde_json::from_str::<Value>(&sandbox.run(args).stdout).unwrap();
    let monitoring = printed(&["set", "s", "--mode", "when-idle", "--daily-calls", "3", "--json"]);
    assert_eq!((&monitoring["mode"], &monitoring["daily_call_cap"]), (&json!("when-idle"), &json!(3)));
    assert_eq!(printed(&["settings", "--paused", "true", "--json"])["paused"], true);
}
