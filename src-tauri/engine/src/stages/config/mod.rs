//! Reads a config file for what its author meant, and records every way in which it departs from its format.
//!
//! Clients differ in which departures they accept, so no reader here decides that a file is invalid.

pub(crate) mod dotenv;
mod json;
mod pasted;
#[cfg(test)]
mod tests;
mod text;
mod toml;
mod yaml;

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::Value;
use strum::IntoStaticStr;

use crate::model::Format;
pub(crate) use text::read_text;

/// Claude Code keeps its history in the same file as its servers.
const MOST_JSON_BYTES: u64 = 256 << 20;
/// Any other file is held whole, at many times its size.
const MOST_OTHER_BYTES: u64 = 8 << 20;
/// Of the JSON that is wanted.
pub(crate) const MOST_VALUES: usize = 1_000_000;
pub(crate) const MOST_LEVELS: usize = 128;

#[derive(Debug, Clone, Copy, PartialEq, Eq, IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum Flaw {
    Bom,
    Utf16,
    NotUtf8,
    Empty,
    Comment,
    TrailingComma,
    MissingComma,
    SmartQuote,
    SingleQuote,
    BareKey,
    BadEscape,
    ControlCharacter,
    /// A full-width or no-break space between values.
    WideSpace,
    /// A TOML line that ends in a carriage return alone.
    BareReturn,
    /// YAML indented with tabs.
    TabIndent,
    /// The backticks that were around a snippet.
    CodeFence,
    /// A snippet of JSON members, without the braces around them.
    NoBraces,
    Truncated,
    ExtraText,
    Unexpected,
    /// Refused by the TOML or YAML parser.
    Parser,
    Unreadable,
    NotAFile,
    TooLarge,
    TooManyValues,
    TooDeep,
    TooManyAliases,
}

/// The first place where a file has a flaw. Lines and columns count from 1, columns in characters.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Fault {
    pub flaw: Flaw,
    pub line: u32,
    pub column: u32,
    /// The parser's or the system's own words. They never quote the file.
    pub detail: Option<String>,
}

impl Fault {
    fn whole_file(flaw: Flaw) -> Self {
        Self { flaw, line: 1, column: 1, detail: None }
    }

    fn at(flaw: Flaw, text: &str, offset: usize) -> Self {
        let before = &text[..text.floor_char_boundary(offset)];
        let on_line = before.rsplit(['\n', '\r']).next().unwrap_or_default();
        let line = before.matches('\n').count() + bare_returns(before).count() + 1;
        Self { flaw, line: line as u32, column: on_line.chars().count() as u32 + 1, detail: None }
    }

    fn because(self, detail: impl ToString) -> Self {
        Self { detail: Some(detail.to_string()), ..self }
    }
}

/// Where a carriage return ends a line by itself, as on the first Macs.
fn bare_returns(text: &str) -> impl Iterator<Item = usize> {
    text.match_indices('\r').map(|(at, _)| at).filter(|at| !text[at + 1..].starts_with('\n'))
}

/// The line of each key and list item, in the shape of the value.
#[derive(Debug, Clone, Default)]
struct Outline {
    line: u32,
    children: BTreeMap<String, Outline>,
}

/// A key written twice with different values. The later one counts.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Duplicate {
    pub pointer: Vec<String>,
    pub line: u32,
}

#[derive(Debug, Clone, Default)]
pub struct Document {
    /// As much as could be made out; null when nothing could.
    pub value: Value,
    pub(crate) faults: Vec<Fault>,
    pub(crate) duplicates: Vec<Duplicate>,
    outline: Outline,
}

impl Document {
    fn failed(fault: Fault) -> Self {
        Self { faults: vec![fault], ..Self::default() }
    }

    pub(crate) fn at(&self, pointer: &[impl AsRef<str>]) -> Option<&Value> {
        pointer.iter().try_fold(&self.value, |value, key| value.get(key.as_ref()))
    }

    pub(crate) fn line_of(&self, pointer: &[impl AsRef<str>]) -> Option<u32> {
        let found = pointer.iter().try_fold(&self.outline, |outline, key| outline.children.get(key.as_ref()));
        found.map(|outline| outline.line).filter(|line| *line > 0)
    }
}

/// Whether the value under these keys is wanted. JSON that is not wanted is checked, but never built.
pub(crate) type Wanted = fn(&[String]) -> bool;

pub(crate) fn most_bytes(format: Format) -> u64 {
    if format == Format::Json { MOST_JSON_BYTES } else { MOST_OTHER_BYTES }
}

/// `None` when there is no such file.
pub fn read(path: &Path, format: Format) -> Option<Document> {
    read_parts(path, format, |_| true)
}

pub(crate) fn read_parts(path: &Path, format: Format, wanted: Wanted) -> Option<Document> {
    Some(
        text::read_bytes(path, most_bytes(format))?
            .map_or_else(Document::failed, |bytes| parse(&bytes, format, wanted)),
    )
}

pub(crate) fn parse(bytes: &[u8], format: Format, wanted: Wanted) -> Document {
    let (text, encoding_fault) = text::decode(bytes);
    let (text, paste_fault) = pasted::unwrap(text, format);
    let mut document = match format {
        Format::Json => json::parse(&text, wanted),
        Format::Toml => toml::parse(&text),
        Format::Yaml => yaml::parse(&text),
    };
    document.faults.splice(..0, encoding_fault.into_iter().chain(paste_fault));
    document
}

/// Reads a text that its parser refuses, without the lines at fault, so that its servers can still be listed.
fn salvage(text: &str, parse: fn(&str) -> Result<Document, Fault>) -> Document {
    const ATTEMPTS: usize = 8;
    const MOST_BYTES_RETRIED: usize = 1 << 20;
    let mut first = match parse(text) {
        Ok(document) => return document,
        Err(fault) if fault.flaw != Flaw::Parser || text.len() > MOST_BYTES_RETRIED => return Document::failed(fault),
        Err(fault) => fault,
    };
    let mut lines: Vec<&str> = text.lines().collect();
    let mut at_fault = first.line as usize;
    first.flaw = lines
        .get(at_fault.saturating_sub(1))
        .and_then(|line| pasted::flaw_in(line, first.column))
        .unwrap_or(first.flaw);
    for _ in 0..ATTEMPTS {
        let Some(line) = lines.iter_mut().take(at_fault).rfind(|line| !line.trim().is_empty()) else { break };
        *line = "";
        match parse(&lines.join("\n")) {
            Ok(document) => return Document { faults: vec![first], ..document },
            Err(fault) => at_fault = fault.line as usize,
        }
    }
    Document::failed(first)
}
