//! Runs a round of probes: decides which are made and which are shared.

use std::collections::HashMap;
use std::sync::Arc;

use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;

use super::run::Run;
use super::{Engine, OnProgress, Outcome, ProbeOptions, Progress, Server, Trigger, blocking};
use crate::model::RawFinding;
use crate::model::cause::{NotProbed, SecondCopy};
use crate::stages::history::Mode;
use crate::stages::process::{self, Eviction};

/// Servers that one probe can answer for, each with its place in the caller's list.
type Group = Vec<(usize, Arc<Server>)>;

/// Whether one probe shows what both would: the same launch, opening and call.
fn can_share(a: &Server, b: &Server) -> bool {
    a.plan.endpoint == b.plan.endpoint
        && a.plan.opening == b.plan.opening
        && a.plan.capabilities == b.plan.capabilities
        && a.plan.tolerance.reads_like(&b.plan.tolerance)
        && a.plan.tool_filter == b.plan.tool_filter
        && a.check == b.check
        && a.behind == b.behind
        && a.project_steps() == b.project_steps()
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
        let all_passed_over =
            |reason: RawFinding| group.iter().map(|(_, server)| server.passed_over(&reason)).collect();
        let servers = group.iter().map(|(_, server)| self.to_be_probed(server, options.trigger));
        let Some(servers) = servers.collect::<Option<Vec<_>>>() else {
            return all_passed_over(RawFinding::note(NotProbed::Intrusive));
        };
        let leader = &servers[0];
        let lock = self.launch_locks.take(&self.store.key().digest(leader.target())).await;
        if let Some(reason) = reason_to_pass_over(leader, options.trigger).await {
            return all_passed_over(reason);
        }
        if let Some(reason) = self.pin_approvals(&servers).await {
            return all_passed_over(reason);
        }
        let run = Run { engine: self, servers: &servers, options, awaited, on_progress };
        // Boxed, so that a probe that is still waiting for its turn takes next to no memory.
        let Some(observed) = Box::pin(run.observe()).await else {
            return all_passed_over(RawFinding::note(NotProbed::Slept));
        };
        drop(lock);
        let (engine, options) = (self.clone(), options.clone());
        blocking(move || servers.iter().map(|server| engine.conclude(server, &observed, &options)).collect()).await
    }

    async fn pin_approvals(self: &Arc<Self>, servers: &[Arc<Server>]) -> Option<RawFinding> {
        let unpinned: Vec<_> = servers.iter().filter(|server| server.awaits_pin).cloned().collect();
        if unpinned.is_empty() {
            return None;
        }
        let engine = self.clone();
        blocking(move || unpinned.iter().find_map(|server| engine.pin_approval(server))).await
    }
}

async fn reason_to_pass_over(server: &Arc<Server>, trigger: Trigger) -> Option<RawFinding> {
    let copy_is_running = || {
        let server = server.clone();
        blocking(move || server.plan.process().is_some_and(process::copy_is_running))
    };
    if would_end_a_copy(server).await {
        return Some(RawFinding::note(SecondCopy::Evicts));
    }
    match server.mode() {
        _ if trigger == Trigger::Named => None,
        Mode::Paused => Some(RawFinding::note(NotProbed::Paused)),
        Mode::Manual if server.traits.intrusive_launch => Some(RawFinding::note(NotProbed::Intrusive)),
        mode if mode == Mode::WhenIdle || server.traits.exclusive && server.chosen_mode.is_none() => {
            copy_is_running().await.then(|| RawFinding::note(SecondCopy::InUse))
        }
        _ => None,
    }
}

async fn would_end_a_copy(server: &Arc<Server>) -> bool {
    let Some(process) = server.plan.process() else { return false };
    let (plan, is_known_to_evict) = (process.clone(), server.traits.evicts_copy);
    let (eviction, is_running) = blocking(move || {
        let eviction = Eviction::of(&plan);
        let is_running = (is_known_to_evict || eviction.is_some()) && process::copy_is_running(&plan);
        (eviction, is_running)
    })
    .await;
    match eviction {
        Some(eviction) if !is_running => eviction.has_live_container(process).await,
        _ => is_running,
    }
}
