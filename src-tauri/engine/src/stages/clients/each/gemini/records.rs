//! Gemini CLI's transcripts. A message is appended again whenever it changes, so a call comes several times.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::files;
use crate::model::{Callee, ClientEvent, RecordKind, RecordedAnswer, Session};
use crate::stages::clients::rules::records::*;

pub(super) const RECORDS: &[Records] = &[Records {
    kind: RecordKind::Transcript,
    has_every_call: true,
    places: |machine| {
        let projects = files::folder(machine).join("tmp");
        vec![Place::new(projects.clone(), "*/chats/*.jsonl"), Place::new(projects, "*/chats/*/*.jsonl")]
    },
    reader: Reader::Lines { markers: &[" MCP Server)"], read },
    spelling: Spelling::TRUE_NAMES,
}];

fn read(line: &Line<'_>, session: &mut Session) -> Option<Vec<Step>> {
    if let Some(id) = line.json["sessionId"].as_str() {
        id.clone_into(&mut session.id);
        session.began = line.json["startTime"].as_str().and_then(|time| time.parse().ok());
    }
    if session.folder.is_none() {
        session.folder = project_of(line.file);
    }
    let step = |call: &Value| {
        let (tool, server) = call["displayName"].as_str()?.strip_suffix(" MCP Server)")?.split_once(" (")?;
        Some(Step::Whole {
            id: call["id"].as_str()?.to_owned(),
            at: call["timestamp"].as_str().and_then(|time| time.parse().ok()).or(line.at)?,
            callee: Callee::apart(server, tool),
            event: ClientEvent::Called { arguments: Some(call["args"].clone()), answer: answer(call)? },
        })
    };
    Some(items(&line.json["toolCalls"]).filter_map(step).collect())
}

fn project_of(file: &Path) -> Option<PathBuf> {
    let chats = file.ancestors().find(|folder| folder.ends_with("chats"))?;
    let root = fs::read_to_string(chats.with_file_name(".project_root")).ok()?;
    Some(PathBuf::from(root.trim()))
}

fn answer(call: &Value) -> Option<RecordedAnswer> {
    let response = &call["result"][0]["functionResponse"]["response"];
    match call["status"].as_str()? {
        "success" => {
            let Some(output) = response["output"].as_str() else { return Some(RecordedAnswer::Unread) };
            let said = output.replace("<untrusted_context>", "").replace("</untrusted_context>", "");
            Some(whole_answer(said.trim(), &["Output too large.", "<tool_output_masked>"]))
        }
        // An error without the wrapper is the client's own: a policy, a hook, or arguments that fit no schema.
        "error" => unwrap_error(response["error"].as_str()?),
        _ => None,
    }
}

/// The server's own error, out of a sentence that also quotes the arguments. Qwen Code writes the same.
pub(in crate::stages::clients::each) fn unwrap_error(sentence: &str) -> Option<RecordedAnswer> {
    const BETWEEN: &str = " with response: ";
    // The arguments may hold those words too, but only the real ones have JSON from there to the end.
    let mut rests = sentence.match_indices(BETWEEN).map(|(at, _)| &sentence[at + BETWEEN.len()..]);
    let parts: Value = rests.find_map(|rest| serde_json::from_str(rest).ok())?;
    let response = &parts[0]["functionResponse"]["response"];
    if let Some(message) = response["error"]["message"].as_str() {
        return sdk_failure(message);
    }
    let content = [&response["content"], &response["error"]["content"]].into_iter().find(|part| part.is_array())?;
    Some(RecordedAnswer::Result(serde_json::json!({ "content": content, "isError": true })))
}
