//! Reads structured data. An object is a reply, whose fields may say that the call failed, or the record of something
//! else, whose failure is not the call's. A list only holds records.

use serde_json::Value;

use super::reading::{MOST_NESTING, Reading, read_text};
use super::{prose, tone};
use crate::stages::diagnose::output;

// Keys are compared in lower case, without `_` and `-`.

/// They only wrap what a tool has to say.
#[rustfmt::skip]
const PAYLOAD: &[&str] = &[
    "result", "output", "response", "data", "text", "content", "message", "msg", "stdout", "stderr", "body", "detail",
    "details", "info", "reason",
];
/// They say how a reply went, and belong to no record.
#[rustfmt::skip]
const ENVELOPE: &[&str] = &[
    "success", "ok", "status", "code", "statuscode", "exitcode", "returncode", "command", "tool", "type", "error",
    "errors", "requestid", "timestamp", "time", "duration", "jsonrpc", "id", "hint", "suggestion",
];
/// They mark a record.
#[rustfmt::skip]
const IDENTITY: &[&str] = &[
    "id", "uuid", "name", "title", "subject", "key", "number", "jobid", "job", "runid", "taskid", "buildid", "author",
    "sha",
];
/// They mark a record that lies in the past.
#[rustfmt::skip]
const HISTORY: &[&str] = &[
    "createdat", "created", "updatedat", "updated", "startedat", "finishedat", "completedat", "conclusion", "firstseen",
    "lastseen",
];
/// Beside these, the text is some document's and not the tool's own.
const DOCUMENT: &[&str] = &["path", "file", "filename", "name", "title", "url", "uri", "query"];
const STATUS: &[&str] = &["status", "state", "result", "outcome", "type", "health"];
const FAILED: &[&str] = &["error", "err", "failed", "failure", "fail", "fatal", "ng"];
const SUCCEEDED: &[&str] = &["ok", "success", "succeeded", "healthy"];
#[rustfmt::skip]
const ERROR: &[&str] = &[
    "error", "err", "errormessage", "errormsg", "errmsg", "errordescription", "exception", "traceback", "fault",
];
/// A report on the server itself is bad when one of these is false.
#[rustfmt::skip]
const READY: &[&str] = &[
    "healthy", "available", "installed", "running", "ready", "alive", "online", "configured", "initialized", "valid",
    "loggedin", "signedin", "authorized",
];
/// The same, also as the end of a longer key.
const CONNECTED: &[&str] = &["connected", "reachable", "authenticated"];
/// Keys that begin so are about the past, or about a setting.
const EARLIER: &[&str] = &["last", "previous", "prev", "recent", "latest", "on", "max", "ignore"];

pub(super) fn read(value: &Value, depth: usize) -> Reading {
    match value {
        Value::Null => Reading::Empty,
        _ if depth > MOST_NESTING => Reading::Data,
        Value::String(text) => read_text(text, depth),
        Value::Object(_) => Object::new(value).read(depth),
        // A tool that must return a list puts its error in one.
        Value::Array(items) => match items.as_slice() {
            [only @ Value::Object(_)] if Object::new(only).is_all_envelope() => {
                read(only, depth + 1).max(Reading::Data)
            }
            [Value::String(only)] => match read_text(only, depth + 1) {
                error @ Reading::Error(_) => error,
                _ => Reading::Data,
            },
            _ => Reading::Data,
        },
        _ => Reading::Data,
    }
}

pub(super) fn error(value: &Value) -> Reading {
    Reading::Error(output::clean(&flatten(value)))
}

/// The level and the message of a logger's record, as a text logger would write them.
pub(super) fn as_log_line(value: &Value) -> Option<String> {
    let object = Object::new(value);
    let level = match object.values(&["level", "severity", "levelname", "loglevel"]).next()? {
        Value::String(level) => level.to_uppercase(),
        // The numbers of pino and bunyan.
        level => (if level.as_u64()? >= 50 { "ERROR" } else { "INFO" }).to_owned(),
    };
    let said: Vec<_> = object.values(&["msg", "message", "event", "err", "error"]).map(flatten).collect();
    (!said.is_empty()).then(|| format!("level={level} {}", said.join(" ").replace('\n', " ")))
}

struct Object<'a> {
    whole: &'a Value,
    fields: Vec<(String, &'a Value)>,
}

impl<'a> Object<'a> {
    fn new(whole: &'a Value) -> Self {
        let fields = whole.as_object().into_iter().flatten();
        Self { whole, fields: fields.map(|(key, value)| (key.to_lowercase().replace(['_', '-'], ""), value)).collect() }
    }

    fn values(&self, keys: &'static [&'static str]) -> impl Iterator<Item = &'a Value> {
        self.fields.iter().filter(|(key, _)| keys.contains(&key.as_str())).map(|(_, value)| *value)
    }

    fn count(&self, keys: &'static [&'static str]) -> usize {
        self.values(keys).filter(|value| !value.is_null()).count()
    }

    fn says(&self, keys: &'static [&'static str], words: &[&str]) -> bool {
        self.values(keys).filter_map(Value::as_str).any(|word| words.contains(&word.to_lowercase().as_str()))
    }

    /// The fields that are about now.
    fn present(&self) -> impl Iterator<Item = (&str, &'a Value)> {
        let fields = self.fields.iter().map(|(key, value)| (key.as_str(), *value));
        fields.filter(|(key, _)| *key == "online" || !EARLIER.iter().any(|start| key.starts_with(start)))
    }

    fn foreign_fields(&self) -> usize {
        let is_known = |key: &str| [PAYLOAD, ENVELOPE, ERROR].iter().any(|keys| keys.contains(&key));
        self.fields.iter().filter(|(key, _)| !is_known(key)).count()
    }

    fn is_all_envelope(&self) -> bool {
        self.foreign_fields() == 0 && self.count(IDENTITY) == 0
    }

    fn doubt(&self) -> Reading {
        Reading::doubting(&output::clean(&flatten(self.whole)))
    }

    fn read(&self, depth: usize) -> Reading {
        if self.declares_failure() {
            return error(self.whole);
        }
        let has_error = self.values(ERROR).any(|value| !value.is_number() && is_set(value));
        let marks = self.count(IDENTITY) + self.count(HISTORY);
        // An id or a name alone may be the request's or the server's.
        let is_record = marks >= 3 || (marks == 2 && (!has_error || self.count(&["finishedat", "completedat"]) > 0));
        if is_record {
            return Reading::Data;
        }
        if let Some(line) = as_log_line(self.whole) {
            return super::log::read(&output::clean(&line)).unwrap_or(Reading::Data);
        }
        let succeeded = self.values(&["success", "ok"]).any(|value| value == true)
            || self.says(&["status"], SUCCEEDED)
            || self.values(&["exitcode", "returncode"]).any(|value| value == 0);
        if self.has_failing_status() || (has_error && !succeeded) {
            let is_reply = marks == 0 || self.count(&["jsonrpc"]) > 0 || self.says(&["status"], &["error"]);
            return if is_reply { error(self.whole) } else { self.doubt() };
        }
        if has_error {
            return prose::doubt_if_known(&output::clean(&flatten(self.whole)));
        }
        let reading = self.list_of_errors(succeeded).or_else(|| self.report_on_itself(marks));
        reading.unwrap_or_else(|| self.contents(depth))
    }

    /// What no record of something else would say.
    fn declares_failure(&self) -> bool {
        let is_problem_document = self.values(&["status"]).any(is_http_error)
            && self.count(&["title", "detail"]) > 0
            && self.count(HISTORY) + self.count(&["id"]) == 0;
        // An exception, as JavaScript writes one out.
        let is_exception = |name: &str| name.ends_with("Error") || name.ends_with("Exception");
        let is_thrown = self.values(&["name"]).filter_map(Value::as_str).any(is_exception)
            && self.count(&["message"]) > 0
            && self.count(IDENTITY) + self.count(HISTORY) == 1;
        is_problem_document
            || is_thrown
            || self.values(&["success", "succeeded", "successful", "issuccess", "ok"]).any(|value| value == false)
            || self.values(&["iserror"]).any(|value| value == true)
    }

    fn has_failing_status(&self) -> bool {
        let is_nonzero = |value: &Value| value.as_i64().is_some_and(|code| code != 0);
        let has_message = self.values(&["message", "msg"]).any(Value::is_string);
        let is_errno = |code: &str| {
            code.len() > 4 && code.starts_with('E') && code.chars().all(|c| c.is_ascii_uppercase() || c == '_')
        };
        let is_known_errno = |code: &str| is_errno(code) && tone::may_be_catalogued(code);
        self.says(&["status", "state", "result", "outcome", "health"], FAILED)
            || (self.says(&["type"], FAILED) && self.count(PAYLOAD) > 0)
            || self.values(&["code"]).filter_map(Value::as_str).any(is_known_errno)
            || self.values(&["failed"]).any(|value| value == true)
            || self.values(&["status", "statuscode", "httpstatus", "httpcode"]).any(is_http_error)
            || (has_message
                && self.values(&["code"]).any(|code| is_http_error(code) || code.as_i64() < Some(0) && code.is_i64()))
            || self.values(&["exitcode", "returncode", "exitstatus", "errcode", "errorcode", "errno"]).any(is_nonzero)
    }

    /// A list of errors is the answer of many a healthy tool. It is the call's own when nothing else came back.
    fn list_of_errors(&self, succeeded: bool) -> Option<Reading> {
        let errors = self.values(&["errors", "errormessages"]).find(|errors| !errors.is_number() && is_set(errors))?;
        let others = self.fields.iter().filter(|(key, _)| !key.starts_with("error"));
        if succeeded || others.clone().any(|(_, value)| holds_items(value)) {
            return None;
        }
        let is_graphql = self.values(&["data"]).next().is_some();
        let is_known = || matches!(prose::doubt_if_known(&output::clean(&flatten(errors))), Reading::Doubtful(_));
        let lists_records = errors.as_array().into_iter().flatten().any(|each| Object::new(each).count(IDENTITY) > 0);
        if is_graphql || (!lists_records && is_known()) {
            return Some(error(errors));
        }
        // A linter's findings have a place and a rule. Bare messages are more often what went wrong.
        errors[0].is_string().then(|| Reading::doubting(&output::clean(&flatten(errors))))
    }

    /// A health report that says that nothing is behind the server. One with a name may be about a thing that it manages.
    fn report_on_itself(&self, marks: usize) -> Option<Reading> {
        let is_bad = |(key, value): &(&str, &Value)| match value {
            Value::Bool(false) => {
                READY.contains(&key.trim_start_matches("is")) || CONNECTED.iter().any(|end| key.ends_with(end))
            }
            Value::String(state) => {
                // Under any other key, "not installed" may be said of something optional.
                let is_own_state = STATUS.iter().any(|end| key.ends_with(end)) && (marks == 0 || !STATUS.contains(key));
                tone::is_cut_off(state) && (is_own_state || state.contains("connect") || state.contains("reachable"))
            }
            _ => false,
        };
        let bad = self.present().find(is_bad).filter(|_| !self.values(&["items", "results"]).any(holds_items));
        let is_reason = |(key, value): &(&str, &Value)| {
            let explains = bad.is_some() && ["reason", "message", "detail", "details"].contains(key);
            (explains || ["error", "errormessage", "errormsg", "exception"].iter().any(|end| key.ends_with(end)))
                && value.is_string()
                && is_set(value)
        };
        match (bad, self.present().find(is_reason)) {
            (Some(_), Some(_)) => Some(error(self.whole)),
            (Some((_, Value::String(state))), None) if tone::is_signed_out(state) => Some(error(self.whole)),
            (Some((key, value)), None) => Some(Reading::Doubtful(output::excerpt(&format!("{key}: {value}"), 0))),
            (None, Some((_, reason))) => Some(Reading::doubting(&output::clean(&flatten(reason)))),
            (None, None) => None,
        }
    }

    /// What the fields wrap, and the parts of a report.
    fn contents(&self, depth: usize) -> Reading {
        let has_output = self.values(&["stdout", "output"]).any(is_set);
        let is_document = self.count(DOCUMENT) > 0;
        let is_hollow = !holds_items(self.whole);
        let read_field = |(key, value): (&str, &Value)| {
            if !PAYLOAD.contains(&key) {
                return match value {
                    Value::Object(_) => Object::new(value).read_as_part(depth + 1),
                    Value::String(_) if is_hollow && ["warning", "note", "notice"].contains(&key) => {
                        read(value, depth + 1).into_part()
                    }
                    _ => Reading::Empty,
                };
            }
            match key {
                "message" | "msg" | "detail" | "reason" if is_document => read(value, depth + 1).into_part(),
                _ if is_document && value.is_string() => Reading::Data,
                "stderr" if has_output => Reading::Data,
                _ if self.foreign_fields() >= 2 => read(value, depth + 1).into_part(),
                _ => read(value, depth + 1),
            }
        };
        let reading = self.present().map(read_field).max().unwrap_or(Reading::Empty);
        let only_wraps = self.fields.len() == 1 && self.values(PAYLOAD).next().is_some();
        if only_wraps { reading } else { reading.max(Reading::Data) }
    }

    /// One component of a report raises a doubt only with an error of its own, or a lost connection.
    fn read_as_part(&self, depth: usize) -> Reading {
        let is_lost = |(key, value): (&str, &Value)| value == false && CONNECTED.iter().any(|end| key.ends_with(end));
        let has_error = self.values(ERROR).any(|value| value.is_string() && is_set(value));
        if depth > MOST_NESTING || self.count(IDENTITY) > 0 {
            Reading::Empty
        } else if has_error || self.present().any(is_lost) {
            self.doubt()
        } else {
            let parts = self.present().filter(|(_, value)| value.is_object());
            parts.map(|(_, part)| Object::new(part).read_as_part(depth + 1)).max().unwrap_or(Reading::Empty)
        }
    }
}

fn is_http_error(value: &Value) -> bool {
    let status = value.as_u64().or_else(|| value.as_str()?.parse().ok());
    status.is_some_and(|status| (400..600).contains(&status))
}

/// Whether it holds or counts anything.
fn holds_items(value: &Value) -> bool {
    match value {
        Value::Object(fields) => fields.values().any(holds_items),
        Value::Array(_) | Value::Number(_) => is_set(value),
        _ => false,
    }
}

pub(super) fn is_set(value: &Value) -> bool {
    match value {
        Value::Null => false,
        Value::Bool(set) => *set,
        Value::Number(number) => number.as_f64() != Some(0.0),
        Value::String(text) => !tone::means_none(&text.to_lowercase()),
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
            let said = fields.iter().filter(|(_, value)| !value.is_null() && **value != true);
            said.map(|(key, value)| format!("{key}: {}", flatten(value))).collect()
        }
        plain => vec![plain.to_string()],
    };
    lines.join("\n")
}
