//! The choices that concern every server.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use tauri::AppHandle;
use trilight_engine::app::{SettingsEdit, assumed_limits};
use trilight_engine::model::i18n::Language;
use trilight_engine::model::{ClientId, Cost};

use super::views::Client;
use super::{Answer, Shell};
use crate::native::{self, Pick};
use crate::{login, tray, window};

/// The edits that the page may ask for, in its own units. Those that take a path are not among them.
#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum SettingsChange {
    Consent,
    Paused(bool),
    Notifications(bool),
    Snoozed(bool),
    Observer(bool),
    Transcripts(bool),
    Language(Option<Language>),
    ProbeSeconds(Option<u32>),
    CallSeconds(u32),
    DailyCallCap(u32),
    AllowRemote(bool),
    AllowBrowser(bool),
    LimitSeconds(ClientId, Option<u16>),
    /// By its place in the settings' list.
    RemoveFile(usize),
    RemoveProject(usize),
}

impl From<SettingsChange> for SettingsEdit {
    fn from(change: SettingsChange) -> Self {
        let positive = |number: u16| u32::from(number.max(1));
        match change {
            SettingsChange::Consent => Self::Consent,
            SettingsChange::Paused(paused) => Self::Paused(paused),
            SettingsChange::Notifications(wanted) => Self::Notifications(wanted),
            SettingsChange::Snoozed(snoozed) => Self::Snoozed(snoozed),
            SettingsChange::Observer(wanted) => Self::Observer(wanted),
            SettingsChange::Transcripts(allowed) => Self::Transcripts(allowed),
            SettingsChange::Language(language) => Self::Language(language),
            SettingsChange::ProbeSeconds(seconds) => Self::ProbeSeconds(seconds.map(|seconds| seconds.max(1))),
            SettingsChange::CallSeconds(seconds) => Self::CallSeconds(seconds),
            SettingsChange::DailyCallCap(cap) => Self::DailyCallCap(cap),
            SettingsChange::AllowRemote(allowed) => Self::Allowed(Cost::Remote, allowed),
            SettingsChange::AllowBrowser(allowed) => Self::Allowed(Cost::Browser, allowed),
            SettingsChange::LimitSeconds(client, seconds) => {
                Self::LimitMs(client, seconds.map(|seconds| positive(seconds) * 1000))
            }
            SettingsChange::RemoveFile(place) => Self::RemoveFile(place),
            SettingsChange::RemoveProject(place) => Self::RemoveProject(place),
        }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SettingsPage {
    starts_at_login: bool,
    has_tray: bool,
    has_fixed_interval: bool,
    /// `None` once the snooze is over.
    snoozed_until: Option<DateTime<Utc>>,
    /// The clients in use whose start-up limit nobody knows.
    assumed_limits: Vec<AssumedLimit>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct AssumedLimit {
    client: Client,
    /// `None` where the user's own stands in its place.
    ms: Option<u32>,
}

#[tauri::command]
pub async fn settings_page(app: AppHandle, shell: Shell<'_>) -> Answer<SettingsPage> {
    let assumed = assumed_limits(&shell.monitor.survey());
    let settings = shell.read(|app| app.settings()).await?;
    let page = move |_: &_| SettingsPage {
        starts_at_login: starts_at_login(),
        has_tray: tray::is_visible(&app),
        has_fixed_interval: settings.has_fixed_interval(),
        snoozed_until: settings.snoozed_until.filter(|until| *until > Utc::now()),
        assumed_limits: assumed.into_iter().map(|(client, ms)| AssumedLimit { client: client.into(), ms }).collect(),
    };
    shell.read(page).await
}

fn starts_at_login() -> bool {
    login::entry().and_then(|entry| entry.is_enabled()).unwrap_or_else(|error| {
        tracing::warn!(%error, "cannot tell whether Trilight starts at login");
        false
    })
}

#[tauri::command]
pub async fn change_settings(shell: Shell<'_>, change: SettingsChange) -> Answer {
    shell.change_settings(change.into()).await
}

#[tauri::command]
pub async fn start_at_login(app: AppHandle, wanted: bool) -> Answer {
    let entry = login::entry()?;
    if wanted { entry.enable() } else { entry.disable() }?;
    window::announce_change(&app);
    Ok(())
}

#[tauri::command]
pub async fn add_file(app: AppHandle, shell: Shell<'_>, client: ClientId) -> Answer {
    let title = shell.app.language().text("desktop-pick-file");
    let Some(path) = native::pick(&app, title, Pick::File).await else { return Ok(()) };
    shell.change_settings(SettingsEdit::AddFile(client, path)).await
}

#[tauri::command]
pub async fn add_project(app: AppHandle, shell: Shell<'_>) -> Answer {
    let title = shell.app.language().text("desktop-pick-project");
    let Some(folder) = native::pick(&app, title, Pick::Folder).await else { return Ok(()) };
    shell.change_settings(SettingsEdit::AddProject(folder)).await
}
