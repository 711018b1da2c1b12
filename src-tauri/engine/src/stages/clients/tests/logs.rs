//! The clients' own logs.

use serde_json::json;

use super::{Scratch, usual};
use crate::model::{ConnectionOutcome, Os};
use crate::stages::clients::logs::{last_connection, tail};

#[test]
fn claude_codes_latest_session_decides() {
    let scratch = Scratch::on(Os::Linux);
    scratch.write(".claude.json", json!({ "mcpServers": { "my.db": { "command": "run" } } }));
    let session = |day: u8, words: &str| {
        let line = json!({ "debug": words, "timestamp": format!("2026-12-0{day}T10:00:00.000Z") });
        let path = format!(".cache/claude-cli-nodejs/-srv-app/mcp-logs-my-db/2026-12-0{day}T10-00-00-000Z.jsonl");
        scratch.write(&path, format!("{line}\n{}\n", json!({ "debug": "Cleared connection cache" })));
        last_connection(&scratch.machine, &scratch.server()).unwrap()
    };
    assert_eq!(last_connection(&scratch.machine, &scratch.server()), None);
    assert_eq!(
        session(1, "Connection failed after 15ms (ENOENT): Executable not found in $PATH").outcome,
        ConnectionOutcome::CommandNotFound
    );
    assert_eq!(
        session(2, "Connection failed after 47ms (CONNECTION_CLOSED): Connection closed").outcome,
        ConnectionOutcome::Failed
    );
    let last = session(3, "Successfully connected (transport: stdio) in 62ms");
    assert_eq!(
        (last.outcome, last.at.to_rfc3339().as_str()),
        (ConnectionOutcome::Connected, "2026-12-03T10:00:00+00:00")
    );
    assert_eq!(tail(&scratch.machine, &scratch.server(), 1).unwrap().text, r#"{"debug":"Cleared connection cache"}"#);
}

#[test]
fn claude_desktop_is_connected_only_once_the_server_has_answered() {
    let scratch = Scratch::on(Os::MacOs);
    scratch.write("Library/Application Support/Claude/claude_desktop_config.json", usual(json!({ "command": "npx" })));
    let stamp = |words: &str| format!("2026-12-01T10:00:00.000Z [s] {words}\n");
    let start = stamp("[info] Initializing server...") + &stamp("[info] Server started and connected successfully");
    let (answer, closed) = (stamp("[info] Message from server: {}"), stamp("[error] Server disconnected."));
    let missing = stamp("[error] spawn npx ENOENT");
    for (log, expected) in [
        (start.clone(), None),
        (format!("{start}{missing}{closed}"), Some(ConnectionOutcome::CommandNotFound)),
        (format!("{start}env: node: No such file or directory\n{closed}"), Some(ConnectionOutcome::CommandNotFound)),
        (format!("{start}{missing}{start}{answer}{closed}"), Some(ConnectionOutcome::Connected)),
        (format!("{start}{answer}{start}{closed}"), Some(ConnectionOutcome::Failed)),
        (format!("{answer}{missing}"), Some(ConnectionOutcome::CommandNotFound)),
    ] {
        scratch.write("Library/Logs/Claude/mcp-server-s.log", &log);
        assert_eq!(last_connection(&scratch.machine, &scratch.server()).map(|last| last.outcome), expected, "{log}");
    }
}
