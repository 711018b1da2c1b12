//! The Trilight command that is a finding's next step. It runs as given, from any folder.

use super::handle::App;
use super::report::WordedFinding;
use super::{login, repair};
use crate::engine::{Server, Status};
use crate::model::{Code, Finding};
use crate::stages::launch::quoted;

impl App {
    /// A status's findings in their order, each with its command if it has one.
    pub fn findings_with_commands(&self, status: &Status) -> Vec<WordedFinding> {
        if status.findings.is_empty() {
            return Vec::new();
        }
        let language = self.language();
        let repairable = repair::repairable_codes(&self.engine, status);
        let worded = |finding: &Finding| {
            let verb = if repairable.contains(&finding.code) { Some("fix") } else { verb_for(finding, status) };
            let command = verb.and_then(|verb| command(verb, &status.server));
            WordedFinding { command, ..WordedFinding::new(finding, language) }
        };
        status.findings.iter().map(worded).collect()
    }

    /// A command's words as one line for this machine's shell.
    pub fn shell_line(&self, words: &[String]) -> String {
        let words: Vec<_> = words.iter().map(|word| quoted(self.machine().os, word)).collect();
        words.join(" ")
    }
}

fn verb_for(finding: &Finding, status: &Status) -> Option<&'static str> {
    let server = &status.server;
    match finding.code {
        Code::NeedsApproval => Some("approve"),
        Code::ToolsChanged => Some("accept"),
        Code::NotProbed | Code::ProxyNotLaunched | Code::StaleResult => Some("check"),
        Code::SignInRequired if login::mends(finding, server) => Some("login"),
        Code::NoSafeCall if !status.suggestions().is_empty() && !server.has_chosen_call() => Some("prove"),
        _ => None,
    }
}

/// `None` for a server that is registered nowhere, which no later run can name.
fn command(verb: &str, server: &Server) -> Option<Vec<String>> {
    let registration = &server.registration;
    let file = &registration.source.as_ref()?.path;
    let mut words = vec!["trilight", verb, &server.id];
    let client = registration.identity.client.to_string();
    if registration.ad_hoc {
        words.extend(["--config", file.to_str()?, "--client", &client]);
    } else if let Some(project) = registration.identity.project.as_ref().filter(|folder| folder.is_dir()) {
        words.extend(["--project", project.to_str()?]);
    }
    Some(words.into_iter().map(str::to_owned).collect())
}
