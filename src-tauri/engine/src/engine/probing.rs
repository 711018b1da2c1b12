//! Runs a round of probes: decides which are made and which are shared, and gathers their evidence.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;

use super::admission::Ticket;
use super::conclude::Observed;
use super::sleep::unless_slept;
use super::{CallPolicy, Engine, OnProgress, Outcome, ProbeOptions, Progress, Server, Trigger, blocking};
use crate::model::{CallChoice, Code, Evidence, LaunchPlan, Layer, RawFinding};
use crate::stages::history::Mode;
use crate::stages::probe::{self, Chooser, Milestone, Request};
use crate::stages::recipes::Introduction;
use crate::stages::{command, inspect, process};

const DEFAULT_WAIT: Duration = Duration::from_secs(90);

/// Servers that one probe can answer for, each with its place in the caller's list.
type Group = Vec<(usize, Arc<Server>)>;

/// Whether one probe shows what both would: the same launch, opening and call.
fn can_share(a: &Server, b: &Server) -> bool {
    a.plan.endpoint == b.plan.endpoint
        && a.plan.opening == b.plan.opening
        && a.plan.tolerance.skips_bom == b.plan.tolerance.skips_bom
        && a.check == b.check
        && a.mode() == b.mode()
}

fn groups(servers: impl Iterator<Item = (usize, Arc<Server>)>) -> Vec<Group> {
    let mut groups: Vec<Group> = Vec::new();
    let mut by_target: HashMap<Vec<String>, Vec<usize>> = HashMap::new();
    for (place, server) in servers {
        let candidates = by_target.entry(server.target().map(str::to_owned).collect()).or_default();
        match candidates.iter().find(|&&group| can_share(&groups[group][0].1, &server)) {
            Some(&group) => groups[group].push((place, server)),
            None => {
                candidates.push(groups.len());
                groups.push(vec![(place, server)]);
            }
        }
    }
    groups
}

impl Server {
    pub(super) fn passed_over(&self, finding: &RawFinding) -> Outcome {
        Outcome::PassedOver(self.redactor.finding(finding))
    }
}

pub(super) fn not_probed(reason: &str) -> RawFinding {
    RawFinding::note(Code::NotProbed).variant(reason)
}

impl Engine {
    /// One outcome for each server, in their order. Dropping the future ends every process that it started.
    pub async fn probe(
        self: &Arc<Self>,
        servers: &[Arc<Server>],
        options: &ProbeOptions,
        on_progress: OnProgress<'_>,
    ) -> Vec<Outcome> {
        let mut outcomes = vec![Outcome::Held; servers.len()];
        for server in servers.iter().filter(|server| server.hold.is_some()) {
            on_progress(server, Progress::Done(&Outcome::Held));
        }
        let groups = groups(servers.iter().cloned().enumerate().filter(|(_, server)| server.hold.is_none()));
        let awaited = groups.len() == 1 && matches!(options.trigger, Trigger::Named | Trigger::Edit);
        let mut running: FuturesUnordered<_> = groups
            .iter()
            .map(|group| async move { (group, self.probe_group(group, options, awaited, on_progress).await) })
            .collect();
        while let Some((group, results)) = running.next().await {
            for ((place, server), outcome) in group.iter().zip(results) {
                on_progress(server, Progress::Done(&outcome));
                outcomes[*place] = outcome;
            }
        }
        outcomes
    }

    async fn probe_group(
        self: &Arc<Self>,
        group: &Group,
        options: &ProbeOptions,
        awaited: bool,
        on_progress: OnProgress<'_>,
    ) -> Vec<Outcome> {
        let servers: Vec<Arc<Server>> = group.iter().map(|(_, server)| server.clone()).collect();
        let all_passed_over = |reason: RawFinding| servers.iter().map(|server| server.passed_over(&reason)).collect();
        let leader = &servers[0];
        let turn = self.turns.take(&self.store.key().digest(leader.target())).await;
        if let Some(reason) = reason_to_pass_over(leader, options.trigger).await {
            return all_passed_over(reason);
        }
        // Boxed, so that a probe that is still waiting for its turn takes next to no memory.
        let Some(observed) = unless_slept(Box::pin(self.observe(&servers, options, awaited, on_progress))).await else {
            return all_passed_over(not_probed("slept"));
        };
        drop(turn);
        let (engine, options) = (self.clone(), options.clone());
        blocking(move || servers.iter().map(|server| engine.conclude(server, &observed, &options)).collect()).await
    }

    async fn observe(
        &self,
        servers: &[Arc<Server>],
        options: &ProbeOptions,
        awaited: bool,
        on_progress: OnProgress<'_>,
    ) -> Observed {
        let servers: Vec<&Server> = servers.iter().map(Arc::as_ref).collect();
        let plan = &servers[0].plan;
        let longest_limit = servers.iter().filter_map(|server| server.plan.limit.ms).max().unwrap_or_default();
        let wait = options.wait.unwrap_or(DEFAULT_WAIT.max(Duration::from_millis(longest_limit.into())));

        let choose =
            |handshake: &_, tools: &[_]| self.choose_call(&servers, options, Introduction { handshake, tools });
        let trying = |layer| {
            if layer != Layer::Call || options.call != CallPolicy::Never {
                servers.iter().for_each(|server| on_progress(server, Progress::Trying(layer)));
            }
        };
        let last_ms = self.last_verdict(servers[0]).and_then(|verdict| verdict.handshake_ms);
        let expected = last_ms.map(|ms| Duration::from_millis(ms.into()));
        let ticket =
            if awaited { self.admission.admit_at_once(expected) } else { self.admission.admit(expected).await };
        let evidence = run_admitted(ticket, plan, wait, &choose, &trying).await;
        let cold = if options.cold { self.run_cold(plan, wait).await } else { None };
        let staleness = if options.registry { inspect::registry::staleness(plan).await } else { None };
        Observed { evidence, cold, staleness }
    }

    async fn run_cold(&self, plan: &LaunchPlan, wait: Duration) -> Option<Evidence> {
        let empty_cache = tempfile::Builder::new().prefix("trilight-cold-").tempdir().ok()?;
        let plan = command::package::cold_plan(plan, empty_cache.path())?;
        let ticket = self.admission.admit(Some(wait)).await;
        let evidence = run_admitted(ticket, &plan, wait, &|_, _| CallChoice::NotWanted, &|_| {}).await;
        blocking(move || drop(empty_cache)).await;
        Some(evidence)
    }
}

async fn run_admitted(
    ticket: Ticket<'_>,
    plan: &LaunchPlan,
    wait: Duration,
    choose: Chooser<'_>,
    trying: &(dyn Fn(Layer) + Sync),
) -> Evidence {
    if plan.remote().is_some() {
        ticket.release_core();
    }
    trying(Layer::Launch);
    let tell = |milestone| match milestone {
        Milestone::Launched(meter) => ticket.watch(meter),
        Milestone::Handshaken => trying(Layer::Tools),
        Milestone::Listed => trying(Layer::Call),
        Milestone::Finished => ticket.release_core(),
    };
    probe::run(Request { plan, wait, choose, tell: &tell }).await
}

async fn reason_to_pass_over(server: &Arc<Server>, trigger: Trigger) -> Option<RawFinding> {
    let copy_is_running = || {
        let server = server.clone();
        blocking(move || server.plan.process().is_some_and(process::copy_is_running))
    };
    if server.traits.evicts_copy && copy_is_running().await {
        return Some(RawFinding::note(Code::SecondCopy).variant("evicts"));
    }
    match server.mode() {
        _ if trigger == Trigger::Named => None,
        Mode::Paused => Some(not_probed("paused")),
        Mode::Manual if server.traits.intrusive_launch => Some(not_probed("intrusive")),
        mode if mode == Mode::WhenIdle || server.traits.exclusive && server.record.preferences.mode.is_none() => {
            copy_is_running().await.then(|| RawFinding::note(Code::SecondCopy).variant("in-use"))
        }
        _ => None,
    }
}
