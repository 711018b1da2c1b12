//! Gathers the evidence of one probe, which several servers may share.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use chrono::Utc;
use futures_util::FutureExt;

use super::conclude::Observed;
use super::dead_ends::{MOST_FOLLOW_UPS, made_a_guess};
use super::load::LoadMeter;
use super::pauses::PauseMeter;
use super::queue::Ticket;
use super::{CallPolicy, Engine, OnProgress, ProbeOptions, Progress, Server, blocking};
use crate::model::{Breakdown, CallChoice, CallPlan, Cost, Evidence, Handshake, Layer};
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

/// One launch, and what else was going on meanwhile.
struct Attempt {
    evidence: Evidence,
    pauses: PauseMeter,
    load: LoadMeter,
}

/// When an attempt makes its call.
#[derive(Clone, Copy)]
enum Calling {
    /// An attempt that is going to be repeated leaves the call to the next, so that it is made only once.
    IfUndisturbed,
    IfDue,
    /// The first attempt's free call ran out of time.
    Again,
}

impl Run<'_> {
    /// `None` if Trilight itself was stopped for so long that the evidence says nothing of the server.
    pub async fn observe(&self) -> Option<Observed> {
        let leader = &self.servers[0];
        // A second launch of such a server would open a second browser or prompt.
        let may_repeat = !leader.traits.intrusive_launch;
        let mut attempt = self.attempt(if may_repeat { Calling::IfUndisturbed } else { Calling::IfDue }).await;
        if may_repeat && let Some(calling) = self.repetition_of(&attempt) {
            attempt = self.attempt(calling).await;
        }
        let Attempt { evidence, pauses, load } = self.past_dead_ends(attempt, may_repeat).await;
        if pauses.has_slept() || pauses.was_paused() && self.looks_slow(&evidence) {
            return None;
        }
        let was_saturated = self.looks_slow(&evidence) && load.was_saturated();
        let cold = if self.options.cold { self.cold_start().await } else { None };
        let staleness = if self.options.registry { inspect::registry::staleness(&leader.plan).await } else { None };
        Some(Observed { evidence, cold, staleness, was_saturated })
    }

    /// A probe that somebody asked for goes on to the next guess at once. The schedule does so at its next call.
    async fn past_dead_ends(&self, mut attempt: Attempt, may_repeat: bool) -> Attempt {
        let goes_on = may_repeat && self.options.call == CallPolicy::Permitted;
        let mut follow_ups = if goes_on { MOST_FOLLOW_UPS } else { 0 };
        while !self.options.unrecorded && made_a_guess(&attempt.evidence) {
            let (engine, leader, options) = (self.engine.clone(), self.servers[0].clone(), self.options.clone());
            let (noted, has_next) = blocking(move || {
                let has_next = engine.note_guess(&leader, &options, &attempt.evidence);
                (attempt, has_next)
            })
            .await;
            if !has_next || follow_ups == 0 {
                return noted;
            }
            follow_ups -= 1;
            attempt = self.attempt(Calling::IfDue).await;
            if attempt.evidence.calls.is_empty() {
                return noted;
            }
        }
        attempt
    }

    /// How to repeat an attempt whose times were not the server's own. `None` if it stands.
    fn repetition_of(&self, Attempt { evidence, pauses, load }: &Attempt) -> Option<Calling> {
        let was_paused = pauses.was_paused() && was_timed(evidence);
        let was_starved = self.is_too_slow(evidence) && load.was_saturated();
        match &evidence.choice {
            _ if evidence.calls.is_empty() => (was_paused || was_starved).then_some(Calling::IfDue),
            Some(CallChoice::Make(call)) if was_starved && call.cost == Cost::Free => Some(Calling::Again),
            _ => None,
        }
    }

    async fn attempt(&self, calling: Calling) -> Attempt {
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

        let (pauses, load, was_late) = (PauseMeter::start(), LoadMeter::default(), AtomicBool::new(false));
        let choose = |handshake: &Handshake, tools: &[_]| {
            was_late.store(self.is_late(handshake.took), Ordering::Relaxed);
            engine.choose_call(&servers[0], options, Introduction { handshake, tools })
        };
        let gate = |call: &CallPlan| {
            let is_disturbed = || pauses.was_paused() || was_late.load(Ordering::Relaxed) && load.was_saturated();
            match calling {
                Calling::IfUndisturbed if is_disturbed() => return std::future::ready(false).boxed(),
                Calling::Again if call.cost == Cost::Free => return std::future::ready(true).boxed(),
                _ => {}
            }
            let (engine, servers, options, call) = (engine.clone(), servers.to_vec(), options.clone(), call.clone());
            blocking(move || engine.admit_call(&servers, &options, &call, Utc::now())).boxed()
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
        let probing = async {
            match &observer {
                Ok(observer) => Box::pin(probe::run_observed(request, observer)).await,
                Err(reason) => {
                    let mut evidence = Box::pin(probe::run(request)).await;
                    evidence.observation.used = *reason;
                    evidence
                }
            }
        };
        let evidence = pauses.during(load.during(probing)).await;
        Attempt { evidence, pauses, load }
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

    fn is_late(&self, took: Duration) -> bool {
        self.limits().any(|limit| took > limit)
    }

    /// Whether the time that it took would turn a light red. Giving up before the client would does not.
    fn is_too_slow(&self, evidence: &Evidence) -> bool {
        match (&evidence.handshake, &evidence.listing) {
            (Err(Breakdown::Timeout(waited)), _) => self.limits().any(|limit| *waited >= limit),
            (_, Some(Ok(listing))) if self.is_late(listing.ready) => true,
            _ => timed_out(evidence),
        }
    }

    /// Whether a light would blame the server for the time that it took.
    fn looks_slow(&self, evidence: &Evidence) -> bool {
        let took = evidence.handshake.as_ref().map_or(Duration::ZERO, |handshake| handshake.took);
        let ready = evidence.listing.iter().flatten().map(|listing| listing.ready).next().unwrap_or(took);
        timed_out(evidence) || self.limits().any(|limit| ready > limit / 2)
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
