//! Finds what is wrong with a tool's entry. It walks the schema itself, since this runs for every tool of every
//! probe, and a general validator takes longer to build than a whole healthy probe does.

use serde_json::Value;

use super::SHOWN_BYTES;
use crate::model::text::clip_json;

const TYPES: [&str; 7] = ["object", "array", "string", "number", "integer", "boolean", "null"];

/// A breach of the protocol, worth a warning even where this client lets it pass.
pub(super) fn malformed_entry(tool: &Value, is_modern: bool) -> Option<String> {
    let required = |path: &str, holds: fn(&Value) -> bool| match tool.pointer(path) {
        Some(value) if holds(value) => None,
        value => Some(describe(&path[1..], value)),
    };
    let optional = |path: &str, holds: fn(&Value) -> bool| tool.pointer(path).and_then(|_| required(path, holds));
    let is_object_type = |kind: &Value| kind == "object";
    required("/name", Value::is_string)
        .or_else(|| required("/inputSchema", Value::is_object))
        .or_else(|| required("/inputSchema/type", is_object_type))
        .or_else(|| optional("/inputSchema/properties", Value::is_object))
        .or_else(|| optional("/inputSchema/required", is_string_array))
        .or_else(|| optional("/description", Value::is_string))
        .or_else(|| optional("/annotations", Value::is_object))
        .or_else(|| optional("/outputSchema", Value::is_object))
        // Only the stateless revision lets a tool give anything but an object.
        .or_else(|| tool.get("outputSchema").filter(|_| !is_modern).and(required("/outputSchema/type", is_object_type)))
}

/// A fault deeper in an input schema, for which a model's API may refuse the tool.
pub(super) fn fault(schema: &Value, needs_items: bool) -> Option<String> {
    Walk { root: schema, needs_items }.schema(schema).map(|fault| format!("inputSchema{fault}"))
}

struct Walk<'a> {
    root: &'a Value,
    needs_items: bool,
}

impl Walk<'_> {
    /// The path is put together on the way back, so that a sound schema costs no strings.
    fn schema(&self, schema: &Value) -> Option<String> {
        let Some(keywords) = schema.as_object() else {
            return (!schema.is_boolean()).then(|| describe("", Some(schema)));
        };
        if self.needs_items && schema["type"] == "array" && !keywords.contains_key("items") {
            return Some(describe("/items", None));
        }
        keywords.iter().find_map(|(keyword, value)| Some(format!("/{keyword}{}", self.keyword(keyword, value)?)))
    }

    fn keyword(&self, keyword: &str, value: &Value) -> Option<String> {
        let is_type = |kind: &Value| kind.as_str().is_some_and(|kind| TYPES.contains(&kind));
        let holds = match (keyword, value) {
            ("properties" | "patternProperties" | "$defs" | "definitions", Value::Object(members)) => {
                return members.iter().find_map(|(name, member)| Some(format!("/{name}{}", self.schema(member)?)));
            }
            ("anyOf" | "oneOf" | "allOf" | "prefixItems" | "items", Value::Array(members)) => {
                let mut members = members.iter().enumerate();
                return members.find_map(|(index, member)| Some(format!("/{index}{}", self.schema(member)?)));
            }
            ("items" | "additionalProperties" | "not" | "if" | "then" | "else", _) => return self.schema(value),
            ("properties" | "patternProperties" | "$defs" | "definitions" | "anyOf" | "oneOf" | "allOf", _) => false,
            ("type", Value::Array(kinds)) => kinds.iter().all(is_type),
            ("type", _) => is_type(value),
            ("required", _) => is_string_array(value),
            ("enum", _) => value.is_array(),
            ("minimum" | "maximum" | "minLength" | "maxLength" | "minItems" | "maxItems", _) => value.is_number(),
            // A reference to anywhere else is never followed.
            ("$ref", Value::String(target)) => !target.starts_with("#/") || local_target(self.root, target).is_some(),
            _ => true,
        };
        (!holds).then(|| describe("", Some(value)))
    }
}

pub(super) fn local_target<'a>(root: &'a Value, reference: &str) -> Option<&'a Value> {
    root.pointer(&percent_encoding::percent_decode_str(reference.strip_prefix('#')?).decode_utf8_lossy())
}

fn is_string_array(value: &Value) -> bool {
    value.as_array().is_some_and(|items| items.iter().all(Value::is_string))
}

fn describe(path: &str, value: Option<&Value>) -> String {
    format!("{path} = {}", value.map_or_else(|| "undefined".to_owned(), |value| clip_json(value, SHOWN_BYTES)))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_malformed_entry_is_named_by_its_path() {
        let with = |schema: Value| malformed_entry(&json!({ "name": "t", "inputSchema": schema }), false);
        assert_eq!(with(json!({ "type": "object" })), None);
        assert_eq!(with(json!({})).unwrap(), "inputSchema/type = undefined");
        assert_eq!(with(json!({ "type": "object", "properties": null })).unwrap(), "inputSchema/properties = null");
        assert_eq!(malformed_entry(&json!(7), false).unwrap(), "name = undefined");
    }

    #[test]
    fn only_the_stateless_revision_allows_any_output() {
        let tool = json!({ "name": "t", "inputSchema": { "type": "object" }, "outputSchema": { "type": "array" } });
        assert!(malformed_entry(&tool, false).is_some() && malformed_entry(&tool, true).is_none());
    }

    #[test]
    fn deeper_faults_are_found_and_names_are_not_taken_for_keywords() {
        let with = |property: Value, strict| fault(&json!({ "properties": { "type": property } }), strict);
        assert_eq!(with(json!({ "type": "str" }), false).unwrap(), r#"inputSchema/properties/type/type = "str""#);
        assert!(with(json!({ "anyOf": [{ "$ref": "#/$defs/Gone" }] }), false).unwrap().contains("anyOf/0/$ref"));
        assert!(with(json!({ "type": "array" }), true).unwrap().ends_with("items = undefined"));
        for sound in [json!({ "type": "array" }), json!(true), json!({ "$ref": "https://example.test/s.json" })] {
            assert_eq!(with(sound, false), None);
        }
    }
}
