//! The calls and permissions that the user has saved. They hold in every client that has the same launch.

use std::collections::HashMap;

use chrono::Utc;
use serde_json::Value;

use super::{Engine, Server};
use crate::model::{CallOrigin, CallPlan, CallStep, Code, Cost, Effect, Endpoint};
use crate::stages::history::{Record, SavedCheck, StoreError};
use crate::stages::recipes::Introduction;

/// The saved checks by the launch that each was saved for.
pub(super) fn by_launch(records: &HashMap<String, Record>) -> HashMap<String, SavedCheck> {
    let mut checks: Vec<_> =
        records.iter().filter_map(|(id, record)| Some((id, record.preferences.check.as_ref()?))).collect();
    // Where two differ, every run must take the same one.
    checks.sort_by_key(|(id, _)| *id);
    checks.into_iter().filter_map(|(_, check)| Some((check.launch.clone()?, check.clone()))).collect()
}

impl Engine {
    /// The same for two registrations that start one program in one way, however each client spells that. It leaves out
    /// what a client adds by itself. A project's launch is its own, since `node server.js` differs in each.
    pub(crate) fn launch_key(&self, server: &Server) -> String {
        let Server { registration, plan, .. } = server;
        let project = registration.identity.project.as_deref().map(|path| path.to_string_lossy()).unwrap_or_default();
        let mut parts = vec![project.as_ref(), registration.definition.cwd.as_deref().unwrap_or_default()];
        parts.extend(server.target());
        match &plan.endpoint {
            Some(Endpoint::Process(process)) => {
                let configured = process.env.iter().filter(|variable| variable.origin.is_configured());
                parts.extend(configured.flat_map(|variable| ["env", &variable.name, &variable.value]));
            }
            Some(Endpoint::Remote(remote)) => {
                parts.extend(remote.headers.iter().flat_map(|(name, value)| ["header", name, value]));
                parts.extend(registration.definition.header_helper.as_deref());
            }
            None => parts.push(&server.id),
        }
        self.store.key().digest(parts)
    }

    /// Gives each server that has no check of its own the one that was saved for its launch.
    pub(super) fn share_checks(&self, servers: &mut [Server], saved: &HashMap<String, SavedCheck>) {
        if saved.is_empty() {
            return;
        }
        for server in servers.iter_mut().filter(|server| server.check.is_none()) {
            if let Some(check) = saved.get(&self.launch_key(server)) {
                server.check = Some(SavedCheck { program: self.program_of(server), ..check.clone() });
                server.findings.retain(|finding| finding.code != Code::CheckUnconfirmed);
            }
        }
    }

    /// Changes the check kept for a server, and confirms it for the program as it is now. The schedule makes the call
    /// at its next probe.
    pub fn save_check(&self, server: &Server, change: impl FnMut(&mut SavedCheck)) -> Result<(), StoreError> {
        for id in self.change_check(server, change)? {
            self.store.update_schedule(&id, |schedule| schedule.called = None)?;
        }
        Ok(())
    }

    /// The user has seen what the last probe showed of these tools, and that is what they agree to.
    pub fn save_steps(&self, server: &Server, steps: &[CallStep]) -> Result<(), StoreError> {
        let (seen, now) = (self.effects_last_seen(server, steps), Utc::now());
        self.save_check(server, |check| {
            check.steps = steps.to_vec();
            check.effects = seen.iter().cloned().collect();
            (check.guessed, check.cost, check.saved_at) = (false, None, Some(now));
        })
    }

    /// Keeps a suggested call that has just been made, and so is not due again yet.
    pub(super) fn save_suggestion(&self, server: &Server, plan: &CallPlan, introduction: Introduction<'_>) {
        let saved = self.change_check(server, |check| {
            if plan.origin == CallOrigin::Guess {
                check.steps.clone_from(&plan.steps);
                check.effects = effects_now(&plan.steps, introduction.tools).collect();
                (check.guessed, check.cost) = (true, Some(plan.cost));
            } else {
                // A recipe knows how to read its answer, so it is the permission that is kept and not the call.
                check.steps.clear();
                check.allow_recipe(plan.cost);
            }
        });
        if let Err(fault) = saved {
            tracing::warn!(%fault, "a call was not saved");
        }
    }

    /// Completes a saved check with what only a probe shows, and makes it the server's own, so that it outlasts a new
    /// key in the launch. Call it before the probe's details replace the last one's.
    pub(super) fn complete_check(&self, server: &Server, introduction: Introduction<'_>) {
        let Some(surveyed) = &server.check else { return };
        let mut completed = SavedCheck { launch: Some(self.launch_key(server)), ..surveyed.clone() };
        if !surveyed.steps.is_empty() {
            completed.effects = self.agreed_effects(server, surveyed, introduction).into_iter().collect();
            completed.cost = Some(self.cost_of_steps(server, &surveyed.steps, introduction));
        }
        if server.record.preferences.check.as_ref() == Some(&completed) {
            return;
        }
        // The user may have changed or forgotten it while the probe ran.
        let is_unchanged = |own: &Option<SavedCheck>| *own == server.record.preferences.check;
        let is_own = server.record.preferences.check.as_ref() == Some(surveyed);
        if !is_own && self.shared_check(server).is_none_or(|shared| shared != *surveyed) {
            return;
        }
        let stored = self.store.update_preferences(&server.id, |preferences| {
            if is_unchanged(&preferences.check) {
                preferences.check = Some(completed.clone());
            }
        });
        if let Err(fault) = stored {
            tracing::warn!(%fault, "a saved call was not brought up to date");
        }
    }

    /// The first tool of a saved check that may now do more than when it was saved.
    pub(super) fn tool_turned_riskier(
        &self,
        server: &Server,
        check: &SavedCheck,
        introduction: Introduction<'_>,
    ) -> Option<String> {
        let agreed = self.agreed_effects(server, check, introduction);
        let mut now = effects_now(&check.steps, introduction.tools);
        now.find(|(tool, effect)| agreed.get(tool).is_some_and(|agreed| effect > agreed)).map(|(tool, _)| tool)
    }

    /// That of the costliest step.
    pub(super) fn cost_of_steps(&self, server: &Server, steps: &[CallStep], introduction: Introduction<'_>) -> Cost {
        let recipes = self.recipes();
        steps.iter().map(|step| recipes.cost_of(&server.plan, introduction, &step.tool)).max().unwrap_or_default()
    }

    /// A check that was saved without them, as by release 0.1.0, stands for each tool as it was first seen.
    fn agreed_effects(
        &self,
        server: &Server,
        check: &SavedCheck,
        introduction: Introduction<'_>,
    ) -> HashMap<String, Effect> {
        let mut effects: HashMap<_, _> = effects_now(&check.steps, introduction.tools).collect();
        if check.steps.iter().any(|step| !check.effects.contains_key(&step.tool)) {
            effects.extend(self.effects_last_seen(server, &check.steps));
        }
        effects.extend(check.effects.clone());
        effects
    }

    fn effects_last_seen(&self, server: &Server, steps: &[CallStep]) -> Vec<(String, Effect)> {
        let tools = self.store.details(&server.id).unwrap_or_default().tools;
        let effect_of = |step: &CallStep| {
            let listed = tools.iter().filter(|tool| tool.name.as_str() == step.tool);
            let worst = listed.map(|tool| Effect::from_hints(tool.read_only, tool.destructive)).max()?;
            Some((step.tool.clone(), worst))
        };
        steps.iter().filter_map(effect_of).collect()
    }

    /// Gives the ids of the servers whose check it changed.
    fn change_check(
        &self,
        server: &Server,
        mut change: impl FnMut(&mut SavedCheck),
    ) -> Result<Vec<String>, StoreError> {
        let (program, launch) = (self.program_of(server), Some(self.launch_key(server)));
        let shared = self.shared_check(server);
        let mut changed = None;
        self.store.update_preferences(&server.id, |preferences| {
            // What was saved for another program is not confirmed by a change to something else.
            let own = preferences.check.take().filter(|check| check.program == program);
            let mut check = own.or_else(|| shared.clone()).unwrap_or_default();
            change(&mut check);
            (check.program, check.launch) = (program.clone(), launch.clone());
            changed = (!check.is_empty()).then_some(check);
            preferences.check.clone_from(&changed);
        })?;

        let mut ids = vec![server.id.clone()];
        for (id, record) in self.store.records()? {
            let Some(twin) = record.preferences.check.filter(|check| id != server.id && check.launch == launch) else {
                continue;
            };
            let check = changed.clone().map(|check| SavedCheck { program: twin.program, ..check });
            self.store.update_preferences(&id, |preferences| preferences.check.clone_from(&check))?;
            ids.push(id);
        }
        Ok(ids)
    }

    fn shared_check(&self, server: &Server) -> Option<SavedCheck> {
        let check = by_launch(&self.store.records().ok()?).remove(&self.launch_key(server))?;
        Some(SavedCheck { program: self.program_of(server), ..check })
    }

    fn program_of(&self, server: &Server) -> String {
        self.store.key().program_fingerprint(&server.registration.definition)
    }
}

/// Of each step's tool that is listed. A server may list one name twice, with different hints.
fn effects_now<'a>(steps: &'a [CallStep], tools: &'a [Value]) -> impl Iterator<Item = (String, Effect)> {
    steps.iter().filter_map(|step| {
        let listed = tools.iter().filter(|tool| tool["name"] == step.tool.as_str());
        Some((step.tool.clone(), listed.map(Effect::of).max()?))
    })
}
