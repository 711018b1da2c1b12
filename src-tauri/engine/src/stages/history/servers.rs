//! What is kept about one server besides its probes: approval, the user's choices, and the count of calls.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use chrono::{DateTime, Local, NaiveDate, TimeDelta, Utc};
use rusqlite::{Connection, OptionalExtension, Row, params};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantNames};
use ts_rs::TS;

use super::columns::Json;
use super::{Store, StoreError};
use crate::model::redact::Redacted;
use crate::model::{CallStep, Cost, Effect, Finding, Layer, Light, Verdict};

const LONGEST_PROBE: TimeDelta = TimeDelta::minutes(15);

#[derive(Debug, Clone, Default)]
pub struct Record {
    pub approval: Option<Approval>,
    pub preferences: Preferences,
    pub schedule: ScheduleState,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Approval {
    pub fingerprint: String,
    /// Given in Trilight. Otherwise this is the launch that was first seen with the client's approval.
    pub here: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS, Display, EnumString, VariantNames)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Mode {
    Scheduled,
    /// Scheduled, but only while no copy is running.
    WhenIdle,
    Manual,
    Paused,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    /// `None` leaves it to Trilight.
    pub mode: Option<Mode>,
    /// What `mode` was before a pause.
    pub mode_before_pause: Option<Mode>,
    /// A digest of the entry that `mode` was chosen for, apart from its name.
    pub mode_chosen_for: Option<String>,
    /// Scheduled however long ago its project was used.
    pub pinned: bool,
    pub daily_call_cap: Option<u32>,
    /// The process name of the application that the server lives in.
    pub host_application: Option<String>,
    pub check: Option<SavedCheck>,
    /// The user said no to the window's offer of a call.
    pub proof_declined: bool,
}

/// The calls that the user chose or permitted.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SavedCheck {
    /// The fingerprint of the program that they were meant for.
    pub program: String,
    /// The launch that they were last seen with. Another registration of it shares them.
    pub launch: Option<String>,
    pub steps: Vec<CallStep>,
    /// When the user last saved the steps. Saving the same ones again confirms them.
    pub saved_at: Option<DateTime<Utc>>,
    /// The step is a guess that the user said yes to, and is still judged as a guess.
    pub guessed: bool,
    /// What each step's tool might do when the user agreed to it.
    pub effects: BTreeMap<String, Effect>,
    /// Of the steps, once a probe has shown it.
    pub cost: Option<Cost>,
    /// The costs that a recipe's call may have.
    pub allowed: Vec<Cost>,
    /// Those that a guess may have. They are apart because a yes in release 0.1.0 was for a recipe's call alone.
    pub allowed_guesses: BTreeSet<Cost>,
}

impl SavedCheck {
    pub fn is_empty(&self) -> bool {
        self.steps.is_empty() && self.allowed.is_empty() && self.allowed_guesses.is_empty()
    }

    pub fn allow_recipe(&mut self, cost: Cost) {
        if cost != Cost::Free && !self.allowed.contains(&cost) {
            self.allowed.push(cost);
            self.allowed.sort();
        }
    }
}

/// What the schedule must remember across a restart.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ScheduleState {
    /// The local day that `calls` counts.
    pub day: Option<NaiveDate>,
    pub calls: u32,
    /// When a call was last begun, and the fingerprint of that launch.
    pub called: Option<(DateTime<Utc>, String)>,
    pub last_call: Option<LastCall>,
    /// How many calls in a row met a rate limit or a quota.
    pub refusals: u32,
    /// The ids of the guesses that said nothing of the server, the latest first.
    pub dead_ends: Vec<String>,
    /// A probe has met the client's own copy.
    pub collided: bool,
    /// The fingerprint of a launch that stopped to wait for a sign-in in the browser.
    pub waited_for_browser: Option<String>,
    pub failing_since: Option<DateTime<Utc>>,
    /// Failed probes in a row.
    pub failures: u32,
    /// The user has been told of the present failure.
    pub notified: bool,
    /// The user has been told that its service refuses the key, or that the quota is spent.
    pub refusal_notified: bool,
    /// Since when every probe has been healthy, and the fingerprint of that launch.
    pub healthy: Option<(DateTime<Utc>, String)>,
    /// The server has changed since its latest result. A probe that begins after this moment clears it.
    pub void_before: Option<DateTime<Utc>>,
    /// Of the files that the latest probe ran.
    pub program_stamp: Option<String>,
}

/// What a user is notified of.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outage {
    Failing,
    Refused,
}

/// The third light, which stands until the next call.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct LastCall {
    pub fingerprint: String,
    pub light: Light,
    pub tool: Option<Redacted>,
    pub findings: Vec<Finding>,
}

impl LastCall {
    pub fn of(fingerprint: &str, verdict: &Verdict) -> Self {
        let findings = verdict.findings.iter().filter(|finding| finding.layer == Some(Layer::Call));
        Self {
            fingerprint: fingerprint.to_owned(),
            light: verdict.layers.call,
            tool: verdict.called.clone(),
            findings: findings.cloned().collect(),
        }
    }

    /// Makes this the third light of `verdict`.
    pub fn put_into(self, verdict: &mut Verdict) {
        verdict.findings.retain(|finding| finding.layer != Some(Layer::Call));
        verdict.findings.extend(self.findings);
        verdict.layers.call = self.light;
        verdict.called = self.tool;
    }
}

impl ScheduleState {
    pub fn told(&self) -> Option<Outage> {
        self.notified.then_some(Outage::Failing).or(self.refusal_notified.then_some(Outage::Refused))
    }

    pub fn set_told(&mut self, outage: Option<Outage>) {
        self.notified = outage == Some(Outage::Failing);
        self.refusal_notified = outage == Some(Outage::Refused);
    }

    /// Forgets what the probes before `moment` showed. The count of calls and what the user was told stay.
    pub fn void(&mut self, moment: DateTime<Utc>) {
        self.void_before = Some(moment);
        (self.failing_since, self.failures, self.healthy) = (None, 0, None);
        self.forget_call();
    }

    /// Whether a probe that began then is void. One that seems far older shows that the clock was set back.
    pub fn voids(&self, began: DateTime<Utc>) -> bool {
        self.void_before.is_some_and(|moment| began < moment && moment - began < LONGEST_PROBE)
    }

    /// The next probe makes the call, within the daily cap.
    pub fn forget_call(&mut self) {
        (self.last_call, self.called) = (None, None);
    }

    pub fn calls_on(&self, now: DateTime<Utc>) -> u32 {
        if self.day == Some(now.with_timezone(&Local).date_naive()) { self.calls } else { 0 }
    }

    pub fn count_call(&mut self, now: DateTime<Utc>, fingerprint: &str) {
        self.calls = self.calls_on(now) + 1;
        self.day = Some(now.with_timezone(&Local).date_naive());
        self.called = Some((now, fingerprint.to_owned()));
    }
}

const RECORD: &str = "SELECT id, approved_fingerprint, approved_here, preferences, ledger FROM servers";

fn record(row: &Row<'_>) -> rusqlite::Result<Record> {
    let here = row.get(2)?;
    let approval = row.get::<_, Option<String>>(1)?.map(|fingerprint| Approval { fingerprint, here });
    Ok(Record { approval, preferences: or_default(row, 3)?, schedule: or_default(row, 4)? })
}

fn or_default<T: DeserializeOwned + Default>(row: &Row<'_>, column: usize) -> rusqlite::Result<T> {
    Ok(row.get::<_, Option<Json<T>>>(column)?.map(|json| json.0).unwrap_or_default())
}

/// The row number of the server `id`, which is added if it is new.
pub(super) fn key_of(db: &Connection, id: &str) -> rusqlite::Result<i64> {
    let known = db.prepare_cached("SELECT key FROM servers WHERE id = ?")?.query_row([id], |row| row.get(0));
    known.optional()?.map_or_else(|| db.prepare_cached("INSERT INTO servers (id) VALUES (?)")?.insert([id]), Ok)
}

/// Changes the JSON in one column of a server's row.
pub(super) fn update<T, R>(
    db: &Connection,
    id: &str,
    column: &str,
    change: impl FnOnce(&mut T) -> R,
) -> rusqlite::Result<R>
where
    T: Serialize + DeserializeOwned + Default,
{
    let key = key_of(db, id)?;
    let mut select = db.prepare_cached(&format!("SELECT {column} FROM servers WHERE key = ?"))?;
    let mut value: T = select.query_row([key], |row| or_default(row, 0))?;
    let result = change(&mut value);
    db.prepare_cached(&format!("UPDATE servers SET {column} = ? WHERE key = ?"))?.execute(params![Json(value), key])?;
    Ok(result)
}

impl Store {
    /// By server id.
    pub fn records(&self) -> Result<HashMap<String, Record>, StoreError> {
        self.read(|db| db.prepare_cached(RECORD)?.query_map([], |row| Ok((row.get(0)?, record(row)?)))?.collect())
    }

    pub fn record(&self, id: &str) -> Result<Record, StoreError> {
        let found =
            self.read(|db| db.prepare_cached(&format!("{RECORD} WHERE id = ?"))?.query_row([id], record).optional());
        Ok(found?.unwrap_or_default())
    }

    pub(crate) fn set_approval(&self, id: &str, approval: &Approval) -> Result<(), StoreError> {
        let sql = "UPDATE servers SET approved_fingerprint = ?, approved_here = ? WHERE key = ?";
        self.write(|db| db.execute(sql, params![approval.fingerprint, approval.here, key_of(db, id)?]).map(drop))
    }

    /// Pins a client's approval to this launch, unless one is pinned already. Gives the fingerprint that is.
    pub(crate) fn pin_approval(&self, id: &str, fingerprint: &str) -> Result<String, StoreError> {
        let sql = "UPDATE servers SET approved_fingerprint = ifnull(approved_fingerprint, ?) WHERE key = ?
                   RETURNING approved_fingerprint";
        self.write(|db| db.query_row(sql, params![fingerprint, key_of(db, id)?], |row| row.get(0)))
    }

    pub fn update_preferences(&self, id: &str, mut change: impl FnMut(&mut Preferences)) -> Result<(), StoreError> {
        self.write(|db| update(db, id, "preferences", &mut change))
    }

    pub(crate) fn update_schedule<R>(
        &self,
        id: &str,
        mut change: impl FnMut(&mut ScheduleState) -> R,
    ) -> Result<R, StoreError> {
        self.write(|db| update(db, id, "ledger", &mut change))
    }
}
