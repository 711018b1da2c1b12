//! Holds a start against the client's time limit.

use std::time::Duration;

use super::catalogue::Phase;
use super::{Case, Outcome, breakdown, output, seconds};
use crate::model::cause::{ColdStartSlow, ConnectTimeout, SlowHandshake, ToolsError};
use crate::model::{Breakdown, Layer, LimitCovers, LimitSource, Listing, RawFinding, State};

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
    let is_late = took > limit;
    let (took, limit) = (seconds(took), seconds(limit));
    if is_assumed(case) {
        Outcome::of(State::Warn, RawFinding::warning(SlowHandshake::Assumed { took, limit }))
    } else if is_late {
        Outcome::of(State::Fail, RawFinding::error(ConnectTimeout::Late { took, limit }))
    } else {
        Outcome::of(State::Warn, RawFinding::warning(SlowHandshake::Plain { took, limit }))
    }
}

/// Holds the tool list to the limit too, where the client does. A late handshake has been blamed already.
pub(super) fn listing(case: &Case<'_>, listing: &Listing, outcome: Outcome) -> Outcome {
    let (Ok(handshake), Some(limit)) = (&case.evidence.handshake, limit(case)) else { return outcome };
    let took = match case.plan.limit_covers {
        LimitCovers::Handshake => return outcome,
        LimitCovers::EachRequest => listing.ready.saturating_sub(handshake.took),
        LimitCovers::HandshakeAndList => listing.ready,
    };
    let is_late = took > limit && handshake.took <= limit && !is_assumed(case);
    let is_slow = took > limit / 2 && handshake.took <= limit / 2;
    let (took, limit) = (seconds(took), seconds(limit));
    if is_late {
        outcome.at_best(State::Fail, RawFinding::error(ConnectTimeout::LateList { took, limit }))
    } else if is_slow {
        outcome.at_best(State::Warn, RawFinding::warning(SlowHandshake::List { took, limit }))
    } else {
        outcome
    }
}

/// Trilight gave up after `waited`, which proves a failure only if the client would have too.
pub(super) fn no_answer(case: &Case<'_>, layer: Layer, waited: Duration) -> Outcome {
    let client_gave_up = limit(case).map(|limit| waited >= limit);
    let fails = if is_assumed(case) { None } else { client_gave_up }.unwrap_or(waited >= HOPELESS);
    let waited = seconds(waited);
    match layer {
        Layer::Launch if fails => Outcome::of(State::Fail, RawFinding::error(ConnectTimeout::Plain { waited })),
        Layer::Launch => Outcome::of(State::Unproven, RawFinding::warning(ConnectTimeout::GaveUp { waited })),
        _ => Outcome::of(State::Fail, RawFinding::error(ToolsError::NoAnswer { waited })),
    }
}

/// What a start with an empty cache adds to a warm one that works.
pub(super) fn cold_start(case: &Case<'_>) -> Option<RawFinding> {
    let cold = case.cold?;

    match &cold.handshake {
        Ok(handshake) => limit(case).filter(|limit| handshake.took > *limit).map(|limit| {
            let (took, limit) = (seconds(handshake.took), seconds(limit));
            RawFinding::warning(match is_assumed(case) {
                true => ColdStartSlow::Assumed { took, limit },
                false => ColdStartSlow::Plain { took, limit },
            })
        }),
        Err(Breakdown::Timeout(waited)) => {
            Some(RawFinding::warning(ColdStartSlow::NoAnswer { waited: seconds(*waited) }))
        }
        Err(_) => {
            let printed = output::clean(&cold.stderr);
            let known = breakdown::cause_in(&printed, Phase::Exit).and_then(|cause| cause.finding.evidence);
            Some(RawFinding {
                evidence: known.or_else(|| output::decisive_line(&printed)),
                ..RawFinding::warning(ColdStartSlow::Failed)
            })
        }
    }
}
