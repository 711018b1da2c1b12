//! Changes values in a config file's text and leaves every other byte alone.
//!
//! Parsers only say where things are; the text is spliced, never printed anew. Each result is parsed again and
//! must hold exactly the intended data, so a layout that the splicing misjudges is refused, not damaged.

mod encoding;
mod json;
mod sequence;
#[cfg(test)]
mod tests;
mod toml;

use serde_json::{Map, Value};

pub(crate) use self::encoding::{Encoding, Text};
use crate::model::Format;

/// The keys from a file's root to a value. An index in a list is written in decimal.
pub(crate) type Pointer = Vec<String>;

#[derive(Clone, PartialEq)]
pub(crate) enum Edit {
    /// Missing parents are created. Of a list or a table, only the parts that differ are rewritten.
    Set(Pointer, Value),
    /// The new place must be free.
    Move(Pointer, Pointer),
    DropTrailingCommas,
    /// Saves as UTF-8 with no byte order mark.
    PlainUtf8,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Uneditable {
    #[error("the format cannot be edited without loss")]
    Format,
    #[error("the text cannot be parsed")]
    Syntax,
    #[error("the change cannot be made in this layout without touching something else")]
    Layout,
}

/// The splices that a format offers. Each takes a text and gives the changed text.
trait Syntax {
    fn parse(&self, text: &str) -> Option<Value>;
    fn replace(&self, text: &str, at: &[String], value: &Value) -> Option<String>;
    /// The parent exists. In a list, the value goes before the element now at that index.
    fn insert(&self, text: &str, at: &[String], value: &Value) -> Option<String>;
    fn remove(&self, text: &str, at: &[String]) -> Option<String>;
    fn relocate(&self, text: &str, from: &[String], to: &[String]) -> Option<String>;
}

fn syntax(format: Format) -> Result<&'static dyn Syntax, Uneditable> {
    match format {
        Format::Json => Ok(&json::Json),
        Format::Toml => Ok(&toml::Toml),
        Format::Yaml => Err(Uneditable::Format),
    }
}

/// A file's data, read leniently.
pub(crate) fn parse(text: &str, format: Format) -> Result<Value, Uneditable> {
    syntax(format)?.parse(text).ok_or(Uneditable::Syntax)
}

pub(crate) fn apply(bytes: &[u8], format: Format, edits: &[Edit]) -> Result<Vec<u8>, Uneditable> {
    let mut text = Text::decode(bytes).ok_or(Uneditable::Syntax)?;
    for edit in edits {
        match edit {
            Edit::PlainUtf8 => text.encoding = Encoding::Utf8,
            Edit::DropTrailingCommas => {
                text.content = json::drop_trailing_commas(&text.content).ok_or(Uneditable::Syntax)?;
            }
            Edit::Set(at, value) => {
                let mut wanted = parse(&text.content, format)?;
                *slot(&mut wanted, at).ok_or(Uneditable::Layout)? = value.clone();
                text.content = rewrite(&text.content, format, &wanted)?;
            }
            Edit::Move(from, to) => text.content = relocate(&text.content, format, from, to)?,
        }
    }
    Ok(text.encode())
}

/// `text` with the fewest splices that make it hold `wanted`.
pub(crate) fn rewrite(text: &str, format: Format, wanted: &Value) -> Result<String, Uneditable> {
    let rewritten = assign(syntax(format)?, text.to_owned(), &[], &parse(text, format)?, wanted);
    verified(rewritten, format, wanted)
}

pub(crate) fn value_at<'a>(root: &'a Value, at: &[String]) -> Option<&'a Value> {
    at.iter().try_fold(root, |value, key| match value {
        Value::Array(items) => items.get(key.parse::<usize>().ok()?),
        _ => value.get(key),
    })
}

pub(crate) fn child(parent: &[String], key: impl ToString) -> Pointer {
    parent.iter().cloned().chain([key.to_string()]).collect()
}

/// The place for a value, with missing parents created. `None` where something else is in the way.
pub(crate) fn slot<'a>(root: &'a mut Value, at: &[String]) -> Option<&'a mut Value> {
    at.iter().try_fold(root, |value, key| {
        if value.is_null() {
            *value = Value::Object(Map::new());
        }
        match value {
            Value::Array(items) => items.get_mut(key.parse::<usize>().ok()?),
            Value::Object(members) => Some(members.entry(key).or_insert(Value::Null)),
            _ => None,
        }
    })
}

fn relocate(text: &str, format: Format, from: &[String], to: &[String]) -> Result<String, Uneditable> {
    let mut wanted = parse(text, format)?;
    let (key, parent) = from.split_last().ok_or(Uneditable::Layout)?;
    let moved = slot(&mut wanted, parent).and_then(|parent| parent.as_object_mut()?.shift_remove(key));
    match (moved, slot(&mut wanted, to)) {
        (Some(moved), Some(place)) if place.is_null() => *place = moved,
        _ => return Err(Uneditable::Layout),
    }
    verified(syntax(format)?.relocate(text, from, to), format, &wanted)
}

fn verified(text: Option<String>, format: Format, wanted: &Value) -> Result<String, Uneditable> {
    text.filter(|text| parse(text, format).as_ref() == Ok(wanted)).ok_or(Uneditable::Layout)
}

fn assign(syntax: &dyn Syntax, mut text: String, at: &[String], old: &Value, new: &Value) -> Option<String> {
    match (old, new) {
        _ if old == new => {}
        (Value::Object(old), Value::Object(new)) => {
            for (key, value) in new {
                text = match old.get(key) {
                    Some(was) => assign(syntax, text, &child(at, key), was, value)?,
                    None => syntax.insert(&text, &child(at, key), value)?,
                };
            }
            for key in old.keys().filter(|key| !new.contains_key(*key)) {
                text = syntax.remove(&text, &child(at, key))?;
            }
        }
        (Value::Array(old), Value::Array(new)) => {
            let same_end = old.iter().rev().zip(new.iter().rev()).take_while(|(a, b)| a == b).count();
            let (old, new) = (&old[..old.len() - same_end], &new[..new.len() - same_end]);
            for (index, value) in new.iter().enumerate() {
                text = match old.get(index) {
                    Some(was) => assign(syntax, text, &child(at, index), was, value)?,
                    None => syntax.insert(&text, &child(at, index), value)?,
                };
            }
            for index in (new.len()..old.len()).rev() {
                text = syntax.remove(&text, &child(at, index))?;
            }
        }
        _ => text = syntax.replace(&text, at, new)?,
    }
    Some(text)
}
