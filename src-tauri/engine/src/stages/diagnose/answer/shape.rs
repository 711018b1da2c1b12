//! Recognises the structured forms of an answer's text: JSON, a Python dictionary, YAML and a web page.

use serde_json::{Deserializer, Value};

/// Only this much of a text is parsed, since a parsed value costs far more memory than its text. An error says what
/// it is at its start.
const PARSED_BYTES: usize = 64 * 1024;
const LONGEST_LABEL: usize = 200;
const MOST_PYTHON_BRACKETS: usize = 100;

/// Without a code fence, or the tag with which a server marks its text as untrusted.
pub(super) fn unwrapped(text: &str) -> &str {
    let text = text.trim();
    let text = text.strip_prefix("<?xml").and_then(|rest| rest.split_once("?>")).map_or(text, |(_, rest)| rest.trim());
    let fenced = text.strip_prefix("```").and_then(|rest| rest.strip_suffix("```")?.split_once('\n'));
    let inside = fenced.map(|(_language, inside)| inside).or_else(|| inside_tag(text));
    inside.map_or(text, str::trim)
}

fn inside_tag(text: &str) -> Option<&str> {
    let (opening, rest) = text.strip_prefix('<')?.split_once('>')?;
    let name = opening.split_whitespace().next()?;
    // These tags say something themselves.
    let has_meaning = ["html", "error"].iter().any(|word| name.to_lowercase().contains(word));
    rest.strip_suffix('>')?.strip_suffix(name)?.strip_suffix("</").filter(|_| !has_meaning)
}

/// The JSON values that make up the whole text. Of a text that is long or was cut short, those of its start.
pub(super) fn json(text: &str) -> Option<Vec<Value>> {
    let text = text.trim();
    if !text.starts_with(['{', '[', '"']) {
        return None;
    }
    let head = &text[..text.floor_char_boundary(PARSED_BYTES)];
    let parse = |text: &str| Deserializer::from_str(text).into_iter().collect::<Result<Vec<Value>, _>>();
    match parse(head) {
        Ok(values) => Some(values),
        Err(error) if error.is_eof() => parse(&closed(head)).ok(),
        Err(_) => python_literal(head).map(|value| vec![value]),
    }
}

/// The start of some JSON, cut after a whole value or inside a long string, with its brackets closed.
fn closed(head: &str) -> String {
    let (mut open, mut in_string, mut escaped) = (Vec::new(), false, false);
    let mut last_comma = None;
    for (at, byte) in head.bytes().enumerate() {
        match byte {
            _ if escaped => escaped = false,
            b'\\' => escaped = in_string,
            b'"' => in_string = !in_string,
            _ if in_string => {}
            b'{' => open.push('}'),
            b'[' => open.push(']'),
            b'}' | b']' => drop(open.pop()),
            b',' => last_comma = Some((at, open.iter().rev().collect::<String>())),
            _ => {}
        }
    }
    let within_string = format!("{}\"{}", head.trim_end_matches('\\'), open.iter().rev().collect::<String>());
    match last_comma {
        Some((at, closers)) if serde_json::from_str::<serde::de::IgnoredAny>(&within_string).is_err() => {
            format!("{}{closers}", &head[..at])
        }
        _ => within_string,
    }
}

fn python_literal(text: &str) -> Option<Value> {
    let is_python = ["{'", "[{'", "['"].iter().any(|start| text.starts_with(start));
    if !is_python || text.matches(['{', '[']).count() > MOST_PYTHON_BRACKETS {
        return None;
    }
    let json = text.replace(": True", ": true").replace(": False", ": false").replace(": None", ": null");
    jsonc_parser::parse_to_serde_value(&json, &Default::default()).ok()
}

/// A few words, and the JSON that they introduce. Advice may follow an object.
pub(super) fn labelled_json(text: &str) -> Option<(&str, Value)> {
    let start = &text[..text.floor_char_boundary(LONGEST_LABEL)];
    start.match_indices(['{', '[']).take(3).find_map(|(at, _)| {
        let rest = text[at..].trim_end_matches('`');
        let value = match json(rest) {
            Some(mut values) if values.len() == 1 => values.pop()?,
            Some(values) => Value::Array(values),
            None => {
                let head = &rest[..rest.floor_char_boundary(PARSED_BYTES)];
                Deserializer::from_str(head).into_iter::<Value>().next()?.ok().filter(Value::is_object)?
            }
        };
        Some((text[..at].trim_end().trim_end_matches("```json").trim_end_matches("```"), value))
    })
}

/// A mapping as a program writes one, with keys in lower case. A report for people is read as prose.
pub(super) fn yaml(text: &str) -> Option<Value> {
    let head = &text[..text.floor_char_boundary(PARSED_BYTES)];
    let is_key = |line: &str| {
        let key = line.split_once(':').map_or("", |(key, _)| key);
        key.starts_with(|c: char| c.is_ascii_lowercase()) && key.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    };
    let top_level: Vec<_> = head.lines().filter(|line| !line.is_empty() && !line.starts_with([' ', '-'])).collect();
    if head.lines().nth(1).is_none() || top_level.is_empty() || !top_level.into_iter().all(is_key) {
        return None;
    }
    serde_saphyr::from_str::<Value>(head).ok().filter(Value::is_object)
}

/// What an `<Error>` element holds, with a line for each element in it.
pub(super) fn error_element(text: &str) -> Option<String> {
    let (name, inside) = text.strip_prefix('<')?.split_once('>')?;
    let is_error = ["error", "errorresponse", "tool_error"].contains(&name.to_lowercase().as_str());
    is_error.then(|| {
        inside.split('<').map(|part| part.split_once('>').map_or(part, |(_, text)| text)).collect::<Vec<_>>().join("\n")
    })
}

/// A proxy's or a gateway's error page says what it is in its title.
pub(super) fn page_title(text: &str) -> Option<&str> {
    let head = text[..text.floor_char_boundary(4096)].to_ascii_lowercase();
    if !head.starts_with("<!doctype html") && !head.starts_with("<html") {
        return None;
    }
    let title = head.find("<title>").map(|at| at + "<title>".len()).zip(head.find("</title>"));
    Some(title.and_then(|(start, end)| text.get(start..end)).unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_the_start_of_long_json_is_parsed() {
        let rows = json!({ "ok": false, "rows": vec![json!({ "n": "a,\"]" }); 400_000] }).to_string();
        let [start] = &json(&rows).unwrap()[..] else { panic!("one value") };
        assert_eq!(start["ok"], false);
        assert!(start.to_string().len() <= PARSED_BYTES + 8);
        let page = json!({ "error": "é".repeat(PARSED_BYTES) }).to_string();
        assert!(json(&page).unwrap()[0]["error"].is_string());
    }

    #[test]
    fn json_is_read_wherever_it_was_cut() {
        let whole = r#"{"error":"a \"b\" \u00e9","rows":[{"n":1.5,"ok":true},null]}"#;
        for end in whole.find(",\"rows").unwrap() + 1..=whole.len() {
            assert_eq!(json(&whole[..end]).unwrap()[0]["error"], "a \"b\" é", "{}", &whole[..end]);
        }
    }
}
