//! Notices that Trilight itself did not run for a while, because it was suspended or the machine slept. That time
//! is not the server's.

use std::time::{Duration, SystemTime};

use parking_lot::Mutex;

const BEAT: Duration = Duration::from_millis(100);
/// A busy machine can delay a beat by less than this.
const SHORTEST_PAUSE: Duration = Duration::from_millis(800);
/// After this long the network and the server's own timers may have lapsed too.
const SHORTEST_SLEEP: Duration = Duration::from_secs(6);

/// Systems disagree on whether their steady clock runs during a sleep, so this looks for gaps in the wall clock.
pub(super) struct PauseMeter {
    beats: Mutex<Beats>,
}

struct Beats {
    last: SystemTime,
    longest_gap: Duration,
    stopped: bool,
}

impl Beats {
    fn beat(&mut self, now: SystemTime) {
        if !self.stopped {
            self.longest_gap = self.longest_gap.max(now.duration_since(self.last).unwrap_or_default());
            self.last = now;
        }
    }
}

impl PauseMeter {
    pub fn start() -> Self {
        Self { beats: Mutex::new(Beats { last: SystemTime::now(), longest_gap: Duration::ZERO, stopped: false }) }
    }

    /// Measures until `work` is done.
    pub async fn during<T>(&self, work: impl Future<Output = T>) -> T {
        let mut work = std::pin::pin!(work);
        loop {
            let finished = tokio::time::timeout(BEAT, &mut work).await;
            let mut beats = self.beats.lock();
            beats.beat(SystemTime::now());
            if let Ok(result) = finished {
                beats.stopped = true;
                return result;
            }
        }
    }

    pub fn was_paused(&self) -> bool {
        self.longest_gap() > SHORTEST_PAUSE
    }

    pub fn has_slept(&self) -> bool {
        self.longest_gap() > SHORTEST_SLEEP
    }

    fn longest_gap(&self) -> Duration {
        let mut beats = self.beats.lock();
        beats.beat(SystemTime::now());
        beats.longest_gap
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_longest_gap_is_kept_and_a_clock_set_back_is_none() {
        let at = |seconds| SystemTime::UNIX_EPOCH + Duration::from_secs(seconds);
        let mut beats = Beats { last: at(100), longest_gap: Duration::ZERO, stopped: false };
        for seconds in [101, 105, 106, 10, 11] {
            beats.beat(at(seconds));
        }
        assert_eq!(beats.longest_gap, Duration::from_secs(4));
    }
}
