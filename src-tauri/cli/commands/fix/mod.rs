//! `trilight fix`: probes, shows a repair for each finding that has one, and applies those that get a yes.

mod closing;

use std::collections::HashSet;
use std::io::{IsTerminal, stdin, stdout};
use std::process::ExitCode;
use std::sync::Arc;

use chrono::{DateTime, Utc};
use serde::Serialize;
use trilight_engine::app::repair::{self, Applied, Choice, Kind, Proposal, Repairer};
use trilight_engine::engine::{Engine, ProbeOptions, Server, Status, Survey, Trigger};
use trilight_engine::model::{Code, Verdict};

use crate::context::{Context, Selection};
use crate::failure::Failure;
use crate::progress::ProgressLine;
use crate::render::repair::{Offer, Outcome};
use crate::{render, values};

/// How often to start again because the file changed under the diff.
const MOST_RESTARTS: usize = 3;

#[derive(clap::Args)]
pub struct Args {
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    #[arg(long, short)]
    yes: bool,
    #[arg(long, value_name = "KIND", value_parser = values::repair_kind())]
    only: Vec<Kind>,
    #[arg(long, conflicts_with = "only")]
    update: bool,
    #[command(flatten)]
    selection: Selection,
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Attempt {
    #[serde(flatten)]
    proposal: Proposal,
    /// `None` if it was only shown.
    outcome: Option<Applied>,
}

impl Attempt {
    fn is_done(&self) -> bool {
        self.outcome.as_ref().is_some_and(|applied| applied.done)
    }

    fn went_stale(&self) -> bool {
        self.outcome.as_ref().is_some_and(|applied| applied.stale)
    }

    /// An id changes whenever another part of the file does.
    fn is_of(&self, other: &Proposal) -> bool {
        let own = &self.proposal;
        own.id == other.id || (&own.server, &own.file, &own.title) == (&other.server, &other.file, &other.title)
    }
}

struct Session {
    args: Args,
    engine: Arc<Engine>,
    repairer: Repairer,
    attempts: Vec<Attempt>,
    started: DateTime<Utc>,
    /// The [`state`] of each server that has nothing more to offer.
    settled: HashSet<String>,
    /// The servers that were in an untrusted folder before any repair, as a run without `--yes` would show.
    distrusted_at_first: HashSet<String>,
}

pub async fn run(args: Args, context: &mut Context) -> Result<ExitCode, Failure> {
    let query = args.selection.query()?;
    let (engine, mut survey) = context.survey(&args.selection)?;
    survey.named(&args.names)?;
    let repairer = Repairer::new(engine.clone(), query.clone());
    let mut session = Session {
        args,
        engine,
        repairer,
        attempts: Vec::new(),
        started: Utc::now(),
        settled: HashSet::new(),
        distrusted_at_first: HashSet::new(),
    };
    // A repair can uncover the next fault, or mend other servers too, so each is followed by a fresh look.
    while session.round(&survey).await? {
        survey = session.engine.survey(&query);
    }
    session.finish(survey)
}

impl Session {
    /// Whether a file has changed.
    async fn round(&mut self, survey: &Survey) -> Result<bool, Failure> {
        let servers = self.chosen(survey);
        self.observe(&servers).await;
        if self.attempts.is_empty() {
            let distrusted = servers.iter().filter(|server| self.status(server).has(Code::InnerUntrustedDirectory));
            self.distrusted_at_first = distrusted.map(|server| server.id.clone()).collect();
        }
        let choice = if self.args.names.is_empty() { Choice::AmongAll } else { Choice::ByName };
        for file in survey.files.iter().filter(|_| choice == Choice::AmongAll && !self.args.update).collect::<Vec<_>>()
        {
            if self.consider(self.repairer.propose_for_file(survey, file).into_iter().collect()).await? {
                return Ok(true);
            }
        }
        for server in &servers {
            if self.settled.contains(&state(server)) {
                continue;
            }
            let proposals = match self.args.update {
                true => self.repairer.propose_update(survey, server).await.into_iter().collect(),
                false => self.repairer.propose_for(survey, &self.status(server), choice).await,
            };
            if self.consider(proposals).await? {
                return Ok(true);
            }
            self.settled.insert(state(server));
        }
        Ok(false)
    }

    fn chosen(&self, survey: &Survey) -> Vec<Arc<Server>> {
        let names = &self.args.names;
        let is_chosen = |server: &&Arc<Server>| {
            names.is_empty() || names.iter().any(|name| name == server.name() || *name == server.id)
        };
        survey.servers.iter().filter(is_chosen).cloned().collect()
    }

    /// Probes each server that this run has not yet seen as it is now. A repair's own probe counts.
    async fn observe(&mut self, servers: &[Arc<Server>]) {
        let is_seen = |server: &&Arc<Server>| self.status(server).verdict.is_some();
        let is_concerned = |server: &&Arc<Server>| !self.args.update || repair::is_updatable(&self.engine, server);
        let unseen = servers.iter().filter(|server| !is_seen(server)).filter(is_concerned);
        let unseen: Vec<_> = unseen.filter(|server| !self.settled.contains(&state(server))).cloned().collect();
        let trigger = if self.args.names.is_empty() { Trigger::Sweep } else { Trigger::Named };
        let progress = ProgressLine::new(unseen.len(), self.engine.language());
        let options = ProbeOptions { trigger, ..ProbeOptions::default() };
        self.engine.probe(&unseen, &options, &|server, step| progress.show(server, step)).await;
    }

    /// What an earlier run saw is no ground for a repair, except a cold start, which this run does not time.
    fn status(&self, server: &Arc<Server>) -> Status {
        let stored = self.engine.status(server);
        let is_current = |verdict: &Verdict| {
            (verdict.at.timestamp_millis() >= self.started.timestamp_millis() || stored.has(Code::ColdStartSlow))
                && verdict.limit == server.plan.limit
        };
        if stored.verdict.as_ref().is_some_and(is_current) { stored } else { Status::unprobed(server.clone()) }
    }

    /// Whether a file has changed.
    async fn consider(&mut self, proposals: Vec<Proposal>) -> Result<bool, Failure> {
        let language = self.engine.language();
        for proposal in proposals {
            let alike = || self.attempts.iter().filter(|attempt| attempt.is_of(&proposal));
            let is_due = alike().all(Attempt::went_stale) && alike().count() <= MOST_RESTARTS;
            if !is_due || !(self.args.only.is_empty() || self.args.only.contains(&proposal.kind)) {
                continue;
            }
            self.say(&Offer(&proposal).to_string())?;
            let mut outcome = None;
            if proposal.obstacle.is_none() && self.consents(&proposal)? {
                if self.is_interactive() {
                    anstream::eprintln!("{}", language.text("fix-trying"));
                }
                let applied = outcome.insert(self.repairer.apply(&proposal.id).await);
                self.say(&format!("{}\n", Outcome(applied, language)))?;
            }
            let changed = outcome.as_ref().is_some_and(|applied| applied.done || applied.stale);
            self.attempts.push(Attempt { proposal, outcome });
            if changed {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The diff must be in front of whoever answers.
    fn is_interactive(&self) -> bool {
        !self.args.json && stdin().is_terminal() && stdout().is_terminal()
    }

    /// `--yes` covers what one repair uncovers of the next, but not a wider permission that nobody could have foreseen.
    fn is_covered_by_yes(&self, proposal: &Proposal) -> bool {
        let was_foreseen = proposal.server.as_ref().is_some_and(|id| self.distrusted_at_first.contains(id));
        self.args.yes && (proposal.kind != Kind::TrustFolder || was_foreseen)
    }

    fn consents(&self, proposal: &Proposal) -> Result<bool, Failure> {
        if self.is_covered_by_yes(proposal) || !self.is_interactive() {
            return Ok(self.is_covered_by_yes(proposal));
        }
        render::print(&(self.engine.language().text("fix-question") + " "))?;
        let mut answer = String::new();
        Ok(stdin().read_line(&mut answer).is_ok()
            && matches!(answer.trim().to_lowercase().as_str(), "y" | "yes" | "ｙ" | "はい"))
    }

    fn say(&self, text: &str) -> Result<(), Failure> {
        if self.args.json { Ok(()) } else { render::print(text) }
    }
}

/// Changes when a server has to be looked at again.
fn state(server: &Server) -> String {
    format!("{} {} {:?} {:?}", server.id, server.fingerprint, server.plan.limit.ms, server.hold)
}
