//! Infers "busy" from CPU time, on systems that do not cheaply tell which threads can run.

use std::time::{Duration, Instant};

use parking_lot::Mutex;

/// Several ticks of the coarsest clock, which is Windows's 15.6 ms.
const WINDOW: Duration = Duration::from_millis(60);

pub(super) struct Activity(Mutex<Sample>);

struct Sample {
    at: Instant,
    cpu_time: u64,
    busy: bool,
}

impl Activity {
    /// A tree that has just been started is busy.
    pub fn new(now: Instant) -> Self {
        Self(Mutex::new(Sample { at: now, cpu_time: 0, busy: true }))
    }

    /// `cpu_time` is in any unit, and is read at most once a window.
    pub fn is_busy(&self, now: Instant, cpu_time: impl FnOnce() -> u64) -> bool {
        let mut last = self.0.lock();
        if now.duration_since(last.at) >= WINDOW {
            let cpu_time = cpu_time();
            *last = Sample { at: now, cpu_time, busy: cpu_time != last.cpu_time };
        }
        last.busy
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn busy_means_that_cpu_time_moved_in_the_last_window() {
        let start = Instant::now();
        let activity = Activity::new(start);
        assert!(activity.is_busy(start, || unreachable!()));
        assert!(activity.is_busy(start + WINDOW, || 5));
        assert!(!activity.is_busy(start + WINDOW * 2, || 5));
        assert!(activity.is_busy(start + WINDOW * 3, || 6));
    }
}
