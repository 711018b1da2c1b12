//! Moves on from a guess that turns out to say nothing of its server, as a tool of an add-on that is not installed does.

use super::{Engine, ProbeOptions, Server};
use crate::model::cause::{CallError, NoSafeCall};
use crate::model::{CallChoice, CallPlan, CallSource, Case, Cause, Evidence, State};
use crate::stages::diagnose;
use crate::stages::recipes::{Allowed, Introduction, Recipes};

/// How many other guesses are tried after the best one.
pub(super) const MOST_FOLLOW_UPS: usize = 2;
const MOST_REMEMBERED: usize = 8;

impl Engine {
    /// In place of a guess that is a dead end, the next that is none. Once all are, the best is tried again.
    pub(super) fn avoid_dead_ends(
        &self,
        server: &Server,
        choice: CallChoice,
        introduction: Introduction<'_>,
        allowed: &Allowed,
    ) -> CallChoice {
        match &choice {
            CallChoice::Make(best) if best.is_remote_guess() && self.is_dead_end(server, best) => {
                self.follow_up(server, best, introduction, allowed).map_or(choice.clone(), CallChoice::Make)
            }
            _ => choice,
        }
    }

    /// Keeps whether the guess that a probe made was a dead end. If it was, says whether another is left. Blocks.
    pub(super) fn note_guess(&self, server: &Server, options: &ProbeOptions, evidence: &Evidence) -> bool {
        let (Ok(handshake), Some(CallChoice::Make(plan))) = (&evidence.handshake, &evidence.choice) else {
            return false;
        };
        let Server { registration, traits, .. } = server;
        let case = Case { registration, plan: &server.plan, traits, evidence, cold: None };
        let is_dead_end = led_nowhere(&case);
        if is_dead_end != self.is_dead_end(server, plan) {
            let id = self.suggestion_id(server, plan);
            let stored = self.store.update_schedule(&server.id, |schedule| {
                schedule.dead_ends.retain(|known| *known != id);
                if is_dead_end {
                    schedule.dead_ends.insert(0, id.clone());
                    schedule.dead_ends.truncate(MOST_REMEMBERED);
                }
            });
            if let Err(fault) = stored {
                tracing::warn!(%fault, "cannot keep what a guess showed");
                return false;
            }
        }
        if !is_dead_end {
            return false;
        }
        let tools = case.kept_tools();
        let next = self.choose_call(server, options, Introduction { handshake, tools: &tools });
        matches!(next, CallChoice::Make(next) if !self.is_dead_end(server, &next))
    }

    pub(super) fn is_dead_end(&self, server: &Server, plan: &CallPlan) -> bool {
        let known = self.current_record(&server.id).map(|record| record.schedule.dead_ends).unwrap_or_default();
        !known.is_empty() && known.contains(&self.suggestion_id(server, plan))
    }

    fn follow_up(
        &self,
        server: &Server,
        best: &CallPlan,
        introduction: Introduction<'_>,
        allowed: &Allowed,
    ) -> Option<CallPlan> {
        let others = Recipes::follow_ups(&server.plan, introduction, allowed).into_iter();
        let others = others.filter(|plan| plan.steps != best.steps);
        others.take(MOST_FOLLOW_UPS).find(|plan| !self.is_dead_end(server, plan))
    }
}

/// Whether the probe made a remote guess that nobody has saved.
pub(super) fn made_a_guess(evidence: &Evidence) -> bool {
    matches!(&evidence.choice, Some(CallChoice::Make(plan)) if plan.is_remote_guess() && plan.source == CallSource::Guess)
}

/// A wait that ran out, or an answer that hints at trouble, may be about the server, and so is no dead end.
fn led_nowhere(case: &Case<'_>) -> bool {
    let (state, cause) = diagnose::first_impression(case);
    let is_about_the_tool = matches!(
        cause,
        Some(
            Cause::CallError(CallError::Plain { .. })
                | Cause::BadArguments(_)
                | Cause::EnvMissing(_)
                | Cause::NoSafeCall(NoSafeCall::Shallow { .. })
        )
    );
    state == State::Unproven && is_about_the_tool
}
