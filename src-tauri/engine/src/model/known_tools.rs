//! The tools that a server is known to have, and how its present ones differ.
//!
//! Tools are compared by keyed digests of what the server sent. The redacted texts beside them are only shown.

use std::collections::BTreeMap;

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use strum::{Display, VariantArray};

use super::redact::Redacted;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct KnownTools {
    /// Of the launch that they belong to. An edit of the entry may change the tools on purpose.
    pub fingerprint: String,
    /// The first that were seen, or the last that the user accepted.
    pub accepted: ToolSet,
    /// What the server last listed, while that differs.
    pub pending: Option<PendingTools>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PendingTools {
    /// When a probe first saw a difference.
    pub since: DateTime<Utc>,
    pub listed: ToolSet,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ToolSet {
    pub digest: String,
    /// By the digest of the name.
    pub tools: BTreeMap<String, KnownTool>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct KnownTool {
    pub name: Redacted,
    pub read_only: bool,
    /// The arguments that a call must have, by their digests.
    pub required: BTreeMap<String, Redacted>,
    pub parts: BTreeMap<ToolPart, PartText>,
}

/// Spelled as the protocol's keys are.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Display, VariantArray)]
#[serde(rename_all = "camelCase")]
#[strum(serialize_all = "camelCase")]
pub enum ToolPart {
    Title,
    Description,
    InputSchema,
    OutputSchema,
    Annotations,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PartText {
    pub digest: String,
    /// `None` where the list is too large to keep whole.
    pub shown: Option<Redacted>,
}

#[derive(Debug, Clone, Copy)]
pub enum ToolChange<'a> {
    Removed(&'a KnownTool),
    Added(&'a KnownTool),
    Altered { before: &'a KnownTool, after: &'a KnownTool },
}

/// How a change can break or endanger the user, the surest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Harm<'a> {
    Gone,
    NoLongerReadOnly,
    Demands(&'a Redacted),
}

impl KnownTools {
    /// The harmful ones first, and then by name.
    pub fn changes(&self) -> Vec<ToolChange<'_>> {
        let Some(pending) = &self.pending else { return Vec::new() };
        let (known, listed) = (&self.accepted.tools, &pending.listed.tools);
        let mut changes = Vec::new();
        for (key, before) in known {
            match listed.get(key) {
                None => changes.push(ToolChange::Removed(before)),
                Some(after) => changes.push(ToolChange::Altered { before, after }),
            }
        }
        changes
            .extend(listed.iter().filter(|(key, _)| !known.contains_key(*key)).map(|(_, new)| ToolChange::Added(new)));
        changes.retain(|change| !matches!(change, ToolChange::Altered { .. }) || !change.altered_parts().is_empty());
        changes.sort_by_cached_key(|change| (change.harm().is_none(), change.harm(), change.name()));
        changes
    }
}

impl<'a> ToolChange<'a> {
    pub fn name(self) -> &'a Redacted {
        let (Self::Removed(tool) | Self::Added(tool) | Self::Altered { after: tool, .. }) = self;
        &tool.name
    }

    pub fn altered_parts(self) -> Vec<ToolPart> {
        let Self::Altered { before, after } = self else { return Vec::new() };
        let differs = |part: &ToolPart| {
            let [old, new] = [before, after].map(|tool| tool.parts.get(part).map(|text| &text.digest));
            old != new
        };
        ToolPart::VARIANTS.iter().copied().filter(differs).collect()
    }

    pub fn harm(self) -> Option<Harm<'a>> {
        match self {
            Self::Removed(_) => Some(Harm::Gone),
            Self::Added(_) => None,
            Self::Altered { before, after } if before.read_only && !after.read_only => Some(Harm::NoLongerReadOnly),
            Self::Altered { before, after } => {
                let (_, argument) = after.required.iter().find(|(key, _)| !before.required.contains_key(*key))?;
                Some(Harm::Demands(argument))
            }
        }
    }
}
