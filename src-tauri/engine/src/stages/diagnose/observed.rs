//! Joins what a server answered with what the observer saw it do.

mod activity;
#[cfg(test)]
mod tests;

use serde_json::Value;

use self::activity::Activity;
use super::answer::fault_on_stderr;

use super::{Judgement, state_of_failure};
use crate::model::cause::{
    BackendUnreachable, CallError, InnerProgramMissing, NotExecutable, TlsUntrusted, WindowsShim,
};
use crate::model::{
    Attempt, AttemptFault, AttemptResult, AttemptTarget, CallEvidence, Cause, Code, Depth, RawFinding, State,
    text_blocks,
};

/// In characters. An apology is no longer than this.
const SHORT_TEXT: usize = 200;

/// What the call proves, given the judgement of its answer alone.
pub(super) fn rejudge(call: &CallEvidence, judgement: Judgement) -> Judgement {
    let activity = Activity::of(&call.attempts);
    match judgement {
        _ if call.attempts.is_empty() => judgement,
        Judgement::Failure(stated) => Judgement::Failure(cause_of_failure(call, stated, &activity)),
        _ => match hidden_failure(call, &judgement, &activity) {
            Some(failure) => Judgement::Failure(failure),
            // A service can answer 200 and still say that it failed, so words that sound like a failure keep their doubt.
            None if activity.ended_well() && judgement == (Judgement::NotUnderstood { line: None }) => {
                Judgement::Success { has_data: true }
            }
            None => judgement,
        },
    }
}

/// Why a call got no answer, if all that the server tried has failed.
pub(super) fn cause_of_silence(call: &CallEvidence) -> Option<RawFinding> {
    Activity::of(&call.attempts).sole_fault().and_then(finding)
}

/// How far these calls were seen to reach.
pub(super) fn depth(calls: &[CallEvidence]) -> Depth {
    calls.iter().map(|call| Activity::of(&call.attempts).depth()).max().unwrap_or_default()
}

/// A fault in the wiring that the answer quotes stands. A guess from its words gives way to what was seen.
fn cause_of_failure(call: &CallEvidence, stated: RawFinding, activity: &Activity<'_>) -> RawFinding {
    let is_unknown = matches!(stated.code(), Code::CallError | Code::CallTimeout);
    let is_vague_address = matches!(
        stated.cause,
        Cause::BackendUnreachable(
            BackendUnreachable::Plain | BackendUnreachable::Network | BackendUnreachable::Dropped
        )
    );
    let is_vague_program = matches!(
        stated.cause,
        Cause::InnerProgramMissing(InnerProgramMissing::Unnamed) | Cause::WindowsShim(WindowsShim::Unnamed)
    );
    // "Is the service running?" is also said of one that has answered every request.
    if is_vague_address && activity.was_told_not_found() {
        let cause = CallError::Plain { tool: call.tool.clone() };
        return RawFinding { evidence: stated.evidence, ..RawFinding::warning(cause) };
    }
    let is_program = |attempt: &&Attempt| matches!(attempt.target, AttemptTarget::Program(_));
    let seen = if is_unknown {
        activity.last_fault().or(activity.refusal()).or(activity.outage())
    } else if is_vague_address {
        activity.last_fault().filter(|fault| !is_program(fault)).or(activity.refusal())
    } else if is_vague_program {
        activity.last_fault().filter(is_program)
    } else if stated.code().is_upstream() {
        // "Check your key" is also said of a service that was never reached.
        activity.sole_fault()
    } else if state_of_failure(stated.code()) == State::Fail {
        None
    } else {
        activity.refusal()
    };
    seen.and_then(finding).unwrap_or(stated)
}

/// A failure behind an answer that does not own up to one.
fn hidden_failure(call: &CallEvidence, judgement: &Judgement, activity: &Activity<'_>) -> Option<RawFinding> {
    if let Some(refusal) = activity.refusal().filter(|refusal| !activity.was_made_good(refusal)) {
        return finding(refusal);
    }
    let swallowed = |attempt: &Attempt| {
        RawFinding::warning(CallError::Swallowed { tool: call.tool.clone() }).evidence(attempt.to_string())
    };
    let may_be_a_failure = matches!(judgement, Judgement::NotUnderstood { line: Some(_) });
    if !may_be_a_failure && has_data(call, activity) {
        return activity.all_failed().map(swallowed);
    }
    // A server that says all is well may only have been looking for a program that it can do without.
    let is_optional =
        |fault: &Attempt| matches!((judgement, &fault.target), (Judgement::Success { .. }, AttemptTarget::Program(_)));
    let cause = activity.sole_fault().filter(|fault| !is_optional(fault)).or(activity.outage()).and_then(finding);
    cause.or_else(|| activity.doubt().map(|doubt| fault_on_stderr(&call.stderr).unwrap_or_else(|| swallowed(doubt))))
}

/// Anything but one short line of words. A number counts as data, unless the line is about what failed.
fn has_data(call: &CallEvidence, activity: &Activity<'_>) -> bool {
    let Ok(result) = &call.answer else { return false };
    let text = text_blocks(result).collect::<Vec<_>>().join("\n");
    let text = text.trim();
    if text.is_empty() {
        let has_media = result["content"].as_array().into_iter().flatten().any(|block| block["type"] != "text");
        return has_media || result["structuredContent"].is_object();
    }
    let names_the_fault = activity.last_fault().is_some_and(|fault| text.contains(fault.target.name()));
    serde_json::from_str::<Value>(text).is_ok_and(|json| json.is_array() || json.is_object())
        || text.lines().count() > 1
        || text.chars().count() > SHORT_TEXT
        || text.contains(char::is_numeric) && !names_the_fault
}

fn finding(attempt: &Attempt) -> Option<RawFinding> {
    let name = attempt.target.name().to_owned();
    let cause: Cause = match attempt.result {
        AttemptResult::Failed(fault) => match fault {
            AttemptFault::NotFound => InnerProgramMissing::Plain { program: name }.into(),
            AttemptFault::NotExecutable => NotExecutable::Inner { program: name }.into(),
            AttemptFault::NeedsShell => WindowsShim::Refused { program: name }.into(),
            AttemptFault::Refused => BackendUnreachable::Refused { address: name }.into(),
            AttemptFault::UnknownHost => BackendUnreachable::UnknownHost { address: name }.into(),
            AttemptFault::Unreachable | AttemptFault::NoReply => BackendUnreachable::Silent { address: name }.into(),
            AttemptFault::Untrusted => TlsUntrusted::Plain.into(),
        },
        AttemptResult::Status(401 | 403) => Cause::UpstreamAuth,
        AttemptResult::Status(402) => Cause::UpstreamQuota,
        AttemptResult::Status(429) => Cause::UpstreamRateLimit,
        AttemptResult::Status(500..) => Cause::UpstreamError,
        _ => return None,
    };
    Some(RawFinding::warning(cause).evidence(attempt.to_string()))
}
