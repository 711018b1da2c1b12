//! Codex's transcripts, in which one line has a whole call under its true names.

use serde_json::Value;

use super::folder;
use crate::model::{Callee, ClientEvent, RecordKind, RecordedAnswer, Session, text_blocks};
use crate::stages::clients::rules::records::*;

pub(super) const RECORDS: &[Records] = &[Records {
    kind: RecordKind::Transcript,
    has_every_call: true,
    places: |machine| {
        vec![
            Place::new(folder(machine).join("sessions"), "*/*/*/*.jsonl"),
            Place::new(folder(machine).join("archived_sessions"), "*.jsonl"),
        ]
    },
    reader: Reader::Lines { markers: &["\"McpToolCall\"", "\"mcp_tool_call_end\""], read },
    spelling: Spelling::TRUE_NAMES,
}];

fn read(line: &Line<'_>, session: &mut Session) -> Option<Vec<Step>> {
    let payload = &line.json["payload"];
    if line.json["type"] != "event_msg" {
        if session.folder.is_none() {
            learn(session, &payload["id"], &payload["cwd"]);
        }
        return None;
    }
    let item = &payload["item"];
    let (id, call, answer) = match payload["type"].as_str()? {
        "item_completed" if item["type"] == "McpToolCall" => {
            (&item["id"], item, answer(&item["result"], &item["error"]["message"], item["status"] == "failed")?)
        }
        // As earlier releases wrote it.
        "mcp_tool_call_end" => {
            let result = &payload["result"];
            (&payload["call_id"], &payload["invocation"], answer(&result["Ok"], &result["Err"], false)?)
        }
        _ => return None,
    };
    Some(vec![Step::Whole {
        id: id.as_str().unwrap_or_default().to_owned(),
        at: line.at?,
        callee: Callee::apart(call["server"].as_str()?, call["tool"].as_str()?),
        event: ClientEvent::Called { arguments: Some(call["arguments"].clone()), answer },
    }])
}

fn answer(result: &Value, error: &Value, has_failed: bool) -> Option<RecordedAnswer> {
    if result.is_object() {
        let mut result = result.clone();
        if has_failed {
            result["isError"] = true.into();
        }
        let is_cut = text_blocks(&result).any(|text| text.starts_with("Truncated tool output"));
        let is_unread = is_cut && result["isError"] != true;
        return Some(if is_unread { RecordedAnswer::Unread } else { RecordedAnswer::Result(result) });
    }
    let error = error.as_str()?;
    if error.starts_with("MCP tool call ") || error.starts_with("user ") {
        return None;
    }
    sdk_failure(error.split_once("Caused by:").map_or(error, |(_, cause)| cause).trim())
}
