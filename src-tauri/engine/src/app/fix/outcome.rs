//! How `fix` ends: what was done, what is still wrong, and what the user can do next.

use std::path::Path;

use super::attempt::Attempt;
use crate::app::report::{Report, WordedFinding};
use crate::model::Severity;
use crate::model::machine::Machine;

#[derive(Debug)]
pub struct Fixed {
    /// As `check` would give it afterwards.
    pub report: Report,
    pub attempts: Vec<Attempt>,
    /// The errors that no repair was offered for, each with its file's path or its server's id.
    pub by_hand: Vec<(String, WordedFinding)>,
    /// The names of the servers that have a repair which is offered only to one who names them.
    pub repairable_by_name: Vec<String>,
    /// A repair could be applied, and the request's `yes` does not cover it.
    pub awaits_consent: bool,
    /// Something is still broken, or a repair did not help.
    pub failed: bool,
}

/// A repair was tried and did not help. An alternative that helped makes up for it.
pub(super) fn any_in_vain(attempts: &[Attempt]) -> bool {
    let is_mended = |tried: &Attempt| attempts.iter().any(|other| other.is_done() && other.has_the_aim_of(tried));
    attempts.iter().any(|attempt| attempt.outcome.is_some() && !is_mended(attempt))
}

pub(super) fn left_by_hand(report: &Report, attempts: &[Attempt], machine: &Machine) -> Vec<(String, WordedFinding)> {
    let offers = || attempts.iter().filter(|attempt| !attempt.is_done()).map(|attempt| &attempt.proposal);
    let file_has_offer = |path: &str| {
        let file = machine.abbreviate(Path::new(path));
        offers().any(|proposal| proposal.server.is_none() && proposal.file == file)
    };
    let first_error = |subject: &String, findings: &[WordedFinding]| {
        let error = findings.iter().find(|finding| finding.severity == Severity::Error)?;
        Some((subject.clone(), error.clone()))
    };

    let mut left = Vec::new();
    for file in report.files.iter().filter(|file| !file_has_offer(&file.path)) {
        left.extend(first_error(&file.path, &file.findings));
    }
    for server in &report.servers {
        let has_own_offer = offers().any(|proposal| proposal.server.as_ref() == Some(&server.id));
        // A repair of a file answers for the servers in it too.
        let has_offer = has_own_offer || server.source.as_ref().is_some_and(|source| file_has_offer(&source.path));
        if !has_offer {
            left.extend(first_error(&server.id, &server.findings));
        }
    }
    left
}
