//! Shows or changes what holds for every server.

use std::collections::BTreeMap;
use std::path::PathBuf;

use chrono::{TimeDelta, Utc};

use super::handle::App;
use crate::engine::Survey;
use crate::model::i18n::Language;
use crate::model::{ClientId, Cost, LimitSource};
use crate::stages::history::{ExtraFile, Settings, StoreError};

const SNOOZE: TimeDelta = TimeDelta::hours(1);

#[derive(Debug, Clone)]
pub enum SettingsEdit {
    /// The user has seen what would be launched, and starts monitoring.
    Consent,
    Paused(bool),
    Notifications(bool),
    Snoozed(bool),
    Observer(bool),
    /// Whether the clients' transcripts may be read. A no also forgets what came from them.
    Transcripts(bool),
    /// `None` follows the system.
    Language(Option<Language>),
    /// `None` leaves it to Trilight, which probes a steady server less and less often.
    ProbeSeconds(Option<u32>),
    CallSeconds(u32),
    DailyCallCap(u32),
    /// Whether every server may have a recipe's call or a guess of this cost.
    Allowed(Cost, bool),
    /// The start-up limit of a client whose own is unknown. `None` goes back to the assumed one.
    LimitMs(ClientId, Option<u32>),
    AddFile(ClientId, PathBuf),
    AddProject(PathBuf),
    /// By its place in the settings' list.
    RemoveFile(usize),
    RemoveProject(usize),
}

impl App {
    pub fn settings(&self) -> Settings {
        self.engine.settings()
    }

    /// Makes all the edits or none, and gives the settings as they are afterwards.
    pub fn change_settings(&self, edits: &[SettingsEdit]) -> Result<Settings, StoreError> {
        let settings = self.engine.update_settings(|settings| {
            for edit in edits {
                edit.clone().apply(settings);
            }
        })?;
        if edits.iter().any(|edit| matches!(edit, SettingsEdit::Transcripts(false))) {
            self.engine.forget_transcripts()?;
        }
        Ok(settings)
    }
}

/// The clients in use whose start-up limit nobody knows, each with the assumed one, unless the user has set their own.
pub fn assumed_limits(survey: &Survey) -> BTreeMap<ClientId, Option<u32>> {
    let plans = survey.servers.iter().map(|server| &server.plan);
    let assumed = plans.filter_map(|plan| match plan.limit.source {
        LimitSource::Assumed => Some((plan.client, plan.limit.ms)),
        LimitSource::User => Some((plan.client, None)),
        LimitSource::ClientDefault | LimitSource::Setting(_) => None,
    });
    assumed.collect()
}

impl SettingsEdit {
    fn apply(self, settings: &mut Settings) {
        match self {
            Self::Consent => settings.consented = true,
            Self::Paused(paused) => settings.paused = paused,
            Self::Notifications(wanted) => settings.notifications = wanted,
            Self::Snoozed(snoozed) => settings.snoozed_until = snoozed.then(|| Utc::now() + SNOOZE),
            Self::Observer(wanted) => settings.observer = wanted,
            Self::Transcripts(allowed) => settings.transcripts = allowed,
            Self::Language(language) => settings.language = language,
            Self::ProbeSeconds(seconds) => {
                settings.probe_interval_s = seconds.unwrap_or(Settings::USUAL_PROBE_INTERVAL_S);
                settings.keeps_interval = seconds.is_some();
            }
            Self::CallSeconds(seconds) => settings.call_interval_s = seconds,
            Self::DailyCallCap(cap) => settings.daily_call_cap = cap,
            Self::Allowed(cost, true) => {
                settings.allowed.insert(cost);
            }
            Self::Allowed(cost, false) => {
                settings.allowed.remove(&cost);
            }
            Self::LimitMs(client, Some(ms)) => {
                settings.limits_ms.insert(client, ms);
            }
            Self::LimitMs(client, None) => {
                settings.limits_ms.remove(&client);
            }
            Self::AddFile(client, path) => add(&mut settings.extra_files, ExtraFile { client, path }),
            Self::AddProject(folder) => add(&mut settings.projects, folder),
            Self::RemoveFile(place) => remove(&mut settings.extra_files, place),
            Self::RemoveProject(place) => remove(&mut settings.projects, place),
        }
    }
}

fn add<T: PartialEq>(list: &mut Vec<T>, item: T) {
    if !list.contains(&item) {
        list.push(item);
    }
}

fn remove<T>(list: &mut Vec<T>, place: usize) {
    if place < list.len() {
        list.remove(place);
    }
}
