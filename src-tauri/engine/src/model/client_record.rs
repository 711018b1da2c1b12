//! What a client wrote down about its own use of a server: the result of the `records` stage, and its stored form.

use std::path::PathBuf;

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::redact::Redacted;
use super::{Finding, RpcError, State};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum RecordKind {
    /// Holds no conversation, and is read unasked.
    Log,
    /// Holds prompts, arguments and answers, and is read only after a yes.
    Transcript,
}

/// One thing that happened between a client and a server. It holds the user's own words, so it lives in memory only
/// and has no `Debug`.
pub(crate) struct ClientRecord {
    /// The same each time that the client writes this event down.
    pub id: String,
    pub at: DateTime<Utc>,
    pub session: Session,
    pub callee: Callee,
    pub event: ClientEvent,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Session {
    pub id: String,
    /// Where the client was started, which decides the entries in force.
    pub folder: Option<PathBuf>,
    pub began: Option<DateTime<Utc>>,
}

/// A server and a tool, as the client spells them.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Callee {
    Apart {
        server: String,
        tool: String,
    },
    /// One name for both, which cannot be split without knowing the servers.
    Joined(String),
}

impl Callee {
    pub fn apart(server: &str, tool: &str) -> Self {
        Self::Apart { server: server.to_owned(), tool: tool.to_owned() }
    }
}

pub(crate) enum ClientEvent {
    /// The client started the server, and had its handshake.
    Started,
    /// A call that the client let through. A log does not have its arguments.
    Called { arguments: Option<Value>, answer: RecordedAnswer },
}

/// An answer, without what the client wrapped around it.
#[derive(Clone)]
pub(crate) enum RecordedAnswer {
    /// In the shape of a `tools/call` result.
    Result(Value),
    Rpc(RpcError),
    /// The server ended during the call.
    Closed,
    /// The client saw no error, but kept none of the text, or only a part.
    Unread,
}

impl RecordedAnswer {
    pub fn text(text: &str, is_error: bool) -> Self {
        Self::Result(json!({ "content": [{ "type": "text", "text": text }], "isError": is_error }))
    }
}

/// What a record showed. It is stored, so its spelling is fixed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum UseOutcome {
    Started,
    /// The call got an answer that is no error, understood or not.
    Answered,
    /// The server refused the arguments, or what they named was at fault. That is no mark against it.
    BadArguments,
    Failed,
}

/// All that is kept of a record.
#[derive(Debug, Clone, PartialEq)]
pub struct ClientUse {
    pub at: DateTime<Utc>,
    pub tool: Redacted,
    pub outcome: UseOutcome,
    /// What it says of the third light.
    pub state: State,
    /// The cause of a failure, with its decisive line.
    pub finding: Option<Finding>,
}
