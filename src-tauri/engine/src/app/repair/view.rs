//! Proposals and their outcomes, redacted and worded for the window and the terminal.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::diff;
use super::prepare::Prepared;
use super::step::{Kind, Phrase};
use crate::app::report::WordedFinding;
use crate::engine::guard::command_line;
use crate::engine::{Engine, Server, Status};
use crate::model::i18n::Language;
use crate::model::redact::{Redacted, printable};
use crate::model::{ClientId, Format, Severity};

#[derive(Debug, Clone, PartialEq, Deserialize, TS)]
#[serde(rename_all = "lowercase", tag = "kind", content = "id")]
pub enum Subject {
    Server(String),
    /// A newer version of the package that Trilight installed for this server.
    Update(String),
    /// The faults of config files, which may hide their servers.
    Files,
    /// Taking back the latest repair, of this server or of any.
    Undo(Option<String>),
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Proposal {
    /// The same for the same change of the same file.
    pub id: String,
    pub kind: Kind,
    /// The server's id. `None` for a repair of a whole file.
    pub server: Option<String>,
    /// What it does, a sentence for each step, each on its own line.
    pub title: String,
    pub reason: Option<String>,
    pub file: String,
    pub diff: Vec<DiffLine>,
    pub cautions: Vec<String>,
    /// Why Trilight cannot apply it.
    pub obstacle: Option<String>,
    /// What to paste into the file instead.
    pub snippet: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct DiffLine {
    pub kind: DiffLineKind,
    pub text: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum DiffLineKind {
    /// Says where in the file the next lines are.
    Gap,
    Removed,
    Added,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, TS)]
pub struct Applied {
    /// The file was changed as proposed.
    pub done: bool,
    /// The file is no longer what the diff was made from, so the repair must be proposed again.
    pub stale: bool,
    pub message: String,
    /// What the probe of the repaired entry found wrong.
    pub findings: Vec<WordedFinding>,
    /// The handshake before and after.
    pub timing: Option<String>,
    pub read_back: Vec<Row>,
    pub restart: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Row {
    pub label: String,
    pub value: String,
}

impl Proposal {
    pub(super) fn new(prepared: &Prepared, engine: &Engine) -> Self {
        let Prepared { steps, redactor, file, .. } = prepared;
        let language = engine.language();
        let words = |phrase: &Phrase| phrase.words(language, redactor);
        let edits = steps.iter().flat_map(|step| step.edits.iter().cloned());
        let assigns = if prepared.format == Format::Toml { " = " } else { ": " };
        let snippet = prepared.by_hand.then(|| diff::snippet(edits, assigns, redactor)).flatten();

        let mut cautions: Vec<_> = steps.iter().flat_map(|step| &step.cautions).map(words).collect();
        cautions.dedup();
        if prepared.in_project && steps.iter().any(|step| step.kind.writes_local_path()) {
            cautions.push(language.text("caution-project"));
        }
        if let Some(target) = file.is_symlink().then(|| dunce::canonicalize(file).ok()).flatten() {
            cautions.push(words(&Phrase::new("caution-link").with("target", engine.machine.abbreviate(&target))));
        }
        if snippet.as_ref().is_some_and(|snippet| snippet.contains("[secret:")) {
            cautions.push(language.text("caution-snippet-secret"));
        }
        Self {
            id: prepared.id.clone(),
            kind: steps[0].kind,
            server: prepared.server.as_ref().map(|server| server.id.clone()),
            title: steps.iter().map(|step| words(&step.title)).collect::<Vec<_>>().join("\n"),
            reason: steps[0]
                .reason
                .as_ref()
                .map(|finding| language.wording(&prepared.redactor.finding(finding)).message),
            file: printable(&engine.machine.abbreviate(file)),
            diff: diff::lines(prepared.before.as_deref().unwrap_or_default(), &prepared.after, redactor, language),
            cautions,
            obstacle: prepared.obstacle.as_ref().map(words),
            snippet,
        }
    }
}

impl Applied {
    pub(super) fn refused(message: String) -> Self {
        Self { message, ..Self::default() }
    }

    pub fn nothing_to_undo(language: Language) -> Self {
        Self::refused(language.text("undo-nothing"))
    }

    pub(super) fn stale(language: Language) -> Self {
        Self { stale: true, ..Self::refused(language.text("applied-stale")) }
    }

    /// `servers` are as read from the file after the write.
    pub(super) fn written(message: String, servers: &[&Arc<Server>], client: ClientId, language: Language) -> Self {
        Self {
            done: true,
            message,
            read_back: servers.iter().flat_map(|server| read_back(server, language)).collect(),
            restart: Some(language.format("applied-restart", &[("client", &client.title())])),
            ..Self::default()
        }
    }
}

pub(super) fn applied(engine: &Engine, prepared: &Prepared, servers: &[&Arc<Server>], probed: &[Status]) -> Applied {
    let language = engine.language();
    let id = if probed.iter().any(|status| status.verdict.is_some()) { "applied-probed" } else { "applied-unprobed" };
    let message =
        Phrase::new(id).with("file", engine.machine.abbreviate(&prepared.file)).words(language, &prepared.redactor);
    let faults = probed.iter().flat_map(|status| &status.findings).filter(|finding| finding.severity > Severity::Note);
    let timing = || {
        let after = language.duration(probed.first()?.verdict.as_ref()?.handshake_ms?);
        let before = language.duration(prepared.verdict.as_ref()?.handshake_ms?);
        Some(language.format("applied-timing", &[("before", &before), ("after", &after)]))
    };
    Applied {
        findings: faults.map(|finding| WordedFinding::new(finding, language)).collect(),
        timing: prepared.installation.as_ref().and_then(|_| timing()),
        ..Applied::written(message, servers, prepared.client, language)
    }
}

/// The short names of a repair's steps.
pub(super) fn names(kinds: &[Kind], language: Language) -> String {
    let mut names: Vec<_> = kinds.iter().map(|kind| language.text(&format!("repair-{kind}.name"))).collect();
    names.dedup();
    names.join(", ")
}

fn read_back(server: &Server, language: Language) -> Vec<Row> {
    let Server { registration, redactor, plan, .. } = server;
    let written = &registration.definition;
    let row = |id, value: String| Row { label: language.text(id), value };
    let text = |raw: &String| redactor.text(raw).to_string();
    let length = |(name, value): (&String, &String)| Row {
        label: text(name),
        value: match name.eq_ignore_ascii_case("PATH") {
            true => text(value),
            false => language.format("value-length", &[("length", &value.chars().count())]),
        },
    };
    let args: Vec<Redacted> = written.args.iter().map(|arg| redactor.text(arg)).collect();
    let mut rows = vec![row("read-back-server", printable(server.name()))];
    rows.extend(written.command.iter().map(|command| row("read-back-command", text(command))));
    rows.extend((!args.is_empty()).then(|| row("read-back-args", command_line(args))));
    rows.extend(written.url.iter().map(|url| row("read-back-url", text(url))));
    rows.extend(
        written
            .env
            .iter()
            .filter_map(|(name, value)| Some((name, value.as_ref()?)))
            .chain(&written.headers)
            .map(length),
    );
    rows.extend(plan.limit.ms.map(|ms| row("read-back-limit", language.duration(ms))));
    rows
}
