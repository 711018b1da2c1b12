//! A registration's history in words, for the window and the bundle.

use std::sync::Arc;

use chrono::{DateTime, Utc};
use schemars::JsonSchema;
use serde::Serialize;
use ts_rs::TS;

use crate::engine::{Attention, Engine, Server};
use crate::model::i18n::Language;
use crate::model::{Field, Reversal, Revision, Snapshot};

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct ConfigHistory {
    /// For a broken server whose entry is no longer the one that last worked.
    pub since_it_worked: Option<Change>,
    /// Newest first.
    pub changes: Vec<Change>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Change {
    pub at: DateTime<Utc>,
    pub summary: String,
    pub differences: Vec<Difference>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS, JsonSchema)]
pub struct Difference {
    pub field: String,
    pub before: Option<String>,
    pub after: Option<String>,
}

impl ConfigHistory {
    pub(crate) fn of(engine: &Engine, server: &Arc<Server>) -> Self {
        let language = engine.language();
        let revisions = engine.revisions(&server.id);
        let change = |(index, revision): (usize, &Revision)| {
            let before = index.checked_sub(1).map(|earlier| &revisions[earlier].snapshot);
            let id = match (before, revision.reverted) {
                (None, _) => "change-first".to_owned(),
                (_, Some(Reversal::Repair | Reversal::DirectLaunch)) => "change-reverted".to_owned(),
                _ => format!("change-by-{}", revision.author),
            };
            let differences = before.map(|before| differences(before, &revision.snapshot, language));
            Change { at: revision.at, summary: language.text(&id), differences: differences.unwrap_or_default() }
        };
        let since_it_worked = || {
            let (at, fingerprint) = engine.last_worked(&server.id)?;
            let mut alike = revisions.iter().filter(|revision| revision.fingerprint == fingerprint);
            // A repair is probed before it is written.
            let worked = alike.clone().rfind(|revision| revision.at <= at).or(alike.next())?;
            let differences = differences(&worked.snapshot, &revisions.last()?.snapshot, language);
            (!differences.is_empty()).then(|| Change {
                at,
                summary: language.text("change-since-it-worked"),
                differences,
            })
        };
        Self {
            since_it_worked: (engine.status(server).attention() == Attention::Broken).then(since_it_worked).flatten(),
            changes: revisions.iter().enumerate().rev().map(change).collect(),
        }
    }
}

pub(super) fn describe(field: &Field, language: Language) -> String {
    match &field.shown {
        Some(text) => text.to_string(),
        None => language.format("value-length", &[("length", &field.length)]),
    }
}

fn differences(before: &Snapshot, after: &Snapshot, language: Language) -> Vec<Difference> {
    let difference = |name: &str| {
        let [before, after] =
            [before, after].map(|snapshot| snapshot.fields.get(name).map(|field| describe(field, language)));
        let looks_the_same = before == after;
        let after = after
            .map(|value| if looks_the_same { language.format("value-another", &[("value", &value)]) } else { value });
        Difference { field: name.to_owned(), before, after }
    };
    before.differences(after).map(difference).collect()
}
