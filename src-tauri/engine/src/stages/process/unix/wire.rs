//! What Trilight and a guardian tell each other: JSON lines, over one pipe each way.

use std::ffi::OsString;
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use crate::stages::process::container::Container;

/// The first order. The second and last is the grace period; the end of the pipe means "at once".
#[derive(Serialize, Deserialize)]
pub(super) struct Launch {
    pub program: OsString,
    /// What the program sees as its own name.
    pub name: String,
    pub args: Vec<String>,
    pub env: Vec<(String, String)>,
    pub cwd: OsString,
    /// The limit on open files that Trilight had before it raised its own.
    pub open_files: Option<u64>,
    pub container: Option<Container>,
}

pub(super) type Grace = Duration;

#[derive(Serialize, Deserialize)]
pub(super) enum Report {
    Started {
        guardian: i32,
        at: SystemTime,
    },
    Refused {
        errno: Option<i32>,
        reason: String,
    },
    Exited {
        code: Option<i32>,
        signal: Option<i32>,
    },
    /// Nothing of the tree is left.
    Ended {
        left_behind: Vec<String>,
    },
}

/// The pipe ends that a guardian is handed: orders, reports, and the program's stdin, stdout and stderr.
pub(super) const PIPE_COUNT: usize = 5;

pub(super) fn line(message: &impl Serialize) -> Vec<u8> {
    let mut line = serde_json::to_vec(message).unwrap_or_default();
    line.push(b'\n');
    line
}
