//! The choices that concern every server.

use std::collections::BTreeMap;

use chrono::{DateTime, TimeDelta, Utc};
use serde::{Deserialize, Serialize};
use tauri::AppHandle;
use tauri_plugin_autostart::ManagerExt;
use trilight_engine::model::i18n::Language;
use trilight_engine::model::{ClientId, LimitSource};
use trilight_engine::stages::history::{ExtraFile, Settings};

use super::views::Client;
use super::{Answer, Shell};
use crate::native::{self, Pick};
use crate::{tray, window};

const SNOOZE: TimeDelta = TimeDelta::hours(1);

#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum SettingsChange {
    Consent,
    Paused(bool),
    Notifications(bool),
    Snoozed(bool),
    Language(Option<Language>),
    ProbeMinutes(u16),
    CallMinutes(u16),
    DailyCallCap(u32),
    LimitSeconds(ClientId, Option<u16>),
    /// By its place in the settings' list.
    RemoveFile(usize),
    RemoveProject(usize),
}

impl SettingsChange {
    pub fn apply(self, settings: &mut Settings) {
        let positive = |number: u16| u32::from(number.max(1));
        match self {
            Self::Consent => settings.consented = true,
            Self::Paused(paused) => settings.paused = paused,
            Self::Notifications(wanted) => settings.notifications = wanted,
            Self::Snoozed(snoozed) => settings.snoozed_until = snoozed.then(|| Utc::now() + SNOOZE),
            Self::Language(language) => settings.language = language,
            Self::ProbeMinutes(minutes) => settings.probe_interval_s = positive(minutes) * 60,
            Self::CallMinutes(minutes) => settings.call_interval_s = positive(minutes) * 60,
            Self::DailyCallCap(cap) => settings.daily_call_cap = cap,
            Self::LimitSeconds(client, seconds) => {
                settings.limits_ms.remove(&client);
                settings.limits_ms.extend(seconds.map(|seconds| (client, positive(seconds) * 1000)));
            }
            Self::RemoveFile(place) => remove(&mut settings.extra_files, place),
            Self::RemoveProject(place) => remove(&mut settings.projects, place),
        }
    }
}

fn remove<T>(list: &mut Vec<T>, place: usize) {
    if place < list.len() {
        list.remove(place);
    }
}

fn add<T: PartialEq + Clone>(list: &mut Vec<T>, item: &T) {
    if !list.contains(item) {
        list.push(item.clone());
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SettingsPage {
    starts_at_login: bool,
    has_tray: bool,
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
    let survey = shell.monitor.survey();
    let plans = survey.servers.iter().map(|server| &server.plan);
    let assumed: BTreeMap<_, _> = plans
        .filter_map(|plan| match plan.limit.source {
            LimitSource::Assumed => Some((plan.client, plan.limit.ms)),
            LimitSource::User => Some((plan.client, None)),
            LimitSource::ClientDefault | LimitSource::Setting(_) => None,
        })
        .collect();
    shell
        .read(move |engine| SettingsPage {
            starts_at_login: app.autolaunch().is_enabled().unwrap_or(false),
            has_tray: tray::is_visible(&app),
            snoozed_until: engine.settings().snoozed_until.filter(|until| *until > Utc::now()),
            assumed_limits: assumed
                .into_iter()
                .map(|(client, ms)| AssumedLimit { client: client.into(), ms })
                .collect(),
        })
        .await
}

#[tauri::command]
pub async fn change_settings(shell: Shell<'_>, change: SettingsChange) -> Answer {
    shell.change_settings(move |settings| change.apply(settings)).await
}

#[tauri::command]
pub async fn start_at_login(app: AppHandle, wanted: bool) -> Answer {
    if wanted { app.autolaunch().enable() } else { app.autolaunch().disable() }?;
    window::announce_change(&app);
    Ok(())
}

#[tauri::command]
pub async fn add_file(app: AppHandle, shell: Shell<'_>, client: ClientId) -> Answer {
    let title = shell.engine.language().text("desktop-pick-file");
    let Some(path) = native::pick(&app, title, Pick::File).await else { return Ok(()) };
    let file = ExtraFile { client, path };
    shell.change_settings(move |settings| add(&mut settings.extra_files, &file)).await
}

#[tauri::command]
pub async fn add_project(app: AppHandle, shell: Shell<'_>) -> Answer {
    let title = shell.engine.language().text("desktop-pick-project");
    let Some(folder) = native::pick(&app, title, Pick::Folder).await else { return Ok(()) };
    shell.change_settings(move |settings| add(&mut settings.projects, &folder)).await
}
