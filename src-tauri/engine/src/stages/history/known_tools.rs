//! The tools that each server is known to have.

use rusqlite::{Connection, OptionalExtension, params};

use super::columns::Json;
use super::servers::key_of;
use super::{Store, StoreError};
use crate::model::{Code, Finding, KnownTools};

fn read(db: &Connection, id: &str) -> rusqlite::Result<Option<KnownTools>> {
    let sql = "SELECT known FROM known_tools JOIN servers ON key = server WHERE id = ?";
    db.prepare_cached(sql)?.query_row([id], |row| Ok(row.get::<_, Json<_>>(0)?.0)).optional()
}

fn write(db: &Connection, id: &str, known: &KnownTools) -> rusqlite::Result<()> {
    db.prepare_cached("REPLACE INTO known_tools VALUES (?, ?)")?.execute(params![key_of(db, id)?, Json(known)])?;
    Ok(())
}

/// Takes the finding out of the latest probe, which is the server's present state. Earlier ones keep it.
fn withdraw_finding(db: &Connection, id: &str) -> rusqlite::Result<()> {
    let sql = "SELECT rowid, findings FROM probes WHERE rowid = (SELECT max(rowid) FROM probes WHERE server = ?)";
    let latest: Option<(i64, Json<Vec<Finding>>)> =
        db.query_row(sql, [key_of(db, id)?], |row| Ok((row.get(0)?, row.get(1)?))).optional()?;
    let Some((row, Json(mut findings))) = latest else { return Ok(()) };
    findings.retain(|finding| finding.code != Code::ToolsChanged);
    db.execute("UPDATE probes SET findings = ? WHERE rowid = ?", params![Json(findings), row])?;
    Ok(())
}

impl Store {
    pub fn known_tools(&self, id: &str) -> Result<Option<KnownTools>, StoreError> {
        self.read(|db| read(db, id))
    }

    /// Replaces them in one transaction, so that an acceptance in another process is not lost. Gives the new ones.
    pub fn update_known_tools(
        &self,
        id: &str,
        change: impl Fn(Option<KnownTools>) -> KnownTools,
    ) -> Result<KnownTools, StoreError> {
        self.write(|db| {
            let known = change(read(db, id)?);
            write(db, id, &known)?;
            Ok(known)
        })
    }

    /// Makes the pending tools the known ones, unless they are no longer those with this digest.
    pub fn accept_tools(&self, id: &str, digest: &str) -> Result<(), StoreError> {
        self.write(|db| {
            let Some(mut known) = read(db, id)? else { return Ok(()) };
            let Some(seen) = known.pending.take_if(|pending| pending.listed.digest == digest) else { return Ok(()) };
            known.accepted = seen.listed;
            write(db, id, &known)?;
            withdraw_finding(db, id)
        })
    }
}
