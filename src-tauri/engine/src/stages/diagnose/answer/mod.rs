//! The one judge of a call's answer. It takes the answer from any source: a probe's call, or one that a client
//! recorded.

#[cfg(test)]
mod corpus;
mod fields;
mod log;
mod prose;
mod reading;
mod shape;
mod tone;

use serde_json::Value;

use self::reading::Reading;
pub(super) use self::tone::may_be_catalogued;
use super::catalogue::{self, Phase};
use super::output;
use crate::model::cause::{BadArguments, CallError, EnvMissing, InnerProgramMissing, PackageNotFound, WindowsShim};
use crate::model::{Cause, Code, RawFinding, RpcError, State};

/// What came back from one call of a tool.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Answer<'a> {
    pub tool: &'a str,
    /// The result of `tools/call`, or the error in its place.
    pub reply: Result<&'a Value, &'a RpcError>,
    /// What the server logged meanwhile, if that is known.
    pub stderr: &'a str,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Judgement {
    /// The call failed, for this cause. [`state_of_failure`] says what that proves.
    Failure(RawFinding),
    /// `has_data` is false for a bare acknowledgement, and for "nothing found".
    Success { has_data: bool },
    /// The answer says nothing at all.
    Empty,
    /// With a `line`, that sounds like a failure. Without, it is plain words that show nothing either way.
    NotUnderstood { line: Option<String> },
}

pub(crate) fn judge_answer(answer: &Answer<'_>) -> Judgement {
    let reading = match answer.reply {
        Ok(result) => reading::read(result),
        Err(error) => Reading::Error(rpc_text(error)),
    };
    match reading {
        Reading::Error(text) => Judgement::Failure(cause_of_error(answer, &text)),
        Reading::Doubtful(line) => Judgement::NotUnderstood { line: Some(line) },
        Reading::Empty => Judgement::Empty,
        Reading::Neutral => Judgement::NotUnderstood { line: None },
        Reading::Acknowledgement => Judgement::Success { has_data: false },
        Reading::Data => Judgement::Success { has_data: true },
    }
}

/// What a failure with this cause says of layer 3.
pub(crate) fn state_of_failure(code: Code) -> State {
    match code {
        Code::UpstreamRateLimit | Code::UpstreamQuota | Code::UpstreamAuth => State::Pass,
        Code::UpstreamError | Code::ResourceLocked => State::Warn,
        Code::BadArguments | Code::CallError | Code::CallTimeout => State::Unproven,
        _ => State::Fail,
    }
}

fn is_wiring(finding: &RawFinding) -> bool {
    state_of_failure(finding.code()) == State::Fail || finding.cause == Cause::ResourceLocked
}

pub(super) fn rpc_text(error: &RpcError) -> String {
    output::clean(&format!("{}\n{}", error.message, fields::flatten(error.data.as_ref().unwrap_or(&Value::Null))))
}

/// A fault in the wiring wins, wherever it shows. Otherwise the answer's own words come before the log's.
fn cause_of_error(answer: &Answer<'_>, text: &str) -> RawFinding {
    let find = |text: &str| catalogue::find_in_stack(text, Phase::Call).map(|known| known.finding);
    let stderr = output::clean(answer.stderr);
    let logged = || find(&output::grave_lines(&stderr));
    // Some words name a cause only in an error, and the flag says that this is one.
    let as_flagged = || {
        let is_flagged = !answer.reply.is_ok_and(|result| result["isError"] != true);
        let known = is_flagged.then(|| find(&format!("Error: {text}")))??;
        Some(RawFinding { evidence: output::decisive_line(text), ..known })
    };
    let known = match find(text) {
        // The log may name the program that the answer does not.
        Some(vague) if is_unnamed(&vague.cause) => {
            logged().filter(|logged| logged.code() == vague.code()).or(Some(vague))
        }
        Some(finding) if is_wiring(&finding) || finding.code() == Code::BadArguments => Some(finding),
        Some(finding) => logged().filter(is_wiring).or(Some(finding)),
        None => logged().or_else(|| find(&output::unresolved_lines(&stderr)).filter(is_wiring)).or_else(as_flagged),
    };
    let tool = answer.tool.to_owned();
    match known {
        Some(finding) if finding.code() == Code::BadArguments => {
            RawFinding { cause: BadArguments::Plain { tool }.into(), ..finding }
        }
        Some(finding) => finding,
        None => {
            let refused = answer.reply.is_err_and(|error| error.code == RpcError::INVALID_PARAMS);
            let cause: Cause =
                if refused { BadArguments::Plain { tool }.into() } else { CallError::Plain { tool }.into() };
            // Some servers answer with the tool's name alone, and log the reason.
            let is_terse = text.trim_end().ends_with(answer.tool) && output::has_error_line(&stderr);
            let evidence = output::decisive_line(if is_terse { &stderr } else { text });
            RawFinding { evidence, ..RawFinding::warning(cause) }
        }
    }
}

fn is_unnamed(cause: &Cause) -> bool {
    matches!(
        cause,
        Cause::InnerProgramMissing(InnerProgramMissing::Unnamed)
            | Cause::WindowsShim(WindowsShim::Unnamed)
            | Cause::EnvMissing(EnvMissing::Unnamed)
            | Cause::PackageNotFound(PackageNotFound::Unnamed)
    )
}

/// A fault in the wiring that the server logged during a call whose answer was no error.
pub(super) fn fault_on_stderr(stderr: &str) -> Option<RawFinding> {
    let grave = output::grave_lines(&output::clean(stderr));
    let known = may_be_catalogued(&grave).then(|| catalogue::find(&grave, Phase::Call))??;
    Some(known.finding).filter(is_wiring)
}
