//! Replays `corpus.jsonl`: answers captured from published servers, each while a stand-in for its service was in a known
//! state. That state, and no reading of the answer, says what the judge must find.

use serde::Deserialize;
use serde_json::Value;

use super::{Answer, Judgement, judge_answer, state_of_failure};
use crate::model::{Code, RpcError, State};

#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Service {
    Healthy,
    /// Nothing listened.
    Down,
    /// It closed the connection without a reply.
    Dropped,
    /// Nothing listened, or the program that the server runs was absent.
    Broken,
    /// It answered 401.
    Refused,
    /// It answered 503.
    Overloaded,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Captured {
    server: String,
    tool: String,
    state: Service,
    result: Option<Value>,
    error: Option<Value>,
    #[serde(default)]
    stderr: String,
    /// False where the server words every fault alike.
    says_why: Option<bool>,
}

impl Captured {
    fn judgement(&self) -> Judgement {
        let error = self.error.as_ref().unwrap_or(&Value::Null);
        let error = RpcError {
            code: error["code"].as_i64().unwrap_or_default(),
            message: error["message"].as_str().unwrap_or_default().to_owned(),
            data: error.get("data").cloned(),
        };
        judge_answer(&Answer { tool: &self.tool, reply: self.result.as_ref().ok_or(&error), stderr: &self.stderr })
    }

    fn fits(&self, judgement: &Judgement) -> bool {
        let cause = match self.state {
            Service::Healthy => return matches!(judgement, Judgement::Success { .. }),
            _ if self.says_why == Some(false) => Code::CallError,
            Service::Down | Service::Dropped => Code::BackendUnreachable,
            Service::Broken => {
                return matches!(judgement, Judgement::Failure(failure) if state_of_failure(failure.code()) == State::Fail);
            }
            Service::Refused => Code::UpstreamAuth,
            Service::Overloaded => Code::UpstreamError,
        };
        match judgement {
            Judgement::Failure(failure) => failure.code() == cause,
            Judgement::NotUnderstood { .. } => cause == Code::CallError,
            Judgement::Success { .. } | Judgement::Empty => false,
        }
    }
}

#[test]
fn each_captured_answer_shows_the_state_that_its_service_was_in() {
    let mut faults = Vec::new();
    for line in include_str!("corpus.jsonl").lines() {
        let captured: Captured = serde_json::from_str(line).unwrap();
        let judgement = captured.judgement();
        if !captured.fits(&judgement) {
            faults.push(format!("{} {}, {:?}: {judgement:?}", captured.server, captured.tool, captured.state));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
