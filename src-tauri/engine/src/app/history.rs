//! A server's past probes, and their chart. It writes nothing.

use super::error::Error;
use super::handle::App;
use super::report::{Chart, History, Span};
use super::survey;
use crate::engine::Server;
use crate::model::Query;
use crate::stages::history::StoreError;

impl App {
    /// The server's id and its history. It need not be registered any more.
    pub fn history(&self, query: &Query, name: &str) -> Result<(String, History), Error> {
        let survey = survey::read(&self.engine, query);
        let id = self.engine.id_with_history(&survey, name, query.client)?;
        let history = History::of(&self.engine, &id, self.language())?;
        Ok((id, history))
    }

    /// All that is kept under an id, against the limit of its last probe.
    pub fn history_chart(&self, id: &str) -> Result<Chart, StoreError> {
        Chart::of_history(&self.engine, id, self.language())
    }

    /// A registered server's probes within `span`, against its present limit.
    pub fn chart(&self, server: &Server, span: Span, width: u32) -> Result<Chart, StoreError> {
        Chart::at_width(&self.engine, server, span, self.language(), width)
    }
}
