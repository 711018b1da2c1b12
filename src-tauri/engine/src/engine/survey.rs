//! The servers of this machine, each with its launch planned and what is stored about it. Launches nothing.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

use chrono::{DateTime, TimeDelta, Utc};

use super::{Engine, Hold, Server};
use crate::engine::guard;
use crate::model::machine::Frontend;
use crate::model::redact::Redactor;
use crate::model::{
    Cause, ClientId, Code, ConfigFile, Finding, Identity, Inventory, Limit, LimitSource, Query, RawFinding,
    Registration, Scope, Severity, Standing,
};
use crate::stages::clients;
use crate::stages::history::{Record, Settings};

/// A project not used for this long is probed only on request.
const PROJECT_IN_USE: TimeDelta = TimeDelta::days(14);

#[derive(Debug, Clone, PartialEq)]
pub struct SurveyedFile {
    pub path: PathBuf,
    pub client: ClientId,
    pub scope: Option<Scope>,
    pub findings: Vec<Finding>,
    /// The survey's findings before redaction, for repairs.
    pub(crate) raw_findings: Vec<RawFinding>,
}

#[derive(Debug, Clone, Default)]
pub struct Survey {
    pub files: Vec<SurveyedFile>,
    pub servers: Vec<Arc<Server>>,
    /// Every file and folder that was consulted, present or not.
    pub looked: Vec<PathBuf>,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum NameError {
    #[error("no server is named {name}")]
    Unknown { name: String, known: Vec<String> },
    #[error("several servers are named {name}")]
    Ambiguous { name: String, ids: Vec<String> },
}

impl SurveyedFile {
    pub fn holds(&self, server: &Server) -> bool {
        server.plan.client == self.client
            && server.registration.source.as_ref().is_some_and(|source| source.path == self.path)
    }

    pub fn error(&self) -> Option<&Finding> {
        self.findings.iter().find(|finding| finding.severity == Severity::Error)
    }

    /// There may be entries in it that nobody can see.
    pub fn is_unreadable(&self) -> bool {
        let hides_entries = |code| matches!(code, Code::ConfigSyntax | Code::LimitExceeded);
        self.findings.iter().any(|finding| finding.severity == Severity::Error && hides_entries(finding.code))
    }
}

impl Survey {
    /// The files with an error, each once, however many clients read it.
    pub fn broken_files(&self) -> Vec<&SurveyedFile> {
        let mut seen = HashSet::new();
        self.files.iter().filter(|file| file.error().is_some() && seen.insert(&file.path)).collect()
    }

    pub fn by_id(&self, id: &str) -> Option<&Arc<Server>> {
        self.servers.iter().find(|server| server.id == id)
    }

    /// The servers with any of these names or ids; all of them if none is given.
    pub fn named(&self, names: &[String]) -> Result<Vec<Arc<Server>>, NameError> {
        let answers_to = |server: &Server, name: &String| server.name() == name || server.id == *name;
        if let Some(name) = names.iter().find(|name| !self.servers.iter().any(|server| answers_to(server, name))) {
            return Err(NameError::Unknown { name: name.clone(), known: ids(&self.servers) });
        }
        let chosen = |server: &&Arc<Server>| names.is_empty() || names.iter().any(|name| answers_to(server, name));
        Ok(self.servers.iter().filter(chosen).cloned().collect())
    }

    /// Keeps the named servers, and the files that they are written in. With no names, keeps everything.
    pub fn narrow_to(&mut self, names: &[String]) -> Result<(), NameError> {
        if !names.is_empty() {
            self.servers = self.named(names)?;
            self.files.retain(|file| self.servers.iter().any(|server| file.holds(server)));
        }
        Ok(())
    }

    pub fn only(&self, name: &str) -> Result<Arc<Server>, NameError> {
        match &self.named(&[name.to_owned()])?[..] {
            [server] => Ok(server.clone()),
            several => Err(NameError::Ambiguous { name: name.to_owned(), ids: ids(several) }),
        }
    }
}

fn ids(servers: &[Arc<Server>]) -> Vec<String> {
    servers.iter().map(|server| server.id.clone()).collect()
}

/// What the servers of one survey are all prepared with.
struct Surroundings<'a> {
    settings: &'a Settings,
    /// The projects that the user has named, and so is using.
    projects: &'a [PathBuf],
    now: DateTime<Utc>,
}

impl Engine {
    /// The files and projects in the settings are read too. It stores nothing. Blocks.
    pub fn survey(&self, query: &Query) -> Survey {
        self.read_files(query, |servers| {
            servers.iter_mut().for_each(|server| self.hold_for_approval(server));
            if let Err(fault) = guard::review(&self.store, servers, Utc::now()) {
                tracing::warn!(%fault, "the entries' revisions cannot be read");
            }
        })
    }

    /// Remembers what a survey saw: each entry's revision, and the launch that a client's approval covers. Blocks.
    pub fn record_survey(&self, survey: &Survey) {
        for server in &survey.servers {
            self.pin_approval(server);
        }
        if let Err(fault) = guard::record(&self.store, survey.servers.iter().map(Arc::as_ref), Utc::now()) {
            tracing::warn!(%fault, "the entries' revisions were not stored");
        }
    }

    /// For a query with an overlay. The caller answers for the user's approval of each server.
    pub(crate) fn survey_as_if(&self, query: &Query) -> Survey {
        self.read_files(query, |_| {})
    }

    fn read_files(&self, query: &Query, review: impl FnOnce(&mut [Server])) -> Survey {
        let settings = self.settings();
        let query = self.with_settings(query, &settings);
        let Inventory { mut files, registrations, looked } = clients::discover(&self.machine, &query);
        files.extend(self.recipes().faulty_file());

        let mut records = self.store.records().unwrap_or_default();
        let saved_checks = super::saved::by_launch(&records);
        let surroundings = Surroundings { settings: &settings, projects: &query.projects, now: Utc::now() };
        let mut servers: Vec<Server> = registrations
            .into_iter()
            .map(|registration| {
                let record = records.remove(&registration.identity.id()).unwrap_or_default();
                self.prepare(registration, record, &surroundings)
            })
            .collect();
        self.keep_modes_of_renamed(&mut servers, &records);
        self.share_checks(&mut servers, &saved_checks);
        Redactor::pool(servers.iter_mut().map(|server| &mut server.redactor));
        review(&mut servers);
        let files = files.into_iter().map(|file| self.redact_file(file, &servers)).collect();
        Survey { files, servers: servers.into_iter().map(Arc::new).collect(), looked }
    }

    /// The id whose history `name` asks for: a registered server's, else that of one that has since been removed.
    pub fn id_with_history(&self, survey: &Survey, name: &str, client: Option<ClientId>) -> Result<String, NameError> {
        let unknown = match survey.only(name) {
            Err(unknown @ NameError::Unknown { .. }) => unknown,
            found => return found.map(|server| server.id.clone()),
        };
        let mut ids = self.store.probed_ids().unwrap_or_default();
        ids.retain(|id| {
            Identity::read_id(id).is_some_and(|(its_client, its_name)| {
                (id == name || its_name == name) && client.is_none_or(|wanted| wanted == its_client)
            })
        });
        match ids.len() {
            0 => Err(unknown),
            1 => Ok(ids.remove(0)),
            _ => Err(NameError::Ambiguous { name: name.to_owned(), ids }),
        }
    }

    /// A server that no file registers as it stands, such as one from the command line.
    /// The caller answers for the user's approval of it.
    pub fn adopt(&self, registration: Registration) -> Server {
        let record = self.store.record(&registration.identity.id()).unwrap_or_default();
        self.prepare(registration, record, &Surroundings { settings: &self.settings(), projects: &[], now: Utc::now() })
    }

    fn with_settings(&self, query: &Query, settings: &Settings) -> Query {
        let mut query = query.clone();
        // The app's first window would otherwise open behind a system prompt that nothing has explained.
        query.spares_private_folders = self.machine.frontend == Frontend::Desktop && !settings.consented;
        query.projects.extend(settings.projects.iter().cloned());
        query.extra_files.extend(settings.extra_files.iter().map(|file| (file.client, file.path.clone())));
        query
    }

    fn prepare(&self, registration: Registration, record: Record, surroundings: &Surroundings<'_>) -> Server {
        let mut plan = self.planner.plan(&registration);
        if let (LimitSource::Assumed, Some(&ms)) =
            (&plan.limit.source, surroundings.settings.limits_ms.get(&plan.client))
        {
            plan.limit = Limit { ms: Some(ms), source: LimitSource::User };
        }
        let mut redactor = Redactor::for_launch(&registration.definition, &plan);
        redactor.learn_environment(&self.machine.env);
        record.preferences.check.iter().for_each(|check| redactor.learn_calls(&check.steps));
        let mut findings: Vec<_> = registration.findings.iter().map(|raw| redactor.finding(raw)).collect();

        let key = self.store.key();
        let saved = record.preferences.check.as_ref();
        let check = saved.filter(|check| check.program == key.program_fingerprint(&registration.definition)).cloned();
        if saved.is_some() && check.is_none() {
            findings.push(redactor.finding(&RawFinding::note(Cause::CheckUnconfirmed)));
        }
        let hold = match registration.standing {
            Standing::Active => plan.endpoint.is_none().then_some(Hold::Rejected),
            Standing::Disabled => Some(Hold::Disabled),
            Standing::Shadowed => Some(Hold::Shadowed),
            Standing::Rejected => Some(Hold::Rejected),
        };
        let fingerprint = key.fingerprint(&registration.definition);
        let has_waited = record.schedule.waited_for_browser.as_ref() == Some(&fingerprint);
        let mut traits = Server::with_preferences(&record, self.recipes().traits(&plan, None));
        traits.intrusive_launch |= has_waited;
        Server {
            id: registration.identity.id(),
            fingerprint,
            behind: self.remote_behind(&plan, &traits, has_waited),
            traits,
            dormant: !record.preferences.pinned && self.is_dormant(&registration, surroundings),
            registration,
            plan,
            redactor,
            hold,
            awaits_pin: false,
            chosen_mode: record.preferences.mode,
            check,
            record,
            findings,
        }
    }

    fn is_dormant(&self, registration: &Registration, surroundings: &Surroundings<'_>) -> bool {
        let Some(project) = &registration.identity.project else { return false };
        let named = surroundings.projects.iter().chain([&self.machine.cwd]).any(|folder| folder.starts_with(project));
        !named && registration.last_used.is_none_or(|used| surroundings.now - used > PROJECT_IN_USE)
    }

    fn redact_file(
        &self,
        ConfigFile { path, client, scope, findings }: ConfigFile,
        servers: &[Server],
    ) -> SurveyedFile {
        let mut redactor = Redactor::default();
        if !findings.is_empty() {
            redactor.learn_environment(&self.machine.env);
            let registrations = servers.iter().map(|server| &server.registration);
            for registration in
                registrations.filter(|each| each.source.as_ref().is_some_and(|source| source.path == path))
            {
                redactor.learn_definition(&registration.definition);
            }
        }
        let redacted = findings.iter().map(|raw| redactor.finding(raw)).collect();
        SurveyedFile { path, client, scope, findings: redacted, raw_findings: findings }
    }
}
