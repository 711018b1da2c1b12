//! Keeps each registration's history, and notices when another writer undoes a repair or blanks a credential.
//! It only ever tells: it never writes a client's file.

mod judge;
mod snapshot;

use chrono::{DateTime, TimeDelta, Utc};
use serde::{Deserialize, Serialize};

pub(crate) use self::judge::Reversal;
pub(crate) use self::snapshot::{Field, Snapshot, command_line, credentials};
use crate::engine::Server;
use crate::model::redact::Redacted;
use crate::model::{Finding, Standing};
use crate::stages::history::{Store, StoreError};

/// After this long without another change, the entry is taken to be as its owner wants it.
const WARNS_FOR: TimeDelta = TimeDelta::days(7);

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

/// Records what has changed, and adds the guard's findings. With no change it is one query and no write.
pub(crate) fn watch(store: &Store, servers: &mut [Server], now: DateTime<Utc>) {
    let Ok(mut heads) = store.heads() else { return };
    // What can be made out of a broken file is no revision of its entries.
    let is_whole = |server: &Server| server.registration.standing != Standing::Rejected;
    let is_new = |server: &&Server| heads.get(&server.id).is_none_or(|head| head.digest != snapshot::digest(server));
    let changed: Vec<&Server> = servers.iter().filter(|server| is_whole(server)).filter(is_new).collect();
    if !changed.is_empty() {
        let ids: Vec<&str> = changed.iter().map(|server| server.id.as_str()).collect();
        // The store itself reports a disk that cannot be written.
        let revised = store.revise(&ids, |index, head, past| advance(changed[index], store, head, past, now));
        heads.extend(revised.unwrap_or_default());
    }
    for server in servers.iter_mut().filter(|server| is_whole(server)) {
        let standing = |head: &Head| now - head.at < WARNS_FOR && head.digest == snapshot::digest(server);
        let findings = heads.remove(&server.id).filter(standing).map(|head| head.findings);
        server.findings.extend(findings.unwrap_or_default());
    }
}

/// Says that Trilight is about to make the entries into these.
pub(crate) fn announce(store: &Store, candidates: &[&Server], author: Author) -> Result<(), StoreError> {
    let ids: Vec<&str> = candidates.iter().map(|server| server.id.as_str()).collect();
    let announce = |index: usize, head: &mut Head, _: Vec<Revision>| {
        head.announced =
            Some((snapshot::digest(candidates[index]), author)).filter(|(digest, _)| *digest != head.digest);
        None
    };
    store.revise(&ids, announce).map(drop)
}

fn advance(
    server: &Server,
    store: &Store,
    head: &mut Head,
    mut past: Vec<Revision>,
    at: DateTime<Utc>,
) -> Option<Revision> {
    let digest = snapshot::digest(server);
    if head.digest == digest {
        // Another process has recorded it meanwhile.
        return None;
    }
    let announced = head.announced.take().filter(|(announced, _)| *announced == digest);
    let mut revision = Revision {
        at,
        digest: digest.clone(),
        fingerprint: server.fingerprint.clone(),
        author: announced.map_or(Author::Other, |(_, author)| author),
        snapshot: Snapshot::of(server, store.key()),
        reverted: None,
        blanked: Vec::new(),
    };
    judge::judge(&past, &mut revision);
    past.push(revision);
    let findings = judge::findings(&past, at).iter().map(|raw| server.redactor.finding(raw)).collect();
    *head = Head { digest, at, findings, announced: None };
    past.pop()
}
