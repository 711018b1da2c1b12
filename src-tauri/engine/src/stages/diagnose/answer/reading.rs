//! Reads the result of a call: does it work, is it an error, or does it say nothing?

use serde_json::{Map, Value};

use crate::model::names::is_among;
use crate::model::text_blocks;
use crate::stages::diagnose::{output, prose};

/// Keys that only wrap what a tool has to say.
const PAYLOAD_KEYS: &str = "result output response data text content message msg stdout stderr body detail";
/// Keys that make an object the record of some job or event, whose failure is not the call's.
const RECORD_KEYS: &str = "uuid title jobid job runid taskid buildid createdat updatedat startedat finishedat \
    conclusion author level";
const MOST_NESTING: usize = 4;
const MOST_FIELDS_OF_A_STATUS: usize = 4;

#[derive(Debug, PartialEq)]
pub(in crate::stages::diagnose) enum Reading {
    Works,
    Empty,
    /// It is an error, which says this.
    Error(String),
    /// It may be an error or may quote one.
    Doubtful(String),
}

pub(super) fn read(result: &Value) -> Reading {
    let structured = &result["structuredContent"];
    let blocks: Vec<_> = text_blocks(result).filter(|text| !text.trim().is_empty()).collect();
    if is_set(&result["isError"]) || is_set(&result["is_error"]) {
        let said = blocks.iter().map(|text| parse(text).map_or_else(|| (*text).to_owned(), |json| flatten(&json)));
        return Reading::Error(output::clean(&said.chain([flatten(structured)]).collect::<Vec<_>>().join("\n")));
    }
    // An error beside the content, or in a result of the protocol's first draft.
    let readings = [&result["toolResult"], structured].into_iter().map(|value| read_json(value, 0));
    let stray = is_set(&result["error"]).then(|| Reading::Error(output::clean(&flatten(&result["error"]))));
    let text = read_text(&blocks.join("\n"), 0);
    let has_media = result["content"].as_array().into_iter().flatten().any(|block| block["type"] != "text");
    let all = readings.chain(stray).chain([text]).chain(has_media.then_some(Reading::Works));
    all.max_by_key(gravity).unwrap_or(Reading::Empty)
}

fn gravity(reading: &Reading) -> u8 {
    match reading {
        Reading::Empty => 0,
        Reading::Works => 1,
        Reading::Doubtful(_) => 2,
        Reading::Error(_) => 3,
    }
}

fn read_text(text: &str, depth: usize) -> Reading {
    match parse(text) {
        Some(json) => read_json(&json, depth + 1),
        None if text.trim().is_empty() => Reading::Empty,
        None => prose::read(&output::clean(text)),
    }
}

/// JSON, perhaps in a code fence or as Python prints a dictionary.
fn parse(text: &str) -> Option<Value> {
    let text = text.trim();
    let text = text.strip_prefix("```").map_or(text, |rest| rest.trim_start_matches("json").trim_matches('`').trim());
    if !text.starts_with(['{', '[', '"']) {
        return None;
    }
    serde_json::from_str(text).ok().or_else(|| {
        let python = text.starts_with("{'").then_some(text)?;
        let json = python.replace(": True", ": true").replace(": False", ": false").replace(": None", ": null");
        jsonc_parser::parse_to_serde_value(&json, &Default::default()).ok()
    })
}

fn read_json(value: &Value, depth: usize) -> Reading {
    match value {
        Value::Null => Reading::Empty,
        _ if depth > MOST_NESTING => Reading::Works,
        Value::String(text) => read_text(text, depth),
        Value::Object(fields) => read_object(value, fields, depth),
        // A tool that must return a list puts its error in one.
        Value::Array(items) => match items.as_slice() {
            [only @ Value::Object(fields)] if fields.len() == 1 => read_json(only, depth + 1),
            _ => Reading::Works,
        },
        _ => Reading::Works,
    }
}

fn read_object(whole: &Value, fields: &Map<String, Value>, depth: usize) -> Reading {
    let fields: Vec<_> =
        fields.iter().map(|(key, value)| (key.to_lowercase().replace(['_', '-'], ""), value)).collect();
    let any = |keys: &str, holds: &dyn Fn(&Value) -> bool| {
        fields.iter().any(|(key, value)| is_among(key, keys) && holds(value))
    };
    let is_word = |value: &Value, list| value.as_str().is_some_and(|word| is_among(&word.to_lowercase(), list));
    let error = || Reading::Error(output::clean(&flatten(whole)));
    let doubt = || prose::doubt(&output::clean(&flatten(whole)));

    if any("success succeeded successful ok", &|value| value == false) || any("iserror", &|value| value == true) {
        return error();
    }
    // A reply may carry the id of its request.
    let is_reply = any("jsonrpc", &|_| true) || any("status", &|value| value == "error");
    if any(RECORD_KEYS, &|value| !value.is_null()) || (any("id", &|_| true) && !is_reply) {
        return Reading::Works;
    }
    let is_http_error = |value: &Value| value.as_u64().is_some_and(|status| (400..600).contains(&status));
    let has_payload = any("data result results items files", &is_set);
    let failed = any("status state result outcome type", &|value| is_word(value, "error failed failure fail fatal"))
        || any("status statuscode httpstatus", &is_http_error)
        || (any("code", &is_http_error) && any("message msg", &Value::is_string))
        || any("exitcode returncode exitstatus errcode", &|value| value.as_i64().is_some_and(|code| code != 0));
    let has_error = any("error err errormessage errormsg exception", &|value| !value.is_number() && is_set(value));
    let succeeded = any("success ok", &|value| value == true)
        || any("status", &|value| is_word(value, "ok success healthy"))
        || any("exitcode returncode", &|value| value == 0);
    if failed || (has_error && !succeeded) {
        return error();
    }
    // A list of errors is the answer of many a healthy tool; GraphQL's comes with empty data.
    if any("errors", &|value| value.is_array() && is_set(value)) && !has_payload && !succeeded {
        let is_lone_fault = || fields.len() == 1 && whole["errors"].get(1).is_none() && doubt() != Reading::Works;
        if any("data", &|_| true) || is_lone_fault() {
            return error();
        }
    }
    // A report on itself. Beside many other fields, it may be about one thing among those that it manages.
    let is_cut_off = any("healthy connected isconnected reachable authenticated", &|value| value == false)
        || any("status", &|value| is_word(value, "disconnected unhealthy unreachable unavailable offline down"));
    if is_cut_off && !succeeded && !has_payload && fields.len() <= MOST_FIELDS_OF_A_STATUS && !any("name", &|_| true) {
        return Reading::Doubtful(output::excerpt(&whole.to_string(), 0));
    }
    if has_error {
        return doubt();
    }
    let wraps = |key: &str| is_among(key, PAYLOAD_KEYS) && (key != "stderr" || !any("stdout output", &is_set));
    // Beside a path or a name, the text is some document's and not the tool's own.
    if any("path file filename name url uri query", &|_| true) {
        return Reading::Works;
    }
    let inner = fields.iter().filter(|(key, _)| wraps(key)).map(|(_, value)| read_json(value, depth + 1));
    match inner.max_by_key(gravity) {
        Some(Reading::Empty) if fields.len() > 1 => Reading::Works,
        reading => reading.unwrap_or(Reading::Works),
    }
}

fn is_set(value: &Value) -> bool {
    match value {
        Value::Null => false,
        Value::Bool(set) => *set,
        Value::Number(number) => number.as_f64() != Some(0.0),
        Value::String(text) => !prose::means_none(&text.to_lowercase()),
        Value::Array(items) => !items.is_empty(),
        Value::Object(fields) => fields.values().any(is_set),
    }
}

/// A line for each plain value, after its key, so that no escape hides a wording.
pub(super) fn flatten(value: &Value) -> String {
    let lines: Vec<_> = match value {
        Value::Null => Vec::new(),
        Value::String(text) => vec![text.clone()],
        Value::Array(items) => items.iter().map(flatten).collect(),
        Value::Object(fields) => {
            let said = fields.iter().filter(|(_, value)| !value.is_null() && !value.is_boolean());
            said.map(|(key, value)| format!("{key}: {}", flatten(value))).collect()
        }
        plain => vec![plain.to_string()],
    };
    lines.join("\n")
}
