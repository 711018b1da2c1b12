//! Splices for TOML. `toml_edit` only finds the places: its own printer changes line ends and regroups dotted keys.

use std::ops::Range;

use serde_json::Value;
use toml_edit::{Document, Item, Key, TableLike};

use super::Syntax;
use super::sequence::{Sequence, cut, end_of_remarks, indentation_of_line, line_end, line_start, splice};

pub(super) struct Toml;

impl Syntax for Toml {
    fn parse(&self, text: &str) -> Option<Value> {
        toml_edit::de::from_str(text).ok()
    }

    fn replace(&self, text: &str, at: &[String], value: &Value) -> Option<String> {
        let document = Document::parse(text).ok()?;
        Some(splice(text, find(document.as_item(), at)?.as_value()?.span()?, &inline(value)?))
    }

    fn insert(&self, text: &str, at: &[String], value: &Value) -> Option<String> {
        let document = Document::parse(text).ok()?;
        let (depth, holder) = holder(document.as_item(), at)?;
        let newline = line_end(text);
        let pair = format!("{} = {}", dotted(&at[depth..]), inline(value)?);
        match holder {
            Item::Value(toml_edit::Value::Array(_)) => {
                Some(sequence(text, holder)?.insert(at.last()?.parse().ok()?, &inline(value)?))
            }
            Item::Value(_) => sequence(text, holder).map(|pairs| pairs.insert(pairs.items.len(), &pair)),
            // It exists only in its children's headers, so the value needs a header too.
            Item::Table(table) if table.is_implicit() && depth > 0 => {
                let (header, pairs) = match value.as_object() {
                    Some(members) => {
                        (at, members.iter().map(|(key, value)| pair_of(key, value)).collect::<Option<_>>()?)
                    }
                    None => (&at[..depth], vec![pair]),
                };
                let gap = if text.ends_with('\n') { "" } else { newline };
                Some(format!("{text}{gap}{newline}[{}]{newline}{}{newline}", dotted(header), pairs.join(newline)))
            }
            Item::Table(table) => {
                let header = table.span().filter(|_| depth > 0);
                let Some(last) = pairs(text, table).pop().or(header) else {
                    return Some(format!("{pair}{newline}{text}"));
                };
                let end = end_of_remarks(text, last.end);
                Some(splice(text, end..end, &format!("{newline}{}{pair}", indentation_of_line(text, last.start))))
            }
            _ => None,
        }
    }

    fn remove(&self, text: &str, at: &[String]) -> Option<String> {
        let document = Document::parse(text).ok()?;
        let item = find(document.as_item(), at)?;
        let (_, holder) = holder(document.as_item(), at)?;
        if let Some(items) = sequence(text, holder) {
            let end = item.span()?.end;
            return items.remove(items.items.iter().position(|span| span.end == end)?);
        }
        let mut lines = match item {
            Item::Table(table) => {
                pairs(text, table).into_iter().chain(table.span().filter(|_| !table.is_dotted())).collect()
            }
            _ => pairs(text, holder.as_table()?)
                .into_iter()
                .filter(|pair| Some(pair.end) == item.span().map(|span| span.end))
                .collect::<Vec<_>>(),
        };
        lines.sort_by_key(|line| line.start);
        Some(lines.into_iter().rev().fold(text.to_owned(), |text, line| cut(&text, line)))
    }

    /// Only a root key can be renamed, in every header and line that starts with it.
    fn relocate(&self, text: &str, from: &[String], to: &[String]) -> Option<String> {
        let ([from], [_]) = (from, to) else { return None };
        let rename = |line: &str| {
            let name = line.trim_start_matches([' ', '\t', '[']);
            let rest = name.strip_prefix(from).filter(|rest| rest.trim_start().starts_with(['.', ']', '=']))?;
            Some([&line[..line.len() - name.len()], &dotted(to), rest].concat())
        };
        Some(text.split_inclusive('\n').map(|line| rename(line).unwrap_or_else(|| line.to_owned())).collect())
    }
}

fn find<'a>(root: &'a Item, at: &[String]) -> Option<&'a Item> {
    at.iter().try_fold(root, |item, key| match item.is_table_like() {
        true => item.get(key),
        false => item.get(key.parse::<usize>().ok()?),
    })
}

/// The nearest ancestor that is not just a part of a dotted key, and its depth.
fn holder<'a>(root: &'a Item, at: &[String]) -> Option<(usize, &'a Item)> {
    let ancestors = (0..at.len()).rev().filter_map(|depth| Some((depth, find(root, &at[..depth])?)));
    ancestors.into_iter().find(|(_, item)| !item.as_table_like().is_some_and(TableLike::is_dotted))
}

/// Each `key = value` written in a table, in order.
fn pairs(text: &str, table: &dyn TableLike) -> Vec<Range<usize>> {
    let span = |(keys, value): (Vec<&Key>, &toml_edit::Value)| {
        // A dotted key's first parts remember only their first use, so look back from the last part.
        let last = keys.last()?.span()?.start;
        let start = match keys.len() {
            1 if !text[..last].trim_end_matches([' ', '\t']).ends_with('.') => last,
            _ => text[..last].rfind(['{', ',']).map_or(0, |at| at + 1).max(line_start(text, last)),
        };
        Some(text.len() - text[start..].trim_start().len()..value.span()?.end)
    };
    let mut spans: Vec<_> = table.get_values().into_iter().filter_map(span).collect();
    spans.sort_by_key(|span| span.start);
    spans
}

fn sequence<'a>(text: &'a str, item: &Item) -> Option<Sequence<'a>> {
    let items = match item.as_value()? {
        toml_edit::Value::Array(array) => array.iter().filter_map(toml_edit::Value::span).collect(),
        toml_edit::Value::InlineTable(table) => pairs(text, table),
        _ => return None,
    };
    Some(Sequence { text, span: item.span()?, items })
}

fn dotted(keys: &[String]) -> String {
    keys.iter().map(|key| Key::new(key).to_string()).collect::<Vec<_>>().join(".")
}

fn pair_of(key: &str, value: &Value) -> Option<String> {
    Some(format!("{} = {}", Key::new(key), inline(value)?))
}

fn inline(value: &Value) -> Option<String> {
    Some(match value {
        Value::Null => return None,
        Value::Array(items) => format!("[{}]", items.iter().map(inline).collect::<Option<Vec<_>>>()?.join(", ")),
        Value::Object(members) => {
            let pairs = members.iter().map(|(key, value)| pair_of(key, value)).collect::<Option<Vec<_>>>()?;
            format!("{{ {} }}", pairs.join(", "))
        }
        // JSON's escapes, numbers and truth values are TOML's too.
        _ => value.to_string(),
    })
}
