//! Runs the program once, within its limits. Dropping the future ends the program and all that it started.

use std::time::Duration;

use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt};
use tokio::time::timeout;

use super::Wrapped;
use crate::model::text::decode_lines;
use crate::model::{Exit, ProcessPlan, Unstartable};
use crate::stages::process::{self, Pipes};

pub(super) struct Outcome {
    pub stdout: String,
    pub stderr: String,
    pub ending: Ending,
}

pub(super) enum Ending {
    Exited(Exit),
    TooSlow,
    TooMuchOutput,
}

pub(super) async fn run(plan: &ProcessPlan, input: &str, limits: &Wrapped) -> Result<Outcome, Unstartable> {
    let (mut tree, Pipes { mut stdin, stdout, stderr }) = process::spawn(plan).await?;
    let (mut out, mut err) = (Vec::new(), Vec::new());
    let feed = async move {
        // A program is free not to read its input.
        let _ = stdin.write_all(input.as_bytes()).await;
        let _ = stdin.flush().await;
        Ok(())
    };
    let finish = async move {
        let exit = tree.exited().await;
        // Whatever it left running would hold the pipes open.
        tree.end(Duration::ZERO).await;
        Ok(exit)
    };
    let limit = limits.output_limit;
    let work =
        async { tokio::try_join!(finish, feed, collect(stdout, &mut out, limit), collect(stderr, &mut err, limit)) };
    let ending = match timeout(limits.time_limit, work).await {
        Ok(Ok((exit, ..))) => Ending::Exited(exit),
        Ok(Err(ending)) => ending,
        Err(_) => Ending::TooSlow,
    };
    Ok(Outcome { stdout: decode_lines(&out), stderr: decode_lines(&err), ending })
}

async fn collect(mut stream: impl AsyncRead + Unpin, bytes: &mut Vec<u8>, limit: usize) -> Result<(), Ending> {
    while stream.read_buf(bytes).await.is_ok_and(|count| count > 0) {
        if bytes.len() > limit {
            bytes.truncate(limit);
            return Err(Ending::TooMuchOutput);
        }
    }
    Ok(())
}
