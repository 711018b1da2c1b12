//! The terms in which a client's records of its calls are described. The `records` stage does the reading.

use std::path::{Path, PathBuf};

use chrono::{DateTime, Utc};
use rusqlite::Connection;
use serde_json::Value;

use crate::model::machine::Machine;
use crate::model::{Callee, ClientEvent, ClientRecord, Identity, RecordKind, RecordedAnswer, RpcError, Session};

/// In bytes. A larger line or row is skipped.
pub(crate) const LARGEST_RECORD: usize = 2 << 20;

/// One kind of file in which a client records calls.
pub(crate) struct Records {
    pub kind: RecordKind,
    /// Whether every call leaves a record here, so that a tool without one has not been used.
    pub has_every_call: bool,
    /// Where the files are.
    pub places: fn(&Machine) -> Vec<Place>,
    pub reader: Reader,
    pub spelling: Spelling,
}

/// The files at a pattern under a folder. Each part of the pattern is one name, with at most one `*`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Place {
    pub folder: PathBuf,
    pub pattern: Vec<String>,
}

impl Place {
    pub fn new(folder: PathBuf, pattern: &str) -> Self {
        Self { folder, pattern: pattern.split('/').map(str::to_owned).collect() }
    }
}

pub(crate) enum Reader {
    /// JSON lines, which are only ever appended. `read` gets the first lines, and after them only those that hold a
    /// marker or the id of a call that awaits its answer.
    Lines { markers: &'static [&'static str], read: fn(&Line<'_>, &mut Session) -> Option<Vec<Step>> },
    /// SQLite. Gives the records that changed at or after a mark, and the mark for the next time.
    Database(fn(&Connection, i64, Found<'_>) -> rusqlite::Result<i64>),
}

pub(crate) type Found<'a> = &'a mut dyn FnMut(ClientRecord);

pub(crate) struct Line<'a> {
    pub file: &'a Path,
    pub json: &'a Value,
    /// Its `timestamp`, in RFC 3339.
    pub at: Option<DateTime<Utc>>,
}

/// What a line says.
pub(crate) enum Step {
    Asked {
        id: String,
        callee: Callee,
        arguments: Value,
    },
    /// Without an answer, the call never reached the server.
    Ended {
        id: String,
        answer: Option<RecordedAnswer>,
    },
    Whole {
        id: String,
        at: DateTime<Utc>,
        callee: Callee,
        event: ClientEvent,
    },
}

/// How these records write the names of servers and tools.
pub(crate) struct Spelling {
    /// For a joined name, all that stands before the tool.
    pub server: fn(&Identity) -> String,
    /// Whether the recorded name of a tool means this listed one.
    pub is_tool: fn(recorded: &str, listed: &str) -> bool,
    /// Whether a joined name that goes on like this could as well be another server's tool, or the client's own.
    pub is_doubtful: fn(rest: &str) -> bool,
}

impl Spelling {
    pub const TRUE_NAMES: Self = Self {
        server: |identity| identity.name.clone(),
        is_tool: |recorded, listed| recorded == listed,
        is_doubtful: |_| true,
    };
}

/// A name as the models' APIs demand it, with `_` for any other character.
pub(crate) fn underscored(name: &str) -> String {
    let is_kept = |c: char| c.is_ascii_alphanumeric() || c == '-';
    name.chars().map(|c| if is_kept(c) { c.to_string() } else { "_".repeat(c.len_utf16()) }).collect()
}

/// A failed call, from the text that an official SDK makes of it. `None` for one that the user broke off.
pub(crate) fn sdk_failure(text: &str) -> Option<RecordedAnswer> {
    let coded = ["MCP error ", "Mcp error: "].iter().find_map(|start| {
        let (code, message) = text.strip_prefix(start)?.split_once(": ")?;
        Some(RpcError { code: code.parse().ok()?, message: message.to_owned(), data: None })
    });
    let message = coded.as_ref().map_or(text, |error| &error.message).trim();
    if message.starts_with("AbortError") || message.ends_with("operation was aborted") {
        return None;
    }
    if matches!(message, "Connection closed" | "Transport closed") {
        return Some(RecordedAnswer::Closed);
    }
    Some(coded.map_or_else(|| RecordedAnswer::text(text, true), RecordedAnswer::Rpc))
}

/// An answer that the client saw no error in. One that it cut begins with one of `notices`, and is not judged: half a
/// list of errors would read as an error.
pub(crate) fn whole_answer(text: &str, notices: &[&str]) -> RecordedAnswer {
    let is_cut = notices.iter().any(|notice| text.starts_with(notice));
    if is_cut { RecordedAnswer::Unread } else { RecordedAnswer::text(text, false) }
}

/// The items of a JSON list, and none of anything else.
pub(crate) fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

/// Takes a session's id and folder from a line that has them. The folder of a later line may be a shell's, after `cd`.
pub(crate) fn learn(session: &mut Session, id: &Value, folder: &Value) {
    if let Some(id) = id.as_str() {
        id.clone_into(&mut session.id);
    }
    if session.folder.is_none() {
        session.folder = folder.as_str().map(PathBuf::from);
    }
}
