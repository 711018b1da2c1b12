//! Makes a set that can be stored and compared of the tools that a server listed.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;
use strum::VariantArray;

use crate::model::redact::Redactor;
use crate::model::{KnownTool, PartText, ToolPart, ToolSet};
use crate::stages::history::Key;

const LONGEST_NAME: usize = 300;
const LONGEST_PART: usize = 20_000;
/// Past this much, the remaining parts are kept as digests alone.
const TEXT_BYTES_KEPT: usize = 512 * 1024;
/// How far into nested arguments a new required one is looked for.
const ARGUMENT_LEVELS: usize = 3;
/// Lists in a schema whose order means nothing. Some servers give another order at each start.
const UNORDERED: [&str; 3] = ["required", "enum", "type"];

/// The same for lists that differ only in order.
pub(super) fn digest(tools: &[Value], key: &Key) -> String {
    let of_tool = |(name, tool): (&str, &Value)| {
        let texts: Vec<_> = ToolPart::VARIANTS.iter().map(|part| part_of(tool, *part).to_string()).collect();
        key.digest(texts.iter().map(String::as_str).chain([name]))
    };
    let digests: Vec<_> = by_name(tools).into_iter().map(of_tool).collect();
    key.digest(digests.iter().map(String::as_str))
}

pub(super) fn take(tools: &[Value], key: &Key, redactor: &Redactor) -> ToolSet {
    let keyed_name = |name: &str| (key.digest([name]), redactor.text(name).clipped(LONGEST_NAME));
    let mut room = TEXT_BYTES_KEPT;
    let mut known = BTreeMap::new();
    for (name, tool) in by_name(tools) {
        let mut parts = BTreeMap::new();
        for &part in ToolPart::VARIANTS {
            let value = part_of(tool, part);
            if value.is_null() {
                continue;
            }
            let compact = value.to_string();
            let shown = (room > 0).then(|| redactor.text(&readable(&value, &compact)).clipped(LONGEST_PART));
            room = room.saturating_sub(shown.as_ref().map_or(0, |text| text.as_str().len()));
            parts.insert(part, PartText { digest: key.digest([compact.as_str()]), shown });
        }
        let required =
            required_arguments(&tool["inputSchema"], ARGUMENT_LEVELS).iter().map(|path| keyed_name(path)).collect();
        let read_only = tool["annotations"]["readOnlyHint"] == true;
        let (digest, name) = keyed_name(name);
        known.insert(digest, KnownTool { name, read_only, required, parts });
    }
    ToolSet { digest: digest(tools, key), tools: known }
}

fn by_name(tools: &[Value]) -> BTreeMap<&str, &Value> {
    tools.iter().filter_map(|tool| Some((tool["name"].as_str()?, tool))).collect()
}

/// In one spelling, whatever order the server chose.
fn part_of(tool: &Value, part: ToolPart) -> Value {
    let mut value = tool[part.to_string()].clone();
    put_in_order(&mut value);
    value
}

/// JSON gets a line for each member, for a diff, unless it is too long to be shown whole anyway.
fn readable(value: &Value, compact: &str) -> String {
    match value {
        Value::String(text) => text.clone(),
        _ if compact.len() > LONGEST_PART => compact.to_owned(),
        _ => format!("{value:#}"),
    }
}

fn put_in_order(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(put_in_order),
        Value::Object(members) => {
            members.sort_keys();
            for (name, member) in members {
                put_in_order(member);
                if let Some(items) = member.as_array_mut().filter(|_| UNORDERED.contains(&name.as_str())) {
                    items.sort_by_cached_key(Value::to_string);
                }
            }
        }
        _ => {}
    }
}

/// Such as `store`, and `filter.state` where a required object has a required member.
fn required_arguments(schema: &Value, levels: usize) -> Vec<String> {
    let listed = |key: &str| schema[key].as_array().into_iter().flatten();
    let mut paths: Vec<_> = listed("allOf").flat_map(|part| required_arguments(part, levels)).collect();
    let names: BTreeSet<_> = listed("required").filter_map(Value::as_str).collect();
    for name in names {
        if levels > 1 && name.len() <= LONGEST_NAME {
            let members = required_arguments(&schema["properties"][name], levels - 1);
            paths.extend(members.iter().map(|member| format!("{name}.{member}")));
        }
        paths.push(name.to_owned());
    }
    paths
}
