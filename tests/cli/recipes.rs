//! Published servers, unchanged, healthy and with their dependency removed. No test names a call.

use std::fs;
use std::net::TcpListener;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::published::{npm, pypi};
use crate::sandbox::{Sandbox, node, tool, wait_until, with};

/// Checks `entry` and returns what was reported of it.
#[track_caller]
fn expect(sandbox: &Sandbox, entry: &Value, states: &str, codes: &[&str]) -> Value {
    sandbox.register(json!({ "s": entry }));
    sandbox.check(&[]).expect("s", states, codes).clone()
}

#[test]
fn the_filesystem_server_needs_its_folder() {
    let sandbox = Sandbox::patient();
    let entry = npm("@modelcontextprotocol/server-filesystem@2026.8.31", &[sandbox.project.to_str().unwrap()]);
    assert_eq!(expect(&sandbox, &entry, "pass pass pass", &[])["called"], "list_directory");
    fs::remove_dir(&sandbox.project).unwrap();
    expect(&sandbox, &entry, "fail skipped skipped", &[]);
}

#[test]
fn the_filesystem_server_is_at_risk_with_one_of_two_folders_gone() {
    let sandbox = Sandbox::patient();
    let [here, gone] = [&sandbox.project, &sandbox.home.join("gone")].map(|folder| folder.display().to_string());
    let entry = npm("@modelcontextprotocol/server-filesystem@2026.8.31", &[&gone, &here]);
    expect(&sandbox, &entry, "pass pass warn", &["folder-missing"]);
}

#[test]
fn the_memory_server_needs_the_folder_that_it_saves_in() {
    let sandbox = Sandbox::patient();
    let env = json!({ "env": { "MEMORY_FILE_PATH": sandbox.project.join("memory.jsonl") } });
    let entry = with(npm("@modelcontextprotocol/server-memory@2026.8.31", &[]), env);
    expect(&sandbox, &entry, "pass pass pass", &[]);
    let env = json!({ "env": { "MEMORY_FILE_PATH": sandbox.project.join("gone/memory.jsonl") } });
    expect(&sandbox, &with(entry, env), "pass pass warn", &["not-writable"]);
}

#[test]
fn the_codex_wrapper_needs_a_cli_that_works() {
    let sandbox = Sandbox::patient();
    let entry = with(npm("codex-mcp-server@1.4.10", &[]), json!({ "env": { "PATH": sandbox.bin } }));
    expect(&sandbox, &entry, "pass pass fail", &["inner-program-missing"]);
    sandbox.write_script(sandbox.bin.join("codex"), "echo 'Usage: codex [PROMPT]'");
    assert_eq!(expect(&sandbox, &entry, "pass pass pass", &[])["layers"]["call"]["depth"], "inner");
    sandbox.write_script(sandbox.bin.join("codex"), "echo 'cannot load' >&2; exit 1");
    expect(&sandbox, &entry, "pass pass fail", &[]);
}

#[test]
fn the_gemini_wrapper_needs_the_cli_that_its_real_tools_run() {
    let sandbox = Sandbox::patient();
    let mut entry = with(npm("gemini-mcp-tool@1.1.8", &[]), json!({ "env": { "PATH": sandbox.bin } }));
    sandbox.write_script(sandbox.bin.join("gemini"), "echo 'Usage: gemini [options]'");
    expect(&sandbox, &entry, "pass pass fail", &["inner-program-missing"]);
    entry["env"]["GEMINI_MCP_BACKEND"] = "gemini".into();
    expect(&sandbox, &entry, "pass pass warn", &["inner-untrusted-directory"]);
    entry["env"]["GEMINI_CLI_TRUST_WORKSPACE"] = "true".into();
    expect(&sandbox, &entry, "pass pass pass", &[]);
}

#[test]
fn the_postgres_server_needs_its_database() {
    let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let entry = npm("@modelcontextprotocol/server-postgres@0.6.2", &[&format!("postgresql://me@{address}/shop")]);
    expect(&Sandbox::patient(), &entry, "pass pass fail", &["backend-unreachable"]);
}

#[test]
fn the_git_server_needs_git() {
    let sandbox = Sandbox::patient();
    assert!(Command::new("git").args(["init", "-q"]).arg(&sandbox.project).status().unwrap().success());
    let args = ["--repository", sandbox.project.to_str().unwrap()];
    let entry = pypi("mcp-server-git==2026.10.19", "mcp-server-git", &args);
    expect(&sandbox, &entry, "pass pass pass", &[]);
    let without_git = with(entry, json!({ "env": { "PATH": sandbox.bin } }));
    expect(&sandbox, &without_git, "fail skipped skipped", &["inner-program-missing"]);
}

#[test]
fn the_sqlite_server_needs_a_sound_file_and_an_sdk_that_it_fits() {
    let sandbox = Sandbox::patient();
    let args = ["--db-path", "shop.db"];
    let entry = pypi("mcp-server-sqlite==2025.4.25 mcp<2", "mcp-server-sqlite", &args);
    expect(&sandbox, &entry, "pass pass pass", &[]);
    sandbox.write("shop.db", "This is no database. ".repeat(20));
    expect(&sandbox, &entry, "pass pass fail", &[]);
    let too_new = pypi("mcp-server-sqlite==2025.4.25 mcp==2.4.1", "mcp-server-sqlite", &args);
    expect(&sandbox, &too_new, "fail skipped skipped", &[]);
}

#[test]
fn a_server_that_would_end_its_running_copy_is_not_launched_even_by_name() {
    let sandbox = Sandbox::patient();
    let recipe = "[[recipe]]\nname = 'jealous'\nprograms = ['scripted-server']\nevicts = true\n";
    sandbox.write(sandbox.data.join("recipes.toml"), recipe);
    let entry = sandbox.server("s", json!({}));
    sandbox.register(json!({ "s": entry }));
    let args = entry["args"].as_array().unwrap().iter().map(|arg| arg.as_str().unwrap());
    let mut copy = Command::new(node()).args(args).stdin(Stdio::piped()).spawn().unwrap();
    wait_until("the copy starts", || !sandbox.events("s", "start").is_empty());
    sandbox.check(&["s"]).expect("s", "skipped skipped skipped", &["second-copy"]);
    // Waiting closes its stdin, which ends it.
    copy.wait().unwrap();
    sandbox.check(&["s"]).expect("s", "pass pass pass", &[]);
}

#[test]
fn a_missing_data_folder_is_named_only_where_the_path_is_full() {
    let sandbox = Sandbox::patient();
    let recipe = "[[recipe]]\nname = 'notes'\nprograms = ['scripted-server']\nsaves-to = 'NOTES'\n";
    sandbox.write(sandbox.data.join("recipes.toml"), recipe);
    let saving_to =
        |name: &str, file: Value| with(sandbox.server(name, json!({})), json!({ "env": { "NOTES": file } }));
    sandbox.register(json!({
        "gone": saving_to("gone", json!(sandbox.home.join("gone/notes.json"))),
        "relative": saving_to("relative", json!("data/notes.json")),
    }));
    let report = sandbox.check(&[]);
    report.expect("gone", "pass pass warn", &["not-writable"]);
    report.expect("relative", "pass pass pass", &[]);
}

#[test]
fn the_manuals_recipe_works_and_a_broken_one_beside_it_is_named() {
    let manual = include_str!("../../docs/reference/recipes.md");
    let recipe = manual.split("```toml\n").nth(1).unwrap().split("```").next().unwrap();
    let sandbox = Sandbox::patient();
    let file = format!("[[recipe]]\nnme = 'typo'\n{}", recipe.replace(r#"["shop"]"#, r#"["scripted"]"#));
    sandbox.write(sandbox.data.join("recipes.toml"), file);
    sandbox.write_script(sandbox.bin.join("shopctl"), "");
    let server = sandbox.server("s", json!({ "tools": [tool("count_orders", false)] }));
    sandbox.register(json!({ "s": with(server, json!({ "env": { "SHOP_STORE": "osaka" } })) }));
    let report = sandbox.check(&[]);
    report.expect("s", "pass pass pass", &[]);
    assert_eq!(sandbox.events("s", "tools/call")[0]["params"]["arguments"], json!({ "store": "osaka" }));
    assert!(report.findings().iter().any(|finding| finding["message"].as_str().unwrap().contains("line 2 of")));
}
