//! Picks the credentials out of a registration and its launch. Ordinary paths and flags stay readable.

mod arguments;
#[cfg(test)]
mod tests;
mod text;

use self::arguments::arguments;
use self::text::{credential, free_text, is_path};
use super::redact::Redactor;
use super::redact::shapes::{is_placeholder, is_secret_name};
use super::redact::spellings::Spellings;
use crate::model::names::is_plain_name;
use crate::model::{CallStep, Definition, Environment, LaunchPlan, ProcessPlan};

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

    /// The credentials among the arguments of these calls, which a server may echo.
    pub fn learn_calls(&mut self, steps: &[CallStep]) {
        steps.iter().for_each(|step| text::json(&step.arguments, &mut self.known));
    }
}

fn from_definition(definition: &Definition, found: &mut Spellings) {
    for (name, value) in &definition.env {
        variable(name, value.as_deref().unwrap_or_default(), true, found);
    }
    // `command` may be a whole line. Its first word is the program, unless it sets a variable.
    let mut command = definition.command.iter().flat_map(|command| command.split_whitespace()).peekable();
    command.next_if(|word| !word.contains(['=', ':']));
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
    if configured && value.starts_with('-') {
        arguments([value], found);
    } else if configured || value.contains("://") {
        free_text(value, found);
    }
    let is_setting = || SETTING_ENDINGS.iter().any(|ending| name.to_ascii_uppercase().ends_with(ending));
    if configured && value.len() >= SHORTEST_UNNAMED && !is_setting() && !is_ordinary(value) {
        found.add(value);
        let password = value.split_once(':').filter(|(user, _)| is_plain_name(user)).map(|(_, password)| password);
        if let Some(password) = password.filter(|word| word.len() >= SHORTEST_UNNAMED && !is_ordinary(word)) {
            found.add(password);
        }
    }
}

fn header(name: &str, value: &str, found: &mut Spellings) {
    if is_secret_name(name) {
        credential(value, found);
    } else if !PLAIN_HEADERS.contains(&name.to_ascii_lowercase().as_str()) {
        variable(name, value, true, found);
    }
}

/// A path, an address, a number or a single word: nothing to hide, or nothing that `free_text` has not found.
fn is_ordinary(value: &str) -> bool {
    let address =
        value.contains("://") || value.contains('.') && value.bytes().all(|b| b.is_ascii_digit() || b".:".contains(&b));
    let word = value.len() <= 12 && value.bytes().all(|b| b.is_ascii_lowercase());
    is_path(value) || is_placeholder(value) || address || word || value.starts_with("--")
}
