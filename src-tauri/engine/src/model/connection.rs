//! A client's own record of its last attempt to connect to a server.

use std::path::PathBuf;

use chrono::{DateTime, Utc};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ConnectionOutcome {
    Connected,
    Failed,
    CommandNotFound,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Connection {
    pub at: DateTime<Utc>,
    pub outcome: ConnectionOutcome,
    /// The client's own words, not yet redacted.
    pub line: String,
    pub path: PathBuf,
}
