//! What a door hears while probes run.

use std::sync::Arc;

use crate::engine::{Engine, Outcome, ProbeOptions, Progress, Server};
use crate::model::Layer;

#[derive(Debug, Clone, Copy)]
pub enum ProbeEvent<'a> {
    /// A round of probes begins.
    Began {
        servers: usize,
    },
    Trying(&'a Server, Layer),
    Done(&'a Server),
    Ended,
}

pub type OnProbeEvent<'a> = &'a (dyn Fn(ProbeEvent<'_>) + Sync);

/// One outcome for each server, in their order.
pub(super) async fn probe_and_tell(
    engine: &Arc<Engine>,
    servers: &[Arc<Server>],
    options: &ProbeOptions,
    tell: OnProbeEvent<'_>,
) -> Vec<Outcome> {
    let on_progress = |server: &Server, progress: Progress<'_>| match progress {
        Progress::Trying(layer) => tell(ProbeEvent::Trying(server, layer)),
        Progress::Done(_) => tell(ProbeEvent::Done(server)),
    };
    tell(ProbeEvent::Began { servers: servers.len() });
    let outcomes = engine.probe(servers, options, &on_progress).await;
    tell(ProbeEvent::Ended);
    outcomes
}
