//! Notices when a server's tools change under the same entry, and says so until the user accepts them.

use serde_json::Value;

use super::{Engine, Server, tool_set};
use crate::model::cause::{Count, ToolCounts, ToolsChanged};
use crate::model::redact::Redactor;
use crate::model::{Evidence, Finding, Harm, KnownTools, Layer, PendingTools, RawFinding, ToolChange, ToolSet};
use crate::stages::history::StoreError;

const MOST_NAMED: usize = 20;

impl Engine {
    /// Those of the server's present launch.
    pub fn known_tools(&self, server: &Server) -> Option<KnownTools> {
        self.known_tools_by_id(&server.id).filter(|known| known.fingerprint == server.fingerprint)
    }

    /// Of whichever launch was last probed.
    pub fn known_tools_by_id(&self, id: &str) -> Option<KnownTools> {
        self.store.known_tools(id).inspect_err(|fault| tracing::warn!(%fault, "cannot read the known tools")).ok()?
    }

    /// Covers the list with this digest, and no later one.
    pub fn accept_tools(&self, server: &Server, digest: &str) -> Result<(), StoreError> {
        self.store.accept_tools(&server.id, digest)
    }

    /// Remembers what a probe listed, and gives the finding while that differs. A probe that listed nothing leaves an
    /// earlier change standing.
    pub(super) fn review_tools(&self, server: &Server, evidence: &Evidence, redactor: &Redactor) -> Option<Finding> {
        let mut known = self.known_tools(server);
        if let Some(Ok(listing)) = &evidence.listing
            && self.is_news(known.as_ref(), &listing.tools)
        {
            let listed = tool_set::take(&listing.tools, self.store.key(), redactor);
            let updated = self.store.update_known_tools(&server.id, |old| advance(old, server, &listed, evidence));
            known = updated.inspect_err(|fault| tracing::warn!(%fault, "the tools were not remembered")).ok();
        }
        Some(redactor.finding(&finding(&known?.changes())?))
    }

    fn is_news(&self, known: Option<&KnownTools>, tools: &[Value]) -> bool {
        // A server that begins with no tools is broken for now, and its recovery is no change.
        let Some(known) = known else { return !tools.is_empty() };
        let last_listed = known.pending.as_ref().map_or(&known.accepted, |pending| &pending.listed);
        last_listed.digest != tool_set::digest(tools, self.store.key())
    }
}

fn advance(known: Option<KnownTools>, server: &Server, listed: &ToolSet, evidence: &Evidence) -> KnownTools {
    let Some(mut known) = known.filter(|known| known.fingerprint == server.fingerprint) else {
        return KnownTools { fingerprint: server.fingerprint.clone(), accepted: listed.clone(), pending: None };
    };
    let since = known.pending.take().map_or(evidence.at, |pending| pending.since);
    if listed.digest != known.accepted.digest {
        known.pending = Some(PendingTools { since, listed: listed.clone() });
    }
    known
}

/// `changes` have the harmful ones first.
fn finding(changes: &[ToolChange<'_>]) -> Option<RawFinding> {
    let count = |is_kind: fn(&&ToolChange<'_>) -> bool| Count(changes.iter().filter(is_kind).count());
    let counts = ToolCounts {
        added: count(|change| matches!(change, ToolChange::Added(_))),
        removed: count(|change| matches!(change, ToolChange::Removed(_))),
        altered: count(|change| matches!(change, ToolChange::Altered { .. })),
    };
    let first = changes.first()?;
    let tool = first.name().to_string();
    let finding = match first.harm() {
        None => RawFinding::note(ToolsChanged::Plain(counts)),
        Some(Harm::Gone) => RawFinding::warning(ToolsChanged::Gone { tool, counts }),
        Some(Harm::NoLongerReadOnly) => RawFinding::warning(ToolsChanged::Writes { tool, counts }),
        Some(Harm::Demands(argument)) => {
            RawFinding::warning(ToolsChanged::Demands { tool, argument: argument.to_string(), counts })
        }
    };
    let lines: Vec<_> = changes.iter().take(MOST_NAMED).map(|change| line(*change)).collect();
    Some(finding.layer(Layer::Tools).evidence(lines.join("\n")))
}

/// In the marks of a diff and the protocol's own keys, which read the same in any language.
fn line(change: ToolChange<'_>) -> String {
    match change {
        ToolChange::Removed(tool) => format!("- {}", tool.name),
        ToolChange::Added(tool) => format!("+ {}", tool.name),
        ToolChange::Altered { after, .. } => {
            let parts: Vec<_> = change.altered_parts().iter().map(ToString::to_string).collect();
            format!("~ {} ({})", after.name, parts.join(", "))
        }
    }
}
