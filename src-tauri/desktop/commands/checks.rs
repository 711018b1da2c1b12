//! Trying and saving the call that the user chose. For a tool not marked read-only, the system asks first.

use std::sync::Arc;

use serde::Serialize;
use tauri::AppHandle;
use trilight_engine::app::deep_check::DeepCheck;
use trilight_engine::app::report::{WordedFinding, caption};
use trilight_engine::engine::{CallPolicy, Outcome, ProbeOptions, Server, Status};
use trilight_engine::model::redact::{Redacted, printable};
use trilight_engine::model::{CallStep, Layer, Severity, State};

use super::{Answer, Shell};
use crate::failure::Failure;
use crate::native;

const LONGEST_SHOWN_CALL: usize = 600;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Trial {
    state: State,
    caption: String,
    findings: Vec<WordedFinding>,
    answers: Vec<Redacted>,
}

/// `None` if the user said no.
#[tauri::command]
pub async fn try_check(app: AppHandle, shell: Shell<'_>, id: String, steps: Vec<CallStep>) -> Answer<Option<Trial>> {
    shell.require_consent()?;
    let server = shell.server(&id)?;
    if !permitted(&app, &shell, &server, &steps, "desktop-confirm-try").await? {
        return Ok(None);
    }
    let options = ProbeOptions { call: CallPolicy::Exactly(steps), unrecorded: true, ..Default::default() };
    let outcome = shell.monitor.probe(vec![id], options).await.pop().ok_or(Failure::Gone)?;
    let answers = if let Outcome::Probed { answers, .. } = &outcome { answers.clone() } else { Vec::new() };
    let (status, language) = (Status::after(server, outcome), shell.engine.language());
    let state = status.layers().call.state;
    let relevant = status.findings.iter().filter(|finding| {
        finding.layer == Some(Layer::Call) || finding.severity == Severity::Error || state == State::Skipped
    });
    let findings = relevant.map(|finding| WordedFinding::new(finding, language)).collect();
    Ok(Some(Trial { state, caption: caption(&status, Layer::Call, language), findings, answers }))
}

/// Whether it was saved. No steps at all removes the saved check.
#[tauri::command]
pub async fn save_check(app: AppHandle, shell: Shell<'_>, id: String, steps: Vec<CallStep>) -> Answer<bool> {
    let server = shell.server(&id)?;
    if !permitted(&app, &shell, &server, &steps, "desktop-confirm-save").await? {
        return Ok(false);
    }
    shell.write(move |engine| engine.save_check(&server, |check| check.steps.clone_from(&steps))).await?;
    Ok(true)
}

#[tauri::command]
pub async fn deep_check(shell: Shell<'_>, id: String) -> Answer<DeepCheck> {
    shell.require_consent()?;
    let server = shell.server(&id)?;
    Ok(shell.engine.deep_check(&server, None).await)
}

async fn permitted(
    app: &AppHandle,
    shell: &Shell<'_>,
    server: &Arc<Server>,
    steps: &[CallStep],
    question: &str,
) -> Answer<bool> {
    let asked = server.clone();
    let verdict = shell.read(move |engine| engine.detailed_status(&asked).verdict).await?;
    let tools = verdict.map(|verdict| verdict.details.tools).unwrap_or_default();
    // A server may list one name twice, with different hints.
    let is_read_only = |step: &&CallStep| {
        let mut listed = tools.iter().filter(|tool| tool.name.as_str() == step.tool).peekable();
        listed.peek().is_some() && listed.all(|tool| tool.read_only == Some(true))
    };
    let shown = |step: &CallStep| {
        native::shortened(&printable(&format!("{} {}", step.tool, step.arguments)), LONGEST_SHOWN_CALL)
    };
    let doubtful: Vec<_> = steps.iter().filter(|step| !is_read_only(step)).map(shown).collect();
    if doubtful.is_empty() {
        return Ok(true);
    }
    let language = shell.engine.language();
    let part = |name: &str| language.text(&format!("{question}.{name}"));
    let text = language.format(question, &[("name", &printable(server.name())), ("calls", &doubtful.join("\n"))]);
    let confirmed = native::confirm(app, part("title"), text, part("yes"), language.text("desktop-cancel")).await;
    // The dialog may have stood open for long, and the yes was for this launch.
    if confirmed && shell.server(&server.id)?.fingerprint != server.fingerprint {
        return Err(Failure::Changed);
    }
    Ok(confirmed)
}
