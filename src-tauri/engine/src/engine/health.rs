//! The one state of the whole machine: the present entries, and the evidence that still applies to them.
//! The header, the tray, notifications, metrics and the schedule all read it.

use std::collections::HashMap;
use std::sync::Arc;

use chrono::{DateTime, Utc};

use super::{Attention, Engine, Status, Survey, SurveyedFile};
use crate::stages::history::{Record, Settings};

pub struct Health {
    pub at: DateTime<Utc>,
    pub survey: Arc<Survey>,
    pub settings: Settings,
    /// One for each server of the survey.
    pub statuses: Vec<Status>,
    records: HashMap<String, Record>,
}

impl Engine {
    /// Blocks.
    pub fn health(&self, survey: &Arc<Survey>, now: DateTime<Utc>) -> Health {
        let settings = self.settings();
        let statuses = survey.servers.iter().map(|server| self.status_at(server, &settings, now)).collect();
        let records = self.store.records().unwrap_or_else(|fault| {
            tracing::warn!(%fault, "the servers' records cannot be read");
            HashMap::new()
        });
        Health { at: now, survey: survey.clone(), settings, statuses, records }
    }
}

impl Health {
    /// As it is now, which may be later than the survey.
    pub fn record<'a>(&'a self, status: &'a Status) -> &'a Record {
        self.records.get(&status.server.id).unwrap_or(&status.server.record)
    }

    /// The servers that count in the header and the tray.
    pub fn watched(&self) -> impl Iterator<Item = &Status> {
        self.statuses.iter().filter(|status| status.server.is_watched())
    }

    pub fn broken_files(&self) -> Vec<&SurveyedFile> {
        self.survey.broken_files()
    }

    pub fn worst(&self) -> Attention {
        if !self.broken_files().is_empty() {
            return Attention::Broken;
        }
        self.watched().map(Status::attention).min().unwrap_or(Attention::Off)
    }
}
