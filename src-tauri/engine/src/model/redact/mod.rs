//! The one gate between raw text and anything stored or shown.

pub(super) mod shapes;
pub(super) mod spellings;

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub(crate) use self::shapes::{is_example, is_secret_name};
use self::spellings::Spellings;

/// One server's short password, such as `postgres`, is an ordinary word in another's output.
const SHORTEST_SHARED: usize = 12;

/// Text in which every credential has become its length, and which holds no terminal control codes.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS, JsonSchema)]
pub struct Redacted(String);

impl Redacted {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Whether nothing was masked in it or cut off.
    pub(crate) fn is_whole(&self) -> bool {
        !self.0.contains("[secret:") && !self.0.ends_with('…')
    }

    /// At most `most` characters. Cutting after redaction cannot expose part of a secret.
    pub fn clipped(mut self, most: usize) -> Self {
        if let Some((end, _)) = self.0.char_indices().nth(most) {
            self.0.truncate(end);
            self.0.push('…');
        }
        self
    }
}

impl AsRef<str> for Redacted {
    fn as_ref(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Redacted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// Where a secret stands in a text, and how long the secret itself is.
pub(super) struct Hit {
    span: Range<usize>,
    length: usize,
}

/// Knows the credentials of one launch. Without any, it still hides the well-known shapes of tokens.
#[derive(Clone, Default)]
pub struct Redactor {
    pub(super) known: Spellings,
    /// Other servers' credentials, which a server can print by reading a client's file.
    neighbours: Arc<Spellings>,
}

impl fmt::Debug for Redactor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Redactor")
    }
}

impl Redactor {
    /// Lets each of these redactors hide the longer credentials of all the others.
    pub(crate) fn pool<'a>(redactors: impl Iterator<Item = &'a mut Self>) {
        let redactors: Vec<_> = redactors.collect();
        let pooled = Arc::new(Spellings::union(redactors.iter().map(|redactor| &redactor.known), SHORTEST_SHARED));
        redactors.into_iter().for_each(|redactor| redactor.neighbours = pooled.clone());
    }

    pub fn text(&self, raw: &str) -> Redacted {
        // Colour codes go first, since one can stand in the middle of a secret.
        let text = printable(raw);
        let mut hits = self.known.find(&text);
        hits.extend(self.neighbours.find(&text));
        hits.extend(shapes::find(&text));
        if hits.is_empty() {
            return Redacted(text);
        }
        hits.sort_by_key(|hit| (hit.span.start, usize::MAX - hit.span.end));
        let (mut clean, mut done) = (String::new(), 0);
        for Hit { span, length } in hits {
            if span.start >= done {
                clean += &text[done..span.start];
                clean += &format!("[secret:{length}]");
            }
            done = done.max(span.end);
        }
        Redacted(clean + &text[done..])
    }
}

/// `text` without terminal escape sequences, control characters or marks that reorder it. Tabs and line
/// ends stay.
pub fn printable(text: &str) -> String {
    let mut clean = String::with_capacity(text.len());
    let mut rest = text.chars().peekable();
    while let Some(c) = rest.next() {
        match c {
            '\x1b' if rest.next_if_eq(&'[').is_some() => {
                while rest.next_if(|c| (' '..='?').contains(c)).is_some() {}
                rest.next_if(|c| ('@'..='~').contains(c));
            }
            '\n' | '\t' => clean.push(c),
            '\r' if rest.peek() == Some(&'\n') => {}
            '\r' => clean.push('\n'),
            '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}' => clean.push('\u{fffd}'),
            _ if c.is_control() => clean.push('\u{fffd}'),
            _ => clean.push(c),
        }
    }
    clean
}
