//! Which layer 3 call a probe makes, and how often the schedule may make it.

use std::sync::Arc;

use chrono::{DateTime, TimeDelta, Utc};

use super::{CallPolicy, Engine, ProbeOptions, Server};
use crate::model::{CallChoice, CallOrigin, CallPlan, CallSource, CallStep, Cost, State};
use crate::stages::history::{Record, SavedCheck, ScheduleState};
use crate::stages::recipes::{Allowed, Introduction, Recipes};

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

impl Engine {
    pub(super) fn choose_call(
        &self,
        server: &Server,
        options: &ProbeOptions,
        introduction: Introduction<'_>,
    ) -> CallChoice {
        let saved = server.check.clone().unwrap_or_default();
        match &options.call {
            CallPolicy::Never => CallChoice::NotWanted,
            CallPolicy::Exactly(steps) => self.users_call(steps, CallSource::Request, server, introduction),
            CallPolicy::Suggested(ids) => {
                self.accepted_suggestion(server, ids, introduction).map_or(CallChoice::NoSafeCall, CallChoice::Make)
            }
            _ if !server.project_steps().is_empty() => {
                self.users_call(server.project_steps(), CallSource::Project, server, introduction)
            }
            _ if !saved.steps.is_empty() => self.saved_call(&saved, server, introduction),
            _ => {
                let allowed = self.allowed(server, &options.allow);
                let best = self.recipes().choose(&server.plan, introduction, &allowed);
                self.avoid_dead_ends(server, best, introduction, &allowed)
            }
        }
    }

    /// What the user has allowed for every server, for this one, and for this probe.
    pub(crate) fn allowed(&self, server: &Server, this_once: &[Cost]) -> Allowed {
        let general: Vec<_> = self.settings().allowed.into_iter().chain(this_once.iter().copied()).collect();
        let mut allowed = Allowed { for_recipes: general.clone(), for_guesses: general };
        if let Some(saved) = &server.check {
            allowed.for_recipes.extend(&saved.allowed);
            allowed.for_guesses.extend(&saved.allowed_guesses);
        }
        allowed
    }

    fn users_call(
        &self,
        steps: &[CallStep],
        source: CallSource,
        server: &Server,
        introduction: Introduction<'_>,
    ) -> CallChoice {
        if let Some(step) = steps.iter().find(|step| introduction.tool(&step.tool).is_none()) {
            return CallChoice::ToolGone(step.tool.clone());
        }
        let cost = self.cost_of_steps(server, steps, introduction);
        CallChoice::Make(CallPlan { source, cost, ..CallPlan::new(steps.to_vec(), CallOrigin::User) })
    }

    fn saved_call(&self, saved: &SavedCheck, server: &Server, introduction: Introduction<'_>) -> CallChoice {
        if let Some(tool) = self.tool_turned_riskier(server, saved, introduction) {
            return CallChoice::ToolRiskier(tool);
        }
        let tool = &saved.steps[0].tool;
        if !saved.guessed || introduction.tool(tool).is_none() {
            return self.users_call(&saved.steps, CallSource::Saved, server, introduction);
        }
        // The yes was for a harmless call, and for no browser unless it was one.
        let is_as_agreed = |plan: &CallPlan| plan.cost <= saved.cost.unwrap_or_default().max(Cost::Remote);
        match Recipes::guess_of(&server.plan, introduction, tool).filter(is_as_agreed) {
            Some(plan) => CallChoice::Make(CallPlan { source: CallSource::Saved, ..plan }),
            None => CallChoice::ToolRiskier(tool.clone()),
        }
    }

    /// Whether the call may be made now, for servers that share one probe. It is counted before it is made, so that no
    /// crash can lose the count. Blocks.
    pub(super) fn admit_call(
        &self,
        servers: &[Arc<Server>],
        options: &ProbeOptions,
        plan: &CallPlan,
        now: DateTime<Utc>,
    ) -> bool {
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
            let Ok(Record { schedule, .. }) = self.store.record(&server.id) else { return false };
            // Once a launch has had a call of Trilight's own, the client's good call stands in for the next.
            let was_called = schedule.called.as_ref().is_some_and(|(_, launch)| *launch == server.fingerprint);
            let is_spared = || self.usage(server).last_good_call().is_some_and(|at| now - at < allowance.interval);
            is_due(&schedule, &server.fingerprint, &allowance, now) && !(was_called && is_spared())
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
