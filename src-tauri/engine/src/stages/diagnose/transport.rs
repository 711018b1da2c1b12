//! Names the cause when the transport or the protocol itself broke down.

mod http;

use super::{Case, Outcome};
use crate::model::cause::{
    CallError, Count, LimitExceeded, NotMcp, ProtocolMismatch, SignInRequired, StdoutNoise, ToolsError,
};
use crate::model::text::clip;
use crate::model::{
    Bound, Breakdown, Cause, HttpFault, Layer, ObstacleKind, RawFinding, Severity, SignInObstacle, State,
};
use crate::stages::probe::limits;

/// `None` for the breakdowns whose cause lies in what the server printed: an exit, a timeout, an error reply.
pub fn explain(case: &Case<'_>, layer: Layer, breakdown: &Breakdown) -> Option<(State, Vec<RawFinding>)> {
    let plan = case.plan;
    let finding = match breakdown {
        Breakdown::Unstartable(_) | Breakdown::Exited(_) | Breakdown::Timeout(_) | Breakdown::Rpc(_) => return None,
        // A client that was given an ID need not register.
        Breakdown::Http(HttpFault::SignIn(Some(SignInObstacle { kind: ObstacleKind::NoRegistration, .. })))
            if ["oauth", "auth"].iter().any(|key| case.registration.entry[key].is_object()) =>
        {
            RawFinding::note(SignInRequired::Plain)
        }
        Breakdown::Http(fault) => http::explain(layer, fault),
        Breakdown::Revisions(revisions) => {
            let (revisions, asked) = (clip(&revisions.join(", "), 200), plan.opening.revision.to_owned());
            match plan.opening.verified {
                true => RawFinding::error(ProtocolMismatch::Revisions { revisions, asked }),
                false => RawFinding::warning(ProtocolMismatch::Assumed { revisions, asked }),
            }
        }
        Breakdown::ContentLengthFraming => RawFinding::error(ProtocolMismatch::Framing),
        Breakdown::GluedReply(banner) => RawFinding::error(StdoutNoise::Glued).evidence(banner),
        Breakdown::NeedsInput => RawFinding::note(CallError::NeedsInput),
        Breakdown::AwaitsBrowser(prompt) => RawFinding::note(SignInRequired::Waiting).evidence(prompt),
        Breakdown::LimitExceeded(bound) => limit_exceeded(case, *bound),
        Breakdown::Refused(detail) if layer == Layer::Tools => {
            RawFinding::error(ToolsError::Malformed).evidence(detail)
        }
        Breakdown::Refused(detail) => RawFinding::error(ProtocolMismatch::Refused).evidence(detail),
        Breakdown::Malformed(detail) => {
            let cause: Cause = match layer {
                Layer::Launch => NotMcp::Malformed.into(),
                Layer::Tools => ToolsError::Malformed.into(),
                Layer::Call => ProtocolMismatch::Malformed.into(),
            };
            RawFinding::error(cause).evidence(detail)
        }
    };
    // A breakdown leaves the layer without proof, so what is not an error is no evidence either way.
    let state = if finding.severity == Severity::Error { State::Fail } else { State::Unproven };
    Some((state, vec![finding.layer(layer).client(plan.client)]))
}

/// Marks a layer whose reply the client may refuse.
pub(super) fn doubt_shape(case: &Case<'_>, layer: Layer, outcome: &mut Outcome) {
    let doubt = case.evidence.doubts.iter().find(|(doubted, _)| *doubted == layer);
    if let Some((_, detail)) = doubt.filter(|_| outcome.state.works()) {
        let finding = RawFinding::warning(ProtocolMismatch::MaybeRefused).evidence(detail);
        *outcome = std::mem::take(outcome).at_best(State::Warn, finding);
    }
}

fn limit_exceeded(case: &Case<'_>, bound: Bound) -> RawFinding {
    match bound {
        Bound::MessageSize => RawFinding::error(LimitExceeded::Message { mib: Count(limits::MESSAGE_BYTES >> 20) }),
        Bound::Tools => RawFinding::error(LimitExceeded::Tools {
            count: Count(limits::TOOLS),
            mib: Count(limits::LIST_BYTES >> 20),
        }),
        Bound::Pages => RawFinding::error(LimitExceeded::Pages),
        Bound::Noise => {
            RawFinding { evidence: case.evidence.noise.first().cloned(), ..RawFinding::error(LimitExceeded::Flood) }
        }
    }
}
