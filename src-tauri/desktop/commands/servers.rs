//! Probing, approving, and the user's choices for one server.

use std::sync::Arc;

use serde::Deserialize;
use trilight_engine::app::report::WordedFinding;
use trilight_engine::engine::{CallPolicy, Engine, Outcome, ProbeOptions, Server, Status};
use trilight_engine::model::Cost;
use trilight_engine::stages::history::{Mode, StoreError};

use super::{Answer, Shell};
use crate::failure::Failure;

#[derive(Deserialize, PartialEq)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum ProbeKind {
    Now,
    Cold,
    Registry,
    /// With the recipe's call that waits for permission.
    AllowOnce,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum ServerChange {
    Mode(Option<Mode>),
    Scheduled(bool),
    Pinned(bool),
    DailyCallCap(Option<u32>),
    HostApplication(String),
    /// Whether the schedule may make the recipe's call that has a cost.
    Allowed(bool),
}

/// A call that runs a model is never offered: the user must choose it by name.
pub fn permissible(status: &Status) -> Option<Cost> {
    status.verdict.as_ref()?.details.awaits_permission.filter(|cost| *cost != Cost::Model)
}

/// Gives the reason, if the probe was passed over and so left no result to show.
#[tauri::command]
pub async fn probe(shell: Shell<'_>, id: String, kind: ProbeKind) -> Answer<Option<WordedFinding>> {
    shell.require_consent()?;
    let server = shell.server(&id)?;
    let waiting = shell.read(move |engine| permissible(&engine.detailed_status(&server))).await?;
    let options = ProbeOptions {
        call: match kind {
            ProbeKind::Now | ProbeKind::AllowOnce => CallPolicy::Permitted,
            // The user asked about the package, and a saved call may cost money.
            ProbeKind::Cold | ProbeKind::Registry => CallPolicy::WhenDue,
        },
        allow: waiting.filter(|_| kind == ProbeKind::AllowOnce).into_iter().collect(),
        cold: kind == ProbeKind::Cold,
        registry: kind == ProbeKind::Registry,
        ..Default::default()
    };
    Ok(match shell.monitor.probe(vec![id], options).await.pop() {
        Some(Outcome::PassedOver(reason)) => Some(WordedFinding::new(&reason, shell.engine.language())),
        _ => None,
    })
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
    shell.write(move |engine| engine.approve(&server)).await
}

#[tauri::command]
pub async fn change_server(shell: Shell<'_>, id: String, change: ServerChange) -> Answer {
    let server = shell.server(&id)?;
    shell.write(move |engine| change.apply(engine, &server)).await
}

impl ServerChange {
    fn apply(self, engine: &Engine, server: &Arc<Server>) -> Result<(), StoreError> {
        let (id, store) = (&server.id, &engine.store);
        match self {
            Self::Mode(mode) => engine.set_mode(id, mode),
            Self::Scheduled(false) => engine.set_mode(id, Some(Mode::Manual)),
            Self::Scheduled(true) => {
                let manual_by_default = server.traits.intrusive_launch || server.dormant;
                let mode = if server.traits.exclusive { Mode::WhenIdle } else { Mode::Scheduled };
                engine.set_mode(id, manual_by_default.then_some(mode))
            }
            Self::Pinned(pinned) => store.update_preferences(id, |chosen| chosen.pinned = pinned),
            Self::DailyCallCap(cap) => store.update_preferences(id, |chosen| chosen.daily_call_cap = cap),
            Self::HostApplication(name) => store.update_preferences(id, |chosen| {
                chosen.host_application = Some(name.trim().to_owned()).filter(|name| !name.is_empty());
            }),
            Self::Allowed(false) => engine.save_check(server, |check| check.allowed.clear()),
            Self::Allowed(true) => {
                let cost = permissible(&engine.detailed_status(server));
                engine
                    .save_check(server, |check| check.allowed.extend(cost.filter(|cost| !check.allowed.contains(cost))))
            }
        }
    }
}
