//! The lines that a repair changes, safe to show. Unchanged lines are left out, since they may hold anything.

use serde_json::Value;
use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::edit::{Edit, Encoding, Text};
use super::view::{DiffLine, DiffLineKind};
use crate::model::Definition;
use crate::model::i18n::Language;
use crate::model::redact::{Redactor, is_secret_name};

/// How many characters of a changed line are shown on each side of the change.
const MARGIN: usize = 48;

pub(super) fn lines(before: &[u8], after: &[u8], redactor: &Redactor, language: Language) -> Vec<DiffLine> {
    let (Some(before), Some(after)) = (Text::decode(before), Text::decode(after)) else { return Vec::new() };
    let line = |kind, text: String| DiffLine { kind, text };
    let mut shown = Vec::new();
    if before.encoding != after.encoding {
        let name = |encoding| match encoding {
            Encoding::Utf8 => language.text("encoding-utf8"),
            Encoding::Utf8Bom => language.text("encoding-utf8-bom"),
            Encoding::Utf16 { .. } => language.text("encoding-utf16"),
        };
        shown.extend([
            line(DiffLineKind::Removed, name(before.encoding)),
            line(DiffLineKind::Added, name(after.encoding)),
        ]);
    }
    let [old, new] = [&before, &after].map(|text| text.content.lines().collect::<Vec<_>>());
    for change in
        capture_diff_slices(Algorithm::Myers, &old, &new).iter().filter(|change| change.tag() != DiffTag::Equal)
    {
        let [removed, added] = [&old[change.old_range()], &new[change.new_range()]].map(|lines| {
            let redacted = lines.iter().map(|line| format!("{}\n", redactor.text(line)));
            redacted.collect::<String>()
        });
        shown.push(line(DiffLineKind::Gap, language.format("diff-line", &[("line", &(change.old_range().start + 1))])));
        for (kind, text, other) in [(DiffLineKind::Removed, &removed, &added), (DiffLineKind::Added, &added, &removed)]
        {
            shown.extend(around_the_change(text, other).lines().map(|text| line(kind, text.to_owned())));
        }
    }
    shown
}

/// A whole file can be one line.
fn around_the_change(text: &str, other: &str) -> String {
    let characters: Vec<char> = text.chars().collect();
    let same_start = text.chars().zip(other.chars()).take_while(|(a, b)| a == b).count();
    let same_end = text.chars().rev().zip(other.chars().rev()).take_while(|(a, b)| a == b).count();
    let same_end = same_end.min(characters.len().min(other.chars().count()) - same_start);
    let (start, end) = (same_start.saturating_sub(MARGIN), characters.len() - same_end.saturating_sub(MARGIN));
    let mark = |cut: bool| if cut { "…" } else { "" };
    format!("{}{}{}", mark(start > 0), String::from_iter(&characters[start..end]), mark(end < characters.len()))
}

/// The edits as lines to paste. JSON's values are YAML's and TOML's too.
pub(super) fn snippet(edits: impl Iterator<Item = Edit>, assigns: &str, redactor: &Redactor) -> Option<String> {
    let line = |edit| match edit {
        Edit::Set(at, value) => {
            let (key, parent) = at.split_last()?;
            Some(format!("# {}\n{key}{assigns}{value}\n", parent.join(".")))
        }
        Edit::Move(from, to) => Some(format!("# {} → {}\n", from.join("."), to.join("."))),
        Edit::DropTrailingCommas | Edit::PlainUtf8 => None,
    };
    Some(redactor.text(&edits.filter_map(line).collect::<String>()).to_string()).filter(|text| !text.is_empty())
}

/// A changed line can hold other entries too, even ones that no client can read.
pub(super) fn learn_secrets(data: &Value, redactor: &mut Redactor) {
    let mut pending = vec![("", "", data)];
    let mut found = Definition::default();
    while let Some((parent, key, value)) = pending.pop() {
        match value {
            Value::Object(members) => pending.extend(members.iter().map(|(name, member)| (key, name.as_str(), member))),
            Value::Array(items) if matches!(key, "args" | "command") => {
                found.args = items.iter().filter_map(Value::as_str).map(str::to_owned).collect();
            }
            Value::Array(items) => pending.extend(items.iter().map(|item| (parent, key, item))),
            Value::String(text) if matches!(key, "command" | "url" | "uri" | "httpUrl" | "serverUrl") => {
                found.args = vec![text.clone()]
            }
            Value::String(text) if parent.ends_with("headers") => {
                drop(found.headers.insert(key.to_owned(), text.clone()))
            }
            Value::String(text) if parent.starts_with("env") || is_secret_name(key) && !key.ends_with("Type") => {
                found.env.insert(key.to_owned(), Some(text.clone()));
            }
            _ => continue,
        }
        redactor.learn_definition(&std::mem::take(&mut found));
    }
}
