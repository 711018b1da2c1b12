use std::fs;
use std::path::Path;
use std::time::Duration;

use serde_json::json;

use super::*;
use crate::model::machine::Frontend;
use crate::model::{Os, *};

fn recipes_in(folder: &Path) -> Recipes {
    let folder = folder.to_str().unwrap();
    let env = Environment::inherited(Os::CURRENT, [("HOME", folder), ("TRILIGHT_HOME", folder)]);
    Recipes::load(&Machine::new(env, Frontend::Terminal, None).unwrap())
}

fn own(file: impl AsRef<[u8]>) -> Recipes {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("recipes.toml"), file).unwrap();
    recipes_in(folder.path())
}

/// A URL, or a command line with any variables before it.
pub(super) fn plan(launch: &str) -> LaunchPlan {
    let mut words = shlex::split(launch).unwrap();
    let variables: Vec<_> = words.drain(..words.iter().position(|word| !word.contains('=')).unwrap()).collect();
    let env = Environment::inherited(Os::CURRENT, variables.iter().filter_map(|pair| pair.split_once('=')));
    let command = words.remove(0);
    let endpoint = if command.starts_with("http") {
        let (transport, headers) = Default::default();
        Endpoint::Remote(RemotePlan {
            url: command,
            transport,
            falls_back_to_sse: false,
            headers,
            header_helper: None,
            sign_in: Default::default(),
            behind_proxy: false,
            env,
        })
    } else {
        Endpoint::Process(ProcessPlan { command, args: words, env, cwd: "/nowhere".into(), style: SpawnStyle::Direct })
    };
    LaunchPlan {
        client: ClientId::ClaudeCode,
        server_name: "s".into(),
        endpoint: Some(endpoint),
        opening: Opening { discovers: false, revision: "2025-11-25", verified: true },
        capabilities: Default::default(),
        limit_covers: Default::default(),
        tool_filter: Default::default(),
        limit: Limit { ms: None, source: LimitSource::ClientDefault },
        tolerance: Tolerance::default(),
        basis: Basis::Own,
        unknowns: Vec::new(),
        assumptions: Vec::new(),
        findings: Vec::new(),
    }
}

struct Server(Handshake, Vec<Value>);

impl Server {
    fn new(name: &str, tools: &str) -> Self {
        let handshake = Handshake {
            took: Duration::ZERO,
            revision: "2025-11-25".into(),
            server_name: Some(name.into()),
            server_version: None,
            capabilities: json!({}),
        };
        Self(
            handshake,
            tools.split(' ').map(|name| json!({ "name": name, "inputSchema": { "type": "object" } })).collect(),
        )
    }

    fn introduction(&self) -> Introduction<'_> {
        Introduction { handshake: &self.0, tools: &self.1 }
    }

    fn traits(&self, launch: &str) -> Traits {
        own("").traits(&plan(launch), Some(self.introduction()))
    }

    fn choice(&self, recipes: &Recipes, launch: &str, allowed: &[Cost]) -> String {
        let allowed = Allowed { for_recipes: allowed.to_vec(), for_guesses: Vec::new() };
        match recipes.choose(&plan(launch), self.introduction(), &allowed) {
            CallChoice::Make(call) => format!("{} {}", call.steps[0].tool, call.steps[0].arguments),
            other => format!("{other:?}"),
        }
    }

    fn call(&self, launch: &str) -> String {
        self.choice(&own(""), launch, &[])
    }
}

fn foreseen(launch: &str) -> Traits {
    own("").traits(&plan(launch), None)
}

#[test]
fn every_built_in_recipe_is_sound_and_found_by_each_of_its_clues() {
    let all = book::all();
    for recipe in &all {
        assert_eq!(recipe.flaw(), None, "{}", recipe.name);
        assert_eq!(all.iter().filter(|other| other.name == recipe.name).count(), 1, "{}", recipe.name);
        let mode = recipe.subcommand.as_deref().unwrap_or_default();
        let ways = [
            ("npx -y", &recipe.npm),
            ("uvx", &recipe.pypi),
            ("docker run -i", &recipe.images),
            ("", &recipe.programs),
            ("", &recipe.urls),
        ];
        for launch in ways.iter().flat_map(|(runner, names)| names.iter().map(move |n| format!("{runner} {n} {mode}")))
        {
            assert_eq!(foreseen(&launch).recipe.as_ref(), Some(&recipe.name), "{launch}");
        }
        for name in &recipe.server_names {
            let found = Server::new(name, &recipe.tools.join(" ")).traits("node index.js").recipe;
            assert_eq!(found.as_ref(), Some(&recipe.name));
        }
    }
}

#[test]
fn a_package_is_known_however_it_is_launched() {
    let npm = [
        "npx -y @modelcontextprotocol/server-memory@latest",
        "npx --registry https://npm.example.test --package=@modelcontextprotocol/server-memory -- serve",
        r"'C:\Program Files\nodejs\NPX.CMD' @modelcontextprotocol/server-memory",
        "cmd /c npx -y @modelcontextprotocol/server-memory",
        "cmd.exe /d /s /c 'npx -y @modelcontextprotocol/server-memory'",
        "bash -lc 'source ~/.nvm/nvm.sh && DEBUG=1 exec npx @modelcontextprotocol/server-memory'",
        "pnpm dlx @modelcontextprotocol/server-memory",
        "bunx --bun @modelcontextprotocol/server-memory",
        "deno run -A npm:@modelcontextprotocol/server-memory@2026.8.31",
        r"node -r dotenv/config 'D:\npm\node_modules\@modelcontextprotocol\server-memory\dist\index.js'",
        "/srv/node_modules/.bin/mcp-server-memory",
        "env -u A B=1 mcp-server-memory",
        "wsl -d Ubuntu -- npx @modelcontextprotocol/server-memory",
        "mise exec node@22 -- npx @modelcontextprotocol/server-memory",
        "docker run -i --rm -v data:/app/dist -e A docker.io/mcp/memory:latest",
    ];
    let pypi = [
        "uvx mcp-server-time@latest --local-timezone Asia/Tokyo",
        "uvx --python 3.12 --with tzdata --from 'mcp_server_time[x]==1' serve",
        "uv --directory /srv/time run mcp-server-time",
        "uv tool run mcp-server-time",
        "pipx run mcp-server-time",
        "python3.12 -u -m mcp_server_time",
        "py -3 -m mcp_server_time.server",
        r"'C:\venv\Scripts\mcp-server-time.exe'",
    ];
    for (launches, name) in [(&npm[..], "memory"), (&pypi[..], "time")] {
        for launch in launches {
            assert_eq!(foreseen(launch).recipe.as_deref(), Some(name), "{launch}");
        }
    }
}

#[test]
fn a_similar_name_or_a_mere_argument_is_not_mistaken_for_a_server() {
    let launches = [
        "npx -y codex-mcp-server-plus",
        "npx -y @someone/codex-mcp-server",
        "uvx mcp-server-github",
        "uvx --with mcp-server-git my-server",
        "node /home/me/mcp-remote/my-server.js",
        "node /srv/node_modules/mcp-remote/node_modules/other/index.js",
        "node server.js /home/me/mcp-remote serena",
        "docker run --name mcp-remote -i someone/memory",
        "op item list",
        "http://127.0.0.1:6590/mcp",
        "npx",
        "bash -c '\"'",
    ];
    for launch in launches {
        assert_eq!(foreseen(launch), Traits::default(), "{launch}");
    }
}

#[test]
fn a_checkout_is_known_by_its_name_and_tools_together() {
    assert_eq!(Server::new("codex-mcp-server", "codex ping help").call("node dist/index.js"), "help {}");
    assert_eq!(Server::new("codex-mcp-server", "help").call("node dist/index.js"), "NoSafeCall");
    assert_eq!(Server::new("warehouse", "query").call("node dist/index.js"), "NoSafeCall");
    assert_eq!(Server::new("other", "help").traits("codex-mcp-server"), Traits::default());
}

#[test]
fn a_call_is_made_only_if_its_tool_is_listed_and_takes_its_arguments() {
    assert_eq!(Server::new("x", "codex").call("npx codex-mcp-server"), "NoSafeCall");
    let mut server = Server::new("x", "help");
    assert_eq!(server.call("npx codex-mcp-server"), "help {}");
    server.1[0]["inputSchema"]["required"] = json!(["topic"]);
    assert_eq!(server.call("npx codex-mcp-server"), "NoSafeCall");
}

#[test]
fn arguments_come_from_the_launch() {
    let git = Server::new("mcp-git", "git_status git_log git_branch");
    for flag in ["--repository /srv/app", "--repository=/srv/app", "-r /srv/app"] {
        let expected = r#"git_branch {"repo_path":"/srv/app","branch_type":"local"}"#;
        assert_eq!(git.call(&format!("uvx mcp-server-git {flag}")), expected);
    }
    // With no repository to name, the recipe has no call, and only a guess is left.
    assert_eq!(git.call("uvx mcp-server-git"), r#"NeedsPermission { tool: "git_status", cost: Remote }"#);

    let folder = tempfile::tempdir().unwrap();
    let (files, path) = (Server::new("x", "list_directory"), folder.path().display());
    let call = files.call(&format!("npx @modelcontextprotocol/server-filesystem /gone '{path}'"));
    assert_eq!(call, format!("list_directory {}", json!({ "path": folder.path() })));
    assert_eq!(files.call(&format!("docker run -i mcp/filesystem '{path}'")), r#"list_directory {"path":"."}"#);
}

#[test]
fn a_costly_call_waits_for_its_own_permission() {
    let (server, launch) = (Server::new("Playwright", "browser_snapshot"), "npx @playwright/mcp");
    let withheld = r#"NeedsPermission { tool: "browser_snapshot", cost: Browser }"#;
    assert_eq!(server.choice(&own(""), launch, &[Cost::Remote]), withheld);
    assert_eq!(server.choice(&own(""), launch, &[Cost::Browser]), "browser_snapshot {}");
    assert_eq!(own("").foreseen_call(&plan(launch)), Some(("browser_snapshot".into(), Cost::Browser)));
}

#[test]
fn a_program_is_needed_only_where_the_registration_decides_the_path() {
    let codex = Server::new("codex-mcp-server", "codex help");
    for launch in ["npx codex-mcp-server", "cmd /c npx codex-mcp-server", "codex-mcp-server", "node dist/index.js"] {
        assert_eq!(codex.traits(launch).needs, ["codex"], "{launch}");
    }
    let elsewhere = [
        "bash -lc 'npx codex-mcp-server'",
        "env PATH=/opt/bin codex-mcp-server",
        "wsl npx codex-mcp-server",
        "ssh box npx codex-mcp-server",
        "docker run -i mine",
        "./start.sh",
        "http://127.0.0.1:1/mcp",
    ];
    for launch in elsewhere {
        assert_eq!(codex.traits(launch).needs, [""; 0], "{launch}");
    }
}

#[test]
fn the_gemini_wrapper_is_tested_on_the_program_that_its_real_tools_run() {
    let gemini = Server::new("gemini-cli-mcp", "ask-gemini Help");
    let seen = |launch| (gemini.traits(launch).needs.join(" "), gemini.call(launch));
    assert_eq!(seen("GEMINI_MCP_BACKEND=gemini gemini-mcp"), ("gemini".into(), "Help {}".into()));
    assert_eq!(seen("gemini-mcp"), ("agy".into(), "NoSafeCall".into()));
    assert_eq!(seen("AGY_CLI_PATH=/opt/agy gemini-mcp"), (String::new(), "NoSafeCall".into()));
}

#[test]
fn an_intrusive_launcher_is_seen_anywhere_in_the_chain() {
    let launches = [
        "npx -y mcp-remote@latest https://mcp.example.test/sse",
        "uvx --from git+https://example.test/oraios/serena serena start-mcp-server",
        "op run --env-file .env -- npx -y @modelcontextprotocol/server-memory",
    ];
    for launch in launches {
        assert!(foreseen(launch).intrusive_launch, "{launch}");
    }
    assert_eq!(foreseen(launches[2]).recipe.as_deref(), Some("memory"));
    assert!(!foreseen(&format!("OP_SERVICE_ACCOUNT_TOKEN=t {}", launches[2])).intrusive_launch);
}

#[test]
fn a_debugger_bridge_is_proven_without_disturbing_a_session() {
    let (url, three) = ("http://localhost:6589/mcp/", "start_debug execute_command stop_debug");
    assert!(foreseen(url).host_processes.contains(&"code".into()));
    assert_eq!(Server::new("x", &format!("{three} debug_status")).call(url), "debug_status {}");
    assert_eq!(Server::new("x", three).call("http://127.0.0.1:1/mcp"), r#"execute_command {"command":"threads"}"#);
    assert_eq!(Server::new("shell", "execute_command").call(url), "NoSafeCall");
}

#[test]
fn the_users_recipe_comes_first_but_never_runs_a_model() {
    let file = "[[recipe]]\nname = 'mine'\nnpm = ['codex-mcp-server']\n\
        [[recipe.call]]\ntool = 'codex'\ncost = 'model'\n\
        [[recipe.call]]\ntool = 'ping'\ncost = 'free'\narguments = { to = ['${TARGET}'] }\n";
    let utf16: Vec<u8> = format!("\u{feff}{file}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for recipes in [own(file), own(utf16)] {
        let choice =
            Server::new("x", "codex ping help").choice(&recipes, "TARGET=a npx codex-mcp-server", &[Cost::Model]);
        assert_eq!(choice, r#"ping {"to":["a"]}"#);
        assert!(recipes.faulty_file().is_none());
    }
}

#[test]
fn a_broken_recipe_is_named_by_its_line_and_spares_the_others() {
    let call = "name = 'a'\nprograms = ['a']\n[[recipe.call]]\ntool = 't'";
    let faults = [
        ("name = 'a'\nprogram = ['a']".to_owned(), "recipe", "4"),
        ("name = 'a".to_owned(), "recipe", "3"),
        (format!("{call}\ncost = 'cheap'"), "recipe", "7"),
        ("programs = ['a']".to_owned(), "recipe-nameless", "2"),
        ("name = 'a'\ntools = ['query']".to_owned(), "recipe-unrecognisable", "2"),
        (format!("{call}\ncost = 'free'\nhealthy-errors = ['']"), "recipe-empty-text", "2"),
        (format!("{call}\ncost = 'free'\narguments = {{ a = '${{dir}}' }}"), "recipe-placeholder", "2"),
    ];
    for (body, variant, line) in faults {
        let recipes = own(format!("# mine\n[[recipe]]\n{body}\n[[recipe]]\nname = 'good'\nprograms = ['good']\n"));
        let findings: Vec<_> = recipes.faulty_file().unwrap().findings.iter().map(|raw| raw.spelled()).collect();
        assert_eq!((findings[0].variant.as_deref(), &*findings[0].params["line"]), (Some(variant), line), "{body}");
        assert!(crate::model::i18n::Language::Japanese.wording(&findings[0]).message.contains("レシピ"));
        assert_eq!(recipes.traits(&plan("good"), None).recipe.as_deref(), Some("good"));
    }
}
