//! Runs a helper such as npm or `node --version` to its end, in a server's own environment.

use std::path::Path;
use std::time::Duration;

use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt};

use super::{Pipes, spawn};
use crate::model::text::decode_lines;
use crate::model::{Origin, ProcessPlan, SpawnStyle};

const MOST_OUTPUT: u64 = 16 << 20;

#[derive(Debug, thiserror::Error)]
pub(crate) enum ToolFailure {
    /// Its stderr, which may hold a secret. Its stdout is never part of a failure.
    #[error("{0}")]
    Said(String),
    #[error("exit {0}")]
    Silent(i32),
    #[error("it cannot be started")]
    Unstartable,
    #[error("it did not finish in time")]
    Timeout,
}

#[derive(Clone)]
pub(crate) struct Tool(pub ProcessPlan);

impl Tool {
    pub fn new(program: &Path, launch: &ProcessPlan) -> Self {
        let command = program.to_string_lossy().into_owned();
        Self(ProcessPlan { command, args: Vec::new(), style: SpawnStyle::Resolving, ..launch.clone() })
    }

    pub fn with(&self, name: &str, value: impl AsRef<Path>) -> Self {
        let mut plan = self.0.clone();
        plan.env.set(name, value.as_ref().to_string_lossy(), Origin::Probe);
        Self(plan)
    }

    /// What it printed, if it succeeded. `args` follow any that it has.
    pub async fn run(
        &self,
        args: impl IntoIterator<Item = String>,
        input: &str,
        patience: Duration,
    ) -> Result<String, ToolFailure> {
        let mut plan = self.0.clone();
        plan.args.extend(args);
        let (mut tree, Pipes { mut stdin, stdout, stderr }) =
            spawn(&plan).await.map_err(|_| ToolFailure::Unstartable)?;
        let feed = async move { stdin.write_all(input.as_bytes()).await };
        let finished = async { tokio::join!(feed, text_of(stdout), text_of(stderr), tree.exited()) };
        let finished = tokio::time::timeout(patience, finished).await;
        tree.end(Duration::ZERO).await;
        let (_, output, errors, exit) = finished.map_err(|_| ToolFailure::Timeout)?;
        match exit.code {
            Some(0) => Ok(output),
            code if errors.trim().is_empty() => Err(ToolFailure::Silent(code.unwrap_or(-1))),
            _ => Err(ToolFailure::Said(errors)),
        }
    }
}

async fn text_of(pipe: impl AsyncRead + Unpin) -> String {
    let mut bytes = Vec::new();
    // What was read before an error is all that there is to judge.
    if let Err(error) = pipe.take(MOST_OUTPUT).read_to_end(&mut bytes).await {
        tracing::warn!(%error, "cannot read all of a tool's output");
    }
    decode_lines(&bytes)
}
