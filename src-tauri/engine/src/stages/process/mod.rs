//! Starts a program so that its whole tree ends with it, even when Trilight is killed.
//!
//! On Unix a guardian process holds the tree, and on Windows a job object.

mod activity;
mod container;
mod eviction;
mod helper;
mod running;
#[cfg(all(test, unix))]
mod tests;
mod tool;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use tokio::io::{AsyncRead, AsyncWrite};

pub(crate) use self::eviction::Eviction;
pub(crate) use self::running::{application_is_running, copy_is_running};
pub(crate) use self::tool::{Tool, ToolFailure};
#[cfg(unix)]
use self::unix as system;
#[cfg(windows)]
use self::windows as system;
#[cfg(windows)]
pub(crate) use self::windows::run_in_own_place;
use crate::model::{Aftermath, Exit, ProcessPlan, Unstartable};

/// How long helpers get to follow a server that has ended, before they count as left behind.
const SETTLING: Duration = Duration::from_millis(700);
/// The same, for those that are still at work: a busy machine slows an exit down.
const SETTLING_AT_MOST: Duration = Duration::from_secs(3);

pub(crate) struct Pipes {
    pub stdin: Box<dyn AsyncWrite + Send + Unpin>,
    pub stdout: Box<dyn AsyncRead + Send + Unpin>,
    /// Non-blocking, and with its descriptor, so that what is already in it can be read without waiting.
    #[cfg(unix)]
    pub stderr: tokio::net::unix::pipe::Receiver,
    #[cfg(not(unix))]
    pub stderr: Box<dyn AsyncRead + Send + Unpin>,
}

/// A started program and all that it starts. Dropping it ends them at once.
pub(crate) struct Tree {
    /// When the program itself was launched.
    pub started: Instant,
    held: system::Held,
    gauge: Arc<system::Gauge>,
}

/// Makes ready for launches on another core while the caller reads the files, and stays so while the result is held.
pub fn get_ready() -> impl Sized + Send {
    #[cfg(unix)]
    unix::start_fork_server()
}

/// Both programs call this first thing in `main`. It never returns in a process that was started as a guardian.
pub fn become_guardian_if_asked() {
    if std::env::args_os().nth(1).is_some_and(|argument| argument == helper::FLAG) {
        system::serve_as_guardian();
    }
}

pub(crate) async fn spawn(plan: &ProcessPlan) -> Result<(Tree, Pipes), Unstartable> {
    if !plan.cwd.is_dir() {
        return Err(Unstartable::MissingFolder(plan.cwd.clone()));
    }
    let spawned = system::spawn(plan).await;
    match &spawned {
        Err(Unstartable::OwnFault(error)) => tracing::warn!(error, "cannot start a guarded process"),
        _ => tracing::debug!(started = spawned.is_ok(), "launched a process"),
    }
    spawned
}

impl Tree {
    /// Waits for the program itself to end. Safe to cancel and to call again.
    pub async fn exited(&mut self) -> Exit {
        self.held.exited().await
    }

    /// Tells how busy the tree is, for as long as it lives.
    pub fn meter(&self) -> Meter {
        Meter(Arc::downgrade(&self.gauge))
    }

    /// Notes the tree's memory at once; close stdin before awaiting. Waits up to `grace` for the program to end by
    /// itself, then ends every process and container that it started.
    pub fn end(self, grace: Duration) -> impl Future<Output = Aftermath> + Send {
        let memory_bytes = self.gauge.memory_bytes();
        async move {
            let mut left_behind = self.held.end(grace).await;
            left_behind.sort();
            left_behind.dedup();
            Aftermath { left_behind, memory_bytes }
        }
    }
}

#[derive(Clone)]
pub struct Meter(Weak<system::Gauge>);

impl Meter {
    /// Whether any process of the tree is running or waiting for a core. Cheap enough to ask every few milliseconds.
    pub fn wants_cpu(&self) -> bool {
        self.0.upgrade().is_some_and(|gauge| gauge.wants_cpu())
    }

    /// The tree's resident memory now.
    pub fn memory_bytes(&self) -> Option<u64> {
        self.0.upgrade()?.memory_bytes()
    }
}
