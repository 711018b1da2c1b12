//! JSON as people save it.
//!
//! Library parsers stop at the first flaw and build the whole tree. This one reads on past smart quotes, stray
//! backslashes and a missing end, and passes over the megabytes of history in `~/.claude.json` without allocating.

mod scanner;

use serde_json::{Map, Value};

use super::{Document, Duplicate, Flaw, MOST_LEVELS, MOST_VALUES, Outline, Wanted};
use scanner::Scanner;

pub(super) fn parse(text: &str, wanted: Wanted) -> Document {
    let mut parser =
        Parser { scanner: Scanner::new(text), wanted, pointer: Vec::new(), duplicates: Vec::new(), values: 0 };
    let mut outline = Outline::default();
    let value = match parser.scanner.next_token() {
        None => {
            parser.scanner.flag(Flaw::Empty);
            Value::Null
        }
        Some(_) => parser.value(0, Some(&mut outline)),
    };
    if parser.scanner.next_token().is_some() {
        parser.scanner.flag(Flaw::ExtraText);
    }
    // Half a million entries, each of them refused, would help nobody.
    let value = if parser.values > MOST_VALUES { Value::Null } else { value };
    Document { value, faults: parser.scanner.faults, duplicates: parser.duplicates, outline }
}

struct Parser<'a> {
    scanner: Scanner<'a>,
    wanted: Wanted,
    pointer: Vec<String>,
    duplicates: Vec<Duplicate>,
    /// How many have been built.
    values: usize,
}

impl Parser<'_> {
    /// Without an outline to fill, the value is only checked.
    fn value(&mut self, depth: usize, outline: Option<&mut Outline>) -> Value {
        self.values += usize::from(outline.is_some());
        match self.scanner.next_token() {
            _ if self.values > MOST_VALUES => self.scanner.give_up(Flaw::TooManyValues),
            Some('{' | '[') if depth >= MOST_LEVELS => self.scanner.give_up(Flaw::TooDeep),
            Some('{') => return self.object(depth + 1, outline),
            Some('[') => return self.array(depth + 1, outline),
            Some(first) if scanner::is_quote(first) => return self.scanner.string(outline.is_some()).into(),
            Some(_) => return self.scanner.literal(),
            None => self.scanner.give_up(Flaw::Truncated),
        }
        Value::Null
    }

    fn object(&mut self, depth: usize, mut outline: Option<&mut Outline>) -> Value {
        let mut members = Map::new();
        self.scanner.advance();
        let mut first = true;
        while self.has_item('}', std::mem::take(&mut first)) {
            let line = self.scanner.line;
            let Some(key) = self.scanner.key(outline.is_some()) else { break };
            let Some(outline) = outline.as_deref_mut() else {
                self.value(depth, None);
                continue;
            };
            self.pointer.push(key.clone());
            if (self.wanted)(&self.pointer) {
                let mut child = Outline { line, ..Outline::default() };
                let value = self.value(depth, Some(&mut child));
                if members.get(&key).is_some_and(|earlier| *earlier != value) {
                    self.duplicates.push(Duplicate { pointer: self.pointer.clone(), line });
                }
                outline.children.insert(key.clone(), child);
                members.insert(key, value);
            } else {
                self.value(depth, None);
            }
            self.pointer.pop();
        }
        Value::Object(members)
    }

    fn array(&mut self, depth: usize, mut outline: Option<&mut Outline>) -> Value {
        let mut items = Vec::new();
        self.scanner.advance();
        let mut first = true;
        while self.has_item(']', std::mem::take(&mut first)) {
            let Some(outline) = outline.as_deref_mut() else {
                self.value(depth, None);
                continue;
            };
            let mut child = Outline { line: self.scanner.line, ..Outline::default() };
            let item = self.value(depth, Some(&mut child));
            if item.is_object() {
                outline.children.insert(items.len().to_string(), child);
            }
            items.push(item);
        }
        Value::Array(items)
    }

    /// Moves to the next item of a container, or past its end.
    fn has_item(&mut self, close: char, first: bool) -> bool {
        let mut comma = None;
        if !first && self.scanner.next_token() == Some(',') {
            comma = Some(self.scanner.offset);
            self.scanner.advance();
        }
        match self.scanner.next_token() {
            None => self.scanner.give_up(Flaw::Truncated),
            Some(token) if token == close => {
                if let Some(offset) = comma {
                    self.scanner.flag_at(Flaw::TrailingComma, offset);
                }
                self.scanner.advance();
            }
            Some(_) if first || comma.is_some() => return true,
            Some(token) if scanner::is_quote(token) || token == '{' => {
                self.scanner.flag(Flaw::MissingComma);
                return true;
            }
            Some(_) => self.scanner.give_up(Flaw::Unexpected),
        }
        false
    }
}
