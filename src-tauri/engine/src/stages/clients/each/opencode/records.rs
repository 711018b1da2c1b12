//! opencode's database of sessions. It also has tables of credentials, which are never queried.

use std::path::PathBuf;

use chrono::DateTime;
use rusqlite::{Connection, Row};
use serde_json::Value;

use crate::model::machine::Machine;
use crate::model::{Callee, ClientEvent, ClientRecord, RecordKind, RecordedAnswer, Session};
use crate::stages::clients::rules::records::*;

pub(super) const RECORDS: &[Records] = &[Records {
    kind: RecordKind::Transcript,
    has_every_call: true,
    places,
    reader: Reader::Database(read),
    spelling: Spelling {
        server: |identity| format!("{}_", underscored(&identity.name)),
        is_tool: |recorded, listed| recorded == underscored(listed),
        // `shop_admin_find` may be a tool of `shop`, of `shop_admin`, or of a plugin.
        is_doubtful: |_| true,
    },
}];

/// Rows change in place, and may be committed a little after the time that they bear.
const LATE_MS: i64 = 10_000;
const TOOL_PARTS: &str = "
    SELECT part.time_updated, part.id, part.data, session.id, session.directory, session.time_created
    FROM part JOIN session ON session.id = part.session_id
    WHERE part.time_updated >= ? AND octet_length(part.data) <= ? AND instr(part.data, '\"tool\"')";
const NOT_MADE: &[&str] = &["The user rejected", "The user has specified a rule", "Tool execution aborted"];

pub(super) fn data_folder(machine: &Machine) -> PathBuf {
    machine.movable("XDG_DATA_HOME", ".local/share").join("opencode")
}

fn places(machine: &Machine) -> Vec<Place> {
    let file = data_folder(machine).join(machine.path_in("OPENCODE_DB").unwrap_or_else(|| "opencode.db".into()));
    let parts = file.parent().zip(file.file_name());
    parts.map(|(folder, name)| Place::new(folder.to_owned(), &name.to_string_lossy())).into_iter().collect()
}

fn read(database: &Connection, mark: i64, found: Found<'_>) -> rusqlite::Result<i64> {
    let mut select = database.prepare(TOOL_PARTS)?;
    let mut rows = select.query([mark - LATE_MS, LARGEST_RECORD as i64])?;
    let mut newest = mark;
    while let Some(row) = rows.next()? {
        newest = newest.max(row.get(0).unwrap_or(mark));
        record(row).into_iter().for_each(&mut *found);
    }
    // A time from a wrong clock must not hide every later row.
    Ok(newest.min(chrono::Utc::now().timestamp_millis()))
}

fn record(row: &Row<'_>) -> Option<ClientRecord> {
    let part: Value = serde_json::from_str(row.get_ref(2).ok()?.as_str().ok()?).ok()?;
    let name = part["tool"].as_str().filter(|name| part["type"] == "tool" && name.contains('_'))?;
    let state = &part["state"];
    let answer = match state["status"].as_str()? {
        "completed" if state["metadata"]["truncated"] == true => RecordedAnswer::Unread,
        "completed" => whole_answer(state["output"].as_str()?, &["[Old tool result content cleared]"]),
        "error" => {
            let error = state["error"].as_str()?;
            let error = error.strip_prefix("McpError: ").unwrap_or(error);
            sdk_failure(error).filter(|_| !NOT_MADE.iter().any(|start| error.starts_with(start)))?
        }
        _ => return None,
    };
    Some(ClientRecord {
        // A forked session copies a call under a new part.
        id: part["callID"].as_str().map(str::to_owned).or_else(|| row.get(1).ok())?,
        at: DateTime::from_timestamp_millis(state["time"]["end"].as_i64()?)?,
        session: Session {
            id: row.get(3).ok()?,
            folder: row.get::<_, String>(4).ok().map(PathBuf::from),
            began: row.get(5).ok().and_then(DateTime::from_timestamp_millis),
        },
        callee: Callee::Joined(name.to_owned()),
        event: ClientEvent::Called { arguments: Some(state["input"].clone()), answer },
    })
}
