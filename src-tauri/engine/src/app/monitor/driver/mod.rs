//! The monitor's loop: joins the files, the store and the clock to the schedule and the incidents.

mod probing;
mod reading;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use chrono::{DateTime, TimeDelta, Utc};
use tokio::sync::mpsc::UnboundedReceiver;
use tokio::task::{AbortHandle, JoinSet};
use tokio::time::Instant;

use self::reading::SETTLE;
use super::incidents::Incidents;
use super::lease::Lease;
use super::schedule::Schedule;
use super::watcher::Watcher;
use super::{Event, Monitor, MonitorOptions, Request, Role};
use crate::engine::Engine;
use crate::stages::history::Settings;

/// How often the store and the lease are looked at.
const TICK: Duration = Duration::from_secs(1);
/// A gap this long between two turns of the loop means that the machine slept.
const SLEEP: TimeDelta = TimeDelta::seconds(20);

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
}
