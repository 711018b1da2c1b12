//! Notices, without a launch, that a server's program or package has been replaced or removed.

use chrono::{DateTime, TimeDelta, Utc};

use crate::engine::{Engine, Health, Server};

const LOOK_EVERY: TimeDelta = TimeDelta::seconds(45);

#[derive(Default)]
pub(super) struct Programs {
    looked_at: Option<DateTime<Utc>>,
}

impl Programs {
    /// When it is time, voids the results about programs that have changed since. Gives whether there were any.
    pub fn look(
        &mut self,
        engine: &Engine,
        health: &Health,
        now: DateTime<Utc>,
        mine: impl Fn(&Server) -> bool,
    ) -> bool {
        if self.looked_at.is_some_and(|at| (now - at).abs() < LOOK_EVERY) {
            return false;
        }
        self.looked_at = Some(now);
        let mut any_changed = false;
        for status in health.statuses.iter().filter(|status| status.verdict.is_some() && mine(&status.server)) {
            let as_probed = &health.record(status).schedule.program_stamp;
            if as_probed.is_some() && *as_probed != engine.program_stamp(&status.server) {
                engine.void_results_before(&status.server.id, now);
                any_changed = true;
            }
        }
        any_changed
    }
}
