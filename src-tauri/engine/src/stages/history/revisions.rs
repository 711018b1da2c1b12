//! The states that each server's entry has been in.

use std::collections::HashMap;

use chrono::{DateTime, Utc};
use rusqlite::{Connection, OptionalExtension, params};

use super::columns::{Json, Millis};
use super::servers::key_of;
use super::{Store, StoreError};
use crate::model::{Head, Revision};

/// For each server.
const MOST_REVISIONS: u32 = 100;

fn revisions(db: &Connection, id: &str) -> rusqlite::Result<Vec<Revision>> {
    let sql = "SELECT revision FROM revisions JOIN servers ON key = server WHERE id = ? ORDER BY revisions.rowid";
    db.prepare_cached(sql)?.query_map([id], |row| Ok(row.get::<_, Json<_>>(0)?.0))?.collect()
}

impl Store {
    /// By server id.
    pub(crate) fn heads(&self) -> Result<HashMap<String, Head>, StoreError> {
        let sql = "SELECT id, head FROM heads JOIN servers ON key = server";
        self.read(|db| {
            db.prepare_cached(sql)?.query_map([], |row| Ok((row.get(0)?, row.get::<_, Json<_>>(1)?.0)))?.collect()
        })
    }

    /// Oldest first.
    pub(crate) fn revisions(&self, id: &str) -> Result<Vec<Revision>, StoreError> {
        self.read(|db| revisions(db, id))
    }

    /// In one transaction, lets `change` alter each server's head and add a revision to its past ones.
    /// It is given the server's index in `ids`.
    pub(crate) fn revise(
        &self,
        ids: &[&str],
        mut change: impl FnMut(usize, &mut Head, Vec<Revision>) -> Option<Revision>,
    ) -> Result<(), StoreError> {
        self.write(|db| {
            for (index, id) in ids.iter().enumerate() {
                let key = key_of(db, id)?;
                let stored =
                    db.prepare_cached("SELECT head FROM heads WHERE server = ?")?.query_row([key], |row| row.get(0));
                let mut head = stored.optional()?.map(|Json(head)| head).unwrap_or_default();
                if let Some(revision) = change(index, &mut head, revisions(db, id)?) {
                    db.prepare_cached("INSERT INTO revisions VALUES (?, ?)")?.execute(params![key, Json(revision)])?;
                    let surplus = "SELECT rowid FROM revisions WHERE server = ? ORDER BY rowid DESC LIMIT -1 OFFSET ?";
                    db.prepare_cached(&format!("DELETE FROM revisions WHERE rowid IN ({surplus})"))?
                        .execute(params![key, MOST_REVISIONS])?;
                }
                db.prepare_cached("REPLACE INTO heads VALUES (?, ?)")?.execute(params![key, Json(&head)])?;
            }
            Ok(())
        })
    }

    /// The time and the launch's fingerprint of the latest probe in which the tools were listed and no call failed.
    pub(crate) fn last_worked(&self, id: &str) -> Result<Option<(DateTime<Utc>, String)>, StoreError> {
        let sql = "SELECT at, fingerprint FROM probes JOIN servers ON key = server
                   WHERE id = ? AND launch != 'fail' AND tools IN ('pass', 'warn') AND call != 'fail'
                   ORDER BY probes.rowid DESC LIMIT 1";
        self.read(|db| db.query_row(sql, [id], |row| Ok((row.get::<_, Millis>(0)?.0, row.get(1)?))).optional())
    }
}
