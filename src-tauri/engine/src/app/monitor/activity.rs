//! What each running probe is doing, for the window.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};

use parking_lot::{Mutex, MutexGuard};

use crate::app::report::Activity;

/// By round and server id, since a click and the schedule can both be after one server.
type Entries = HashMap<(u64, String), Activity>;

#[derive(Default)]
pub(super) struct Activities {
    entries: Mutex<Entries>,
    rounds: AtomicU64,
}

/// One round's entries. They go with it, so a probe that is cancelled leaves none behind.
pub(super) struct Round<'a> {
    activities: &'a Activities,
    number: u64,
}

impl Activities {
    pub fn begin<'a>(&self, ids: impl Iterator<Item = &'a str>) -> Round<'_> {
        let number = self.rounds.fetch_add(1, Ordering::Relaxed);
        self.entries().extend(ids.map(|id| ((number, id.to_owned()), Activity::Waiting)));
        Round { activities: self, number }
    }

    pub fn snapshot(&self) -> HashMap<String, Activity> {
        let mut furthest = HashMap::new();
        for ((_, id), activity) in self.entries().iter() {
            if *activity != Activity::Waiting || !furthest.contains_key(id) {
                furthest.insert(id.clone(), *activity);
            }
        }
        furthest
    }

    fn entries(&self) -> MutexGuard<'_, Entries> {
        self.entries.lock()
    }
}

impl Round<'_> {
    pub fn set(&self, id: &str, activity: Option<Activity>) {
        let key = (self.number, id.to_owned());
        match activity {
            Some(activity) => self.activities.entries().insert(key, activity),
            None => self.activities.entries().remove(&key),
        };
    }
}

impl Drop for Round<'_> {
    fn drop(&mut self) {
        self.activities.entries().retain(|(number, _), _| *number != self.number);
    }
}
