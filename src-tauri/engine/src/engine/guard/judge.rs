//! Decides whether a change of an entry undid something or lost a credential.

use chrono::{DateTime, TimeDelta, Utc};

use super::snapshot::Snapshot;
use super::{Author, Revision};
use crate::model::redact::Redacted;
use crate::model::{Code, RawFinding};

/// How far back repeats are counted.
const MEMORY: TimeDelta = TimeDelta::days(30);

/// Fills in what `new` undid or blanked. `past` is oldest first.
pub(super) fn judge(past: &[Revision], new: &mut Revision) {
    let Some(last) = past.last() else { return };
    let lost = |name: &&Redacted| !new.snapshot.credentials.contains_key(*name);
    let still_blank = last.blanked.iter().filter(lost).filter(|_| new.at - last.at < super::WARNS_FOR);
    let mut blanked: Vec<_> = still_blank.cloned().collect();
    if new.author == Author::Other {
        // A new transport brings its own way of signing in, and a renamed key is not lost.
        let renamed = |digest: &String| new.snapshot.credentials.values().any(|kept| kept == digest);
        let gone = last.snapshot.credentials.iter().filter(|(name, digest)| lost(name) && !renamed(digest));
        blanked
            .extend(gone.filter(|_| last.snapshot.agrees_on(&new.snapshot, "transport")).map(|(name, _)| name.clone()));
        new.reverted = reversal(past, last, new);
    }
    new.blanked = blanked;
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Reversal {
    Repair,
    DirectLaunch,
    Edit,
}

fn reversal(past: &[Revision], last: &Revision, new: &Revision) -> Option<Reversal> {
    let undoes = |before: &Snapshot, repaired: &Snapshot| {
        let mut mended = before.differences(repaired).peekable();
        mended.peek().is_some()
            && mended.all(|name| new.snapshot.agrees_on(before, name) && last.snapshot.agrees_on(repaired, name))
    };
    if past.windows(2).any(|pair| pair[1].author == Author::Repair && undoes(&pair[0].snapshot, &pair[1].snapshot)) {
        return Some(Reversal::Repair);
    }
    if let (Some(package), None) = (&new.snapshot.package, &last.snapshot.package) {
        let was_fetched = past.iter().any(|earlier| earlier.snapshot.package.as_ref() == Some(package));
        if last.snapshot.fields.contains_key("command")
            && (was_fetched || last.snapshot.launch_mentions(package.as_str()))
        {
            return Some(Reversal::DirectLaunch);
        }
    }
    past.iter().rev().nth(1).filter(|before| before.digest == new.digest).map(|_| Reversal::Edit)
}

/// What stands against the newest of `revisions`.
pub(super) fn findings(revisions: &[Revision], now: DateTime<Utc>) -> Vec<RawFinding> {
    let Some(newest) = revisions.last() else { return Vec::new() };
    let changes = || revisions.windows(2).filter(|pair| now - pair[1].at < MEMORY);
    let mut findings = Vec::new();
    if let Some(reversal) = newest.reverted {
        let count = changes().filter(|pair| pair[1].reverted.is_some_and(|kind| kind != Reversal::Edit)).count();
        findings.push(match reversal {
            Reversal::Edit => RawFinding::note(Code::Reverted),
            _ if count > 1 => RawFinding::warning(Code::Reverted).variant("repeatedly").param("count", count),
            Reversal::Repair => RawFinding::warning(Code::Reverted).variant("repair"),
            Reversal::DirectLaunch => RawFinding::warning(Code::Reverted).variant("direct-launch"),
        });
    }
    for name in &newest.blanked {
        let count = changes().filter(|pair| pair[1].blanked.contains(name) && !pair[0].blanked.contains(name)).count();
        let finding = RawFinding::warning(Code::SecretBlanked).param("name", name);
        findings.push(if count > 1 { finding.variant("repeatedly").param("count", count) } else { finding });
    }
    findings
}
