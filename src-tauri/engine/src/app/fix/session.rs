//! One run of `fix`: rounds of probing and offering, each of which ends when a file changes.

use std::collections::HashSet;
use std::sync::Arc;

use chrono::{DateTime, Utc};

use super::attempt::Attempt;
use super::outcome::{Fixed, any_in_vain, left_by_hand};
use super::request::{Dialogue, FixRequest};
use crate::app::handle::App;
use crate::app::progress::probe_and_tell;
use crate::app::repair::{self, Choice, Kind, Proposal, Repairer};
use crate::app::results::Results;
use crate::engine::{Engine, ProbeOptions, Server, Status, Survey, Trigger};
use crate::model::{Code, Verdict};

/// How often to start again because the file changed under the diff.
const MOST_RESTARTS: usize = 3;

pub(super) struct Session<'a, D> {
    engine: &'a Arc<Engine>,
    request: &'a FixRequest,
    dialogue: &'a D,
    repairer: Repairer,
    attempts: Vec<Attempt>,
    started: DateTime<Utc>,
    /// The [`state`] of each server that has nothing more to offer.
    settled: HashSet<String>,
    /// The servers that were in an untrusted folder before any repair, as a run without a yes would show.
    distrusted_at_first: HashSet<String>,
}

impl<'a, D: Dialogue> Session<'a, D> {
    pub fn new(engine: &'a Arc<Engine>, request: &'a FixRequest, dialogue: &'a D) -> Self {
        Self {
            engine,
            request,
            dialogue,
            repairer: Repairer::new(engine.clone(), request.query.clone()),
            attempts: Vec::new(),
            started: Utc::now(),
            settled: HashSet::new(),
            distrusted_at_first: HashSet::new(),
        }
    }

    /// Whether a file has changed.
    pub async fn round(&mut self, survey: &Survey) -> Result<bool, D::Error> {
        let servers = self.chosen(survey);
        self.probe_unseen(&servers).await;
        if self.attempts.is_empty() {
            let distrusted = servers.iter().filter(|server| self.status(server).has(Code::InnerUntrustedDirectory));
            self.distrusted_at_first = distrusted.map(|server| server.id.clone()).collect();
        }
        if self.repairs_everything() {
            for file in &survey.files {
                let Some(proposal) = self.repairer.propose_for_file(survey, file) else { continue };
                if self.consider(proposal).await? {
                    return Ok(true);
                }
            }
        }
        for server in &servers {
            if self.settled.contains(&state(server)) {
                continue;
            }
            for proposal in self.proposals_for(survey, server).await {
                if self.consider(proposal).await? {
                    return Ok(true);
                }
            }
            self.settled.insert(state(server));
        }
        Ok(false)
    }

    pub fn finish(self, app: &App, mut survey: Survey) -> Fixed {
        let statuses: Vec<_> = self.chosen(&survey).iter().map(|server| self.status(server)).collect();
        if survey.narrow_to(&self.request.names).is_err() {
            tracing::warn!("a server that was named for a repair is gone, so the report has every file");
        }
        let repairable = statuses.iter().filter(|status| self.is_repairable_by_name(status));
        let repairable_by_name = repairable.map(|status| status.server.name().to_owned()).collect();
        let results = Results { survey, statuses, deep: Vec::new(), probed: true };
        let report = app.report(&results, false);
        Fixed {
            by_hand: left_by_hand(&report, &self.attempts, &self.engine.machine),
            repairable_by_name,
            awaits_consent: self.attempts.iter().any(|attempt| self.awaits_consent(attempt)),
            failed: results.fails(false) || any_in_vain(&self.attempts),
            attempts: self.attempts,
            report,
        }
    }

    fn repairs_everything(&self) -> bool {
        self.request.names.is_empty() && !self.request.update
    }

    /// A repair may have removed a server that was named, which is no error.
    fn chosen(&self, survey: &Survey) -> Vec<Arc<Server>> {
        let names = &self.request.names;
        let is_named = |server: &Server| names.iter().any(|name| name == server.name() || *name == server.id);
        survey.servers.iter().filter(|server| names.is_empty() || is_named(server)).cloned().collect()
    }

    /// Probes each server that this run has not yet seen as it is now. A repair's own probe counts.
    async fn probe_unseen(&self, servers: &[Arc<Server>]) {
        let needs_a_probe = |server: &&Arc<Server>| {
            let is_concerned = !self.request.update || repair::is_updatable(self.engine, server);
            is_concerned && self.status(server).verdict.is_none() && !self.settled.contains(&state(server))
        };
        let unseen: Vec<_> = servers.iter().filter(needs_a_probe).cloned().collect();
        let trigger = if self.request.names.is_empty() { Trigger::Sweep } else { Trigger::Named };
        let options = ProbeOptions { trigger, ..ProbeOptions::default() };
        probe_and_tell(self.engine, &unseen, &options, &|event| self.dialogue.probing(event)).await;
    }

    /// What an earlier run saw is no ground for a repair, except a cold start, which this run does not time.
    fn status(&self, server: &Arc<Server>) -> Status {
        let stored = self.engine.status(server);
        let is_current = |verdict: &Verdict| {
            let is_of_this_run = verdict.at.timestamp_millis() >= self.started.timestamp_millis();
            verdict.limit == server.plan.limit && (is_of_this_run || stored.has(Code::ColdStartSlow))
        };
        if stored.verdict.as_ref().is_some_and(is_current) { stored } else { Status::unprobed(server.clone()) }
    }

    async fn proposals_for(&self, survey: &Survey, server: &Arc<Server>) -> Vec<Proposal> {
        if self.request.update {
            return self.repairer.propose_update(survey, server).await.into_iter().collect();
        }
        let is_chosen = !self.request.names.is_empty() || self.request.id.is_some();
        let choice = if is_chosen { Choice::ByName } else { Choice::AmongAll };
        self.repairer.propose_for(survey, &self.status(server), choice).await
    }

    /// Whether a file has changed.
    async fn consider(&mut self, proposal: Proposal) -> Result<bool, D::Error> {
        if !self.is_to_be_offered(&proposal) {
            return Ok(false);
        }
        self.dialogue.offer(&proposal)?;
        let mut outcome = None;
        if proposal.obstacle.is_none() && (self.is_covered_by_yes(&proposal) || self.dialogue.agrees()?) {
            self.dialogue.applying();
            let applied = self.repairer.apply(&proposal.id).await;
            self.dialogue.applied(&applied)?;
            outcome = Some(applied);
        }
        let attempt = Attempt { proposal, outcome };
        let has_changed = attempt.is_done() || attempt.went_stale();
        self.attempts.push(attempt);
        Ok(has_changed)
    }

    /// Each repair is offered once, or again if its file changed under the diff.
    fn is_to_be_offered(&self, proposal: &Proposal) -> bool {
        let FixRequest { only, id, .. } = self.request;
        let is_wanted =
            (only.is_empty() || only.contains(&proposal.kind)) && id.as_ref().is_none_or(|id| *id == proposal.id);
        let earlier: Vec<_> = self.attempts.iter().filter(|attempt| attempt.is_of(proposal)).collect();
        is_wanted && earlier.len() <= MOST_RESTARTS && earlier.iter().all(|attempt| attempt.went_stale())
    }

    /// A yes covers what one repair uncovers of the next, but not a wider permission that nobody could have foreseen.
    fn is_covered_by_yes(&self, proposal: &Proposal) -> bool {
        let was_foreseen = proposal.server.as_ref().is_some_and(|id| self.distrusted_at_first.contains(id));
        self.request.yes && (proposal.kind != Kind::TrustFolder || was_foreseen)
    }

    fn awaits_consent(&self, attempt: &Attempt) -> bool {
        !attempt.is_done() && attempt.proposal.obstacle.is_none() && !self.is_covered_by_yes(&attempt.proposal)
    }

    fn is_repairable_by_name(&self, status: &Status) -> bool {
        let server = &status.server;
        let had_an_offer = self.attempts.iter().any(|attempt| attempt.proposal.server.as_ref() == Some(&server.id));
        self.repairs_everything()
            && self.request.id.is_none()
            && server.hold.is_none()
            && !had_an_offer
            && repair::is_repairable(self.engine, status)
    }
}

/// Changes when a server has to be looked at again.
fn state(server: &Server) -> String {
    format!("{} {} {:?} {:?}", server.id, server.fingerprint, server.plan.limit.ms, server.hold)
}
