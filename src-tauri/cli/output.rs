//! The report and the exit status that `list` and `check` share.

use std::process::ExitCode;

use trilight_engine::app::deep_check::DeepCheck;
use trilight_engine::app::report::{Report, warnings};
use trilight_engine::engine::{Engine, Status, Survey};
use trilight_engine::model::{Code, Severity, State};

use crate::failure::Failure;
use crate::render::{self, Listing};

#[derive(clap::Args)]
pub struct Output {
    #[arg(long)]
    pub json: bool,
    #[arg(long, short)]
    verbose: bool,
    #[arg(long)]
    strict: bool,
}

impl Output {
    /// `deep` is empty, or has one for each status.
    pub fn show(
        &self,
        engine: &Engine,
        survey: &Survey,
        statuses: &[Status],
        deep: &[DeepCheck],
        probed: bool,
    ) -> Result<ExitCode, Failure> {
        let (language, verbose) = (engine.language(), self.verbose);
        if self.json {
            let mut report = Report::new(engine, &survey.files, statuses, language, verbose);
            report.servers.iter_mut().zip(deep).for_each(|(entry, check)| entry.deep = Some(check.clone()));
            render::print_json(&report)?;
        } else {
            render::print(
                &Listing { survey, statuses, probed, verbose, machine: &engine.machine, language }.to_string(),
            )?;
            for (status, check) in statuses.iter().zip(deep) {
                render::print(&render::deep_check(status.server.name(), check, language))?;
            }
        }
        warnings(engine, language).iter().for_each(|warning| render::warn(warning));
        let deep_fails = deep.iter().any(|check| check.state == State::Fail || self.strict && !check.state.works());
        Ok(ExitCode::from(u8::from(deep_fails || self.fails(survey, statuses, probed))))
    }

    fn fails(&self, survey: &Survey, statuses: &[Status], probed: bool) -> bool {
        let of_files = survey.files.iter().flat_map(|file| &file.findings);
        let mut findings = of_files.chain(statuses.iter().flat_map(|status| &status.findings));
        let mut states = statuses.iter().flat_map(|status| status.layers().states());
        let probed_nothing = probed && statuses.iter().all(|status| status.verdict.is_none());
        findings
            .any(|finding| finding.severity == Severity::Error || self.strict && finding.code == Code::NeedsApproval)
            || states.any(|state| state == State::Fail || self.strict && matches!(state, State::Warn | State::Unproven))
            || self.strict && probed_nothing
    }
}
