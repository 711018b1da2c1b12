//! What the window and the tray draw. Everything in it is decided, redacted and worded here.

use std::collections::HashMap;

use chrono::{DateTime, Utc};
use serde::Serialize;
use ts_rs::TS;

use super::problem::problem;
use super::{FileEntry, Headline, SharedNote, WordedFinding, caption, foreseen_call, projects, summary, warnings};
use crate::engine::{Attention, Engine, Health, Hold, Server, Status, Survey};
use crate::model::i18n::Language;
use crate::model::redact::{Redacted, printable};
use crate::model::{CallStep, ClientId, ConnectionOutcome, Cost, Details, Layer, Layers, Limit, Scope};
use crate::stages::clients::logs;
use crate::stages::diagnose::downloads_on_start;
use crate::stages::history::{ExtraFile, Mode, Settings};
use crate::stages::launch::LaunchDetails;

/// What a running probe is doing.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Activity {
    Waiting,
    Launch,
    Tools,
    Call,
}

impl From<Layer> for Activity {
    fn from(layer: Layer) -> Self {
        match layer {
            Layer::Launch => Self::Launch,
            Layer::Tools => Self::Tools,
            Layer::Call => Self::Call,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Dashboard {
    pub headline: String,
    pub remainder: String,
    /// For the header's light and the tray's icon. Servers that are not watched have no say in it.
    pub worst: Attention,
    pub last_probed: Option<DateTime<Utc>>,
    /// Worst first.
    pub servers: Vec<ServerRow>,
    /// The files that have findings.
    pub faulty_files: Vec<FileEntry>,
    /// Where servers were looked for. Given only when none was found.
    pub looked: Vec<String>,
    pub warnings: Vec<String>,
    /// What holds for many servers, and is left out of each one's findings.
    pub shared_note: Option<String>,
    /// How each of the settings' extra files reads.
    pub extra_files: Vec<String>,
    pub settings: Settings,
    pub snoozed: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct ServerRow {
    pub id: String,
    pub name: String,
    pub client: ClientId,
    pub client_title: String,
    pub scope: Scope,
    pub project: Option<String>,
    /// As little of the project's path as tells it from the others.
    pub project_label: Option<String>,
    /// The same for every registration of one command or URL.
    pub family: u32,
    pub attention: Attention,
    pub layers: Layers,
    pub summary: String,
    /// For the tray's menu: "gemini: calls failing since 14:02".
    pub problem: Option<String>,
    pub handshake_ms: Option<u32>,
    pub probed_at: Option<DateTime<Utc>>,
    pub activity: Option<Activity>,
    pub mode: Mode,
    /// Monitoring would launch it.
    pub scheduled: bool,
    pub launchable: bool,
    pub needs_approval: bool,
    /// The command line or URL.
    pub runs: Redacted,
    /// The call that would be made, in words.
    pub calls: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct ServerDetail {
    pub id: String,
    /// To be handed back with an approval, so that it covers what the user saw.
    pub fingerprint: String,
    /// `~/.claude.json:41`
    pub source: Option<String>,
    /// That the client would show "Connected", or that the same server works in another client.
    pub remarks: Vec<String>,
    pub captions: Layers<String>,
    /// The decisive one first.
    pub findings: Vec<WordedFinding>,
    pub limit: Limit,
    pub protocol: Option<Redacted>,
    pub cold_ms: Option<u32>,
    /// It is fetched by a package runner, so it has a cold start and a registry entry.
    pub from_package: bool,
    pub details: Details,
    pub launch: LaunchDetails,
    /// The command that a remote server's entry runs for its headers. An approval covers it too.
    pub header_helper: Option<Redacted>,
    pub last_connection: Option<ClientConnection>,
    pub chosen_mode: Option<Mode>,
    pub pinned: bool,
    pub dormant: bool,
    pub host_application: Option<String>,
    pub calls_today: u32,
    pub daily_call_cap: u32,
    pub saved_steps: Vec<CallStep>,
    pub allowed: Vec<Cost>,
}

/// The client's own last attempt to connect, from its log.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct ClientConnection {
    pub at: DateTime<Utc>,
    pub connected: bool,
    pub line: Redacted,
}

impl Dashboard {
    pub(crate) fn new(engine: &Engine, health: &Health, activities: &HashMap<String, Activity>) -> Self {
        let (survey, language) = (&health.survey, health.settings.language_on(&engine.machine));
        let mut families = HashMap::new();
        let mut servers = Vec::new();
        for status in &health.statuses {
            let (server, next_family) = (&status.server, families.len() as u32);
            let target: Vec<&str> = server.target().collect();
            let family =
                *families.entry(if target.is_empty() { vec![&*server.id] } else { target }).or_insert(next_family);
            servers.push(ServerRow::new(engine, health, status, family, activities.get(&server.id).copied()));
        }
        label_projects(&mut servers);
        servers.sort_by_cached_key(|row| (row.attention, row.name.to_lowercase(), row.client));

        let faulty = survey.files.iter().filter(|file| !file.findings.is_empty());
        let Headline { title, remainder } = Headline::of(health, &engine.machine, language);
        let looked = survey.looked.iter().filter(|_| servers.is_empty());
        Self {
            headline: title,
            remainder,
            worst: health.worst(),
            last_probed: servers.iter().filter_map(|row| row.probed_at).max(),
            faulty_files: faulty.map(|file| FileEntry::new(file, language)).collect(),
            looked: looked.map(|path| engine.machine.abbreviate(path)).collect(),
            warnings: warnings(engine, language),
            shared_note: SharedNote::among(&health.statuses).map(|note| note.message(language)),
            extra_files: health.settings.extra_files.iter().map(|file| how_it_reads(file, survey, language)).collect(),
            settings: health.settings.clone(),
            snoozed: health.settings.is_snoozed(health.at),
            servers,
        }
    }
}

fn label_projects(rows: &mut [ServerRow]) {
    let paths: Vec<String> = rows.iter().filter_map(|row| row.project.clone()).collect();
    let labels = projects::labels(paths.iter().map(String::as_str));
    for row in rows {
        row.project_label = row.project.as_deref().and_then(|path| labels.get(path).cloned());
    }
}

fn how_it_reads(added: &ExtraFile, survey: &Survey, language: Language) -> String {
    let Some(file) = survey.files.iter().find(|file| file.client == added.client && file.path == added.path) else {
        return language.text("window-extra-file.missing");
    };
    let count = survey.servers.iter().filter(|server| file.holds(server)).count();
    let counted = || language.format("window-extra-file", &[("count", &count)]);
    file.error().map_or_else(counted, |error| language.wording(error).message)
}

impl ServerRow {
    fn new(engine: &Engine, health: &Health, status: &Status, family: u32, activity: Option<Activity>) -> Self {
        let language = health.settings.language_on(&engine.machine);
        let (server, verdict) = (&status.server, status.verdict.as_ref());
        let identity = &server.registration.identity;
        Self {
            id: server.id.clone(),
            name: printable(&identity.name),
            client: identity.client,
            client_title: identity.client.title().to_owned(),
            scope: identity.scope,
            project: identity.project.as_deref().map(|path| engine.machine.abbreviate(path)),
            project_label: None,
            family,
            attention: status.attention(),
            layers: status.layers(),
            summary: summary(status, language),
            problem: problem(health, status, language),
            handshake_ms: verdict.and_then(|verdict| verdict.handshake_ms),
            probed_at: verdict.map(|verdict| verdict.at),
            activity,
            mode: server.mode(),
            scheduled: server.is_scheduled(),
            launchable: server.hold.is_none(),
            needs_approval: server.hold == Some(Hold::NeedsApproval),
            runs: server.runs(),
            calls: foreseen_call(engine, server, language),
        }
    }
}

impl ServerDetail {
    pub(crate) fn new(engine: &Engine, survey: &Survey, id: &str) -> Option<Self> {
        let (server, language) = (survey.by_id(id)?, engine.language());
        let status = engine.detailed_status(server);
        let record = engine.current_record(id).unwrap_or_default();
        let decisive = status.decisive();
        let findings = decisive.into_iter().chain(status.findings.iter().filter(|finding| Some(*finding) != decisive));
        let mut others = survey.servers.iter().filter(|other| other.hold.is_none() && other.name() != server.name());
        let is_said_once = others.any(|other| downloads_on_start(&other.plan).is_some());
        let findings = findings.filter(|finding| !(is_said_once && SharedNote::stands_for(finding)));
        let (saved, verdict) = (server.check.clone().unwrap_or_default(), status.verdict.as_ref());
        Some(Self {
            id: id.to_owned(),
            fingerprint: server.fingerprint.clone(),
            source: server.place(&engine.machine),
            remarks: remarks(engine, survey, &status, language),
            captions: Layers::from_fn(|layer| caption(&status, layer, language)),
            findings: findings.map(|finding| WordedFinding::for_window(finding, language)).collect(),
            limit: server.plan.limit.clone(),
            protocol: verdict.and_then(|verdict| verdict.protocol.clone()),
            cold_ms: verdict.and_then(|verdict| verdict.cold_ms),
            from_package: crate::stages::command::package::cold_plan(&server.plan, &engine.machine.data_dir).is_some(),
            details: verdict.map(|verdict| verdict.details.clone()).unwrap_or_default(),
            launch: LaunchDetails::new(&server.plan, &server.redactor),
            header_helper: server.registration.definition.header_helper.as_ref().map(|raw| server.redactor.text(raw)),
            last_connection: logs::last_connection(&engine.machine, &server.registration).map(|last| {
                ClientConnection {
                    at: last.at,
                    connected: last.outcome == ConnectionOutcome::Connected,
                    line: server.redactor.text(&last.line),
                }
            }),
            chosen_mode: server.chosen_mode,
            pinned: record.preferences.pinned,
            dormant: server.dormant,
            host_application: record.preferences.host_application,
            calls_today: record.schedule.calls_on(Utc::now()),
            daily_call_cap: server.daily_call_cap(&engine.settings()),
            saved_steps: saved.steps,
            allowed: saved.allowed,
        })
    }
}

fn remarks(engine: &Engine, survey: &Survey, status: &Status, language: Language) -> Vec<String> {
    if status.attention() != Attention::Broken {
        return Vec::new();
    }
    let server = &status.server;
    let client = server.plan.client.title();
    let same_server = |other: &Server| other.name() == server.name() || other.target().eq(server.target());
    let twins = survey.servers.iter().filter(|other| other.plan.client != server.plan.client && same_server(other));
    let working = twins
        .map(|twin| engine.status(twin))
        .filter(|twin| twin.layers().launch.state.works() && twin.attention() != Attention::Broken);
    let mut others: Vec<_> = working.map(|twin| twin.server.plan.client.title()).collect();
    others.dedup();

    let connected = status.looks_connected().then(|| language.format("remark-connected", &[("client", &client)]));
    let elsewhere = (!others.is_empty())
        .then(|| language.format("remark-works-elsewhere", &[("client", &client), ("others", &others.join(", "))]));
    connected.into_iter().chain(elsewhere).collect()
}
