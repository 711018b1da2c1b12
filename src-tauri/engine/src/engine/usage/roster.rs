//! The servers that a client's record could be about.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use serde_json::Value;

use crate::engine::{Engine, Server, Survey};
use crate::model::{Callee, ClientId, Query};
use crate::stages::records::Records;
use crate::stages::records::naming::{self, Candidate, Owner};

pub(super) struct Roster<'a> {
    engine: &'a Engine,
    survey: &'a Survey,
    /// The survey's, and those of projects that only a record has named.
    pub servers: Vec<Arc<Server>>,
    /// By server id, read when they are first needed.
    tools: HashMap<String, Vec<String>>,
    /// The names of each of those tools' parameters, by server id and tool.
    parameters: HashMap<(String, String), Vec<String>>,
    /// The real path of each folder whose entries are among `servers`.
    folders: HashMap<(ClientId, PathBuf), PathBuf>,
}

impl<'a> Roster<'a> {
    pub fn new(engine: &'a Engine, survey: &'a Survey) -> Self {
        let servers = survey.servers.iter().filter(|server| !server.registration.ad_hoc).cloned().collect();
        Self { engine, survey, servers, tools: HashMap::new(), parameters: HashMap::new(), folders: HashMap::new() }
    }

    /// An entry is given by its place in `servers`.
    pub fn owner(&mut self, client: ClientId, records: &Records, callee: &Callee, folder: Option<&Path>) -> Owner {
        if self.namesakes(client, records, callee).is_empty() {
            return Owner::Unknown;
        }
        let folder = folder.map(|folder| self.include(client, folder));
        let places = self.namesakes(client, records, callee);
        for place in &places {
            self.learn_tools(*place);
        }
        let candidate = |place: &usize| {
            let server = &self.servers[*place];
            Candidate { registration: &server.registration, tools: &self.tools[&server.id] }
        };
        let candidates: Vec<_> = places.iter().map(candidate).collect();
        match naming::owner(records, callee, folder.as_deref(), &candidates, self.engine.machine.os) {
            Owner::Entry(chosen, tool) => Owner::Entry(places[chosen], tool),
            other => other,
        }
    }

    /// For an entry and a tool that [`Roster::owner`] has given.
    pub fn parameters(&self, place: usize, tool: &str) -> &[String] {
        self.parameters.get(&(self.servers[place].id.clone(), tool.to_owned())).map_or(&[], Vec::as_slice)
    }

    fn learn_tools(&mut self, place: usize) {
        let id = &self.servers[place].id;
        if self.tools.contains_key(id) {
            return;
        }
        let listed = self.engine.store.details(id).unwrap_or_default().tools;
        self.tools.insert(id.clone(), listed.iter().map(|tool| tool.name.to_string()).collect());
        for tool in listed {
            let schema = tool.input_schema.and_then(|schema| serde_json::from_str::<Value>(schema.as_str()).ok());
            let schema = schema.unwrap_or_default();
            let names = schema["properties"].as_object().into_iter().flatten().map(|(name, _)| name.clone());
            self.parameters.insert((id.clone(), tool.name.to_string()), names.collect());
        }
    }

    fn namesakes(&self, client: ClientId, records: &Records, callee: &Callee) -> Vec<usize> {
        let bears_the_name = |server: &Server| {
            server.plan.client == client && naming::recorded_tool(records, callee, &server.registration).is_some()
        };
        (0..self.servers.len()).filter(|place| bears_the_name(&self.servers[*place])).collect()
    }

    /// Reads a project that the survey did not, since it may have an entry of its own under the same name.
    fn include(&mut self, client: ClientId, folder: &Path) -> PathBuf {
        if let Some(real) = self.folders.get(&(client, folder.to_owned())) {
            return real.clone();
        }
        let real = dunce::canonicalize(folder).unwrap_or_else(|_| folder.to_owned());
        if real.is_absolute() && real.is_dir() && !self.was_surveyed(&real) {
            let query = Query { client: Some(client), projects: vec![real.clone()], ..Query::default() };
            let mut more = self.engine.survey_as_if(&query).servers;
            more.retain(|new| self.servers.iter().all(|known| known.id != new.id));
            self.servers.extend(more);
        }
        self.folders.insert((client, folder.to_owned()), real.clone());
        real
    }

    /// The clients keep a project's entries in dot files and dot folders at its top.
    fn was_surveyed(&self, folder: &Path) -> bool {
        let is_hidden = |part: Component<'_>| part.as_os_str().as_encoded_bytes().starts_with(b".");
        let mut inside = self.survey.looked.iter().filter_map(|path| path.strip_prefix(folder).ok());
        inside.any(|path| path.components().next().is_some_and(is_hidden))
    }
}
