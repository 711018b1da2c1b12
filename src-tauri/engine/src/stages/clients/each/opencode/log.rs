//! opencode's log, which is one file for all servers and tells only of a start that failed.

use super::records::data_folder;
use crate::model::machine::Machine;
use crate::model::{ConnectionOutcome, Identity, Registration};
use crate::stages::clients::logs::{Attempt, Log};

pub(super) fn find(machine: &Machine, _: &Registration) -> Option<Log> {
    let path = data_folder(machine).join("log").join("opencode.log");
    Some(Log { path, last_attempt, shareable: |line, identity| is_failure(line, identity).then(|| line.to_owned()) })
}

/// The value of `name=value` or `name="a value"`.
fn field<'a>(line: &'a str, name: &str) -> Option<&'a str> {
    let (_, rest) = line.split_once(&format!("{name}="))?;
    rest.strip_prefix('"').map_or_else(|| rest.split(' ').next(), |quoted| quoted.split('"').next())
}

fn is_failure(line: &str, identity: &Identity) -> bool {
    field(line, "message") == Some("server unavailable") && field(line, " key") == Some(&identity.name)
}

fn last_attempt(text: &str, identity: &Identity) -> Option<Attempt> {
    let is_in_reach =
        |folder: &str| identity.project.iter().all(|project| std::path::Path::new(folder).starts_with(project));
    let is_start = |line: &&str| {
        field(line, "message") == Some("creating instance") && field(line, "directory").is_some_and(is_in_reach)
    };
    let last_run = field(text.lines().rfind(is_start)?, " run")?;
    let line = text.lines().rfind(|line| field(line, " run") == Some(last_run) && is_failure(line, identity))?;
    let words = line.split_once("message=")?.1;
    Some((field(line, "timestamp")?.parse().ok()?, ConnectionOutcome::Failed, words.to_owned()))
}
