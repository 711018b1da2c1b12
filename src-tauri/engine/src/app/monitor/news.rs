//! What the user has yet to be told: where the present state differs from what they last heard.

use std::collections::{BTreeSet, HashSet};
use std::path::PathBuf;

use super::entries::{file_of, is_readable};
use crate::app::report::summary;
use crate::engine::{Attention, Engine, Health, Status};
use crate::model::redact::printable;
use crate::model::{Code, Layer, State};
use crate::stages::history::Outage;

/// A failure counts once a retry has confirmed it.
const FAILURES_TO_CONFIRM: u32 = 2;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) enum Subject {
    Server(String),
    File(PathBuf),
}

/// Its title is the Fluent message `notice-KIND`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub(super) enum Kind {
    FileBroken,
    Failing,
    /// Its service refuses the key, or the quota is spent.
    Refused,
    FileMended,
    Recovered,
    /// It has stopped failing, and nothing proves that it works.
    NoLongerFailing,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) struct News {
    pub subject: Subject,
    pub kind: Kind,
    pub name: String,
    pub summary: String,
    /// No retry can confirm it, so it must last a while: the user may still be typing.
    pub must_last: bool,
}

impl Kind {
    pub fn is_good(self) -> bool {
        matches!(self, Self::FileMended | Self::Recovered | Self::NoLongerFailing)
    }
}

/// Blocks.
pub(super) fn gather(engine: &Engine, health: &Health) -> Vec<News> {
    let mut news = of_files(engine, health);
    let language = health.settings.language_on(&engine.machine);
    // Two clients' copies of a server may find one outage an hour apart, since each has its own turn to call.
    let outage = |status: &Status| {
        let server = &status.server;
        (server.name().to_owned(), engine.digest(server.target()), summary(status, language))
    };
    let is_told = |status: &&Status| health.record(status).schedule.told().is_some();
    let told: HashSet<_> = health.watched().filter(is_told).map(outage).collect();
    let is_known = |status: &Status| !is_told(&status) && told.contains(&outage(status));
    news.extend(health.watched().filter_map(|status| of_server(engine, health, status).filter(|_| !is_known(status))));
    news
}

/// Keeps that the user has heard it, so that a restart does not tell it again. Blocks.
pub(super) fn mark_told(engine: &Engine, news: &News) {
    match &news.subject {
        Subject::File(path) => engine.set_file_told(path, news.kind == Kind::FileBroken),
        Subject::Server(id) => engine.update_schedule(id, |schedule| {
            schedule.set_told(match news.kind {
                Kind::Failing => Some(Outage::Failing),
                Kind::Refused => Some(Outage::Refused),
                _ => None,
            });
        }),
    }
}

fn of_files(engine: &Engine, health: &Health) -> Vec<News> {
    let language = health.settings.language_on(&engine.machine);
    let about = |path: &PathBuf, kind, summary| News {
        subject: Subject::File(path.clone()),
        kind,
        name: printable(&engine.machine.abbreviate(path)),
        summary,
        must_last: kind == Kind::FileBroken,
    };
    let mut mended: BTreeSet<PathBuf> = engine.told_files();
    let mut news = Vec::new();
    for file in health.broken_files() {
        if let (false, Some(error)) = (mended.remove(&file.path), file.error()) {
            news.push(about(&file.path, Kind::FileBroken, language.wording(error).message));
        }
    }
    news.extend(mended.iter().map(|path| about(path, Kind::FileMended, String::new())));
    news
}

fn of_server(engine: &Engine, health: &Health, status: &Status) -> Option<News> {
    let (server, schedule) = (&status.server, &health.record(status).schedule);
    let is_its_files_fault = || file_of(server, &health.survey).is_some_and(|file| file.error().is_some());
    // The user probes a manual server by hand, and has seen the result.
    let is_reported = if is_readable(server) { server.is_scheduled() } else { !is_its_files_fault() };
    if !is_reported {
        return None;
    }
    let failed_probes = if status.verdict.is_some() { schedule.failures } else { 0 };
    let kind = match (condition(status), schedule.told()) {
        (Some(Kind::Failing), _) if (1..FAILURES_TO_CONFIRM).contains(&failed_probes) => return None,
        (Some(Kind::Failing), Some(Outage::Failing)) | (Some(Kind::Refused), Some(Outage::Refused)) => return None,
        (Some(kind), None) if kind.is_good() => return None,
        (kind, _) => kind?,
    };
    Some(News {
        subject: Subject::Server(server.id.clone()),
        kind,
        name: printable(server.name()),
        summary: summary(status, health.settings.language_on(&engine.machine)),
        must_last: kind == Kind::Failing && failed_probes == 0,
    })
}

/// `None` while the evidence says nothing either way, as between an edit and its probe.
fn condition(status: &Status) -> Option<Kind> {
    if status.attention() == Attention::Broken {
        return Some(Kind::Failing);
    }
    if status.has(Code::UpstreamAuth) || status.has(Code::UpstreamQuota) {
        return Some(Kind::Refused);
    }
    // A call of Trilight's own that passes is no recovery while the user's still fail.
    if status.has(Code::CallsFailInClient) {
        return None;
    }
    let layers = status.layers();
    match Layer::ALL.into_iter().map(|layer| layers.get(layer).state).find(|state| !state.works()) {
        Some(State::Skipped) => None,
        Some(_) if status.has(Code::StaleResult) => None,
        None if status.upstream_refusal().is_none() => Some(Kind::Recovered),
        _ if status.has(Code::NoSafeCall) => Some(Kind::Recovered),
        _ => Some(Kind::NoLongerFailing),
    }
}
