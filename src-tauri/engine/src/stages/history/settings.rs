//! The user's choices that concern every server.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use chrono::{DateTime, TimeDelta, Utc};
use rusqlite::{Connection, OptionalExtension};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::columns::Json;
use super::{Store, StoreError};
use crate::model::i18n::Language;
use crate::model::machine::Machine;
use crate::model::{ClientId, Cost};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Settings {
    /// The user has seen what the app would run, and started monitoring.
    pub consented: bool,
    pub paused: bool,
    /// The clients' transcripts may be read for calls.
    pub transcripts: bool,
    pub notifications: bool,
    /// Whether the observer may be loaded into Node.js and Python servers.
    pub observer: bool,
    pub snoozed_until: Option<DateTime<Utc>>,
    pub probe_interval_s: u32,
    /// The user has chosen the probe interval, so it does not grow for a steady server.
    pub keeps_interval: bool,
    pub call_interval_s: u32,
    /// For each server, unless it has its own.
    pub daily_call_cap: u32,
    /// The costs that a recipe's call or a guess may have, for every server.
    pub allowed: BTreeSet<Cost>,
    /// `None` follows the system.
    pub language: Option<Language>,
    pub extra_files: Vec<ExtraFile>,
    pub projects: Vec<PathBuf>,
    /// Start-up limits for the clients whose own is unknown.
    pub limits_ms: BTreeMap<ClientId, u32>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct ExtraFile {
    /// Whose rules apply.
    pub client: ClientId,
    pub path: PathBuf,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            consented: false,
            paused: false,
            transcripts: false,
            notifications: true,
            observer: true,
            snoozed_until: None,
            probe_interval_s: Self::USUAL_PROBE_INTERVAL_S,
            keeps_interval: false,
            call_interval_s: 60 * 60,
            daily_call_cap: 24,
            allowed: BTreeSet::new(),
            language: None,
            extra_files: Vec::new(),
            projects: Vec::new(),
            limits_ms: BTreeMap::new(),
        }
    }
}

impl Settings {
    pub const USUAL_PROBE_INTERVAL_S: u32 = 15 * 60;
    /// The longest that a steady server's interval grows, on mains power.
    pub const LONGEST_PROBE_INTERVAL: TimeDelta = TimeDelta::hours(2);

    pub fn language_on(&self, machine: &Machine) -> Language {
        self.language.unwrap_or_else(|| Language::of(machine))
    }

    pub fn probe_interval(&self) -> TimeDelta {
        TimeDelta::seconds(self.probe_interval_s.max(1).into())
    }

    /// Release 0.1.0 kept only the number, so any but the usual one is the user's too.
    pub fn has_fixed_interval(&self) -> bool {
        self.keeps_interval || self.probe_interval_s != Self::USUAL_PROBE_INTERVAL_S
    }

    pub fn longest_probe_interval(&self) -> TimeDelta {
        if self.has_fixed_interval() { self.probe_interval() } else { Self::LONGEST_PROBE_INTERVAL }
    }

    pub fn is_snoozed(&self, now: DateTime<Utc>) -> bool {
        self.snoozed_until.is_some_and(|until| now < until)
    }

    pub fn call_interval(&self) -> TimeDelta {
        TimeDelta::seconds(self.call_interval_s.into())
    }

    /// The age at which a pass stops counting as one.
    pub fn shelf_life(&self) -> TimeDelta {
        TimeDelta::days(1).max(self.probe_interval().max(self.call_interval()) * 3)
    }
}

pub(super) fn load(db: &Connection) -> rusqlite::Result<Settings> {
    let stored =
        db.prepare_cached("SELECT value FROM settings WHERE name = 'general'")?.query_row([], |row| row.get(0));
    Ok(stored.optional()?.map(|Json(settings)| settings).unwrap_or_default())
}

impl Store {
    pub fn settings(&self) -> Result<Settings, StoreError> {
        self.read(load)
    }

    pub fn update_settings(&self, mut change: impl FnMut(&mut Settings)) -> Result<Settings, StoreError> {
        self.write(|db| {
            let mut settings = load(db)?;
            change(&mut settings);
            db.execute("REPLACE INTO settings VALUES ('general', ?)", [Json(&settings)])?;
            Ok(settings)
        })
    }
}
