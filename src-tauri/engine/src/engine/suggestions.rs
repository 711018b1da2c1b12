//! The calls that would prove a server, for the user to say yes to.

use super::{CallPolicy, Engine, ProbeOptions, Server, Status};
use crate::model::{CallChoice, CallPlan, Evidence, State, Suggestion, Verdict};
use crate::stages::recipes::Introduction;

const MOST_SUGGESTIONS: usize = 3;
const LONGEST_NAME: usize = 300;
const LONGEST_DESCRIPTION: usize = 300;

impl Engine {
    /// After a probe: suggests calls if the server is still unproven, and saves a suggested one that was telling.
    pub(super) fn prepare_next_call(
        &self,
        server: &Server,
        evidence: &Evidence,
        options: &ProbeOptions,
        verdict: &mut Verdict,
    ) {
        let (Ok(handshake), Some(Ok(listing))) = (&evidence.handshake, &evidence.listing) else { return };
        let tools = server.plan.kept_tools(handshake, &listing.tools);
        let introduction = Introduction { handshake, tools: &tools };
        if lacks_a_call(verdict) {
            verdict.details.suggestions = self.suggestions(server, evidence, introduction);
        }
        if options.unrecorded {
            return;
        }
        let was_telling = matches!(verdict.layers.call.state, State::Pass | State::Warn | State::Fail);
        match (&options.call, &evidence.choice) {
            (CallPolicy::Suggested(_), Some(CallChoice::Make(plan))) if was_telling => {
                self.save_suggestion(server, plan, introduction);
            }
            _ => self.complete_check(server, introduction),
        }
    }

    /// The best first. A call that has just proved nothing is not among them, and an earlier dead end comes last.
    fn suggestions(&self, server: &Server, evidence: &Evidence, introduction: Introduction<'_>) -> Vec<Suggestion> {
        let was_made = |plan: &CallPlan| evidence.calls.iter().any(|call| call.tool == plan.steps[0].tool);
        let suggestion = |plan: CallPlan| {
            let tool = &plan.steps[0].tool;
            let description = introduction.tool(tool).and_then(|tool| tool["description"].as_str());
            Suggestion {
                id: self.suggestion_id(server, &plan),
                tool: server.redactor.text(tool).clipped(LONGEST_NAME),
                description: description.map(|text| server.redactor.text(text).clipped(LONGEST_DESCRIPTION)),
                cost: plan.cost,
            }
        };
        let mut plans = self.recipes().suggest(&server.plan, introduction);
        let dead_ends = self.current_record(&server.id).map(|record| record.schedule.dead_ends).unwrap_or_default();
        if !dead_ends.is_empty() {
            plans.sort_by_cached_key(|plan| dead_ends.contains(&self.suggestion_id(server, plan)));
        }
        plans.into_iter().filter(|plan| !was_made(plan)).take(MOST_SUGGESTIONS).map(suggestion).collect()
    }

    /// The suggested call that has one of these ids, if the server as it is now would still suggest it.
    pub(super) fn accepted_suggestion(
        &self,
        server: &Server,
        ids: &[String],
        introduction: Introduction<'_>,
    ) -> Option<CallPlan> {
        let plans = self.recipes().suggest(&server.plan, introduction);
        plans.into_iter().find(|plan| ids.contains(&self.suggestion_id(server, plan)))
    }

    /// A yes is for this tool, at this cost, with this launch. The name that the user saw is redacted, and is never run.
    pub(super) fn suggestion_id(&self, server: &Server, plan: &CallPlan) -> String {
        let parts = [self.launch_key(server), plan.steps[0].tool.clone(), plan.cost.to_string()];
        self.store.key().digest(parts.iter().map(String::as_str))
    }
}

fn lacks_a_call(verdict: &Verdict) -> bool {
    verdict.layers.tools.state.works() && matches!(verdict.layers.call.state, State::Unproven | State::Skipped)
}

impl Status {
    /// The server lists its tools, and only a call is missing.
    pub fn lacks_a_call(&self) -> bool {
        self.verdict.as_ref().is_some_and(lacks_a_call)
    }

    /// Empty unless the status has its details.
    pub fn suggestions(&self) -> &[Suggestion] {
        self.verdict
            .as_ref()
            .filter(|verdict| lacks_a_call(verdict))
            .map_or(&[], |verdict| &verdict.details.suggestions)
    }
}
