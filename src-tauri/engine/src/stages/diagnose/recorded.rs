//! Judges an answer that a client recorded. The judge is a probe's; this adds what may be kept of its verdict.

use serde_json::Value;

use super::catalogue::{self, Phase};
use super::echo::Echo;
use super::subject::{self, Asked};
use super::{Answer, Judgement, Outcome, judge_answer, output, state_of_failure};
use crate::model::cause::{Exited, SignInRequired};
use crate::model::redact::is_secret_name;
use crate::model::{Code, LaunchPlan, Layer, RawFinding, RecordedAnswer, RpcError, State, UseOutcome, said_by};

/// How the clients say that a remote server no longer takes their own sign-in.
const LAPSED: &[&str] =
    &["requires re-authorization", "needs authentication", "auth required", "invalid_grant", "endpoint (http 401)"];

pub(crate) struct RecordedCall<'a> {
    pub plan: &'a LaunchPlan,
    pub server: &'a str,
    pub tool: &'a str,
    pub asked: Asked<'a>,
    pub answer: &'a RecordedAnswer,
}

/// It holds nothing of a good answer, and no argument.
#[derive(Debug)]
pub(crate) struct Judged {
    pub outcome: UseOutcome,
    pub state: State,
    pub finding: Option<RawFinding>,
}

pub(crate) fn judge_recorded(call: &RecordedCall<'_>) -> Judged {
    let answered = |state| Judged { outcome: UseOutcome::Answered, state, finding: None };
    match call.answer {
        RecordedAnswer::Unread => return answered(State::Unproven),
        RecordedAnswer::Closed => return failed(State::Fail, RawFinding::error(Exited::InClient)),
        RecordedAnswer::Result(_) | RecordedAnswer::Rpc(_) => {}
    }
    if sign_in_has_lapsed(call) {
        return failed(State::Unproven, RawFinding::warning(SignInRequired::InClient));
    }
    match judge(call.tool, call.answer) {
        Some(Judgement::Success { .. }) => answered(State::Pass),
        Some(Judgement::Failure(finding)) if subject::is_callers(&finding.cause, call.asked) => {
            Judged { outcome: UseOutcome::BadArguments, state: State::Unproven, finding: None }
        }
        Some(Judgement::Failure(finding)) => match without_arguments(call, finding) {
            Some(finding) => failed(state_of_failure(finding.code()), finding),
            None => answered(State::Unproven),
        },
        _ => answered(State::Unproven),
    }
}

fn judge(tool: &str, answer: &RecordedAnswer) -> Option<Judgement> {
    let reply = match answer {
        RecordedAnswer::Result(result) => Ok(result),
        RecordedAnswer::Rpc(error) => Err(error),
        RecordedAnswer::Closed | RecordedAnswer::Unread => return None,
    };
    Some(judge_answer(&Answer { tool, reply, stderr: "" }))
}

fn failed(state: State, finding: RawFinding) -> Judged {
    let outcome = if finding.code() == Code::BadArguments { UseOutcome::BadArguments } else { UseOutcome::Failed };
    let finding = Outcome::of(state, finding.layer(Layer::Call)).findings.pop();
    Judged { outcome, state, finding: finding.filter(|_| outcome == UseOutcome::Failed) }
}

/// The words of an answer that the server or the client marked as an error.
fn stated_error(answer: &RecordedAnswer) -> Option<String> {
    match answer {
        RecordedAnswer::Result(result) if result["isError"] == true => Some(said_by(result)),
        RecordedAnswer::Rpc(error) => Some(error.message.clone()),
        _ => None,
    }
}

/// Whether a client's failure to connect, in its own words, is a refusal of its sign-in.
pub(super) fn was_not_let_in(failure: &str) -> bool {
    let failure = failure.to_lowercase();
    LAPSED.iter().chain(&["unauthorized", "http 401"]).any(|words| failure.contains(words))
}

fn sign_in_has_lapsed(call: &RecordedCall<'_>) -> bool {
    let signs_in = call.plan.remote().is_some_and(|remote| !remote.headers.keys().any(|name| is_secret_name(name)));
    let error = stated_error(call.answer).filter(|_| signs_in).unwrap_or_default().to_lowercase();
    LAPSED.iter().any(|words| error.contains(words))
}

/// The failure as it may be kept. `None` for an ordinary answer whose only error is the user's own words, repeated.
fn without_arguments(call: &RecordedCall<'_>, finding: RawFinding) -> Option<RawFinding> {
    let Asked::Arguments(arguments) = call.asked else { return Some(known_words_only(finding)) };
    let launch = call.plan.process().map(|process| format!("{} {}", process.command, process.args.join(" ")));
    let echo = Echo::of(arguments, &format!("{} {} {}", call.server, call.tool, launch.unwrap_or_default()));
    let cause_in = |clean: &dyn Fn(&str) -> String| match judge(call.tool, &as_error(call.answer, clean)) {
        Some(Judgement::Failure(finding)) => Some(finding),
        _ => None,
    };
    let own = cause_in(&|text| echo.without_values(text))?;
    if own.code() != finding.code() && stated_error(call.answer).is_none() {
        return None;
    }
    // A prompt may share words with the error by chance, and taking those out may lose the cause.
    let wordless = cause_in(&|text| echo.without_words(text)).filter(|wordless| wordless.code() == own.code());
    Some(wordless.unwrap_or_else(|| known_words_only(own)))
}

/// Where arguments cannot be told from the rest of a line, only the words that name a known cause are kept.
fn known_words_only(finding: RawFinding) -> RawFinding {
    let line = output::clean(finding.evidence.as_deref().unwrap_or_default());
    let words = catalogue::find(&line, Phase::Call).and_then(|known| line.get(known.offset..known.end));
    RawFinding { evidence: words.map(|words| words.trim().to_owned()), ..finding }
}

fn as_error(answer: &RecordedAnswer, clean: &dyn Fn(&str) -> String) -> RecordedAnswer {
    match answer {
        RecordedAnswer::Result(result) => {
            let mut result = cleaned(result, clean);
            result["isError"] = true.into();
            RecordedAnswer::Result(result)
        }
        RecordedAnswer::Rpc(error) => {
            RecordedAnswer::Rpc(RpcError { code: error.code, message: clean(&error.message), data: None })
        }
        other => other.clone(),
    }
}

fn cleaned(value: &Value, clean: &dyn Fn(&str) -> String) -> Value {
    match value {
        Value::String(text) => clean(text).into(),
        Value::Number(number) if clean(&number.to_string()) != number.to_string() => Value::Null,
        Value::Array(items) => items.iter().map(|item| cleaned(item, clean)).collect(),
        Value::Object(fields) => {
            let field = |(key, value): (&String, &Value)| match key.as_str() {
                "type" => (key.clone(), value.clone()),
                _ => (key.clone(), cleaned(value, clean)),
            };
            Value::Object(fields.iter().map(field).collect())
        }
        plain => plain.clone(),
    }
}
