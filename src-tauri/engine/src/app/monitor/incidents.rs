//! Which failures and recoveries the user is told of, and when. Pure: the time is passed in.

use std::collections::BTreeMap;

use chrono::{DateTime, TimeDelta, Utc};

use crate::model::i18n::Language;

/// A failure counts once a retry has confirmed it.
const FAILURES_TO_OPEN: u32 = 2;
/// Servers that fail together are confirmed within moments of each other.
const GATHER: TimeDelta = TimeDelta::seconds(10);
/// Staggered probes find one outage's victims one by one, so after a notice the next of its kind wait.
const QUIET: TimeDelta = TimeDelta::minutes(10);
const MOST_NAMED: usize = 5;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Notice {
    pub title: String,
    pub body: String,
    /// The id, when it is about one server.
    pub server: Option<String>,
}

/// A server, just after a probe.
pub(super) struct Report {
    pub id: String,
    pub name: String,
    pub summary: String,
    pub failures: u32,
    /// Seen working, which is more than not failing.
    pub works: bool,
    /// The user has been told of its present failure.
    pub notified: bool,
}

/// What to tell, and the ids whose incidents that opens and closes.
#[derive(Debug, Default)]
pub(super) struct Telling {
    pub notices: Vec<Notice>,
    pub opened: Vec<String>,
    pub closed: Vec<String>,
}

#[derive(Default)]
pub(super) struct Incidents {
    failing: Queue,
    recovered: Queue,
}

/// The servers that wait for one kind of notice.
#[derive(Default)]
struct Queue {
    reports: BTreeMap<String, Report>,
    waiting_since: Option<DateTime<Utc>>,
    last_told: Option<DateTime<Utc>>,
}

impl Incidents {
    pub fn observe(&mut self, report: Report, now: DateTime<Utc>) {
        let id = report.id.clone();
        let (failing, recovered) = match (report.notified, report.failures) {
            (false, FAILURES_TO_OPEN..) => (Some(report), None),
            (true, 0) if report.works => (None, Some(report)),
            _ => (None, None),
        };
        self.failing.set(&id, failing, now);
        self.recovered.set(&id, recovered, now);
    }

    /// While `muted`, failures are not marked as told, so one that lasts is told afterwards.
    /// A short probe `interval` shortens the waits.
    pub fn take(&mut self, now: DateTime<Utc>, interval: TimeDelta, muted: bool, language: Language) -> Telling {
        let [failing, recovered] =
            [&mut self.failing, &mut self.recovered].map(|queue| queue.take(now, interval, muted));
        let closed = recovered.keys().cloned().collect();
        if muted {
            return Telling { closed, ..Telling::default() };
        }
        let notices = [notice("failing", &failing, language), notice("recovered", &recovered, language)];
        Telling { notices: notices.into_iter().flatten().collect(), opened: failing.into_keys().collect(), closed }
    }
}

impl Queue {
    fn set(&mut self, id: &str, report: Option<Report>, now: DateTime<Utc>) {
        self.reports.remove(id);
        self.reports.extend(report.map(|report| (id.to_owned(), report)));
        self.waiting_since = self.waiting_since.or(Some(now)).filter(|_| !self.reports.is_empty());
    }

    /// Nothing, until it is time to tell.
    fn take(&mut self, now: DateTime<Utc>, interval: TimeDelta, muted: bool) -> BTreeMap<String, Report> {
        let gathered = self.waiting_since.is_some_and(|since| (now - since).abs() >= GATHER.min(interval));
        let quiet = self.last_told.is_some_and(|told| (now - told).abs() < QUIET.min(interval));
        if !gathered || quiet {
            return BTreeMap::new();
        }
        self.waiting_since = None;
        self.last_told = if muted { self.last_told } else { Some(now) };
        std::mem::take(&mut self.reports)
    }
}

fn notice(kind: &str, reports: &BTreeMap<String, Report>, language: Language) -> Option<Notice> {
    let first = reports.values().next()?;
    let title = language.format(&format!("notice-{kind}"), &[("count", &reports.len()), ("name", &first.name)]);
    if reports.len() == 1 {
        return Some(Notice { title, body: first.summary.replace('`', ""), server: Some(first.id.clone()) });
    }
    let names = reports.values().take(MOST_NAMED).map(|report| report.name.as_str());
    let names: Vec<_> = names.chain((reports.len() > MOST_NAMED).then_some("…")).collect();
    Some(Notice { title, body: names.join(", "), server: None })
}

#[cfg(test)]
mod tests {
    use std::collections::{HashMap, HashSet};

    use super::*;

    /// Plays probes, each `(second, id, passed)`, and gives each notice as `second: title`.
    fn play(probes: &[(i64, &str, bool)], muted_until: i64) -> Vec<String> {
        let (mut incidents, mut failures, mut notified) = (Incidents::default(), HashMap::new(), HashSet::new());
        let mut told = Vec::new();
        for second in 0..4000 {
            let now = DateTime::UNIX_EPOCH + TimeDelta::seconds(second);
            for &(_, id, works) in probes.iter().filter(|probe| probe.0 == second) {
                let count = failures.entry(id).or_insert(0);
                *count = if works { 0 } else { *count + 1 };
                let (id, name, notified) = (id.to_owned(), id.to_owned(), notified.contains(id));
                incidents.observe(Report { id, name, summary: String::new(), failures: *count, works, notified }, now);
            }
            let telling = incidents.take(now, TimeDelta::minutes(15), second < muted_until, Language::English);
            notified.extend(telling.opened);
            notified.retain(|id| !telling.closed.contains(id));
            told.extend(telling.notices.iter().map(|notice| format!("{second}: {}", notice.title)));
        }
        told
    }

    #[test]
    fn a_failure_that_the_retry_does_not_confirm_is_never_told() {
        assert_eq!(play(&[(0, "a", false), (60, "a", true), (900, "a", false), (960, "a", true)], 0), [""; 0]);
    }

    #[test]
    fn an_incident_is_told_once_and_so_is_its_end() {
        let probes = [(0, "a", false), (60, "a", false), (900, "a", false), (1800, "a", true), (2700, "a", true)];
        assert_eq!(play(&probes, 0), ["70: a is failing", "1810: a works again"]);
    }

    #[test]
    fn a_quick_cure_is_told_without_waiting() {
        let probes = [(0, "a", false), (60, "a", false), (120, "a", true)];
        assert_eq!(play(&probes, 0), ["70: a is failing", "130: a works again"]);
    }

    #[test]
    fn servers_that_fail_together_are_told_together() {
        let probes = [(0, "a", false), (1, "b", false), (60, "a", false), (63, "b", false)];
        assert_eq!(play(&probes, 0), ["70: 2 MCP servers are failing"]);
    }

    #[test]
    fn an_outage_found_turn_by_turn_gives_two_notices_not_four() {
        let turns = [(0, "a"), (100, "b"), (200, "c"), (300, "d")];
        let probes: Vec<_> =
            turns.iter().flat_map(|&(second, id)| [(second, id, false), (second + 60, id, false)]).collect();
        assert_eq!(play(&probes, 0), ["70: a is failing", "670: 3 MCP servers are failing"]);
    }

    #[test]
    fn a_snooze_hides_a_passing_failure_and_delays_a_lasting_one() {
        let probes = [
            (0, "a", false),
            (0, "b", false),
            (60, "a", false),
            (60, "b", false),
            (900, "a", true),
            (1800, "b", false),
        ];
        assert_eq!(play(&probes, 1000), ["1810: b is failing"]);
    }
}
