//! The third light without a recipe: the guess behind one yes, `prove`, and what a saved call may do.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, lights, tool, with};

fn shop() -> Value {
    let names = ["empty_cart", "list_secrets", "get_mcp_version", "get_status", "list_orders", "whoami"];
    json!({ "tools": names.map(|name| tool(name, false)), "answer": { "text": r#"{"name":"mika","orders":3}"# } })
}

fn called(sandbox: &Sandbox, name: &str) -> Vec<Value> {
    sandbox.events(name, "tools/call").iter().map(|call| call["params"]["name"].clone()).collect()
}

fn source(server: &Value) -> &Value {
    &server["layers"]["call"]["source"]
}

fn register_in_gemini(sandbox: &Sandbox, servers: Value) {
    sandbox.write_json(".gemini/settings.json", json!({ "mcpServers": servers }));
}

#[test]
fn a_remote_guess_is_suggested_and_waits_for_a_yes() {
    let sandbox = Sandbox::new();
    sandbox.register(json!({ "s": sandbox.server("s", shop()) }));
    let report = sandbox.check(&[]);
    let suggested = ["whoami", "list_orders", "get_status"].map(|tool| json!({ "tool": tool, "cost": "remote" }));
    assert_eq!(report.expect("s", "pass pass unproven", &["no-safe-call"])["suggestions"], json!(suggested));
    assert!(called(&sandbox, "s").is_empty());

    let report = sandbox.check(&["--allow", "remote"]);
    let server = report.expect("s", "pass pass pass", &[]);
    assert_eq!((source(server), &server["suggestions"]), (&json!("guess"), &json!([])));
    assert_eq!(called(&sandbox, "s"), ["whoami"]);
    let history: Value = serde_json::from_str(&sandbox.run(&["history", "s", "--json"]).stdout).unwrap();
    assert_eq!(source(&history["probes"][1]), "guess");
}

#[test]
fn the_yes_for_every_server_can_be_taken_back() {
    let sandbox = Sandbox::new();
    sandbox.register(json!({ "s": sandbox.server("s", shop()) }));
    assert_eq!(sandbox.run(&["settings", "--allow", "remote"]).code, 0);
    sandbox.check(&[]).expect("s", "pass pass pass", &[]);
    assert_eq!(sandbox.run(&["settings", "--deny", "remote"]).code, 0);
    sandbox.check(&[]).expect("s", "pass pass unproven", &["no-safe-call"]);
    assert_eq!(called(&sandbox, "s").len(), 1);
}

#[test]
fn prove_shows_the_calls_and_makes_them_only_after_a_yes() {
    let sandbox = Sandbox::new();
    let broken = with(shop(), json!({ "answer": { "run": "shopctl" } }));
    sandbox.register(json!({ "good": sandbox.server("good", shop()), "bad": sandbox.server("bad", broken) }));
    let shown = sandbox.run(&["prove"]);
    assert!(shown.stdout.contains("2 servers can be proven") && shown.stdout.contains("whoami"), "{shown:?}");
    assert!(shown.code == 0 && called(&sandbox, "good").is_empty());

    let made = sandbox.run(&["prove", "--yes"]);
    assert!(made.code == 1 && made.stdout.contains("cannot start `shopctl`"), "{made:?}");
    let report = sandbox.check(&[]);
    assert_eq!(source(report.expect("good", "pass pass pass", &[])), "saved");
    report.expect("bad", "pass pass fail", &["inner-program-missing"]);
    assert!(sandbox.run(&["prove", "good"]).stdout.contains("no call to offer"));
}

#[test]
fn a_call_that_tells_nothing_is_not_saved_and_the_next_is_offered() {
    let sandbox = Sandbox::new();
    let answers = json!({ "answers": { "whoami": { "text": "Missing required argument: realm", "isError": true } } });
    sandbox.register(json!({ "s": sandbox.server("s", with(shop(), answers)) }));
    for outcome in ["unproven", "proven"] {
        assert_eq!(sandbox.report("prove", &["--yes"]).0["proof"][outcome], 1);
    }
    sandbox.check(&[]).expect("s", "pass pass pass", &[]);
    assert_eq!(called(&sandbox, "s"), ["whoami", "list_orders", "list_orders"]);
}

#[test]
fn a_call_that_opens_a_browser_needs_a_yes_of_its_own() {
    let sandbox = Sandbox::new();
    let tools = ["list_tabs", "navigate", "take_screenshot"].map(|name| tool(name, false));
    sandbox.register(json!({ "s": sandbox.server("s", with(shop(), json!({ "tools": tools }))) }));
    assert!(sandbox.run(&["prove", "--yes"]).stdout.contains("--allow browser"));
    sandbox.check(&["--allow", "remote"]).expect("s", "pass pass unproven", &[]);
    assert!(called(&sandbox, "s").is_empty());
    sandbox.run(&["prove", "--yes", "--allow", "browser"]);
    assert_eq!(called(&sandbox, "s"), ["list_tabs"]);
}

#[test]
fn the_servers_own_version_proves_nothing() {
    let sandbox = Sandbox::new();
    let script = with(shop(), json!({ "tools": [tool("get_mcp_version", true)] }));
    sandbox.register(json!({ "s": sandbox.server("s", script) }));
    assert_eq!(sandbox.check(&[]).expect("s", "pass pass unproven", &["no-safe-call"])["suggestions"], json!([]));
}

#[test]
fn a_guess_that_never_reaches_the_service_in_the_launch_proves_nothing() {
    let sandbox = Sandbox::new();
    let entry = with(sandbox.server("s", shop()), json!({ "env": { "SHOP_URL": "http://127.0.0.1:9" } }));
    sandbox.register(json!({ "s": entry }));
    let report = sandbox.check(&["--allow", "remote"]);
    report.expect("s", "pass pass unproven", &["no-safe-call"]);
    assert_eq!(called(&sandbox, "s"), ["whoami", "list_orders", "get_status"]);
}

#[test]
fn a_guess_that_is_a_dead_end_gives_way_to_the_next_and_is_remembered() {
    for refusal in ["Missing required argument: realm", "The ADMIN_TOKEN environment variable is required"] {
        let sandbox = Sandbox::new();
        assert_eq!(sandbox.run(&["settings", "--observer", "false"]).code, 0);
        let answers = json!({ "answers": { "whoami": { "text": refusal, "isError": true } } });
        let entry = with(sandbox.server("s", with(shop(), answers)), json!({ "env": { "SHOP": "tea" } }));
        sandbox.register(json!({ "s": entry }));
        for _ in 0..2 {
            sandbox.check(&["--allow", "remote"]).expect("s", "pass pass pass", &[]);
        }
        assert_eq!(called(&sandbox, "s"), ["whoami", "list_orders", "list_orders"]);
    }
}

#[test]
fn a_guess_that_shows_a_fault_is_the_only_call() {
    let sandbox = Sandbox::new();
    let answer = json!({ "answer": { "text": "The SHOP_TOKEN environment variable is required", "isError": true } });
    sandbox.register(json!({ "s": sandbox.server("s", with(shop(), answer)) }));
    sandbox.check(&["--allow", "remote"]).expect("s", "pass pass fail", &["env-missing"]);
    assert_eq!(called(&sandbox, "s"), ["whoami"]);
}

#[test]
fn a_guess_does_not_hide_a_program_that_is_missing() {
    let sandbox = Sandbox::new();
    let mut entry = sandbox.server("s", shop());
    let source = format!(
        "const {{ spawn }} = require('node:child_process');\nconst order = () => spawn('shopctl', ['order']);\nrequire({});",
        entry["args"][0]
    );
    entry["args"][0] = json!(sandbox.write("wrapper/server.cjs", source));
    sandbox.register(json!({ "s": entry }));
    sandbox.check(&["--allow", "remote"]).expect("s", "pass pass unproven", &["inner-program-suspect"]);
}

#[test]
fn a_saved_call_holds_for_the_same_launch_in_every_client_and_for_no_other() {
    let sandbox = Sandbox::new();
    let entry = sandbox.server("s", shop());
    sandbox.register(json!({ "s": entry }));
    sandbox.check(&["s", "--call", "list_orders", "--save"]);

    let elsewhere = with(entry.clone(), json!({ "env": { "SHOP": "production" } }));
    register_in_gemini(&sandbox, json!({ "twin": entry, "other": elsewhere }));
    let report = sandbox.check(&["--client", "gemini"]);
    assert_eq!(report.expect("twin", "pass pass pass", &[])["called"], "list_orders");
    report.expect("other", "pass pass unproven", &[]);

    sandbox.check(&["twin", "--call", "get_status", "--save"]);
    assert_eq!(sandbox.check(&["s"]).server("s")["called"], "get_status");
    assert_eq!(sandbox.run(&["set", "s", "--forget-check"]).code, 0);
    assert!(sandbox.check(&[]).servers().iter().all(|server| lights(server) == "pass pass unproven"));
}

#[test]
fn a_saved_yes_holds_for_the_same_launch_in_every_client() {
    let sandbox = Sandbox::new();
    let entry = sandbox.server("s", shop());
    sandbox.register(json!({ "s": entry }));
    register_in_gemini(&sandbox, json!({ "twin": entry }));
    sandbox.check(&["s", "--allow", "remote", "--save"]);
    assert_eq!(source(sandbox.check(&["twin"]).expect("twin", "pass pass pass", &[])), "guess");
}

#[test]
fn a_saved_call_waits_once_its_tool_may_do_more() {
    let sandbox = Sandbox::new();
    let script = |hints| with(shop(), json!({ "tools": [with(tool("tidy", false), json!({ "annotations": hints }))] }));
    sandbox.register(json!({ "s": sandbox.server("s", script(json!({}))) }));
    sandbox.check(&["s", "--call", "tidy", "--save"]).expect("s", "pass pass pass", &[]);

    sandbox.server("s", script(json!({ "destructiveHint": true })));
    for _ in 0..2 {
        sandbox.check(&[]).expect("s", "pass pass unproven", &["no-safe-call"]);
    }
    assert_eq!(called(&sandbox, "s").len(), 1);

    sandbox.check(&["s", "--call", "tidy", "--save"]);
    sandbox.check(&[]).expect("s", "pass pass pass", &[]);
}

#[test]
fn a_saved_call_has_a_cost() {
    let sandbox = Sandbox::new();
    sandbox.register(json!({ "s": sandbox.server("s", with(shop(), json!({ "tools": [tool("ask_model", false)] }))) }));
    sandbox.check(&["s", "--call", "ask_model", "--save"]);
    sandbox.check(&[]);
    assert!(sandbox.run(&["set", "s"]).stdout.contains("may run a model"));
}

#[test]
fn an_integer_is_sent_as_written_or_refused() {
    let sandbox = Sandbox::new();
    sandbox.register(json!({ "s": sandbox.server("s", shop()) }));
    let check = |args| sandbox.run(&["check", "s", "--call", "list_orders", "--args", args]);
    for args in [r#"{"id":18446744073709551616}"#, r#"{"a":"\\","ids":[1, -9223372036854775809]}"#] {
        let run = check(args);
        assert!(run.code == 2 && run.stderr.contains("64 bits"), "{run:?}");
    }
    assert!(called(&sandbox, "s").is_empty());
    assert_eq!(check(r#"{"id":18446744073709551615,"text":"\" 18446744073709551616 ","far":1e30}"#).code, 0);
}
