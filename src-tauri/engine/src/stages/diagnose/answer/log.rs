//! Reads an answer that is made of log lines. A long log, and one that recovers, only quote their errors. A short one
//! that ends badly may be the last words of a wrapped program.

use super::reading::Reading;
use super::{prose, tone};
use crate::stages::diagnose::output::{self, mentions};

const MOST_LAST_WORDS: usize = 4;
const GRAVE: &[&str] = &["ERROR", "ERR", "FATAL", "CRITICAL", "PANIC", "SEVERE"];
const MILD: &[&str] = &["INFO", "DEBUG", "TRACE", "NOTICE", "WARN", "WARNING"];
#[rustfmt::skip]
const RECOVERY: &[&str] = &[
    "reconnected", "recovered", "succeeded", "success", "restored", "resumed", " connected", "established", "ready",
    "listening",
];

struct Entry<'a> {
    line: &'a str,
    is_dated: bool,
    /// `None` for a line that states no level.
    is_grave: Option<bool>,
    /// The line without its date.
    message: &'a str,
}

impl<'a> Entry<'a> {
    fn new(line: &'a str) -> Self {
        let message = undated(line);
        let level = |word: &str| {
            let stated = word.strip_prefix("level=").map(str::to_uppercase);
            let word = stated.as_deref().unwrap_or(word).trim_matches(|c: char| !c.is_alphanumeric());
            let word = word.split(':').next().unwrap_or(word);
            GRAVE.contains(&word).then_some(true).or(MILD.contains(&word).then_some(false))
        };
        let is_dated = message.len() < line.len() || line.starts_with("time=") || line.starts_with("level=");
        let is_grave = message.split_whitespace().take(if is_dated { 4 } else { 1 }).find_map(level);
        Self { line, is_dated, is_grave, message }
    }

    fn is_fault(&self) -> bool {
        self.is_grave.unwrap_or_else(|| matches!(prose::read(self.message), Reading::Error(_)))
    }
}

/// `None` if the text is no log.
pub(super) fn read(text: &str) -> Option<Reading> {
    let lines = text.lines().filter(|line| !line.trim().is_empty() && !line.starts_with([' ', '\t']));
    let entries: Vec<_> = lines.map(Entry::new).collect();
    let first = entries.first()?;
    let has_mild_lines = entries.iter().any(|entry| entry.is_grave == Some(false));
    if !(first.is_dated || (first.is_grave.is_some() && has_mild_lines)) {
        return None;
    }
    let logged = entries.iter().filter(|entry| entry.is_dated || entry.is_grave.is_some()).count();
    if logged > MOST_LAST_WORDS {
        return Some(Reading::Data);
    }
    // A warning among other lines is routine. Alone, it is all that the tool has to say.
    if let [only] = entries.as_slice()
        && only.message.contains("WARN")
        && tone::is_troubled(&only.message.to_lowercase())
    {
        return Some(Reading::Doubtful(output::excerpt(only.line, 0)));
    }
    let Some(last_fault) = entries.iter().rposition(Entry::is_fault) else { return Some(Reading::Data) };
    Some(if entries[last_fault + 1..].iter().any(|entry| mentions(&entry.line.to_lowercase(), RECOVERY)) {
        Reading::Data
    } else if logged == 1 && first.is_fault() && output::has_stack(text) {
        Reading::Error(text.to_owned())
    } else {
        Reading::Doubtful(output::excerpt(entries[last_fault].line, 0))
    })
}

/// Without the date and time that a logger puts first.
fn undated(line: &str) -> &str {
    let stamp = line.trim_start_matches('[').as_bytes();
    let is_dated = stamp.len() > 8
        && stamp[..2].iter().all(u8::is_ascii_digit)
        && (stamp[2] == b':' || (stamp[2..4].iter().all(u8::is_ascii_digit) && b"-/".contains(&stamp[4])));
    if !is_dated {
        return line;
    }
    let is_stamp = |word: &str| word.chars().all(|c| c.is_ascii_digit() || "[]-/:.,+TZ".contains(c));
    let stamp_bytes: usize = line.split(' ').take_while(|word| is_stamp(word)).map(|word| word.len() + 1).sum();
    line.get(stamp_bytes..).unwrap_or_default()
}
