//! Turns raw evidence into a redacted verdict, and stores it.

use std::borrow::Cow;
use std::collections::BTreeSet;

use chrono::Utc;

use super::streaks::Probed;
use super::{CallPolicy, Engine, Outcome, ProbeOptions, Server, Trigger, summary};
use crate::model::cause::NotProbed;
use crate::model::{
    Breakdown, CallChoice, CallEvidence, Case, Cause, Details, Evidence, Layer, RawFinding, State, Verdict, text_blocks,
};
use crate::stages::history::{LastCall, Record, ScheduleState};
use crate::stages::recipes::Introduction;
use crate::stages::{diagnose, inspect};

const LONGEST_ANSWER: usize = 20_000;

/// All that one probe brought back.
pub(super) struct Observed {
    pub evidence: Evidence,
    pub cold: Option<Evidence>,
    pub staleness: Option<RawFinding>,
    /// It was slow while the machine had no processor to spare.
    pub was_saturated: bool,
}

impl Engine {
    pub(super) fn conclude(&self, server: &Server, observed: &Observed, options: &ProbeOptions) -> Outcome {
        let Observed { evidence, cold, staleness, was_saturated } = observed;
        let Server { registration, plan, redactor, .. } = server;
        let mut redactor = Cow::Borrowed(redactor);
        evidence.helper_headers.iter().for_each(|(name, value)| redactor.to_mut().learn_header(name, value));
        if let Some(CallChoice::Make(call)) = &evidence.choice {
            redactor.to_mut().learn_calls(&call.steps);
        }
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
            return server.passed_over(&RawFinding::note(NotProbed::Offline));
        }
        diagnosis.findings.extend(staleness.clone());
        diagnosis.findings.extend(was_saturated.then(|| RawFinding::note(Cause::MachineBusy)));

        if self.call_met_the_cap(server, evidence, options) {
            diagnosis.findings.push(RawFinding::note(NotProbed::DailyCap).layer(Layer::Call));
        }

        let mut verdict = summary::verdict(&case, &diagnosis, &redactor);
        let last_call = self.call_that_stands(server, evidence, &verdict);
        let own_call = LastCall::of(&server.fingerprint, &verdict);
        if let Some(last_call) = last_call {
            last_call.put_into(&mut verdict);
        }
        self.prepare_next_call(server, evidence, options, &mut verdict);
        if !options.unrecorded {
            verdict.findings.extend(self.review_tools(server, evidence, &redactor));
            self.raw_findings.keep(server, diagnosis.findings, !evidence.calls.is_empty());
            self.record(server, &mut verdict, !evidence.calls.is_empty());
        }
        // The stored state keeps the last call, but this run was asked to stop after the tools.
        if options.call == CallPolicy::Never {
            own_call.put_into(&mut verdict);
        }
        let shown = matches!(options.call, CallPolicy::Exactly(_)).then_some(&evidence.calls).into_iter().flatten();
        let answers = shown.map(|call| redactor.text(&answer_text(call)).clipped(LONGEST_ANSWER)).collect();
        let tool_gone = matches!(&evidence.choice, Some(CallChoice::ToolGone(tool)) if !plan.tool_filter.blocks(tool));
        Outcome::Probed { verdict: Box::new(verdict), answers, tool_gone }
    }

    fn call_met_the_cap(&self, server: &Server, evidence: &Evidence, options: &ProbeOptions) -> bool {
        let is_scheduled = matches!(options.call, CallPolicy::WhenDue | CallPolicy::Confirming);
        let is_at_cap =
            |record: Record| record.schedule.calls_on(evidence.at) >= server.daily_call_cap(&self.settings());
        is_scheduled
            && evidence.choice == Some(CallChoice::NotWanted)
            && self.current_record(&server.id).is_some_and(is_at_cap)
    }

    /// The earlier call whose result still holds, for a probe that could have made one and did not.
    fn call_that_stands(&self, server: &Server, evidence: &Evidence, verdict: &Verdict) -> Option<LastCall> {
        if evidence.choice != Some(CallChoice::NotWanted) || verdict.layers.call.state == State::Fail {
            return None;
        }
        let last = self.store.record(&server.id).ok()?.schedule.last_call?;
        let is_fresh = verdict.at - last.light.at? <= self.settings().shelf_life();
        (last.fingerprint == server.fingerprint && is_fresh).then_some(last)
    }

    pub(crate) fn record(&self, server: &Server, verdict: &mut Verdict, called: bool) {
        let names = |details: &Details| details.tools.iter().map(|tool| tool.name.clone()).collect::<BTreeSet<_>>();
        let before = names(&self.store.details(&server.id).unwrap_or_default());
        let now = names(&verdict.details);
        if !before.is_empty() && !now.is_empty() {
            verdict.details.tools_added = now.difference(&before).cloned().collect();
            verdict.details.tools_removed = before.difference(&now).cloned().collect();
        }
        let probed =
            Probed { fingerprint: &server.fingerprint, program_stamp: self.program_stamp(server), verdict, called };
        let account = |schedule: &mut ScheduleState| probed.account(schedule);
        if let Err(fault) = self.store.add_probe(&server.id, &server.fingerprint, verdict, account) {
            // The store tells the user of a disk that cannot be written, and the lights stand either way.
            tracing::warn!(%fault, "a result was not stored");
        }
    }

    /// Applies the history's retention, if that is due.
    pub fn tidy(&self) {
        if let Err(fault) = self.store.tidy(Utc::now()) {
            tracing::warn!(%fault, "the history was not tidied");
        }
    }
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
