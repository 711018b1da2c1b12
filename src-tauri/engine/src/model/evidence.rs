//! What a probe saw: the result of the `probe` stage. It is raw, may hold secrets, and is never stored.

use std::path::PathBuf;
use std::time::Duration;

use chrono::{DateTime, Utc};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use super::{Attempt, CallChoice, HttpFault, Layer, Layers, Observation, TokenStorage};

#[derive(Debug, Clone)]
pub struct Evidence {
    pub at: DateTime<Utc>,
    pub handshake: Result<Handshake, Breakdown>,
    /// `None` when the handshake failed.
    pub listing: Option<Result<Listing, Breakdown>>,
    /// `None` when there was no list to choose from.
    pub choice: Option<CallChoice>,
    /// One for each step that was made.
    pub calls: Vec<CallEvidence>,
    /// The first fault of shape in each layer's replies, where nobody knows whether the client minds.
    pub doubts: Vec<(Layer, String)>,
    /// The first lines on stdout that were no protocol message.
    pub noise: Vec<String>,
    /// The start and the end of stderr, decoded, in whole lines.
    pub stderr: String,
    pub transcript: Vec<TranscriptLine<String>>,
    /// Layer 1 over HTTP, step by step.
    pub steps: Vec<ConnectionStep>,
    pub aftermath: Aftermath,
    pub observation: Observation,
    /// The layers with a message that was not in UTF-8.
    pub not_utf8: Layers<Option<NotUtf8>>,
    /// Header values that a helper printed, and Trilight's own tokens. No plan shows them, so the redactor learns
    /// them here.
    pub helper_headers: Vec<(String, String)>,
    /// The server accepted Trilight's own sign-in, which is kept there.
    pub own_sign_in: Option<TokenStorage>,
}

/// What becomes of a message in another encoding when it is read as UTF-8. Ordered from the mildest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum NotUtf8 {
    Garbled,
    /// It is no longer JSON, as when the second byte of 表 in cp932 is taken for a backslash.
    Lost,
}

/// Why a request got no usable answer.
#[derive(Debug, Clone)]
pub enum Breakdown {
    Unstartable(Unstartable),
    /// The process ended, or closed its stdout.
    Exited(Exit),
    /// Trilight stopped waiting after this long.
    Timeout(Duration),
    Rpc(RpcError),
    /// The answer is not what the protocol says; the text shows it.
    Malformed(String),
    /// The client's parser refuses the answer; the text shows where.
    Refused(String),
    /// The server speaks only these revisions, and the client none of them.
    Revisions(Vec<String>),
    /// The server frames messages with Content-Length.
    ContentLengthFraming,
    /// The reply was lost, because this text stood before it on the same line.
    GluedReply(String),
    /// The call wants something that only a person or a model can give.
    NeedsInput,
    /// The server printed this line, and waits for the user to sign in in a browser.
    AwaitsBrowser(String),
    LimitExceeded(Bound),
    Http(HttpFault),
}

/// Why a command cannot become a process.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Unstartable {
    NotFound,
    /// It exists, but lacks the run bit, is a folder, or is no program for this system.
    NotExecutable(PathBuf),
    /// A script whose `#!` line names a missing program, perhaps only through a CRLF line end.
    BadInterpreter {
        script: PathBuf,
        interpreter: String,
    },
    /// Installed only as this `.cmd`, `.bat` or `.ps1`, which this way of spawning cannot start.
    OnlyShim(PathBuf),
    /// The Microsoft Store's stand-in for a program that is not installed.
    StorePlaceholder(PathBuf),
    /// cmd.exe would take the quotes off this batch file's path, and run what precedes its first space.
    SplitByCmd(PathBuf),
    MissingFolder(PathBuf),
    /// Any other refusal, in the system's words.
    Refused(String),
    /// Trilight or the machine ran out of something, which says nothing of the command.
    OwnFault(String),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct Exit {
    pub code: Option<i32>,
    pub signal: Option<i32>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct RpcError {
    pub code: i64,
    pub message: String,
    pub data: Option<Value>,
}

impl RpcError {
    pub(crate) const METHOD_NOT_FOUND: i64 = -32601;
    pub(crate) const INVALID_PARAMS: i64 = -32602;
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Bound {
    MessageSize,
    Tools,
    Pages,
    /// Output that is no message.
    Noise,
}

#[derive(Debug, Clone)]
pub struct Handshake {
    /// From the launch to the reply, less any detection that the client would not lose.
    pub took: Duration,
    pub revision: String,
    pub server_name: Option<String>,
    pub server_version: Option<String>,
    pub capabilities: Value,
}

impl Handshake {
    pub(crate) fn declares(&self, capability: &str) -> bool {
        !matches!(self.capabilities[capability], Value::Null | Value::Bool(false))
    }
}

#[derive(Debug, Clone, Default)]
pub struct Listing {
    /// From the launch to the end of the list.
    pub ready: Duration,
    /// Each as the server wrote it, valid or not.
    pub tools: Vec<Value>,
    pub bytes: usize,
    /// It has resources or prompts. Asked only of a server with no tools.
    pub offers_other: bool,
    /// There are more pages, which the client does not ask for.
    pub is_cut: bool,
}

#[derive(Debug, Clone)]
pub struct CallEvidence {
    pub tool: String,
    /// The JSON-RPC result, with `isError` or without.
    pub answer: Result<Value, Breakdown>,
    /// The server asked the user something first, and Trilight declined.
    pub declined_question: bool,
    /// What the server wrote to stderr during this call.
    pub stderr: String,
    /// What the observer saw the server try during this call.
    pub attempts: Vec<Attempt>,
}

/// The blocks of text in a call's result.
pub(crate) fn text_blocks(result: &Value) -> impl Iterator<Item = &str> {
    let blocks = result["content"].as_array().into_iter().flatten();
    let texts = blocks.filter_map(|block| block["text"].as_str().or(block["resource"]["text"].as_str()));
    texts.chain(result["content"].as_str())
}

/// Everything that a call's result says in words, which is where expected text is looked for.
pub(crate) fn said_by(result: &Value) -> String {
    let structured = result.get("structuredContent").filter(|value| !value.is_null()).map(Value::to_string);
    text_blocks(result).map(str::to_owned).chain(structured).collect::<Vec<_>>().join("\n")
}

/// Rounded up, so that nothing seems to take no time.
pub(crate) fn milliseconds(duration: Duration) -> u32 {
    u32::try_from(duration.as_micros().div_ceil(1000)).unwrap_or(u32::MAX)
}

/// What became of the server's processes.
#[derive(Debug, Clone, Default)]
pub struct Aftermath {
    /// Names of the processes still running once the server had had time to exit.
    pub left_behind: Vec<String>,
    pub memory_bytes: Option<u64>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Channel {
    Sent,
    Received,
    Stdout,
    Stderr,
    /// An HTTP status, an exit, a relaunch.
    Event,
}

impl Channel {
    /// What stands before a line of a transcript.
    pub fn mark(self) -> &'static str {
        match self {
            Self::Sent => "→",
            Self::Received => "←",
            Self::Stdout => "stdout",
            Self::Stderr => "stderr",
            Self::Event => "*",
        }
    }
}

/// The body of a call's result is never part of a transcript.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS, JsonSchema)]
pub struct TranscriptLine<Text> {
    /// Since the launch.
    pub ms: u32,
    pub channel: Channel,
    pub text: Text,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS, JsonSchema, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Stage {
    NameLookup,
    Connection,
    Tls,
    HttpStatus,
    Handshake,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS, JsonSchema)]
pub struct ConnectionStep {
    pub stage: Stage,
    pub ms: u32,
    pub passed: bool,
}
