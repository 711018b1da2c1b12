//! Where a server stands now: its registration and its latest verdict, weighed together.

use std::sync::Arc;

use chrono::{DateTime, TimeDelta, Utc};
use serde::Serialize;
use ts_rs::TS;

use super::usage::Weighed;
use super::{ClientCall, Engine, Hold, Outcome, Server, Usage};
use crate::model::{Cause, Code, Cost, Finding, Layer, Layers, RawFinding, Severity, State, Verdict};
use crate::stages::history::Settings;

/// Ordered from the worst.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, TS)]
#[derive(schemars::JsonSchema, strum::Display, strum::VariantArray)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Attention {
    Broken,
    AtRisk,
    Unproven,
    Proven,
    /// Its client does not start it either.
    Off,
}

#[derive(Debug, Clone)]
pub struct Status {
    pub server: Arc<Server>,
    pub verdict: Option<Verdict>,
    /// Of the registration and of the probe, the gravest first.
    pub findings: Vec<Finding>,
    pub usage: Usage,
    /// The third light, where it rests on the client's record. It needs no probe.
    pub client_call: Option<ClientCall>,
}

impl Status {
    pub fn unprobed(server: Arc<Server>) -> Self {
        Self::new(server, None, None)
    }

    pub fn after(server: Arc<Server>, outcome: Outcome) -> Self {
        match outcome {
            Outcome::Probed { verdict, .. } => Self::new(server, Some(*verdict), None),
            Outcome::Held => Self::new(server, None, None),
            Outcome::PassedOver(reason) => Self::new(server, None, Some(reason)),
        }
    }

    fn new(server: Arc<Server>, verdict: Option<Verdict>, remark: Option<Finding>) -> Self {
        let mut findings: Vec<Finding> = remark.into_iter().collect();
        match &verdict {
            Some(verdict) => findings.extend(verdict.findings.iter().cloned()),
            // Faults in an entry that the client never starts harm nobody.
            None if matches!(server.hold, Some(Hold::Disabled | Hold::Shadowed)) => {}
            None => {
                let download = crate::stages::diagnose::downloads_on_start(&server.plan);
                findings.extend(server.plan.findings.iter().chain(&download).map(|raw| server.redactor.finding(raw)));
            }
        }
        findings.extend(server.findings.iter().cloned());
        findings.sort_by_key(|finding| std::cmp::Reverse(finding.severity));
        Self { server, verdict, findings, usage: Usage::default(), client_call: None }
    }

    /// From a stored verdict, in which a pass older than `shelf_life` no longer counts.
    pub(crate) fn aged(
        server: Arc<Server>,
        mut verdict: Option<Verdict>,
        now: DateTime<Utc>,
        shelf_life: TimeDelta,
    ) -> Self {
        let mut stale = false;
        if let Some(verdict) = &mut verdict {
            for layer in Layer::ALL {
                let light = verdict.layers.get_mut(layer);
                if light.state.works() && light.at.is_some_and(|at| now - at > shelf_life) {
                    (light.state, light.depth, stale) = (State::Unproven, None, true);
                }
            }
        }
        let remark = stale.then(|| server.redactor.finding(&RawFinding::note(Cause::StaleResult)));
        Self::new(server, verdict, remark)
    }

    /// Weighs the client's own calls against the probe.
    pub(crate) fn with_usage(mut self, usage: Usage, now: DateTime<Utc>, shelf_life: TimeDelta) -> Self {
        let (client, layers) = (self.server.plan.client, self.layers());
        if self.server.hold.is_none() {
            self.client_call = usage.weigh(Weighed { client, layers, findings: &mut self.findings, now, shelf_life });
            self.findings.sort_by_key(|finding| std::cmp::Reverse(finding.severity));
        }
        if let (Some(call), Some(verdict)) = (&self.client_call, &mut self.verdict) {
            (verdict.layers.call, verdict.called) = (call.light, Some(call.tool.clone()));
        }
        Self { usage, ..self }
    }

    pub fn layers(&self) -> Layers {
        let unprobed = || Layers {
            call: self.client_call.as_ref().map(|call| call.light).unwrap_or_default(),
            ..Layers::default()
        };
        self.verdict.as_ref().map_or_else(unprobed, |verdict| verdict.layers)
    }

    pub fn has(&self, code: Code) -> bool {
        self.findings.iter().any(|finding| finding.code == code)
    }

    pub fn attention(&self) -> Attention {
        let states = self.layers().states();
        let gravest = self.findings.first().map(|finding| finding.severity);
        if states.contains(&State::Fail) || gravest == Some(Severity::Error) {
            Attention::Broken
        } else if matches!(self.server.hold, Some(Hold::Disabled | Hold::Shadowed)) {
            Attention::Off
        } else if states.contains(&State::Warn)
            || gravest == Some(Severity::Warning)
            || self.upstream_refusal().is_some()
        {
            Attention::AtRisk
        } else if states == [State::Pass; 3] {
            Attention::Proven
        } else {
            Attention::Unproven
        }
    }

    /// It is broken, and its client would still show it as connected.
    pub(crate) fn looks_connected(&self) -> bool {
        let Layers { launch, tools, .. } = self.layers();
        self.attention() == Attention::Broken
            && launch.state.works()
            && (tools.state.works() || self.has(Code::NoTools))
    }

    pub fn upstream_refusal(&self) -> Option<&Finding> {
        self.findings.iter().find(|finding| finding.code.is_upstream())
    }

    /// The cost of the call that waits for permission. One that runs a model must be chosen by name.
    pub(crate) fn permissible_cost(&self) -> Option<Cost> {
        self.verdict.as_ref()?.details.awaits_permission.filter(|cost| *cost != Cost::Model)
    }

    /// The one finding that best says why the server stands where it does.
    pub fn decisive(&self) -> Option<&Finding> {
        let layers = self.layers();
        let first_short = Layer::ALL.into_iter().find(|layer| !layers.get(*layer).state.works());
        let explains = |finding: &&Finding| match self.attention() {
            Attention::Broken | Attention::AtRisk => finding.severity > Severity::Note,
            Attention::Proven => false,
            Attention::Unproven | Attention::Off => {
                use Code::{Disabled, NeedsApproval, NotProbed, SecondCopy, Shadowed, StaleResult};
                matches!(finding.code, Disabled | Shadowed | NeedsApproval | NotProbed | SecondCopy | StaleResult)
                    || finding.layer == first_short
                        && !matches!(finding.code, Code::DownloadsOnStart | Code::LeavesProcesses)
            }
        };
        self.findings.iter().find(explains).or_else(|| self.upstream_refusal())
    }
}

impl Engine {
    /// From the history.
    pub fn status(&self, server: &Arc<Server>) -> Status {
        self.status_at(server, &self.settings(), Utc::now())
    }

    pub(crate) fn status_at(&self, server: &Arc<Server>, settings: &Settings, now: DateTime<Utc>) -> Status {
        let verdict = self.last_verdict(server).filter(|_| server.hold.is_none());
        let shelf_life = settings.shelf_life();
        Status::aged(server.clone(), verdict, now, shelf_life).with_usage(self.usage(server), now, shelf_life)
    }

    /// For the status that a probe has just given.
    pub fn with_usage(&self, status: Status) -> Status {
        let usage = self.usage(&status.server);
        status.with_usage(usage, Utc::now(), self.settings().shelf_life())
    }

    /// The same, with the tools and the transcript.
    pub fn detailed_status(&self, server: &Arc<Server>) -> Status {
        let mut status = self.status(server);
        if let Some(verdict) = &mut status.verdict {
            verdict.details = self.store.details(&server.id).unwrap_or_default();
        }
        status
    }
}
