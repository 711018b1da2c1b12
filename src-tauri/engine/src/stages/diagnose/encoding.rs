//! A reply in a Windows code page. Trilight can read it, but every client takes it for UTF-8.

use super::{Case, Outcome};
use crate::model::cause::EncodingError;
use crate::model::{Layer, NotUtf8, RawFinding, State};

pub(super) fn as_the_client_reads(case: &Case<'_>, layer: Layer, outcome: &mut Outcome) {
    let (state, cause) = match case.evidence.not_utf8.get(layer) {
        None => return,
        Some(NotUtf8::Garbled) if !case.plan.tolerance.needs_utf8 => (State::Warn, EncodingError::Garbled),
        Some(_) => (State::Fail, EncodingError::Lost),
    };
    if outcome.state == State::Fail {
        // The cause that the reply itself shows stays first.
        outcome.findings.push(RawFinding::warning(cause));
    } else {
        *outcome = std::mem::take(outcome).at_best(state, RawFinding::warning(cause));
    }
}
