//! The verdict of every probe.

use chrono::{DateTime, Utc};
use rusqlite::{Connection, OptionalExtension, Row, params};

use super::columns::{Json, Millis, Word};
use super::servers::{key_of, update};
use super::{LastCall, ScheduleState, Store, StoreError};
use crate::model::{Details, Layers, Light, Limit, State, Verdict};

/// A verdict, and the fingerprint of the launch that it judged.
#[derive(Debug, Clone, PartialEq)]
pub struct Recorded {
    pub fingerprint: String,
    pub verdict: Verdict,
}

const COLUMNS: &str = "at, fingerprint, launch, tools, call, call_at, depth, handshake_ms, ready_ms, cold_ms, \
                       limit_ms, limit_source, protocol, called, findings, call_source, failed_ms";
const OF_SERVER: &str = "server = (SELECT key FROM servers WHERE id = ?)";

fn recorded(row: &Row<'_>) -> rusqlite::Result<Recorded> {
    let Millis(at) = row.get(0)?;
    let tried_now = |Word(state)| Light { state, at: (state != State::Skipped).then_some(at), ..Light::default() };
    let call = Light {
        state: row.get::<_, Word<_>>(4)?.0,
        at: row.get::<_, Option<Millis>>(5)?.map(|millis| millis.0),
        depth: row.get::<_, Word<_>>(6)?.0,
        source: row.get::<_, Word<_>>(15)?.0,
    };
    let verdict = Verdict {
        at,
        layers: Layers { launch: tried_now(row.get(2)?), tools: tried_now(row.get(3)?), call },
        handshake_ms: row.get(7)?,
        ready_ms: row.get(8)?,
        cold_ms: row.get(9)?,
        failed_ms: row.get(16)?,
        limit: Limit { ms: row.get(10)?, source: row.get::<_, Json<_>>(11)?.0 },
        protocol: row.get::<_, Word<_>>(12)?.0,
        called: row.get::<_, Word<_>>(13)?.0,
        findings: row.get::<_, Json<_>>(14)?.0,
        details: Details::default(),
    };
    Ok(Recorded { fingerprint: row.get(1)?, verdict })
}

fn insert(db: &Connection, server: i64, fingerprint: &str, verdict: &Verdict) -> rusqlite::Result<()> {
    let Verdict { at, layers, handshake_ms, ready_ms, cold_ms, limit, protocol, called, findings, .. } = verdict;
    let sql = format!("INSERT INTO probes (server, {COLUMNS}) VALUES (?{})", ", ?".repeat(17));
    db.prepare_cached(&sql)?.execute(params![
        server,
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
        Word(layers.call.source),
        verdict.failed_ms,
    ])?;
    Ok(())
}

/// The last row is the latest probe, whatever the clock said.
const LAST_ROW: &str = "rowid = (SELECT max(rowid) FROM probes WHERE server = (SELECT key FROM servers WHERE id = ?))";

fn latest(db: &Connection, id: &str) -> rusqlite::Result<Option<Recorded>> {
    db.prepare_cached(&format!("SELECT {COLUMNS} FROM probes WHERE {LAST_ROW}"))?.query_row([id], recorded).optional()
}

/// Adds a probe that `newer` overtook. It joins the history, and gives the present state only a call that is newer.
fn insert_before(db: &Connection, id: &str, older: &Recorded, mut newer: Recorded) -> rusqlite::Result<()> {
    let has_newer_call = older.fingerprint == newer.fingerprint
        && newer.verdict.layers.tools.state.works()
        && older.verdict.layers.call.at > newer.verdict.layers.call.at;
    if has_newer_call {
        let call = LastCall::of(&older.fingerprint, &older.verdict);
        update(db, id, "ledger", |schedule: &mut ScheduleState| schedule.last_call = Some(call.clone()))?;
        call.put_into(&mut newer.verdict);
    }
    let server = key_of(db, id)?;
    db.prepare_cached(&format!("DELETE FROM probes WHERE {LAST_ROW}"))?.execute([id])?;
    insert(db, server, &older.fingerprint, &older.verdict)?;
    insert(db, server, &newer.fingerprint, &newer.verdict)
}

impl Store {
    /// Stores a verdict and brings the server's schedule state up to date, both or neither. A probe that began before
    /// the latest one does not replace it.
    pub fn add_probe(
        &self,
        id: &str,
        fingerprint: &str,
        verdict: &Verdict,
        mut account: impl FnMut(&mut ScheduleState),
    ) -> Result<(), StoreError> {
        self.write(|db| {
            // A time that is yet to come is from a wrong clock, and must not hold every later probe back.
            let began_later = |stored: &Recorded| verdict.at < stored.verdict.at && stored.verdict.at <= Utc::now();
            if let Some(newer) = latest(db, id)?.filter(began_later) {
                let older = Recorded { fingerprint: fingerprint.to_owned(), verdict: verdict.clone() };
                return insert_before(db, id, &older, newer);
            }
            let server = key_of(db, id)?;
            insert(db, server, fingerprint, verdict)?;
            db.prepare_cached("REPLACE INTO details VALUES (?, ?)")?
                .execute(params![server, Json(&verdict.details)])?;
            update(db, id, "ledger", &mut account)
        })
    }

    /// Without its details.
    pub fn latest_probe(&self, id: &str) -> Result<Option<Recorded>, StoreError> {
        self.read(|db| latest(db, id))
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
