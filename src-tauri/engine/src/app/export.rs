//! What the user hands to someone else: a diagnosis to paste, or the bundle. Neither launches a server.

use std::sync::Arc;

use super::bundle::{self, Bundle};
use super::error::Error;
use super::handle::App;
use super::survey;
use crate::engine::{Server, Survey};
use crate::model::Query;

#[derive(Debug)]
pub struct Export<T> {
    pub content: T,
    /// How many of its servers could be probed, and have no result to show.
    pub unprobed: usize,
}

impl App {
    /// For the servers in `only`, or for all of the survey if it is empty.
    pub async fn bundle(&self, survey: &Survey, only: &[Arc<Server>]) -> Bundle {
        Bundle::gather(&self.engine, survey, only).await
    }

    /// For the servers with these names or ids, or for all if none is given.
    pub async fn bundle_named(&self, query: &Query, names: &[String]) -> Result<Export<Bundle>, Error> {
        let survey = survey::read_and_record(&self.engine, query);
        let servers = survey.named(names)?;
        let only = if names.is_empty() { &[] } else { servers.as_slice() };
        Ok(Export { content: self.bundle(&survey, only).await, unprobed: self.count_unprobed(&servers) })
    }

    /// As Markdown, for a bug report.
    pub fn diagnosis(&self, server: &Arc<Server>) -> String {
        bundle::diagnosis(&self.engine, server)
    }

    /// One for each server with one of these names or ids, or for all if none is given.
    pub fn diagnoses_named(&self, query: &Query, names: &[String]) -> Result<Export<Vec<String>>, Error> {
        let servers = survey::read_and_record(&self.engine, query).named(names)?;
        let content = servers.iter().map(|server| self.diagnosis(server)).collect();
        Ok(Export { content, unprobed: self.count_unprobed(&servers) })
    }

    fn count_unprobed(&self, servers: &[Arc<Server>]) -> usize {
        let launchable = servers.iter().filter(|server| server.hold.is_none());
        launchable.filter(|server| self.engine.status(server).verdict.is_none()).count()
    }
}
