//! When each server is next probed. Pure: the time is passed in.

use std::collections::HashMap;

use chrono::{DateTime, TimeDelta, Utc};

const LONGEST_WAIT_TO_CONFIRM: TimeDelta = TimeDelta::seconds(60);
/// After a sleep, the network needs a moment.
const SETTLE_AFTER_SLEEP: TimeDelta = TimeDelta::seconds(30);
/// A server that vanishes is remembered this long, so that a half-written file launches nothing.
const REMEMBER_VANISHED: TimeDelta = TimeDelta::hours(1);

/// A server as the files now have it.
pub(super) struct Listed {
    pub id: String,
    /// Changes with any edit of its entry.
    pub edition: String,
    /// Places it within the interval. The same for one command, so that its registrations share a probe.
    pub phase: u32,
    pub scheduled: bool,
    /// Of the present launch.
    pub last_probed: Option<DateTime<Utc>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Reason {
    Routine,
    Edited,
    /// Its last probe was the first to fail.
    Confirming,
}

struct Slot {
    edition: String,
    phase: u32,
    scheduled: bool,
    vanished: Option<DateTime<Utc>>,
    due: DateTime<Utc>,
    reason: Reason,
    running: bool,
}

pub(super) struct Schedule {
    interval: TimeDelta,
    slots: HashMap<String, Slot>,
    listed_before: bool,
}

impl Schedule {
    pub fn new(interval: TimeDelta) -> Self {
        Self { interval, slots: HashMap::new(), listed_before: false }
    }

    pub fn set_interval(&mut self, interval: TimeDelta, now: DateTime<Utc>) {
        if std::mem::replace(&mut self.interval, interval) != interval {
            for slot in self.slots.values_mut().filter(|slot| slot.reason == Reason::Routine && slot.due > now) {
                slot.due = next_turn(now, slot.phase, interval);
            }
        }
    }

    /// Takes in what the files say now. Returns the ids whose running probe no longer fits.
    pub fn update(&mut self, servers: Vec<Listed>, now: DateTime<Utc>) -> Vec<String> {
        let mut outdated = Vec::new();
        for slot in self.slots.values_mut() {
            slot.vanished.get_or_insert(now);
        }
        for Listed { id, edition, phase, scheduled, last_probed } in servers {
            let (due, reason) = match (self.slots.get_mut(&id), last_probed) {
                (Some(slot), _) if slot.edition == edition => {
                    (slot.vanished, slot.scheduled) = (None, scheduled);
                    outdated.extend((slot.running && !scheduled).then_some(id));
                    continue;
                }
                (Some(slot), _) => {
                    outdated.extend(slot.running.then(|| id.clone()));
                    (now, Reason::Edited)
                }
                (None, Some(at)) => (next_turn(at.min(now), phase, self.interval), Reason::Routine),
                (None, None) => (now, if self.listed_before { Reason::Edited } else { Reason::Routine }),
            };
            self.slots.insert(id, Slot { edition, phase, scheduled, vanished: None, due, reason, running: false });
        }
        self.slots.retain(|_, slot| slot.vanished.is_none_or(|since| now - since < REMEMBER_VANISHED));
        self.listed_before = true;
        outdated
    }

    /// The servers to probe now, among those that `mine` accepts for how long they have been due.
    pub fn take_due(&mut self, now: DateTime<Utc>, mine: impl Fn(&str, TimeDelta) -> bool) -> Vec<(String, Reason)> {
        let furthest = now + self.interval * 2;
        let mut taken = Vec::new();
        for (id, slot) in self.slots.iter_mut().filter(|(_, slot)| slot.is_waiting()) {
            // The clock was set back.
            if slot.due > furthest {
                slot.due = next_turn(now, slot.phase, self.interval);
            }
            if slot.due <= now && mine(id, now - slot.due) {
                slot.running = true;
                taken.push((id.clone(), slot.reason));
            }
        }
        taken
    }

    /// The next moment after `now` at which something falls due.
    pub fn next_due(&self, now: DateTime<Utc>) -> Option<DateTime<Utc>> {
        self.slots.values().filter(|slot| slot.is_waiting() && slot.due > now).map(|slot| slot.due).min()
    }

    /// A probe has ended, whoever made it, with this many failures in a row.
    pub fn probed(&mut self, id: &str, failures: u32, now: DateTime<Utc>) {
        let Some(slot) = self.slots.get_mut(id) else { return };
        slot.running = false;
        (slot.due, slot.reason) = match failures {
            1 => (now + LONGEST_WAIT_TO_CONFIRM.min(self.interval), Reason::Confirming),
            _ => (next_turn(now, slot.phase, self.interval), Reason::Routine),
        };
    }

    /// A probe was cancelled, so it is still due.
    pub fn cancelled(&mut self, id: &str) {
        self.slots.get_mut(id).into_iter().for_each(|slot| slot.running = false);
    }

    pub fn woke(&mut self, now: DateTime<Utc>) {
        let settled = now + SETTLE_AFTER_SLEEP.min(self.interval);
        self.slots.values_mut().for_each(|slot| slot.due = slot.due.max(settled));
    }
}

impl Slot {
    fn is_waiting(&self) -> bool {
        self.scheduled && !self.running && self.vanished.is_none()
    }
}

/// The first moment of this phase that is at least half an interval after `last`.
fn next_turn(last: DateTime<Utc>, phase: u32, interval: TimeDelta) -> DateTime<Utc> {
    let earliest = last + interval / 2;
    let period = interval.num_milliseconds().max(1);
    earliest + TimeDelta::milliseconds((i64::from(phase) - earliest.timestamp_millis()).rem_euclid(period))
}

#[cfg(test)]
mod tests {
    use super::*;

    const QUARTER: TimeDelta = TimeDelta::minutes(15);

    fn at(seconds: i64) -> DateTime<Utc> {
        DateTime::UNIX_EPOCH + TimeDelta::days(20_000) + TimeDelta::seconds(seconds)
    }

    fn listed(id: &str, edition: &str, phase_s: u32) -> Listed {
        Listed { id: id.into(), edition: edition.into(), phase: phase_s * 1000, scheduled: true, last_probed: None }
    }

    fn with(servers: Vec<Listed>) -> Schedule {
        let mut schedule = Schedule::new(QUARTER);
        schedule.update(servers, at(0));
        schedule
    }

    /// Each probe as `id@second`, on a clock that advances by the second.
    fn simulate(schedule: &mut Schedule, seconds: std::ops::Range<i64>, failures: impl Fn(i64) -> u32) -> Vec<String> {
        let mut probes = Vec::new();
        for second in seconds {
            let mut due = schedule.take_due(at(second), |_, _| true);
            due.sort_by(|a, b| a.0.cmp(&b.0));
            for (id, _) in due {
                schedule.probed(&id, failures(second), at(second));
                probes.push(format!("{id}@{second}"));
            }
        }
        probes
    }

    #[test]
    fn servers_start_together_and_then_each_keeps_its_own_turn() {
        let mut schedule = with(vec![listed("a", "1", 500), listed("b", "1", 200)]);
        assert_eq!(simulate(&mut schedule, 0..2100, |_| 0), ["a@0", "b@0", "a@500", "b@1100", "a@1400", "b@2000"]);
    }

    #[test]
    fn a_first_failure_is_retried_once_after_a_minute() {
        let mut schedule = with(vec![listed("a", "1", 0)]);
        assert_eq!(
            simulate(&mut schedule, 0..1000, |second| if second == 0 { 1 } else { 2 }),
            ["a@0", "a@60", "a@900"]
        );
    }

    #[test]
    fn a_restart_does_not_probe_what_is_fresh() {
        let mut schedule = with(vec![Listed { last_probed: Some(at(-100)), ..listed("a", "1", 800) }]);
        assert_eq!(simulate(&mut schedule, 0..900, |_| 0), ["a@800"]);
    }

    #[test]
    fn an_edit_is_probed_at_once_and_a_rewrite_is_not() {
        let mut schedule = with(vec![listed("a", "1", 0), listed("b", "1", 0)]);
        simulate(&mut schedule, 0..1, |_| 0);
        schedule.update(vec![], at(10));
        schedule.update(vec![listed("a", "1", 0), listed("b", "2", 0)], at(11));
        assert_eq!(schedule.take_due(at(11), |_, _| true), [("b".into(), Reason::Edited)]);
    }

    #[test]
    fn a_running_probe_is_not_doubled_and_is_outdated_by_an_edit() {
        let mut schedule = with(vec![listed("a", "1", 0)]);
        assert_eq!(schedule.take_due(at(0), |_, _| true).len(), 1);
        assert_eq!(schedule.take_due(at(5000), |_, _| true), []);
        assert_eq!(schedule.update(vec![listed("a", "2", 0)], at(5000)), ["a"]);
    }

    #[test]
    fn a_manual_or_removed_server_is_never_due() {
        let mut schedule = with(vec![listed("gone", "1", 0)]);
        schedule.update(vec![Listed { scheduled: false, ..listed("manual", "1", 0) }], at(0));
        assert_eq!(simulate(&mut schedule, 0..2000, |_| 0), [""; 0]);
    }

    #[test]
    fn a_long_sleep_costs_one_probe_after_a_pause() {
        let mut schedule = with(vec![listed("a", "1", 0)]);
        simulate(&mut schedule, 0..1, |_| 0);
        schedule.woke(at(90_000));
        assert_eq!(simulate(&mut schedule, 90_000..90_800, |_| 0), ["a@90030"]);
    }

    #[test]
    fn a_clock_set_back_does_not_stop_the_probes() {
        let mut schedule = with(vec![listed("a", "1", 0)]);
        simulate(&mut schedule, 0..1, |_| 0);
        assert_eq!(simulate(&mut schedule, -90_000..-89_000, |_| 0), ["a@-89100"]);
    }
}
