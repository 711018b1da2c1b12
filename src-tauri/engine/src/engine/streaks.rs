//! What each stored probe changes in what the schedule remembers.

use crate::model::cause::SignInRequired;
use crate::model::{Code, Finding, Layers, State, Verdict};
use crate::stages::history::{LastCall, ScheduleState};

/// A probe that is being stored as a server's latest.
pub(super) struct Probed<'a> {
    pub fingerprint: &'a str,
    pub program_stamp: Option<String>,
    pub verdict: &'a Verdict,
    pub called: bool,
}

impl Probed<'_> {
    pub fn account(&self, schedule: &mut ScheduleState) {
        let Self { fingerprint, verdict, called, .. } = *self;
        if schedule.voids(verdict.at) {
            return;
        }
        schedule.void_before = None;
        schedule.program_stamp.clone_from(&self.program_stamp);

        let found = |codes: &[Code]| verdict.findings.iter().any(|finding| codes.contains(&finding.code));
        let Layers { launch, tools, .. } = verdict.layers;
        if called {
            schedule.last_call = Some(LastCall::of(fingerprint, verdict));
            let was_refused = found(&[Code::UpstreamRateLimit, Code::UpstreamQuota]);
            schedule.refusals = if was_refused { schedule.refusals + 1 } else { 0 };
        } else if launch.state == State::Fail || tools.state == State::Fail {
            // Whatever broke the start may have broken the calls too.
            schedule.forget_call();
        }
        schedule.collided |= found(&[Code::SecondCopy]);

        let has_failed = verdict.layers.states().contains(&State::Fail);
        let is_waiting = |finding: &Finding| finding.cause() == Some(SignInRequired::Waiting.into());
        if !has_failed && verdict.findings.iter().any(is_waiting) {
            schedule.waited_for_browser = Some(fingerprint.to_owned());
        }
        if has_failed {
            schedule.failing_since.get_or_insert(verdict.at);
            schedule.failures = schedule.failures.saturating_add(1);
        } else {
            (schedule.failing_since, schedule.failures) = (None, 0);
        }
        let is_healthy = !has_failed && tools.state.works() && !found(&[Code::UpstreamAuth, Code::UpstreamError]);
        let streak = schedule.healthy.take().filter(|(since, launch)| launch == fingerprint && *since <= verdict.at);
        schedule.healthy = is_healthy.then(|| streak.unwrap_or_else(|| (verdict.at, fingerprint.to_owned())));
    }
}
