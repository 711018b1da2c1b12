//! When each server is next probed, which follows from the evidence that there is. Pure: the time is passed in.

use std::collections::HashMap;

use chrono::{DateTime, TimeDelta, Utc};

use super::pace::Pace;

const LONGEST_WAIT_TO_CONFIRM: TimeDelta = TimeDelta::seconds(60);
/// After a sleep, the network needs a moment.
const SETTLE_AFTER_SLEEP: TimeDelta = TimeDelta::seconds(30);
/// A server that vanishes is remembered this long, so that a half-written file hides no edit.
const REMEMBER_VANISHED: TimeDelta = TimeDelta::minutes(1);
/// A client's own starts put a probe off for no longer than this, since they show neither tools nor a call.
const LONGEST_TRUST_IN_CLIENT: TimeDelta = TimeDelta::hours(8);
/// A time further ahead than this is from before the clock was set back.
const CLOCK_SLACK: TimeDelta = TimeDelta::minutes(1);

/// A server as the files and the store now have it.
#[derive(Clone)]
pub(super) struct Listed {
    pub id: String,
    /// Changes with any edit of its entry.
    pub edition: String,
    /// Places it within the interval. The same for one command, so that its registrations share a probe.
    pub phase: u32,
    pub scheduled: bool,
    /// `None` if no result applies to it.
    pub last: Option<LastProbe>,
}

#[derive(Clone, Copy)]
pub(super) struct LastProbe {
    pub at: DateTime<Utc>,
    /// In a row.
    pub failures: u32,
    pub healthy_since: Option<DateTime<Utc>>,
    /// When its client last started it well.
    pub client_started: Option<DateTime<Utc>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Reason {
    Routine,
    Changed,
    /// Its last probe was the first to fail.
    Confirming,
}

struct Slot {
    server: Listed,
    vanished: Option<DateTime<Utc>>,
    /// Since when it has been waiting for a probe out of turn, and why.
    wanted: Option<(DateTime<Utc>, Reason)>,
    running: Option<Reason>,
    /// When the last scheduled probe ended, with a result or without.
    tried: Option<DateTime<Utc>>,
    /// The time of the result that has had its retry.
    retried: Option<DateTime<Utc>>,
}

pub(super) struct Schedule {
    pub pace: Pace,
    slots: HashMap<String, Slot>,
    listed_before: bool,
    woke: Option<DateTime<Utc>>,
}

impl Schedule {
    pub fn new(pace: Pace) -> Self {
        Self { pace, slots: HashMap::new(), listed_before: false, woke: None }
    }

    /// Takes in how the servers stand now. Returns the ids whose running probe no longer fits.
    pub fn update(&mut self, servers: Vec<Listed>, now: DateTime<Utc>) -> Vec<String> {
        let reason_if_new = if self.listed_before { Reason::Changed } else { Reason::Routine };
        let mut outdated = Vec::new();
        for slot in self.slots.values_mut() {
            slot.vanished.get_or_insert(now);
        }
        for server in servers {
            let id = server.id.clone();
            match self.slots.get_mut(&id) {
                Some(slot) => outdated.extend(slot.update(server, now).then_some(id)),
                None => {
                    let wanted = server.last.is_none().then_some((now, reason_if_new));
                    let slot = Slot { server, vanished: None, wanted, running: None, tried: None, retried: None };
                    self.slots.insert(id, slot);
                }
            }
        }
        self.slots.retain(|_, slot| slot.vanished.is_none_or(|since| now - since < REMEMBER_VANISHED));
        self.listed_before = true;
        outdated
    }

    /// Makes every server due, however fresh its result.
    pub fn want_all(&mut self, now: DateTime<Utc>) {
        for slot in self.slots.values_mut() {
            slot.wanted = Some((now, Reason::Routine));
        }
    }

    /// The servers to probe now, among those that `mine` accepts for how long they have been due.
    pub fn take_due(&mut self, now: DateTime<Utc>, mine: impl Fn(&str, TimeDelta) -> bool) -> Vec<(String, Reason)> {
        if self.woke.is_some_and(|at| (now - at).abs() < SETTLE_AFTER_SLEEP.min(self.pace.interval)) {
            return Vec::new();
        }
        let mut taken = Vec::new();
        for (id, slot) in self.slots.iter_mut().filter(|(_, slot)| slot.is_waiting()) {
            let (due, reason) = slot.due(self.pace, now);
            if due <= now && mine(id, now - due) {
                (slot.running, slot.wanted) = (Some(reason), None);
                slot.retried = slot.last_at();
                taken.push((id.clone(), reason));
            }
        }
        taken
    }

    /// The next moment after `now` at which something falls due.
    pub fn next_due(&self, now: DateTime<Utc>) -> Option<DateTime<Utc>> {
        let waiting = self.slots.values().filter(|slot| slot.is_waiting());
        waiting.map(|slot| slot.due(self.pace, now).0).filter(|due| *due > now).min()
    }

    pub fn is_running(&self, id: &str) -> bool {
        self.slots.get(id).is_some_and(|slot| slot.running.is_some())
    }

    /// A scheduled probe has ended.
    pub fn ended(&mut self, id: &str, now: DateTime<Utc>) {
        if let Some(slot) = self.slots.get_mut(id) {
            (slot.running, slot.tried) = (None, Some(now));
        }
    }

    /// A scheduled probe was cancelled, so it is still due.
    pub fn cancelled(&mut self, id: &str, now: DateTime<Utc>) {
        if let Some(slot) = self.slots.get_mut(id) {
            let reason = slot.running.take();
            slot.wanted = slot.wanted.or(reason.map(|reason| (now, reason)));
        }
    }

    pub fn woke(&mut self, now: DateTime<Utc>) {
        self.woke = Some(now);
    }
}

impl Slot {
    /// Gives whether a running probe no longer fits.
    fn update(&mut self, server: Listed, now: DateTime<Utc>) -> bool {
        let result_before = self.last_at();
        let was_edited = self.server.edition != server.edition;
        (self.server, self.vanished) = (server, None);

        let has_lost_result = result_before.is_some() && self.last_at().is_none();
        let has_new_result = self.last_at().is_some() && self.last_at() != result_before;
        if has_new_result && self.running.is_none() {
            self.wanted = None;
        } else if was_edited || has_lost_result {
            self.wanted = Some((now, Reason::Changed));
        }
        self.running.is_some() && (was_edited || has_lost_result || !self.server.scheduled)
    }

    fn last_at(&self) -> Option<DateTime<Utc>> {
        self.server.last.map(|last| last.at)
    }

    fn is_waiting(&self) -> bool {
        self.server.scheduled && self.running.is_none() && self.vanished.is_none()
    }

    fn due(&self, pace: Pace, now: DateTime<Utc>) -> (DateTime<Utc>, Reason) {
        if let Some((since, reason)) = self.wanted {
            return (since.min(now), reason);
        }
        let is_past = |at: &DateTime<Utc>| *at <= now + CLOCK_SLACK;
        let Some(probed) = [self.last_at(), self.tried].into_iter().flatten().filter(is_past).max() else {
            return (now, Reason::Routine);
        };
        let (since, healthy_for) = match self.server.last {
            Some(last) if last.failures == 1 && self.retried != Some(last.at) => {
                return (probed + LONGEST_WAIT_TO_CONFIRM.min(pace.interval), Reason::Confirming);
            }
            Some(LastProbe { at, healthy_since: Some(healthy_since), client_started, .. }) if !pace.is_fixed => {
                let started = client_started.filter(is_past).map(|started| started.min(at + LONGEST_TRUST_IN_CLIENT));
                (probed.max(started.unwrap_or(probed)), at - healthy_since)
            }
            _ => (probed, TimeDelta::zero()),
        };
        (next_turn(since, self.server.phase, pace.interval_after(healthy_for)), Reason::Routine)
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

    const FIXED: Pace = Pace { interval: TimeDelta::minutes(15), is_fixed: true, on_battery: false };

    fn at(seconds: i64) -> DateTime<Utc> {
        DateTime::UNIX_EPOCH + TimeDelta::days(20_000) + TimeDelta::seconds(seconds)
    }

    fn listed(id: &str, edition: &str, phase_s: u32) -> Listed {
        Listed { id: id.into(), edition: edition.into(), phase: phase_s * 1000, scheduled: true, last: None }
    }

    fn probed(at: DateTime<Utc>, failures: u32) -> Option<LastProbe> {
        Some(LastProbe { at, failures, healthy_since: None, client_started: None })
    }

    fn with(servers: Vec<Listed>) -> Schedule {
        let mut schedule = Schedule::new(FIXED);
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
                schedule.ended(&id, at(second));
                schedule.slots.get_mut(&id).unwrap().server.last = probed(at(second), failures(second));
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
    fn a_retry_that_is_passed_over_waits_for_the_routine_turn() {
        let mut schedule = with(vec![Listed { last: probed(at(0), 1), ..listed("a", "1", 0) }]);
        assert_eq!(schedule.take_due(at(60), |_, _| true), [("a".into(), Reason::Confirming)]);
        schedule.ended("a", at(60));
        assert_eq!(schedule.next_due(at(60)), Some(at(900)));
    }

    #[test]
    fn a_restart_does_not_probe_what_is_fresh() {
        let mut schedule = with(vec![Listed { last: probed(at(-100), 0), ..listed("a", "1", 800) }]);
        assert_eq!(simulate(&mut schedule, 0..900, |_| 0), ["a@800"]);
    }

    #[test]
    fn an_edit_is_probed_at_once_and_a_rewrite_is_not() {
        let fresh = |id, edition| Listed { last: probed(at(0), 0), ..listed(id, edition, 0) };
        let mut schedule = with(vec![fresh("a", "1"), fresh("b", "1")]);
        schedule.update(vec![], at(10));
        schedule.update(vec![fresh("a", "1"), fresh("b", "2")], at(11));
        assert_eq!(schedule.take_due(at(11), |_, _| true), [("b".into(), Reason::Changed)]);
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
        assert_eq!(simulate(&mut schedule, -90_000..-89_000, |_| 0), ["a@-90000", "a@-89100"]);
    }

    #[test]
    fn the_clients_good_start_puts_off_a_healthy_servers_probe_but_not_for_ever() {
        let next_after_a_start_at = |hour: i64| {
            let last = LastProbe {
                at: at(0),
                failures: 0,
                healthy_since: Some(at(-86_400)),
                client_started: Some(at(hour * 3600)),
            };
            let mut schedule = with(vec![Listed { last: Some(last), ..listed("a", "1", 0) }]);
            schedule.pace.is_fixed = false;
            (schedule.slots["a"].due(schedule.pace, at(hour.max(0) * 3600)).0 - at(0)).num_hours()
        };
        assert_eq!([-1, 2, 6, 20].map(next_after_a_start_at), [2, 4, 8, 10]);
    }
}
