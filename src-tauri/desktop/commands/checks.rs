//! Trying and saving the call that the user chose. For a tool not marked read-only, the system asks first.

use std::sync::Arc;

use tauri::AppHandle;
use trilight_engine::app::deep_check::DeepCheck;
use trilight_engine::app::{Offer, Server, Trial};
use trilight_engine::model::CallStep;
use trilight_engine::model::redact::printable;

use super::{Answer, Shell};
use crate::failure::Failure;
use crate::native;

const LONGEST_SHOWN_CALL: usize = 600;

/// `None` if the user said no.
#[tauri::command]
pub async fn try_check(app: AppHandle, shell: Shell<'_>, id: String, steps: Vec<CallStep>) -> Answer<Option<Trial>> {
    shell.require_consent()?;
    let server = shell.server(&id)?;
    if !permitted(&app, &shell, &server, &steps, "desktop-confirm-try").await? {
        return Ok(None);
    }
    let trial = shell.app.try_call(&shell.monitor, &server, steps).await.ok_or(Failure::Gone)?;
    Ok(Some(trial))
}

/// Whether it was saved. No steps at all removes the saved check.
#[tauri::command]
pub async fn save_check(app: AppHandle, shell: Shell<'_>, id: String, steps: Vec<CallStep>) -> Answer<bool> {
    let server = shell.server(&id)?;
    if !permitted(&app, &shell, &server, &steps, "desktop-confirm-save").await? {
        return Ok(false);
    }
    shell.write(move |app| app.save_call(&server, &steps)).await?;
    Ok(true)
}

#[tauri::command]
pub async fn offers(shell: Shell<'_>) -> Answer<Vec<Offer>> {
    let survey = shell.monitor.survey();
    shell.read(move |app| app.offers(&survey)).await
}

/// Makes and saves the suggestions with these ids, which all only read. Gives what they showed, in words.
#[tauri::command]
pub async fn prove(shell: Shell<'_>, suggestions: Vec<String>) -> Answer<String> {
    shell.require_consent()?;
    let words = shell.app.prove_through(&shell.monitor, suggestions).await.words(shell.app.language());
    if words.is_empty() { Err(Failure::Changed) } else { Ok(words) }
}

#[tauri::command]
pub async fn deep_check(shell: Shell<'_>, id: String) -> Answer<DeepCheck> {
    shell.require_consent()?;
    let server = shell.server(&id)?;
    Ok(shell.app.deep_check(&server, None).await)
}

async fn permitted(
    app: &AppHandle,
    shell: &Shell<'_>,
    server: &Arc<Server>,
    steps: &[CallStep],
    question: &str,
) -> Answer<bool> {
    let (asked, steps) = (server.clone(), steps.to_vec());
    let may_write = shell.read(move |app| app.steps_that_may_write(&asked, &steps)).await?;
    let shown = |step: &CallStep| {
        native::shortened(&printable(&format!("{} {}", step.tool, step.arguments)), LONGEST_SHOWN_CALL)
    };
    let doubtful: Vec<_> = may_write.iter().map(shown).collect();
    if doubtful.is_empty() {
        return Ok(true);
    }
    let language = shell.app.language();
    let part = |name: &str| language.text(&format!("{question}.{name}"));
    let text = language.format(question, &[("name", &printable(server.name())), ("calls", &doubtful.join("\n"))]);
    let confirmed = native::confirm(app, part("title"), text, part("yes"), language.text("desktop-cancel")).await;
    // The dialog may have stood open for long, and the yes was for this launch.
    if confirmed && shell.server(&server.id)?.fingerprint != server.fingerprint {
        return Err(Failure::Changed);
    }
    Ok(confirmed)
}
