//! Picks what to draw from a server's history.

use chrono::{DateTime, TimeDelta, Utc};

use crate::model::{Layer, Layers, State};
use crate::stages::history::{Day, Recorded};

/// More probes than this are thinned, since they would share pixels.
const MOST_SAMPLES: i64 = 320;
const SHORTEST_SPAN: TimeDelta = TimeDelta::minutes(5);

#[derive(Debug, Clone, Copy)]
pub(super) struct Sample {
    pub at: DateTime<Utc>,
    pub handshake_ms: Option<u32>,
    pub cold_ms: Option<u32>,
    /// When a start without a handshake ended, if that is known.
    pub failed_ms: Option<u32>,
    pub limit_ms: Option<u32>,
    pub states: Layers<State>,
    /// How long after it the next is expected.
    pub step: TimeDelta,
}

pub(super) struct Series {
    pub from: DateTime<Utc>,
    pub to: DateTime<Utc>,
    pub samples: Vec<Sample>,
    /// When the entry was seen to have changed.
    pub changes: Vec<DateTime<Utc>>,
    /// When the tools were seen to have changed, until the user accepts them.
    pub tools_changed: Option<DateTime<Utc>>,
}

impl Series {
    pub fn new(
        days: &[Day],
        probes: &[Recorded],
        from: Option<DateTime<Utc>>,
        now: DateTime<Utc>,
        interval: TimeDelta,
    ) -> Self {
        let all: Vec<_> = days.iter().map(of_day).chain(probes.iter().map(|probe| of_probe(probe, interval))).collect();
        let to = all.last().map_or(now, |last| last.at.max(now));
        let from = from.or(all.first().map(|first| first.at)).unwrap_or(to).min(to - SHORTEST_SPAN);
        let slot = (to - from) / MOST_SAMPLES as i32;
        let slot_of = |sample: &Sample| (sample.at - from).num_milliseconds() / slot.num_milliseconds();
        let samples = if all.len() as i64 > MOST_SAMPLES {
            all.chunk_by(|a, b| slot_of(a) == slot_of(b)).map(|crowd| worst_of(crowd, slot)).collect()
        } else {
            all
        };
        Self { from, to, samples, changes: Vec::new(), tools_changed: None }
    }

    /// The stretches that one line may join: none spans a failure or a time without probes.
    pub fn runs(&self) -> impl Iterator<Item = &[Sample]> {
        let joined =
            |a: &Sample, b: &Sample| a.handshake_ms.and(b.handshake_ms).is_some() && b.at - a.at <= a.step * 5 / 2;
        self.samples.chunk_by(joined).filter(|run| run[0].handshake_ms.is_some())
    }
}

fn of_probe(Recorded { verdict, .. }: &Recorded, step: TimeDelta) -> Sample {
    let states = Layers::from_fn(|layer| verdict.layers.get(layer).state);
    let (handshake_ms, cold_ms) = (verdict.handshake_ms, verdict.cold_ms);
    // Release 0.1.0 did not keep the time, but a timeout is at least the limit.
    let failed_ms =
        verdict.failed_ms.or(verdict.limit.ms.filter(|_| handshake_ms.is_none() && verdict.has_timed_out()));
    Sample { at: verdict.at, handshake_ms, cold_ms, failed_ms, limit_ms: verdict.limit.ms, states, step }
}

/// A day keeps its failures, but not whether the other probes passed.
fn of_day(day: &Day) -> Sample {
    let states = Layers::from_fn(|layer| if *day.failures.get(layer) > 0 { State::Fail } else { State::Skipped });
    let handshake_ms = day.mean_handshake_ms;
    Sample {
        at: day.at,
        handshake_ms,
        cold_ms: None,
        failed_ms: None,
        limit_ms: None,
        states,
        step: TimeDelta::days(1),
    }
}

fn worst_of(crowd: &[Sample], slot: TimeDelta) -> Sample {
    let lateness = |sample: &&Sample| match sample.handshake_ms {
        None if sample.states.launch == State::Fail => Some(u32::MAX),
        took => took,
    };
    let slowest = crowd.iter().max_by_key(lateness).unwrap_or(&crowd[0]);
    Sample {
        cold_ms: crowd.iter().filter_map(|sample| sample.cold_ms).max(),
        states: Layers::from_fn(|layer| worst_state(crowd, layer)),
        step: slowest.step.max(slot),
        ..*slowest
    }
}

pub(super) fn worst_state(samples: &[Sample], layer: Layer) -> State {
    let seen = |state: &State| samples.iter().any(|sample| sample.states.get(layer) == state);
    [State::Fail, State::Warn, State::Unproven, State::Pass].into_iter().find(seen).unwrap_or_default()
}
