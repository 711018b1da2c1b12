//! Keeps the file bounded: old probes become one row a day, and old days go.
//!
//! A row is old only when the clock says so and enough later days have rows too. So a clock that is wrong, by however
//! much, ages the history by no more than the days on which it was used.

use chrono::{DateTime, TimeDelta, Utc};
use rusqlite::{OptionalExtension, Row, Transaction, params};
use serde::Serialize;

use super::columns::Millis;
use super::{Store, StoreError};
use crate::model::Layers;

pub(super) const PROBES_KEPT: TimeDelta = TimeDelta::days(31);
/// For each server. Only a very short interval gets this far within the time above.
pub(super) const MOST_PROBES: u32 = 5000;
const DAYS_KEPT: TimeDelta = TimeDelta::days(400);
const TIDY_EVERY: TimeDelta = TimeDelta::hours(1);

/// One UTC day of a server's probes, once they are past their retention.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Day {
    pub at: DateTime<Utc>,
    pub probes: u32,
    pub failures: Layers<u32>,
    pub mean_handshake_ms: Option<u32>,
    pub max_handshake_ms: Option<u32>,
}

fn day(row: &Row<'_>) -> rusqlite::Result<Day> {
    let mean_handshake_ms: Option<u32> = row.get(5)?;
    Ok(Day {
        at: row.get::<_, Millis>(0)?.0,
        probes: row.get(1)?,
        failures: Layers { launch: row.get(2)?, tools: row.get(3)?, call: row.get(4)? },
        mean_handshake_ms,
        max_handshake_ms: mean_handshake_ms.and(row.get(6)?),
    })
}

impl Store {
    /// Oldest first.
    pub fn days(&self, id: &str) -> Result<Vec<Day>, StoreError> {
        let sql = "SELECT at, probes, launch_failures, tools_failures, call_failures,
                          handshake_total_ms / nullif(handshakes, 0), handshake_max_ms
                   FROM days WHERE server = (SELECT key FROM servers WHERE id = ?) ORDER BY at";
        self.read(|db| db.prepare_cached(sql)?.query_map([id], day)?.collect())
    }

    /// Applies the retention, unless some process has done so within the hour.
    pub fn tidy(&self, now: DateTime<Utc>) -> Result<(), StoreError> {
        let sql = "SELECT CAST(value AS INTEGER) FROM settings WHERE name = 'tidied'";
        let last = self.read(|db| db.query_row(sql, [], |row| row.get(0)).optional())?;
        if last.is_some_and(|Millis(last)| (now - last).abs() < TIDY_EVERY) {
            return Ok(());
        }
        self.write(|db| {
            let servers: Vec<i64> =
                db.prepare("SELECT key FROM servers")?.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?;
            let old_probes = old_before(db, "probes", PROBES_KEPT, now)?;
            servers.into_iter().try_for_each(|server| roll_up(db, server, old_probes))?;
            db.execute("DELETE FROM days WHERE at < ?", [Millis(old_before(db, "days", DAYS_KEPT, now)?)])?;
            db.execute(
                "DELETE FROM details WHERE NOT EXISTS (SELECT 1 FROM probes WHERE server = details.server)",
                [],
            )?;
            db.execute("REPLACE INTO settings VALUES ('tidied', ?)", [Millis(now)])?;
            // Each step of this statement frees one page.
            db.prepare("PRAGMA incremental_vacuum")?.query_map([], |_| Ok(()))?.collect()
        })
    }
}

/// The time before which the rows of `table` are old.
fn old_before(
    db: &Transaction<'_>,
    table: &str,
    kept: TimeDelta,
    now: DateTime<Utc>,
) -> rusqlite::Result<DateTime<Utc>> {
    let sql =
        format!("SELECT DISTINCT at / 86400000 * 86400000 AS day FROM {table} ORDER BY day DESC LIMIT 1 OFFSET ?");
    let first_day_kept = db.query_row(&sql, [kept.num_days() - 1], |row| row.get::<_, Millis>(0)).optional()?;
    Ok(first_day_kept.map_or(DateTime::UNIX_EPOCH, |Millis(day)| day.min(now - kept)))
}

fn roll_up(db: &Transaction<'_>, server: i64, old_before: DateTime<Utc>) -> rusqlite::Result<()> {
    let mut first_too_many =
        db.prepare_cached("SELECT at FROM probes WHERE server = ? ORDER BY at DESC LIMIT 1 OFFSET ?")?;
    let too_many = first_too_many.query_row(params![server, MOST_PROBES], |row| row.get::<_, Millis>(0)).optional()?;
    let until = Millis(too_many.map(|millis| millis.0).unwrap_or_default().max(old_before));
    db.prepare_cached(
        "INSERT INTO days
         SELECT server, at / 86400000 * 86400000 AS day, count(*), sum(launch = 'fail'), sum(tools = 'fail'),
                sum(call = 'fail'), count(handshake_ms), ifnull(sum(handshake_ms), 0), ifnull(max(handshake_ms), 0)
         FROM probes WHERE server = ? AND at <= ? GROUP BY day
         ON CONFLICT DO UPDATE SET
             probes = probes + excluded.probes,
             launch_failures = launch_failures + excluded.launch_failures,
             tools_failures = tools_failures + excluded.tools_failures,
             call_failures = call_failures + excluded.call_failures,
             handshakes = handshakes + excluded.handshakes,
             handshake_total_ms = handshake_total_ms + excluded.handshake_total_ms,
             handshake_max_ms = max(handshake_max_ms, excluded.handshake_max_ms)",
    )?
    .execute(params![server, until])?;
    db.prepare_cached("DELETE FROM probes WHERE server = ? AND at <= ?")?.execute(params![server, until]).map(drop)
}
