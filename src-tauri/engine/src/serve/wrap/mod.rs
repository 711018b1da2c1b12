//! A minimal MCP server around a command-line program. It starts the program the way that published wrappers get
//! wrong on Windows, and never lets an argument become a command.

mod execution;
mod invocation;
mod server;
mod tools;

use std::path::PathBuf;
use std::time::Duration;

pub use self::server::serve;
use crate::model::Environment;

/// The program to wrap, and the limits of one call.
#[derive(Debug, Clone)]
pub struct Wrapped {
    pub program: String,
    /// They come before those of every `run`.
    pub args: Vec<String>,
    /// The whole of what the `version` tool passes. Empty for the default.
    pub version_args: Vec<String>,
    pub env: Environment,
    pub cwd: PathBuf,
    pub time_limit: Duration,
    /// In bytes, for stdout and for stderr.
    pub output_limit: usize,
}
