//! What the user has chosen, for every server and for one.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::Engine;
use crate::stages::history::{Preferences, Record, ScheduleState, Settings, StoreError};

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

    /// For what the monitor can do without, if the store cannot be written.
    pub(crate) fn update_schedule(&self, id: &str, change: impl FnMut(&mut ScheduleState)) {
        if let Err(error) = self.store.update_schedule(id, change) {
            tracing::warn!(%error, "cannot keep a server's schedule");
        }
    }

    /// The config files whose present error the user has been told of.
    pub(crate) fn told_files(&self) -> BTreeSet<PathBuf> {
        self.store
            .told_files()
            .inspect_err(|error| tracing::warn!(%error, "cannot read what was told"))
            .unwrap_or_default()
    }

    pub(crate) fn set_file_told(&self, path: &Path, is_told: bool) {
        if let Err(error) = self.store.set_file_told(path, is_told) {
            tracing::warn!(%error, "cannot keep what was told");
        }
    }
}
