//! Talks to one server and records what it does. It judges nothing.
//!
//! It speaks JSON-RPC itself, because an SDK smooths over the noise, the bad entries and the outages that a
//! probe is there to see.

mod call;
mod capabilities;
mod capture;
mod http;
pub(crate) mod limits;
mod lines;
mod local;
mod message;
mod mirrored;
mod observed;
mod opening;
mod prompt;
mod record;
mod session;
mod stdio;
mod stdout;
mod tools;
mod transport;

use std::borrow::Cow;
use std::time::Duration;

use chrono::Utc;
use futures_util::future::BoxFuture;
use serde_json::Value;

pub(crate) use self::http::fetch_json;
pub use self::http::oauth::Login;
pub(crate) use self::http::oauth::{Slot, logout};
pub(crate) use self::mirrored::invalid_mirror;
pub(crate) use self::observed::run_observed;
use self::record::Recorder;
use self::session::Session;
use crate::model::{
    Aftermath, Breakdown, CallChoice, CallPlan, Endpoint, Evidence, Handshake, LaunchPlan, Layers, MODERN_REVISION,
    Observation, Unstartable,
};
use crate::stages::observer::Observer;
use crate::stages::process::Meter;

/// Longer waits are cut to this, so that no deadline overflows.
const LONGEST_WAIT: Duration = Duration::from_secs(30 * 24 * 60 * 60);

/// A probe's progress, told as it happens.
pub enum Milestone {
    /// A process was started. A relaunch tells it again.
    Launched(Meter),
    Handshaken,
    Listed,
    /// The talk is over; only the shutdown remains.
    Finished,
}

pub type Chooser<'a> = &'a (dyn Fn(&Handshake, &[Value]) -> CallChoice + Sync);

/// Has the last word on a chosen call. It may wait, as for the store, without holding up other probes.
pub type CallGate<'a> = &'a (dyn Fn(&CallPlan) -> BoxFuture<'static, bool> + Sync);

pub struct Request<'a> {
    pub plan: &'a LaunchPlan,
    /// The longest wait for any one answer.
    pub wait: Duration,
    /// Picks the layer 3 call once the tools are known.
    pub choose: Chooser<'a>,
    pub gate: Option<CallGate<'a>>,
    pub tell: &'a (dyn Fn(Milestone) + Sync),
}

/// A session to be closed and how its handshake went, or why there is none.
type Opened = Result<(Session, Result<Handshake, Breakdown>), Breakdown>;

/// The future is `Send`. Dropping it ends whatever it started.
pub async fn run(request: Request<'_>) -> Evidence {
    talk(request, None).await
}

async fn talk(mut request: Request<'_>, observer: Option<&Observer>) -> Evidence {
    request.wait = request.wait.min(LONGEST_WAIT);
    let (at, record) = (Utc::now(), Recorder::new());
    let opened = match &request.plan.endpoint {
        Some(Endpoint::Process(plan)) => local::open(&request, plan, &record).await,
        Some(Endpoint::Remote(plan)) => Box::pin(http::open(&request, plan, &record)).await,
        None => Err(Breakdown::Unstartable(Unstartable::NotFound)),
    };
    let (mut session, handshake) = match opened {
        Ok((session, handshake)) => (Some(session), handshake),
        Err(breakdown) => (None, Err(breakdown)),
    };

    let mut not_utf8 = Layers { launch: record.lock().not_utf8.take(), ..Layers::default() };
    let (mut listing, mut choice, mut calls) = (None, None, Vec::new());
    if let (Some(session), Ok(handshake)) = (&mut session, &handshake) {
        (request.tell)(Milestone::Handshaken);
        if let Ok(listing) = listing.insert(tools::list(session, handshake).await) {
            (request.tell)(Milestone::Listed);
            not_utf8.tools = record.lock().not_utf8.take();
            let offered = offered(request.plan, handshake, &listing.tools);
            let all_are_lost = offered.is_empty() && !listing.tools.is_empty();
            if !all_are_lost && let CallChoice::Make(plan) = choice.insert(choose(&request, handshake, &offered).await)
            {
                calls = call::make(session, plan, &offered, observer).await;
                not_utf8.call = record.lock().not_utf8.take();
            }
        }
    }
    (request.tell)(Milestone::Finished);

    let mut aftermath = Aftermath::default();
    if let Some(mut session) = session {
        session.stalled |= handshake.is_err();
        session.transport.settle(Duration::ZERO).await;
        aftermath = session.close().await;
    }
    let record = record.lock();
    Evidence {
        at,
        handshake,
        listing,
        choice,
        calls,
        doubts: record.doubts.clone(),
        noise: record.noise_lines(),
        stderr: record.stderr.text(),
        transcript: record.transcript(),
        steps: record.steps.clone(),
        aftermath,
        observation: Observation::default(),
        not_utf8,
        helper_headers: record.helper_headers.clone(),
        own_sign_in: record.own_sign_in,
    }
}

async fn choose(request: &Request<'_>, handshake: &Handshake, tools: &[Value]) -> CallChoice {
    let choice = (request.choose)(handshake, tools);
    // Whoever chose the call, no step of it may use a tool that the user has blocked.
    if let CallChoice::Make(plan) = &choice
        && let Some(step) = plan.steps.iter().find(|step| request.plan.tool_filter.blocks(&step.tool))
    {
        return CallChoice::ToolGone(step.tool.clone());
    }
    match (&choice, request.gate) {
        (CallChoice::Make(plan), Some(gate)) if !gate(plan).await => CallChoice::NotWanted,
        _ => choice,
    }
}

/// Whether the client repeats arguments in headers, and so must drop a tool that asks for it wrongly.
pub(crate) fn mirrors_arguments(plan: &LaunchPlan, handshake: &Handshake) -> bool {
    plan.remote().is_some() && handshake.revision == MODERN_REVISION
}

/// The tools that may be called.
fn offered<'a>(plan: &LaunchPlan, handshake: &Handshake, tools: &'a [Value]) -> Cow<'a, [Value]> {
    let tools = plan.kept_tools(handshake, tools);
    if mirrors_arguments(plan, handshake) && tools.iter().any(|tool| invalid_mirror(tool).is_some()) {
        return tools.iter().filter(|tool| invalid_mirror(tool).is_none()).cloned().collect();
    }
    tools
}
