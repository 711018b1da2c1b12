//! What the stored uses of a server add up to.

use chrono::{DateTime, TimeDelta, Utc};
use rusqlite::{OptionalExtension, Row, params};
use schemars::JsonSchema;
use serde::Serialize;
use ts_rs::TS;

use super::columns::{Json, Millis, Word};
use super::{Store, StoreError};
use crate::model::ClientUse;
use crate::model::redact::Redacted;

/// Calls that reached a server from its client.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS, JsonSchema)]
pub struct CallCount {
    pub calls: u32,
    /// Those that gave the user no result.
    pub failed: u32,
    pub last_at: DateTime<Utc>,
}

impl CallCount {
    pub(crate) fn plus(self, other: Self) -> Self {
        let last_at = self.last_at.max(other.last_at);
        Self { calls: self.calls + other.calls, failed: self.failed + other.failed, last_at }
    }
}

const OF_SERVER: &str = "server = (SELECT key FROM servers WHERE id = ?1)";
const IS_CALL: &str = "outcome != 'started' AND NOT repeated";
/// A session that began before the time `?2` may still run the launch of then, until it is seen to start the server.
const LAUNCHED_SINCE: &str = "at >= ?2 AND (ifnull(session_began, at) >= ?2 OR EXISTS (
    SELECT 1 FROM client_uses start INDEXED BY client_starts
    WHERE start.outcome = 'started' AND start.server = client_uses.server AND start.session = client_uses.session
      AND start.at BETWEEN ?2 AND client_uses.at))";
const COUNT: &str = "count(*), sum(outcome != 'answered'), max(at)";
const USE: &str = "at, tool, outcome, state, finding";

fn count(row: &Row<'_>) -> rusqlite::Result<CallCount> {
    Ok(CallCount { calls: row.get(0)?, failed: row.get(1)?, last_at: row.get::<_, Millis>(2)?.0 })
}

fn client_use(row: &Row<'_>) -> rusqlite::Result<ClientUse> {
    Ok(ClientUse {
        at: row.get::<_, Millis>(0)?.0,
        tool: row.get::<_, Word<_>>(1)?.0,
        outcome: row.get::<_, Word<_>>(2)?.0,
        state: row.get::<_, Word<_>>(3)?.0,
        finding: row.get::<_, Option<Json<_>>>(4)?.map(|json| json.0),
    })
}

impl Store {
    /// The time of the oldest start or call that is kept.
    pub(crate) fn first_use(&self, id: &str) -> Result<Option<DateTime<Utc>>, StoreError> {
        let sql = format!("SELECT min(at) FROM client_uses WHERE {OF_SERVER}");
        let first: Option<Millis> = self.read(|db| db.prepare_cached(&sql)?.query_row([id], |row| row.get(0)))?;
        Ok(first.map(|millis| millis.0))
    }

    pub(crate) fn last_client_start(
        &self,
        id: &str,
        since: DateTime<Utc>,
    ) -> Result<Option<DateTime<Utc>>, StoreError> {
        let sql = format!(
            "SELECT max(at) FROM client_uses INDEXED BY client_starts WHERE {OF_SERVER} AND outcome = 'started' AND at >= ?2"
        );
        let last: Option<Millis> =
            self.read(|db| db.prepare_cached(&sql)?.query_row(params![id, Millis(since)], |row| row.get(0)))?;
        Ok(last.map(|millis| millis.0))
    }

    /// The time of the last probe in which a layer failed.
    pub(crate) fn last_failed_probe(&self, id: &str) -> Result<Option<DateTime<Utc>>, StoreError> {
        let sql = format!(
            "SELECT iif('fail' IN (launch, tools), at, ifnull(call_at, at)) FROM probes
             WHERE {OF_SERVER} AND 'fail' IN (launch, tools, call) ORDER BY at DESC LIMIT 1"
        );
        let last = self.read(|db| db.prepare_cached(&sql)?.query_row([id], |row| row.get(0)).optional())?;
        Ok(last.map(|Millis(at)| at))
    }

    /// Of the calls to a server that was launched at or after `since`.
    pub(crate) fn call_count(&self, id: &str, since: DateTime<Utc>) -> Result<Option<CallCount>, StoreError> {
        let sql = format!(
            "SELECT {COUNT} FROM client_uses WHERE {OF_SERVER} AND {IS_CALL} AND {LAUNCHED_SINCE} HAVING count(*) > 0"
        );
        self.read(|db| db.prepare_cached(&sql)?.query_map(params![id, Millis(since)], count)?.next().transpose())
    }

    /// The last of those calls, newest first.
    pub(crate) fn last_calls(&self, id: &str, since: DateTime<Utc>, most: u32) -> Result<Vec<ClientUse>, StoreError> {
        let sql = format!(
            "SELECT {USE} FROM client_uses WHERE {OF_SERVER} AND {IS_CALL} AND {LAUNCHED_SINCE} ORDER BY at DESC LIMIT ?3"
        );
        self.read(|db| db.prepare_cached(&sql)?.query_map(params![id, Millis(since), most], client_use)?.collect())
    }

    /// The last call that failed in each way, newest first.
    pub(crate) fn last_failures(&self, id: &str, most: u32) -> Result<Vec<ClientUse>, StoreError> {
        let sql = format!(
            "SELECT max(at) AS last, tool, outcome, state, finding FROM client_uses
             WHERE {OF_SERVER} AND outcome = 'failed' AND NOT repeated GROUP BY tool, finding ORDER BY last DESC LIMIT ?2"
        );
        self.read(|db| db.prepare_cached(&sql)?.query_map(params![id, most], client_use)?.collect())
    }

    /// Whatever the launch was at the time.
    pub(crate) fn calls_by_tool(
        &self,
        id: &str,
        since: DateTime<Utc>,
    ) -> Result<Vec<(Redacted, CallCount)>, StoreError> {
        let sql =
            format!("SELECT {COUNT}, tool FROM client_uses WHERE {OF_SERVER} AND {IS_CALL} AND at >= ?2 GROUP BY tool");
        let of_tool = |row: &Row<'_>| Ok((row.get::<_, Word<_>>(3)?.0, count(row)?));
        self.read(|db| db.prepare_cached(&sql)?.query_map(params![id, Millis(since)], of_tool)?.collect())
    }

    /// For each stretch of `step` after `from` that has calls, oldest first.
    pub(crate) fn calls_by_time(
        &self,
        id: &str,
        from: DateTime<Utc>,
        step: TimeDelta,
    ) -> Result<Vec<CallCount>, StoreError> {
        let sql = format!(
            "SELECT {COUNT} FROM client_uses WHERE {OF_SERVER} AND {IS_CALL} AND at >= ?2 GROUP BY (at - ?2) / ?3 ORDER BY 3"
        );
        let step = step.num_milliseconds().max(1);
        self.read(|db| db.prepare_cached(&sql)?.query_map(params![id, Millis(from), step], count)?.collect())
    }
}
