//! Layer 3: what the answers to the call prove.

use serde_json::Value;

use super::answer::{self, Reading};
use super::catalogue::{self, Phase};
use super::{Case, Outcome, breakdown, listing, output, prose, seconds, transport};
use crate::model::names::is_among;
use crate::model::{
    Breakdown, CallChoice, CallEvidence, CallOrigin, CallPlan, Code, Depth, Layer, RawFinding, RpcError, Severity,
    State, said_by,
};

pub(super) fn judge(case: &Case<'_>) -> Outcome {
    let unproven = |finding| Outcome::of(State::Unproven, finding);
    match &case.evidence.choice {
        None | Some(CallChoice::NotWanted) => Outcome::default(),
        Some(CallChoice::NoSafeCall) => unproven(RawFinding::note(Code::NoSafeCall)),
        Some(CallChoice::NeedsPermission { tool, cost }) => {
            unproven(RawFinding::note(Code::NoSafeCall).variant(cost.to_string()).param("tool", tool))
        }
        Some(CallChoice::ToolGone(tool)) => {
            unproven(RawFinding::warning(Code::BadArguments).variant("tool-gone").param("tool", tool))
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
    let has = |wanted: fn(Code) -> bool| outcome.findings.iter().any(|finding| wanted(finding.code));
    outcome.state.works().then_some(if has(Code::is_upstream) {
        Depth::Upstream
    } else if has(|code| matches!(code, Code::ResourceLocked | Code::SecondCopy)) {
        Depth::Server
    } else {
        plan.depth
    })
}

/// What an error with this cause says of layer 3.
fn state_of(code: Code) -> State {
    match code {
        Code::UpstreamRateLimit | Code::UpstreamQuota | Code::UpstreamAuth => State::Pass,
        Code::UpstreamError | Code::ResourceLocked => State::Warn,
        Code::BadArguments | Code::CallError | Code::CallTimeout => State::Unproven,
        _ => State::Fail,
    }
}

fn is_wiring(finding: &RawFinding) -> bool {
    state_of(finding.code) == State::Fail || finding.code == Code::ResourceLocked
}

fn caused_by(finding: RawFinding) -> Outcome {
    Outcome::of(state_of(finding.code), finding)
}

fn judge_step(case: &Case<'_>, plan: &CallPlan, call: &CallEvidence, expected: Option<&str>) -> Outcome {
    let (said, reading) = match &call.answer {
        Ok(result) => (said_by(result), answer::read(result)),
        Err(Breakdown::Rpc(error)) => (error.message.clone(), Reading::Error(rpc_text(error))),
        Err(other) => return unanswered(case, call, other),
    };
    let is_users = plan.origin == CallOrigin::User;
    let expected = expected.filter(|text| !text.is_empty());
    let as_expected = expected.map(|text| said.contains(text));
    let has_any = |texts: &[String]| texts.iter().any(|text| said.to_lowercase().contains(&text.to_lowercase()));
    let about = |variant| RawFinding::warning(Code::CallError).variant(variant).param("tool", &call.tool);
    let showing = |finding| RawFinding { evidence: output::decisive_line(&output::clean(&said)), ..finding };
    let unexpected = || showing(about("unexpected").param("expected", expected.unwrap_or_default()));

    let mut outcome = match reading {
        _ if is_users && as_expected == Some(true) => accepted(case, call),
        _ if has_any(&plan.healthy_errors) => Outcome::bare(State::Pass),
        Reading::Error(text) => match cause_of_error(call, &text) {
            unknown if unknown.code == Code::CallError && has_any(&plan.hollow_answers) => {
                Outcome::of(State::Fail, showing(about("hollow")))
            }
            // Trilight chose these arguments, so their refusal is no mark against the server.
            cause if cause.code == Code::BadArguments && plan.origin == CallOrigin::Guess => {
                caused_by(RawFinding { severity: Severity::Note, ..cause })
            }
            cause => caused_by(cause),
        },
        _ if has_any(&plan.hollow_answers) => {
            Outcome::of(State::Fail, fault_on_stderr(call).unwrap_or_else(|| showing(about("hollow"))))
        }
        Reading::Doubtful(line) => caused_by(fault_on_stderr(call).unwrap_or_else(|| about("doubtful").evidence(line))),
        _ if as_expected == Some(false) => caused_by(fault_on_stderr(call).unwrap_or_else(unexpected)),
        Reading::Empty => match fault_on_stderr(call) {
            Some(fault) => caused_by(fault),
            // Whoever chose the call knows that its answer can be empty. A program that ran prints something.
            None if plan.may_be_empty => accepted(case, call),
            None if plan.origin != CallOrigin::Guess && plan.depth == Depth::Server => accepted(case, call),
            None => caused_by(about("empty")),
        },
        Reading::Works => match fault_on_stderr(call) {
            Some(fault) if says_nothing(&said) => caused_by(fault),
            Some(fault) => {
                accepted(case, call).at_best(State::Warn, RawFinding { evidence: fault.evidence, ..about("stderr") })
            }
            None => accepted(case, call),
        },
    };
    if is_users && as_expected == Some(false) && outcome.state != State::Fail {
        outcome.findings.retain(|finding| finding.code != Code::CallError);
        outcome = outcome.at_best(State::Fail, unexpected());
    }
    outcome
}

/// A good answer, unless the client would throw it away.
fn accepted(case: &Case<'_>, call: &CallEvidence) -> Outcome {
    let mismatch = match (&case.evidence.listing, &call.answer) {
        (Some(Ok(tools)), Ok(result)) => listing::output_mismatch(tools, &call.tool, result),
        _ => None,
    };
    mismatch.map_or(Outcome::bare(State::Pass), |finding| Outcome::of(State::Fail, finding))
}

fn unanswered(case: &Case<'_>, call: &CallEvidence, why: &Breakdown) -> Outcome {
    if let Some((state, findings)) = transport::explain(case, Layer::Call, why) {
        return Outcome { state, findings };
    }
    match why {
        Breakdown::Timeout(waited) => {
            let timeout =
                RawFinding::warning(Code::CallTimeout).param("tool", &call.tool).param("waited", seconds(*waited));
            match fault_on_stderr(call).filter(|fault| state_of(fault.code) == State::Fail) {
                Some(fault) => Outcome { state: State::Fail, findings: vec![fault, timeout] },
                None => caused_by(timeout),
            }
        }
        _ => breakdown::judge(case, Layer::Call, why, &call.stderr),
    }
}

pub(super) fn rpc_text(error: &RpcError) -> String {
    output::clean(&format!("{}\n{}", error.message, answer::flatten(error.data.as_ref().unwrap_or(&Value::Null))))
}

/// A fault in the wiring wins, wherever it shows. Otherwise the answer's own words come before the log's.
fn cause_of_error(call: &CallEvidence, text: &str) -> RawFinding {
    let find = |text: &str| catalogue::find(text, Phase::Call).map(|cause| cause.finding);
    let stated = find(text);
    let stderr = output::clean(&call.stderr);
    let logged = || find(&output::grave_lines(&stderr));
    let finding = match stated {
        // The log may name the program that the answer does not.
        Some(vague) if vague.variant.as_deref() == Some("unnamed") => {
            logged().filter(|logged| logged.code == vague.code).or(Some(vague))
        }
        Some(finding) if is_wiring(&finding) || finding.code == Code::BadArguments => Some(finding),
        Some(finding) => logged().filter(is_wiring).or(Some(finding)),
        None => logged().or_else(|| find(&output::unresolved_lines(&stderr)).filter(is_wiring)),
    };
    let finding = finding.unwrap_or_else(|| {
        let refused = matches!(&call.answer, Err(Breakdown::Rpc(error)) if error.code == RpcError::INVALID_PARAMS);
        // Some servers answer with the tool's name alone, and log the reason.
        let is_terse = text.trim_end().ends_with(&call.tool) && output::has_error_line(&stderr);
        let evidence = output::decisive_line(if is_terse { &stderr } else { text });
        RawFinding { evidence, ..RawFinding::warning(if refused { Code::BadArguments } else { Code::CallError }) }
    });
    finding.param("tool", &call.tool)
}

/// A fault in the wiring that the server logged during a call whose answer was no error.
fn fault_on_stderr(call: &CallEvidence) -> Option<RawFinding> {
    let grave = output::grave_lines(&output::clean(&call.stderr));
    let cause = prose::sounds_troubled(&grave).then(|| catalogue::find(&grave, Phase::Call))??;
    Some(cause.finding).filter(is_wiring)
}

/// What a wrapper answers when it has swallowed its program's failure.
fn says_nothing(said: &str) -> bool {
    let lower = said.to_lowercase();
    let words: Vec<_> = output::words(&lower).collect();
    let is_blank = |word: &&str| is_among(word, "no none null undefined unknown unavailable empty nothing");
    (words.is_empty() && said.is_ascii()) || (words.len() <= 6 && words.iter().take(2).any(is_blank))
}
