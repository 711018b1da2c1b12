//! Probes for an agent, which may ask again and again while the user is not looking.

use std::sync::Arc;

use chrono::Utc;

use super::check::TIME_FOR_RECORDS;
use super::error::Error;
use super::handle::App;
use super::progress::probe_and_tell;
use super::results::Results;
use super::survey;
use crate::engine::{CallPolicy, ProbeOptions, RecordsRequest, Server, Status, Trigger, blocking};
use crate::model::Query;
use crate::stages::process;

impl App {
    /// As `check`, with two differences. A name does not lift what spares a server that is paused, prompts when it
    /// starts, or is in use. And past a server's daily cap, the last call's result stands.
    pub async fn recheck(&self, query: &Query, names: &[String]) -> Result<Results, Error> {
        let _ready = process::get_ready();
        let (engine, query) = (self.engine.clone(), query.clone());
        let mut survey = blocking(move || survey::read_and_record(&engine, &query)).await;
        let all = survey.clone();
        survey.narrow_to(names)?;

        let settings = self.settings();
        let has_calls_left =
            |server: &Arc<Server>| server.record.schedule.calls_on(Utc::now()) < server.daily_call_cap(&settings);
        let (within_cap, at_cap): (Vec<_>, Vec<_>) = survey.servers.iter().cloned().partition(has_calls_left);

        let mut statuses = self.sweep(&within_cap, CallPolicy::Permitted).await;
        statuses.extend(self.sweep(&at_cap, CallPolicy::WhenDue).await);
        survey.servers = [within_cap, at_cap].concat();
        self.engine.read_records(&all, RecordsRequest { transcripts: false, time: Some(TIME_FOR_RECORDS) });
        let statuses = statuses.into_iter().map(|status| self.engine.with_usage(status)).collect();
        self.engine.tidy();
        Ok(Results { survey, statuses, deep: Vec::new(), probed: true })
    }

    async fn sweep(&self, servers: &[Arc<Server>], call: CallPolicy) -> Vec<Status> {
        let options = ProbeOptions { trigger: Trigger::Sweep, call, ..ProbeOptions::default() };
        let outcomes = probe_and_tell(&self.engine, servers, &options, &|_| {}).await;
        servers.iter().zip(outcomes).map(|(server, outcome)| Status::after(server.clone(), outcome)).collect()
    }
}
