//! The verdict of every probe.

use chrono::{DateTime, Utc};
use rusqlite::{OptionalExtension, Row, params};

use super::columns::{Json, Millis, Word};
use super::servers::{key_of, update};
use super::{ScheduleState, Store, StoreError};
use crate::model::{Details, Layers, Light, Limit, State, Verdict};

/// A verdict, and the fingerprint of the launch that it judged.
#[derive(Debug, Clone, PartialEq)]
pub struct Recorded {
    pub fingerprint: String,
    pub verdict: Verdict,
}

const COLUMNS: &str = "at, fingerprint, launch, tools, call, call_at, depth, handshake_ms, ready_ms, cold_ms, \
                       limit_ms, limit_source, protocol, called, findings";
const OF_SERVER: &str = "server = (SELECT key FROM servers WHERE id = ?)";

fn recorded(row: &Row<'_>) -> rusqlite::Result<Recorded> {
    let Millis(at) = row.get(0)?;
    let tried_now = |Word(state)| Light { state, at: (state != State::Skipped).then_some(at), depth: None };
    let call = Light {
        state: row.get::<_, Word<_>>(4)?.0,
        at: row.get::<_, Option<Millis>>(5)?.map(|millis| millis.0),
        depth: row.get::<_, Word<_>>(6)?.0,
    };
    let verdict = Verdict {
        at,
        layers: Layers { launch: tried_now(row.get(2)?), tools: tried_now(row.get(3)?), call },
        handshake_ms: row.get(7)?,
        ready_ms: row.get(8)?,
        cold_ms: row.get(9)?,
        limit: Limit { ms: row.get(10)?, source: row.get::<_, Json<_>>(11)?.0 },
        protocol: row.get::<_, Word<_>>(12)?.0,
        called: row.get::<_, Word<_>>(13)?.0,
        findings: row.get::<_, Json<_>>(14)?.0,
        details: Details::default(),
    };
    Ok(Recorded { fingerprint: row.get(1)?, verdict })
}

impl Store {
    /// Stores a verdict and brings the server's schedule state up to date, both or neither.
    pub fn add_probe(
        &self,
        id: &str,
        fingerprint: &str,
        verdict: &Verdict,
        mut account: impl FnMut(&mut ScheduleState),
    ) -> Result<(), StoreError> {
        let Verdict { at, layers, handshake_ms, ready_ms, cold_ms, limit, protocol, called, findings, details } =
            verdict;
        self.write(|db| {
            let key = key_of(db, id)?;
            let sql = format!("INSERT INTO probes (server, {COLUMNS}) VALUES (?{})", ", ?".repeat(15));
            db.prepare_cached(&sql)?.execute(params![
                key,
                Millis(*at),
                fingerprint,
                Word(layers.launch.state),
                Word(layers.tools.state),
                Word(layers.call.state),
                layers.call.at.map(Millis),
                Word(layers.call.depth),
                handshake_ms,
                ready_ms,
                cold_ms,
                limit.ms,
                Json(&limit.source),
                Word(protocol),
                Word(called),
                Json(findings),
            ])?;
            db.prepare_cached("REPLACE INTO details VALUES (?, ?)")?.execute(params![key, Json(details)])?;
            update(db, id, "ledger", &mut account)
        })
    }

    /// Without its details. The latest is the last stored, whatever the clock said.
    pub fn latest_probe(&self, id: &str) -> Result<Option<Recorded>, StoreError> {
        let sql =
            format!("SELECT {COLUMNS} FROM probes WHERE rowid = (SELECT max(rowid) FROM probes WHERE {OF_SERVER})");
        self.read(|db| db.prepare_cached(&sql)?.query_row([id], recorded).optional())
    }

    /// The ids of the servers that have probes, registered still or not.
    pub fn probed_ids(&self) -> Result<Vec<String>, StoreError> {
        let sql = "SELECT id FROM servers WHERE EXISTS (SELECT 1 FROM probes WHERE server = key) ORDER BY id";
        self.read(|db| db.prepare(sql)?.query_map([], |row| row.get(0))?.collect())
    }

    /// Of the latest probe.
    pub fn details(&self, id: &str) -> Result<Details, StoreError> {
        let sql = format!("SELECT details FROM details WHERE {OF_SERVER}");
        let stored = self.read(|db| db.prepare_cached(&sql)?.query_row([id], |row| row.get(0)).optional())?;
        Ok(stored.map(|Json(details)| details).unwrap_or_default())
    }

    /// Oldest first, without details.
    pub fn probes(&self, id: &str, since: DateTime<Utc>) -> Result<Vec<Recorded>, StoreError> {
        let sql = format!("SELECT {COLUMNS} FROM probes WHERE {OF_SERVER} AND at >= ? ORDER BY at");
        self.read(|db| db.prepare_cached(&sql)?.query_map(params![id, Millis(since)], recorded)?.collect())
    }
}
