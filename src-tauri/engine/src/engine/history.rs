//! What the floor above may know of the store: past probes, past entries, and how the store itself is doing.

use chrono::{DateTime, Utc};

use super::{Engine, Server, guard};
use crate::model::{Author, Limit, Revision, Snapshot};
use crate::stages::history::{Day, Recorded, StoreError, Trouble};

impl Engine {
    /// Oldest first.
    pub fn probes_since(&self, id: &str, since: DateTime<Utc>) -> Result<Vec<Recorded>, StoreError> {
        self.store.probes(id, since)
    }

    /// What is kept of the probes that are too old to be kept whole.
    pub fn daily_summaries(&self, id: &str) -> Result<Vec<Day>, StoreError> {
        self.store.days(id)
    }

    /// The start-up limit that the latest probe was held to.
    pub fn last_limit(&self, id: &str) -> Result<Option<Limit>, StoreError> {
        let latest = self.store.latest_probe(id)?;
        Ok(latest.map(|probe| probe.verdict.limit))
    }

    /// The latest handshake time with an empty package cache, of the launch as it is now.
    pub fn last_cold_start_ms(&self, server: &Server) -> Option<u32> {
        let probes = logged(self.store.probes(&server.id, DateTime::UNIX_EPOCH))?;
        let of_this_launch = probes.iter().filter(|probe| probe.fingerprint == server.fingerprint);
        of_this_launch.rev().find_map(|probe| probe.verdict.cold_ms)
    }

    /// When the server last worked, and the fingerprint of that launch.
    pub fn last_worked(&self, id: &str) -> Option<(DateTime<Utc>, String)> {
        logged(self.store.last_worked(id)).flatten()
    }

    /// The states that an entry has been in, oldest first. Empty where the store cannot be read.
    pub fn revisions(&self, id: &str) -> Vec<Revision> {
        logged(self.store.revisions(id)).unwrap_or_default()
    }

    /// The entry as it is now, in the form that its revisions have.
    pub fn snapshot(&self, server: &Server) -> Snapshot {
        guard::take_snapshot(server, self.store.key())
    }

    /// Says that Trilight is about to make the entries into these, so that the change is not taken for another's.
    pub fn announce_write(&self, servers: &[&Server], author: Author) {
        if let Err(error) = guard::announce(&self.store, servers, author) {
            tracing::warn!(%error, "cannot announce a write to a config file");
        }
    }

    /// Faults of the store that did not stop the work.
    pub fn store_troubles(&self) -> Vec<Trouble> {
        self.store.troubles()
    }

    /// Changes whenever another process has written to the store.
    pub fn store_version(&self) -> Option<i64> {
        logged(self.store.foreign_version())
    }

    /// Changes when the store has been replaced, after which a survey's fingerprints may be void.
    pub fn store_generation(&self) -> u32 {
        self.store.generation()
    }

    /// Keyed with this machine's secret, so that it tells nothing of the parts.
    pub fn digest<'a>(&self, parts: impl IntoIterator<Item = &'a str>) -> String {
        self.store.key().digest(parts)
    }
}

/// For what only adds detail to a result, which stands without it.
fn logged<T>(read: Result<T, StoreError>) -> Option<T> {
    read.inspect_err(|error| tracing::warn!(%error, "cannot read the history")).ok()
}
