//! Adds and removes one item of a bracketed, comma-separated sequence in the layout that it already has.
//! JSON's objects and arrays and TOML's arrays and inline tables are all of this kind.

use std::ops::Range;

pub(super) struct Sequence<'a> {
    pub text: &'a str,
    /// With its brackets.
    pub span: Range<usize>,
    pub items: Vec<Range<usize>>,
}

impl Sequence<'_> {
    /// The indentation of the items, if they stand on lines of their own.
    pub fn indentation(&self) -> Option<&str> {
        self.items.iter().rev().find_map(|item| indentation_before(self.text, item.start))
    }

    pub fn insert(&self, index: usize, item: &str) -> String {
        let text = self.text;
        let newline = line_end(text);
        if let Some(next) = self.items.get(index) {
            let gap =
                indentation_before(text, next.start).map_or(" ".to_owned(), |indent| format!("{newline}{indent}"));
            return splice(text, next.start..next.start, &format!("{item},{gap}"));
        }
        let Some(last) = self.items.last() else {
            return splice(text, self.span.start + 1..self.span.start + 1, item);
        };
        let Some(indent) = self.indentation() else {
            return splice(text, last.end..last.end, &format!(", {item}"));
        };
        // A comment at the end of the last item's line stays with that item.
        let comma = comma_after(text, last.end);
        let at = end_of_remarks(text, comma.map_or(last.end, |comma| comma + 1));
        match comma {
            Some(_) => splice(text, at..at, &format!("{newline}{indent}{item},")),
            None => splice(text, last.end..at, &format!(",{}{newline}{indent}{item}", &text[last.end..at])),
        }
    }

    /// Comments around the item stay.
    pub fn remove(&self, index: usize) -> Option<String> {
        let item = self.items.get(index)?.clone();
        let own_comma = comma_after(self.text, item.end);
        let earlier_comma = || comma_after(self.text, self.items.get(index.checked_sub(1)?)?.end);
        Some(match (own_comma, earlier_comma()) {
            (Some(comma), _) => cut(&splice(self.text, comma..comma + 1, ""), item),
            (None, Some(comma)) if self.text[comma + 1..item.start].trim_matches([' ', '\t']).is_empty() => {
                splice(self.text, comma..item.end, "")
            }
            (None, Some(comma)) => splice(&cut(self.text, item), comma..comma + 1, ""),
            (None, None) => cut(self.text, item),
        })
    }
}

pub(super) fn splice(text: &str, range: Range<usize>, with: &str) -> String {
    [&text[..range.start], with, &text[range.end..]].concat()
}

/// Removes a range and the blanks after it, and its line if nothing else is on it.
pub(super) fn cut(text: &str, range: Range<usize>) -> String {
    let rest = text[range.end..].trim_start_matches([' ', '\t']);
    let next_line = rest.strip_prefix("\r\n").or_else(|| rest.strip_prefix('\n'));
    match (indentation_before(text, range.start), next_line) {
        (Some(indent), Some(next_line)) => [&text[..range.start - indent.len()], next_line].concat(),
        _ => [&text[..range.start], rest].concat(),
    }
}

pub(super) fn line_end(text: &str) -> &'static str {
    if text.split_once('\n').is_some_and(|(first, _)| first.ends_with('\r')) { "\r\n" } else { "\n" }
}

pub(super) fn line_start(text: &str, at: usize) -> usize {
    text[..at].rfind('\n').map_or(0, |newline| newline + 1)
}

/// The indentation of the line that holds `at`.
pub(super) fn indentation_of_line(text: &str, at: usize) -> &str {
    let line = &text[line_start(text, at)..];
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

/// What stands before `at` on its line, if that is only blanks.
fn indentation_before(text: &str, at: usize) -> Option<&str> {
    Some(&text[line_start(text, at)..at]).filter(|before| before.trim_matches([' ', '\t']).is_empty())
}

/// The comma that follows `at`, past blanks and comments.
pub(super) fn comma_after(text: &str, at: usize) -> Option<usize> {
    let mut rest = text[at..].trim_start();
    while let Some(length) = comment_length(rest) {
        rest = rest[length..].trim_start();
    }
    rest.starts_with(',').then(|| text.len() - rest.len())
}

/// The end of the comments that follow `at` on its line.
pub(super) fn end_of_remarks(text: &str, mut at: usize) -> usize {
    loop {
        let rest = text[at..].trim_start_matches([' ', '\t']);
        match comment_length(rest) {
            Some(length) => at = text.len() - rest.len() + length,
            None if rest.starts_with(['\r', '\n']) => return text.len() - rest.len(),
            None => return at,
        }
    }
}

fn comment_length(text: &str) -> Option<usize> {
    if let Some(body) = text.strip_prefix("/*") {
        return body.find("*/").map(|end| end + "/**/".len());
    }
    (text.starts_with("//") || text.starts_with('#')).then(|| text.find(['\r', '\n']).unwrap_or(text.len()))
}
