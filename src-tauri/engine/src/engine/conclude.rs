//! Turns raw evidence into a redacted verdict, and stores it.

use std::borrow::Cow;
use std::collections::BTreeSet;

use chrono::Utc;
use serde_json::Value;

use super::probing::not_probed;
use super::{CallPolicy, Engine, Outcome, ProbeOptions, Server, Trigger};
use crate::model::redact::{Redacted, Redactor};
use crate::model::{
    Breakdown, CallChoice, CallEvidence, Case, Code, Details, Diagnosis, Evidence, Layer, Layers, Light, RawFinding,
    State, ToolSummary, TranscriptLine, Verdict, milliseconds, text_blocks,
};
use crate::stages::history::{LastCall, ScheduleState};
use crate::stages::recipes::Introduction;
use crate::stages::{diagnose, inspect};

const LONGEST_NAME: usize = 300;
const LONGEST_DESCRIPTION: usize = 1000;
const LONGEST_ANSWER: usize = 20_000;
/// Past this much, the remaining tools are kept by name alone.
const SCHEMA_BYTES_KEPT: usize = 512 * 1024;

/// All that one probe brought back.
pub(super) struct Observed {
    pub evidence: Evidence,
    pub cold: Option<Evidence>,
    pub staleness: Option<RawFinding>,
}

impl Engine {
    pub(super) fn conclude(&self, server: &Server, observed: &Observed, options: &ProbeOptions) -> Outcome {
        let Observed { evidence, cold, staleness } = observed;
        let Server { registration, plan, redactor, .. } = server;
        let mut redactor = Cow::Borrowed(redactor);
        evidence.helper_headers.iter().for_each(|(name, value)| redactor.to_mut().learn_header(name, value));
        let traits = match (&evidence.handshake, &evidence.listing) {
            (Ok(handshake), Some(Ok(listing))) => {
                let known = self.recipes().traits(plan, Some(Introduction { handshake, tools: &listing.tools }));
                Server::with_preferences(&server.record, known)
            }
            _ => server.traits.clone(),
        };
        let case = Case { registration, plan, traits: &traits, evidence, cold: cold.as_ref() };
        let (state, cause) = diagnose::first_impression(&case);
        let facts = inspect::gather(&self.machine, &case, state, cause);
        let mut diagnosis = diagnose::judge(&case, &facts);
        if options.trigger == Trigger::Schedule && super::network::failed_for_being_offline(plan, &diagnosis) {
            return server.passed_over(&not_probed("offline"));
        }
        diagnosis.findings.extend(staleness.clone());

        let mut verdict = verdict(&case, &diagnosis, &redactor);
        let skipped_call = evidence.choice == Some(CallChoice::NotWanted);
        if skipped_call && options.call != CallPolicy::Never && verdict.layers.call.state != State::Fail {
            self.carry_last_call(server, &mut verdict);
        }
        if !options.unrecorded {
            self.record(server, &mut verdict, !evidence.calls.is_empty());
        }
        let shown = matches!(options.call, CallPolicy::Exactly(_)).then_some(&evidence.calls).into_iter().flatten();
        let answers = shown.map(|call| redactor.text(&answer_text(call)).clipped(LONGEST_ANSWER)).collect();
        Outcome::Probed { verdict: Box::new(verdict), answers }
    }

    fn carry_last_call(&self, server: &Server, verdict: &mut Verdict) {
        let last_call = self.store.record(&server.id).ok().and_then(|record| record.schedule.last_call);
        let fresh = |last: &LastCall| last.light.at.is_some_and(|at| verdict.at - at <= self.settings().shelf_life());
        if let Some(last) = last_call.filter(|last| last.fingerprint == server.fingerprint && fresh(last)) {
            verdict.findings.retain(|finding| finding.layer != Some(Layer::Call));
            verdict.findings.extend(last.findings);
            (verdict.layers.call, verdict.called) = (last.light, last.tool);
        }
    }

    pub(crate) fn record(&self, server: &Server, verdict: &mut Verdict, called: bool) {
        let names = |details: &Details| details.tools.iter().map(|tool| tool.name.clone()).collect::<BTreeSet<_>>();
        let before = names(&self.store.details(&server.id).unwrap_or_default());
        let now = names(&verdict.details);
        if !before.is_empty() && !now.is_empty() {
            verdict.details.tools_added = now.difference(&before).cloned().collect();
            verdict.details.tools_removed = before.difference(&now).cloned().collect();
        }
        // The store itself reports a disk that cannot be written; the lights stand either way.
        let account = |schedule: &mut ScheduleState| account(schedule, &server.fingerprint, verdict, called);
        self.store.add_probe(&server.id, &server.fingerprint, verdict, account).ok();
    }

    /// Applies the history's retention, if that is due.
    pub fn tidy(&self) {
        self.store.tidy(Utc::now()).ok();
    }
}

fn account(schedule: &mut ScheduleState, fingerprint: &str, verdict: &Verdict, called: bool) {
    let found = |codes: &[Code]| verdict.findings.iter().any(|finding| codes.contains(&finding.code));
    if called {
        let findings = verdict.findings.iter().filter(|finding| finding.layer == Some(Layer::Call)).cloned().collect();
        let (light, tool) = (verdict.layers.call, verdict.called.clone());
        schedule.last_call = Some(LastCall { fingerprint: fingerprint.to_owned(), light, tool, findings });
        schedule.refusals =
            if found(&[Code::UpstreamRateLimit, Code::UpstreamQuota]) { schedule.refusals + 1 } else { 0 };
    }
    schedule.collided |= found(&[Code::SecondCopy]);
    if verdict.layers.states().contains(&State::Fail) {
        schedule.failing_since.get_or_insert(verdict.at);
        schedule.failures = schedule.failures.saturating_add(1);
    } else {
        (schedule.failing_since, schedule.failures) = (None, 0);
    }
}

fn verdict(case: &Case<'_>, diagnosis: &Diagnosis, redactor: &Redactor) -> Verdict {
    let Case { evidence, plan, .. } = case;
    let name = |raw: &str| redactor.text(raw).clipped(LONGEST_NAME);
    let handshake_ms =
        |evidence: &Evidence| evidence.handshake.as_ref().ok().map(|handshake| milliseconds(handshake.took));
    let handshake = evidence.handshake.as_ref().ok();
    let listing = evidence.listing.as_ref().and_then(|listing| listing.as_ref().ok());
    let light = |layer| {
        let state = *diagnosis.states.get(layer);
        let depth = (layer == Layer::Call && state.works()).then(|| diagnosis.depth.unwrap_or_default());
        Light { state, at: (state != State::Skipped).then_some(evidence.at), depth }
    };
    let line = |TranscriptLine { ms, channel, text }: &TranscriptLine<String>| TranscriptLine {
        ms: *ms,
        channel: *channel,
        text: redactor.text(text).clipped(LONGEST_DESCRIPTION),
    };
    let details = Details {
        tools: listing.map(|listing| summaries(&listing.tools, redactor)).unwrap_or_default(),
        tool_list_bytes: listing.and_then(|listing| listing.bytes.try_into().ok()),
        server_info: handshake.and_then(|it| {
            Some(name(
                format!("{} {}", it.server_name.as_ref()?, it.server_version.as_deref().unwrap_or_default()).trim(),
            ))
        }),
        recipe: case.traits.recipe.clone(),
        awaits_permission: match evidence.choice {
            Some(CallChoice::NeedsPermission { cost, .. }) => Some(cost),
            _ => None,
        },
        memory_kib: evidence.aftermath.memory_bytes.and_then(|bytes| (bytes / 1024).try_into().ok()),
        steps: evidence.steps.clone(),
        transcript: evidence.transcript.iter().map(line).collect(),
        ..Details::default()
    };
    let mut findings: Vec<_> = diagnosis.findings.iter().map(|raw| redactor.finding(raw)).collect();
    findings.sort_by_key(|finding| std::cmp::Reverse(finding.severity));
    Verdict {
        at: evidence.at,
        layers: Layers::from_fn(light),
        handshake_ms: handshake_ms(evidence),
        ready_ms: listing.map(|listing| milliseconds(listing.ready)),
        cold_ms: case.cold.and_then(handshake_ms),
        limit: plan.limit.clone(),
        protocol: handshake.map(|handshake| name(&handshake.revision)),
        called: evidence.calls.first().map(|call| name(&call.tool)),
        findings,
        details,
    }
}

fn summaries(tools: &[Value], redactor: &Redactor) -> Vec<ToolSummary> {
    let mut room = SCHEMA_BYTES_KEPT;
    let mut kept = |text: String| -> Option<Redacted> {
        room = room.checked_sub(text.len())?;
        Some(redactor.text(&text))
    };
    let summary = |tool: &Value| {
        let description = tool["description"].as_str().and_then(|text| kept(text.to_owned()));
        Some(ToolSummary {
            name: redactor.text(tool["name"].as_str()?).clipped(LONGEST_NAME),
            description: description.map(|text| text.clipped(LONGEST_DESCRIPTION)),
            read_only: tool["annotations"]["readOnlyHint"].as_bool(),
            open_world: tool["annotations"]["openWorldHint"].as_bool(),
            input_schema: tool.get("inputSchema").and_then(|schema| kept(schema.to_string())),
        })
    };
    tools.iter().filter_map(summary).collect()
}

fn answer_text(call: &CallEvidence) -> String {
    match &call.answer {
        Ok(result) => {
            let texts: Vec<&str> = text_blocks(result).collect();
            if texts.is_empty() { format!("{result:#}") } else { texts.join("\n") }
        }
        Err(Breakdown::Rpc(error)) => error.message.clone(),
        Err(_) => call.stderr.clone(),
    }
}
