//! How much a server and its tools have been used, whatever the launch was at the time.

use std::fs;

use chrono::{DateTime, TimeDelta, Utc};
use serde::Serialize;
use ts_rs::TS;

use crate::engine::{Engine, Server};
use crate::model::ClientUse;
use crate::model::redact::Redacted;
use crate::stages::history::{CallCount, StoreError};
use crate::stages::records;

pub const UNUSED_AFTER: TimeDelta = TimeDelta::days(30);
const FAILURES_SHOWN: u32 = 10;

/// How much the client's records can say of a server.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Coverage {
    /// The client keeps no record of its calls that Trilight can read.
    Unrecorded,
    /// Only its transcripts have every call, and they may not be read.
    NeedsTranscripts,
    /// The records, or the entry, are not known to be old enough to call anything unused.
    Recent,
    Whole,
}

impl Engine {
    pub fn coverage(
        &self,
        server: &Server,
        transcripts_once: bool,
        now: DateTime<Utc>,
    ) -> Result<Coverage, StoreError> {
        let client = server.plan.client;
        let has_every_call = |transcripts| records::readable(client, transcripts).any(|kind| kind.has_every_call);
        if server.registration.ad_hoc || !has_every_call(true) {
            return Ok(Coverage::Unrecorded);
        }
        if !has_every_call(transcripts_once || self.settings().transcripts) {
            return Ok(Coverage::NeedsTranscripts);
        }
        let Some(oldest_file) = self.store.oldest_record_file(client)? else { return Ok(Coverage::Recent) };
        let source = server.registration.source.as_ref();
        let saved = source.and_then(|source| fs::metadata(&source.path).ok()?.modified().ok());
        // At each of these times the entry was there, and the client kept records.
        let times = [
            self.revisions(&server.id).first().map(|revision| revision.at),
            self.store.first_use(&server.id)?,
            saved.map(|saved| oldest_file.max(saved.into())),
        ];
        let is_old_enough = times.into_iter().flatten().any(|time| now - time >= UNUSED_AFTER);
        Ok(if is_old_enough { Coverage::Whole } else { Coverage::Recent })
    }

    pub fn calls_by_tool(&self, id: &str, since: DateTime<Utc>) -> Result<Vec<(Redacted, CallCount)>, StoreError> {
        self.store.calls_by_tool(id, since)
    }

    /// For each stretch of `step` after `from` that has calls, oldest first.
    pub fn calls_by_time(&self, id: &str, from: DateTime<Utc>, step: TimeDelta) -> Result<Vec<CallCount>, StoreError> {
        self.store.calls_by_time(id, from, step)
    }

    pub fn first_use(&self, id: &str) -> Result<Option<DateTime<Utc>>, StoreError> {
        self.store.first_use(id)
    }

    /// The last call that failed in each way, newest first.
    pub fn last_failures(&self, id: &str) -> Result<Vec<ClientUse>, StoreError> {
        self.store.last_failures(id, FAILURES_SHOWN)
    }
}
