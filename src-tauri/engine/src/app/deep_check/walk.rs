//! The hops of a deep check. Nothing is sent to, or stops, a session that may be the user's.

use std::time::{Duration, Instant};

use serde_json::{Value, json};
use strum::Display;

use super::Hop;
use super::bridge::{Bridge, Refusal};
use crate::model::State;

const DEBUGGER: &str = "node";
const IDLE: &str = "No active debug session";
/// Some bridges answer `start_debug` before the program has stopped on entry.
const LONGEST_SETTLING: Duration = Duration::from_secs(20);
const RETRY: Duration = Duration::from_millis(250);

pub(super) struct Program {
    /// Unique, and given to both the file and the session.
    pub name: String,
    pub path: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Display)]
#[strum(serialize_all = "kebab-case")]
pub(super) enum Reason {
    Held,
    NoBridge,
    Busy,
    Unwritable,
    Unreachable,
    NoDebugger,
    /// The hop itself, which has a message of its own.
    Failed,
}

impl Reason {
    pub fn state(self) -> State {
        match self {
            Self::Held | Self::NoBridge | Self::Busy | Self::Unwritable => State::Skipped,
            Self::Unreachable | Self::NoDebugger | Self::Failed => State::Fail,
        }
    }
}

pub(super) struct Fault {
    pub hop: Hop,
    pub reason: Reason,
    pub evidence: Option<String>,
}

impl Fault {
    pub fn new(hop: Hop, reason: Reason) -> Self {
        Self { hop, reason, evidence: None }
    }

    pub fn with(self, evidence: String) -> Self {
        Self { evidence: Some(evidence), ..self }
    }

    pub fn message_id(&self) -> String {
        match self.reason {
            Reason::Failed => format!("deep-failed-{}", self.hop),
            reason => format!("deep-{reason}"),
        }
    }

    fn of(hop: Hop, refusal: Refusal) -> Self {
        match refusal {
            Refusal::Unreachable => Self::new(hop, Reason::Unreachable),
            Refusal::NoBridge | Refusal::ToolAbsent => Self::new(hop, Reason::NoBridge),
            Refusal::Silent => Self::new(hop, Reason::Failed),
            Refusal::Error(text) => Self::new(hop, Reason::Failed).with(text),
        }
    }
}

/// How the check's own session is told from any other.
enum Session {
    /// None of its own is known to be running, so there is nothing to stop.
    Absent,
    Named(String),
    /// The bridge has no ids. It was idle a moment ago, so the active session is the one just started.
    Active,
}

struct Walk<'a> {
    bridge: &'a Bridge<'a>,
    program: &'a Program,
    session: Session,
    passed: Vec<Hop>,
}

/// The hops that passed, and the first that did not.
pub(super) async fn run(bridge: &Bridge<'_>, program: &Program) -> (Vec<Hop>, Option<Fault>) {
    let mut walk = Walk { bridge, program, session: Session::Absent, passed: Vec::new() };
    let debugged = walk.debug().await;
    let stopped = walk.stop().await;
    (walk.passed, debugged.and(stopped).err())
}

impl Walk<'_> {
    async fn debug(&mut self) -> Result<(), Fault> {
        let status = self.status().await?;
        self.require_idle(status.as_ref()).await?;
        self.passed.push(Hop::Bridge);
        self.start(status.as_ref()).await?;

        let first_thread = |answer: &Value| answer["threads"][0].get("id").cloned();
        let thread = self.request(Hop::Threads, "threads", json!({}), first_thread).await?;
        let top_frame = |answer: &Value| answer["stackFrames"].get(0).cloned();
        let frame = self.request(Hop::StackTrace, "stackTrace", json!({ "threadId": thread }), top_frame).await?;
        if matches!(self.session, Session::Active) && !frame["source"].to_string().contains(&self.program.name) {
            self.session = Session::Absent;
            return Err(Fault::new(Hop::StackTrace, Reason::Busy));
        }
        let product = |answer: &Value| (answer["result"] == "42").then_some(Value::Null);
        let args = json!({ "expression": "6 * 7", "frameId": frame["id"], "context": "watch" });
        self.request(Hop::Evaluate, "evaluate", args, product).await.map(drop)
    }

    /// `None` from a bridge that has only the three basic tools.
    async fn status(&self) -> Result<Option<Value>, Fault> {
        match self.bridge.call("debug_status", json!({})).await {
            Ok(text) => Ok(serde_json::from_str::<Value>(&text).ok().filter(|status| status["sessions"].is_array())),
            Err(Refusal::ToolAbsent) => Ok(None),
            Err(refusal) => Err(Fault::of(Hop::Bridge, refusal)),
        }
    }

    async fn require_idle(&self, status: Option<&Value>) -> Result<(), Fault> {
        let idle = match status {
            Some(status) => status["sessions"] == json!([]),
            None => match self.bridge.call("execute_command", json!({ "command": "threads" })).await {
                Ok(text) => text.trim_start().starts_with(IDLE),
                Err(Refusal::Error(text)) if text.contains(IDLE) => true,
                Err(refusal) => return Err(Fault::of(Hop::Bridge, refusal)),
            },
        };
        if idle { Ok(()) } else { Err(Fault::new(Hop::Bridge, Reason::Busy)) }
    }

    async fn start(&mut self, status: Option<&Value>) -> Result<(), Fault> {
        let types = status.and_then(|status| status["debuggerTypes"].as_array());
        if types.is_some_and(|types| !types.iter().any(|installed| installed == DEBUGGER)) {
            return Err(Fault::new(Hop::Start, Reason::NoDebugger));
        }
        let Program { name, path } = self.program;
        let config = json!({
            "type": DEBUGGER, "request": "launch", "name": name, "program": path, "stopOnEntry": true,
            "internalConsoleOptions": "neverOpen", "suppressDebugView": true,
        });
        let started = self.bridge.call("start_debug", json!({ "config": config })).await;
        // A start that failed or timed out can still leave a session behind.
        self.session = match status {
            Some(_) => self.own_session().await,
            None if started.is_ok() => Session::Active,
            None => Session::Absent,
        };
        let answer = started.map_err(|refusal| Fault::of(Hop::Start, refusal))?;
        if matches!(self.session, Session::Absent) {
            return Err(Fault::new(Hop::Start, Reason::Failed).with(answer));
        }
        self.passed.push(Hop::Start);
        Ok(())
    }

    async fn own_session(&self) -> Session {
        let status = self.status().await.ok().flatten().unwrap_or_default();
        let own = status["sessions"].as_array().into_iter().flatten().find(|one| one["name"] == *self.program.name);
        own.and_then(|session| session["id"].as_str()).map_or(Session::Absent, |id| Session::Named(id.to_owned()))
    }

    /// Sends a debugger request until `pick` finds what it wants in the answer.
    async fn request(
        &mut self,
        hop: Hop,
        command: &str,
        args: Value,
        pick: impl Fn(&Value) -> Option<Value>,
    ) -> Result<Value, Fault> {
        let patience = if matches!(self.session, Session::Active) { LONGEST_SETTLING } else { Duration::ZERO };
        let deadline = Instant::now() + patience.min(self.bridge.wait);
        loop {
            let arguments = self.addressed(json!({ "command": command, "args": args }));
            let answer = self.bridge.call("execute_command", arguments).await.and_then(|text| {
                serde_json::from_str(&text).ok().and_then(|body| pick(&body)).ok_or(Refusal::Error(text))
            });
            match answer {
                Ok(picked) => {
                    self.passed.push(hop);
                    return Ok(picked);
                }
                Err(Refusal::Error(_)) if Instant::now() < deadline => tokio::time::sleep(RETRY).await,
                Err(refusal) => return Err(Fault::of(hop, refusal)),
            }
        }
    }

    async fn stop(&mut self) -> Result<(), Fault> {
        if !matches!(self.session, Session::Absent) {
            let stopped = self.bridge.call("stop_debug", self.addressed(json!({}))).await;
            stopped.map_err(|refusal| Fault::of(Hop::Stop, refusal))?;
            self.passed.push(Hop::Stop);
        }
        Ok(())
    }

    fn addressed(&self, mut arguments: Value) -> Value {
        if let Session::Named(id) = &self.session {
            arguments["sessionId"] = id.as_str().into();
        }
        arguments
    }
}
