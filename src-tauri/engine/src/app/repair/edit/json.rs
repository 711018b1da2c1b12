//! Splices for JSON, with or without comments.

use std::ops::Range;

use jsonc_parser::ast::{Object, ObjectProp, Value as Node};
use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions, parse_to_ast};
use serde_json::{Value, json};

use super::sequence::{Sequence, comma_after, indentation_of_line, line_end, splice};
use super::{Syntax, value_at};

pub(super) struct Json;

impl Syntax for Json {
    fn parse(&self, text: &str) -> Option<Value> {
        tree(text).map(Value::from)
    }

    fn replace(&self, text: &str, at: &[String], value: &Value) -> Option<String> {
        Some(splice(text, span(find(&tree(text)?, at)?), &on_one_line(value)))
    }

    fn insert(&self, text: &str, at: &[String], value: &Value) -> Option<String> {
        let (key, parent) = at.split_last()?;
        let root = tree(text)?;
        let parent = find(&root, parent)?;
        let siblings = sequence(text, parent)?;
        if parent.as_array().is_some() {
            return Some(siblings.insert(key.parse().ok()?, &on_one_line(value)));
        }
        let step = sequence(text, &root)?.indentation().unwrap_or("  ").to_owned();
        let layout = Layout { newline: line_end(text), step: &step };
        let is_bare = text[span(parent)].split_whitespace().collect::<String>() == "{}";
        if is_bare && text.contains('\n') {
            let indent = indentation_of_line(text, parent.start());
            return Some(splice(text, span(parent), &layout.on_lines(&json!({ key: value }), indent)));
        }
        let value = siblings.indentation().map_or_else(|| on_one_line(value), |indent| layout.on_lines(value, indent));
        Some(siblings.insert(siblings.items.len(), &format!("{}: {value}", json!(key))))
    }

    fn remove(&self, text: &str, at: &[String]) -> Option<String> {
        let (key, parent) = at.split_last()?;
        let root = tree(text)?;
        let parent = find(&root, parent)?;
        let index = match parent {
            Node::Object(object) => member(object, key)?.0,
            _ => key.parse().ok()?,
        };
        sequence(text, parent)?.remove(index)
    }

    fn relocate(&self, text: &str, from: &[String], to: &[String]) -> Option<String> {
        let ((old_key, old_parent), (new_key, new_parent)) = (from.split_last()?, to.split_last()?);
        let root = tree(text)?;
        let (_, moved) = member(find(&root, old_parent)?.as_object()?, old_key)?;
        if old_parent == new_parent {
            return Some(splice(text, span(&moved.name), &json!(new_key).to_string()));
        }
        // A placeholder makes the room, and the value's own text, comments and all, takes its place.
        let nest = |keys: &[String]| keys.iter().rev().fold(Value::Null, |inner, key| json!({ key: inner }));
        let roomy = if let Some(below) = to.strip_prefix(from) {
            self.replace(text, from, &nest(below))?
        } else {
            let data = self.parse(text)?;
            let missing = (1..=to.len()).find(|&depth| value_at(&data, &to[..depth]).is_none())?;
            self.remove(&self.insert(text, &to[..missing], &nest(&to[missing..]))?, from)?
        };
        Some(splice(&roomy, span(find(&tree(&roomy)?, to)?), &text[span(&moved.value)]))
    }
}

pub(super) fn drop_trailing_commas(text: &str) -> Option<String> {
    let root = tree(text)?;
    let (mut pending, mut commas) = (vec![&root], Vec::new());
    while let Some(node) = pending.pop() {
        match node {
            Node::Object(object) => pending.extend(object.properties.iter().map(|property| &property.value)),
            Node::Array(array) => pending.extend(&array.elements),
            _ => continue,
        }
        commas.extend(sequence(text, node)?.items.last().and_then(|last| comma_after(text, last.end)));
    }
    commas.sort_unstable();
    Some(text.char_indices().filter(|(at, _)| commas.binary_search(at).is_err()).map(|(_, kept)| kept).collect())
}

/// Comments and trailing commas pass. Anything looser is a mistake whose meaning is not ours to guess.
fn tree(text: &str) -> Option<Node<'_>> {
    let options = ParseOptions {
        allow_loose_object_property_names: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        allow_extended_string_escapes: false,
        ..ParseOptions::default()
    };
    parse_to_ast(text, &CollectOptions::default(), &options).ok()?.value
}

fn find<'a, 'text>(root: &'a Node<'text>, at: &[String]) -> Option<&'a Node<'text>> {
    at.iter().try_fold(root, |node, key| match node {
        Node::Object(object) => Some(&member(object, key)?.1.value),
        Node::Array(array) => array.elements.get(key.parse::<usize>().ok()?),
        _ => None,
    })
}

/// Of a repeated key, the last counts.
fn member<'a, 'text>(object: &'a Object<'text>, key: &str) -> Option<(usize, &'a ObjectProp<'text>)> {
    object.properties.iter().enumerate().rfind(|(_, property)| property.name.as_str() == key)
}

fn span(node: &impl Ranged) -> Range<usize> {
    node.start()..node.end()
}

fn sequence<'a>(text: &'a str, node: &Node<'_>) -> Option<Sequence<'a>> {
    let items = match node {
        Node::Object(object) => object.properties.iter().map(span).collect(),
        Node::Array(array) => array.elements.iter().map(span).collect(),
        _ => return None,
    };
    Some(Sequence { text, span: span(node), items })
}

fn on_one_line(value: &Value) -> String {
    match value {
        Value::Array(items) => format!("[{}]", items.iter().map(on_one_line).collect::<Vec<_>>().join(", ")),
        Value::Object(members) if !members.is_empty() => {
            let members = members.iter().map(|(key, value)| format!("{}: {}", json!(key), on_one_line(value)));
            format!("{{ {} }}", members.collect::<Vec<_>>().join(", "))
        }
        _ => value.to_string(),
    }
}

struct Layout<'a> {
    newline: &'a str,
    step: &'a str,
}

impl Layout<'_> {
    fn on_lines(&self, value: &Value, indent: &str) -> String {
        let Some(members) = value.as_object().filter(|members| !members.is_empty()) else { return on_one_line(value) };
        let (newline, inner) = (self.newline, format!("{indent}{}", self.step));
        let lines = members
            .iter()
            .map(|(key, value)| format!("{newline}{inner}{}: {}", json!(key), self.on_lines(value, &inner)));
        format!("{{{}{newline}{indent}}}", lines.collect::<Vec<_>>().join(","))
    }
}
