use serde_json::{Value, json};

use super::*;
use crate::stages::recipes::tests::plan;

fn unmarked(name: &str) -> Value {
    json!({ "name": name, "inputSchema": { "type": "object" } })
}

fn with(mut tool: Value, key: &str, value: Value) -> Value {
    tool[key] = value;
    tool
}

fn free(name: &str) -> Value {
    with(unmarked(name), "annotations", json!({ "readOnlyHint": true, "openWorldHint": false }))
}

fn described(name: &str, description: &str) -> Value {
    with(unmarked(name), "description", description.into())
}

fn ranked(tools: &[Value]) -> Vec<&str> {
    guesses(&plan("shop-mcp"), tools).iter().map(|guess| guess.tool).collect()
}

fn cost(tool: Value) -> Option<Cost> {
    guesses(&plan("shop-mcp"), &[tool]).first().map(|guess| guess.cost)
}

#[test]
fn a_name_that_suggests_secrets_a_model_long_work_or_a_change_is_never_guessed() {
    #[rustfmt::skip]
    let names = [
        "get-env", "getEnv", "printenv", "list_secrets", "getAPIKey", "list_apikeys", "show_config",
        "get_access_token", "get_connection_string", "review", "ask-gemini", "summarize_inbox", "generateReport",
        "run_tests", "reindex", "get_audit_report", "list_audits", "trigger-long-running-operation", "wait_for_event",
        "stop_debug", "deleteall", "clear_cache", "browser_close", "git.push", "get_or_create_cart", "list_and_archive",
        "get_next_job", "archive_list", "change_status", "全削除", "123",
    ];
    for name in names {
        assert_eq!(cost(free(name)), None, "{name}");
    }
}

#[test]
fn a_harmless_name_is_not_refused_for_the_letters_in_it() {
    #[rustfmt::skip]
    let names = [
        "get_status", "list_runs", "get_address", "listMappings", "get_version", "read_graph", "t1", "list_authors",
        "list_pull_requests", "list_deployments", "list_installed_apps", "get_authenticated_user", "test_connection",
    ];
    for name in names {
        assert_eq!(cost(free(name)), Some(Cost::Free), "{name}");
    }
}

#[test]
fn without_hints_the_name_must_only_read() {
    for name in ["whoami", "who_am_i", "shop_list_orders", "orders-list", "queue_stats", "health_check", "users_me"] {
        assert_eq!(cost(unmarked(name)), Some(Cost::Remote), "{name}");
    }
    for name in ["t1", "orders", "git_fetch", "mail_read_all", "frobnicate_all", "remind_me", "check_in", "doctor"] {
        assert_eq!(cost(unmarked(name)), None, "{name}");
    }
    assert_eq!(cost(described("order-all", "Lists every order")), Some(Cost::Remote));
    let with_a_switch = json!({ "type": "object", "properties": { "action": { "type": "string" } } });
    assert_eq!(cost(with(unmarked("order_list"), "inputSchema", with_a_switch)), None);
}

#[test]
fn a_description_counts_where_it_says_what_this_tool_does() {
    let doubtful = [
        "Deletes the old reports.",
        "Lists the unread mail and marks it as read.",
        "Lists the jobs, then removes finished ones.",
        "Shows the queue. This will clear pending items.",
        "Use this tool to restart the worker.",
        "Returns the stored API keys.",
        "Lists the users with their passwords.",
        "Shows the process and its environment variables.",
        "Shows the connection.\n\nReturns:\n    The host and the password",
        "Shows the inbox. It will fetch and mark every message.",
        "Asks a language model what matters today.",
        "An AI-generated digest.",
        "Walks the whole disk, which can take several minutes.",
        "Runs a security audit.",
        "一覧を取得し、古い項目を削除します。",
    ];
    for description in doubtful {
        assert_eq!(cost(described("get_overview", description)), None, "{description}");
    }
    let harmless = [
        "Lists the orders. Use it to find the id to delete.",
        "Lists the orders. Call this before delete_order.",
        "Lists the orders. It does not change or delete anything.",
        "Lists the orders. Requires an API key.",
        "Shows the account associated with the access token.",
        "Lists the apps. Excludes large fields such as environment variables.",
        "Lists the orders. Set the limit to get more. It fails when the credentials are wrong.",
        "Shows your token's user.",
        "Lists the mailboxes. Never shows passwords.",
        "Lists the language models, in a form that suits an LLM.",
        "Lists the orders.\n\nArgs:\n  token: where to go on from",
    ];
    for description in harmless {
        assert_eq!(cost(described("get_overview", description)), Some(Cost::Remote), "{description}");
    }
}

#[test]
fn the_hints_decide_the_cost() {
    let hinted = |hints| cost(with(unmarked("get_status"), "annotations", hints));
    assert_eq!(hinted(json!({ "readOnlyHint": true, "openWorldHint": false })), Some(Cost::Free));
    assert_eq!(hinted(json!({ "readOnlyHint": true })), Some(Cost::Remote));
    assert_eq!(hinted(json!({ "openWorldHint": false })), Some(Cost::Remote));
    assert_eq!(hinted(json!({ "readOnlyHint": "true", "openWorldHint": false })), Some(Cost::Remote));
    assert_eq!(hinted(json!({ "readOnlyHint": false, "destructiveHint": false })), None);
    assert_eq!(hinted(json!({ "destructiveHint": true })), None);
    assert_eq!(hinted(json!({ "readOnlyHint": true, "openWorldHint": false, "destructiveHint": true })), None);
}

#[test]
fn any_call_to_a_server_that_drives_a_browser_costs_a_browser() {
    let tools = [free("list_pages"), unmarked("navigate_page"), unmarked("take_screenshot")];
    assert_eq!(guesses(&plan("shop-mcp"), &tools)[0].cost, Cost::Browser);
}

#[test]
fn no_argument_is_ever_invented() {
    let changes = [
        ("inputSchema", json!({ "type": "object", "required": ["path"] })),
        ("inputSchema", json!({ "type": "object", "required": "path" })),
        ("inputSchema", json!({ "type": "object", "anyOf": [{ "required": ["path"] }] })),
        ("inputSchema", json!({ "type": "object", "minProperties": 1 })),
        ("inputSchema", json!({ "type": "string" })),
        ("inputSchema", Value::Null),
        ("execution", json!({ "taskSupport": "required" })),
    ];
    for (key, value) in changes {
        assert_eq!(cost(with(free("get_status"), key, value.clone())), None, "{value}");
    }
    assert!(ranked(&[json!(7), Value::Null, free("get_status"), free("get_status")]).is_empty());
}

#[test]
fn the_tool_that_must_reach_furthest_comes_first() {
    #[rustfmt::skip]
    let best_first = [
        "get_current_user", "list_projects", "list_orders", "list_oncall_teams", "list_logs", "health_check", "get_status", "get_weather",
        "get_version", "search_orders", "list_profiles", "ping",
    ];
    let tools: Vec<_> = best_first.iter().rev().map(|name| unmarked(name)).collect();
    assert_eq!(ranked(&tools), best_first);
}

#[test]
fn an_answer_that_the_server_may_have_by_itself_needs_more_proof() {
    let proof = |launch, tools: &[Value], name| {
        guesses(&plan(launch), tools).iter().find(|guess| guess.tool == name).map(|guess| guess.proof)
    };
    let alone = |launch, tool: Value| {
        let name = tool["name"].as_str().unwrap().to_owned();
        guesses(&plan(launch), &[tool]).iter().find(|guess| guess.tool == name).map(|guess| guess.proof)
    };
    assert_eq!(alone("shop-mcp", free("get_mcp_version")), Some(Proof::Reach));
    assert_eq!(alone("shop-mcp", free("list_templates")), Some(Proof::Answer));
    assert_eq!(alone("shop-mcp", unmarked("list_templates")), Some(Proof::Reach));
    assert_eq!(alone("shop-mcp", described("list_routes", "Reads the bundled file")), Some(Proof::Reach));
    assert_eq!(alone("shop-mcp", unmarked("list_orders")), Some(Proof::Answer));
    assert_eq!(alone("shop-mcp --url http://shop.test", unmarked("list_orders")), Some(Proof::ReachIfObserved));
    assert_eq!(alone("npx --registry=http://npm.test shop", unmarked("list_orders")), Some(Proof::Answer));

    let outward = with(unmarked("list_orders"), "annotations", json!({ "readOnlyHint": true, "openWorldHint": true }));
    assert_eq!(proof("shop-mcp", &[free("list_drafts"), outward], "list_drafts"), Some(Proof::Reach));
}

#[test]
fn a_chosen_call_has_a_cost_too() {
    let costs = [free("search"), unmarked("search"), free("ask_model")].map(|tool| cost_of(&tool, &[]));
    assert_eq!(costs, [Cost::Free, Cost::Remote, Cost::Model]);
}
