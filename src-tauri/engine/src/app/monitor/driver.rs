//! The monitor's loop: gives the supervisor the files, the store and the clock, and does what it decides.

use std::sync::Arc;
use std::time::Duration;

use chrono::{DateTime, TimeDelta, Utc};
use parking_lot::Mutex;
use tokio::sync::mpsc::UnboundedReceiver;
use tokio::task::{AbortHandle, JoinSet};
use tokio::time::Instant;

use super::lease::Lease;
use super::records::Follower;
use super::supervisor::{Batch, Duty, Supervisor, Turn};
use super::watcher::Watcher;
use super::{Event, Monitor, MonitorOptions, Request, Role};
use crate::app::survey;
use crate::engine::{Engine, Status, Trigger, blocking};
use crate::stages::ambient::power;

/// How often the store and the lease are looked at.
const TICK: Duration = Duration::from_secs(1);
/// A gap this long between two turns of the loop means that the machine slept.
const SLEEP: TimeDelta = TimeDelta::seconds(20);
/// A save is often several writes.
const SETTLE: Duration = Duration::from_millis(150);
/// A huge file that is rewritten all the time is read no more often than this allows.
const LONGEST_SETTLE: Duration = Duration::from_millis(1200);
const HOUSEKEEPING_EVERY: Duration = Duration::from_secs(3600);
const ASK_BATTERY_EVERY: Duration = Duration::from_secs(120);

pub(super) struct Driver {
    monitor: Monitor,
    options: MonitorOptions,
    /// Shared only with the thread that a blocking step runs on.
    supervisor: Arc<Mutex<Supervisor>>,
    may_probe: bool,
    role: Option<Role>,
    lease: Lease,
    watcher: Watcher,
    /// While this monitor leads.
    follower: Option<Follower>,
    tasks: JoinSet<()>,
    /// The scheduled probes under way, each with the ids that it answers for.
    running: Vec<(Vec<String>, AbortHandle)>,
    store_version: Option<i64>,
    store_generation: u32,
    survey_at: Instant,
    ask_battery_at: Instant,
    settle: Duration,
}

impl Driver {
    pub fn new(monitor: Monitor, options: MonitorOptions) -> Self {
        let engine = monitor.engine();
        Self {
            supervisor: Arc::new(Mutex::new(Supervisor::new(engine.clone(), options.clone()))),
            may_probe: false,
            role: None,
            lease: Lease::new(&engine.machine.data_dir),
            watcher: Watcher::new(&engine.machine),
            follower: None,
            tasks: JoinSet::new(),
            running: Vec::new(),
            store_version: None,
            store_generation: engine.store_generation(),
            survey_at: Instant::now(),
            ask_battery_at: Instant::now(),
            settle: SETTLE,
            monitor,
            options,
        }
    }

    pub async fn run(mut self, mut requests: UnboundedReceiver<Request>) {
        let stirred = self.watcher.stirred();
        let mut last_turn = Utc::now();
        let mut received = Vec::new();
        loop {
            let now = Utc::now();
            if now - std::mem::replace(&mut last_turn, now) > SLEEP {
                self.supervisor.lock().schedule.woke(now);
            }
            if Instant::now() >= self.survey_at || self.watcher.missed_a_change() {
                self.survey().await;
            }
            self.ask_battery().await;
            let next_due = self.turn().await;
            let until_due = next_due.and_then(|due| (due - Utc::now()).to_std().ok()).unwrap_or(TICK);
            let next_turn = self.survey_at.min(Instant::now() + until_due.min(TICK));
            tokio::select! {
                _ = requests.recv_many(&mut received, usize::MAX) => {}
                () = stirred.notified() => self.survey_soon(),
                Some(_) = self.tasks.join_next() => self.running.retain(|(_, task)| !task.is_finished()),
                () = tokio::time::sleep_until(next_turn) => {}
            }
            for request in received.drain(..) {
                self.handle(request).await;
            }
        }
    }

    fn engine(&self) -> &Arc<Engine> {
        self.monitor.engine()
    }

    async fn handle(&mut self, request: Request) {
        match request {
            Request::Refresh(done) => {
                self.survey().await;
                done.send(()).ok();
            }
            Request::ProbeAll => drop(self.tasks.spawn(self.monitor.clone().sweep())),
            Request::Finished(server, outcome, trigger) => {
                match trigger {
                    Trigger::Schedule | Trigger::Edit => {
                        self.supervisor.lock().scheduled_probe_ended(&server.id, Utc::now())
                    }
                    Trigger::Named | Trigger::Sweep => self.supervisor.lock().store_changed(),
                }
                let status = self.engine().with_usage(Status::after(server, outcome));
                self.monitor.tell(Event::Probed(Box::new(status)));
            }
            Request::Called(ids) => {
                self.supervisor.lock().store_changed();
                let survey = self.monitor.survey();
                let statuses =
                    ids.iter().filter_map(|id| survey.by_id(id)).map(|server| self.engine().detailed_status(server));
                // A server that awaits its first probe is told of after that.
                for status in statuses.filter(|status| status.verdict.is_some() || !status.server.is_scheduled()) {
                    self.monitor.tell(Event::Probed(Box::new(status)));
                }
            }
        }
    }

    fn survey_soon(&mut self) {
        self.survey_at = self.survey_at.min(Instant::now() + self.settle);
    }

    async fn survey(&mut self) {
        let (engine, query, supervisor) = (self.engine().clone(), self.options.query.clone(), self.supervisor.clone());
        let began = Instant::now();
        let (survey, consented) = blocking(move || {
            engine.reload_recipes();
            engine.tidy();
            let (settings, now) = (engine.settings(), Utc::now());
            let (survey, consented) = (survey::read_and_record(&engine, &query), settings.consented);
            (supervisor.lock().surveyed(survey, settings, now), consented)
        })
        .await;
        self.may_probe = consented || !self.options.needs_consent;
        self.settle = (began.elapsed() * 3).clamp(SETTLE, LONGEST_SETTLE);
        self.survey_at = Instant::now() + HOUSEKEEPING_EVERY;
        let own_recipes = crate::stages::recipes::users_file(&self.engine().machine);
        if self.watcher.follow(&[&survey.looked[..], &[own_recipes]].concat()) {
            self.survey_soon();
        }
        self.monitor.publish(survey);
    }

    async fn ask_battery(&mut self) {
        if Instant::now() >= self.ask_battery_at {
            self.ask_battery_at = Instant::now() + ASK_BATTERY_EVERY;
            let engine = self.engine().clone();
            let on_battery = blocking(move || power::is_on_battery(&engine.machine)).await;
            self.supervisor.lock().schedule.pace.on_battery = on_battery;
        }
    }

    /// Gives the next moment at which a probe falls due.
    async fn turn(&mut self) -> Option<DateTime<Utc>> {
        let duty = self.claim_duty();
        let (engine, supervisor, known_version) = (self.engine().clone(), self.supervisor.clone(), self.store_version);
        let (turn, version) = blocking(move || {
            let mut supervisor = supervisor.lock();
            // Another process may have probed, approved or changed a setting.
            let version = engine.store_version();
            if version != known_version {
                supervisor.store_changed();
            }
            (supervisor.turn(&duty, Utc::now()), version)
        })
        .await;
        self.store_version = version;
        // A new store may have a new key, and so new fingerprints, and a new lock for the schedule.
        let generation = self.engine().store_generation();
        if std::mem::replace(&mut self.store_generation, generation) != generation {
            self.lease.release();
            self.survey_at = Instant::now();
        }

        let Turn { outdated, batches, notices, probed_elsewhere, looks_different, needs_survey, next_due } = turn;
        outdated.iter().for_each(|id| self.cancel(id));
        batches.into_iter().for_each(|batch| self.start(batch));
        notices.into_iter().for_each(|notice| self.monitor.tell(Event::Notice(notice)));
        if self.role == Some(Role::Following) {
            for server in probed_elsewhere {
                self.monitor.tell(Event::Probed(Box::new(self.engine().detailed_status(&server))));
            }
        }
        if looks_different {
            self.monitor.tell(Event::Changed);
        }
        if needs_survey {
            self.survey_soon();
        }
        if outdated.is_empty() { next_due } else { Some(Utc::now() + SETTLE) }
    }

    fn claim_duty(&mut self) -> Duty {
        let role = self.may_probe.then(|| self.lease.claim());
        if let (true, Some(role)) = (std::mem::replace(&mut self.role, role) != role, role) {
            self.monitor.tell(Event::Role(role));
        }
        let leads = role == Some(Role::Leading);
        if leads != self.follower.is_some() {
            self.follower = leads.then(|| Follower::start(self.monitor.clone()));
        }
        match role {
            Some(Role::Leading) => {
                self.lease.announce(&self.monitor.survey());
                Duty::All
            }
            Some(Role::Following) => Duty::AllBut(self.lease.covered()),
            None => {
                self.lease.release();
                Duty::None
            }
        }
    }

    fn start(&mut self, Batch { servers, options }: Batch) {
        let (monitor, ids) = (self.monitor.clone(), servers.iter().map(|server| server.id.clone()).collect());
        self.running.push((ids, self.tasks.spawn(async move { drop(monitor.run(&servers, &options).await) })));
    }

    fn cancel(&mut self, id: &str) {
        for (ids, task) in self.running.extract_if(.., |(ids, _)| ids.iter().any(|each| each == id)) {
            task.abort();
            ids.iter().for_each(|id| self.supervisor.lock().schedule.cancelled(id, Utc::now()));
        }
    }
}
