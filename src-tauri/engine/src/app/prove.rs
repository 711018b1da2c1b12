//! From grey to proven in one step: offers the best call for each unproven server, and makes those that get a yes.

use std::collections::HashMap;
use std::sync::Arc;

use serde::Serialize;
use ts_rs::TS;

use super::error::Error;
use super::handle::App;
use super::monitor::Monitor;
use super::progress::{OnProbeEvent, probe_and_tell};
use super::results::Results;
use super::survey;
use crate::engine::{CallPolicy, ProbeOptions, Server, Status, Survey, Trigger, blocking};
use crate::model::i18n::Language;
use crate::model::redact::printable;
use crate::model::{Query, State, Suggestion};
use crate::stages::history::Mode;
use crate::stages::process;

/// The calls that would prove one launch, in every client that has it.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Offer {
    pub ids: Vec<String>,
    pub name: String,
    pub clients: Vec<String>,
    /// The best first, and never empty.
    pub suggestions: Vec<Suggestion>,
    /// The user has said no, and is not asked again.
    pub declined: bool,
}

/// Where the servers stand before the yes.
#[derive(Debug)]
pub struct Offered {
    pub results: Results,
    pub offers: Vec<Offer>,
    trigger: Trigger,
}

/// What the calls showed, counted by launch.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub struct ProofTally {
    pub proven: u32,
    pub broken: u32,
    pub unproven: u32,
}

impl App {
    /// Probes only the servers whose stored result neither proves them nor says what would.
    pub async fn offer_proof(&self, query: &Query, names: &[String], tell: OnProbeEvent<'_>) -> Result<Offered, Error> {
        let _ready = process::get_ready();
        let mut survey = survey::read_and_record(&self.engine, query);
        survey.narrow_to(names)?;
        let trigger = if names.is_empty() { Trigger::Sweep } else { Trigger::Named };
        let mut statuses: Vec<_> = survey.servers.iter().map(|server| self.engine.detailed_status(server)).collect();

        let is_unknown = |status: &&Status| !status.layers().call.state.works() && status.suggestions().is_empty();
        let unknown: Vec<_> = statuses.iter().filter(is_unknown).map(|status| status.server.clone()).collect();
        let options = ProbeOptions { trigger, ..ProbeOptions::default() };
        self.probe_into(&mut statuses, &unknown, &options, tell).await;

        let offers = self.offers_among(&statuses, trigger);
        Ok(Offered { results: Results { survey, statuses, deep: Vec::new(), probed: true }, offers, trigger })
    }

    /// Makes the suggestions that have these ids, and saves each that tells whether its server works.
    pub async fn prove(&self, offered: Offered, accepted: &[String], tell: OnProbeEvent<'_>) -> (Results, ProofTally) {
        let _ready = process::get_ready();
        let Offered { mut results, offers, trigger } = offered;
        let servers = servers_meant(&results.survey, &offers, accepted);
        let options = ProbeOptions { trigger, call: CallPolicy::Suggested(accepted.to_vec()), ..Default::default() };
        self.probe_into(&mut results.statuses, &servers, &options, tell).await;
        let tally = ProofTally::of(&offers, accepted, &results.statuses);
        (results, tally)
    }

    /// From the stored results. It launches nothing.
    pub fn offers(&self, survey: &Survey) -> Vec<Offer> {
        self.offers_among(&self.unproven(survey), Trigger::Sweep)
    }

    /// The same as [`App::prove`], through a running monitor, which shows the progress and learns of the results.
    pub async fn prove_through(&self, monitor: &Monitor, accepted: Vec<String>) -> ProofTally {
        let (app, survey) = (self.clone(), monitor.survey());
        let surveyed = survey.clone();
        let offers = blocking(move || app.offers_among(&app.unproven(&surveyed), Trigger::Named)).await;
        let servers = servers_meant(&survey, &offers, &accepted);
        // One server's own button is a request for that very server. A list of many must not disturb a running copy.
        let trigger = if accepted.len() == 1 { Trigger::Named } else { Trigger::Sweep };
        let options = ProbeOptions { trigger, call: CallPolicy::Suggested(accepted.clone()), ..Default::default() };
        let outcomes = monitor.run(&servers, &options).await;
        monitor.refresh().await;
        let statuses: Vec<_> = servers.into_iter().zip(outcomes).map(|(it, seen)| Status::after(it, seen)).collect();
        ProofTally::of(&offers, &accepted, &statuses)
    }

    fn unproven(&self, survey: &Survey) -> Vec<Status> {
        let lacks_a_call = |server: &&Arc<Server>| self.engine.status(server).lacks_a_call();
        survey.servers.iter().filter(lacks_a_call).map(|server| self.engine.detailed_status(server)).collect()
    }

    fn offers_among(&self, statuses: &[Status], trigger: Trigger) -> Vec<Offer> {
        let mut offers: Vec<Offer> = Vec::new();
        let mut places = HashMap::new();
        for status in statuses.iter().filter(|status| may_be_offered(status, trigger)) {
            let (server, suggestions) = (&status.server, status.suggestions());
            // A suggestion's id holds the launch, so only the same call to the same launch is offered as one.
            let place = *places.entry(&suggestions[0].id).or_insert(offers.len());
            if place == offers.len() {
                let (name, suggestions) = (printable(server.name()), suggestions.to_vec());
                offers.push(Offer { ids: Vec::new(), name, clients: Vec::new(), suggestions, declined: false });
            }
            let (offer, client) = (&mut offers[place], server.plan.client.title().to_owned());
            offer.ids.push(server.id.clone());
            offer.declined |= server.record.preferences.proof_declined;
            if !offer.clients.contains(&client) {
                offer.clients.push(client);
            }
        }
        offers
    }

    /// Replaces the status of each of `servers` with what a probe shows.
    async fn probe_into(
        &self,
        statuses: &mut [Status],
        servers: &[Arc<Server>],
        options: &ProbeOptions,
        tell: OnProbeEvent<'_>,
    ) {
        if servers.is_empty() {
            return;
        }
        let outcomes = probe_and_tell(&self.engine, servers, options, tell).await;
        let mut by_id: HashMap<_, _> = servers.iter().map(|server| &server.id).zip(outcomes).collect();
        for status in statuses {
            if let Some(outcome) = by_id.remove(&status.server.id) {
                *status = Status::after(status.server.clone(), outcome);
            }
        }
    }
}

fn may_be_offered(status: &Status, trigger: Trigger) -> bool {
    let server = &status.server;
    let is_on_request_only = match server.mode() {
        Mode::Paused => true,
        Mode::Manual => server.traits.intrusive_launch || server.dormant,
        Mode::Scheduled | Mode::WhenIdle => false,
    };
    !status.suggestions().is_empty() && !server.has_chosen_call() && (trigger == Trigger::Named || !is_on_request_only)
}

fn accepted_among<'a>(offers: &'a [Offer], accepted: &[String]) -> impl Iterator<Item = &'a Offer> {
    offers.iter().filter(|offer| offer.suggestions.iter().any(|suggestion| accepted.contains(&suggestion.id)))
}

fn servers_meant(survey: &Survey, offers: &[Offer], accepted: &[String]) -> Vec<Arc<Server>> {
    let ids = accepted_among(offers, accepted).flat_map(|offer| &offer.ids);
    ids.filter_map(|id| survey.by_id(id)).cloned().collect()
}

impl ProofTally {
    /// "8 proven · 1 found broken".
    pub fn words(self, language: Language) -> String {
        let counts = [("proven", self.proven), ("broken", self.broken), ("unproven", self.unproven)];
        let worded = |(name, count): &(&str, u32)| language.format(&format!("prove-tally.{name}"), &[("count", count)]);
        counts.iter().filter(|(_, count)| *count > 0).map(worded).collect::<Vec<_>>().join(" · ")
    }

    fn of(offers: &[Offer], accepted: &[String], statuses: &[Status]) -> Self {
        let mut tally = Self::default();
        for offer in accepted_among(offers, accepted) {
            let seen = statuses.iter().filter(|status| offer.ids.contains(&status.server.id));
            let lights: Vec<_> = seen.map(|status| status.layers().states()).collect();
            if lights.iter().flatten().any(|state| *state == State::Fail) {
                tally.broken += 1;
            } else if lights.iter().all(|[.., call]| call.works()) {
                tally.proven += 1;
            } else {
                tally.unproven += 1;
            }
        }
        tally
    }
}
