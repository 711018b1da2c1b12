//! Tries and saves the call that the user chose for the third light.

use std::sync::Arc;

use serde::Serialize;
use ts_rs::TS;

use super::handle::App;
use super::monitor::Monitor;
use super::report::{WordedFinding, caption};
use crate::engine::{CallPolicy, Outcome, ProbeOptions, Server, Status};
use crate::model::redact::Redacted;
use crate::model::{CallStep, Cost, Finding, Layer, Severity, State};
use crate::stages::history::StoreError;

#[derive(Serialize, TS)]
pub struct Trial {
    pub state: State,
    pub caption: String,
    pub findings: Vec<WordedFinding>,
    pub answers: Vec<Redacted>,
}

impl App {
    /// The steps whose tool the last probe did not show to be read-only. The user must confirm these.
    pub fn steps_that_may_write(&self, server: &Arc<Server>, steps: &[CallStep]) -> Vec<CallStep> {
        let verdict = self.engine.detailed_status(server).verdict;
        let tools = verdict.map(|verdict| verdict.details.tools).unwrap_or_default();
        // A server may list one name twice, with different hints.
        let is_read_only = |step: &CallStep| {
            let listed: Vec<_> = tools.iter().filter(|tool| tool.name.as_str() == step.tool).collect();
            !listed.is_empty() && listed.iter().all(|tool| tool.read_only == Some(true))
        };
        steps.iter().filter(|step| !is_read_only(step)).cloned().collect()
    }

    /// Makes the call, and stores no result. `None` if the monitor has no such server.
    pub async fn try_call(&self, monitor: &Monitor, server: &Arc<Server>, steps: Vec<CallStep>) -> Option<Trial> {
        let options = ProbeOptions { call: CallPolicy::Exactly(steps), unrecorded: true, ..ProbeOptions::default() };
        let outcome = monitor.probe(&server.id, &options).await?;
        let answers = match &outcome {
            Outcome::Probed { answers, .. } => answers.clone(),
            Outcome::Held | Outcome::PassedOver(_) => Vec::new(),
        };
        let status = Status::after(server.clone(), outcome);
        let state = status.layers().call.state;
        let explains_the_call = |finding: &&Finding| {
            state == State::Skipped || finding.layer == Some(Layer::Call) || finding.severity == Severity::Error
        };
        let language = self.language();
        let findings = status.findings.iter().filter(explains_the_call);
        Some(Trial {
            state,
            caption: caption(&status, Layer::Call, language),
            findings: findings.map(|finding| WordedFinding::for_window(finding, language)).collect(),
            answers,
        })
    }

    /// Later probes make this call. No steps at all removes the saved one.
    pub fn save_call(&self, server: &Server, steps: &[CallStep]) -> Result<(), StoreError> {
        self.engine.save_steps(server, steps)
    }

    /// Later probes may make a recipe's call or a guess that has one of these costs.
    pub(super) fn allow_costs(&self, server: &Server, costs: &[Cost]) -> Result<(), StoreError> {
        self.engine.save_check(server, |check| {
            costs.iter().for_each(|cost| check.allow_recipe(*cost));
            check.allowed_guesses.extend(costs);
        })
    }
}
