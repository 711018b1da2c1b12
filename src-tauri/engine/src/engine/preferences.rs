//! What the user has chosen, for every server and for one.

use super::Engine;
use crate::stages::history::{Preferences, Record, Settings, StoreError};

impl Engine {
    /// Gives the settings as they are afterwards.
    pub fn update_settings(&self, change: impl FnMut(&mut Settings)) -> Result<Settings, StoreError> {
        self.store.update_settings(change)
    }

    pub fn update_preferences(&self, id: &str, change: impl FnMut(&mut Preferences)) -> Result<(), StoreError> {
        self.store.update_preferences(id, change)
    }

    /// A server's approval, preferences and schedule as they are now, which may be later than its survey.
    pub fn current_record(&self, id: &str) -> Option<Record> {
        self.store.record(id).inspect_err(|error| tracing::warn!(%error, "cannot read a server's record")).ok()
    }

    /// Keeps whether the user has been told of the server's present failure.
    pub fn set_notified(&self, id: &str, notified: bool) {
        if let Err(error) = self.store.update_schedule(id, |schedule| schedule.notified = notified) {
            tracing::warn!(%error, "cannot keep that a failure was notified");
        }
    }
}
