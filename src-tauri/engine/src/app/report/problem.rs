//! A server's line in the tray's menu: "gemini: calls failing since 14:02".

use chrono::Local;

use super::summary;
use crate::engine::{Attention, Health, Status};
use crate::model::i18n::Language;
use crate::model::redact::printable;
use crate::model::{Code, Layer, State};

/// `None` for a server that does not colour the icon.
pub(super) fn problem(health: &Health, status: &Status, language: Language) -> Option<String> {
    if !status.server.is_watched() || !matches!(status.attention(), Attention::Broken | Attention::AtRisk) {
        return None;
    }
    let name = printable(status.server.name());
    let Some((kind, since)) = kind_of_failure(status).zip(health.record(status).schedule.failing_since) else {
        return Some(language.format("problem-other", &[("name", &name), ("summary", &summary(status, language))]));
    };
    let [since, now] = [since, health.at].map(|at| at.with_timezone(&Local));
    let since = since.format(if since.date_naive() == now.date_naive() { "%H:%M" } else { "%m-%d %H:%M" });
    Some(language.format(&format!("problem-{kind}"), &[("name", &name), ("since", &since)]))
}

fn kind_of_failure(status: &Status) -> Option<&'static str> {
    let failed = Layer::ALL.into_iter().find(|layer| status.layers().get(*layer).state == State::Fail)?;
    Some(match (failed, status.decisive().map(|finding| finding.code)) {
        (Layer::Launch, Some(Code::ConnectTimeout)) => "slow",
        (Layer::Launch, Some(Code::HttpError | Code::CredentialRejected)) => "error",
        (Layer::Launch, _) if status.server.plan.remote().is_some() => "connect",
        (Layer::Launch, _) => "launch",
        (Layer::Tools, _) => "tools",
        (Layer::Call, _) => "call",
    })
}
