//! Runs the command that a registration names to print more headers.

use std::collections::BTreeMap;
use std::time::Duration;

use tokio::io::{AsyncRead, AsyncReadExt};

use super::fault::HttpFault;
use crate::model::ProcessPlan;
use crate::probe::capture::Capture;
use crate::probe::record::LINE_BYTES;
use crate::probe::text::clip;
use crate::process::{self, Pipes};

/// What Claude Code allows it.
const LIMIT: Duration = Duration::from_secs(10);
const OUTPUT_BYTES: u64 = 1 << 20;

/// No fault quotes stdout, which is where the credentials are.
pub(super) async fn headers(plan: &ProcessPlan) -> Result<BTreeMap<String, String>, HttpFault> {
    let failed = HttpFault::HeaderHelper;
    let (mut tree, pipes) = process::spawn(plan).await.map_err(|cause| failed(format!("{cause:?}")))?;
    let Pipes { stdin, stdout, stderr } = pipes;
    drop(stdin);
    let ran = tokio::time::timeout(LIMIT, async { tokio::join!(read(stdout), read(stderr), tree.exited()) }).await;
    tree.end(Duration::ZERO).await;
    let (stdout, stderr, exit) = ran.map_err(|_| failed(format!("timeout {LIMIT:?}")))?;
    if exit.code != Some(0) {
        let mut capture = Capture::default();
        capture.push(&stderr);
        let complaint = capture.lines().pop().map(|(_, line)| clip(&line, LINE_BYTES));
        return Err(failed(complaint.unwrap_or_else(|| format!("exit {}", exit.code.unwrap_or(-1)))));
    }
    serde_json::from_slice(&stdout).map_err(|_| failed("stdout is not a JSON object of strings".to_owned()))
}

async fn read(pipe: impl AsyncRead + Unpin) -> Vec<u8> {
    let mut bytes = Vec::new();
    // What was read before an error is all that there is to judge.
    pipe.take(OUTPUT_BYTES).read_to_end(&mut bytes).await.ok();
    bytes
}
