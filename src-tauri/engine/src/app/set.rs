//! Shows or changes how one server is monitored.

use std::sync::Arc;

use chrono::Utc;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::error::Error;
use super::handle::App;
use super::report::foreseen_call;
use super::survey;
use crate::engine::Server;
use crate::model::Query;
use crate::stages::history::{Mode, SavedCheck, StoreError};

#[derive(Debug, Clone, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum ServerChange {
    Mode(Option<Mode>),
    /// Resuming goes back to the mode before the pause.
    Paused(bool),
    Scheduled(bool),
    Pinned(bool),
    DailyCallCap(Option<u32>),
    HostApplication(String),
    /// Whether the schedule may make the call that has a cost.
    Allowed(bool),
    /// The window is not to offer a call for it again.
    DeclineProof,
    /// Removes the saved call and the allowed costs.
    ForgetCheck,
    /// Takes the changed tools with this digest as the known ones.
    AcceptTools(String),
}

/// How a server is monitored.
#[derive(Debug, Serialize)]
pub struct Monitoring {
    pub id: String,
    pub mode: Mode,
    /// The call that would be made, in words.
    pub call: String,
    pub calls_today: u32,
    pub daily_call_cap: u32,
    pub pinned: bool,
    pub host_processes: Vec<String>,
}

impl App {
    /// Makes the changes, if there are any, and gives the state afterwards.
    pub fn set(&self, query: &Query, name: &str, changes: &[ServerChange]) -> Result<Monitoring, Error> {
        let server = survey::read_and_record(&self.engine, query).only(name)?;
        for change in changes {
            self.change_server(&server, change)?;
        }
        let server = survey::read_and_record(&self.engine, query).only(&server.id)?;
        Ok(Monitoring {
            id: server.id.clone(),
            mode: server.mode(),
            call: foreseen_call(&self.engine, &server, self.language()),
            calls_today: server.record.schedule.calls_on(Utc::now()),
            daily_call_cap: server.daily_call_cap(&self.settings()),
            pinned: server.record.preferences.pinned,
            host_processes: server.traits.host_processes.clone(),
        })
    }

    pub fn change_server(&self, server: &Arc<Server>, change: &ServerChange) -> Result<(), StoreError> {
        let (engine, id) = (&self.engine, &server.id);
        match change {
            ServerChange::Mode(mode) => engine.set_mode(server, *mode),
            ServerChange::Paused(true) => engine.set_mode(server, Some(Mode::Paused)),
            ServerChange::Paused(false) => engine.set_mode(server, server.record.preferences.mode_before_pause),
            ServerChange::Scheduled(false) => engine.set_mode(server, Some(Mode::Manual)),
            ServerChange::Scheduled(true) => engine.set_mode(server, mode_that_schedules(server)),
            ServerChange::Pinned(pinned) => engine.update_preferences(id, |chosen| chosen.pinned = *pinned),
            ServerChange::DailyCallCap(cap) => engine.update_preferences(id, |chosen| chosen.daily_call_cap = *cap),
            ServerChange::HostApplication(name) => {
                let name = Some(name.trim()).filter(|name| !name.is_empty());
                engine.update_preferences(id, |chosen| chosen.host_application = name.map(str::to_owned))
            }
            ServerChange::Allowed(false) => engine.save_check(server, |check| {
                check.allowed.clear();
                check.allowed_guesses.clear();
            }),
            ServerChange::DeclineProof => engine.update_preferences(id, |chosen| chosen.proof_declined = true),
            ServerChange::Allowed(true) => {
                let cost = engine.detailed_status(server).permissible_cost();
                self.allow_costs(server, cost.as_slice())
            }
            ServerChange::AcceptTools(digest) => engine.accept_tools(server, digest),
            ServerChange::ForgetCheck => engine.save_check(server, |check| *check = SavedCheck::default()),
        }
    }
}

/// `None` where Trilight would schedule the server of its own accord.
fn mode_that_schedules(server: &Server) -> Option<Mode> {
    let is_manual_by_default = server.traits.intrusive_launch || server.dormant;
    let mode = if server.traits.exclusive { Mode::WhenIdle } else { Mode::Scheduled };
    is_manual_by_default.then_some(mode)
}
