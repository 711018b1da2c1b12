//! What the observer saw a server do: start a program, open a connection, get a status.

use std::collections::HashSet;
use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString};
use ts_rs::TS;

/// Whether the observer was in the server, and if not, why. Its words are the Fluent message `observer.NAME`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize, TS, JsonSchema, Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum ObserverUse {
    Node,
    Python,
    /// The launch failed with it or did not load it, and was repeated without.
    SetAside,
    /// The server runs on something else, or would have seen its traces.
    #[default]
    Unsuited,
    NoCall,
    Off,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Observation {
    pub used: ObserverUse,
    /// Since its launch, it has opened a connection or started a program whose traffic the observer cannot follow. The
    /// call may have gone through that.
    pub has_unseen_channel: bool,
    /// Since its launch, something that it tried has failed or was refused.
    pub saw_a_failure: bool,
}

impl Observation {
    pub fn new(used: ObserverUse, since_launch: &[Attempt]) -> Self {
        use AttemptResult::{Failed, Opened, Pending, Status};
        // Where one request to an address was seen, every other would have been.
        let has_replied = |attempt: &&Attempt| matches!(attempt.result, Status(200..));
        let followed: HashSet<_> = since_launch.iter().filter(has_replied).map(|it| it.target.name()).collect();
        let is_unseen_channel = |attempt: &Attempt| match attempt.result {
            Opened | Pending => !followed.contains(attempt.target.name()),
            result => result == Status(101),
        };
        let is_failure = |attempt: &Attempt| matches!(attempt.result, Failed(_) | Status(401 | 403 | 500..));
        Self {
            used,
            has_unseen_channel: since_launch.iter().any(is_unseen_channel),
            saw_a_failure: since_launch.iter().any(is_failure),
        }
    }

    pub fn is_watching(&self) -> bool {
        matches!(self.used, ObserverUse::Node | ObserverUse::Python)
    }
}

/// One start of a program, one connection or one HTTP request.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Attempt {
    pub target: AttemptTarget,
    pub result: AttemptResult,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum AttemptTarget {
    Program(String),
    /// `host:port`, or the path of a socket.
    Address(String),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum AttemptResult {
    /// Nothing had come of it when the server answered.
    Pending,
    /// The program started and had not yet ended, or the connection was accepted.
    Opened,
    Exited(i64),
    Status(u16),
    Failed(AttemptFault),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Display, EnumString)]
#[strum(serialize_all = "kebab-case")]
pub enum AttemptFault {
    NotFound,
    NotExecutable,
    /// A batch file, which Node.js starts only through a shell.
    NeedsShell,
    Refused,
    UnknownHost,
    Unreachable,
    Untrusted,
    /// The request or the connection ended before any reply.
    NoReply,
}

impl AttemptTarget {
    pub fn name(&self) -> &str {
        let (Self::Program(name) | Self::Address(name)) = self;
        name
    }
}

/// As a line of a transcript or of evidence: `observed: connect 127.0.0.1:5432 → refused`.
impl fmt::Display for Attempt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.target {
            AttemptTarget::Program(name) => write!(f, "observed: start {name} → ")?,
            AttemptTarget::Address(name) => write!(f, "observed: connect {name} → ")?,
        }
        match self.result {
            AttemptResult::Pending => write!(f, "…"),
            AttemptResult::Opened => write!(f, "ok"),
            AttemptResult::Exited(status) => write!(f, "exit {status}"),
            AttemptResult::Status(status) => write!(f, "HTTP {status}"),
            AttemptResult::Failed(fault) => write!(f, "{fault}"),
        }
    }
}
