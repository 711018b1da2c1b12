//! Claude Code's log: a folder for each working folder and server, with a file of JSON lines for each session.

use std::path::PathBuf;

use serde_json::Value;

use crate::model::cause::Shadowed;
use crate::model::files::{children, newest};
use crate::model::machine::Machine;
use crate::model::{Cause, ConnectionOutcome, Identity, Os, Registration, Scope};
use crate::stages::clients::logs::{Attempt, Log, failure_in};

/// A path or a name, as Claude Code makes a folder's name of it.
pub(super) fn dashed(text: &str) -> String {
    let dashes = |c: char| if c.is_ascii_alphanumeric() { c.to_string() } else { "-".repeat(c.len_utf16()) };
    text.chars().map(dashes).collect()
}

pub(super) fn root(machine: &Machine) -> PathBuf {
    match machine.os {
        Os::Linux => machine.movable("XDG_CACHE_HOME", ".cache").join("claude-cli-nodejs"),
        Os::MacOs => machine.in_home("Library/Caches/claude-cli-nodejs"),
        Os::Windows => machine.in_local_app_data("claude-cli-nodejs/Cache"),
    }
}

/// A plugin's server is known by the plugin's name and its own.
pub(super) fn full_name(identity: &Identity) -> String {
    let plugin =
        identity.origin.as_deref().filter(|_| identity.scope == Scope::Plugin).and_then(|id| id.split('@').next());
    plugin.map_or_else(|| identity.name.clone(), |plugin| format!("plugin:{plugin}:{}", identity.name))
}

pub(super) fn find(machine: &Machine, registration: &Registration) -> Option<Log> {
    let root = root(machine);
    let leaf = format!("mcp-logs-{}", dashed(&full_name(&registration.identity)));
    let folders = match &registration.context.folder {
        Some(project) => vec![root.join(dashed(&project.to_string_lossy()))],
        None => children(&root).collect(),
    };
    // Where a project has its own server of this name, the log there is about that one.
    let is_shadowed = |folder: &PathBuf| {
        let mut projects = registration.findings.iter().filter_map(|finding| match &finding.cause {
            Cause::Shadowed(Shadowed::InProject { project }) => Some(project),
            _ => None,
        });
        projects.any(|project| folder.ends_with(dashed(&project.replacen('~', &machine.home.to_string_lossy(), 1))))
    };
    let latest = newest(folders.into_iter().filter(|folder| !is_shadowed(folder)).map(|folder| folder.join(&leaf)))?;
    // The files are named by their time.
    Some(Log { path: children(&latest).max()?, last_attempt, shareable })
}

/// A call's error is logged twice, and may repeat its arguments. The bundle has its decisive line elsewhere.
fn shareable(line: &str, _: &Identity) -> Option<String> {
    let mut record: Value = serde_json::from_str(line).ok()?;
    let is_of_a_start = |error: &str| error.starts_with("Server stderr") || error.starts_with("Connection failed");
    if record["error"].as_str().is_some_and(|error| !is_of_a_start(error)) && !record["event"].is_string() {
        return None;
    }
    let of_a_call = record["debug"].as_str().filter(|words| words.starts_with("Tool '"));
    if let Some((outcome, _)) = of_a_call.and_then(|words| words.split_once(": ")) {
        record["debug"] = format!("{outcome}: …").into();
    }
    Some(record.to_string())
}

fn last_attempt(text: &str, _: &Identity) -> Option<Attempt> {
    text.lines().rev().find_map(|line| {
        let record: Value = serde_json::from_str(line).ok()?;
        let words = record["error"].as_str().or(record["debug"].as_str())?;
        let outcome = if words.starts_with("Successfully connected") {
            ConnectionOutcome::Connected
        } else if words.starts_with("Connection failed") {
            failure_in(words)
        } else {
            return None;
        };
        Some((record["timestamp"].as_str()?.parse().ok()?, outcome, words.to_owned()))
    })
}
