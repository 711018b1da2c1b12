//! Probes all three layers now, and saves the user's call if asked.

use std::sync::Arc;
use std::time::Duration;

use super::error::Error;
use super::handle::App;
use super::progress::{OnProbeEvent, probe_and_tell};
use super::results::Results;
use super::survey;
use crate::engine::{CallPolicy, Outcome, ProbeOptions, RecordsRequest, Server, Status, Survey, Trigger};
use crate::model::{CallStep, ClientId, Cost, Definition, Query};
use crate::stages::{clients, process};

/// The lights wait no longer than this for older records.
pub(super) const TIME_FOR_RECORDS: Duration = Duration::from_millis(500);

#[derive(Debug, Clone)]
pub enum Target {
    /// The servers with these names or ids, or all of them if none is given.
    Registered { query: Query, names: Vec<String> },
    /// A server that no file has, launched as this client would. Its result is not stored.
    Unregistered { client: ClientId, definition: Definition },
}

#[derive(Debug, Clone)]
pub struct CheckRequest {
    pub target: Target,
    /// The user's own call, in place of a saved one, a recipe's or a guess.
    pub call: Option<CallStep>,
    pub no_call: bool,
    /// Costs permitted this once, besides those saved for the server.
    pub allow: Vec<Cost>,
    /// Read the clients' transcripts this once, whatever the settings say.
    pub transcripts: bool,
    /// Keep `call` and `allow` for later probes.
    pub save: bool,
    /// Also time a start with an empty package cache.
    pub cold: bool,
    /// Also ask the package registry whether the package is abandoned.
    pub registry: bool,
    /// Also debug a tiny program through the server, which must be a debugger bridge.
    pub deep: bool,
    /// The longest wait for any one answer.
    pub wait: Option<Duration>,
}

#[derive(Debug)]
pub struct Checked {
    pub results: Results,
    /// Empty, or one for each status.
    pub saved: Vec<Saving>,
    /// Older files of the clients' records, which a later run will read.
    pub records_left: usize,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Saving {
    Saved,
    /// Not saved, since the server does not list this tool.
    ToolUnlisted(String),
}

impl App {
    pub async fn check(&self, request: &CheckRequest, tell: OnProbeEvent<'_>) -> Result<Checked, Error> {
        let _ready = process::get_ready();
        let (survey, all) = self.servers_to_check(request)?;
        let outcomes = probe_and_tell(&self.engine, &survey.servers, &request.probe_options(), tell).await;
        // After the probes, whose handshakes it would slow, and whose tool lists say what some records are about.
        let records = RecordsRequest { transcripts: request.transcripts, time: Some(TIME_FOR_RECORDS) };
        let records_left = self.engine.read_records(&all, records).files_left;

        let (mut saved, mut deep, mut statuses) = (Vec::new(), Vec::new(), Vec::new());
        for (server, outcome) in survey.servers.iter().zip(outcomes) {
            if request.save {
                saved.push(self.save_if_listed(request, server, &outcome)?);
            }
            if request.deep {
                deep.push(self.deep_check(server, request.wait).await);
            }
            let status = Status::after(server.clone(), outcome);
            statuses.push(if request.no_call {
                Status { usage: self.engine.usage(server), ..status }
            } else {
                self.engine.with_usage(status)
            });
        }
        self.engine.tidy();
        Ok(Checked { results: Results { survey, statuses, deep, probed: true }, saved, records_left })
    }

    /// Those to probe, and all that a client's record could be about.
    fn servers_to_check(&self, request: &CheckRequest) -> Result<(Survey, Survey), Error> {
        let (query, names) = match &request.target {
            Target::Registered { query, names } => (query, names),
            Target::Unregistered { client, definition } => {
                let server = self.engine.adopt(clients::unregistered(*client, definition.clone()));
                return Ok((Survey { servers: vec![Arc::new(server)], ..Survey::default() }, Survey::default()));
            }
        };
        let mut survey = survey::read_and_record(&self.engine, query);
        if request.save {
            for name in names {
                survey.only(name)?;
            }
        }
        let all = survey.clone();
        survey.narrow_to(names)?;
        // A tool of that name could do anything on a server that the user did not have in mind.
        let is_for_one_server = request.save || request.call.is_some();
        if is_for_one_server && names.is_empty() && survey.servers.len() > 1 {
            return Err(Error::NameNeeded);
        }
        Ok((survey, all))
    }

    fn save_if_listed(&self, request: &CheckRequest, server: &Server, outcome: &Outcome) -> Result<Saving, Error> {
        if let Some(call) = &request.call {
            if lists_only_other_tools(outcome) {
                return Ok(Saving::ToolUnlisted(call.tool.clone()));
            }
            self.save_call(server, std::slice::from_ref(call))?;
        }
        self.allow_costs(server, &request.allow)?;
        Ok(Saving::Saved)
    }
}

/// A server that lists no tool at all is broken for now, and tells nothing about the name.
fn lists_only_other_tools(outcome: &Outcome) -> bool {
    matches!(outcome, Outcome::Probed { verdict, tool_gone: true, .. } if !verdict.details.tools.is_empty())
}

impl CheckRequest {
    fn probe_options(&self) -> ProbeOptions {
        let trigger = match &self.target {
            Target::Registered { names, .. } if names.is_empty() => Trigger::Sweep,
            _ => Trigger::Named,
        };
        let call = match &self.call {
            _ if self.no_call => CallPolicy::Never,
            Some(step) => CallPolicy::Exactly(vec![step.clone()]),
            None => CallPolicy::Permitted,
        };
        ProbeOptions {
            trigger,
            call,
            allow: self.allow.clone(),
            cold: self.cold,
            registry: self.registry,
            wait: self.wait,
            unrecorded: matches!(self.target, Target::Unregistered { .. }),
        }
    }
}
