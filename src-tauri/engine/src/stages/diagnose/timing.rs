//! Holds a start against the client's time limit.

use std::time::Duration;

use super::catalogue::Phase;
use super::{Case, Outcome, breakdown, output, seconds};
use crate::model::{Breakdown, Code, Layer, LimitSource, RawFinding, State};

/// A server silent for this long is broken, whatever its client's limit may be.
const HOPELESS: Duration = Duration::from_secs(80);

fn limit(case: &Case<'_>) -> Option<Duration> {
    case.plan.limit.ms.map(|ms| Duration::from_millis(ms.into()))
}

fn is_assumed(case: &Case<'_>) -> bool {
    case.plan.limit.source == LimitSource::Assumed
}

pub(super) fn handshake(case: &Case<'_>, took: Duration) -> Outcome {
    let Some(limit) = limit(case).filter(|limit| took > *limit / 2) else { return Outcome::bare(State::Pass) };
    let timed = |code| RawFinding::warning(code).param("took", seconds(took)).param("limit", seconds(limit));
    if is_assumed(case) {
        Outcome::of(State::Warn, timed(Code::SlowHandshake).variant("assumed"))
    } else if took > limit {
        Outcome::of(State::Fail, timed(Code::ConnectTimeout).variant("late"))
    } else {
        Outcome::of(State::Warn, timed(Code::SlowHandshake))
    }
}

/// Trilight gave up after `waited`, which proves a failure only if the client would have too.
pub(super) fn no_answer(case: &Case<'_>, layer: Layer, waited: Duration) -> Outcome {
    let client_gave_up = limit(case).map(|limit| waited >= limit);
    let fails = if is_assumed(case) { None } else { client_gave_up }.unwrap_or(waited >= HOPELESS);
    let finding = match layer {
        Layer::Launch if fails => RawFinding::error(Code::ConnectTimeout),
        Layer::Launch => RawFinding::warning(Code::ConnectTimeout).variant("gave-up"),
        _ => RawFinding::error(Code::ToolsError).variant("no-answer"),
    };
    let state = if fails || layer != Layer::Launch { State::Fail } else { State::Unproven };
    Outcome::of(state, finding.param("waited", seconds(waited)))
}

/// What a start with an empty cache adds to a warm one that works.
pub(super) fn cold_start(case: &Case<'_>) -> Option<RawFinding> {
    let cold = case.cold?;
    let finding = RawFinding::warning(Code::ColdStartSlow);
    match &cold.handshake {
        Ok(handshake) => limit(case).filter(|limit| handshake.took > *limit).map(|limit| {
            let finding = if is_assumed(case) { finding.variant("assumed") } else { finding };
            finding.param("took", seconds(handshake.took)).param("limit", seconds(limit))
        }),
        Err(Breakdown::Timeout(waited)) => Some(finding.variant("no-answer").param("waited", seconds(*waited))),
        Err(_) => {
            let printed = output::clean(&cold.stderr);
            let known = breakdown::cause_in(&printed, Phase::Exit).and_then(|cause| cause.finding.evidence);
            Some(RawFinding {
                evidence: known.or_else(|| output::decisive_line(&printed)),
                ..finding.variant("failed")
            })
        }
    }
}
