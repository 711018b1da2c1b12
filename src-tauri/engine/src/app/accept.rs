//! Takes the tools that a server last listed as its known ones. It launches nothing.

use super::error::Error;
use super::handle::App;
use super::results::Results;
use super::tool_diff::ToolDiff;
use crate::model::Query;

#[derive(Debug)]
pub struct Accepted {
    /// The servers as they stand afterwards.
    pub results: Results,
    /// One for each status. `None` where the tools had not changed.
    pub diffs: Vec<Option<ToolDiff>>,
}

impl App {
    /// With `dry_run`, it only gives the diffs.
    pub fn accept(&self, query: &Query, names: &[String], dry_run: bool) -> Result<Accepted, Error> {
        let mut results = self.status(query, names)?;
        let mut diffs = Vec::new();
        for status in &mut results.statuses {
            let diff = ToolDiff::of(&self.engine, &status.server);
            if let Some(diff) = diff.as_ref().filter(|_| !dry_run) {
                self.engine.accept_tools(&status.server, &diff.digest)?;
                *status = self.engine.detailed_status(&status.server);
            }
            diffs.push(diff);
        }
        Ok(Accepted { results, diffs })
    }
}
