//! What `list`, `check` and `status` give: where each server stands, and whether that counts as a failure.

use std::collections::HashMap;

use super::deep_check::DeepCheck;
use super::handle::App;
use super::report::{self, Report, ServerEntry};
use crate::engine::{Attention, Status, Survey};
use crate::model::{Code, Layer, Severity, State};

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
        let mut of_files = self.survey.files.iter().flat_map(|file| &file.findings);
        let probed_nothing = self.probed && self.statuses.iter().all(|status| status.verdict.is_none());
        of_files.any(|finding| finding.severity == Severity::Error)
            || self.statuses.iter().any(|status| !self.failing_layers(status, strict).is_empty())
            || self.deep.iter().any(|check| self.deep_check_fails(check, strict))
            || strict && probed_nothing
    }

    /// The layers by which a server fails the run. Empty if it does not.
    pub fn failing_layers(&self, status: &Status, strict: bool) -> Vec<Layer> {
        let light_fails = |layer: &Layer| match status.layers().get(*layer).state {
            State::Fail => true,
            State::Warn | State::Unproven => strict,
            State::Pass | State::Skipped => false,
        };
        let by_light: Vec<_> = Layer::ALL.into_iter().filter(light_fails).collect();
        let status_fails = match status.attention() {
            Attention::Broken => true,
            // A warning that no light shows did not fail release 0.1.0 either.
            Attention::AtRisk => strict && status.upstream_refusal().is_some(),
            // A layer that was left out on purpose fails nothing.
            Attention::Unproven => strict && self.awaits_probe(status),
            Attention::Proven | Attention::Off => false,
        };
        if (status_fails || strict && status.has(Code::NeedsApproval)) && by_light.is_empty() {
            return vec![status.decisive().and_then(|finding| finding.layer).unwrap_or(Layer::Launch)];
        }
        by_light
    }

    pub fn deep_check_fails(&self, check: &DeepCheck, strict: bool) -> bool {
        check.state == State::Fail || strict && !check.state.works()
    }

    /// It should have a result and has none, with no finding to say why.
    fn awaits_probe(&self, status: &Status) -> bool {
        self.probed && status.server.is_scheduled() && status.verdict.is_none() && status.decisive().is_none()
    }
}

impl App {
    /// The results as the JSON document. `verbose` adds each launch and each exchange.
    pub fn report(&self, results: &Results, verbose: bool) -> Report {
        let mut report = Report::new(&self.engine, &results.survey.files, &results.statuses, self.language(), verbose);
        for (entry, check) in report.servers.iter_mut().zip(&results.deep) {
            entry.deep = Some(check.clone());
        }
        for (entry, status) in report.servers.iter_mut().zip(&results.statuses) {
            entry.findings = self.findings_with_commands(status);
        }
        share_commands_with_files(&mut report);
        report
    }

    /// One server, as the JSON document has it.
    pub fn report_entry(&self, status: &Status) -> ServerEntry {
        let entry = ServerEntry::new(status, self.language(), false);
        ServerEntry { findings: self.findings_with_commands(status), ..entry }
    }

    /// What Trilight cannot do or see on this machine.
    pub fn warnings(&self) -> Vec<String> {
        report::warnings(&self.engine, self.language())
    }
}

/// A file's fault is mended through any server that carries it.
fn share_commands_with_files(Report { files, servers, .. }: &mut Report) {
    let of_servers = servers.iter().flat_map(|server| &server.findings);
    let commands: HashMap<_, _> =
        of_servers.filter_map(|finding| Some((&finding.message, finding.command.as_ref()?))).collect();
    for finding in files.iter_mut().flat_map(|file| &mut file.findings) {
        finding.command = commands.get(&finding.message).copied().cloned();
    }
}
