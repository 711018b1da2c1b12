//! The sentences that sum up a light, a server and a whole machine.

use chrono::Utc;
use serde::Serialize;
use ts_rs::TS;

use crate::engine::{Attention, ClientCall, Engine, Server, Status};
use crate::model::cause::NotProbed;
use crate::model::i18n::Language;
use crate::model::{Cost, Finding, Layer, LimitSource, State, Verdict};
use crate::stages::clients;

/// One sentence for a server.
pub fn summary(status: &Status, language: Language) -> String {
    match (status.decisive(), &status.verdict) {
        (Some(finding), _) => language.wording(finding).message,
        (None, None) => language.text("summary-unprobed"),
        (None, Some(verdict)) => {
            let first_short = Layer::ALL.into_iter().find(|layer| verdict.layers.get(*layer).state != State::Pass);
            caption(status, first_short.unwrap_or(Layer::Call), language)
        }
    }
}

/// What proved a light, or why nothing did.
pub fn caption(status: &Status, layer: Layer, language: Language) -> String {
    if let Some(call) = status.client_call.as_ref().filter(|_| layer == Layer::Call) {
        return client_caption(status, call, language);
    }
    let Some(verdict) = &status.verdict else { return language.text("caption-skipped") };
    let light = verdict.layers.get(layer);
    match (layer, light.state, &verdict.called) {
        (Layer::Call, State::Skipped, _) if status.findings.iter().any(is_daily_cap) => {
            language.text("caption-call-capped")
        }
        (_, State::Skipped, _) => language.text("caption-skipped"),
        (Layer::Launch, State::Fail, _) if verdict.handshake_ms.is_none() => failure_caption(verdict, language),
        (Layer::Launch, ..) => handshake_caption(verdict, language),
        (Layer::Tools, ..) => tools_caption(verdict, language),
        (Layer::Call, State::Fail, None) => language.text("caption-calls-would-fail"),
        (Layer::Call, _, None) => language.text("caption-no-call"),
        (Layer::Call, state, Some(tool)) => {
            let id = match (state, light.depth) {
                (State::Fail, _) => "caption-call-failed".to_owned(),
                (_, Some(depth)) => format!("caption-call-{depth}"),
                (_, None) => "caption-call-unproven".to_owned(),
            };
            language.format(&id, &[("tool", tool)])
        }
    }
}

fn client_caption(status: &Status, ClientCall { light, tool }: &ClientCall, language: Language) -> String {
    let minutes = light.at.map_or(0, |at| (Utc::now() - at).num_minutes());
    let ago = match minutes {
        ..1 => language.text("window-ago.now"),
        1..60 => language.format("window-ago.minutes", &[("n", &minutes)]),
        _ => language.format("window-ago.hours", &[("n", &(minutes / 60))]),
    };
    let id = if light.state == State::Fail { "caption-client-failed" } else { "caption-client-called" };
    language.format(id, &[("client", &status.server.plan.client.title()), ("tool", tool), ("ago", &ago)])
}

fn is_daily_cap(finding: &Finding) -> bool {
    finding.cause() == Some(NotProbed::DailyCap.into())
}

fn failure_caption(verdict: &Verdict, language: Language) -> String {
    match verdict.failed_ms.filter(|_| !verdict.has_timed_out()) {
        Some(ms) => language.format("caption-launch-ended", &[("took", &language.duration(ms))]),
        None => language.text("caption-launch-failed"),
    }
}

fn handshake_caption(verdict: &Verdict, language: Language) -> String {
    let Some(took) = verdict.handshake_ms else { return language.text("caption-no-handshake") };
    let id = match verdict.limit.ms {
        None => "caption-handshake",
        Some(_) if verdict.limit.source == LimitSource::Assumed => "caption-handshake-of-assumed",
        Some(limit) if took > limit => "caption-handshake-late",
        Some(_) => "caption-handshake-of",
    };
    let limit = language.duration(verdict.limit.ms.unwrap_or_default());
    language.format(id, &[("took", &language.duration(took)), ("limit", &limit)])
}

fn tools_caption(verdict: &Verdict, language: Language) -> String {
    let Some(ready) = verdict.ready_ms else { return language.text("caption-tools-failed") };
    let took = language.duration(ready.saturating_sub(verdict.handshake_ms.unwrap_or_default()).max(1));
    // A verdict read without its details has no count to give.
    let id = if verdict.details.tool_list_bytes.is_some() { "caption-tools" } else { "caption-tools-uncounted" };
    language.format(id, &[("count", &verdict.details.tools.len()), ("took", &took)])
}

/// What Trilight cannot do or see on this machine.
pub(crate) fn warnings(engine: &Engine, language: Language) -> Vec<String> {
    let distributions = clients::wsl_distributions(&engine.machine);
    let wsl = (!distributions.is_empty())
        .then(|| language.format("wsl-note", &[("distributions", &distributions.join(", "))]));
    engine.store_troubles().iter().map(|trouble| trouble.message(language)).chain(wsl).collect()
}

/// The call that a probe would make, as far as it is known before one.
pub(crate) fn foreseen_call(engine: &Engine, server: &Server, language: Language) -> String {
    if let Some(step) = server.project_steps().first() {
        return language.format("foreseen-project", &[("tool", &server.redactor.text(&step.tool))]);
    }
    let saved = server.check.clone().unwrap_or_default();
    if let Some(step) = saved.steps.first() {
        let (tool, cost) = (server.redactor.text(&step.tool), saved.cost.unwrap_or_default());
        return language.format("foreseen-saved", &[("tool", &tool), ("cost", &cost)]);
    }
    let allowed = engine.allowed(server, &[]);
    match engine.recipes().foreseen_call(&server.plan) {
        Some((tool, cost)) if cost == Cost::Free || allowed.for_recipes.contains(&cost) => {
            language.format("foreseen-recipe", &[("tool", &tool), ("cost", &cost)])
        }
        Some((tool, cost)) => language.format("foreseen-needs-permission", &[("tool", &tool), ("cost", &cost)]),
        None if allowed.for_guesses.contains(&Cost::Remote) => language.text("foreseen-remote-guess"),
        None => language.text("foreseen-guess"),
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, TS, schemars::JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub struct Tally {
    pub broken: u32,
    pub at_risk: u32,
    pub unproven: u32,
    pub proven: u32,
    pub off: u32,
}

impl Tally {
    pub fn of(attentions: impl IntoIterator<Item = Attention>) -> Self {
        let mut tally = Self::default();
        for attention in attentions {
            *match attention {
                Attention::Broken => &mut tally.broken,
                Attention::AtRisk => &mut tally.at_risk,
                Attention::Unproven => &mut tally.unproven,
                Attention::Proven => &mut tally.proven,
                Attention::Off => &mut tally.off,
            } += 1;
        }
        tally
    }
}
