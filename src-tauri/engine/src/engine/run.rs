//! Gathers the evidence of one probe, which several servers may share.

use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;

use super::conclude::Observed;
use super::pauses::PauseMeter;
use super::queue::Ticket;
use super::{CallPolicy, Engine, OnProgress, ProbeOptions, Progress, Server, blocking};
use crate::model::{Breakdown, CallChoice, CallPlan, Evidence, Layer};
use crate::stages::probe::{self, Milestone, Request};
use crate::stages::recipes::Introduction;
use crate::stages::{command, inspect};

const DEFAULT_WAIT: Duration = Duration::from_secs(90);

pub(super) struct Run<'a> {
    pub engine: &'a Arc<Engine>,
    /// The first one's launch is the one that is made.
    pub servers: &'a [Arc<Server>],
    pub options: &'a ProbeOptions,
    /// Somebody is waiting for this very probe, so it does not queue.
    pub awaited: bool,
    pub on_progress: OnProgress<'a>,
}

impl Run<'_> {
    /// `None` if Trilight itself was stopped for so long that the evidence says nothing of the server.
    pub async fn observe(&self) -> Option<Observed> {
        let leader = &self.servers[0];
        // A second launch of such a server would open a second browser or prompt.
        let may_repeat = !leader.traits.intrusive_launch;
        let (mut evidence, mut pauses) = self.attempt(may_repeat).await;
        if may_repeat && pauses.was_paused() && evidence.calls.is_empty() && was_timed(&evidence) {
            (evidence, pauses) = self.attempt(false).await;
        }
        if pauses.has_slept() || pauses.was_paused() && self.looks_slow(&evidence) {
            return None;
        }
        let cold = if self.options.cold { self.cold_start().await } else { None };
        let staleness = if self.options.registry { inspect::registry::staleness(&leader.plan).await } else { None };
        Some(Observed { evidence, cold, staleness })
    }

    /// With `may_repeat`, a pause before the call leaves the call to the next attempt, so that it is made only once.
    async fn attempt(&self, may_repeat: bool) -> (Evidence, PauseMeter) {
        let Self { engine, servers, options, .. } = *self;
        let plan = &servers[0].plan;
        let last_ms = engine.last_verdict(&servers[0]).and_then(|verdict| verdict.handshake_ms);
        let expected = last_ms.map(|ms| Duration::from_millis(ms.into()));
        let ticket =
            if self.awaited { engine.queue.admit_at_once(expected) } else { engine.queue.admit(expected).await };
        if plan.remote().is_some() {
            ticket.release_core();
        }

        let observer = {
            let (engine, servers, options) = (engine.clone(), servers.to_vec(), options.clone());
            blocking(move || engine.observer_for(&servers, &options)).await
        };

        let pauses = PauseMeter::start();
        let choose =
            |handshake: &_, tools: &[_]| engine.choose_call(&servers[0], options, Introduction { handshake, tools });
        let gate = |call: &CallPlan| {
            if may_repeat && pauses.was_paused() {
                return std::future::ready(false).boxed();
            }
            let (engine, servers, options, call) = (engine.clone(), servers.to_vec(), options.clone(), call.clone());
            blocking(move || engine.admit_call(&servers, &options, &call)).boxed()
        };
        let tell = |milestone| {
            match milestone {
                Milestone::Handshaken => self.trying(Layer::Tools),
                Milestone::Listed if options.call != CallPolicy::Never => self.trying(Layer::Call),
                _ => {}
            }
            tell_queue(&ticket, milestone);
        };
        self.trying(Layer::Launch);
        let request = Request { plan, wait: self.wait(), choose: &choose, gate: Some(&gate), tell: &tell };
        let evidence = match &observer {
            Ok(observer) => pauses.during(Box::pin(probe::run_observed(request, observer))).await,
            Err(reason) => {
                let mut evidence = pauses.during(probe::run(request)).await;
                evidence.observation.used = *reason;
                evidence
            }
        };
        (evidence, pauses)
    }

    async fn cold_start(&self) -> Option<Evidence> {
        let empty_cache = tempfile::Builder::new().prefix("trilight-cold-").tempdir();
        let empty_cache = empty_cache.inspect_err(|fault| tracing::warn!(%fault, "no folder for a cold start")).ok()?;
        let plan = command::package::cold_plan(&self.servers[0].plan, empty_cache.path())?;
        let wait = self.wait();
        let ticket = self.engine.queue.admit(Some(wait)).await;
        let tell = |milestone| tell_queue(&ticket, milestone);
        let request = Request { plan: &plan, wait, choose: &|_, _| CallChoice::NotWanted, gate: None, tell: &tell };
        let pauses = PauseMeter::start();
        let evidence = pauses.during(probe::run(request)).await;
        blocking(move || drop(empty_cache)).await;
        let is_void = pauses.was_paused() && self.looks_slow(&evidence);
        (!is_void).then_some(evidence)
    }

    fn trying(&self, layer: Layer) {
        for server in self.servers {
            (self.on_progress)(server, Progress::Trying(layer));
        }
    }

    fn limits(&self) -> impl Iterator<Item = Duration> {
        self.servers.iter().filter_map(|server| server.plan.limit.ms).map(|ms| Duration::from_millis(ms.into()))
    }

    fn wait(&self) -> Duration {
        self.options.wait.unwrap_or_else(|| self.limits().fold(DEFAULT_WAIT, Duration::max))
    }

    /// Whether a light would blame the server for the time that it took.
    fn looks_slow(&self, evidence: &Evidence) -> bool {
        let took = evidence.handshake.as_ref().map_or(Duration::ZERO, |handshake| handshake.took);
        timed_out(evidence) || self.limits().any(|limit| took > limit / 2)
    }
}

fn tell_queue(ticket: &Ticket<'_>, milestone: Milestone) {
    match milestone {
        Milestone::Launched(meter) => ticket.watch(meter),
        Milestone::Finished => ticket.release_core(),
        Milestone::Handshaken | Milestone::Listed => {}
    }
}

/// Whether the evidence rests on a clock, which a crash or a refusal does not.
fn was_timed(evidence: &Evidence) -> bool {
    matches!(evidence.listing, Some(Ok(_))) || timed_out(evidence)
}

fn timed_out(evidence: &Evidence) -> bool {
    matches!(evidence.handshake, Err(Breakdown::Timeout(_)))
        || matches!(evidence.listing, Some(Err(Breakdown::Timeout(_))))
        || evidence.calls.iter().any(|call| matches!(call.answer, Err(Breakdown::Timeout(_))))
}
