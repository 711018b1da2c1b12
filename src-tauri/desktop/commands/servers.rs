//! Probing, approving, and the user's choices for one server.

use trilight_engine::app::report::WordedFinding;
use trilight_engine::app::{ProbeKind, ServerChange};

use super::{Answer, Shell};
use crate::failure::Failure;

/// Gives the reason, if the probe was passed over and so left no result to show.
#[tauri::command]
pub async fn probe(shell: Shell<'_>, id: String, kind: ProbeKind) -> Answer<Option<WordedFinding>> {
    shell.require_consent()?;
    let server = shell.server(&id)?;
    Ok(shell.app.probe(&shell.monitor, &server, kind).await)
}

#[tauri::command]
pub async fn probe_all(shell: Shell<'_>) -> Answer {
    shell.require_consent()?;
    shell.monitor.probe_all();
    Ok(())
}

#[tauri::command]
pub async fn approve(shell: Shell<'_>, id: String, fingerprint: String) -> Answer {
    let server = shell.server(&id)?;
    if server.fingerprint != fingerprint {
        return Err(Failure::Changed);
    }
    shell.write(move |app| app.approve(&server)).await
}

#[tauri::command]
pub async fn change_server(shell: Shell<'_>, id: String, change: ServerChange) -> Answer {
    let server = shell.server(&id)?;
    shell.write(move |app| app.change_server(&server, &change)).await
}
