//! The tokens of forgiving JSON: blanks, comments, strings and literals.

use serde::de::IgnoredAny;
use serde_json::Value;

use crate::stages::config::{Fault, Flaw};

const SMART_QUOTES: [char; 6] = ['“', '”', '„', '‘', '’', '＂'];

pub(super) fn is_quote(character: char) -> bool {
    matches!(character, '"' | '\'') || SMART_QUOTES.contains(&character)
}

pub(super) struct Scanner<'a> {
    text: &'a str,
    pub offset: usize,
    pub line: u32,
    pub faults: Vec<Fault>,
    gave_up: bool,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, offset: 0, line: 1, faults: Vec::new(), gave_up: false }
    }

    pub fn flag(&mut self, flaw: Flaw) {
        self.flag_at(flaw, self.offset);
    }

    pub fn flag_at(&mut self, flaw: Flaw, offset: usize) {
        if !self.gave_up && self.faults.iter().all(|fault| fault.flaw != flaw) {
            self.faults.push(Fault::at(flaw, self.text, offset));
        }
    }

    /// Ends the text here. What was read so far is kept.
    pub fn give_up(&mut self, flaw: Flaw) {
        self.flag(flaw);
        self.gave_up = true;
        self.offset = self.text.len();
    }

    fn rest(&self) -> &'a str {
        &self.text[self.offset..]
    }

    fn peek(&self) -> Option<char> {
        self.rest().chars().next()
    }

    pub fn advance(&mut self) {
        self.offset += self.peek().map_or(0, char::len_utf8);
    }

    /// Passes blanks and comments, and gives the character after them without taking it.
    pub fn next_token(&mut self) -> Option<char> {
        loop {
            match *self.text.as_bytes().get(self.offset)? {
                b' ' | b'\t' => self.offset += 1,
                b'\r' if self.rest().starts_with("\r\n") => self.offset += 1,
                b'\n' | b'\r' => {
                    self.offset += 1;
                    self.line += 1;
                }
                b'/' if self.rest().starts_with("//") => {
                    self.comment(self.rest().find(['\n', '\r']).or(Some(self.rest().len())))
                }
                b'/' if self.rest().starts_with("/*") => self.comment(self.rest()[2..].find("*/").map(|at| at + 4)),
                byte if byte.is_ascii() => return Some(char::from(byte)),
                _ if self.rest().starts_with(char::is_whitespace) => {
                    self.flag(Flaw::WideSpace);
                    self.advance();
                }
                _ => return self.peek(),
            }
        }
    }

    fn comment(&mut self, length: Option<usize>) {
        self.flag(Flaw::Comment);
        let Some(length) = length else { return self.give_up(Flaw::Truncated) };
        self.line += self.rest()[..length].matches('\n').count() as u32;
        self.offset += length;
    }

    fn word(&self) -> &'a str {
        let rest = self.rest();
        let in_word = |byte: &u8| byte.is_ascii_alphanumeric() || b"_$+-.".contains(byte);
        &rest[..rest.bytes().take_while(in_word).count()]
    }

    pub fn literal(&mut self) -> Value {
        let word = self.word();
        if serde_json::from_str::<IgnoredAny>(word).is_ok() {
            self.offset += word.len();
            // A number can be valid and still too large to hold.
            return serde_json::from_str(word).unwrap_or_default();
        }
        let is_cut_off = word.len() == self.rest().len();
        self.give_up(if is_cut_off { Flaw::Truncated } else { Flaw::Unexpected });
        Value::Null
    }

    /// A member's name and the colon after it.
    pub fn key(&mut self, build: bool) -> Option<String> {
        let start = self.offset;
        let is_bare = !self.peek().is_some_and(is_quote);
        let key = if is_bare { self.word().to_owned() } else { self.string(build) };
        if is_bare {
            self.offset += key.len();
        }
        match self.next_token() {
            Some(':') if !(is_bare && key.is_empty()) => {
                if is_bare {
                    self.flag_at(Flaw::BareKey, start);
                }
                self.advance();
                return Some(key);
            }
            Some(_) => self.give_up(Flaw::Unexpected),
            None => self.give_up(Flaw::Truncated),
        }
        None
    }

    /// The string that starts here. Unless `build`, it is checked and comes back empty.
    pub fn string(&mut self, build: bool) -> String {
        let opener = self.peek().unwrap_or('"');
        match opener {
            '"' => {}
            '\'' => self.flag(Flaw::SingleQuote),
            _ => self.flag(Flaw::SmartQuote),
        }
        self.advance();
        let start = self.offset;
        let mut is_valid = opener == '"';
        loop {
            if opener == '"' {
                let bytes = &self.text.as_bytes()[self.offset..];
                self.offset += bytes.iter().position(|&b| b == b'"' || b == b'\\' || b < b' ').unwrap_or(bytes.len());
            }
            match self.peek() {
                None => {
                    self.give_up(Flaw::Truncated);
                    return String::new();
                }
                Some('\\') => is_valid &= self.escape(),
                Some(character) if closes(opener, character) => break,
                Some(character) => {
                    if character < ' ' {
                        self.flag(Flaw::ControlCharacter);
                        self.line += u32::from(character == '\n');
                        is_valid = false;
                    }
                    self.advance();
                }
            }
        }
        let written = &self.text[start..self.offset];
        self.advance();
        if !build {
            String::new()
        } else if is_valid && written.contains('\\') {
            serde_json::from_str(&self.text[start - 1..self.offset]).unwrap_or_else(|_| written.to_owned())
        } else {
            // With one stray backslash, the author of "C:\temp\x" meant every one of them literally.
            written.replace("\\\\", "\\")
        }
    }

    /// Passes the backslash here, and tells whether it began a valid escape.
    fn escape(&mut self) -> bool {
        match &self.rest().as_bytes()[1..] {
            [b'"' | b'\\' | b'/' | b'b' | b'f' | b'n' | b'r' | b't', ..] => self.offset += 2,
            [b'u', digits @ ..] if digits.get(..4).is_some_and(|four| four.iter().all(u8::is_ascii_hexdigit)) => {
                self.offset += 6;
            }
            [] => self.offset += 1,
            _ => {
                self.flag(Flaw::BadEscape);
                self.offset += 1;
                return false;
            }
        }
        true
    }
}

fn closes(opener: char, character: char) -> bool {
    match opener {
        '"' | '\'' => character == opener,
        _ => character == '"' || SMART_QUOTES.contains(&character),
    }
}
