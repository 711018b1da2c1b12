//! Notices that the machine slept during a probe, whose timings then mean nothing.

use std::time::{Duration, SystemTime};

const BEAT: Duration = Duration::from_secs(1);
const LONGEST_PAUSE: Duration = Duration::from_secs(6);

/// `None` if the machine slept. Systems disagree on whether their steady clock runs during a sleep, so this
/// looks for a gap in the wall clock between beats.
pub(super) async fn unless_slept<T>(work: impl Future<Output = T>) -> Option<T> {
    watched(work, SystemTime::now).await
}

async fn watched<T>(work: impl Future<Output = T>, wall_clock: impl Fn() -> SystemTime) -> Option<T> {
    let mut work = std::pin::pin!(work);
    loop {
        let before = wall_clock();
        let finished = tokio::time::timeout(BEAT, &mut work).await;
        if wall_clock().duration_since(before).is_ok_and(|gap| gap > LONGEST_PAUSE) {
            return None;
        }
        if let Ok(result) = finished {
            return Some(result);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    #[tokio::test]
    async fn a_result_that_spans_a_sleep_is_discarded() {
        for (asleep_s, wanted) in [(0, Some("answer")), (600, None)] {
            let clock = Cell::new(SystemTime::UNIX_EPOCH);
            let work = async {
                clock.set(clock.get() + Duration::from_secs(asleep_s));
                "answer"
            };
            assert_eq!(watched(work, || clock.get()).await, wanted);
        }
    }
}
