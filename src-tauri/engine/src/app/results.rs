//! What `list`, `check` and `status` give: where each server stands, and whether that counts as a failure.

use super::deep_check::DeepCheck;
use super::handle::App;
use super::report::{self, Report};
use crate::engine::{Status, Survey};
use crate::model::{Code, Finding, Severity, State};

#[derive(Debug, Clone)]
pub struct Results {
    pub survey: Survey,
    /// One for each server of the survey.
    pub statuses: Vec<Status>,
    /// Empty, or one for each status.
    pub deep: Vec<DeepCheck>,
    /// The lights were asked for, as opposed to the configuration alone.
    pub probed: bool,
}

impl Results {
    pub(super) fn unprobed(survey: Survey) -> Self {
        let statuses = survey.servers.iter().cloned().map(Status::unprobed).collect();
        Self { survey, statuses, deep: Vec::new(), probed: false }
    }

    /// Whether something is broken. With `strict`, also whether something is short of proven.
    pub fn fails(&self, strict: bool) -> bool {
        self.has_broken() || strict && self.has_unproven()
    }

    fn has_broken(&self) -> bool {
        self.findings().any(|finding| finding.severity == Severity::Error)
            || self.states().any(|state| state == State::Fail)
            || self.deep.iter().any(|check| check.state == State::Fail)
    }

    fn has_unproven(&self) -> bool {
        let probed_nothing = self.probed && self.statuses.iter().all(|status| status.verdict.is_none());
        probed_nothing
            || self.findings().any(|finding| finding.code == Code::NeedsApproval)
            || self.states().any(|state| matches!(state, State::Warn | State::Unproven))
            || self.deep.iter().any(|check| !check.state.works())
    }

    fn findings(&self) -> impl Iterator<Item = &Finding> {
        let of_files = self.survey.files.iter().flat_map(|file| &file.findings);
        let of_servers = self.statuses.iter().flat_map(|status| &status.findings);
        of_files.chain(of_servers)
    }

    fn states(&self) -> impl Iterator<Item = State> {
        self.statuses.iter().flat_map(|status| status.layers().states())
    }
}

impl App {
    /// The results as the JSON document. `verbose` adds each launch and each exchange.
    pub fn report(&self, results: &Results, verbose: bool) -> Report {
        let mut report = Report::new(&self.engine, &results.survey.files, &results.statuses, self.language(), verbose);
        for (entry, check) in report.servers.iter_mut().zip(&results.deep) {
            entry.deep = Some(check.clone());
        }
        report
    }

    /// What Trilight cannot do or see on this machine.
    pub fn warnings(&self) -> Vec<String> {
        report::warnings(&self.engine, self.language())
    }
}
