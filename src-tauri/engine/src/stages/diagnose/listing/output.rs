//! Holds a call's result to the output schema that its tool declares, as strict clients do.

use serde_json::Value;

use super::SHOWN_BYTES;
use super::schema::local_target;
use crate::model::cause::OutputSchemaMismatch;
use crate::model::text::clip;
use crate::model::{Layer, Listing, RawFinding};

/// A few references that each name the next twice can stand for billions of checks.
const EXPANDED_VALUES: usize = 100_000;
const EXPANDED_DEPTH: usize = 200;

/// An error for layer 3 if `result`, the answer of the listed tool `tool`, breaks that tool's output schema.
pub fn output_mismatch(listing: &Listing, tool: &str, result: &Value) -> Option<RawFinding> {
    let listed = listing.tools.iter().find(|listed| listed["name"] == tool)?;
    let schema = listed.get("outputSchema").filter(|schema| schema.is_object() && result["isError"] != true)?;
    let finding = |cause: OutputSchemaMismatch| RawFinding::error(cause).layer(Layer::Call);
    let Some(content) = result.get("structuredContent") else {
        return Some(finding(OutputSchemaMismatch::Absent { tool: tool.into() }));
    };
    Expansion { root: schema, path: Vec::new(), values: 0 }.measure(schema)?;
    // The library is built without the means to fetch a reference. A schema that needs one fails nothing.
    let validator = jsonschema::options().should_validate_formats(false).build(schema).ok()?;
    let error = validator.validate(content).err()?;
    // Masked, since a result's values are never stored.
    let line = format!("structuredContent{}: {}", error.instance_path(), error.masked());
    Some(finding(OutputSchemaMismatch::Plain).evidence(clip(&line, SHOWN_BYTES)))
}

struct Expansion<'a> {
    root: &'a Value,
    path: Vec<&'a Value>,
    values: usize,
}

impl<'a> Expansion<'a> {
    /// `None` if `value` is too large once its references are written out. A cycle is followed once.
    fn measure(&mut self, value: &'a Value) -> Option<()> {
        self.values += 1;
        (self.values <= EXPANDED_VALUES && self.path.len() <= EXPANDED_DEPTH).then_some(())?;
        self.path.push(value);
        let target = value["$ref"].as_str().and_then(|reference| local_target(self.root, reference));
        let target = target.filter(|target| !self.path.iter().any(|above| std::ptr::eq(*above, *target)));
        let members = value.as_object().into_iter().flat_map(|members| members.values());
        for inner in members.chain(value.as_array().into_iter().flatten()).chain(target) {
            self.measure(inner)?;
        }
        self.path.pop().map(drop)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn check(schema: Value, result: Value) -> Option<RawFinding> {
        let tools = vec![json!({ "name": "t", "outputSchema": schema })];
        output_mismatch(&Listing { tools, ..Listing::default() }, "t", &result)
    }

    #[test]
    fn a_mismatch_names_the_place_and_not_the_value() {
        let schema = json!({ "type": "object", "properties": { "n": { "type": "integer" } } });
        assert_eq!(check(schema.clone(), json!({ "structuredContent": { "n": 1 } })), None);
        assert_eq!(check(schema.clone(), json!({ "isError": true })), None);
        assert_eq!(
            check(schema.clone(), json!({})).unwrap().cause,
            OutputSchemaMismatch::Absent { tool: "t".into() }.into()
        );
        let evidence = check(schema, json!({ "structuredContent": { "n": "private" } })).unwrap().evidence.unwrap();
        assert!(evidence.starts_with("structuredContent/n: ") && !evidence.contains("private"), "{evidence}");
    }

    #[test]
    fn a_reference_to_a_file_or_a_server_is_not_followed() {
        let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, "false").unwrap();
        let file_url = url::Url::from_file_path(&file).unwrap().to_string();
        for reference in [format!("http://{}/s.json", listener.local_addr().unwrap()), file_url] {
            assert_eq!(check(json!({ "$ref": reference }), json!({ "structuredContent": {} })), None);
        }
        assert_eq!(listener.accept().unwrap_err().kind(), std::io::ErrorKind::WouldBlock);
    }

    #[test]
    fn references_that_loop_or_multiply_come_to_an_end() {
        let level = |n: usize| {
            let next = json!({ "$ref": format!("#/$defs/{}", n + 1) });
            (n.to_string(), if n < 60 { json!({ "allOf": [next, next] }) } else { json!({ "type": "object" }) })
        };
        let multiplying = json!({ "$ref": "#/$defs/0", "$defs": (0..=60).map(level).collect::<Value>() });
        for schema in [multiplying, json!({ "$ref": "#" }), json!({ "allOf": [{ "$ref": "#" }] })] {
            assert_eq!(check(schema, json!({ "structuredContent": {} })), None);
        }
    }
}
