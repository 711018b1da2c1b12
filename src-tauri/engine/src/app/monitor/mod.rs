//! Decides when to probe. The app and `trilight watch` run this same monitor.

mod activity;
mod driver;
mod entries;
mod lease;
pub mod metrics;
mod news;
mod notices;
mod pace;
mod programs;
mod records;
mod schedule;
mod supervisor;
#[cfg(test)]
mod tests;
mod watcher;

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use chrono::Utc;
use tokio::sync::{mpsc, oneshot, watch};

use self::activity::Activities;
use self::driver::Driver;
pub use self::notices::Notice;
use crate::app::report::{Activity, Dashboard};
use crate::engine::{Engine, Outcome, ProbeOptions, Progress, Server, Status, Survey, Trigger};
use crate::model::Query;
use crate::stages::history::Mode;

#[derive(Debug, Clone, Default)]
pub struct MonitorOptions {
    pub query: Query,
    /// Schedule nothing until the settings say that the user has consented.
    pub needs_consent: bool,
    /// In place of the interval in the settings.
    pub interval: Option<Duration>,
    /// Begin with a probe of every scheduled server, however fresh its last result.
    pub probe_at_start: bool,
    /// Raise no notices, and so leave them to a monitor that can show them.
    pub silent: bool,
    /// The longest wait for any one answer.
    pub wait: Option<Duration>,
}

#[derive(Debug, Clone)]
pub enum Event {
    /// The dashboard may look different now.
    Changed,
    /// The files were read again.
    Surveyed(Arc<Survey>),
    /// A result, already stored: this monitor's own, or that of the one it follows.
    Probed(Box<Status>),
    Notice(Notice),
    Role(Role),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// It holds the schedule.
    Leading,
    /// Another process does. This one shows its results, and takes over when it exits.
    Following,
}

enum Request {
    Refresh(oneshot::Sender<()>),
    ProbeAll,
    /// The clients' records have new calls to the servers with these ids.
    Called(BTreeSet<String>),
    /// A probe of this monitor's has ended.
    Finished(Arc<Server>, Outcome, Trigger),
}

/// A handle on a running monitor.
#[derive(Clone)]
pub struct Monitor(Arc<Shared>);

struct Shared {
    engine: Arc<Engine>,
    /// `None` until the files have been read.
    survey: watch::Sender<Option<Arc<Survey>>>,
    activities: Activities,
    requests: mpsc::UnboundedSender<Request>,
    events: mpsc::UnboundedSender<Event>,
}

impl Monitor {
    pub(super) fn start(
        engine: Arc<Engine>,
        options: MonitorOptions,
    ) -> (Self, impl Future<Output = ()> + Send + 'static, mpsc::UnboundedReceiver<Event>) {
        let (requests, requests_received) = mpsc::unbounded_channel();
        let (events, events_received) = mpsc::unbounded_channel();
        let (survey, activities) = Default::default();
        let monitor = Self(Arc::new(Shared { engine, survey, activities, requests, events }));
        let handle = monitor.clone();
        (monitor, async move { Driver::new(handle, options).run(requests_received).await }, events_received)
    }

    fn engine(&self) -> &Arc<Engine> {
        &self.0.engine
    }

    /// Empty until the files have been read.
    pub fn survey(&self) -> Arc<Survey> {
        self.surveyed().unwrap_or_default()
    }

    /// `None` until the files have been read. Blocks briefly.
    pub fn dashboard(&self) -> Option<Dashboard> {
        let health = self.engine().health(&self.surveyed()?, Utc::now());
        Some(Dashboard::new(self.engine(), &health, &self.0.activities.snapshot()))
    }

    /// Reads the files and the store again. Call it after any change made through the app.
    pub async fn refresh(&self) {
        let (done, awaited) = oneshot::channel();
        self.request(Request::Refresh(done));
        awaited.await.ok();
    }

    /// Probes now, whatever the schedule says. `None` if there is no server with this id, or its launch is edited meanwhile.
    pub(super) async fn probe(&self, id: &str, options: &ProbeOptions) -> Option<Outcome> {
        let server = self.survey().by_id(id)?.clone();
        let is_outdated = |survey: &Option<Arc<Survey>>| {
            let present = survey.as_ref().and_then(|survey| survey.by_id(id));
            present.is_some_and(|now| now.hold.is_none() && now.fingerprint != server.fingerprint)
        };
        let mut surveys = self.0.survey.subscribe();
        tokio::select! {
            mut outcomes = self.run(std::slice::from_ref(&server), options) => outcomes.pop(),
            _ = surveys.wait_for(is_outdated) => None,
        }
    }

    /// Starts a probe of every server that is in use, unless the user has left it out or it is being probed.
    pub fn probe_all(&self) {
        self.request(Request::ProbeAll);
    }

    pub(super) async fn run(&self, servers: &[Arc<Server>], options: &ProbeOptions) -> Vec<Outcome> {
        let round = self.0.activities.begin(servers.iter().map(|server| server.id.as_str()));
        self.tell(Event::Changed);
        let on_progress = |server: &Server, progress: Progress<'_>| {
            match progress {
                Progress::Trying(layer) => round.set(&server.id, Some(Activity::from(layer))),
                Progress::Done(outcome) => {
                    round.set(&server.id, None);
                    if let Some(server) = servers.iter().find(|each| each.id == server.id && !options.unrecorded) {
                        self.request(Request::Finished(server.clone(), outcome.clone(), options.trigger));
                    }
                }
            }
            self.tell(Event::Changed);
        };
        self.engine().probe(servers, options, &on_progress).await
    }

    async fn sweep(self) {
        let (survey, busy) = (self.survey(), self.0.activities.snapshot());
        let is_left_out = |server: &Server| !server.is_watched() || server.chosen_mode == Some(Mode::Manual);
        let wanted = |server: &&Arc<Server>| !is_left_out(server) && !busy.contains_key(&server.id);
        let servers: Vec<_> = survey.servers.iter().filter(wanted).cloned().collect();
        self.run(&servers, &ProbeOptions { trigger: Trigger::Sweep, ..Default::default() }).await;
    }

    fn surveyed(&self) -> Option<Arc<Survey>> {
        self.0.survey.borrow().clone()
    }

    fn publish(&self, survey: Arc<Survey>) {
        self.0.survey.send_replace(Some(survey.clone()));
        self.tell(Event::Surveyed(survey));
    }

    // Either end may have gone, as the program quits.
    fn request(&self, request: Request) {
        self.0.requests.send(request).ok();
    }

    fn tell(&self, event: Event) {
        self.0.events.send(event).ok();
    }
}
