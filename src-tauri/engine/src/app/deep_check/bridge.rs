//! One call to a debugger bridge. Sessions live in the editor, so each call can be a probe of its own.

use std::time::Duration;

use serde_json::Value;

use crate::model::{Breakdown, CallChoice, CallOrigin, CallPlan, CallStep, LaunchPlan, text_blocks};
use crate::stages::probe::{self, Request};

const TOOLS: [&str; 3] = ["start_debug", "execute_command", "stop_debug"];

pub(super) struct Bridge<'a> {
    pub plan: &'a LaunchPlan,
    pub wait: Duration,
}

#[derive(Debug)]
pub(super) enum Refusal {
    Unreachable,
    NoBridge,
    /// It is a bridge, but one without this tool.
    ToolAbsent,
    Silent,
    Error(String),
}

impl Bridge<'_> {
    /// The text of the answer.
    pub async fn call(&self, tool: &str, arguments: Value) -> Result<String, Refusal> {
        let choose = |_: &_, tools: &[Value]| {
            let lists = |name: &str| tools.iter().any(|listed| listed["name"] == name);
            let step = CallStep { tool: tool.to_owned(), arguments: arguments.clone(), expect: None };
            match (TOOLS.into_iter().all(lists), lists(tool)) {
                (false, _) => CallChoice::NoSafeCall,
                (true, false) => CallChoice::ToolGone(step.tool),
                (true, true) => CallChoice::Make(CallPlan::new(vec![step], CallOrigin::User)),
            }
        };
        let mut evidence =
            probe::run(Request { plan: self.plan, wait: self.wait, choose: &choose, gate: None, tell: &|_| {} }).await;
        match (evidence.choice, evidence.calls.pop().map(|call| call.answer)) {
            (_, Some(Ok(result))) if result["isError"] == true => Err(Refusal::Error(text_of(&result))),
            (_, Some(Ok(result))) => Ok(text_of(&result)),
            (_, Some(Err(Breakdown::Rpc(error)))) => Err(Refusal::Error(error.message)),
            (_, Some(Err(Breakdown::Timeout(_)))) => Err(Refusal::Silent),
            (Some(CallChoice::NoSafeCall), _) => Err(Refusal::NoBridge),
            (Some(CallChoice::ToolGone(_)), _) => Err(Refusal::ToolAbsent),
            _ => Err(Refusal::Unreachable),
        }
    }
}

fn text_of(result: &Value) -> String {
    text_blocks(result).collect::<Vec<_>>().join("\n")
}
