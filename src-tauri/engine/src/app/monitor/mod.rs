//! Decides when to probe. The app and `trilight watch` run this same monitor.

mod activity;
mod driver;
mod incidents;
mod lease;
pub mod metrics;
mod schedule;
mod watcher;

use std::sync::Arc;
use std::time::Duration;

use parking_lot::RwLock;
use tokio::sync::{mpsc, oneshot};

use self::activity::Activities;
use self::driver::Driver;
pub use self::incidents::Notice;
use crate::app::report::{Activity, Dashboard};
use crate::engine::{Engine, Outcome, ProbeOptions, Progress, Server, Status, Survey, Trigger};
use crate::model::Query;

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
    /// A probe of this monitor's has ended.
    Finished(Arc<Server>, Outcome),
}

/// A handle on a running monitor.
#[derive(Clone)]
pub struct Monitor(Arc<Shared>);

struct Shared {
    engine: Arc<Engine>,
    /// `None` until the files have been read.
    survey: RwLock<Option<Arc<Survey>>>,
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
        Some(Dashboard::new(self.engine(), &*self.surveyed()?, &self.0.activities.snapshot()))
    }

    /// Reads the files and the store again. Call it after any change made through the app.
    pub async fn refresh(&self) {
        let (done, awaited) = oneshot::channel();
        self.request(Request::Refresh(done));
        awaited.await.ok();
    }

    /// Probes now, whatever the schedule says. `None` if there is no server with this id.
    pub(super) async fn probe(&self, id: &str, options: &ProbeOptions) -> Option<Outcome> {
        let server = self.survey().by_id(id)?.clone();
        self.run(&[server], options).await.pop()
    }

    /// Starts a probe of every server that is in use and not already being probed.
    pub fn probe_all(&self) {
        self.request(Request::ProbeAll);
    }

    async fn run(&self, servers: &[Arc<Server>], options: &ProbeOptions) -> Vec<Outcome> {
        let round = self.0.activities.begin(servers.iter().map(|server| server.id.as_str()));
        self.tell(Event::Changed);
        let on_progress = |server: &Server, progress: Progress<'_>| {
            match progress {
                Progress::Trying(layer) => round.set(&server.id, Some(Activity::from(layer))),
                Progress::Done(outcome) => {
                    round.set(&server.id, None);
                    let server = servers.iter().find(|each| each.id == server.id).filter(|_| !options.unrecorded);
                    server
                        .into_iter()
                        .for_each(|server| self.request(Request::Finished(server.clone(), outcome.clone())));
                }
            }
            self.tell(Event::Changed);
        };
        self.engine().probe(servers, options, &on_progress).await
    }

    async fn sweep(self) {
        let (survey, busy) = (self.survey(), self.0.activities.snapshot());
        let wanted =
            |server: &&Arc<Server>| (!server.dormant || server.is_scheduled()) && !busy.contains_key(&server.id);
        let servers: Vec<_> = survey.servers.iter().filter(wanted).cloned().collect();
        self.run(&servers, &ProbeOptions { trigger: Trigger::Sweep, ..Default::default() }).await;
    }

    fn surveyed(&self) -> Option<Arc<Survey>> {
        self.0.survey.read().clone()
    }

    fn publish(&self, survey: Arc<Survey>) {
        *self.0.survey.write() = Some(survey.clone());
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
