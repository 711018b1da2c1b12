//! Layer 3: what the answers to the call prove.

use super::answer::fault_on_stderr;
use super::{
    Answer, Case, Judgement, Outcome, breakdown, judge_answer, listing, observed, output, seconds, state_of_failure,
    transport,
};
use crate::model::cause::{BadArguments, CallError, CallTimeout, NoSafeCall};
use crate::model::names::words_of;
use crate::model::{
    Breakdown, CallChoice, CallEvidence, CallOrigin, CallPlan, Code, Cost, Depth, Layer, OutputSchemaRule, RawFinding,
    Severity, State, said_by,
};

pub(super) fn judge(case: &Case<'_>) -> Outcome {
    let unproven = |finding| Outcome::of(State::Unproven, finding);
    match &case.evidence.choice {
        None | Some(CallChoice::NotWanted) => Outcome::default(),
        Some(CallChoice::NoSafeCall) => unproven(RawFinding::note(NoSafeCall::Plain)),
        Some(CallChoice::NeedsPermission { tool, cost }) => {
            let tool = tool.clone();
            unproven(RawFinding::note(match cost {
                Cost::Free => NoSafeCall::Plain,
                Cost::Remote => NoSafeCall::Remote { tool },
                Cost::Browser => NoSafeCall::Browser { tool },
                Cost::Model => NoSafeCall::Model { tool },
            }))
        }
        Some(CallChoice::ToolGone(tool)) if case.plan.tool_filter.blocks(tool) => {
            unproven(RawFinding::warning(BadArguments::ToolBlocked { tool: tool.clone() }))
        }
        Some(CallChoice::ToolGone(tool)) => {
            unproven(RawFinding::warning(BadArguments::ToolGone { tool: tool.clone() }))
        }
        Some(CallChoice::ToolRiskier(tool)) => {
            unproven(RawFinding::warning(NoSafeCall::Riskier { tool: tool.clone() }))
        }
        Some(CallChoice::Make(plan)) => {
            let steps = case.evidence.calls.iter().enumerate().map(|(index, call)| {
                // A step after a failed one is the last, which cleans up.
                let planned = plan.steps.get(index).filter(|step| step.tool == call.tool).or(plan.steps.last());
                judge_step(case, plan, call, planned.and_then(|step| step.expect.as_deref()))
            });
            let mut outcomes: Vec<_> = steps.collect();
            let decisive = outcomes.iter().position(|outcome| !outcome.state.works());
            let remarkable = decisive.or_else(|| outcomes.iter().position(|outcome| !outcome.findings.is_empty()));
            if outcomes.is_empty() { Outcome::default() } else { outcomes.swap_remove(remarkable.unwrap_or(0)) }
        }
    }
}

/// How far a call that works has reached.
pub(super) fn depth(case: &Case<'_>, outcome: &Outcome) -> Option<Depth> {
    let Some(CallChoice::Make(plan)) = &case.evidence.choice else { return None };
    let has = |wanted: fn(Code) -> bool| outcome.findings.iter().any(|finding| wanted(finding.code()));
    outcome.state.works().then_some(if has(Code::is_upstream) {
        Depth::Upstream
    } else if has(|code| matches!(code, Code::ResourceLocked | Code::SecondCopy)) {
        Depth::Server
    } else {
        plan.depth.max(observed::depth(&case.evidence.calls))
    })
}

fn caused_by(finding: RawFinding) -> Outcome {
    Outcome::of(state_of_failure(finding.code()), finding)
}

fn judge_step(case: &Case<'_>, plan: &CallPlan, call: &CallEvidence, expected: Option<&str>) -> Outcome {
    let (said, reply) = match &call.answer {
        Ok(result) => (said_by(result), Ok(result)),
        Err(Breakdown::Rpc(error)) => (error.message.clone(), Err(error)),
        Err(other) => return unanswered(case, call, other),
    };
    let judgement = judge_answer(&Answer { tool: &call.tool, reply, stderr: &call.stderr });
    let is_users = plan.origin == CallOrigin::User;
    let expected = expected.filter(|text| !text.is_empty());
    let as_expected = expected.map(|text| said.contains(text));
    // What else the server tried is no matter if the expected text is there, or if a recipe says that it needs nothing.
    let needs_nothing = matches!(plan.origin, CallOrigin::Recipe(_)) && plan.depth == Depth::Server;
    let stands_alone = as_expected == Some(true) || needs_nothing && !matches!(judgement, Judgement::Failure(_));
    let judgement = if stands_alone { judgement } else { observed::rejudge(call, judgement) };
    let has_any = |texts: &[String]| texts.iter().any(|text| said.to_lowercase().contains(&text.to_lowercase()));
    if call.declined_question && as_expected != Some(true) && may_need_the_reply(&judgement, as_expected) {
        return caused_by(RawFinding::note(CallError::NeedsInput));
    }
    let judgement = match judgement {
        // Whoever chose the call knows its answer, so it is enough that nothing in it sounds like a failure.
        Judgement::NotUnderstood { line: None } if plan.origin != CallOrigin::Guess => {
            Judgement::Success { has_data: false }
        }
        Judgement::NotUnderstood { .. } if as_expected == Some(true) => Judgement::Success { has_data: true },
        judgement => judgement,
    };
    let tool = || call.tool.clone();
    let logged_fault = || fault_on_stderr(&call.stderr);
    let showing = |cause: CallError| RawFinding {
        evidence: output::decisive_line(&output::clean(&said)),
        ..RawFinding::warning(cause)
    };
    let hollow = || showing(CallError::Hollow { tool: tool() });
    let has_failed = matches!(judgement, Judgement::Failure(_));
    let unexpected = || {
        let cause = CallError::Unexpected { tool: tool(), expected: expected.unwrap_or_default().into() };
        // An answer that is no failure is the user's data.
        if has_failed { showing(cause) } else { RawFinding::warning(cause) }
    };

    let mut outcome = match judgement {
        _ if is_users && as_expected == Some(true) => accepted(case, call),
        _ if has_any(&plan.healthy_errors) => Outcome::bare(State::Pass),
        Judgement::Failure(failure) => match failure.code() {
            Code::CallError if has_any(&plan.hollow_answers) => Outcome::of(State::Fail, hollow()),
            // Trilight chose these arguments, so their refusal is no mark against the server.
            Code::BadArguments if plan.origin == CallOrigin::Guess => {
                caused_by(RawFinding { severity: Severity::Note, ..failure })
            }
            _ => caused_by(failure),
        },
        _ if has_any(&plan.hollow_answers) => Outcome::of(State::Fail, logged_fault().unwrap_or_else(hollow)),
        Judgement::NotUnderstood { line } => {
            let doubt = RawFinding { evidence: line, ..RawFinding::warning(CallError::Doubtful { tool: tool() }) };
            caused_by(logged_fault().unwrap_or(doubt))
        }
        _ if as_expected == Some(false) => caused_by(logged_fault().unwrap_or_else(unexpected)),
        Judgement::Empty => match logged_fault() {
            Some(fault) => caused_by(fault),
            // Whoever chose the call knows that its answer can be empty. A program that ran prints something.
            None if plan.may_be_empty => accepted(case, call),
            None if plan.origin != CallOrigin::Guess && plan.depth == Depth::Server => accepted(case, call),
            None => caused_by(RawFinding::warning(CallError::Empty { tool: tool() })),
        },
        Judgement::Success { has_data } => match logged_fault() {
            Some(fault) if !has_data => caused_by(fault),
            Some(RawFinding { evidence, .. }) => {
                let remark = RawFinding { evidence, ..RawFinding::warning(CallError::Stderr { tool: tool() }) };
                accepted(case, call).at_best(State::Warn, remark)
            }
            None => accepted(case, call),
        },
    };
    if is_users && as_expected == Some(false) && outcome.state != State::Fail {
        outcome.findings.retain(|finding| finding.code() != Code::CallError);
        outcome = outcome.at_best(State::Fail, unexpected());
    }
    outcome
}

/// Whether the call might have ended otherwise, had the server's question been answered.
fn may_need_the_reply(judgement: &Judgement, as_expected: Option<bool>) -> bool {
    match judgement {
        Judgement::Success { has_data: true } => as_expected == Some(false),
        Judgement::Failure(failure) => {
            let asks_for_access = [Code::InnerAuthMissing, Code::EnvMissing, Code::InnerUntrustedDirectory];
            state_of_failure(failure.code()) != State::Fail || asks_for_access.contains(&failure.code())
        }
        _ => true,
    }
}

/// Whether the chosen calls only ask the server itself for a sign of life, which hides nothing that it lacks.
pub(super) fn is_only_a_ping(case: &Case<'_>) -> bool {
    let is_ping = |call: &CallEvidence| {
        let says_pong = call.answer.as_ref().is_ok_and(|result| said_by(result).trim().eq_ignore_ascii_case("pong"));
        says_pong || words_of(&call.tool).split_whitespace().any(|word| word == "ping" || word == "echo")
    };
    !case.evidence.calls.is_empty() && case.evidence.calls.iter().all(is_ping)
}

/// A good answer, unless the client would throw it away.
fn accepted(case: &Case<'_>, call: &CallEvidence) -> Outcome {
    let mismatch = match (&case.evidence.listing, &call.answer) {
        (Some(Ok(tools)), Ok(result)) => listing::output_mismatch(tools, &call.tool, result),
        _ => None,
    };
    let state = if case.plan.tolerance.output_schemas == OutputSchemaRule::Unused { State::Warn } else { State::Fail };
    mismatch.map_or(Outcome::bare(State::Pass), |finding| Outcome::of(state, finding))
}

fn unanswered(case: &Case<'_>, call: &CallEvidence, why: &Breakdown) -> Outcome {
    if let Some((state, findings)) = transport::explain(case, Layer::Call, why) {
        return Outcome { state, findings };
    }
    match why {
        Breakdown::Timeout(waited) => {
            let timeout = RawFinding::warning(CallTimeout::Plain { tool: call.tool.clone(), waited: seconds(*waited) });
            let logged = fault_on_stderr(&call.stderr).filter(|fault| state_of_failure(fault.code()) == State::Fail);
            match logged.or_else(|| observed::cause_of_silence(call)) {
                Some(fault) => Outcome { state: State::Unproven, findings: vec![timeout] }.at_best(State::Fail, fault),
                None => caused_by(timeout),
            }
        }
        _ => {
            let outcome = breakdown::judge(case, Layer::Call, why, &call.stderr);
            let only_exited = outcome.findings.iter().all(|finding| finding.code() == Code::Exited);
            match observed::cause_of_silence(call).filter(|_| only_exited) {
                Some(fault) => outcome.at_best(State::Fail, fault),
                None => outcome,
            }
        }
    }
}
