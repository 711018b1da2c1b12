//! Env files as Node.js's `dotenv` reads them. Rust's dotenv crates expand `$NAME` from Trilight's own
//! environment, which no client does.

use crate::model::names::is_plain_name;

pub(crate) fn parse(text: &str) -> Vec<(String, String)> {
    let mut variables = Vec::new();
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let mut rest = text.as_str();
    while !rest.is_empty() {
        let line_end = rest.find('\n').map_or(rest.len(), |at| at + 1);
        let Some((name, after)) = assignment(rest, line_end) else {
            rest = &rest[line_end..];
            continue;
        };
        let (value, after) = value(after.trim_start_matches([' ', '\t']));
        variables.push((name.to_owned(), value));
        rest = after.split_once('\n').map_or("", |(_, next)| next);
    }
    variables
}

/// The name that the first line assigns to, and all the text after its `=`.
fn assignment(text: &str, line_end: usize) -> Option<(&str, &str)> {
    let equals = text[..line_end].find('=')?;
    let name = text[..equals].trim();
    let name = name.strip_prefix("export ").unwrap_or(name).trim_start();
    is_plain_name(name).then(|| (name, &text[equals + 1..]))
}

fn value(text: &str) -> (String, &str) {
    if let Some(quote) = text.chars().next().filter(|first| "\"'`".contains(*first))
        && let Some((end, _)) = text.match_indices(quote).skip(1).find(|(at, _)| !text[..*at].ends_with('\\'))
    {
        let value = text[1..end].to_owned();
        return (if quote == '"' { value.replace("\\n", "\n").replace("\\r", "\r") } else { value }, &text[end..]);
    }
    let (value, after) = text.split_at(text.find(['#', '\n']).unwrap_or(text.len()));
    (value.trim().to_owned(), after)
}
