//! The user's choice of when a server is probed.

use std::collections::HashMap;

use super::{Engine, Server};
use crate::stages::history::{Mode, Record, StoreError};

impl Engine {
    /// `None` leaves the mode to Trilight. Either way an earlier collision no longer decides it.
    pub fn set_mode(&self, server: &Server, mode: Option<Mode>) -> Result<(), StoreError> {
        let entry = self.nameless_digest(server);
        self.store.update_preferences(&server.id, |preferences| {
            if server.chosen_mode != Some(Mode::Paused) {
                preferences.mode_before_pause = server.chosen_mode;
            }
            preferences.mode = mode;
            preferences.mode_chosen_for = Some(entry.clone());
        })?;
        self.store.update_schedule(&server.id, |schedule| schedule.collided = false)
    }

    /// A server that the user has left out stays out when its entry is renamed. `absent` are the records of the
    /// entries that the survey did not find.
    pub(super) fn keep_modes_of_renamed(&self, servers: &mut [Server], absent: &HashMap<String, Record>) {
        let preferences = absent.values().map(|record| &record.preferences);
        let left_out = preferences.filter(|chosen| matches!(chosen.mode, Some(Mode::Manual | Mode::Paused)));
        let modes: HashMap<_, _> =
            left_out.filter_map(|chosen| chosen.mode_chosen_for.as_ref().zip(chosen.mode)).collect();
        if modes.is_empty() {
            return;
        }
        for server in servers.iter_mut().filter(|server| server.record.preferences.mode_chosen_for.is_none()) {
            server.chosen_mode = server.chosen_mode.or(modes.get(&self.nameless_digest(server)).copied());
        }
    }

    fn nameless_digest(&self, server: &Server) -> String {
        let identity = &server.registration.identity;
        let project = identity.project.as_deref().map(|path| path.to_string_lossy()).unwrap_or_default();
        self.digest([identity.client.to_string().as_str(), &project, &server.fingerprint])
    }
}
