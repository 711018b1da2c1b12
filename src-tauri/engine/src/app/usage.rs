//! How much each server and tool is really used, by the clients' own records.

use super::error::Error;
use super::handle::App;
use super::report::{self, ServerUsage, Span};
use super::survey;
use crate::engine::{RecordsRequest, Server, Survey};
use crate::model::Query;
use crate::stages::history::StoreError;

impl App {
    /// Reads all the records that are new, however long that takes, and launches nothing. With `transcripts`, it reads
    /// those too, whatever the settings say.
    pub fn usage(&self, query: &Query, names: &[String], transcripts: bool) -> Result<Vec<ServerUsage>, Error> {
        let survey = survey::read_and_record(&self.engine, query);
        let servers = survey.named(names)?;
        self.engine.read_records(&survey, RecordsRequest { transcripts, time: None });
        let usage = |server| ServerUsage::new(&self.engine, &self.engine.detailed_status(server), transcripts);
        Ok(costliest_first(servers.iter().map(usage).collect::<Result<_, _>>()?))
    }

    /// From what has been read so far.
    pub fn stored_usage(&self, survey: &Survey) -> Result<Vec<ServerUsage>, StoreError> {
        let usage = |server| ServerUsage::new(&self.engine, &self.engine.detailed_status(server), false);
        Ok(costliest_first(survey.servers.iter().map(usage).collect::<Result<_, _>>()?))
    }

    /// The client's calls within `span`, as SVG.
    pub fn calls_chart(&self, server: &Server, span: Span, width: u32) -> Result<String, StoreError> {
        report::calls_chart(&self.engine, &server.id, span, self.language(), width)
    }
}

fn costliest_first(mut servers: Vec<ServerUsage>) -> Vec<ServerUsage> {
    servers.sort_by_key(|server| std::cmp::Reverse((server.unused, server.unused_tokens, server.count.is_some())));
    servers
}
