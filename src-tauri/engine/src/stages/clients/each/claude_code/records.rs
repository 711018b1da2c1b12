//! Claude Code's records of its calls: the log of each server, and the transcript of each session.

use serde_json::Value;

use super::{files, log};
use crate::model::{Callee, ClientEvent, RecordKind, RecordedAnswer, Session};
use crate::stages::clients::rules::records::*;

pub(super) const RECORDS: &[Records] = &[
    Records {
        kind: RecordKind::Log,
        has_every_call: true,
        places: |machine| vec![Place::new(log::root(machine), "*/mcp-logs-*/*.jsonl")],
        reader: Reader::Lines { markers: &["Tool '", "Successfully connected"], read: read_log },
        spelling: Spelling { server: |identity| log::dashed(&log::full_name(identity)), ..Spelling::TRUE_NAMES },
    },
    Records {
        kind: RecordKind::Transcript,
        has_every_call: true,
        places: |machine| {
            let projects = files::folder(machine).join("projects");
            vec![Place::new(projects.clone(), "*/*.jsonl"), Place::new(projects, "*/*/subagents/*.jsonl")]
        },
        reader: Reader::Lines { markers: &["\"mcp__"], read: read_transcript },
        spelling: Spelling {
            server: |identity| format!("mcp__{}__", underscored(&log::full_name(identity))),
            is_tool: |recorded, listed| recorded == underscored(listed),
            is_doubtful: |rest| rest.contains("__"),
        },
    },
];

/// What stands in place of an answer that was too large.
const CUT: &[&str] = &["Error: result (", "<persisted-output>"];
/// How the error of a call begins that never reached the server, or that the user broke off.
const NOT_MADE: &[&str] = &[
    "<tool_use_error>",
    "[Request interrupted",
    "Interrupted by user",
    "The user doesn't want to",
    "Claude requested permissions",
    "Permission to use ",
    "PreToolUse:",
];

fn read_log(line: &Line<'_>, session: &mut Session) -> Option<Vec<Step>> {
    learn(session, &line.json["sessionId"], &line.json["cwd"]);
    let server = line.file.parent()?.file_name()?.to_str()?.strip_prefix("mcp-logs-")?;
    let (at, words) = (line.at?, line.json["debug"].as_str()?);
    let (tool, event) = if words.starts_with("Successfully connected") {
        ("", ClientEvent::Started)
    } else {
        let (tool, ending) = words.strip_prefix("Tool '")?.split_once("' ")?;
        let answer = if ending.starts_with("completed successfully") {
            RecordedAnswer::Unread
        } else {
            sdk_failure(ending.strip_prefix("failed after ")?.split_once(": ")?.1)?
        };
        (tool, ClientEvent::Called { arguments: None, answer })
    };
    // A log gives its calls no id.
    let id = format!("{} {tool} {at}", session.id);
    Some(vec![Step::Whole { id, at, callee: Callee::apart(server, tool), event }])
}

fn read_transcript(line: &Line<'_>, session: &mut Session) -> Option<Vec<Step>> {
    learn(session, &line.json["sessionId"], &line.json["cwd"]);
    let was_denied = line.json["toolDenialKind"].is_string();
    let step = |block: &Value| match block["type"].as_str()? {
        "tool_use" => {
            let name = block["name"].as_str().filter(|name| name.starts_with("mcp__"))?;
            let id = block["id"].as_str()?.to_owned();
            Some(Step::Asked { id, callee: Callee::Joined(name.to_owned()), arguments: block["input"].clone() })
        }
        "tool_result" => {
            let id = block["tool_use_id"].as_str()?.to_owned();
            Some(Step::Ended { id, answer: answer(block).filter(|_| !was_denied) })
        }
        _ => None,
    };
    Some(items(&line.json["message"]["content"]).filter_map(step).collect())
}

fn answer(block: &Value) -> Option<RecordedAnswer> {
    let content = &block["content"];
    let texts = items(content).filter_map(|part| part["text"].as_str()).chain(content.as_str());
    let said = texts.collect::<Vec<_>>().join("\n");
    // The client's own words to the model follow the server's.
    let said = said.split("<system-reminder>").next()?.trim_end();
    if block["is_error"] == true {
        let was_made = !NOT_MADE.iter().any(|start| said.starts_with(start));
        return sdk_failure(said).filter(|_| was_made);
    }
    if said.contains("[OUTPUT TRUNCATED") || said.contains("exceeds maximum allowed tokens") {
        return Some(RecordedAnswer::Unread);
    }
    if items(content).any(|part| part["type"] == "image") {
        return Some(RecordedAnswer::Result(serde_json::json!({ "content": content })));
    }
    let is_empty = said.starts_with('(') && said.ends_with("completed with no output)");
    Some(whole_answer(if is_empty { "" } else { said }, CUT))
}
