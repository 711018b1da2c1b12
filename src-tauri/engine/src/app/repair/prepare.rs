//! Works a repair out in memory, down to the file's new bytes and the servers that they would give.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use sha2::{Digest, Sha256};

use super::edit::{self, Uneditable};
use super::install::{Failure, Installation};
use super::step::{Kind, Phrase, Step};
use super::write::{self, WriteError};
use super::{Repairer, remedies};
use crate::engine::{Hold, Server, Status, Survey, SurveyedFile, guard};
use crate::model::names::file_name;
use crate::model::redact::Redactor;
use crate::model::{ClientId, Format, Query, Scope, Verdict};
use crate::stages::config;

/// Far more than any one file needs. It only ends a mend that never takes effect.
const MOST_STEPS: usize = 64;

pub(super) struct Prepared {
    pub id: String,
    /// The first is the one that the user's finding called for.
    pub steps: Vec<Step>,
    pub client: ClientId,
    pub file: PathBuf,
    pub format: Format,
    /// `None` if the file does not exist yet.
    pub before: Option<Vec<u8>>,
    pub after: Vec<u8>,
    /// `None` for a repair of the file as a whole.
    pub server: Option<Arc<Server>>,
    pub verdict: Option<Verdict>,
    pub installation: Option<Installation>,
    pub in_project: bool,
    pub redactor: Redactor,
    pub obstacle: Option<Phrase>,
    /// The obstacle is one that the user can get round by making the change by hand.
    pub by_hand: bool,
}

impl Repairer {
    /// The machine as it would be with `content` in `file`, for every client. Nothing is pinned or recorded.
    pub(super) fn imagine(&self, file: &Path, content: &[u8]) -> Survey {
        let overlay = Some((file.to_owned(), content.to_vec()));
        self.engine.survey_as_if(&Query { overlay, ..self.wide_query() })
    }

    /// The same, with whichever clients find `file` by themselves. They may not be the one that `--config` stands for.
    fn imagine_finders(&self, file: &Path, content: &[u8]) -> Survey {
        let projects = file.ancestors().skip(1).take(2).map(Path::to_owned).collect();
        let overlay = Some((file.to_owned(), content.to_vec()));
        self.engine.survey_as_if(&Query { overlay, projects, ..Query::default() })
    }

    /// A repair for one client can change a file that another reads too.
    pub(super) fn wide_query(&self) -> Query {
        let client = self.query.client.filter(|_| self.query.config.is_some());
        Query { client, ..self.query.clone() }
    }
}

pub(super) fn is_in(server: &Server, file: &Path) -> bool {
    server.registration.source.as_ref().is_some_and(|source| source.path == file)
}

impl Prepared {
    pub async fn for_server(repairer: &Repairer, survey: &Survey, status: &Status, mut step: Step) -> Option<Self> {
        let (server, machine) = (&status.server, &repairer.engine.machine);
        let source = server.registration.source.as_ref()?;
        let mut prepared = match &step.elsewhere {
            Some(file) => Self::begin(survey, server.plan.client, file, Format::Json, server.redactor.clone())?,
            None => Self::begin(survey, server.plan.client, &source.path, source.format, server.redactor.clone())?,
        };
        (prepared.server, prepared.verdict) = (Some(server.clone()), status.verdict.clone());
        if server.hold == Some(Hold::NeedsApproval) {
            prepared.forbid(Phrase::new("obstacle-unapproved").with("name", server.name()));
        }
        if step
            .adds
            .as_ref()
            .is_some_and(|name| survey.servers.iter().any(|other| is_in(other, &source.path) && other.name() == name))
        {
            return None;
        }
        if let Some(wanted) = step.package.clone() {
            // A path into an installation that was never made is no use to paste.
            if prepared.obstacle.is_some() {
                return None;
            }
            let (version, is_update) = (wanted.version.as_deref(), step.kind == Kind::Update);
            match wanted.order.clone().resolve(version, is_update, server.plan.process()?, machine).await {
                Ok(installation) => {
                    step.edits = remedies::direct::edits(machine, server, &wanted, &installation)
                        .filter(|edits| !edits.is_empty())?;
                    step = step
                        .with("version", &installation.version)
                        .with("folder", installation.folder.display())
                        .cautioned();
                    if let Some(obstacle) = remedies::direct::data_left_behind(server, &wanted).await {
                        prepared.forbid(obstacle);
                    }
                    prepared.installation = Some(installation);
                }
                Err(failure) => {
                    step = step.with("version", version.unwrap_or("latest"));
                    prepared.forbid(installer_failure("obstacle-registry", &failure, &server.redactor));
                }
            }
        }
        let stands_alone = step.elsewhere.is_some() || step.package.is_some() || step.adds.is_some();
        prepared.take(step);
        while prepared.obstacle.is_none() && !stands_alone && prepared.steps.len() < MOST_STEPS {
            let imagined = repairer.imagine(&prepared.file, &prepared.after);
            let Some(sequel) = imagined.by_id(&server.id).and_then(|candidate| remedies::sequel(machine, candidate))
            else {
                break;
            };
            if prepared.steps.iter().any(|done| done.edits == sequel.edits) {
                break;
            }
            prepared.take(sequel);
        }
        prepared.finish(repairer)
    }

    /// Mends one fault at a time and reads the result again, since a client stops at the first.
    pub fn for_file(repairer: &Repairer, survey: &Survey, file: &SurveyedFile) -> Option<Self> {
        let own_servers = || survey.servers.iter().filter(|server| is_in(server, &file.path));
        let mut findings =
            file.raw_findings.iter().chain(own_servers().flat_map(|server| &server.registration.findings));
        findings.find(|finding| remedies::file::kind_for(&finding.cause).is_some())?;

        let mut redactor = Redactor::default();
        redactor.learn_environment(&repairer.engine.machine.env);
        let format = own_servers().find_map(|server| Some(server.registration.source.as_ref()?.format));
        let mut prepared =
            Self::begin(survey, file.client, &file.path, format.unwrap_or_else(|| format_of(&file.path)), redactor)?;
        while prepared.steps.len() < MOST_STEPS {
            let imagined = repairer.imagine(&prepared.file, &prepared.after);
            let servers =
                imagined.servers.iter().filter(|server| server.plan.client == file.client && is_in(server, &file.path));
            let registrations: Vec<_> = servers.clone().map(|server| &server.registration).collect();
            let files = imagined.files.iter().filter(|each| each.client == file.client && each.path == file.path);
            let findings = files
                .flat_map(|each| &each.raw_findings)
                .chain(servers.flat_map(|server| &server.registration.findings));
            let data = config::parse(&prepared.after, prepared.format, |_| true).value;
            let mut steps = findings.filter_map(|finding| remedies::file::step(finding, &data, &registrations));
            let Some(step) = steps.find(|step| !prepared.steps.iter().any(|done| done.edits == step.edits)) else {
                break;
            };
            prepared.take(step);
        }
        prepared.finish(repairer)
    }

    fn begin(survey: &Survey, client: ClientId, file: &Path, format: Format, mut redactor: Redactor) -> Option<Self> {
        let before = write::read(file).ok()?;
        let after = before.clone().unwrap_or_else(|| b"{}\n".to_vec());
        super::diff::learn_secrets(&config::parse(&after, format, |_| true).value, &mut redactor);
        let real = dunce::canonicalize(file).ok();
        let is_same = |other: &&SurveyedFile| {
            other.path == file || real.is_some() && dunce::canonicalize(&other.path).ok() == real
        };
        let scopes: Vec<_> = survey.files.iter().filter(is_same).filter_map(|same| same.scope).collect();
        let mut prepared = Self {
            id: String::new(),
            steps: Vec::new(),
            client,
            file: file.to_owned(),
            format,
            before,
            after,
            server: None,
            verdict: None,
            installation: None,
            in_project: scopes.contains(&Scope::Project),
            redactor,
            obstacle: None,
            by_hand: false,
        };
        if let Some(scope) = scopes.iter().find(|scope| matches!(scope, Scope::Managed | Scope::Plugin)) {
            prepared.forbid(Phrase::new(format!("obstacle-{scope}")));
        } else if format == Format::Yaml {
            prepared.leave_to_user(Phrase::new("obstacle-format"));
        } else if let Err(refusal) = write::check_replaceable(file) {
            prepared.leave_to_user(write_failure(&refusal));
        }
        Some(prepared)
    }

    fn forbid(&mut self, obstacle: Phrase) {
        (self.obstacle, self.by_hand) = (Some(obstacle), false);
    }

    fn leave_to_user(&mut self, obstacle: Phrase) {
        if self.obstacle.is_none() {
            (self.obstacle, self.by_hand) = (Some(obstacle), true);
        }
    }

    fn take(&mut self, mut step: Step) {
        if let Some(obstacle) = &step.obstacle {
            self.forbid(obstacle.clone());
        }
        if let Some(server) = self.server.clone() {
            let data = config::parse(&self.after, self.format, |_| true).value;
            if !step.edits.iter_mut().all(|edit| remedies::aim(edit, &server.registration, &data)) {
                self.leave_to_user(Phrase::new("obstacle-merged"));
            }
        }
        match edit::apply(&self.after, self.format, &step.edits) {
            Ok(after) => self.after = after,
            Err(Uneditable::Syntax) => self.leave_to_user(Phrase::new("obstacle-syntax")),
            Err(Uneditable::Format | Uneditable::Layout) => self.leave_to_user(Phrase::new("obstacle-format")),
        }
        self.steps.push(step);
    }

    fn finish(mut self, repairer: &Repairer) -> Option<Self> {
        let first = self.steps.first()?.kind;
        if self.obstacle.is_none() {
            let before = self.before.as_deref().unwrap_or(b"{}");
            if before == self.after {
                return None;
            }
            let contents = [before, &self.after];
            let [before, after] = contents.map(|content| repairer.imagine(&self.file, content));
            let to_finders = || {
                repairer.query.config.as_ref()?;
                let [before, after] = contents.map(|content| repairer.imagine_finders(&self.file, content));
                first_harm(&self.file, &before, &after)
            };
            if let Some(harm) = first_harm(&self.file, &before, &after).or_else(to_finders) {
                self.forbid(harm);
            }
            let mut own =
                after.servers.iter().filter(|server| server.plan.client == self.client && is_in(server, &self.file));
            let moves_servers = self.steps.iter().any(|step| step.kind == Kind::RootKey);
            if moves_servers && own.any(|server| server.hold == Some(Hold::Rejected)) {
                self.leave_to_user(Phrase::new("obstacle-other-form").with("client", self.client.title()));
            }
        }
        // Salted, since it is printed, and the file may hold little besides a guessable secret.
        let content = format!("{:x}", Sha256::digest(&self.after));
        let without_edit = self.server.as_ref().filter(|_| self.obstacle.is_some()).map_or("", |server| &server.id);
        self.id = repairer.engine.digest([&self.file.to_string_lossy(), &*content, &first.to_string(), without_edit]);
        Some(self)
    }
}

/// A client may reach the file through a link.
fn first_harm(file: &Path, before: &Survey, after: &Survey) -> Option<Phrase> {
    let real = dunce::canonicalize(file).ok();
    let is_same = |path: &&PathBuf| *path == file || real.is_some() && dunce::canonicalize(path).ok() == real;
    let paths: Vec<_> = before.files.iter().map(|listed| &listed.path).filter(is_same).collect();
    let mut readers = before.servers.iter().filter(|server| paths.iter().any(|path| is_in(server, path)));
    readers.find_map(|old| harm(old, after.by_id(&old.id).map(Arc::as_ref)))
}

/// What the change would cost a server that any client reads from the same file.
fn harm(old: &Server, new: Option<&Server>) -> Option<Phrase> {
    let Some(new) = new.filter(|new| new.hold != Some(Hold::Rejected)) else {
        let phrase =
            Phrase::new("obstacle-breaks-another").with("name", old.name()).with("client", old.plan.client.title());
        // One that Trilight may not launch can still be in daily use in its client.
        return matches!(old.hold, None | Some(Hold::NeedsApproval)).then_some(phrase);
    };
    let kept: Vec<_> = guard::credentials(&new.registration.definition).collect();
    // Expanding `~` in the path of a key file changes the value and loses nothing.
    let is_kept = |(name, value): &(&str, &str)| kept.iter().any(|(n, v)| n == name && v.ends_with(file_name(value)));
    let (name, _) = guard::credentials(&old.registration.definition).find(|credential| !is_kept(credential))?;
    Some(Phrase::new("obstacle-secret").with("name", name))
}

fn format_of(file: &Path) -> Format {
    match file.extension().and_then(|extension| extension.to_str()) {
        Some("toml") => Format::Toml,
        Some("yaml" | "yml") => Format::Yaml,
        _ => Format::Json,
    }
}

pub(super) fn write_failure(refusal: &WriteError) -> Phrase {
    match refusal {
        WriteError::Changed => Phrase::new("applied-stale"),
        WriteError::ReadOnly => Phrase::new("obstacle-read-only"),
        WriteError::HardLinked => Phrase::new("obstacle-hard-linked"),
        WriteError::Io(cause) => Phrase::new("applied-unwritten").with("cause", cause),
    }
}

/// The installer's output is redacted whole, and only then cut to its telling lines.
pub(super) fn installer_failure(id: &str, failure: &Failure, redactor: &Redactor) -> Phrase {
    let said = redactor.text(&failure.to_string());
    let lines = said.as_str().lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with("npm warn"));
    let cause = redactor.text(&lines.take(3).collect::<Vec<_>>().join(" ")).clipped(400);
    Phrase::new(id).with("cause", cause)
}
