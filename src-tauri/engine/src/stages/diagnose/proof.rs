//! Takes back the pass of a guess that the server may have answered by itself.

use super::{Case, Outcome, call};
use crate::model::cause::NoSafeCall;
use crate::model::{CallChoice, Depth, Proof, RawFinding, State};

pub(super) fn demand(case: &Case<'_>, outcome: Outcome) -> Outcome {
    let Some(CallChoice::Make(plan)) = &case.evidence.choice else { return outcome };
    let observation = case.evidence.observation;
    let must_reach = match plan.proof {
        Proof::Answer => false,
        // The call may have used a connection that the server opened earlier.
        Proof::ReachIfObserved => observation.is_watching() && !observation.saw_any_since_launch(),
        Proof::Reach => true,
    };
    if !must_reach || call::depth(case, &outcome) != Some(Depth::Server) {
        return outcome;
    }
    let tool = plan.steps[0].tool.clone();
    outcome.at_best(State::Unproven, RawFinding::note(NoSafeCall::Shallow { tool }))
}
