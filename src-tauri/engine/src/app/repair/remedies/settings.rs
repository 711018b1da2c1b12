//! Mends that change a setting of the client, or of the program behind a server.

use serde_json::json;

use super::entry::Entry;
use crate::app::repair::edit::Edit;
use crate::app::repair::step::{Kind, Step};
use crate::model::cause::InnerUntrustedDirectory;
use crate::model::{Cause, RawFinding, Verdict};
use crate::stages::clients::{self, Place, Unit};

/// No client is known to refuse a limit up to this.
const LONGEST_LIMIT_S: u32 = 600;
const TRUST_VARIABLE: &str = "GEMINI_CLI_TRUST_WORKSPACE";

/// Only for a server that does answer in the end: no limit helps one that never does.
pub(super) fn raise_limit(entry: &Entry<'_>, verdict: &Verdict) -> Option<Step> {
    let client = entry.server.plan.client;
    let setting = clients::limit_setting(client)?;
    let took_ms = verdict.handshake_ms?.max(verdict.cold_ms.unwrap_or_default());
    // Three times the start that was measured, in whole tens of seconds.
    let seconds = (took_ms.saturating_mul(3).div_ceil(10_000) * 10).min(LONGEST_LIMIT_S);
    if seconds * 1000 <= entry.server.plan.limit.ms? {
        return None;
    }
    let value = if setting.unit == Unit::Seconds { seconds } else { seconds * 1000 };
    let step = |edit| {
        Step::new(Kind::RaiseLimit, vec![edit])
            .with("client", client.title())
            .with("seconds", seconds)
            .with("key", setting.key)
    };
    Some(match setting.place {
        Place::Entry => step(entry.set(setting.key, json!(value))),
        Place::Variable(file) => {
            let edit = Edit::Set(vec!["env".to_owned(), setting.key.to_owned()], json!(value.to_string()));
            Step { elsewhere: Some(file(entry.machine)), ..step(edit).cautioned() }
        }
    })
}

/// Other programs refuse untrusted folders too, and this variable means nothing to them.
pub(super) fn trust_folder(entry: &Entry<'_>, finding: &RawFinding) -> Option<Step> {
    let mut clues = finding
        .evidence
        .as_deref()
        .into_iter()
        .chain(entry.server.traits.needs.iter().map(String::as_str))
        .chain(entry.server.target());
    let is_gemini = matches!(finding.cause, Cause::InnerUntrustedDirectory(InnerUntrustedDirectory::Gemini { .. }))
        || clues.any(|clue| clue.to_lowercase().contains("gemini") || clue.contains("--skip-trust"));
    // Whoever wrote `false` meant it.
    if !is_gemini || entry.written.env.contains_key(TRUST_VARIABLE) || entry.process().is_none() {
        return None;
    }
    Some(Step::new(Kind::TrustFolder, vec![entry.set_variable(TRUST_VARIABLE, "true")]).cautioned())
}
