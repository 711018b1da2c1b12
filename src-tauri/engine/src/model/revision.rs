//! The states that a server's entry has been in: enough to tell what changed, and no secret.

use std::collections::{BTreeMap, BTreeSet};

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use super::Finding;
use super::redact::Redacted;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Author {
    Other,
    Repair,
    Undo,
}

/// One state of an entry.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Revision {
    /// When it was first seen.
    pub at: DateTime<Utc>,
    pub digest: String,
    /// Of its launch, as probes are stored under.
    pub fingerprint: String,
    pub author: Author,
    pub snapshot: Snapshot,
    pub reverted: Option<Reversal>,
    /// Credentials that have lost their value, in this change or lately.
    pub blanked: Vec<Redacted>,
}

/// All that a survey needs to know of an entry that has not changed.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Head {
    pub digest: String,
    pub at: DateTime<Utc>,
    pub findings: Vec<Finding>,
    /// The digest that Trilight is about to write. Another of its processes may see the file first.
    pub announced: Option<(String, Author)>,
}

/// What a change took back.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Reversal {
    Repair,
    DirectLaunch,
    Edit,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Snapshot {
    /// By `command`, `args`, `env.NAME` and the like.
    pub fields: BTreeMap<String, Field>,
    /// The keyed digest of each credential that has a value, by its name alone, wherever it is written.
    pub credentials: BTreeMap<Redacted, String>,
    /// The package that a runner such as `npx` fetches.
    pub package: Option<Redacted>,
    /// The keyed digests of the parts of that package's name.
    pub package_parts: BTreeSet<String>,
    /// The same of the paths in the command line, which show a package that is started from where it is installed.
    pub path_parts: BTreeSet<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Field {
    /// `None` for a value that is kept as its length only.
    pub shown: Option<Redacted>,
    pub length: usize,
    pub digest: String,
}

impl Snapshot {
    pub fn agrees_on(&self, other: &Self, field: &str) -> bool {
        let digest = |snapshot: &'_ Self| snapshot.fields.get(field).map(|field| field.digest.clone());
        digest(self) == digest(other)
    }

    pub fn differences<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'a str> {
        let names: BTreeSet<_> = self.fields.keys().chain(other.fields.keys()).map(String::as_str).collect();
        names.into_iter().filter(|name| !self.agrees_on(other, name))
    }
}
