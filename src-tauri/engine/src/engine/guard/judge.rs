//! Decides whether a change of an entry undid something or lost a credential.

use chrono::{DateTime, TimeDelta, Utc};

use crate::model::cause::{Count, Reverted, SecretBlanked};
use crate::model::redact::Redacted;
use crate::model::{Author, RawFinding, Reversal, Revision, Snapshot};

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

fn reversal(past: &[Revision], last: &Revision, new: &Revision) -> Option<Reversal> {
    let undoes = |before: &Snapshot, repaired: &Snapshot| {
        let mut mended = before.differences(repaired).peekable();
        mended.peek().is_some()
            && mended.all(|name| new.snapshot.agrees_on(before, name) && last.snapshot.agrees_on(repaired, name))
    };
    if past.windows(2).any(|pair| pair[1].author == Author::Repair && undoes(&pair[0].snapshot, &pair[1].snapshot)) {
        return Some(Reversal::Repair);
    }
    if replaces_direct_launch(past, &last.snapshot, &new.snapshot) {
        return Some(Reversal::DirectLaunch);
    }
    past.iter().rev().nth(1).filter(|before| before.digest == new.digest).map(|_| Reversal::Edit)
}

/// Whether `new` fetches a package that `last` started from where it is installed.
fn replaces_direct_launch(past: &[Revision], last: &Snapshot, new: &Snapshot) -> bool {
    let was_direct = last.package.is_none() && last.fields.contains_key("command");
    let was_fetched_before = past.iter().any(|earlier| earlier.snapshot.package_parts == new.package_parts);
    let was_in_path = new.package_parts.is_subset(&last.path_parts);
    new.package.is_some() && was_direct && (was_fetched_before || was_in_path)
}

/// What stands against the newest of `revisions`.
pub(super) fn findings(revisions: &[Revision], now: DateTime<Utc>) -> Vec<RawFinding> {
    let Some(newest) = revisions.last() else { return Vec::new() };
    let changes = || revisions.windows(2).filter(|pair| now - pair[1].at < MEMORY);
    let mut findings = Vec::new();
    if let Some(reversal) = newest.reverted {
        let count = changes().filter(|pair| pair[1].reverted.is_some_and(|kind| kind != Reversal::Edit)).count();
        findings.push(match reversal {
            Reversal::Edit => RawFinding::note(Reverted::Plain),
            _ if count > 1 => RawFinding::warning(Reverted::Repeatedly { count: Count(count) }),
            Reversal::Repair => RawFinding::warning(Reverted::Repair),
            Reversal::DirectLaunch => RawFinding::warning(Reverted::DirectLaunch),
        });
    }
    for name in &newest.blanked {
        let count = changes().filter(|pair| pair[1].blanked.contains(name) && !pair[0].blanked.contains(name)).count();
        let name = name.to_string();
        findings.push(RawFinding::warning(match count {
            0 | 1 => SecretBlanked::Plain { name },
            _ => SecretBlanked::Repeatedly { name, count: Count(count) },
        }));
    }
    findings
}
