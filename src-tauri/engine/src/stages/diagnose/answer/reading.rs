//! Reads the result of a call by its shape, and hands each shape to its reader.

use serde_json::Value;

use super::{fields, log, prose, shape};
use crate::model::text_blocks;
use crate::stages::diagnose::output;

/// How far text inside JSON inside text is followed.
pub(super) const MOST_NESTING: usize = 4;

/// Ordered by weight: of an answer's several parts, the last of these decides.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Reading {
    Empty,
    /// Plain words, with no sign of success or of failure.
    Neutral,
    /// It says that all is well, or that it found nothing.
    Acknowledgement,
    Data,
    /// This line may be an error or may quote one.
    Doubtful(String),
    /// It is an error, which says this.
    Error(String),
}

impl Reading {
    pub fn doubting(text: &str) -> Self {
        Self::Doubtful(output::decisive_line(text).unwrap_or_default())
    }

    /// As one part of a larger answer, where an error may be about something else.
    pub fn into_part(self) -> Self {
        match self {
            Self::Error(text) => Self::doubting(&text),
            _ => Self::Data,
        }
    }
}

pub(super) fn read(result: &Value) -> Reading {
    let structured = &result["structuredContent"];
    let text = text_blocks(result).filter(|text| !text.trim().is_empty()).collect::<Vec<_>>().join("\n");
    if fields::is_set(&result["isError"]) || fields::is_set(&result["is_error"]) {
        let said = shape::json(&text).map_or(text, |values| fields::flatten(&Value::Array(values)));
        return Reading::Error(output::clean(&format!("{said}\n{}", fields::flatten(structured))));
    }
    // An error beside the content, or in a result of the protocol's first draft.
    let stray = fields::is_set(&result["error"]).then(|| fields::error(&result["error"]));
    let values = [&result["toolResult"], structured].map(|value| fields::read(value, 0));
    let is_media = |block: &Value| block["type"] != "text" && block["resource"]["text"].is_null();
    let media = result["content"].as_array().into_iter().flatten().any(is_media).then_some(Reading::Data);
    values.into_iter().chain(stray).chain(media).fold(read_text(&text, 0), Reading::max)
}

pub(super) fn read_text(text: &str, depth: usize) -> Reading {
    let text = shape::unwrapped(text);
    if text.is_empty() {
        return Reading::Empty;
    }
    if let Some(values) = shape::json(text) {
        return read_values(&values, depth);
    }
    if let Some(mapping) = shape::yaml(text) {
        return fields::read(&mapping, depth + 1);
    }
    if let Some(title) = shape::page_title(text) {
        return prose::read(&output::clean(title)).max(Reading::Data);
    }
    let cleaned = output::clean(text);
    if let Some(said) = shape::error_element(&cleaned) {
        return Reading::Error(said);
    }
    if let Some(reading) = log::read(&cleaned) {
        return reading;
    }
    let Some((label, value)) = shape::labelled_json(text) else { return prose::read(&cleaned) };
    match prose::read(&output::clean(label)) {
        Reading::Error(_) => Reading::Error(cleaned),
        _ if prose::quotes(label) => Reading::Data,
        of_label => fields::read(&value, depth + 1).max(of_label),
    }
}

/// Several values in a row are a list, or a log written in JSON.
fn read_values(values: &[Value], depth: usize) -> Reading {
    if let [only] = values {
        return fields::read(only, depth + 1);
    }
    let lines: Option<Vec<String>> = values.iter().map(fields::as_log_line).collect();
    lines.and_then(|lines| log::read(&output::clean(&lines.join("\n")))).unwrap_or(Reading::Data)
}
