//! The JSON of `list`, `check`, `status`, `watch`, `history` and the bundle. Fields are only ever added.

use std::collections::BTreeMap;

use chrono::{DateTime, Utc};
use schemars::JsonSchema;
use serde::Serialize;
use ts_rs::TS;

use super::{ApprovalRequest, Tally, warnings};
use crate::app::deep_check::DeepCheck;
use crate::engine::{Attention, Engine, Server, Status, SurveyedFile};
use crate::model::i18n::{Language, Wording};
use crate::model::machine::Frontend;
use crate::model::redact::Redacted;
use crate::model::{
    ClientId, Code, Cost, Details, Finding, Layer, Layers, LimitSource, Scope, Severity, Transport, Verdict,
};
use crate::stages::history::{CallCount, Day, StoreError};
use crate::stages::launch::LaunchDetails;

const SCHEMA: u32 = 1;

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Report {
    pub schema: u32,
    /// How many servers have each `status`.
    pub summary: Tally,
    pub files: Vec<FileEntry>,
    /// One for each client's registration, even where several share one probe.
    pub servers: Vec<ServerEntry>,
    /// What limits this report, such as a disk that cannot be written.
    pub warnings: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS, JsonSchema)]
pub struct FileEntry {
    pub path: String,
    pub client: ClientId,
    pub findings: Vec<WordedFinding>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS, JsonSchema)]
pub struct WordedFinding {
    pub code: Code,
    pub severity: Severity,
    pub layer: Option<Layer>,
    pub message: String,
    /// The decisive line of output.
    pub evidence: Option<Redacted>,
    pub remedy: Option<String>,
    /// The next step, where that is a Trilight command: its words, which run as given.
    pub command: Option<Vec<String>>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct ServerEntry {
    pub id: String,
    pub name: String,
    pub status: Attention,
    pub client: ClientId,
    pub scope: Scope,
    pub project: Option<String>,
    pub transport: Transport,
    pub source: Option<SourceEntry>,
    pub launch: LaunchEntry,
    #[serde(flatten)]
    pub measures: Measures,
    pub tools: Vec<Redacted>,
    /// The client's own calls since the launch last changed, from its records.
    pub usage: Option<CallCount>,
    pub findings: Vec<WordedFinding>,
    /// For an unproven server, up to three calls that would prove it, the best first.
    pub suggestions: Vec<SuggestionEntry>,
    /// With `--verbose`, and in the bundle.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub launch_details: Option<LaunchDetails>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub details: Option<Details>,
    /// For a project's server that has changed since it was approved. Never in the bundle.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub approval: Option<ApprovalRequest>,
    /// With `--deep`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deep: Option<DeepCheck>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct SuggestionEntry {
    pub tool: Redacted,
    pub cost: Cost,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct SourceEntry {
    pub path: String,
    pub line: Option<u32>,
}

/// The entry as it is written, with each variable and header as its length.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct LaunchEntry {
    pub command: Option<Redacted>,
    pub args: Vec<Redacted>,
    pub env: BTreeMap<Redacted, Length>,
    pub url: Option<Redacted>,
    pub headers: BTreeMap<Redacted, Length>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Length {
    pub length: usize,
}

#[derive(Debug, Clone, Default, Serialize, JsonSchema)]
pub struct Measures {
    pub layers: Layers,
    /// From the launch to the handshake's reply.
    pub handshake_ms: Option<u32>,
    /// From the launch to the end of the tool list.
    pub ready_ms: Option<u32>,
    /// The handshake with an empty package cache.
    pub cold_ms: Option<u32>,
    /// The client's start-up limit.
    pub timeout_ms: Option<u32>,
    /// Nobody knows the client's limit, and `timeout_ms` is a guess.
    pub timeout_assumed: bool,
    pub protocol: Option<Redacted>,
    pub called: Option<Redacted>,
}

#[derive(Debug, Clone, Serialize)]
pub struct History {
    pub schema: u32,
    /// Oldest first.
    pub probes: Vec<ProbeEntry>,
    /// What is kept of older probes.
    pub days: Vec<Day>,
}

#[derive(Debug, Clone, Serialize)]
pub struct ProbeEntry {
    pub at: DateTime<Utc>,
    #[serde(flatten)]
    pub measures: Measures,
    pub findings: Vec<WordedFinding>,
}

impl Report {
    pub(crate) fn new(
        engine: &Engine,
        files: &[SurveyedFile],
        statuses: &[Status],
        language: Language,
        verbose: bool,
    ) -> Self {
        let entry = |status: &Status| ServerEntry {
            approval: ApprovalRequest::of(engine, &status.server, language).filter(|request| request.since_approval),
            ..ServerEntry::new(status, language, verbose)
        };
        Self {
            schema: SCHEMA,
            summary: Tally::of(statuses.iter().map(Status::attention)),
            files: files.iter().map(|file| FileEntry::new(file, language)).collect(),
            servers: statuses.iter().map(entry).collect(),
            warnings: warnings(engine, language),
        }
    }

    pub fn json_schema() -> serde_json::Value {
        let generator = schemars::generate::SchemaSettings::draft2020_12().for_serialize().into_generator();
        generator.into_root_schema_for::<Self>().to_value()
    }
}

impl FileEntry {
    pub fn new(file: &SurveyedFile, language: Language) -> Self {
        let findings = WordedFinding::all(&file.findings, language);
        Self { path: file.path.display().to_string(), client: file.client, findings }
    }
}

impl WordedFinding {
    pub fn new(finding: &Finding, language: Language) -> Self {
        let Wording { message, remedy } = language.wording(finding);
        let Finding { code, severity, layer, .. } = *finding;
        Self { code, severity, layer, message, evidence: finding.evidence.clone(), remedy, command: None }
    }

    /// Its remedy names the window's buttons.
    pub(crate) fn for_window(finding: &Finding, language: Language) -> Self {
        Self { remedy: language.wording_in(Frontend::Desktop, finding).remedy, ..Self::new(finding, language) }
    }

    pub fn all(findings: &[Finding], language: Language) -> Vec<Self> {
        findings.iter().map(|finding| Self::new(finding, language)).collect()
    }
}

impl ServerEntry {
    pub fn new(status: &Status, language: Language, verbose: bool) -> Self {
        let Status { server, verdict, findings, usage, client_call, .. } = status;
        let suggestions = status.suggestions().iter();
        let (identity, limit) = (&server.registration.identity, &server.plan.limit);
        let unprobed = || Measures {
            layers: status.layers(),
            called: client_call.as_ref().map(|call| call.tool.clone()),
            timeout_ms: limit.ms,
            timeout_assumed: limit.source == LimitSource::Assumed,
            ..Default::default()
        };
        let details = verdict.as_ref().map(|verdict| &verdict.details);
        Self {
            id: server.id.clone(),
            name: identity.name.clone(),
            status: status.attention(),
            client: identity.client,
            scope: identity.scope,
            project: identity.project.as_ref().map(|path| path.display().to_string()),
            transport: server.registration.definition.transport,
            source: server
                .registration
                .source
                .as_ref()
                .map(|source| SourceEntry { path: source.path.display().to_string(), line: source.line }),
            launch: LaunchEntry::new(server),
            measures: verdict.as_ref().map_or_else(unprobed, Measures::new),
            tools: details.iter().flat_map(|details| &details.tools).map(|tool| tool.name.clone()).collect(),
            usage: usage.count,
            findings: WordedFinding::all(findings, language),
            suggestions: suggestions.map(|it| SuggestionEntry { tool: it.tool.clone(), cost: it.cost }).collect(),
            launch_details: verbose.then(|| LaunchDetails::new(&server.plan, &server.redactor)),
            details: details.filter(|_| verbose).cloned(),
            approval: None,
            deep: None,
        }
    }
}

impl LaunchEntry {
    fn new(Server { registration, redactor, .. }: &Server) -> Self {
        let definition = &registration.definition;
        let text = |raw: &String| redactor.text(raw);
        let length = |name, value: &String| (text(name), Length { length: value.chars().count() });
        Self {
            command: definition.command.as_ref().map(text),
            args: definition.args.iter().map(text).collect(),
            env: definition.env.iter().filter_map(|(name, value)| Some(length(name, value.as_ref()?))).collect(),
            url: definition.url.as_ref().map(text),
            headers: definition.headers.iter().map(|(name, value)| length(name, value)).collect(),
        }
    }
}

impl Measures {
    fn new(verdict: &Verdict) -> Self {
        Self {
            layers: verdict.layers,
            handshake_ms: verdict.handshake_ms,
            ready_ms: verdict.ready_ms,
            cold_ms: verdict.cold_ms,
            timeout_ms: verdict.limit.ms,
            timeout_assumed: verdict.limit.source == LimitSource::Assumed,
            protocol: verdict.protocol.clone(),
            called: verdict.called.clone(),
        }
    }
}

impl History {
    pub(crate) fn of(engine: &Engine, id: &str, language: Language) -> Result<Self, StoreError> {
        let entry = |verdict: &Verdict| ProbeEntry {
            at: verdict.at,
            measures: Measures::new(verdict),
            findings: WordedFinding::all(&verdict.findings, language),
        };
        let probes = engine.probes_since(id, DateTime::UNIX_EPOCH)?.iter().map(|probe| entry(&probe.verdict)).collect();
        Ok(Self { schema: SCHEMA, probes, days: engine.daily_summaries(id)? })
    }
}
