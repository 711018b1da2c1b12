//! The cautious guess, for a server with no recipe.
//!
//! Hints alone are not enough: published servers mark as read-only a tool that starts a model run, and one
//! that returns the whole environment. So the name must raise no doubt either.

use std::cmp::Reverse;

use serde_json::Value;

use crate::model::names::words_of;

/// A word that begins with one of these is doubtful, which also catches `apikeys` and `deleteall`.
#[rustfmt::skip]
const DOUBTFUL_STEMS: &[&str] = &[
    "secret", "credential", "passw", "passphrase", "token", "apikey", "auth", "oauth", "cookie", "environ", "getenv",
    "printenv", "dotenv", "privat", "vault", "keychain", "keyring", "clipboard", "config", "setting", "mnemonic",
    "wallet", "certificate", "signin", "signout", "login", "logout", "logon", "generat", "summari", "analy", "review",
    "research", "brainstorm", "translat", "transcri", "predict", "infer", "embed", "reason", "benchmark", "crawl",
    "scrap", "download", "upload", "export", "import", "backup", "restore", "migrat", "reindex", "rebuild", "compile",
    "install", "uninstall", "upgrad", "deploy", "publish", "creat", "delet", "remov", "destroy", "purge", "truncat",
    "insert", "upsert", "modif", "renam", "restart", "reload", "refresh", "reset", "shutdown", "terminat", "execut",
    "cancel", "screenshot",
];

/// These are doubtful as whole words only: `list_runs` and `get_address` are harmless.
#[rustfmt::skip]
const DOUBTFUL_WORDS: &[&str] = &[
    "env", "envs", "var", "vars", "variables", "key", "keys", "cred", "creds", "pass", "pwd", "pin", "otp", "totp",
    "jwt", "pat", "dsn", "cert", "certs", "header", "headers", "seed", "ssh", "dump", "ask", "chat", "prompt",
    "complete", "completion", "llm", "ai", "think", "suggest", "explain", "draft", "sample", "sampling", "consult",
    "agent", "run", "exec", "eval", "evaluate", "invoke", "call", "trigger", "launch", "spawn", "start", "stop", "kill",
    "abort", "quit", "exit", "end", "pause", "resume", "continue", "step", "build", "scan", "index", "sync", "watch",
    "wait", "sleep", "poll", "listen", "subscribe", "unsubscribe", "stream", "tail", "follow", "long", "train", "test",
    "audit", "lint", "profile", "capture", "record", "add", "set", "put", "post", "patch", "update", "edit", "write",
    "save", "store", "apply", "commit", "push", "pull", "merge", "rebase", "revert", "undo", "redo", "checkout", "move",
    "copy", "drop", "clear", "clean", "cleanup", "flush", "wipe", "prune", "rm", "del", "open", "close", "connect",
    "disconnect", "reconnect", "attach", "detach", "enable", "disable", "toggle", "switch", "lock", "unlock", "send",
    "submit", "notify", "reply", "approve", "reject", "accept", "grant", "revoke", "rotate", "renew", "pay", "buy",
    "sell", "charge", "transfer", "init", "initialize", "setup", "register", "unregister", "new", "make", "fix",
    "repair", "format", "convert", "mark", "ack", "acknowledge", "pop", "dequeue", "consume", "take", "claim", "next",
    "increment", "archive", "optimize", "vacuum", "compact", "click", "navigate", "play", "simulate", "request",
    "elicit",
];

/// These answer without touching anything behind the server.
const EMPTY_WORDS: &[&str] = &["ping", "pong", "echo", "hello", "greet", "greeting", "noop", "heartbeat", "alive"];

/// What a tool with such a word is likely to touch, the least first. Any other name ranks as `UNTELLING`.
#[rustfmt::skip]
const REACH: [(&[&str], u8); 4] = [
    (&["help", "about", "usage", "docs", "documentation", "guide", "instructions", "readme", "capabilities",
        "tools", "commands", "examples", "time"], 0),
    (&["version", "info", "allowed", "supported", "available"], 1),
    (&["list", "count", "stats", "statistics"], 4),
    (&["status", "health", "healthcheck", "check"], 3),
];
const UNTELLING: u8 = 2;

/// The name of the safe tool that proves most. Among equals, the first listed.
pub(super) fn safest_tool(tools: &[Value]) -> Option<&str> {
    let listed_once = |name: &str| tools.iter().filter(|tool| tool["name"] == name).count() == 1;
    let mut candidates: Vec<_> = tools
        .iter()
        .filter(|tool| is_marked_harmless(tool) && is_callable(tool) && needs_no_arguments(&tool["inputSchema"]))
        .filter_map(|tool| {
            let name = tool["name"].as_str()?;
            Some((name, reach(name)?))
        })
        .collect();
    candidates.sort_by_key(|(_, reach)| Reverse(*reach));
    candidates.into_iter().map(|(name, _)| name).find(|name| listed_once(name))
}

/// Whether a client would accept the tool, and could call it without a task.
pub(super) fn is_callable(tool: &Value) -> bool {
    let is_object_schema = |schema: &Value| {
        schema["type"] == "object"
            && schema.get("properties").is_none_or(Value::is_object)
            && schema.get("required").is_none_or(Value::is_array)
    };
    is_object_schema(&tool["inputSchema"])
        && tool.get("outputSchema").is_none_or(|schema| schema.is_null() || schema.is_object())
        && tool["execution"]["taskSupport"] != "required"
}

fn is_marked_harmless(tool: &Value) -> bool {
    let hints = &tool["annotations"];
    hints["readOnlyHint"] == true && hints["openWorldHint"] == false && hints["destructiveHint"] != true
}

fn needs_no_arguments(schema: &Value) -> bool {
    let may_hide_demands = ["anyOf", "oneOf", "allOf", "$ref", "if", "not"].iter().any(|key| schema.get(key).is_some());
    schema["required"].as_array().is_none_or(Vec::is_empty)
        && schema["minProperties"].as_u64().unwrap_or(0) == 0
        && !may_hide_demands
}

/// `None` for a name that raises a doubt, proves nothing, or cannot be read.
fn reach(name: &str) -> Option<u8> {
    let readable = name.chars().all(|letter| letter.is_ascii_alphanumeric() || "_-./".contains(letter));
    let words = words_of(name);
    let words: Vec<_> = words.split_whitespace().collect();
    let has = |list: &[&str]| words.iter().any(|word| list.contains(word));
    let has_stem = DOUBTFUL_STEMS.iter().any(|stem| words.iter().any(|word| word.starts_with(stem)));
    if !readable || words.is_empty() || has_stem || has(DOUBTFUL_WORDS) || has(EMPTY_WORDS) {
        return None;
    }
    Some(REACH.iter().find(|(list, _)| has(list)).map_or(UNTELLING, |(_, reach)| *reach))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn safe(name: &str) -> Value {
        let hints = json!({ "readOnlyHint": true, "openWorldHint": false });
        json!({ "name": name, "inputSchema": { "type": "object" }, "annotations": hints })
    }

    #[test]
    fn a_name_that_suggests_secrets_a_model_long_work_or_a_change_is_never_guessed() {
        let names = "get-env getEnv printenv list_secrets getAPIKey list_apikeys show_config get_access_token review \
            ask-gemini summarize_inbox generateReport run_tests reindex trigger-long-running-operation wait_for_event \
            stop_debug deleteall clear_cache browser_close git.push ping Echo server_ping 全削除 123";
        for name in names.split(' ') {
            assert_eq!(safest_tool(&[safe(name)]), None, "{name}");
        }
    }

    #[test]
    fn a_harmless_name_is_not_refused_for_the_letters_in_it() {
        for name in ["get_status", "list_runs", "get_address", "listMappings", "get_version", "read_graph", "t1"] {
            assert_eq!(safest_tool(&[safe(name)]), Some(name));
        }
    }

    #[test]
    fn every_hint_and_the_schema_must_allow_the_call() {
        let changes = [
            ("annotations", json!({ "readOnlyHint": true })),
            ("annotations", json!({ "openWorldHint": false })),
            ("annotations", json!({ "readOnlyHint": "true", "openWorldHint": false })),
            ("annotations", json!({ "readOnlyHint": true, "openWorldHint": false, "destructiveHint": true })),
            ("inputSchema", json!({ "type": "object", "required": ["path"] })),
            ("inputSchema", json!({ "type": "object", "required": "path" })),
            ("inputSchema", json!({ "type": "object", "anyOf": [{ "required": ["path"] }] })),
            ("inputSchema", json!({ "type": "object", "minProperties": 1 })),
            ("inputSchema", json!({ "type": "string" })),
            ("inputSchema", Value::Null),
            ("execution", json!({ "taskSupport": "required" })),
        ];
        for (key, value) in changes {
            let mut tool = safe("get_status");
            tool[key] = value;
            assert_eq!(safest_tool(std::slice::from_ref(&tool)), None, "{tool}");
        }
        assert_eq!(safest_tool(&[json!(7), Value::Null, safe("get_status"), safe("get_status")]), None);
    }

    #[test]
    fn the_tool_that_reaches_furthest_is_preferred() {
        let mut tools = ["help", "list_allowed_folders", "get_status", "list_tables", "list_views"].map(safe).to_vec();
        for expected in ["list_tables", "list_views", "get_status", "list_allowed_folders", "help"] {
            assert_eq!(safest_tool(&tools), Some(expected));
            tools.retain(|tool| tool["name"] != expected);
        }
    }
}
