//! Names the cause when the transport or the protocol itself broke down.

use super::Case;
use crate::model::{Breakdown, Code, Layer, RawFinding, State};

/// `None` for the breakdowns whose cause lies in what the server printed: an exit, a timeout, an error reply.
pub fn explain(_case: &Case<'_>, layer: Layer, breakdown: &Breakdown) -> Option<(State, Vec<RawFinding>)> {
    let code = match breakdown {
        Breakdown::Revisions(_) | Breakdown::ContentLengthFraming => Code::ProtocolMismatch,
        Breakdown::LimitExceeded(_) => Code::LimitExceeded,
        Breakdown::Malformed(_) | Breakdown::Http(_) => Code::NotMcp,
        _ => return None,
    };
    Some((State::Fail, vec![RawFinding::error(code).layer(layer)]))
}
