//! The monitor's loop: joins the files, the store and the clock to the schedule and the incidents.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use chrono::{DateTime, TimeDelta, Utc};
use tokio::sync::mpsc::UnboundedReceiver;
use tokio::task::{AbortHandle, JoinSet};
use tokio::time::Instant;

use super::incidents::{Incidents, Report};
use super::lease::Lease;
use super::schedule::{Listed, Reason, Schedule};
use super::watcher::Watcher;
use super::{Event, Monitor, MonitorOptions, Request, Role};
use crate::engine::{CallPolicy, Engine, Hold, Occasion, Outcome, ProbeOptions, Server, Status, blocking};
use crate::history::Settings;
use crate::model::Code;
use crate::redact::printable;
use crate::report::summary;

/// How often the store and the lease are looked at.
const TICK: Duration = Duration::from_secs(1);
/// A save is often several writes.
const SETTLE: Duration = Duration::from_millis(150);
/// A huge file that is rewritten all the time is read no more often than this allows.
const LONGEST_SETTLE: Duration = Duration::from_millis(1200);
const HOUSEKEEPING_EVERY: Duration = Duration::from_secs(3600);
/// A gap this long between two turns of the loop means that the machine slept.
const SLEEP: TimeDelta = TimeDelta::seconds(20);
/// How long a follower leaves the leader to announce a new server.
const LEADERS_HEAD_START: TimeDelta = TimeDelta::seconds(3);
/// When more servers than this change at once, they queue like any others.
const MOST_URGENT: usize = 2;

pub(super) struct Driver {
    monitor: Monitor,
    options: MonitorOptions,
    settings: Settings,
    role: Option<Role>,
    lease: Lease,
    schedule: Schedule,
    incidents: Incidents,
    watcher: Watcher,
    tasks: JoinSet<()>,
    /// The scheduled probes under way, each with the ids that it answers for.
    running: Vec<(Vec<String>, AbortHandle)>,
    /// The time of each server's latest result that has been dealt with.
    seen: HashMap<String, DateTime<Utc>>,
    store_version: Option<i64>,
    survey_at: Instant,
    look_at: Instant,
    settle: Duration,
}

impl Driver {
    pub fn new(monitor: Monitor, options: MonitorOptions) -> Self {
        let settings = monitor.engine().settings();
        Self {
            lease: Lease::new(&monitor.engine().machine.data_dir),
            schedule: Schedule::new(settings.probe_interval()),
            incidents: Incidents::default(),
            watcher: Watcher::new(),
            tasks: JoinSet::new(),
            running: Vec::new(),
            seen: HashMap::new(),
            store_version: None,
            survey_at: Instant::now(),
            look_at: Instant::now(),
            settle: SETTLE,
            role: None,
            monitor,
            options,
            settings,
        }
    }

    pub async fn run(mut self, mut requests: UnboundedReceiver<Request>) {
        let stirred = self.watcher.stirred();
        let mut last_turn = Utc::now();
        loop {
            let now = Utc::now();
            if now - std::mem::replace(&mut last_turn, now) > SLEEP {
                self.schedule.woke(now);
            }
            self.claim_role();
            if Instant::now() >= self.survey_at || self.files_changed_unseen() {
                self.survey().await;
            }
            self.take_in_foreign_changes();
            // A survey that is due may forbid what the last one allowed.
            if Instant::now() < self.survey_at {
                self.start_due_probes();
            }
            self.tell_incidents();
            let next_turn = self.next_turn();
            tokio::select! {
                Some(request) = requests.recv() => self.handle(request).await,
                () = stirred.notified() => self.survey_soon(),
                Some(_) = self.tasks.join_next() => self.running.retain(|(_, task)| !task.is_finished()),
                () = tokio::time::sleep_until(next_turn) => {}
            }
        }
    }

    fn engine(&self) -> &Arc<Engine> {
        self.monitor.engine()
    }

    fn interval(&self) -> TimeDelta {
        let chosen = self.options.interval.and_then(|interval| TimeDelta::from_std(interval).ok());
        chosen.unwrap_or_else(|| self.settings.probe_interval())
    }

    fn next_turn(&self) -> Instant {
        let now = Utc::now();
        let until_due = self.schedule.next_due(now).and_then(|due| (due - now).to_std().ok());
        self.survey_at.min(Instant::now() + until_due.map_or(TICK, |wait| wait.min(TICK)))
    }

    async fn handle(&mut self, request: Request) {
        match request {
            Request::Refresh(done) => {
                self.survey().await;
                done.send(()).ok();
            }
            Request::ProbeAll => drop(self.tasks.spawn(self.monitor.clone().sweep())),
            Request::Finished(server, outcome) => self.finished(server, outcome),
        }
    }

    fn claim_role(&mut self) {
        let role = if self.options.needs_consent && !self.settings.consented {
            self.lease.release();
            None
        } else {
            Some(self.lease.claim())
        };
        if std::mem::replace(&mut self.role, role) != role {
            self.survey_at = Instant::now();
            role.into_iter().for_each(|role| self.monitor.tell(Event::Role(role)));
        }
    }

    fn survey_soon(&mut self) {
        self.survey_at = self.survey_at.min(Instant::now() + self.settle);
    }

    fn files_changed_unseen(&mut self) -> bool {
        let now = Instant::now();
        let time_to_look = now >= self.look_at + self.watcher.look_every();
        if time_to_look {
            self.look_at = now;
        }
        time_to_look && self.watcher.missed_a_change()
    }

    async fn survey(&mut self) {
        let (engine, query, began) = (self.engine().clone(), self.options.query.clone(), Instant::now());
        let survey = blocking(move || {
            engine.reload_recipes();
            engine.tidy();
            Arc::new(engine.survey(&query))
        })
        .await;
        self.settle = (began.elapsed() * 3).clamp(SETTLE, LONGEST_SETTLE);
        self.survey_at = Instant::now() + HOUSEKEEPING_EVERY;
        let own_recipes = crate::recipes::users_file(&self.engine().machine);
        if self.watcher.follow(&[&survey.looked[..], &[own_recipes]].concat()) {
            self.survey_soon();
        }

        let (now, first) = (Utc::now(), self.monitor.surveyed().is_none());
        self.settings = self.engine().settings();
        self.schedule.set_interval(self.interval(), now);
        let fresh_start = first && self.options.probe_at_start && self.role == Some(Role::Leading);
        // What a client rejects may be half a file, and tells nothing about the entry.
        let readable = survey.servers.iter().filter(|server| server.hold != Some(Hold::Rejected));
        let listed = readable.map(|server| self.listed(server, fresh_start)).collect();
        for id in self.schedule.update(listed, now) {
            self.cancel(&id);
        }
        if self.role == Some(Role::Leading) {
            self.lease.announce(
                survey.servers.iter().filter(|server| server.is_scheduled()).map(|server| server.id.clone()).collect(),
            );
        }
        self.seen.retain(|id, _| survey.by_id(id).is_some());
        self.monitor.publish(survey);
        self.monitor.tell(Event::Changed);
    }

    fn listed(&mut self, server: &Server, fresh_start: bool) -> Listed {
        let engine = self.engine().clone();
        let key = engine.store.key();
        let latest = engine.store.latest_probe(&server.id).ok().flatten();
        let last_probed =
            latest.filter(|latest| latest.fingerprint == server.fingerprint).map(|latest| latest.verdict.at);
        if let (Some(at), true) = (last_probed, self.role != Some(Role::Following)) {
            self.seen.entry(server.id.clone()).or_insert(at);
        }
        let judged_by = format!("{} {:?} {:?}", server.registration.entry, server.plan.limit, server.check);
        Listed {
            id: server.id.clone(),
            edition: key.digest([server.fingerprint.as_str(), &judged_by]),
            phase: u32::from_str_radix(&key.digest(server.target())[..8], 16).unwrap_or_default(),
            scheduled: server.is_scheduled(),
            last_probed: last_probed.filter(|_| !fresh_start),
        }
    }

    fn cancel(&mut self, id: &str) {
        for (ids, task) in self.running.extract_if(.., |(ids, _)| ids.iter().any(|each| each == id)) {
            task.abort();
            ids.iter().for_each(|id| self.schedule.cancelled(id));
        }
    }

    /// Another process may have probed, approved or changed a setting.
    fn take_in_foreign_changes(&mut self) {
        let version = self.engine().store.foreign_version().ok();
        if std::mem::replace(&mut self.store_version, version) == version {
            return;
        }
        if self.engine().settings() != self.settings {
            self.survey_at = Instant::now();
        }
        for server in &self.monitor.survey().servers {
            self.notice_new_choices(server);
            let at = self.engine().status(server).verdict.map(|verdict| verdict.at);
            if at.is_some() && self.seen.get(&server.id) != at.as_ref() {
                let status = self.engine().detailed_status(server);
                self.learn(&status);
                if self.role == Some(Role::Following) {
                    self.monitor.tell(Event::Probed(Box::new(status)));
                }
            }
        }
        self.monitor.tell(Event::Changed);
    }

    fn notice_new_choices(&mut self, server: &Server) {
        let (Ok(now), before) = (self.engine().store.record(&server.id), &server.record) else { return };
        if (&now.approval, &now.preferences, now.ledger.collided)
            != (&before.approval, &before.preferences, before.ledger.collided)
        {
            self.survey_at = Instant::now();
        }
    }

    fn start_due_probes(&mut self) {
        let covered = match self.role {
            Some(Role::Leading) if !self.settings.paused => None,
            Some(Role::Following) if !self.settings.paused => Some(std::cell::LazyCell::new(|| self.lease.covered())),
            _ => return,
        };
        let mine = |id: &str, overdue| {
            covered.as_ref().is_none_or(|covered| overdue > LEADERS_HEAD_START && !HashSet::contains(covered, id))
        };
        let due: HashMap<String, Reason> = self.schedule.take_due(Utc::now(), mine).into_iter().collect();
        if due.is_empty() {
            return;
        }
        let survey = self.monitor.survey();
        let mut batches: Vec<Vec<Arc<Server>>> = Vec::new();
        for server in survey.servers.iter().filter(|server| due.contains_key(&server.id)) {
            match batches.iter_mut().find(|batch| batch[0].target().eq(server.target())) {
                Some(batch) => batch.push(server.clone()),
                None => batches.push(vec![server.clone()]),
            }
        }
        let few = batches.len() <= MOST_URGENT;
        for batch in batches {
            let any = |reason| batch.iter().any(|server| due[&server.id] == reason);
            let options = ProbeOptions {
                occasion: if few && any(Reason::Edited) { Occasion::Edit } else { Occasion::Schedule },
                call: if any(Reason::Confirming) { CallPolicy::Confirming } else { CallPolicy::WhenDue },
                wait: self.options.wait,
                ..ProbeOptions::default()
            };
            let (monitor, ids) = (self.monitor.clone(), batch.iter().map(|server| server.id.clone()).collect());
            self.running.push((ids, self.tasks.spawn(async move { drop(monitor.run(&batch, &options).await) })));
        }
    }

    fn finished(&mut self, server: Arc<Server>, outcome: Outcome) {
        let status = Status::after(server.clone(), outcome);
        let still_current =
            self.monitor.survey().by_id(&server.id).is_none_or(|now| now.fingerprint == server.fingerprint);
        if still_current {
            self.learn(&status);
            self.notice_new_choices(&server);
        }
        self.monitor.tell(Event::Probed(Box::new(status)));
    }

    fn learn(&mut self, status: &Status) {
        let (server, now) = (&status.server, Utc::now());
        let Some(verdict) = &status.verdict else { return self.schedule.probed(&server.id, 0, now) };
        let ledger = self.engine().store.record(&server.id).unwrap_or_default().ledger;
        self.seen.insert(server.id.clone(), verdict.at);
        self.schedule.probed(&server.id, ledger.failures, now);
        if server.is_scheduled() && !self.options.silent {
            let [launch, tools, call] = verdict.layers.states().map(|state| state.works());
            let report = Report {
                id: server.id.clone(),
                name: printable(server.name()),
                summary: summary(status, self.engine().language()),
                failures: ledger.failures,
                works: launch && tools && (call || status.has(Code::NoSafeCall)),
                notified: ledger.notified,
            };
            self.incidents.observe(report, now);
        }
    }

    fn tell_incidents(&mut self) {
        let now = Utc::now();
        let muted = !self.settings.notifications || self.settings.snoozed_until.is_some_and(|until| now < until);
        let language = self.settings.language_on(&self.engine().machine);
        let telling = self.incidents.take(now, self.interval(), muted, language);
        for (ids, notified) in [(&telling.opened, true), (&telling.closed, false)] {
            for id in ids {
                self.engine().store.update_ledger(id, |ledger| ledger.notified = notified).ok();
            }
        }
        telling.notices.into_iter().for_each(|notice| self.monitor.tell(Event::Notice(notice)));
    }
}
