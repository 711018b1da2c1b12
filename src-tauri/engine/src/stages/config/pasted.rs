//! What comes along when a config is pasted from a web page or typed through an input method.

use std::borrow::Cow;

use super::{Fault, Flaw};
use crate::model::Format;

/// The text without a Markdown fence around it, or with the braces that a snippet left out. Lines keep their numbers.
pub(super) fn unwrap(text: Cow<'_, str>, format: Format) -> (Cow<'_, str>, Option<Fault>) {
    let start = text.len() - text.trim_start().len();
    let (flaw, meant) = if text[start..].starts_with("```") {
        let lines = text.lines().map(|line| if line.trim_start().starts_with("```") { "" } else { line });
        (Flaw::CodeFence, lines.collect::<Vec<_>>().join("\n"))
    } else if format == Format::Json && starts_with_key(&text[start..]) {
        (Flaw::NoBraces, format!("{{{text}\n}}"))
    } else {
        return (text, None);
    };
    (meant.into(), Some(Fault::at(flaw, &text, start)))
}

fn starts_with_key(text: &str) -> bool {
    let key = text.strip_prefix('"').and_then(|rest| rest.split_once('"'));
    key.is_some_and(|(name, after)| !name.ends_with('\\') && after.trim_start().starts_with(':'))
}

/// Names the flaw where a parser stopped, if it is one that is hard to see.
pub(super) fn flaw_in(line: &str, column: u32) -> Option<Flaw> {
    let near = || line.chars().skip((column as usize).saturating_sub(3)).take(4);
    if near().any(|c| c.is_whitespace() && !c.is_ascii()) {
        Some(Flaw::WideSpace)
    } else if near().any(|c| "“”‘’＂".contains(c)) {
        Some(Flaw::SmartQuote)
    } else if line.contains('"') && near().any(|c| c == '\\') {
        Some(Flaw::BadEscape)
    } else {
        (column <= 2 && line.starts_with('\t') && !line.contains('=')).then_some(Flaw::TabIndent)
    }
}
