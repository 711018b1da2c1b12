//! Which replies a client's MCP library refuses for their shape. `.ci/parts/real-clients` holds these rules to the
//! real clients.

use serde_json::Value;

use super::text::clip_json;

const SHOWN_BYTES: usize = 200;

/// What reads a server's replies in a client.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ReplyParser {
    /// Version 1 of the official TypeScript SDK.
    TypeScriptSdk,
    TypeScriptSdk2,
    /// Version 2, behind a step that takes the nulls out of a tool list.
    ClaudeCode,
    /// rmcp, to which a null is as good as absent.
    RustSdk,
    /// Some other library that takes a null for absence. Nothing fails on its shape.
    Lenient,
    /// It may be the TypeScript SDK, so what that refuses draws a warning.
    Unknown,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Text,
    Truth,
    Object,
    List,
    /// A free-form object. Version 1 of the TypeScript SDK takes a list for one.
    Options,
    /// The same, but other libraries also know the schemas `true` and `false`.
    Schema,
    /// The word `object`.
    ObjectType,
    Base64,
}

/// A member, by its path. `*` stands for every item or member.
#[derive(Clone, Copy)]
enum Rule {
    Required(&'static str, Kind),
    Optional(&'static str, Kind),
}

use Rule::{Optional, Required};

const HANDSHAKE: &[Rule] = &[
    Required("capabilities", Kind::Object),
    Optional("capabilities/tools", Kind::Object),
    Optional("capabilities/tools/listChanged", Kind::Truth),
    Optional("capabilities/prompts", Kind::Object),
    Optional("capabilities/prompts/listChanged", Kind::Truth),
    Optional("capabilities/resources", Kind::Object),
    Optional("capabilities/resources/listChanged", Kind::Truth),
    Optional("capabilities/resources/subscribe", Kind::Truth),
    Optional("capabilities/logging", Kind::Options),
    Optional("capabilities/completions", Kind::Options),
    Optional("capabilities/tasks", Kind::Object),
    Optional("capabilities/experimental", Kind::Object),
    Optional("capabilities/experimental/*", Kind::Options),
    Required("serverInfo", Kind::Object),
    Required("serverInfo/name", Kind::Text),
    Required("serverInfo/version", Kind::Text),
    Optional("serverInfo/title", Kind::Text),
    Optional("serverInfo/description", Kind::Text),
    Optional("serverInfo/websiteUrl", Kind::Text),
    Optional("serverInfo/icons", Kind::List),
    Required("serverInfo/icons/*/src", Kind::Text),
    Optional("instructions", Kind::Text),
];

const PAGE: &[Rule] = &[Optional("nextCursor", Kind::Text)];

const TOOL: &[Rule] = &[
    Required("name", Kind::Text),
    Required("inputSchema", Kind::Object),
    Optional("title", Kind::Text),
    Optional("description", Kind::Text),
    Optional("annotations", Kind::Object),
    Optional("annotations/title", Kind::Text),
    Optional("annotations/readOnlyHint", Kind::Truth),
    Optional("annotations/destructiveHint", Kind::Truth),
    Optional("annotations/idempotentHint", Kind::Truth),
    Optional("annotations/openWorldHint", Kind::Truth),
    Optional("icons", Kind::List),
    Required("icons/*/src", Kind::Text),
    Optional("execution", Kind::Object),
    Optional("_meta", Kind::Object),
];

/// All that version 2 of the TypeScript SDK and rmcp ask of it.
const ANY_OUTPUT_SCHEMA: &[Rule] = &[Optional("outputSchema", Kind::Object)];

const INPUT_TYPE: &[Rule] = &[Required("inputSchema/type", Kind::ObjectType)];
const INPUT_MEMBERS: &[Rule] = &[
    Optional("inputSchema/properties", Kind::Object),
    Required("inputSchema/properties/*", Kind::Schema),
    Optional("inputSchema/required", Kind::List),
    Required("inputSchema/required/*", Kind::Text),
];

const OUTPUT_SCHEMA: &[Rule] = &[
    Optional("outputSchema", Kind::Object),
    Required("outputSchema/type", Kind::ObjectType),
    Optional("outputSchema/properties", Kind::Object),
    Required("outputSchema/properties/*", Kind::Schema),
    Optional("outputSchema/required", Kind::List),
];

const RESULT: &[Rule] = &[
    Optional("content", Kind::List),
    Required("content/*", Kind::Object),
    Required("content/*/type", Kind::Text),
    Optional("content/*/annotations", Kind::Object),
    Optional("content/*/_meta", Kind::Object),
    Optional("isError", Kind::Truth),
];

/// What each type of item in a result's `content` holds. `None` for a type that the protocol does not have.
fn item_rules(item: &Value) -> Option<&'static [Rule]> {
    Some(match item["type"].as_str()? {
        "text" => &[Required("text", Kind::Text)],
        "image" | "audio" => &[Required("data", Kind::Base64), Required("mimeType", Kind::Text)],
        "resource_link" => &[Required("uri", Kind::Text), Required("name", Kind::Text)],
        "resource" if item["resource"]["blob"].is_string() => &[Required("resource/uri", Kind::Text)],
        "resource" => &[
            Required("resource", Kind::Object),
            Required("resource/uri", Kind::Text),
            Required("resource/text", Kind::Text),
            Optional("resource/mimeType", Kind::Text),
        ],
        _ => return None,
    })
}

impl ReplyParser {
    /// Whether the client is known to refuse what these rules say.
    pub(crate) fn is_known(self) -> bool {
        !matches!(self, Self::Lenient | Self::Unknown)
    }

    fn is_typescript(self) -> bool {
        !matches!(self, Self::RustSdk | Self::Lenient)
    }

    /// Why it refuses the reply to `method`. `strays` are the members that stood beside the result.
    pub(crate) fn reply_fault(
        self,
        method: &str,
        result: &Value,
        strays: &[String],
        is_modern: bool,
    ) -> Option<String> {
        if let Some(stray) = strays.iter().find(|stray| self.is_typescript() || *stray == "error") {
            return Some(format!("{{ \"result\": …, {}: … }}", clip_json(&stray.as_str().into(), SHOWN_BYTES)));
        }
        // Nothing that a call returns is ever stored.
        let is_private = method == "tools/call";
        let check = Check { parser: self, null_is_absent: !self.is_typescript(), is_private };
        check.first(result, &[Optional("_meta", Kind::Object)]).or_else(|| match method {
            "initialize" => check.first(result, HANDSHAKE),
            "tools/list" => self.in_list().first(result, PAGE),
            "tools/call" => check.call_result(result, is_modern),
            _ => None,
        })
    }

    /// Why it cannot read a tool's entry, whatever its schemas hold.
    pub(crate) fn entry_fault(self, tool: &Value) -> Option<String> {
        if !tool.is_object() {
            return Some(clip_json(tool, SHOWN_BYTES));
        }
        let output = if matches!(self, Self::TypeScriptSdk2 | Self::RustSdk) { ANY_OUTPUT_SCHEMA } else { &[] };
        self.in_list().first(tool, TOOL).or_else(|| self.in_list().first(tool, output))
    }

    pub(crate) fn input_schema_fault(self, tool: &Value) -> Option<String> {
        // A lenient client still hands this schema to a validator, or to its model.
        let null_is_absent = matches!(self, Self::ClaudeCode | Self::RustSdk);
        let check = Check { null_is_absent, ..self.in_list() };
        let untyped = check.first(tool, INPUT_TYPE).filter(|_| self != Self::RustSdk);
        untyped.or_else(|| check.first(tool, INPUT_MEMBERS))
    }

    pub(crate) fn output_schema_fault(self, tool: &Value) -> Option<String> {
        self.in_list().first(tool, OUTPUT_SCHEMA)
    }

    fn in_list(self) -> Check {
        let null_is_absent = matches!(self, Self::ClaudeCode | Self::RustSdk | Self::Lenient);
        Check { parser: self, null_is_absent, is_private: false }
    }
}

#[derive(Clone, Copy)]
struct Check {
    parser: ReplyParser,
    null_is_absent: bool,
    /// A fault shows the kind of a value, and never the value.
    is_private: bool,
}

impl Check {
    fn call_result(self, result: &Value, is_modern: bool) -> Option<String> {
        let in_item = |(index, item): (usize, &Value)| {
            let fault =
                item_rules(item).map_or(Some("type = <unknown>".to_owned()), |rules| self.first(item, rules))?;
            Some(format!("content/{index}/{fault}"))
        };
        // Only the stateless revision lets a tool give anything but an object.
        let wants_object = self.parser.is_typescript() && !is_modern;
        self.first(result, RESULT)
            .or_else(|| result["content"].as_array()?.iter().enumerate().find_map(in_item))
            .or_else(|| self.first(result, &[Optional("structuredContent", Kind::Object)]).filter(|_| wants_object))
    }

    fn first(self, value: &Value, rules: &[Rule]) -> Option<String> {
        rules.iter().find_map(|&rule| {
            let (Required(path, _) | Optional(path, _)) = rule;
            self.below(value, path, rule)
        })
    }

    /// The fault at `path` under `parent`. A parent of the wrong kind is left to its own rule.
    fn below(self, parent: &Value, path: &str, rule: Rule) -> Option<String> {
        let (key, rest) = path.split_once('/').map_or((path, None), |(key, rest)| (key, Some(rest)));
        let at = |value: Option<&Value>| match rest {
            Some(rest) => Some(format!("/{}", self.below(value?, rest, rule)?)),
            None => self.breaks(value, rule).then(|| format!(" = {}", self.shown(value))),
        };
        match (key, parent) {
            ("*", Value::Array(items)) => {
                items.iter().enumerate().find_map(|(index, item)| Some(format!("{index}{}", at(Some(item))?)))
            }
            ("*", Value::Object(members)) => {
                members.iter().find_map(|(name, member)| Some(format!("{name}{}", at(Some(member))?)))
            }
            (_, Value::Object(members)) => Some(format!("{key}{}", at(members.get(key))?)),
            _ => None,
        }
    }

    fn breaks(self, value: Option<&Value>, rule: Rule) -> bool {
        match (rule, value) {
            (Optional(..), None) => false,
            (Optional(..), Some(Value::Null)) => !self.null_is_absent,
            (Required(..), None) => true,
            (Required(_, kind) | Optional(_, kind), Some(value)) => !self.is_of(kind, value),
        }
    }

    fn is_of(self, kind: Kind, value: &Value) -> bool {
        let is_version_1 = matches!(self.parser, ReplyParser::TypeScriptSdk | ReplyParser::Unknown);
        let is_base64 = |byte: u8| byte.is_ascii_alphanumeric() || byte.is_ascii_whitespace() || b"+/=".contains(&byte);
        match kind {
            Kind::Text => value.is_string(),
            Kind::Truth => value.is_boolean(),
            Kind::Object => value.is_object(),
            Kind::List => value.is_array(),
            Kind::Options | Kind::Schema if is_version_1 => value.is_object() || value.is_array(),
            Kind::Options => value.is_object(),
            Kind::Schema if self.parser == ReplyParser::TypeScriptSdk2 => true,
            Kind::Schema => value.is_object() || value.is_boolean(),
            Kind::ObjectType => value == "object",
            Kind::Base64 => {
                value.as_str().is_some_and(|text| !self.parser.is_typescript() || text.bytes().all(is_base64))
            }
        }
    }

    fn shown(self, value: Option<&Value>) -> String {
        match value {
            None => "undefined".to_owned(),
            Some(Value::String(_)) if self.is_private => "<string>".to_owned(),
            Some(Value::Number(_)) if self.is_private => "<number>".to_owned(),
            Some(Value::Array(_)) if self.is_private => "<array>".to_owned(),
            Some(Value::Object(_)) if self.is_private => "<object>".to_owned(),
            Some(value) => clip_json(value, SHOWN_BYTES),
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn call_fault(result: Value) -> Option<String> {
        ReplyParser::TypeScriptSdk.reply_fault("tools/call", &result, &[], false)
    }

    #[test]
    fn a_fault_in_a_result_names_the_place_and_not_the_value() {
        assert_eq!(call_fault(json!({ "content": "private" })).unwrap(), "content = <string>");
        assert_eq!(call_fault(json!({ "content": [{ "type": "private" }] })).unwrap(), "content/0/type = <unknown>");
        let image = json!({ "type": "image", "mimeType": "image/png", "data": "data:image/png;base64,AAAA" });
        assert_eq!(call_fault(json!({ "content": [image] })).unwrap(), "content/0/data = <string>");
    }

    #[test]
    fn every_type_of_item_in_the_protocol_is_read() {
        let content = json!([
            { "type": "text", "text": "", "annotations": { "priority": 1 } },
            { "type": "audio", "mimeType": "audio/wav", "data": "AA==\n" },
            { "type": "resource_link", "uri": "note:///1", "name": "one" },
            { "type": "resource", "resource": { "uri": "note:///1", "text": "" } },
            { "type": "resource", "resource": { "uri": "note:///1", "blob": "AAAA" } },
        ]);
        assert_eq!(call_fault(json!({ "content": content })), None);
    }
}
