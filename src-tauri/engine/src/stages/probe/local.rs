//! Layer 1 for a server that is started as a process.

use std::time::Duration;

use super::record::Recorder;
use super::session::Session;
use super::stdio::Stdio;
use super::{Milestone, Opened, Request, opening};
use crate::model::{Breakdown, Channel, ProcessPlan};
use crate::stages::process;

/// Claude Code sends `initialize` after one to two seconds without an answer to `server/discover`.
const DISCOVERY_SILENCE: Duration = Duration::from_secs(1);

pub(super) async fn open(request: &Request<'_>, plan: &ProcessPlan, record: &Recorder) -> Opened {
    let client = request.plan.opening;
    if client.discovers {
        let mut session = launch(request, plan, record, true).await?;
        match opening::discover(&mut session, client.revision, DISCOVERY_SILENCE).await {
            // Some older servers die on any request before `initialize`. The client starts them again.
            Err(Breakdown::Exited(_)) => session.transport.close(Duration::ZERO).await,
            handshake => return Ok((session, handshake)),
        };
        record.lock().begin_relaunch();
        record.note(Channel::Event, "relaunch");
    }
    let mut session = launch(request, plan, record, !client.discovers).await?;
    let handshake = opening::initialize(&mut session, client.revision).await;
    Ok((session, handshake))
}

async fn launch(
    request: &Request<'_>,
    plan: &ProcessPlan,
    record: &Recorder,
    is_first: bool,
) -> Result<Session, Breakdown> {
    let (tree, pipes) = process::spawn(plan).await.map_err(Breakdown::Unstartable)?;
    if is_first {
        record.lock().origin = tree.started;
    }
    (request.tell)(Milestone::Launched(tree.meter()));
    let strips_bom = request.plan.tolerance.skips_bom;
    let stdio = Stdio::new(tree, pipes, record.clone(), strips_bom);
    Ok(Session::new(Box::new(stdio), record.clone(), request.plan, request.wait))
}
