//! Takes back the pass of a guess that the server may have answered by itself.

use super::{Case, Outcome, call};
use crate::model::cause::NoSafeCall;
use crate::model::{CallChoice, Depth, Proof, RawFinding, State};

/// `suspects` are the programs that the server's script would start, and that are not on its PATH.
pub(super) fn demand(case: &Case<'_>, suspects: &[String], outcome: Outcome) -> Outcome {
    let Some(CallChoice::Make(plan)) = &case.evidence.choice else { return outcome };
    let observation = case.evidence.observation;
    // The call may have used a connection that the server opened earlier.
    let reached_nothing = !observation.reached_any_since_launch();
    let has_signs_of_trouble = !suspects.is_empty() || reached_nothing && observation.failures_since_launch > 0;
    let must_reach = match plan.proof {
        _ if plan.is_remote_guess() && has_signs_of_trouble => true,
        Proof::Answer => false,
        Proof::ReachIfObserved => observation.is_watching() && reached_nothing,
        Proof::Reach => true,
    };
    if !must_reach || call::depth(case, &outcome) != Some(Depth::Server) {
        return outcome;
    }
    let tool = plan.steps[0].tool.clone();
    outcome.at_best(State::Unproven, RawFinding::note(NoSafeCall::Shallow { tool }))
}
