//! A client's own record of its connections to a server: the one witness that is not a model of the client.

use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use chrono::{DateTime, Utc};

use super::rules_of;
use crate::model::machine::Machine;
use crate::model::{Connection, ConnectionOutcome, Identity, Registration};

/// Logs grow without bound, and only their end is of use.
const MOST_BYTES: u64 = 256 << 10;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Tail {
    pub path: PathBuf,
    /// Not yet redacted.
    pub text: String,
}

/// One server's log, and how to read the last attempt out of its text.
pub(crate) struct Log {
    pub path: PathBuf,
    pub last_attempt: fn(&str, &Identity) -> Option<Attempt>,
    /// A line as it may be handed on. `None` for one that is not about this server, or could repeat a call's arguments.
    pub shareable: fn(&str, &Identity) -> Option<String>,
}

pub(crate) type Attempt = (DateTime<Utc>, ConnectionOutcome, String);

/// How the client's latest attempt to start this server ended.
pub fn last_connection(machine: &Machine, registration: &Registration) -> Option<Connection> {
    let Log { path, last_attempt, .. } = log_of(machine, registration)?;
    let (at, outcome, line) = last_attempt(&end_of(&path)?, &registration.identity)?;
    Some(Connection { at, outcome, line, path })
}

/// The last lines of the client's log for this server.
pub fn tail(machine: &Machine, registration: &Registration, lines: usize) -> Option<Tail> {
    let Log { path, shareable, .. } = log_of(machine, registration)?;
    let text = end_of(&path)?;
    let all: Vec<_> = text.lines().filter_map(|line| shareable(line, &registration.identity)).collect();
    Some(Tail { text: all[all.len().saturating_sub(lines)..].join("\n"), path })
}

fn log_of(machine: &Machine, registration: &Registration) -> Option<Log> {
    if registration.ad_hoc { None } else { (rules_of(registration.identity.client).log)(machine, registration) }
}

fn end_of(path: &Path) -> Option<String> {
    let start = fs::metadata(path).ok().filter(fs::Metadata::is_file)?.len().saturating_sub(MOST_BYTES);
    let mut file = File::open(path).ok()?;
    file.seek(SeekFrom::Start(start)).ok()?;
    let mut bytes = Vec::new();
    file.take(MOST_BYTES).read_to_end(&mut bytes).ok()?;
    let text = String::from_utf8_lossy(&bytes);
    // Half a line could hold half a secret, which the redactor would not know.
    Some(if start == 0 { &text } else { text.split_once('\n')?.1 }.to_owned())
}

pub(super) fn failure_in(line: &str) -> ConnectionOutcome {
    let is_missing = (line.contains("ENOENT") && (line.contains("spawn") || line.contains("Executable not found")))
        || line.contains("Failed to spawn process: No such file")
        || (line.contains("env: ") && line.contains("No such file or directory"));
    if is_missing { ConnectionOutcome::CommandNotFound } else { ConnectionOutcome::Failed }
}
