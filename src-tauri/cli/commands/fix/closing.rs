//! How `fix` ends: what is still wrong, what to do next, and the exit status.

use std::path::Path;
use std::process::ExitCode;

use serde::Serialize;
use trilight_engine::app::repair::{self, Proposal};
use trilight_engine::app::report::Report;
use trilight_engine::engine::{Status, Survey};
use trilight_engine::model::{Severity, State};

use super::{Attempt, Session};
use crate::failure::Failure;
use crate::render::{self, BOLD, one_line};

/// The report of `check` as things stand afterwards, with the repairs.
#[derive(Serialize)]
struct Document<'a> {
    #[serde(flatten)]
    report: &'a Report,
    repairs: &'a [Attempt],
}

impl Session {
    pub(super) fn finish(self, mut survey: Survey) -> Result<ExitCode, Failure> {
        let statuses: Vec<_> = self.chosen(&survey).iter().map(|server| self.status(server)).collect();
        survey.narrow_to(&self.args.names).ok();
        let report = Report::new(&self.engine, &survey.files, &statuses, self.engine.language(), false);
        if self.args.json {
            render::print_json(&Document { report: &report, repairs: &self.attempts })?;
        } else {
            render::print(&self.closing_words(&report, &statuses))?;
        }
        let findings = report
            .files
            .iter()
            .flat_map(|file| &file.findings)
            .chain(report.servers.iter().flat_map(|server| &server.findings));
        let is_broken = findings.into_iter().any(|finding| finding.severity == Severity::Error)
            || statuses.iter().any(|status| status.layers().states().contains(&State::Fail));
        // An alternative that helped makes up for one that did not.
        let made_up_for = |failed: &Attempt| {
            self.attempts.iter().any(|other| {
                other.is_done()
                    && (&other.proposal.server, &other.proposal.reason)
                        == (&failed.proposal.server, &failed.proposal.reason)
            })
        };
        let has_failed = self.attempts.iter().any(|attempt| attempt.outcome.is_some() && !made_up_for(attempt));
        Ok(ExitCode::from(u8::from(is_broken || has_failed)))
    }

    fn closing_words(&self, report: &Report, statuses: &[Status]) -> String {
        let language = self.engine.language();
        let offered = || self.attempts.iter().filter(|attempt| !attempt.is_done()).map(|attempt| &attempt.proposal);
        // A repair of a file answers for the servers in it too.
        let has_offer = |server: Option<&String>, file: Option<&String>| {
            let file = file.map(|file| self.engine.machine.abbreviate(Path::new(file)));
            offered().any(|proposal| match &proposal.server {
                Some(id) => Some(id) == server,
                None => Some(&proposal.file) == file.as_ref(),
            })
        };
        let files = report.files.iter().filter(|file| !has_offer(None, Some(&file.path)));
        let servers = report
            .servers
            .iter()
            .filter(|server| !has_offer(Some(&server.id), server.source.as_ref().map(|source| &source.path)));
        let mut unanswered = String::new();
        for (subject, findings) in
            files.map(|file| (&file.path, &file.findings)).chain(servers.map(|server| (&server.id, &server.findings)))
        {
            if let Some(finding) = findings.iter().find(|finding| finding.severity == Severity::Error) {
                unanswered += &format!("{BOLD}{}{BOLD:#}\n", one_line(subject));
                render::finding(&mut unanswered, finding).ok();
            }
        }
        let mut lines = Vec::new();
        if !unanswered.is_empty() && self.args.only.is_empty() && !self.args.update {
            lines.push(format!("{}\n{unanswered}", language.text("fix-by-hand")));
        } else if self.attempts.is_empty() {
            lines.push(language.text(if self.args.update { "fix-no-update" } else { "fix-nothing" }));
        }
        let is_untouched = |status: &&Status| {
            self.attempts.iter().all(|attempt| attempt.proposal.server.as_ref() != Some(&status.server.id))
        };
        let optional = statuses
            .iter()
            .filter(|status| self.args.names.is_empty() && status.server.hold.is_none())
            .filter(is_untouched);
        for status in optional.filter(|status| !self.args.update && repair::is_repairable(&self.engine, status)) {
            lines.push(one_line(&language.format("fix-by-name", &[("name", &status.server.name())])));
        }
        let waits = |proposal: &Proposal| proposal.obstacle.is_none() && !self.is_covered_by_yes(proposal);
        if !self.is_interactive() && offered().any(waits) {
            lines.push(language.text(if self.args.yes { "fix-needs-another-yes" } else { "fix-needs-yes" }));
        }
        if self.attempts.iter().any(Attempt::is_done) {
            lines.push(language.text("fix-undo-hint"));
        }
        lines.into_iter().map(|line| line + "\n").collect()
    }
}
