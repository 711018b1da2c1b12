//! Takes back a light that says more of the guessed tool than of the server.

use super::{Case, Outcome, call};
use crate::model::cause::NoSafeCall;
use crate::model::{CallChoice, CallPlan, Code, Depth, Proof, RawFinding, State};

/// `suspects` are the programs that the server's script would start, and that are not on its PATH.
pub(super) fn demand(case: &Case<'_>, suspects: &[String], mut outcome: Outcome) -> Outcome {
    let Some(CallChoice::Make(plan)) = &case.evidence.choice else { return outcome };
    if plan.is_remote_guess() && may_want_an_optional_setting(case, &outcome) {
        outcome.soften(State::Unproven);
    }
    if !must_reach(case, plan, suspects) || call::depth(case, &outcome) != Some(Depth::Server) {
        return outcome;
    }
    let tool = plan.steps[0].tool.clone();
    outcome.at_best(State::Unproven, RawFinding::note(NoSafeCall::Shallow { tool }))
}

/// Whether the server may have had its answer by itself.
fn must_reach(case: &Case<'_>, plan: &CallPlan, suspects: &[String]) -> bool {
    let observation = case.evidence.observation;
    let has_signs_of_trouble = !suspects.is_empty() || observation.saw_a_failure && !observation.has_unseen_channel;
    match plan.proof {
        _ if plan.is_remote_guess() && has_signs_of_trouble => true,
        Proof::Answer => false,
        Proof::ReachIfObserved => observation.is_watching() && !observation.has_unseen_channel,
        Proof::Reach => true,
    }
}

/// A server that the user has set up may still have tools that want a second credential, which the user never needed.
fn may_want_an_optional_setting(case: &Case<'_>, outcome: &Outcome) -> bool {
    let Some(process) = case.plan.process() else { return false };
    let mut configured = process.env.iter().filter(|variable| variable.origin.is_configured()).peekable();
    let is_set_up = configured.peek().is_some() && configured.all(|variable| !variable.value.is_empty());
    let wants_a_setting = outcome.findings.first().is_some_and(|finding| finding.code() == Code::EnvMissing);
    outcome.state == State::Fail && wants_a_setting && is_set_up && case.plan.findings.is_empty()
}
