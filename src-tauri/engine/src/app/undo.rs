//! Takes the latest repair back.

use super::error::Error;
use super::handle::App;
use super::repair::{Applied, Proposal};
use super::survey;
use crate::model::Query;

#[derive(Debug)]
pub struct Undone {
    /// `None` if there is no repair to take back.
    pub proposal: Option<Proposal>,
    /// `None` if the proposal was only shown.
    pub outcome: Option<Applied>,
}

impl Undone {
    /// The proposal, unless something stands in its way.
    pub fn possible(&self) -> Option<&Proposal> {
        self.proposal.as_ref().filter(|proposal| proposal.obstacle.is_none())
    }

    /// For a dry run, whether it would.
    pub fn succeeded(&self) -> bool {
        match &self.outcome {
            Some(outcome) => outcome.done,
            None => self.possible().is_some(),
        }
    }
}

impl App {
    /// The latest repair of the named server, or the very last one.
    pub fn undo(&self, query: &Query, name: Option<&str>, dry_run: bool) -> Result<Undone, Error> {
        let survey = survey::read_and_record(&self.engine, query);
        let server = name.map(|name| survey.only(name)).transpose()?;
        let id = server.as_ref().map(|server| server.id.as_str());
        let repairer = self.repairer(query.clone());
        let proposal = repairer.propose_undo(id);
        let outcome = match &proposal {
            Some(_) if dry_run => None,
            Some(proposal) => Some(repairer.undo(id, &proposal.id)),
            None => Some(Applied::nothing_to_undo(self.language())),
        };
        Ok(Undone { proposal, outcome })
    }
}
