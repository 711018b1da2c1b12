//! Copilot CLI's log, which is one file for each run and tells only of a start that failed.

use serde_json::Value;

use super::folder;
use crate::model::files::{children, newest};
use crate::model::machine::Machine;
use crate::model::{Identity, Registration};
use crate::stages::clients::logs::{Attempt, Log, failure_in};

pub(super) fn find(machine: &Machine, _: &Registration) -> Option<Log> {
    let is_of_a_run = |file: &std::path::PathBuf| file.extension().is_some_and(|extension| extension == "log");
    let path = newest(children(&folder(machine).join("logs")).filter(is_of_a_run))?;
    Some(Log { path, last_attempt, shareable: |line, identity| failure(line, identity).map(|_| line.to_owned()) })
}

fn failure(line: &str, identity: &Identity) -> Option<Value> {
    let details: Value = serde_json::from_str(line.split_once("MCP server connection failed ")?.1).ok()?;
    (details["server_name"] == identity.name.as_str()).then_some(details)
}

fn last_attempt(text: &str, identity: &Identity) -> Option<Attempt> {
    text.lines().rev().find_map(|line| {
        let details = failure(line, identity)?;
        let stderr = details["stderr_detail"].as_str().filter(|stderr| !stderr.trim().is_empty());
        let words = stderr.or(details["raw_error"].as_str())?.trim();
        Some((line.split(' ').next()?.parse().ok()?, failure_in(words), words.to_owned()))
    })
}
