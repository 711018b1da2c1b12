//! A launch plan as it may be shown: exactly what would run, with no secret in it.

use schemars::JsonSchema;
use serde::Serialize;
use ts_rs::TS;

use super::paste;
use crate::model::redact::{Redacted, Redactor};
use crate::model::{Basis, LaunchPlan, Origin};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS, JsonSchema)]
pub struct LaunchDetails {
    /// The command after expansion. `None` for a remote server.
    pub command: Option<Redacted>,
    /// The file that the command names, if there is one.
    pub program: Option<Redacted>,
    pub args: Vec<Redacted>,
    pub folder: Option<Redacted>,
    /// The server's whole environment, with what was configured for it first.
    pub variables: Vec<ValueDetails>,
    pub url: Option<Redacted>,
    pub headers: Vec<ValueDetails>,
    /// Its words are the message `basis-BASIS`.
    pub basis: Basis,
    /// The ids of messages that take the parameter `client`.
    pub assumptions: Vec<String>,
    /// Values that only the client holds.
    pub unknowns: Vec<Redacted>,
    /// Repeats the launch in a POSIX shell, or in PowerShell on Windows. Secrets are placeholders.
    /// Each word is redacted before it is quoted, since redacting the whole could undo the quoting.
    pub paste: Option<String>,
}

/// A variable or a header, without its value.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS, JsonSchema)]
pub struct ValueDetails {
    pub name: Redacted,
    /// In characters.
    pub length: u32,
    /// It stands for a value that only the client holds, so its length says nothing.
    pub is_placeholder: bool,
    /// Its words are the message `origin-ORIGIN`.
    pub origin: Origin,
}

impl LaunchDetails {
    pub fn new(plan: &LaunchPlan, redactor: &Redactor) -> Self {
        let value = |name: &str, value: &str, origin| ValueDetails {
            name: redactor.text(name),
            length: value.chars().count() as u32,
            is_placeholder: plan.unknowns.iter().any(|unknown| unknown.contains(['$', '{']) && value.contains(unknown)),
            origin,
        };
        let (process, remote) = (plan.process(), plan.remote());
        let variables = process.iter().flat_map(|process| process.env.iter());
        let mut variables: Vec<_> = variables.map(|known| value(&known.name, &known.value, known.origin)).collect();
        variables.sort_by_key(|variable| (!variable.origin.is_configured(), variable.origin == Origin::Inherited));
        let program = process.and_then(|p| p.program().ok());
        let headers = remote.iter().flat_map(|remote| &remote.headers);
        Self {
            command: process.map(|process| redactor.text(&process.command)),
            program: program.map(|program| redactor.text(&program.to_string_lossy())),
            args: process.iter().flat_map(|process| &process.args).map(|arg| redactor.text(arg)).collect(),
            folder: process.map(|process| redactor.text(&process.cwd.to_string_lossy())),
            variables,
            url: remote.map(|remote| redactor.text(&remote.url)),
            headers: headers.map(|(name, text)| value(name, text, Origin::Entry)).collect(),
            basis: plan.basis,
            assumptions: plan.assumptions.iter().map(|id| (*id).to_owned()).collect(),
            unknowns: plan.unknowns.iter().map(|name| redactor.text(name)).collect(),
            paste: process.map(|process| paste::command(plan, process, redactor)),
        }
    }
}
