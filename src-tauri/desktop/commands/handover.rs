//! What the user hands to someone else: a diagnosis to paste, or the bundle.

use tauri::AppHandle;
use trilight_engine::app::bundle::{Bundle, Member};

use super::{Answer, Shell};
use crate::failure::Failure;
use crate::native;

#[tauri::command]
pub async fn diagnosis(shell: Shell<'_>, id: String) -> Answer<String> {
    let server = shell.server(&id)?;
    shell.read(move |app| app.diagnosis(&server)).await
}

/// Of one server, or of all.
#[tauri::command]
pub async fn preview_bundle(shell: Shell<'_>, id: Option<String>) -> Answer<Vec<Member>> {
    shell.require_consent()?;
    let only = id.map(|id| shell.server(&id)).transpose()?;
    // Held throughout, so that previews end in the order in which they were asked for.
    let mut previewed = shell.previewed.lock().await;
    let bundle = shell.app.bundle(&shell.monitor.survey(), only.as_slice()).await;
    Ok(previewed.insert(bundle).members.clone())
}

/// Gives the path that the user chose, if any.
#[tauri::command]
pub async fn save_bundle(app: AppHandle, shell: Shell<'_>) -> Answer<Option<String>> {
    let mut previewed = shell.previewed.lock().await;
    let bundle = previewed.as_ref().ok_or(Failure::Gone)?;
    let title = shell.app.language().text("desktop-pick-bundle");
    let Some(path) = native::pick_new_zip(&app, title, Bundle::file_name()).await else {
        return Ok(None);
    };
    tokio::task::block_in_place(|| bundle.save(&path)).map_err(|cause| Failure::Save { path: path.clone(), cause })?;
    *previewed = None;
    Ok(Some(shell.app.machine().abbreviate(&path)))
}
