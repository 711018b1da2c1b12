//! Talks to one server and records what it does. It judges nothing.

use std::time::Duration;

use serde_json::Value;

use crate::model::{CallChoice, Evidence, Handshake, LaunchPlan};
use crate::process::Meter;

/// Why an HTTP request got no usable answer.
#[derive(Debug, Clone)]
pub enum HttpFault {}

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

pub struct Request<'a> {
    pub plan: &'a LaunchPlan,
    /// The longest wait for any one answer.
    pub wait: Duration,
    /// Picks the layer 3 call once the tools are known.
    pub choose: Chooser<'a>,
    pub tell: &'a (dyn Fn(Milestone) + Sync),
}

/// The future is `Send`. Dropping it ends whatever it started.
pub async fn run(_request: Request<'_>) -> Evidence {
    todo!()
}
