//! Picks the credentials out of one value: a URL, a connection string, JSON, or one of those inside another.

use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use percent_encoding::percent_decode_str;
use serde_json::Value;

use crate::model::names::is_plain_name;
use crate::model::redact::shapes::{self, is_placeholder, is_secret_name, looks_random};
use crate::model::redact::spellings::Spellings;

const SHORTEST_BARE_TOKEN: usize = 16;
/// Of `admin:hunter2` or `theme=dark; session=hunter2`, a shorter part is taken for an ordinary word.
const SHORTEST_PART: usize = 6;
/// JSON in JSON in an encoded query is three.
const MOST_WRAPPINGS: usize = 4;

/// A value that its name marks as a credential.
pub(super) fn credential(value: &str, found: &mut Spellings) {
    if marked(value, found) {
        free_text(value, found);
    }
}

/// Credentials inside a text whose own name tells nothing.
pub(super) fn free_text(text: &str, found: &mut Spellings) {
    wrapped_text(text, MOST_WRAPPINGS, found);
}

pub(super) fn json(value: &Value, found: &mut Spellings) {
    json_member(value, false, MOST_WRAPPINGS, found);
}

/// Adds a credential and each part that a server may print alone. False if the value is none after all.
fn marked(value: &str, found: &mut Spellings) -> bool {
    let is_switch =
        ["true", "false", "yes", "off", "none", "Bearer"].iter().any(|word| value.trim().eq_ignore_ascii_case(word));
    let is_key_file = || Path::new(value).is_absolute() && Path::new(value).exists();
    if is_switch || is_placeholder(value) || is_key_file() {
        return false;
    }
    let value = match value.split_once(' ') {
        Some(("Bearer" | "bearer" | "Token" | "token", token)) if !token.contains(' ') => return marked(token, found),
        Some(("Basic" | "basic", encoded)) => {
            from_base64(encoded).iter().for_each(|pair| parts(pair, found));
            encoded
        }
        _ => value,
    };
    found.add(value);
    if !value.contains("://") && !value.starts_with(['{', '[']) {
        parts(value, found);
    }
    value.split([';', ',', '=', ' ']).filter(|part| looks_random(part)).for_each(|part| found.add(part));
    true
}

/// A list of keys, a cookie jar, `user:password`, or a scheme's name before a key.
fn parts(value: &str, found: &mut Spellings) {
    for item in value.split([',', ';', '|', '\n']).map(str::trim) {
        let after_name = ['=', ':'].into_iter().filter_map(|sign| Some(item.split_once(sign)?.1));
        let after_scheme = item.split_once(' ').map(|(_, key)| key).filter(|key| !key.contains(' '));
        let parts = after_name.chain(after_scheme).chain([item]).map(|part| part.trim_matches(['"', '\'', ' ']));
        parts.filter(|part| part.len() >= SHORTEST_PART && !is_placeholder(part)).for_each(|part| found.add(part));
    }
}

fn wrapped_text(text: &str, wrappings_left: usize, found: &mut Spellings) {
    let named = shapes::named_values(text).map(|named| named.value);
    shapes::url_passwords(text).chain(named).for_each(|span| found.add(&text[span]));
    text.split_whitespace().filter_map(password_before_host).for_each(|password| found.add(password));
    connection_string(text, found);
    // A folder can have a random name, as in a package cache; a URL's path or query hides a key that way.
    if text.contains("://") || !is_path(text.rsplit('=').next().unwrap_or(text)) {
        let words = shapes::runs(text).map(|run| &text[run]);
        let bare = words.filter(|word| word.len() >= SHORTEST_BARE_TOKEN && !word.contains('.') && looks_random(word));
        bare.for_each(|word| found.add(word));
    }
    let parameters = parameters_of(text);
    for (name, value) in &parameters {
        if is_secret_name(name) || looks_random(value) {
            marked(value, found);
        }
    }

    let Some(wrappings_left) = wrappings_left.checked_sub(1) else { return };
    if let Some(value) = json_in(text) {
        json_member(&value, false, wrappings_left, found);
    }
    for (_, value) in &parameters {
        wrapped_text(value, wrappings_left, found);
    }
    // `{"` is `eyJ` in base64.
    let encoded = text.find("eyJ").and_then(|at| from_base64(text[at..].split(['&', '.', ' ']).next()?));
    encoded.iter().for_each(|decoded| wrapped_text(decoded, wrappings_left, found));
}

fn json_member(value: &Value, is_marked: bool, wrappings_left: usize, found: &mut Spellings) {
    match value {
        Value::Object(members) => {
            for (name, member) in members {
                json_member(member, is_secret_name(name), wrappings_left, found);
            }
        }
        Value::Array(items) => items.iter().for_each(|item| json_member(item, is_marked, wrappings_left, found)),
        Value::String(text) if !is_marked || marked(text, found) => wrapped_text(text, wrappings_left, found),
        Value::Number(number) if is_marked => found.add(&number.to_string()),
        _ => {}
    }
}

/// The object that a text is or ends in, as after `--config=`.
fn json_in(text: &str) -> Option<Value> {
    let start = text.find(['{', '['])?;
    serde_json::Deserializer::from_str(&text[start..]).into_iter().next()?.ok()
}

/// The decoded names and values in a URL's query and fragment.
fn parameters_of(text: &str) -> Vec<(String, String)> {
    let query = text.split_once("://").and_then(|(_, rest)| rest.split_once(['?', '#']));
    let pairs = query.iter().flat_map(|(_, query)| query.split(['&', '#'])).filter_map(|pair| pair.split_once('='));
    let decoded = |part| percent_decode_str(part).decode_utf8_lossy().into_owned();
    pairs.map(|(name, value)| (decoded(name), decoded(value))).collect()
}

/// `Server=db;Pwd={a;b};`, where a value runs to its semicolon or its closing brace.
fn connection_string(text: &str, found: &mut Spellings) {
    let has_commands = text.contains("; ");
    let mut rest = if text.contains(';') { text } else { "" };
    while let Some((before, after)) = rest.split_once('=') {
        let (value, next) = match after.strip_prefix('{') {
            Some(braced) => braced.split_once('}').unwrap_or((braced, "")),
            None => after.split_once(';').unwrap_or((after, "")),
        };
        let name = before.rsplit([';', ' ']).next().unwrap_or(before);
        let is_shells = value.starts_with(['$', '"', '\'']) || value.contains(' ') && has_commands;
        if (is_secret_name(name) || name == "PWD") && !is_shells {
            marked(value, found);
        }
        rest = next;
    }
}

/// In `user:password@host` without a scheme, as Go's drivers take it, or in Oracle's `user/password@host:port`.
fn password_before_host(word: &str) -> Option<&str> {
    let (login, host) = word.rsplit_once('@').filter(|_| !word.contains("://"))?;
    let login = login.strip_prefix("jdbc:oracle:thin:").unwrap_or(login);
    let (user, password) = match login.split_once(':') {
        Some(pair) => pair,
        None => login.split_once('/').filter(|(_, password)| host.contains([':', '/']) && !password.contains('/'))?,
    };
    let user = user.rsplit('=').next().filter(|user| is_plain_name(user))?;
    // `npm:kit@2`, `github:acme/kit@main` and `image:tag@sha256:…` name a version, and `C:\kit@2` a folder.
    let is_source = user.len() == 1 || ["npm", "jsr", "github", "gitlab", "file", "mailto"].contains(&user);
    let is_version =
        host.starts_with("sha256:") || password.starts_with(['/', '\\']) || password.ends_with(['/', '\\']);
    (!is_source && !is_version && !is_placeholder(password)).then_some(password)
}

fn from_base64(encoded: &str) -> Option<String> {
    let standard = encoded.trim_end_matches('=').replace('-', "+").replace('_', "/");
    String::from_utf8(STANDARD_NO_PAD.decode(standard).ok()?).ok()
}

pub(super) fn is_path(value: &str) -> bool {
    let rooted = value.starts_with(['/', '~', '\\', '.', '$', '%']) || matches!(value.get(1..3), Some(":\\" | ":/"));
    // A base64 key can start with a slash too.
    let base64 = value.bytes().all(|b| b.is_ascii_alphanumeric() || b"/+=".contains(&b));
    rooted && !(base64 && looks_random(value) && !Path::new(value).exists())
}
