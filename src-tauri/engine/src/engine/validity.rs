//! Whether a stored result still says anything about a server as it is now.

use chrono::{DateTime, TimeDelta, Utc};

use super::{Engine, Server};
use crate::model::{Code, Limit, Verdict};
use crate::stages::history::Recorded;
use crate::stages::inspect;

impl Engine {
    /// The latest stored verdict, without details, if it still applies.
    pub(crate) fn last_verdict(&self, server: &Server) -> Option<Verdict> {
        let Recorded { fingerprint, verdict } = self.latest_probe(&server.id)?;
        let applies = fingerprint == server.fingerprint
            && !depends_on_another_limit(&verdict, &server.plan.limit)
            && self.current_record(&server.id)?.schedule.void_before.is_none();
        applies.then_some(verdict)
    }

    /// Voids for good every result of a probe that began before `moment`.
    pub(crate) fn void_results_before(&self, id: &str, moment: DateTime<Utc>) {
        if self.latest_probe(id).is_some_and(|latest| latest.verdict.at < moment) {
            self.update_schedule(id, |schedule| schedule.void(moment));
        }
    }

    /// Voids a result of another launch for good, so that it does not come back when the edit is undone.
    pub(crate) fn void_other_launch(&self, server: &Server) {
        let other = self.latest_probe(&server.id).filter(|latest| latest.fingerprint != server.fingerprint);
        if let (Some(latest), None) = (other, server.record.schedule.void_before) {
            self.void_results_before(&server.id, latest.verdict.at + TimeDelta::milliseconds(1));
        }
    }

    /// Changes when a program or package that the launch runs is replaced or removed. Blocks.
    pub(crate) fn program_stamp(&self, server: &Server) -> Option<String> {
        let files = inspect::program_files(&self.machine, server.plan.process()?, &server.traits);
        Some(self.digest(files.iter().map(String::as_str)))
    }

    fn latest_probe(&self, id: &str) -> Option<Recorded> {
        self.store.latest_probe(id).inspect_err(|fault| tracing::warn!(%fault, "a result cannot be read")).ok()?
    }
}

/// A limit from the environment differs between terminals, so a start that is quick by both limits stands.
fn depends_on_another_limit(verdict: &Verdict, present: &Limit) -> bool {
    if verdict.limit == *present {
        return false;
    }
    let is_about_time = |code| matches!(code, Code::ConnectTimeout | Code::SlowHandshake | Code::ColdStartSlow);
    let took = verdict.ready_ms.or(verdict.handshake_ms);
    let is_slow_now = took.zip(present.ms).is_some_and(|(took, limit)| took > limit / 2);
    is_slow_now || verdict.findings.iter().any(|finding| is_about_time(finding.code))
}
