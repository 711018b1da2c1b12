//! Starts a program so that its whole tree ends with it, even when Trilight is killed.

use std::time::{Duration, Instant};

use tokio::io::{AsyncRead, AsyncWrite};

use crate::launch::lookup::Unstartable;
use crate::model::{Aftermath, Exit, ProcessPlan};

pub struct Pipes {
    pub stdin: Box<dyn AsyncWrite + Send + Unpin>,
    pub stdout: Box<dyn AsyncRead + Send + Unpin>,
    pub stderr: Box<dyn AsyncRead + Send + Unpin>,
}

/// A started program and all that it starts. Dropping it ends them at once.
pub struct Tree {
    /// When the program itself was launched.
    pub started: Instant,
}

/// Both programs call this first thing in `main`. It never returns in a process that was started as a guardian.
pub fn become_guardian_if_asked() {}

pub async fn spawn(_plan: &ProcessPlan) -> Result<(Tree, Pipes), Unstartable> {
    todo!()
}

impl Tree {
    /// Waits for the program itself to end. Safe to cancel and to call again.
    pub async fn exited(&mut self) -> Exit {
        todo!()
    }

    /// Tells how busy the tree is, for as long as it lives.
    pub fn meter(&self) -> Meter {
        todo!()
    }

    /// Call with stdin closed. Waits up to `grace` for the program to end by itself, then ends every process
    /// and container that it started.
    pub async fn end(self, _grace: Duration) -> Aftermath {
        todo!()
    }
}

#[derive(Clone)]
pub struct Meter {}

impl Meter {
    /// Whether any process of the tree is running or waiting for a core. Cheap enough to ask every few milliseconds.
    pub fn wants_cpu(&self) -> bool {
        todo!()
    }

    /// The tree's resident memory now.
    pub fn memory_bytes(&self) -> Option<u64> {
        todo!()
    }
}

/// Whether a process that Trilight did not start is running this command with these arguments.
pub fn copy_is_running(_plan: &ProcessPlan) -> bool {
    todo!()
}

/// Whether any process has one of these names.
pub fn application_is_running(_names: &[String]) -> bool {
    todo!()
}
