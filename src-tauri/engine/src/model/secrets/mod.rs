//! Picks the credentials out of a registration and its launch. Ordinary paths and flags stay readable.

#[cfg(test)]
mod tests;

use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::redact::Redactor;
use super::redact::shapes::{self, is_placeholder, is_secret_name, looks_random};
use super::redact::spellings::Spellings;
use crate::model::names::is_plain_name;
use crate::model::{Definition, Environment, LaunchPlan, ProcessPlan};

const PLAIN_HEADERS: &[&str] = &["accept", "accept-language", "content-type", "user-agent", "origin", "host"];
/// A configured variable whose name ends so is a setting, whatever its value looks like.
const SETTING_ENDINGS: &[&str] = &[
    "PATH",
    "DIR",
    "HOME",
    "ROOT",
    "FILE",
    "HOST",
    "PORT",
    "MODE",
    "ENV",
    "LEVEL",
    "LANG",
    "TZ",
    "REGION",
    "MODEL",
    "OPTIONS",
    "ENCODING",
    "BACKEND",
    "TRANSPORT",
    "VERSION",
    "TIMEOUT",
    "BIN",
    "COMMAND",
];
/// Shorter than this, a value with no telling name is taken for a setting.
const SHORTEST_UNNAMED: usize = 8;
const SHORTEST_BARE_TOKEN: usize = 16;

impl Redactor {
    pub fn for_launch(definition: &Definition, plan: &LaunchPlan) -> Self {
        let mut redactor = Self::default();
        redactor.learn_definition(definition);
        from_plan(plan, &mut redactor.known);
        redactor
    }

    pub fn learn_definition(&mut self, definition: &Definition) {
        from_definition(definition, &mut self.known);
    }

    pub fn learn_environment(&mut self, env: &Environment) {
        from_environment(env, &mut self.known);
    }

    pub fn learn_header(&mut self, name: &str, value: &str) {
        header(name, value, &mut self.known);
    }
}

fn from_definition(definition: &Definition, found: &mut Spellings) {
    for (name, value) in &definition.env {
        variable(name, value.as_deref().unwrap_or_default(), true, found);
    }
    let command = definition.command.iter().flat_map(|command| command.split_whitespace());
    arguments(command.chain(definition.args.iter().map(String::as_str)), found);
    arguments(definition.header_helper.as_deref(), found);
    definition.url.iter().for_each(|url| free_text(url, found));
    definition.headers.iter().for_each(|(name, value)| header(name, value, found));
    definition.extra.values().for_each(|text| free_text(text, found));
}

fn from_plan(plan: &LaunchPlan, found: &mut Spellings) {
    let helper = plan.remote().and_then(|remote| remote.header_helper.as_ref());
    for ProcessPlan { args, env, .. } in plan.process().into_iter().chain(helper) {
        arguments(args.iter().map(String::as_str), found);
        from_environment(env, found);
    }
    if let Some(remote) = plan.remote() {
        free_text(&remote.url, found);
        remote.headers.iter().for_each(|(name, value)| header(name, value, found));
        from_environment(&remote.env, found);
    }
}

fn from_environment(env: &Environment, found: &mut Spellings) {
    env.iter().for_each(|each| variable(&each.name, &each.value, each.origin.is_configured(), found));
}

fn variable(name: &str, value: &str, configured: bool, found: &mut Spellings) {
    if is_secret_name(name) {
        return credential(value, found);
    }
    if configured || value.contains("://") {
        free_text(value, found);
    }
    let is_setting = || SETTING_ENDINGS.iter().any(|ending| name.to_ascii_uppercase().ends_with(ending));
    if configured && value.len() >= SHORTEST_UNNAMED && !is_setting() && !is_ordinary(value) {
        found.add(value);
    }
}

fn header(name: &str, value: &str, found: &mut Spellings) {
    if is_secret_name(name) {
        credential(value, found);
    } else if !PLAIN_HEADERS.contains(&name.to_ascii_lowercase().as_str()) {
        variable(name, value, true, found);
    }
}

fn arguments<'a>(args: impl IntoIterator<Item = &'a str>, found: &mut Spellings) {
    let args: Vec<_> = args.into_iter().collect();
    // Beside a user's name, `-p` is more likely a password than a port, a package or a path.
    let names_user = args.iter().any(|arg| matches!(*arg, "-u" | "-U" | "--user" | "--username"));
    let may_be_password = |arg: &str| {
        !arg.starts_with('-') && !is_path(arg) && arg.contains(|c: char| !c.is_ascii_digit() && !".:/".contains(c))
    };
    let mut previous = "";
    for arg in args {
        let after_secret_flag = previous.starts_with('-') && !previous.contains('=') && is_secret_name(previous);
        let switches_off = previous.starts_with("--no-") || previous.starts_with("--skip-");
        match (arg.split_once('='), arg.split_once(':')) {
            _ if after_secret_flag && !switches_off && !arg.starts_with("--") => credential(arg, found),
            _ if previous == "-p" && names_user && may_be_password(arg) => credential(arg, found),
            (_, Some((name, value))) if matches!(previous, "-H" | "--header") => header(name, value.trim(), found),
            (Some((name, value)), _) if is_plain_name(name) && !value.contains([' ', ';']) => {
                variable(name, value, matches!(previous, "-e" | "--env"), found);
            }
            // A shell's command line, as after `sh -c`.
            _ if arg.split_whitespace().nth(1).is_some() => {
                let words: Vec<_> = arg.split_whitespace().map(|word| word.trim_matches(['"', '\''])).collect();
                arguments(words, found);
            }
            _ => {}
        }
        free_text(arg, found);
        previous = arg;
    }
}

/// A value that its name marks as a credential.
fn credential(value: &str, found: &mut Spellings) {
    let switch = ["true", "false", "yes", "off", "none"].iter().any(|word| value.eq_ignore_ascii_case(word));
    let key_file = || Path::new(value).is_absolute() && Path::new(value).exists();
    if switch || is_placeholder(value) || key_file() {
        return;
    }
    free_text(value, found);
    match value.split_once(' ') {
        Some(("Bearer" | "bearer" | "Token" | "token", token)) => credential(token, found),
        Some(("Basic", encoded)) => {
            found.add(encoded);
            let decoded = STANDARD.decode(encoded).ok().and_then(|bytes| String::from_utf8(bytes).ok());
            decoded.iter().filter_map(|pair| pair.split_once(':')).for_each(|(_, password)| found.add(password));
        }
        _ if value.trim() == "Bearer" => {}
        _ => found.add(value),
    }
    // A cookie jar, or several keys in one variable.
    value.split([';', ',', '=', ' ']).filter(|part| looks_random(part)).for_each(|part| found.add(part));
}

/// Credentials inside a URL, a connection string, a JSON object or a command line.
fn free_text(text: &str, found: &mut Spellings) {
    let named = shapes::named_values(text).map(|named| named.value);
    shapes::url_passwords(text).chain(named).for_each(|span| found.add(&text[span]));
    // A folder can have a random name, as in a package cache; a URL's path or query hides a key that way.
    if text.contains("://") || !is_path(text.rsplit('=').next().unwrap_or(text)) {
        let words = shapes::runs(text).map(|run| &text[run]);
        let bare = words.filter(|word| word.len() >= SHORTEST_BARE_TOKEN && !word.contains('.') && looks_random(word));
        bare.for_each(|word| found.add(word));
    }
    if let Some((_, query)) = text.split_once("://").and_then(|(_, rest)| rest.split_once('?')) {
        let values = query.split(['&', '#']).filter_map(|pair| Some(pair.split_once('=')?.1));
        values.filter(|value| looks_random(value)).for_each(|value| found.add(value));
    }
}

fn is_path(value: &str) -> bool {
    let rooted = value.starts_with(['/', '~', '\\', '.', '$', '%']) || matches!(value.get(1..3), Some(":\\" | ":/"));
    // A base64 key can start with a slash too.
    let base64 = value.bytes().all(|b| b.is_ascii_alphanumeric() || b"/+=".contains(&b));
    rooted && !(base64 && looks_random(value) && !Path::new(value).exists())
}

/// A path, an address, a number or a single word: nothing to hide, or nothing that `free_text` has not found.
fn is_ordinary(value: &str) -> bool {
    let address =
        value.contains("://") || value.contains('.') && value.bytes().all(|b| b.is_ascii_digit() || b".:".contains(&b));
    let word = value.len() <= 12 && value.bytes().all(|b| b.is_ascii_lowercase());
    is_path(value) || is_placeholder(value) || address || word || value.starts_with("--")
}
