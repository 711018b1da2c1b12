//! How long a server is left alone between probes.

use chrono::TimeDelta;

use crate::stages::history::Settings;

const SLOWER_ON_BATTERY: i32 = 2;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Pace {
    /// For a server that is new, changed or in trouble.
    pub interval: TimeDelta,
    /// The user chose the interval, so it holds for every server at all times.
    pub is_fixed: bool,
    pub on_battery: bool,
}

impl Pace {
    /// It only doubles, so that registrations of one command still meet and share a probe.
    pub fn interval_after(self, healthy_for: TimeDelta) -> TimeDelta {
        if self.is_fixed {
            return self.interval;
        }
        let mut interval = self.interval;
        while interval * 2 <= healthy_for.min(Settings::LONGEST_PROBE_INTERVAL) {
            interval = interval * 2;
        }
        if self.on_battery { interval * SLOWER_ON_BATTERY } else { interval }
    }
}
