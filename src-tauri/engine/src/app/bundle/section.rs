//! All that is told about one server, gathered once for the page and for the Markdown.

use std::sync::Arc;

use chrono::{DateTime, Utc};

use super::checklist::{ChecklistItem, checklist};
use super::real_calls::RealCalls;
use crate::app::report::{Chart, ConfigHistory, Span, WordedFinding};
use crate::engine::guard::command_line;
use crate::engine::{Engine, Server, Status};
use crate::model::i18n::Language;
use crate::model::redact::{Redactor, printable};
use crate::model::{ConnectionOutcome, Origin};
use crate::stages::clients::logs;
use crate::stages::launch::{LaunchDetails, ValueDetails};

const LOG_LINES: usize = 60;
const LONGEST_LOG_LINE: usize = 1000;

pub(super) struct Section {
    pub status: Status,
    pub name: String,
    /// "Claude Code · user"
    pub place: String,
    /// That the client shows it as connected, though it is broken.
    pub remark: Option<String>,
    pub findings: Vec<WordedFinding>,
    /// Labels and values.
    pub launch: Vec<(String, String)>,
    pub checklist: Vec<ChecklistItem>,
    pub history: ConfigHistory,
    /// `None` for a server that was never probed.
    pub chart: Option<String>,
    /// `None` for a server with no recorded call.
    pub real_calls: Option<RealCalls>,
    pub transcript: String,
    pub log: Option<Log>,
}

pub(super) struct Log {
    pub path: String,
    pub text: String,
}

impl Section {
    pub fn new(engine: &Engine, server: &Arc<Server>) -> Self {
        let (language, status) = (engine.language(), engine.detailed_status(server));
        let identity = &server.registration.identity;
        let client = identity.client.title();
        let project = identity.project.iter().filter_map(|path| Some(printable(&path.file_name()?.to_string_lossy())));
        let chart = Chart::of(engine, server, Span::All, language).ok().filter(|chart| !chart.points.is_empty());
        Self {
            name: printable(server.name()).replace(['\n', '\t'], " "),
            place: [client.to_owned(), language.text(&format!("bundle-scope.{}", identity.scope))]
                .into_iter()
                .chain(project)
                .collect::<Vec<_>>()
                .join(" · "),
            remark: status.looks_connected().then(|| language.format("remark-connected", &[("client", &client)])),
            findings: WordedFinding::all(&status.findings, language),
            launch: launch_rows(&status, language).into_iter().chain(clients_failure(engine, server)).collect(),
            checklist: checklist(engine, &status),
            history: ConfigHistory::of(engine, server),
            chart: chart.map(|chart| chart.svg),
            real_calls: RealCalls::of(engine, &status),
            transcript: transcript(&status),
            log: None,
            status,
        }
    }

    /// `everyone` knows the credentials of every server.
    pub fn with_log(self, engine: &Engine, everyone: &Redactor) -> Self {
        let server = &self.status.server;
        let line = |line: &str| format!("{}\n", everyone.text(&without_payload(line)).clipped(LONGEST_LOG_LINE));
        let log = logs::tail(&engine.machine, &server.registration, LOG_LINES).map(|tail| {
            // Redacted whole before anything is cut, since a secret can span lines.
            let text = everyone.output(server.redactor.text(&tail.text).as_str());
            Log { path: printable(&tail.path.to_string_lossy()), text: text.as_str().lines().map(line).collect() }
        });
        Self { log, ..self }
    }
}

pub(super) fn time(at: DateTime<Utc>) -> String {
    at.format("%Y-%m-%d %H:%M UTC").to_string()
}

/// Some clients log whole messages, and so the user's own questions and data.
fn without_payload(line: &str) -> String {
    let starts = ["result", "params", "arguments", "content"]
        .into_iter()
        .flat_map(|key| [format!("\"{key}\":"), format!("\"{key}\\\":")]);
    match starts.filter_map(|start| Some(line.find(&start)? + start.len())).min() {
        Some(end) => format!("{} …", &line[..end]),
        None => line.to_owned(),
    }
}

/// The client's own last attempt, if it failed. Its line may be the only place that names the cause.
fn clients_failure(engine: &Engine, server: &Server) -> Option<(String, String)> {
    let last = logs::last_connection(&engine.machine, &server.registration)?;
    let line = server.redactor.output(&without_payload(&last.line)).clipped(LONGEST_LOG_LINE);
    let label = engine.language().format("bundle-client-failed", &[("client", &server.plan.client.title())]);
    (last.outcome != ConnectionOutcome::Connected).then(|| (label, format!("{}: {line}", time(last.at))))
}

fn transcript(status: &Status) -> String {
    let lines = status.verdict.iter().flat_map(|verdict| &verdict.details.transcript).map(|line| {
        let channel = line.channel.mark();
        format!("{:>6} ms {channel:>6} {}\n", line.ms, line.text)
    });
    lines.collect()
}

fn launch_rows(Status { server, verdict, .. }: &Status, language: Language) -> Vec<(String, String)> {
    let LaunchDetails { command, program, args, folder, variables, url, headers, assumptions, .. } =
        LaunchDetails::new(&server.plan, &server.redactor);
    let client = server.plan.client.title();
    let source = server.registration.source.as_ref();
    let configured = variables.iter().filter(|variable| variable.origin.is_configured()).chain(&headers);
    let length = |value: &ValueDetails| match value.is_placeholder {
        true => language.text("value-placeholder"),
        false => language.format("value-length", &[("length", &value.length)]),
    };
    let inherited = variables.iter().filter(|variable| variable.origin == Origin::Inherited).count();
    let path = server.plan.process().and_then(|process| process.env.get("PATH"));
    let verdict = verdict.as_ref();
    let rows = [
        (
            "bundle-file",
            source.map(|source| {
                format!(
                    "{}{}",
                    printable(&source.path.to_string_lossy()),
                    source.line.map(|line| format!(":{line}")).unwrap_or_default()
                )
            }),
        ),
        ("read-back-command", command.as_ref().map(ToString::to_string)),
        (
            "bundle-program",
            program.filter(|program| Some(program) != command.as_ref()).map(|program| program.to_string()),
        ),
        ("read-back-args", Some(command_line(args))),
        ("read-back-url", url.map(|url| url.to_string())),
        ("bundle-folder", folder.map(|folder| folder.to_string())),
        (
            "bundle-variables",
            Some(configured.map(|each| format!("{} ({})", each.name, length(each))).collect::<Vec<_>>().join(", ")),
        ),
        ("bundle-inherited", (inherited > 0).then(|| inherited.to_string())),
        ("bundle-path", path.map(|path| server.redactor.text(path).to_string())),
        ("read-back-limit", server.plan.limit.ms.map(|ms| language.duration(ms))),
        ("bundle-server-info", verdict.and_then(|verdict| Some(verdict.details.server_info.as_ref()?.to_string()))),
        ("bundle-protocol", verdict.and_then(|verdict| Some(verdict.protocol.as_ref()?.to_string()))),
        (
            "bundle-assumed",
            Some(
                assumptions.iter().map(|id| language.format(id, &[("client", &client)])).collect::<Vec<_>>().join(" "),
            ),
        ),
        ("bundle-probed", verdict.map(|verdict| time(verdict.at))),
    ];
    rows.into_iter()
        .filter_map(|(id, value)| Some((language.text(id), value.filter(|value| !value.is_empty())?)))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_logged_message_loses_its_payload_and_an_error_stays() {
        let error = r#"Message from server: {"id":2,"error":{"message":"spawn x ENOENT"}}"#;
        assert_eq!(without_payload(error), error);
        assert_eq!(without_payload(r#"{"id":2,"result":{"content":"diary"}}"#), r#"{"id":2,"result": …"#);
        assert_eq!(without_payload(r#"{"debug":"{\"params\":{\"q\":1}}"}"#), r#"{"debug":"{\"params\": …"#);
    }
}
