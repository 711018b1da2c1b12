//! The calls that the clients have made themselves. They are kept apart from the probes, and weighed against those
//! each time that a status is asked for, so that forgetting them leaves no trace in the history.

mod reading;
mod roster;
mod tally;
mod weigh;

use chrono::{DateTime, Utc};

pub use self::reading::RecordsRequest;
pub use self::tally::{Coverage, UNUSED_AFTER};
pub(super) use self::weigh::Weighed;
pub use self::weigh::{ClientCall, Usage};
use super::{Engine, Server};
use crate::stages::history::StoreError;

/// A longer run of failures is told as this many.
const CALLS_WEIGHED: u32 = 100;

impl Engine {
    /// What the client's records show of the launch as it is now.
    pub fn usage(&self, server: &Server) -> Usage {
        let read = || -> Result<Usage, StoreError> {
            if server.registration.ad_hoc || self.store.first_use(&server.id)?.is_none() {
                return Ok(Usage::default());
            }
            let since = self.launch_changed_at(server);
            Ok(Usage {
                count: self.store.call_count(&server.id, since)?,
                last_good_start: self.store.last_client_start(&server.id, since)?,
                last_failed_probe: self.store.last_failed_probe(&server.id)?,
                last_calls: self.store.last_calls(&server.id, since, CALLS_WEIGHED)?,
            })
        };
        read().inspect_err(|error| tracing::warn!(%error, "cannot read a server's use")).unwrap_or_default()
    }

    /// When the present launch was first seen. An entry that has never been seen otherwise has always been so.
    fn launch_changed_at(&self, server: &Server) -> DateTime<Utc> {
        let revisions = self.revisions(&server.id);
        match revisions.iter().rposition(|revision| revision.fingerprint != server.fingerprint) {
            Some(last_other) => revisions.get(last_other + 1).map_or_else(Utc::now, |revision| revision.at),
            None => DateTime::UNIX_EPOCH,
        }
    }

    pub fn forget_transcripts(&self) -> Result<(), StoreError> {
        self.store.forget_transcripts()
    }
}
