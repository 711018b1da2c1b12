//! Each client's shapes, and the reading of a file as it grows.

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};
use tempfile::TempDir;

use super::*;
use crate::model::{Callee, ClientEvent, ClientRecord, RecordedAnswer, said_by};
use crate::stages::clients::rules::records::LARGEST_RECORD;

struct Transcript {
    client: ClientId,
    path: PathBuf,
    position: Option<Position>,
    _folder: TempDir,
}

impl Transcript {
    fn of(client: ClientId) -> Self {
        let folder = tempfile::tempdir().unwrap();
        Self { client, path: folder.path().join("session.jsonl"), position: None, _folder: folder }
    }

    /// Makes `text` the file, and gives each call that the next reading finds as `tool: answer`.
    fn read(&mut self, text: &str) -> Vec<String> {
        fs::write(&self.path, text).unwrap();
        let records = readable(self.client, true).find(|records| records.kind == RecordKind::Transcript).unwrap();
        let stamp = Stamp { size: text.len() as i64, modified_ms: 0 };
        let file = RecordFile { client: self.client, records, path: self.path.clone(), stamp };
        let mut found = Vec::new();
        self.position = Some(read(&file, self.position, &mut |record| found.push(told(record))).unwrap());
        found
    }
}

fn told(ClientRecord { callee, event, .. }: ClientRecord) -> String {
    let (Callee::Apart { tool, .. } | Callee::Joined(tool)) = callee;
    let ClientEvent::Called { answer, .. } = event else { return "started".into() };
    match answer {
        RecordedAnswer::Result(result) if result["isError"] == true => format!("{tool}: error {}", said_by(&result)),
        RecordedAnswer::Result(result) => format!("{tool}: {}", said_by(&result)),
        RecordedAnswer::Rpc(error) => format!("{tool}: {} {}", error.code, error.message),
        RecordedAnswer::Closed => format!("{tool}: closed"),
        RecordedAnswer::Unread => format!("{tool}: unread"),
    }
}

fn line(mut fields: Value) -> String {
    fields["timestamp"] = "2026-12-01T10:00:00.000Z".into();
    format!("{fields}\n")
}

fn asked(id: &str) -> String {
    line(json!({ "cwd": "/srv", "message": { "content": [{ "type": "tool_use", "id": id, "name": "mcp__s__t" }] } }))
}

fn answered(id: &str, text: &str, is_error: bool) -> String {
    let block = json!({ "type": "tool_result", "tool_use_id": id, "content": text, "is_error": is_error });
    line(json!({ "message": { "content": [block] } }))
}

fn calls_in(client: ClientId, lines: impl IntoIterator<Item = String>) -> Vec<String> {
    Transcript::of(client).read(&lines.into_iter().collect::<String>())
}

#[test]
fn a_file_cut_at_any_byte_gives_each_call_once_it_is_whole() {
    let text = [asked("a1"), asked("b2"), answered("b2", "一", false), answered("a1", "two", true)].concat();
    for cut in (0..text.len()).filter(|cut| text.is_char_boundary(*cut)) {
        let mut transcript = Transcript::of(ClientId::ClaudeCode);
        let mut found = [transcript.read(&text[..cut]), transcript.read(&text)].concat();
        found.sort();
        found.dedup();
        assert_eq!(found, ["mcp__s__t: error two", "mcp__s__t: 一"], "cut at {cut}");
    }
}

#[test]
fn only_what_was_appended_is_read_unless_the_file_was_written_anew() {
    let call = |id: &str| asked(id) + &answered(id, id, false);
    let mut transcript = Transcript::of(ClientId::ClaudeCode);
    assert_eq!(transcript.read(&call("first")), ["mcp__s__t: first"]);
    assert_eq!(transcript.read(&(call("first") + &call("second"))), ["mcp__s__t: second"]);
    assert_eq!(transcript.read(&call("third")), ["mcp__s__t: third"]);
    assert_eq!(transcript.read(&call("the-fourth")), ["mcp__s__t: the-fourth"]);
}

#[test]
fn a_huge_line_is_skipped_and_a_bom_and_crlf_are_not() {
    let huge = answered("a1", &"x".repeat(LARGEST_RECORD), true);
    let text = ["\u{feff}".into(), asked("b2"), asked("a1"), huge, answered("b2", "fine", false)].concat();
    assert_eq!(calls_in(ClientId::ClaudeCode, [text.replace('\n', "\r\n")]), ["mcp__s__t: fine"]);
}

#[test]
fn claude_codes_own_words_are_not_the_servers() {
    let answers = [
        ("Error: result (420,000 characters) exceeds maximum allowed tokens.", false),
        ("<tool_use_error>InputValidationError</tool_use_error>", true),
        ("MCP error -32001: AbortError: The operation was aborted.", true),
        ("Connection closed", true),
        ("3 rows\n<system-reminder>An error is near</system-reminder>", false),
    ];
    let lines = answers.map(|(text, is_error)| asked("a1") + &answered("a1", text, is_error));
    assert_eq!(calls_in(ClientId::ClaudeCode, lines), ["mcp__s__t: unread", "mcp__s__t: closed", "mcp__s__t: 3 rows"]);
}

#[test]
fn codex_has_two_shapes() {
    let item = |key: &str, value: Value| {
        let item = json!({ "type": "McpToolCall", "id": "c", "server": "s", "tool": "t", key: value });
        line(json!({ "type": "event_msg", "payload": { "type": "item_completed", "item": item } }))
    };
    let older = |result: Value| {
        let payload =
            json!({ "type": "mcp_tool_call_end", "invocation": { "server": "s", "tool": "t" }, "result": result });
        line(json!({ "type": "event_msg", "payload": payload }))
    };
    let lines = [
        item("result", json!({ "content": [{ "type": "text", "text": "Truncated tool output:\n[{\"error\":" }] })),
        item("error", json!({ "message": "tool call error: x\n\nCaused by:\n    Mcp error: -32602: no path" })),
        item("error", json!({ "message": "MCP tool call cancelled: no approval" })),
        older(json!({ "Ok": { "content": [{ "type": "text", "text": "fine" }] } })),
        older(json!({ "Err": "user rejected MCP tool call" })),
    ];
    assert_eq!(calls_in(ClientId::Codex, lines), ["t: unread", "t: -32602 no path", "t: fine"]);
}

#[test]
fn geminis_error_loses_the_arguments_that_it_quotes() {
    let call = |status: &str, response: Value| {
        let result = json!([{ "functionResponse": { "response": response } }]);
        line(
            json!({ "toolCalls": [{ "id": "c", "displayName": "t (s (eu) MCP Server)", "status": status, "result": result }] }),
        )
    };
    let parts = json!([{ "functionResponse": { "response": { "content": [{ "type": "text", "text": "no disk" }] } } }]);
    let wrapped =
        format!(r#"reported tool error for function call: {{"q":" with response: []"}} with response: {parts}"#);
    let lines = [
        call("scheduled", Value::Null),
        call("success", json!({ "output": "<untrusted_context>\nfine\n</untrusted_context>" })),
        call("error", json!({ "error": wrapped })),
        call("error", json!({ "error": "Tool execution denied by policy." })),
    ];
    assert_eq!(calls_in(ClientId::Gemini, lines), ["t: fine", "t: error no disk"]);
}

#[test]
fn copilots_refusal_is_no_call() {
    let call = |error: Value| {
        let start = json!({ "toolCallId": "c1", "mcpConfigServerName": "s", "mcpToolName": "t" });
        line(json!({ "type": "tool.execution_start", "data": start }))
            + &line(json!({ "type": "tool.execution_complete", "data": { "toolCallId": "c1", "error": error } }))
    };
    let lines = [
        call(json!({ "message": "Permission denied", "code": "denied" })),
        call(json!({ "message": "MCP server 's': McpError: MCP error -32602: no path" })),
    ];
    assert_eq!(calls_in(ClientId::CopilotCli, lines), ["t: -32602 no path"]);
}

#[test]
fn qwens_call_that_was_not_started_is_no_call() {
    let call = |result: Value| {
        let event = json!({ "call_id": "c1", "mcp_server_name": "s.v2", "function_name": "mcp__s_v2__t" });
        line(json!({ "systemPayload": { "uiEvent": event } })) + &line(json!({ "toolCallResult": result }))
    };
    let lines = [
        call(
            json!({ "callId": "c1", "status": "error", "resultDisplay": "declined", "executionStatus": "not_started" }),
        ),
        call(json!({ "callId": "c1", "status": "success", "resultDisplay": "fine" })),
    ];
    assert_eq!(calls_in(ClientId::Qwen, lines), ["t: fine"]);
}
