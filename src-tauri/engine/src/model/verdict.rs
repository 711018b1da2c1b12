//! The three lights: the result of the `diagnose` stage, and its redacted, stored form.

use chrono::{DateTime, Utc};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{
    Code, ConnectionStep, Cost, Depth, Finding, Layers, Limit, ObserverUse, RawFinding, State, TranscriptLine,
};
use crate::model::redact::Redacted;

#[derive(Debug, Clone, Default)]
pub struct Diagnosis {
    pub states: Layers<State>,
    pub depth: Option<Depth>,
    /// The plan's own findings included, since what a probe sees can make them graver.
    pub findings: Vec<RawFinding>,
}

/// One probe's outcome, as it is stored and shown.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Verdict {
    pub at: DateTime<Utc>,
    pub layers: Layers,
    pub handshake_ms: Option<u32>,
    pub ready_ms: Option<u32>,
    pub cold_ms: Option<u32>,
    /// From the launch to the end of a start that gave no handshake.
    pub failed_ms: Option<u32>,
    pub limit: Limit,
    pub protocol: Option<Redacted>,
    pub called: Option<Redacted>,
    pub findings: Vec<Finding>,
    /// Kept for a server's latest probe only.
    #[serde(skip)]
    pub details: Details,
}

impl Verdict {
    pub fn has_timed_out(&self) -> bool {
        self.findings.iter().any(|finding| finding.code == Code::ConnectTimeout)
    }
}

#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize, TS, JsonSchema)]
#[serde(default)]
pub struct Details {
    pub tools: Vec<ToolSummary>,
    pub tool_list_bytes: Option<u32>,
    /// Since the previous probe that listed any.
    pub tools_added: Vec<Redacted>,
    pub tools_removed: Vec<Redacted>,
    /// The name and version that the server gives itself.
    pub server_info: Option<Redacted>,
    pub recipe: Option<String>,
    /// A call that waits for the user to allow its cost.
    pub awaits_permission: Option<Cost>,
    /// `None` for a remote server.
    pub observer: Option<ObserverUse>,
    /// The calls that would prove an unproven server, the best first.
    pub suggestions: Vec<Suggestion>,
    pub memory_kib: Option<u32>,
    pub steps: Vec<ConnectionStep>,
    pub transcript: Vec<TranscriptLine<Redacted>>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS, JsonSchema)]
pub struct ToolSummary {
    pub name: Redacted,
    pub description: Option<Redacted>,
    pub read_only: Option<bool>,
    pub destructive: Option<bool>,
    pub open_world: Option<bool>,
    /// JSON text.
    pub input_schema: Option<Redacted>,
    /// The size of its JSON in the list.
    #[serde(default)]
    pub bytes: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS, JsonSchema)]
pub struct Suggestion {
    /// What a yes names it by.
    pub id: String,
    pub tool: Redacted,
    pub description: Option<Redacted>,
    pub cost: Cost,
}

#[cfg(test)]
impl Verdict {
    pub(crate) fn sample(at: DateTime<Utc>, states: [State; 3]) -> Self {
        let light = |state| super::Light { state, at: (state != State::Skipped).then_some(at), ..Default::default() };
        Self {
            at,
            layers: Layers::from_fn(|layer| light(states[layer as usize])),
            handshake_ms: Some(400),
            ready_ms: Some(410),
            cold_ms: None,
            failed_ms: None,
            limit: Limit { ms: Some(30_000), source: super::LimitSource::ClientDefault },
            protocol: None,
            called: None,
            findings: Vec::new(),
            details: Details::default(),
        }
    }
}
