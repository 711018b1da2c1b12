//! Takes in what was read from the clients' records, and keeps how far each file has been read.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::PathBuf;

use chrono::{DateTime, TimeDelta, Utc};
use rusqlite::{Connection, params};
use serde::{Deserialize, Serialize};

use super::columns::{Json, Millis, Word};
use super::servers::key_of;
use super::{Store, StoreError, settings};
use crate::model::{Callee, ClientId, ClientUse, RecordKind, UseOutcome};
use crate::stages::records::{Position, RecordFile, Stamp};

pub(crate) const USES_KEPT: TimeDelta = TimeDelta::days(400);
/// A transcript has a call this soon after the log. A forked session has it under another session's id.
const SAME_CALL_MS: i64 = 250;

/// What one stretch of reading found. It is stored whole or not at all.
#[derive(Default)]
pub(crate) struct Harvest {
    pub uses: Vec<NewUse>,
    /// Each with the path of its file.
    pub unclaimed: HashSet<(Unclaimed, String)>,
    pub positions: Vec<(RecordFile, Position)>,
}

impl Harvest {
    pub fn len(&self) -> usize {
        self.uses.len() + self.unclaimed.len() + self.positions.len()
    }
}

pub(crate) struct NewUse {
    pub key: i64,
    pub server: String,
    pub kind: RecordKind,
    pub session: i64,
    pub session_began: Option<DateTime<Utc>>,
    pub used: ClientUse,
}

/// Calls to a server that is not known.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Unclaimed {
    pub client: ClientId,
    pub kind: RecordKind,
    pub callee: Callee,
    pub folder: Option<PathBuf>,
}

impl Store {
    /// By path. Those of transcripts only if asked for.
    pub(crate) fn record_positions(&self, transcripts: bool) -> Result<HashMap<String, Position>, StoreError> {
        let sql = "SELECT path, size, modified, mark FROM record_files WHERE kind = 'log' OR ?";
        self.read(|db| {
            let position = |row: &rusqlite::Row<'_>| {
                let stamp = Stamp { size: row.get(1)?, modified_ms: row.get(2)? };
                Ok((row.get(0)?, Position { stamp, mark: row.get(3)? }))
            };
            db.prepare_cached(sql)?.query_map([transcripts], position)?.collect()
        })
    }

    /// When the oldest of a client's files that have been read was last written.
    pub(crate) fn oldest_record_file(&self, client: ClientId) -> Result<Option<DateTime<Utc>>, StoreError> {
        let sql = "SELECT min(modified) FROM record_files WHERE client = ?";
        let oldest: Option<Millis> =
            self.read(|db| db.prepare_cached(sql)?.query_row([Word(client)], |row| row.get(0)))?;
        Ok(oldest.map(|millis| millis.0))
    }

    pub(crate) fn unclaimed_calls(&self) -> Result<Vec<Unclaimed>, StoreError> {
        let sql = "SELECT DISTINCT callee FROM unclaimed_calls";
        self.read(|db| db.prepare_cached(sql)?.query_map([], |row| Ok(row.get::<_, Json<_>>(0)?.0))?.collect())
    }

    /// Has the files with these calls read again from their start.
    pub(crate) fn rewind_for(&self, claimed: &[Unclaimed]) -> Result<(), StoreError> {
        self.write(|db| {
            for calls in claimed {
                let files = "SELECT path FROM unclaimed_calls WHERE callee = ?";
                db.execute(&format!("DELETE FROM record_files WHERE path IN ({files})"), [Json(calls)])?;
                db.execute("DELETE FROM unclaimed_calls WHERE callee = ?", [Json(calls)])?;
            }
            Ok(())
        })
    }

    /// For files that are gone. Their calls stay.
    pub(crate) fn forget_record_files(&self, paths: &[String]) -> Result<(), StoreError> {
        self.write(|db| {
            for path in paths {
                db.prepare_cached("DELETE FROM record_files WHERE path = ?")?.execute([path])?;
                db.prepare_cached("DELETE FROM unclaimed_calls WHERE path = ?")?.execute([path])?;
            }
            Ok(())
        })
    }

    /// Gives the ids of the servers that have a new call. Unless transcripts are `allowed_once`, it takes theirs
    /// only while the settings still allow them, since the yes may have been taken back during the reading.
    pub(crate) fn add_harvest(&self, harvest: &Harvest, allowed_once: bool) -> Result<BTreeSet<String>, StoreError> {
        self.write(|db| {
            let transcripts = allowed_once || settings::load(db)?.transcripts;
            let is_allowed = |kind: RecordKind| transcripts || kind == RecordKind::Log;
            let mut changed = BTreeSet::new();
            for new in harvest.uses.iter().filter(|new| is_allowed(new.kind)) {
                if add_use(db, new)? && new.used.outcome != UseOutcome::Started {
                    changed.insert(new.server.clone());
                }
            }
            for (calls, path) in harvest.unclaimed.iter().filter(|(calls, _)| is_allowed(calls.kind)) {
                let sql = "INSERT OR IGNORE INTO unclaimed_calls VALUES (?, ?, ?)";
                db.prepare_cached(sql)?.execute(params![Json(calls), Word(calls.kind), path])?;
            }
            for (file, position) in harvest.positions.iter().filter(|(file, _)| is_allowed(file.records.kind)) {
                db.prepare_cached("REPLACE INTO record_files VALUES (?, ?, ?, ?, ?, ?)")?.execute(params![
                    file.path.to_string_lossy(),
                    Word(file.client),
                    Word(file.records.kind),
                    position.stamp.size,
                    position.stamp.modified_ms,
                    position.mark,
                ])?;
            }
            for id in &changed {
                let sql = "DELETE FROM client_uses WHERE server = ? AND at < ?";
                db.prepare_cached(sql)?.execute(params![key_of(db, id)?, Millis(Utc::now() - USES_KEPT)])?;
            }
            Ok(changed)
        })
    }

    /// Removes all that came from transcripts, from the file's free pages and its log too.
    pub(crate) fn forget_transcripts(&self) -> Result<(), StoreError> {
        self.write(|db| {
            db.execute_batch(
                "PRAGMA secure_delete = ON;
                 DELETE FROM client_uses WHERE kind = 'transcript';
                 DELETE FROM record_files WHERE kind = 'transcript';
                 DELETE FROM unclaimed_calls WHERE kind = 'transcript';
                 UPDATE client_uses SET repeated = 0 WHERE repeated;",
            )
        })?;
        self.read(|db| db.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |_| Ok(())))
    }
}

/// Whether it is new, or has changed.
fn add_use(db: &Connection, new: &NewUse) -> rusqlite::Result<bool> {
    let ClientUse { at, tool, outcome, state, finding } = &new.used;
    let (server, at) = (key_of(db, &new.server)?, at.timestamp_millis());
    // A log and a transcript share no id. A transcript is written last, so it has all its session's calls up to then.
    let same_call = params![server, new.session, at, SAME_CALL_MS];
    let repeated = new.kind == RecordKind::Log
        && *outcome != UseOutcome::Started
        && {
            let sql = "SELECT EXISTS (SELECT 1 FROM client_uses
                                  WHERE server = ?1 AND session = ?2 AND kind = 'transcript' AND repeated = 0 AND at >= ?3)
                       OR EXISTS (SELECT 1 FROM client_uses
                                  WHERE server = ?1 AND at BETWEEN ?3 AND ?3 + ?4 AND kind = 'transcript')";
            db.prepare_cached(sql)?.query_row(same_call, |row| row.get(0))?
        };
    if new.kind == RecordKind::Transcript {
        let sql = "UPDATE client_uses SET repeated = 1 WHERE outcome != 'started' AND key IN (
                       SELECT key FROM client_uses
                       WHERE server = ?1 AND session = ?2 AND kind = 'log' AND repeated = 0 AND at <= ?3
                       UNION ALL
                       SELECT key FROM client_uses WHERE server = ?1 AND at BETWEEN ?3 - ?4 AND ?3 AND kind = 'log')";
        db.prepare_cached(sql)?.execute(same_call)?;
    }
    let sql = "INSERT INTO client_uses VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
               ON CONFLICT DO UPDATE SET outcome = excluded.outcome, state = excluded.state, finding = excluded.finding
               WHERE outcome != excluded.outcome";
    let rows = db.prepare_cached(sql)?.execute(params![
        new.key,
        server,
        Word(new.kind),
        new.session,
        new.session_began.map(Millis),
        at,
        Word(tool),
        Word(outcome),
        Word(state),
        finding.as_ref().map(Json),
        repeated,
    ])?;
    Ok(rows > 0)
}
