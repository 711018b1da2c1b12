//! Keeps each registration's history, and notices when another writer undoes a repair or blanks a credential.
//! It only ever tells: it never writes a client's file.

mod judge;
mod snapshot;

use chrono::{DateTime, TimeDelta, Utc};

pub(super) use self::snapshot::take as take_snapshot;
pub(crate) use self::snapshot::{command_line, credentials};
use crate::engine::Server;
use crate::model::{Author, Head, Revision, Standing};
use crate::stages::history::{Store, StoreError};

/// After this long without another change, the entry is taken to be as its owner wants it.
const WARNS_FOR: TimeDelta = TimeDelta::days(7);

/// What can be made out of a broken file is no revision of its entries.
fn is_whole(server: &Server) -> bool {
    server.registration.standing != Standing::Rejected
}

/// Adds the findings about each entry's last change, recorded or not. It only reads.
pub(super) fn review(store: &Store, servers: &mut [Server], now: DateTime<Utc>) -> Result<(), StoreError> {
    let mut heads = store.heads()?;
    for server in servers.iter_mut().filter(|server| is_whole(server)) {
        let Some(mut head) = heads.remove(&server.id) else { continue };
        if head.digest != snapshot::digest(server) {
            advance(server, store, &mut head, store.revisions(&server.id)?, now);
        }
        if now - head.at < WARNS_FOR {
            server.findings.extend(head.findings);
        }
    }
    Ok(())
}

/// Stores a revision of each entry that has changed. With no change it is one query and no write.
pub(super) fn record<'a>(
    store: &Store,
    servers: impl Iterator<Item = &'a Server>,
    now: DateTime<Utc>,
) -> Result<(), StoreError> {
    let heads = store.heads()?;
    let is_new = |server: &Server| heads.get(&server.id).is_none_or(|head| head.digest != snapshot::digest(server));
    let changed: Vec<&Server> = servers.filter(|server| is_whole(server) && is_new(server)).collect();
    if changed.is_empty() {
        return Ok(());
    }
    let ids: Vec<&str> = changed.iter().map(|server| server.id.as_str()).collect();
    store.revise(&ids, |index, head, past| advance(changed[index], store, head, past, now))
}

/// Says that Trilight is about to make the entries into these.
pub(crate) fn announce(store: &Store, candidates: &[&Server], author: Author) -> Result<(), StoreError> {
    let ids: Vec<&str> = candidates.iter().map(|server| server.id.as_str()).collect();
    let announce = |index: usize, head: &mut Head, _: Vec<Revision>| {
        head.announced =
            Some((snapshot::digest(candidates[index]), author)).filter(|(digest, _)| *digest != head.digest);
        None
    };
    store.revise(&ids, announce)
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
        snapshot: snapshot::take(server, store.key()),
        reverted: None,
        blanked: Vec::new(),
    };
    judge::judge(&past, &mut revision);
    past.push(revision);
    let findings = judge::findings(&past, at).iter().map(|raw| server.redactor.finding(raw)).collect();
    *head = Head { digest, at, findings, announced: None };
    past.pop()
}
