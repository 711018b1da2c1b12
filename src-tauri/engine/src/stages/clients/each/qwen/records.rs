//! Qwen Code's records of its calls: the counts of each session, and its transcript.

use std::path::PathBuf;

use chrono::DateTime;
use serde_json::Value;

use crate::model::machine::Machine;
use crate::model::{Callee, ClientEvent, RecordKind, RecordedAnswer, Session};
use crate::stages::clients::each::gemini::unwrap_error;
use crate::stages::clients::rules::records::*;

pub(super) const RECORDS: &[Records] = &[
    Records {
        kind: RecordKind::Log,
        has_every_call: false,
        places: |machine| vec![Place::new(runtime_folder(machine), "usage_record.jsonl")],
        reader: Reader::Lines { markers: &["\"mcp__"], read: read_counts },
        spelling: Spelling {
            server: |identity| prefix(&identity.name),
            is_tool,
            is_doubtful: |rest| rest.contains("__"),
        },
    },
    Records {
        kind: RecordKind::Transcript,
        has_every_call: true,
        places: |machine| vec![Place::new(runtime_folder(machine).join("projects"), "*/chats/*.jsonl")],
        reader: Reader::Lines { markers: &["\"mcp_server_name\""], read: read_transcript },
        spelling: Spelling { is_tool, ..Spelling::TRUE_NAMES },
    },
];

/// A larger count for one tool in one session is not believed.
const MOST_CALLS: u64 = 2000;
/// Ends a name that had to be changed, after a `_`.
const HASH_LENGTH: usize = 7;

fn runtime_folder(machine: &Machine) -> PathBuf {
    match machine.path_in("QWEN_RUNTIME_DIR") {
        Some(moved) => machine.cwd.join(moved),
        None => super::folder(machine),
    }
}

fn prefix(server: &str) -> String {
    format!("mcp__{}__", underscored(server))
}

fn is_tool(recorded: &str, listed: &str) -> bool {
    let unhashed = recorded.rsplit_once('_').filter(|(_, hash)| hash.len() == HASH_LENGTH).map(|(name, _)| name);
    let spelled = underscored(listed);
    recorded == spelled || unhashed == Some(&spelled)
}

/// Only the calls that succeeded, since a refusal by the client is counted among those that failed.
fn read_counts(line: &Line<'_>, session: &mut Session) -> Option<Vec<Step>> {
    let at = DateTime::from_timestamp_millis(line.json["startTime"].as_i64()?)?;
    *session = Session { began: Some(at), ..Session::default() };
    learn(session, &line.json["sessionId"], &line.json["project"]);
    let mut steps = Vec::new();
    for (name, counts) in line.json["tools"]["byName"].as_object()? {
        let count = counts["success"].as_u64().filter(|count| name.starts_with("mcp__") && *count <= MOST_CALLS);
        steps.extend((0..count.unwrap_or_default()).map(|number| Step::Whole {
            id: format!("{} {name} {number}", session.id),
            at,
            callee: Callee::Joined(name.clone()),
            event: ClientEvent::Called { arguments: None, answer: RecordedAnswer::Unread },
        }));
    }
    Some(steps)
}

fn read_transcript(line: &Line<'_>, session: &mut Session) -> Option<Vec<Step>> {
    learn(session, &line.json["sessionId"], &line.json["cwd"]);
    let (event, result) = (&line.json["systemPayload"]["uiEvent"], &line.json["toolCallResult"]);
    if let Some(id) = result["callId"].as_str() {
        return Some(vec![Step::Ended { id: id.to_owned(), answer: answer(line.json) }]);
    }
    let (server, name) = (event["mcp_server_name"].as_str()?, event["function_name"].as_str()?);
    Some(vec![Step::Asked {
        id: event["call_id"].as_str()?.to_owned(),
        callee: Callee::apart(server, name.strip_prefix(&prefix(server)).unwrap_or(name)),
        arguments: event["function_args"].clone(),
    }])
}

fn answer(line: &Value) -> Option<RecordedAnswer> {
    let result = &line["toolCallResult"];
    let response = &line["message"]["parts"][0]["functionResponse"]["response"];
    let said = |key: &str| response[key].as_str().or(result["resultDisplay"].as_str());
    match result["status"].as_str().filter(|_| result["executionStatus"] != "not_started")? {
        "success" => Some(whole_answer(said("output")?, &["<persisted-output>", "Tool output was too large"])),
        "error" => match said("error")? {
            error if error.contains(" reported tool error for function call: ") => unwrap_error(error),
            error if error.contains("may have completed before the connection failed") => Some(RecordedAnswer::Closed),
            error => sdk_failure(error),
        },
        _ => None,
    }
}
