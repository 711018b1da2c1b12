//! Reads each client's files by that client's rules.
//!
//! `each/` has one file a client, `rules/` the terms that those are written in, and `survey/` the work they share.

mod each;
pub(crate) mod expansion;
mod folders;
pub(crate) mod logs;
pub(crate) mod rules;
mod survey;
#[cfg(test)]
pub(crate) mod tests;
mod wsl;

use std::borrow::Cow;

use serde_json::Value;

use crate::model::machine::{Frontend, Machine};
use crate::model::names::file_name;
use crate::model::{
    ClientId, Context, Definition, Identity, Inventory, Os, Query, Registration, Scope, Standing, Trust,
};
use crate::stages::{ambient, log};
pub(crate) use each::{gemini, rules_of};
pub(crate) use rules::{LimitSetting, Place, Shape, Unit};
use survey::Survey;
pub(crate) use wsl::wsl_distributions;

/// Every server that the clients on this machine know. Launches nothing, and never fails: bad input is a finding.
pub(crate) fn discover(machine: &Machine, query: &Query) -> Inventory {
    let _stage = tracing::info_span!("clients").entered();
    let inventory = read_files(machine, query);
    log::hide_secrets_of(&inventory.registrations);
    tracing::debug!(files = inventory.files.len(), servers = inventory.registrations.len(), "read the config files");
    inventory
}

fn read_files(machine: &Machine, query: &Query) -> Inventory {
    let machine = &with_shell_settings(machine);
    let mut survey = Survey::new(machine, query);
    if let Some(file) = &query.config {
        survey.named_file(query.client.unwrap_or_default(), file, true);
        return survey.finish();
    }
    survey.gather_projects();
    let is_asked_for = |client: ClientId| query.client.is_none_or(|only| only == client);
    for client in ClientId::ALL.iter().copied().filter(|client| is_asked_for(*client)) {
        survey.visit(client);
    }
    for (client, file) in query.extra_files.iter().filter(|(client, _)| is_asked_for(*client)) {
        survey.named_file(*client, file, false);
    }
    survey.finish()
}

/// The variables that move a terminal client's files are set in a shell's start-up files, which the app has not run.
pub(crate) fn with_shell_settings(machine: &Machine) -> Cow<'_, Machine> {
    const PREFIXES: &[&str] = &[
        "CLAUDE_",
        "CLINE_",
        "CODEX_",
        "CONTINUE_",
        "COPILOT_",
        "CRUSH_",
        "GEMINI_CLI_",
        "KILO_",
        "OPENCODE_",
        "QWEN_",
    ];
    if machine.frontend == Frontend::Terminal {
        return Cow::Borrowed(machine);
    }
    let mut informed = machine.clone();
    for variable in ambient::terminal_environment(machine).iter() {
        // On Linux this one moves the desktop clients' files too, and they go by the session's.
        let is_xdg = variable.name == "XDG_CONFIG_HOME" && machine.os == Os::MacOs;
        if is_xdg || PREFIXES.iter().any(|prefix| variable.name.starts_with(prefix)) {
            informed.env.set(&variable.name, &variable.value, variable.origin);
        }
    }
    Cow::Owned(informed)
}

/// A server given on the command line, under `client`'s rules.
pub fn unregistered(client: ClientId, definition: Definition) -> Registration {
    let program = definition.command.as_deref().map(file_name);
    let host = || Some(url::Url::parse(definition.url.as_deref()?).ok()?.host_str()?.to_owned());
    let name = program.map(str::to_owned).or_else(host).filter(|name| !name.is_empty());
    Registration {
        identity: Identity {
            client,
            scope: Scope::User,
            project: None,
            origin: Some("command line".to_owned()),
            name: name.unwrap_or_else(|| "server".to_owned()),
        },
        source: None,
        definition,
        entry: Value::Null,
        context: Context::default(),
        standing: Standing::Active,
        trust: Trust::Own,
        ad_hoc: true,
        last_used: None,
        findings: Vec::new(),
    }
}

/// Where a user's own servers are usually written for this client.
pub fn usual_file(machine: &Machine, client: ClientId) -> std::path::PathBuf {
    (rules_of(client).usual_file)(machine)
}

/// Whether a start-up limit that the user enters would be used for this client.
pub fn limit_is_assumed(client: ClientId) -> bool {
    rules_of(client).launch.limit_is_assumed
}

/// The names of the keys in this registration's file.
pub(crate) fn shape(registration: &Registration) -> &'static Shape {
    &rules_of(registration.identity.client).dialect(registration.context.portable).shape
}

/// What raises this client's start-up limit, if anything does.
pub(crate) fn limit_setting(client: ClientId) -> Option<LimitSetting> {
    rules_of(client).launch.limit_settings.first().copied()
}
