//! A server's real calls in the last 30 days, and what its unused tools cost.

use std::cmp::Reverse;

use chrono::{DateTime, Utc};
use serde::Serialize;
use ts_rs::TS;

use super::WordedFinding;
use crate::engine::{Coverage, Engine, Status, UNUSED_AFTER};
use crate::model::i18n::Language;
use crate::model::redact::{Redacted, printable};
use crate::model::{ClientId, ClientUse, ToolSummary};
use crate::stages::history::{CallCount, StoreError};

/// The usual rule of thumb for English and JSON.
const BYTES_IN_A_TOKEN: usize = 4;

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct ServerUsage {
    pub id: String,
    pub name: String,
    pub client: ClientId,
    pub client_title: String,
    pub coverage: Coverage,
    /// In the last 30 days, whatever the launch was.
    pub count: Option<CallCount>,
    /// Its client starts it, and has not called it for 30 days.
    pub unused: bool,
    /// Roughly what its tool list adds to a conversation. `None` until it has listed its tools.
    pub tokens: Option<u32>,
    /// The part of that for the tools that are unused.
    pub unused_tokens: u32,
    /// Those that it lists, the most called first.
    pub tools: Vec<ToolUsage>,
    /// The last call that failed in each way, newest first.
    pub failures: Vec<FailedCall>,
    /// The counts in words, or why there are none.
    pub summary: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct ToolUsage {
    pub name: Redacted,
    pub count: Option<CallCount>,
    pub unused: bool,
    pub tokens: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct FailedCall {
    pub at: DateTime<Utc>,
    pub tool: Redacted,
    pub finding: WordedFinding,
}

impl ServerUsage {
    /// For a page that stands without it.
    pub(crate) fn stored(engine: &Engine, status: &Status) -> Option<Self> {
        Self::new(engine, status, false).inspect_err(|error| tracing::warn!(%error, "cannot read a server's use")).ok()
    }

    /// `status` has its details.
    pub(crate) fn new(engine: &Engine, status: &Status, transcripts_once: bool) -> Result<Self, StoreError> {
        let (server, language, now) = (&status.server, engine.language(), Utc::now());
        let coverage = engine.coverage(server, transcripts_once, now)?;
        let may_be_unused = coverage == Coverage::Whole && server.hold.is_none();
        let by_tool = engine.calls_by_tool(&server.id, now - UNUSED_AFTER)?;
        let count = by_tool.iter().map(|(_, count)| *count).reduce(CallCount::plus);

        let listed = status.verdict.iter().flat_map(|verdict| &verdict.details.tools);
        let tool_usage = |tool: &ToolSummary| {
            let is_this = |(called, _): &&(Redacted, CallCount)| is_same_tool(called.as_str(), tool.name.as_str());
            let count = by_tool.iter().filter(is_this).map(|(_, count)| *count).reduce(CallCount::plus);
            ToolUsage { name: tool.name.clone(), count, unused: may_be_unused && count.is_none(), tokens: tokens(tool) }
        };
        let mut tools: Vec<_> = listed.map(tool_usage).collect();
        tools.sort_by_key(|tool| Reverse((tool.count.map(|count| count.calls), tool.tokens)));

        let failed_call = |call: ClientUse| {
            Some(FailedCall { at: call.at, tool: call.tool, finding: WordedFinding::new(&call.finding?, language) })
        };
        Ok(Self {
            id: server.id.clone(),
            name: printable(server.name()),
            client: server.plan.client,
            client_title: server.plan.client.title().to_owned(),
            coverage,
            count,
            unused: may_be_unused && count.is_none(),
            tokens: tools.iter().map(|tool| tool.tokens).reduce(u32::saturating_add),
            unused_tokens: tools.iter().filter(|tool| tool.unused).map(|tool| tool.tokens).sum(),
            tools,
            failures: engine.last_failures(&server.id)?.into_iter().filter_map(failed_call).collect(),
            summary: summary(server.plan.client, coverage, count, language),
        })
    }
}

/// A call that was read before the server had listed its tools is kept under the client's spelling of the name.
fn is_same_tool(called: &str, listed: &str) -> bool {
    called.len() == listed.len() && called.bytes().zip(listed.bytes()).all(|(one, other)| one == other || one == b'_')
}

fn tokens(tool: &ToolSummary) -> u32 {
    (tool.bytes as usize).div_ceil(BYTES_IN_A_TOKEN) as u32
}

fn summary(client: ClientId, coverage: Coverage, count: Option<CallCount>, language: Language) -> String {
    let client = client.title();
    let id = match (count, coverage) {
        (Some(CallCount { calls, failed, .. }), _) => {
            return language.format("usage-calls", &[("client", &client), ("calls", &calls), ("failed", &failed)]);
        }
        (None, Coverage::Unrecorded) => "usage-unrecorded",
        (None, Coverage::NeedsTranscripts) => "usage-needs-transcripts",
        (None, Coverage::Recent) => "usage-none-yet",
        (None, Coverage::Whole) => "usage-unused",
    };
    language.format(id, &[("client", &client)])
}
