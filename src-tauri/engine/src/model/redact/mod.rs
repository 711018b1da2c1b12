//! The one gate between raw text and anything stored or shown.

mod needles;
pub(super) mod shapes;
mod skeleton;
pub(super) mod spellings;

use std::cmp::Reverse;
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub(crate) use self::shapes::{is_example, is_secret_name, reads_as_code};
use self::spellings::Spellings;

/// One server's short password, such as `postgres`, is an ordinary word in another's output.
const SHORTEST_SHARED: usize = 12;

/// Text in which every credential has become its length, and which holds no terminal control codes.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS, JsonSchema)]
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
    /// The longer credentials of every server, since one can print another's by reading a client's file.
    neighbours: Arc<Spellings>,
}

impl fmt::Debug for Redactor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Redactor")
    }
}

impl Redactor {
    /// Lets each of these new redactors hide the longer credentials of all the others.
    pub(crate) fn pool<'a>(redactors: impl Iterator<Item = &'a mut Self>) {
        let mut redactors: Vec<_> = redactors.collect();
        let mut pooled = Spellings::default();
        redactors.iter_mut().for_each(|redactor| pooled.take_from(&mut redactor.known, SHORTEST_SHARED));
        let pooled = Arc::new(pooled);
        redactors.into_iter().for_each(|redactor| redactor.neighbours = pooled.clone());
    }

    pub fn text(&self, raw: &str) -> Redacted {
        // Colour codes go first, since one can stand in the middle of a secret.
        let text = printable(raw);
        let hits = self.find(&text);
        without(text, hits)
    }

    /// For what a server printed. It may have read a secret from anywhere and encoded it in any way, so every long
    /// generated word goes too.
    pub fn output(&self, raw: &str) -> Redacted {
        let text = printable(raw);
        let mut hits = self.find(&text);
        hits.extend(shapes::opaque_words(&text));
        without(text, hits)
    }

    /// For a value that the user is asked to approve. Its author could have code hidden by making it look like a
    /// credential, so what reads as code stays.
    pub(crate) fn for_approval(&self, raw: &str) -> Redacted {
        // A colour code would vanish from the text, and what it holds with it.
        let text = printable(&raw.replace('\x1b', "\u{fffd}"));
        let mut hits = self.find(&text);
        hits.retain(|hit| !shapes::reads_as_code(&text[hit.span.clone()]));
        without(text, hits)
    }

    fn find(&self, text: &str) -> Vec<Hit> {
        let mut hits = self.known.find(text);
        hits.extend(self.neighbours.find(text));
        hits.extend(shapes::find(text));
        hits
    }
}

/// Hits that overlap or touch become one.
fn without(text: String, mut hits: Vec<Hit>) -> Redacted {
    if hits.is_empty() {
        return Redacted(text);
    }
    hits.sort_by_key(|hit| (hit.span.start, Reverse(hit.span.end)));
    let (mut clean, mut done) = (String::new(), 0);
    for Hit { span, length } in hits {
        if span.start > done || clean.is_empty() {
            clean += &text[done..span.start];
            clean += &format!("[secret:{length}]");
        }
        done = done.max(span.end);
    }
    Redacted(clean + &text[done..])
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
