//! Mending a config file: by a repair that the user has seen, or by hand in an editor.

use std::path::PathBuf;

use trilight_engine::app::repair::{Applied, Proposal, Subject};

use super::{Answer, Shell};
use crate::failure::Failure;
use crate::native;

#[tauri::command]
pub async fn propose_repairs(shell: Shell<'_>, subject: Subject) -> Answer<Vec<Proposal>> {
    shell.require_consent()?;
    Ok(shell.repairer.propose(subject).await)
}

#[tauri::command]
pub async fn apply_repair(shell: Shell<'_>, proposal: String) -> Answer<Applied> {
    shell.require_consent()?;
    let applied = shell.repairer.apply(&proposal).await;
    shell.monitor.refresh().await;
    Ok(applied)
}

/// The last repair of this server, or the very last one, as the user has seen it proposed.
#[tauri::command]
pub async fn undo_repair(shell: Shell<'_>, id: Option<String>, proposal: String) -> Answer<Applied> {
    let repairer = shell.repairer.clone();
    let undone = shell.read(move |_| repairer.undo(id.as_deref(), &proposal)).await?;
    shell.monitor.refresh().await;
    Ok(undone)
}

#[tauri::command]
pub async fn open_config(shell: Shell<'_>, id: String) -> Answer {
    let source = shell.server(&id)?.registration.source.clone().ok_or(Failure::Gone)?;
    shell.read(move |_| native::open_config(&source.path)).await?
}

#[tauri::command]
pub async fn open_faulty_file(shell: Shell<'_>, place: usize) -> Answer {
    let shown =
        shell.dashboard.borrow().as_ref().and_then(|shown| Some(PathBuf::from(&shown.faulty_files.get(place)?.path)));
    let path = shown.ok_or(Failure::Gone)?;
    shell.read(move |_| native::open_config(&path)).await?
}
