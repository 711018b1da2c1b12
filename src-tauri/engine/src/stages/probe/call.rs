//! Layer 3: makes the chosen calls, and keeps what the server wrote to stderr during each.

use std::time::Duration;

use serde_json::{Map, Value, json};

use super::capabilities;
use super::capture::Capture;
use super::mirrored;
use super::session::Session;
use crate::model::{Breakdown, CallEvidence, CallPlan, CallStep, Channel, said_by, text_blocks};
use crate::stages::observer::Observer;

/// How often a call is repeated for a server that answers `input_required`.
const ROUNDS: usize = 5;
/// The cause of an error is often logged just after it, or passes through a launcher first.
const LINGER_AFTER_ERROR: Duration = Duration::from_millis(60);
/// A server takes up a root in the background, and may refuse a call that meets it halfway. A user's call never does.
const WAIT_AFTER_ROOT: Duration = Duration::from_millis(100);
const ATTEMPTS_SHOWN: usize = 20;
const TERSE_BYTES: usize = 200;
const MISSING_CAPABILITY: i64 = -32021;
const URL_ELICITATION: i64 = -32042;

pub(super) async fn make(
    session: &mut Session,
    plan: &CallPlan,
    tools: &[Value],
    observer: Option<&Observer>,
) -> Vec<CallEvidence> {
    if session.gave_root {
        tokio::time::sleep(WAIT_AFTER_ROOT).await;
    }
    let mut calls = Vec::new();
    let mut failed = false;
    for (index, step) in plan.steps.iter().enumerate() {
        if failed && index + 1 < plan.steps.len() {
            continue;
        }
        let call = make_one(session, step, tools, observer).await;
        failed |= !lets_plan_go_on(plan, step, &call.answer) || (call.declined_question && step.expect.is_none());
        let is_gone = matches!(call.answer, Err(Breakdown::Exited(_) | Breakdown::LimitExceeded(_)));
        calls.push(call);
        if is_gone {
            break;
        }
    }
    calls
}

async fn make_one(
    session: &mut Session,
    step: &CallStep,
    tools: &[Value],
    observer: Option<&Observer>,
) -> CallEvidence {
    session.transport.settle(Duration::ZERO).await;
    session.record.lock().call_stderr = Some(Capture::default());
    session.refused_input = false;
    let watched = observer.map(|observer| (observer, observer.mark()));
    let answer = match rounds(session, step, tools).await {
        Err(Breakdown::Rpc(error)) if [MISSING_CAPABILITY, URL_ELICITATION].contains(&error.code) => {
            Err(Breakdown::NeedsInput)
        }
        answer => answer,
    };
    let declined_question = session.refused_input;
    let linger = if answer.as_ref().is_ok_and(has_substance) { Duration::ZERO } else { LINGER_AFTER_ERROR };
    session.transport.settle(linger).await;
    let stderr = session.record.lock().call_stderr.take().unwrap_or_default().text();
    let attempts = watched.map(|(observer, mark)| observer.attempts_since(mark)).unwrap_or_default();
    for attempt in attempts.iter().take(ATTEMPTS_SHOWN) {
        session.record.note(Channel::Event, attempt.to_string());
    }
    CallEvidence { tool: step.tool.clone(), answer, declined_question, stderr, attempts }
}

/// Whether an answer is long or counts something. Behind any other, the server may have swallowed an error.
fn has_substance(result: &Value) -> bool {
    let is_substantial = |text: &str| text.len() > TERSE_BYTES || text.contains(|c| matches!(c, '1'..='9'));
    result["isError"] != true && text_blocks(result).any(is_substantial)
}

async fn rounds(session: &mut Session, step: &CallStep, tools: &[Value]) -> Result<Value, Breakdown> {
    let tool = tools.iter().find(|tool| tool["name"] == step.tool).filter(|_| session.is_modern());
    let headers = tool.map(|tool| mirrored::headers(tool, &step.arguments)).unwrap_or_default();
    let arguments = if step.arguments.is_null() { json!({}) } else { step.arguments.clone() };
    let first = json!({ "name": step.tool, "arguments": arguments });
    let mut params = first.clone();
    for _ in 0..ROUNDS {
        let result = session.ask("tools/call", params, headers.clone(), session.wait).await?.result;
        match result["resultType"].as_str() {
            _ if !result.is_object() => return Err(Breakdown::Malformed("the result is not an object".to_owned())),
            None | Some("complete") => return Ok(result),
            Some("input_required") => {}
            Some(_) => return Err(Breakdown::Malformed("unknown resultType".to_owned())),
        }
        params = first.clone();
        if let Some(state) = result.get("requestState") {
            params["requestState"] = state.clone();
        }
        if let Some(requests) = result["inputRequests"].as_object() {
            params["inputResponses"] = respond(session, requests)?;
        }
    }
    Err(Breakdown::NeedsInput)
}

/// A question is cancelled, never agreed to, which lets the server release what it holds for the call.
fn respond(session: &mut Session, requests: &Map<String, Value>) -> Result<Value, Breakdown> {
    let respond = |(key, request): (&String, &Value)| match request["method"].as_str() {
        Some("roots/list") => Ok((key.clone(), capabilities::roots(&session.capabilities))),
        Some("elicitation/create") => {
            session.refused_input = true;
            Ok((key.clone(), json!({ "action": "cancel" })))
        }
        _ => Err(Breakdown::NeedsInput),
    };
    requests.iter().map(respond).collect()
}

fn lets_plan_go_on(plan: &CallPlan, step: &CallStep, answer: &Result<Value, Breakdown>) -> bool {
    let (text, is_error) = match answer {
        Ok(result) => (said_by(result), result["isError"] == true),
        Err(Breakdown::Rpc(error)) => (error.message.clone(), true),
        Err(_) => return false,
    };
    match &step.expect {
        Some(expected) => text.contains(expected),
        None => !is_error || plan.healthy_errors.iter().any(|healthy| text.contains(healthy)),
    }
}
