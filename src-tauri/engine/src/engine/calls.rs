//! Which layer 3 call a probe makes, and how often the schedule may make it.

use std::sync::Arc;

use chrono::{DateTime, TimeDelta, Utc};

use super::{CallPolicy, Engine, ProbeOptions, Server};
use crate::model::{CallChoice, CallOrigin, CallPlan, CallStep, Cost, State};
use crate::stages::history::{SavedCheck, ScheduleState, StoreError};
use crate::stages::recipes::Introduction;

const LONGEST_BACK_OFF: TimeDelta = TimeDelta::days(1);
/// A probe that comes a moment early should not put the call off by a whole interval.
const PUNCTUALITY_DIVISOR: i32 = 50;

/// What limits a server's scheduled calls.
struct Allowance {
    interval: TimeDelta,
    daily_cap: u32,
    confirming: bool,
}

fn is_due(schedule: &ScheduleState, fingerprint: &str, allowance: &Allowance, now: DateTime<Utc>) -> bool {
    let failed = schedule.last_call.as_ref().is_some_and(|last| last.light.state == State::Fail);
    let pause = match schedule.refusals {
        0 => allowance.interval,
        refusals => (allowance.interval * (1 << refusals.min(10))).min(LONGEST_BACK_OFF).max(allowance.interval),
    };
    let rested = |at: DateTime<Utc>| (now - at).abs() >= pause - pause / PUNCTUALITY_DIVISOR;
    let wanted = schedule.called.as_ref().is_none_or(|(at, called)| called != fingerprint || rested(*at));
    (wanted || allowance.confirming && failed) && schedule.calls_on(now) < allowance.daily_cap
}

fn users_call(steps: &[CallStep], introduction: Introduction<'_>) -> CallChoice {
    let listed = |step: &&CallStep| introduction.tools.iter().any(|tool| tool["name"] == step.tool.as_str());
    match steps.iter().find(|step| !listed(step)) {
        Some(step) => CallChoice::ToolGone(step.tool.clone()),
        None => CallChoice::Make(CallPlan::new(steps.to_vec(), CallOrigin::User)),
    }
}

impl Engine {
    /// Changes the check kept for a server, and confirms it for the program as it is now.
    pub fn save_check(&self, server: &Server, mut change: impl FnMut(&mut SavedCheck)) -> Result<(), StoreError> {
        let program = self.store.key().program_fingerprint(&server.registration.definition);
        self.store.update_preferences(&server.id, |preferences| {
            // What was saved for another program is not confirmed by a change to something else.
            let mut check = preferences.check.take().filter(|check| check.program == program).unwrap_or_default();
            change(&mut check);
            check.program.clone_from(&program);
            preferences.check = (!check.steps.is_empty() || !check.allowed.is_empty()).then_some(check);
        })?;
        self.store.update_schedule(&server.id, |schedule| schedule.called = None)
    }

    pub(super) fn choose_call(
        &self,
        server: &Server,
        options: &ProbeOptions,
        introduction: Introduction<'_>,
    ) -> CallChoice {
        let saved = server.check.clone().unwrap_or_default();
        match &options.call {
            CallPolicy::Never => CallChoice::NotWanted,
            CallPolicy::Exactly(steps) => users_call(steps, introduction),
            _ if !saved.steps.is_empty() => users_call(&saved.steps, introduction),
            _ => self.recipes().choose(&server.plan, introduction, &[saved.allowed, options.allow.clone()].concat()),
        }
    }

    /// Whether the call may be made now, for servers that share one probe. It is counted before it is made, so that no
    /// crash can lose the count. Blocks.
    pub(super) fn admit_call(&self, servers: &[Arc<Server>], options: &ProbeOptions, plan: &CallPlan) -> bool {
        let now = Utc::now();
        let scheduled = matches!(options.call, CallPolicy::WhenDue | CallPolicy::Confirming);
        let confirming = options.call == CallPolicy::Confirming && plan.cost == Cost::Free;
        if scheduled && !self.any_is_due(servers, confirming, now) {
            return false;
        }
        for server in servers.iter().filter(|server| server.registration.source.is_some()) {
            let called = if options.unrecorded { "" } else { &server.fingerprint };
            let counted = self.store.update_schedule(&server.id, |schedule| schedule.count_call(now, called));
            // A call that cannot be counted could be repeated without end.
            if scheduled && counted.is_err() && (plan.cost != Cost::Free || plan.origin == CallOrigin::User) {
                return false;
            }
        }
        true
    }

    pub(super) fn any_is_due(&self, servers: &[Arc<Server>], confirming: bool, now: DateTime<Utc>) -> bool {
        let settings = self.settings();
        let daily_cap = servers.iter().map(|server| server.daily_call_cap(&settings)).min().unwrap_or_default();
        let allowance = Allowance { interval: settings.call_interval(), daily_cap, confirming };
        servers.iter().any(|server| {
            self.store
                .record(&server.id)
                .is_ok_and(|record| is_due(&record.schedule, &server.fingerprint, &allowance, now))
        })
    }
}

#[cfg(test)]
mod tests {
    use chrono::{Local, TimeZone};

    use super::*;

    /// The minutes after local midnight at which calls are made, with a probe every 15 minutes.
    fn calls_in_minutes(minutes: i64, daily_cap: u32, rate_limited: bool) -> Vec<i64> {
        let midnight = Local.with_ymd_and_hms(2026, 2, 3, 0, 0, 0).unwrap().to_utc();
        let allowance = Allowance { interval: TimeDelta::hours(1), daily_cap, confirming: false };
        let mut schedule = ScheduleState::default();
        let calls = |minute: &i64| {
            let now = midnight + TimeDelta::minutes(*minute);
            let due = is_due(&schedule, "f", &allowance, now);
            if due {
                schedule.count_call(now, "f");
                schedule.refusals += u32::from(rate_limited);
            }
            due
        };
        (0..minutes).step_by(15).filter(calls).collect()
    }

    #[test]
    fn the_call_is_hourly() {
        assert_eq!(calls_in_minutes(200, 24, false), [0, 60, 120, 180]);
    }

    #[test]
    fn the_cap_holds_until_the_next_day() {
        assert_eq!(calls_in_minutes(1500, 2, false), [0, 60, 1440]);
    }

    #[test]
    fn a_rate_limit_doubles_the_pause_up_to_a_day() {
        assert_eq!(calls_in_minutes(5000, 24, true), [0, 120, 360, 840, 1785, 3210, 4635]);
    }

    #[test]
    fn a_changed_launch_is_called_at_once_but_within_the_cap() {
        let (mut schedule, now) = (ScheduleState::default(), Utc::now());
        schedule.count_call(now, "old");
        let allowance = |daily_cap| Allowance { interval: TimeDelta::hours(1), daily_cap, confirming: false };
        assert!(!is_due(&schedule, "old", &allowance(2), now));
        assert!(is_due(&schedule, "new", &allowance(2), now));
        assert!(!is_due(&schedule, "new", &allowance(1), now));
    }
}
