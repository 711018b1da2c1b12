//! TOML, as a JSON value with the line of each key.

use serde_json::{Map, Value};
use toml_edit::{Item, TableLike};

use super::{Document, Fault, Flaw, Outline};

pub(super) fn parse(text: &str) -> Document {
    let Some(bare_return) = super::bare_returns(text).next() else { return parse_lines(text) };
    let mut document = parse_lines(&text.replace("\r\n", "\n").replace('\r', "\n"));
    document.faults.insert(0, Fault::at(Flaw::BareReturn, text, bare_return));
    document
}

fn parse_lines(text: &str) -> Document {
    super::salvage(text, |text| {
        let parsed = toml_edit::Document::parse(text).map_err(|error| {
            let flaw = if error.message().contains("recurs") { Flaw::TooDeep } else { Flaw::Parser };
            Fault::at(flaw, text, error.span().map_or(0, |span| span.start)).because(error.message())
        })?;
        let line_ends: Vec<usize> = text.match_indices('\n').map(|(offset, _)| offset).collect();
        let mut outline = Outline::default();
        let value = table(parsed.as_table(), &line_ends, &mut outline);
        Ok(Document { value, outline, ..Document::default() })
    })
}

fn table(source: &dyn TableLike, line_ends: &[usize], outline: &mut Outline) -> Value {
    let mut members = Map::new();
    for (name, item) in source.iter() {
        let start = source.key(name).and_then(|key| key.span()).map(|span| span.start);
        let line = start.map_or(0, |start| line_ends.partition_point(|end| *end < start) as u32 + 1);
        let mut child = Outline { line, ..Outline::default() };
        let value = match item {
            Item::Value(value) => plain(value, line_ends, &mut child),
            Item::Table(inner) => table(inner, line_ends, &mut child),
            Item::ArrayOfTables(tables) => {
                tables.iter().map(|t| table(t, line_ends, &mut Outline::default())).collect()
            }
            Item::None => Value::Null,
        };
        members.insert(name.to_owned(), value);
        outline.children.insert(name.to_owned(), child);
    }
    Value::Object(members)
}

fn plain(value: &toml_edit::Value, line_ends: &[usize], outline: &mut Outline) -> Value {
    use toml_edit::Value as Toml;
    match value {
        Toml::String(text) => text.value().as_str().into(),
        Toml::Integer(number) => (*number.value()).into(),
        Toml::Float(number) => (*number.value()).into(),
        Toml::Boolean(flag) => (*flag.value()).into(),
        Toml::Datetime(moment) => moment.value().to_string().into(),
        Toml::Array(items) => items.iter().map(|item| plain(item, line_ends, &mut Outline::default())).collect(),
        Toml::InlineTable(inner) => table(inner, line_ends, outline),
    }
}
