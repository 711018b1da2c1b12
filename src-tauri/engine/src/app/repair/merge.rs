//! Takes one change out of a file that has been edited since, and keeps the later edits.

use serde_json::{Map, Value};
use similar::{DiffOp, DiffTag, TextDiff};

use super::edit::{self, Pointer, Text, child};
use crate::model::Format;

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Conflict {
    /// A value that the repair set has been changed again.
    Edited(Pointer),
    /// The file no longer parses, or its layout leaves no way back.
    Unreadable,
}

/// `current` without the change from `before` to `after`.
pub(super) fn take_back(before: &[u8], after: &[u8], current: &[u8], format: Format) -> Result<Vec<u8>, Conflict> {
    if current == after {
        return Ok(before.to_vec());
    }
    let decode = |bytes| Text::decode(bytes).ok_or(Conflict::Unreadable);
    let (before, after, current) = (decode(before)?, decode(after)?, decode(current)?);
    let encoding = if current.encoding == after.encoding { before.encoding } else { current.encoding };
    if before.content == after.content {
        return Ok(Text { encoding, ..current }.encode());
    }
    let data = |text: &str| edit::parse(text, format).map_err(|_| Conflict::Unreadable);
    let (old, new, now) = (data(&before.content)?, data(&after.content)?, data(&current.content)?);
    let wanted = merge(&[], Some(&old), Some(&new), Some(&now))?.unwrap_or_else(|| Value::Object(Map::new()));
    // Lines give back the very bytes. Values still work once a client has printed the whole file anew.
    let by_lines = merge_lines(&before.content, &after.content, &current.content);
    let content = match by_lines.filter(|text| data(text).as_ref() == Ok(&wanted)) {
        Some(text) => text,
        None if old == new => return Err(Conflict::Unreadable),
        None => edit::rewrite(&current.content, format, &wanted).map_err(|_| Conflict::Unreadable)?,
    };
    Ok(Text { content, encoding }.encode())
}

/// A list is one value: arguments mean something only together.
fn merge(
    at: &[String],
    old: Option<&Value>,
    new: Option<&Value>,
    now: Option<&Value>,
) -> Result<Option<Value>, Conflict> {
    if old == new || now == old {
        return Ok(now.cloned());
    }
    if now == new {
        return Ok(old.cloned());
    }
    let (Some(Value::Object(new)), Some(Value::Object(now)), None | Some(Value::Object(_))) = (new, now, old) else {
        return Err(Conflict::Edited(at.to_vec()));
    };
    let mut merged = now.clone();
    let old_keys = old.and_then(Value::as_object).into_iter().flat_map(Map::keys);
    for key in new.keys().chain(old_keys) {
        match merge(&child(at, key), old.and_then(|old| old.get(key)), new.get(key), now.get(key))? {
            Some(value) => merged.insert(key.clone(), value),
            None => merged.shift_remove(key),
        };
    }
    Ok(Some(Value::Object(merged)))
}

/// `None` when a later edit touches a line of the change.
fn merge_lines(before: &str, after: &str, current: &str) -> Option<String> {
    let (back, since) = (TextDiff::from_lines(after, before), TextDiff::from_lines(after, current));
    let mut lines = since.new_slices().to_vec();
    for change in back.ops().iter().rev().filter(|change| change.tag() != DiffTag::Equal) {
        let changed = change.old_range();
        let start = since.ops().iter().find_map(|later| match *later {
            DiffOp::Equal { old_index, new_index, len }
                if old_index <= changed.start && changed.end <= old_index + len =>
            {
                Some(new_index + changed.start - old_index)
            }
            _ => None,
        })?;
        lines.splice(start..start + changed.len(), back.new_slices()[change.new_range()].iter().copied());
    }
    Some(lines.concat())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn undone(before: &str, after: &str, current: &str) -> Result<String, Conflict> {
        take_back(before.as_bytes(), after.as_bytes(), current.as_bytes(), Format::Json)
            .map(|b| String::from_utf8(b).unwrap())
    }

    #[test]
    fn a_later_edit_on_another_line_or_the_same_is_kept() {
        let file = |command, theme, gap| format!("{{{gap}\"command\": {command},{gap}\"theme\": {theme}{gap}}}");
        for gap in ["\r\n", " "] {
            assert_eq!(undone(&file(1, 1, gap), &file(2, 1, gap), &file(2, 3, gap)), Ok(file(1, 3, gap)));
        }
    }

    #[test]
    fn a_variable_added_beside_the_repairs_own_is_kept() {
        let current = r#"{"c": 1, "env": {"PATH": "p", "KEY": "k"}}"#;
        let wanted = r#"{"c": 1, "env": {"KEY": "k"}}"#;
        assert_eq!(undone(r#"{"c": 1}"#, r#"{"c": 1, "env": {"PATH": "p"}}"#, current).unwrap(), wanted);
    }

    #[test]
    fn a_mark_and_a_comma_come_back_around_a_later_edit() {
        assert_eq!(undone("\u{FEFF}[1]", "[1]", "[2]").unwrap(), "\u{FEFF}[2]");
        assert_eq!(undone("[\n1,\n2,\n]", "[\n1,\n2\n]", "[\n0,\n2\n]").unwrap(), "[\n0,\n2,\n]");
    }

    #[test]
    fn a_value_changed_again_is_refused_by_name() {
        let refusal = undone(r#"{"s": {"c": 1}}"#, r#"{"s": {"c": 2}}"#, r#"{"s": {"c": 3}}"#);
        assert_eq!(refusal, Err(Conflict::Edited(vec!["s".into(), "c".into()])));
        assert_eq!(undone(r#"{"s": {"c": 1}}"#, r#"{"s": {"c": 2}}"#, "{}"), Err(Conflict::Edited(vec!["s".into()])));
        assert_eq!(undone("[1]", "[2]", "[2"), Err(Conflict::Unreadable));
    }
}
