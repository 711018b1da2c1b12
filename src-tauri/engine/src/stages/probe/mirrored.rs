//! Arguments that the stateless revision repeats in HTTP headers, as a tool's `x-mcp-header` asks.

use base64::prelude::{BASE64_STANDARD, Engine};
use reqwest::header::HeaderName;
use serde_json::Value;

const KEYWORD: &str = "x-mcp-header";

/// A header's name, and the keys that lead to its argument.
type Mirror<'a> = (&'a str, Vec<&'a str>);

/// The `x-mcp-header` for which an HTTP client must drop this tool.
pub(crate) fn invalid_mirror(tool: &Value) -> Option<&Value> {
    collect(&tool["inputSchema"], Some(Vec::new()), &mut Vec::new()).err()
}

pub(super) fn headers(tool: &Value, arguments: &Value) -> Vec<(String, String)> {
    let mut mirrors = Vec::new();
    collect(&tool["inputSchema"], Some(Vec::new()), &mut mirrors).ok();
    let header = |(name, path): Mirror<'_>| {
        let value = match path.iter().fold(arguments, |value, key| &value[key]) {
            Value::Null => return None,
            Value::String(text) => header_value(text),
            other => header_value(&other.to_string()),
        };
        Some((format!("Mcp-Param-{name}"), value))
    };
    mirrors.into_iter().filter_map(header).collect()
}

pub(super) fn header_value(text: &str) -> String {
    let looks_wrapped = text.starts_with("=?base64?") && text.ends_with("?=");
    if text.bytes().all(|byte| (b' '..=b'~').contains(&byte)) && text.trim() == text && !looks_wrapped {
        return text.to_owned();
    }
    format!("=?base64?{}?=", BASE64_STANDARD.encode(text))
}

/// `path` is `None` once the way to `schema` has led through anything but `properties`.
fn collect<'a>(schema: &'a Value, path: Option<Vec<&'a str>>, found: &mut Vec<Mirror<'a>>) -> Result<(), &'a Value> {
    if let Value::Array(schemas) = schema {
        return schemas.iter().try_for_each(|schema| collect(schema, None, found));
    }
    for (keyword, value) in schema.as_object().into_iter().flatten() {
        match keyword.as_str() {
            KEYWORD => {
                let name = value.as_str().filter(|name| HeaderName::from_bytes(name.as_bytes()).is_ok());
                let name = name.filter(|name| !found.iter().any(|(other, _)| other.eq_ignore_ascii_case(name)));
                found.push(name.zip(path.clone()).filter(|_| is_primitive(&schema["type"])).ok_or(value)?);
            }
            "properties" | "patternProperties" | "$defs" | "definitions" | "dependentSchemas" => {
                for (name, member) in value.as_object().into_iter().flatten() {
                    let path = path.as_ref().filter(|_| keyword == "properties");
                    collect(member, path.map(|path| [path.as_slice(), &[name.as_str()]].concat()), found)?;
                }
            }
            "default" | "const" | "enum" | "examples" => {}
            _ => collect(value, None, found)?,
        }
    }
    Ok(())
}

fn is_primitive(kind: &Value) -> bool {
    match kind {
        Value::Array(kinds) => kinds.iter().any(is_primitive) && kinds.iter().all(|k| k == "null" || is_primitive(k)),
        _ => matches!(kind.as_str(), Some("string" | "integer" | "boolean")),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn tool(properties: Value) -> Value {
        json!({ "inputSchema": { "type": "object", "properties": properties } })
    }

    #[test]
    fn nested_arguments_are_mirrored_and_absent_ones_are_not() {
        let marked = |name: &str| json!({ "type": "string", KEYWORD: name });
        let tool = tool(json!({ "at": { "properties": { "city": marked("City") } }, "zone": marked("Zone") }));
        let expected = [("Mcp-Param-City".to_owned(), "=?base64?5p2x5Lqs?=".to_owned())];
        assert_eq!(headers(&tool, &json!({ "at": { "city": "東京" } })), expected);
    }

    #[test]
    fn only_a_keyword_reached_through_properties_is_valid() {
        let marked = json!({ "type": "string", KEYWORD: "Zone" });
        assert_eq!(invalid_mirror(&tool(json!({ "zones": { "items": marked } }))), Some(&json!("Zone")));
        assert_eq!(invalid_mirror(&tool(json!({ KEYWORD: { "type": "string" }, "zone": marked }))), None);
    }
}
