//! The answers that Trilight's own small servers share: the wrapper and the demo's samples.

use serde_json::{Value, json};

use crate::model::LEGACY_REVISIONS;

/// The result of `initialize`, for a server that has only tools.
pub(crate) fn introduction(name: &str, params: &Value) -> Value {
    let asked = LEGACY_REVISIONS.iter().find(|revision| params["protocolVersion"] == **revision);
    json!({
        "protocolVersion": asked.or(LEGACY_REVISIONS.last()),
        "capabilities": { "tools": {} },
        "serverInfo": { "name": name, "version": env!("CARGO_PKG_VERSION") },
    })
}

/// The result of `tools/call`. Empty texts are left out.
pub(crate) fn tool_result(texts: impl IntoIterator<Item = String>, is_error: bool) -> Value {
    let blocks = texts.into_iter().filter(|text| !text.is_empty()).map(|text| json!({ "type": "text", "text": text }));
    json!({ "content": blocks.collect::<Vec<_>>(), "isError": is_error })
}

pub(crate) fn success(id: &Value, result: Value) -> Value {
    json!({ "jsonrpc": "2.0", "id": id, "result": result })
}

pub(crate) fn failure(id: &Value, code: i64, message: &str) -> Value {
    json!({ "jsonrpc": "2.0", "id": id, "error": { "code": code, "message": message } })
}
