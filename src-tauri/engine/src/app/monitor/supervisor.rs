//! The monitor's decisions: from the state and the time that it is given, what to probe and what to tell.
//! It launches nothing and waits for nothing, so a test can run it through days on a simulated clock.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use chrono::{DateTime, TimeDelta, Utc};

use super::MonitorOptions;
use super::entries::{Entries, is_readable};
use super::news;
use super::notices::{Notice, Notices};
use super::pace::Pace;
use super::programs::Programs;
use super::schedule::{LastProbe, Listed, Reason, Schedule};
use crate::engine::{Attention, CallPolicy, Engine, Health, ProbeOptions, Server, Status, Survey, Trigger};
use crate::stages::history::Settings;

/// How long a follower leaves the leader to announce a new server.
const LEADERS_HEAD_START: TimeDelta = TimeDelta::seconds(3);
/// When more servers than this change at once, they queue like any others.
const MOST_URGENT: usize = 2;
/// Results grow stale with no event to say so.
const DERIVE_ANYWAY_EVERY: TimeDelta = TimeDelta::minutes(1);

/// Which servers are this monitor's to probe.
pub(super) enum Duty {
    None,
    All,
    /// Those that the leading monitor does not see.
    AllBut(HashSet<String>),
}

/// Servers that run one command, and may share a probe.
pub(super) struct Batch {
    pub servers: Vec<Arc<Server>>,
    pub options: ProbeOptions,
}

/// What to do now.
#[derive(Default)]
pub(super) struct Turn {
    /// The ids whose running probes no longer fit.
    pub outdated: Vec<String>,
    pub batches: Vec<Batch>,
    pub notices: Vec<Notice>,
    /// The servers with a new result that no scheduled probe of this monitor made.
    pub probed_elsewhere: Vec<Arc<Server>>,
    pub looks_different: bool,
    /// An approval, a preference or a setting has changed since the survey.
    pub needs_survey: bool,
    pub next_due: Option<DateTime<Utc>>,
}

/// Its functions block.
pub(super) struct Supervisor {
    engine: Arc<Engine>,
    options: MonitorOptions,
    entries: Entries,
    programs: Programs,
    pub schedule: Schedule,
    notices: Notices,
    survey: Arc<Survey>,
    /// As they were at the survey.
    settings: Settings,
    /// By server id. They change only with a survey.
    listed: HashMap<String, Listed>,
    health: Option<Arc<Health>>,
    is_outdated: bool,
    needs_survey: bool,
    /// The ids of the scheduled probes that have ended since the state was derived.
    ended: HashSet<String>,
}

impl Supervisor {
    pub fn new(engine: Arc<Engine>, options: MonitorOptions) -> Self {
        let settings = engine.settings();
        Self {
            entries: Entries::default(),
            programs: Programs::default(),
            schedule: Schedule::new(pace(&options, &settings, false)),
            notices: Notices::default(),
            survey: Arc::default(),
            listed: HashMap::new(),
            health: None,
            is_outdated: true,
            needs_survey: false,
            ended: HashSet::new(),
            engine,
            options,
            settings,
        }
    }

    /// `settings` are those that the survey was made with. Gives the servers as they are to be shown.
    pub fn surveyed(&mut self, survey: Survey, settings: Settings, now: DateTime<Utc>) -> Arc<Survey> {
        self.survey = self.entries.follow(&self.engine, survey, now);
        let readable = self.survey.servers.iter().filter(|server| is_readable(server));
        self.listed = readable.map(|server| (server.id.clone(), listed(&self.engine, server))).collect();
        self.schedule.pace = pace(&self.options, &settings, self.schedule.pace.on_battery);
        self.settings = settings;
        self.store_changed();
        self.survey.clone()
    }

    pub fn store_changed(&mut self) {
        self.is_outdated = true;
    }

    pub fn scheduled_probe_ended(&mut self, id: &str, now: DateTime<Utc>) {
        self.schedule.ended(id, now);
        self.ended.insert(id.to_owned());
        self.store_changed();
    }

    pub fn turn(&mut self, duty: &Duty, now: DateTime<Utc>) -> Turn {
        let mut turn = Turn::default();
        let is_first = self.health.is_none();
        let mut health = match self.health.clone() {
            Some(health) if !self.is_outdated && !has_aged(&health, now) => health,
            _ => self.derive(now, &mut turn),
        };
        if is_first && self.options.probe_at_start && matches!(duty, Duty::All) {
            self.schedule.want_all(now);
        }
        // A running probe may itself be updating the package.
        let is_mine = |server: &Server| duty.covers(&server.id) && !self.schedule.is_running(&server.id);
        if self.programs.look(&self.engine, &health, now, is_mine) {
            health = self.derive(now, &mut turn);
        }
        // A survey may forbid what the last one allowed.
        turn.needs_survey = self.needs_survey;
        if !self.needs_survey && !health.settings.paused {
            turn.batches = self.take_due_batches(duty, now);
        }
        turn.notices = self.take_notices(&health.settings, now);
        turn.next_due = self.schedule.next_due(now);
        turn
    }

    fn derive(&mut self, now: DateTime<Utc>, turn: &mut Turn) -> Arc<Health> {
        let health = Arc::new(self.engine.health(&self.survey, now));
        let earlier = self.health.replace(health.clone());
        turn.looks_different = true;
        self.needs_survey =
            health.settings != self.settings || health.statuses.iter().any(|it| has_new_choices(&health, it));
        turn.probed_elsewhere.extend(self.probed_elsewhere(&health, earlier.as_deref()));

        let with_result = |status: &Status| {
            Some(Listed { last: last_probe(&health, status), ..self.listed.get(&status.server.id)?.clone() })
        };
        let servers = health.statuses.iter().filter_map(with_result).collect();
        turn.outdated.extend(self.schedule.update(servers, now));
        if !self.options.silent {
            self.notices.update(news::gather(&self.engine, &health), now);
        }
        self.ended.clear();
        self.is_outdated = false;
        health
    }

    fn probed_elsewhere(&self, health: &Health, earlier: Option<&Health>) -> Vec<Arc<Server>> {
        let known: HashSet<_> = earlier.iter().flat_map(|health| &health.statuses).filter_map(result_of).collect();
        let is_own = |id: &str| self.ended.contains(id) || self.schedule.is_running(id);
        let is_new = |status: &&Status| result_of(status).is_some_and(|it| !known.contains(&it) && !is_own(it.0));
        health.statuses.iter().filter(is_new).map(|status| status.server.clone()).collect()
    }

    fn take_due_batches(&mut self, duty: &Duty, now: DateTime<Utc>) -> Vec<Batch> {
        let is_mine =
            |id: &str, overdue| duty.covers(id) && (matches!(duty, Duty::All) || overdue > LEADERS_HEAD_START);
        let due: HashMap<String, Reason> = self.schedule.take_due(now, is_mine).into_iter().collect();
        let mut groups: Vec<Vec<Arc<Server>>> = Vec::new();
        for server in self.survey.servers.iter().filter(|server| due.contains_key(&server.id)) {
            match groups.iter_mut().find(|group| group[0].target().eq(server.target())) {
                Some(group) => group.push(server.clone()),
                None => groups.push(vec![server.clone()]),
            }
        }
        let are_few = groups.len() <= MOST_URGENT;
        let batch = |servers: Vec<Arc<Server>>| {
            let any = |reason| servers.iter().any(|server| due[&server.id] == reason);
            let options = ProbeOptions {
                trigger: if are_few && any(Reason::Changed) { Trigger::Edit } else { Trigger::Schedule },
                call: if any(Reason::Confirming) { CallPolicy::Confirming } else { CallPolicy::WhenDue },
                wait: self.options.wait,
                ..ProbeOptions::default()
            };
            Batch { servers, options }
        };
        groups.into_iter().map(batch).collect()
    }

    /// During a snooze or a pause the news keeps, and what still holds is told afterwards.
    fn take_notices(&mut self, settings: &Settings, now: DateTime<Utc>) -> Vec<Notice> {
        let is_held = settings.paused || settings.is_snoozed(now) || self.options.needs_consent && !settings.consented;
        let (told, untold) = match (settings.notifications, is_held) {
            (false, _) => (Vec::new(), self.notices.take_good()),
            (true, true) => (Vec::new(), Vec::new()),
            (true, false) => (self.notices.take_due(now, self.schedule.pace.interval), Vec::new()),
        };
        for news in told.iter().flatten().chain(&untold) {
            news::mark_told(&self.engine, news);
        }
        told.iter().map(|news| Notice::of(news, settings.language_on(&self.engine.machine))).collect()
    }
}

impl Duty {
    fn covers(&self, id: &str) -> bool {
        match self {
            Self::None => false,
            Self::All => true,
            Self::AllBut(leaders) => !leaders.contains(id),
        }
    }
}

fn pace(options: &MonitorOptions, settings: &Settings, on_battery: bool) -> Pace {
    let for_this_run = options.interval.and_then(|interval| TimeDelta::from_std(interval).ok());
    Pace {
        interval: for_this_run.unwrap_or_else(|| settings.probe_interval()),
        is_fixed: for_this_run.is_some() || settings.has_fixed_interval(),
        on_battery,
    }
}

fn has_aged(health: &Health, now: DateTime<Utc>) -> bool {
    let snooze_has_ended = health.settings.is_snoozed(health.at) && !health.settings.is_snoozed(now);
    snooze_has_ended || (now - health.at).abs() >= DERIVE_ANYWAY_EVERY
}

fn has_new_choices(health: &Health, status: &Status) -> bool {
    let (before, now) = (&status.server.record, health.record(status));
    now.approval != before.approval
        || now.preferences != before.preferences
        || now.schedule.collided != before.schedule.collided
        || now.schedule.waited_for_browser != before.schedule.waited_for_browser
}

fn result_of(status: &Status) -> Option<(&str, DateTime<Utc>)> {
    Some((&status.server.id, status.verdict.as_ref()?.at))
}

fn listed(engine: &Engine, server: &Server) -> Listed {
    let steps = server.check.as_ref().map(|check| (&check.steps, check.saved_at));
    let calls = (steps, engine.allowed(server, &[]));
    let Server { registration, plan, .. } = server;
    let judged_by = format!("{} {:?} {:?} {calls:?}", registration.entry, plan.limit, plan.tool_filter);
    Listed {
        id: server.id.clone(),
        edition: engine.digest([server.fingerprint.as_str(), &judged_by]),
        phase: u32::from_str_radix(&engine.digest(server.target())[..8], 16).unwrap_or_default(),
        scheduled: server.is_scheduled(),
        last: None,
    }
}

fn last_probe(health: &Health, status: &Status) -> Option<LastProbe> {
    let schedule = &health.record(status).schedule;
    Some(LastProbe {
        at: status.verdict.as_ref()?.at,
        failures: schedule.failures,
        healthy_since: schedule
            .healthy
            .as_ref()
            .map(|(since, _)| *since)
            .filter(|_| status.attention() != Attention::Broken),
        client_started: status.usage.last_good_start.max(status.usage.last_good_call()),
    })
}
