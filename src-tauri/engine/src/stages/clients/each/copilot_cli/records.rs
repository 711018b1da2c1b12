//! Copilot CLI's transcripts: one event for the start of a call, and one for its end.

use serde_json::Value;

use super::folder;
use crate::model::{Callee, RecordKind, RecordedAnswer, Session};
use crate::stages::clients::rules::records::*;

pub(super) const RECORDS: &[Records] = &[Records {
    kind: RecordKind::Transcript,
    has_every_call: true,
    places: |machine| vec![Place::new(folder(machine).join("session-state"), "*/events.jsonl")],
    reader: Reader::Lines { markers: &["\"mcpToolName\""], read },
    spelling: Spelling::TRUE_NAMES,
}];

fn read(line: &Line<'_>, session: &mut Session) -> Option<Vec<Step>> {
    let data = &line.json["data"];
    learn(session, &data["sessionId"], &data["context"]["cwd"]);
    let id = data["toolCallId"].as_str()?.to_owned();
    let step = match line.json["type"].as_str()? {
        "tool.execution_start" => {
            let server = data["mcpConfigServerName"].as_str().or(data["mcpServerName"].as_str())?;
            let callee = Callee::apart(server, data["mcpToolName"].as_str()?);
            Step::Asked { id, callee, arguments: data["arguments"].clone() }
        }
        "tool.execution_complete" => Step::Ended { id, answer: answer(data) },
        _ => return None,
    };
    Some(vec![step])
}

fn answer(data: &Value) -> Option<RecordedAnswer> {
    if data["success"] == true {
        return Some(whole_answer(data["result"]["content"].as_str()?, &["Output too large to read at once"]));
    }
    // A refusal does not name the server. It begins "Permission denied", like a program that cannot be run.
    let (_, error) = data["error"]["message"].as_str()?.strip_prefix("MCP server '")?.split_once("': ")?;
    if error.ends_with("transport closed before the tool responded") {
        return Some(RecordedAnswer::Closed);
    }
    sdk_failure(error.strip_prefix("McpError: ").unwrap_or(error)).filter(|_| data["error"]["code"] != "denied")
}
