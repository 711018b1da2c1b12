//! Names the cause when the transport or the protocol itself broke down.

mod http;

use super::Case;
use crate::model::text::clip;
use crate::model::{
    Bound, Breakdown, Code, HttpFault, Layer, ObstacleKind, RawFinding, Severity, SignInObstacle, State,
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
            RawFinding::note(Code::SignInRequired)
        }
        Breakdown::Http(fault) => http::explain(layer, fault),
        Breakdown::Revisions(revisions) => {
            let finding = match plan.opening.verified {
                true => RawFinding::error(Code::ProtocolMismatch).variant("revisions"),
                false => RawFinding::warning(Code::ProtocolMismatch).variant("assumed"),
            };
            finding.param("revisions", clip(&revisions.join(", "), 200)).param("asked", plan.opening.revision)
        }
        Breakdown::ContentLengthFraming => RawFinding::error(Code::ProtocolMismatch).variant("framing"),
        Breakdown::GluedReply(banner) => RawFinding::error(Code::StdoutNoise).variant("glued").evidence(banner),
        Breakdown::NeedsInput => RawFinding::note(Code::CallError).variant("needs-input"),
        Breakdown::LimitExceeded(bound) => limit_exceeded(case, *bound),
        Breakdown::Malformed(detail) => {
            let code = match layer {
                Layer::Launch => Code::NotMcp,
                Layer::Tools => Code::ToolsError,
                Layer::Call => Code::ProtocolMismatch,
            };
            RawFinding::error(code).variant("malformed").evidence(detail)
        }
    };
    // A breakdown leaves the layer without proof, so what is not an error is no evidence either way.
    let state = if finding.severity == Severity::Error { State::Fail } else { State::Unproven };
    Some((state, vec![finding.layer(layer).param("client", plan.client.title())]))
}

fn limit_exceeded(case: &Case<'_>, bound: Bound) -> RawFinding {
    let finding = RawFinding::error(Code::LimitExceeded);
    match bound {
        Bound::MessageSize => finding.variant("message").param("mib", limits::MESSAGE_BYTES >> 20),
        Bound::Tools => finding.variant("tools").param("count", limits::TOOLS).param("mib", limits::LIST_BYTES >> 20),
        Bound::Pages => finding.variant("pages"),
        Bound::Noise => RawFinding { evidence: case.evidence.noise.first().cloned(), ..finding.variant("flood") },
    }
}
