//! Reads JSON-RPC messages as leniently as a JavaScript client does, and no more so.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde_json::Value;

use super::limits::MESSAGE_VALUES;
use crate::model::text::decode_line;
use crate::model::{Bound, Breakdown, NotUtf8, RpcError};

#[derive(Debug)]
pub(super) enum Message {
    Reply(Reply),
    /// A request, or with no id a notification.
    FromServer {
        id: Option<Value>,
        method: String,
        params: Value,
        bytes: usize,
    },
}

/// The answer to a request, or why there will be none.
#[derive(Debug)]
pub(super) struct Reply {
    /// `None` when the server did not say which request it means.
    pub id: Option<u64>,
    pub outcome: Result<Value, Breakdown>,
    /// The members of the message besides `jsonrpc`, `id` and `result`.
    pub strays: Vec<String>,
    pub bytes: usize,
}

impl Message {
    pub fn failure(id: Option<u64>, breakdown: Breakdown) -> Self {
        Self::Reply(Reply { id, outcome: Err(breakdown), strays: Vec::new(), bytes: 0 })
    }
}

#[derive(Debug, thiserror::Error)]
pub(super) enum Unreadable {
    #[error("too many JSON values")]
    TooLarge,
    #[error("invalid JSON: {0}")]
    Syntax(#[from] serde_json::Error),
    /// With the id, if it looks meant as a reply.
    #[error("JSON without \"jsonrpc\": \"2.0\", or without a method, a result or an error")]
    NotRpc(Option<u64>),
}

impl From<Unreadable> for Breakdown {
    fn from(unreadable: Unreadable) -> Self {
        match unreadable {
            Unreadable::TooLarge => Self::LimitExceeded(Bound::MessageSize),
            other => Self::Malformed(other.to_string()),
        }
    }
}

/// One message, or the several of a batch.
pub(super) fn parse(bytes: &[u8]) -> Result<Vec<Message>, Unreadable> {
    if bytes.len() > MESSAGE_VALUES && count_values(bytes) > MESSAGE_VALUES {
        return Err(Unreadable::TooLarge);
    }
    match parse_json(bytes)? {
        Value::Array(batch) if !batch.is_empty() => {
            let each = bytes.len() / batch.len();
            batch.into_iter().map(|value| classify(value, each)).collect()
        }
        value => Ok(vec![classify(value, bytes.len())?]),
    }
}

fn classify(mut value: Value, bytes: usize) -> Result<Message, Unreadable> {
    let id = value["id"].as_u64().or_else(|| value["id"].as_str()?.parse().ok());
    let members = value.as_object().into_iter().flat_map(|members| members.keys());
    let strays = members.filter(|key| !["jsonrpc", "id", "result"].contains(&key.as_str())).cloned().collect();
    let mut take = |key: &str| value.get_mut(key).map(Value::take);
    let (result, error) = (take("result"), take("error").filter(|error| !error.is_null()));
    if take("jsonrpc").is_none_or(|version| version != "2.0") {
        return Err(Unreadable::NotRpc(id.filter(|_| result.is_some() || error.is_some())));
    }
    let outcome = match (take("method"), error, result) {
        (Some(Value::String(method)), ..) => {
            let (id, params) = (take("id").filter(|id| !id.is_null()), take("params").unwrap_or_default());
            return Ok(Message::FromServer { id, method, params, bytes });
        }
        (_, Some(error), _) => Err(Breakdown::Rpc(rpc_error(error))),
        (_, None, Some(result)) => Ok(result),
        (_, None, None) => return Err(Unreadable::NotRpc(id)),
    };
    Ok(Message::Reply(Reply { id, outcome, strays, bytes }))
}

fn rpc_error(mut error: Value) -> RpcError {
    RpcError {
        code: error["code"].as_i64().unwrap_or_default(),
        message: error["message"].as_str().or(error.as_str()).map_or_else(|| error.to_string(), str::to_owned),
        data: error.get_mut("data").map(Value::take),
    }
}

/// JavaScript accepts bytes that are not UTF-8, and half of a surrogate pair. serde accepts neither.
fn parse_json(bytes: &[u8]) -> serde_json::Result<Value> {
    static ESCAPE: LazyLock<Option<Regex>> =
        LazyLock::new(|| Regex::new(r"(?i-u)\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w|(\\ud[89a-f]\w\w)").ok());
    let error = match serde_json::from_slice(bytes) {
        Err(error) if bytes.trim_ascii_start().starts_with(b"{") => error,
        other => return other,
    };
    let text = decode_line(bytes);
    if let Some(escape) = (text.contains("\\ud") || text.contains("\\uD")).then(|| ESCAPE.as_ref()).flatten() {
        let mend = |found: &Captures<'_>| if found.get(1).is_some() { "\u{fffd}" } else { &found[0] }.to_owned();
        return serde_json::from_str(&escape.replace_all(&text, mend));
    }
    if text.as_bytes() == bytes { Err(error) } else { serde_json::from_str(&text) }
}

/// What a client makes of a message that [`parse`] has read. `None` if it is UTF-8.
pub(super) fn read_as_utf8(bytes: &[u8]) -> Option<NotUtf8> {
    str::from_utf8(bytes).err()?;
    let survives = parse_json(String::from_utf8_lossy(bytes).as_bytes()).is_ok();
    Some(if survives { NotUtf8::Garbled } else { NotUtf8::Lost })
}

/// Close enough to bound memory: the commas and opening brackets outside strings.
fn count_values(bytes: &[u8]) -> usize {
    let (mut count, mut in_string, mut escaped) = (0, false, false);
    for byte in bytes {
        match byte {
            _ if escaped => escaped = false,
            b'\\' => escaped = in_string,
            b'"' => in_string = !in_string,
            b',' | b'[' | b'{' if !in_string => count += 1,
            _ => {}
        }
    }
    count
}

#[cfg(test)]
mod tests {
    use super::*;

    fn result(body: &[u8]) -> Result<Value, Unreadable> {
        match parse(&[br#"{"jsonrpc":"2.0","id":"7","result":"#, body, b"}"].concat())?.remove(0) {
            Message::Reply(Reply { id: Some(7), outcome: Ok(result), .. }) => Ok(result),
            other => panic!("{other:?}"),
        }
    }

    #[test]
    fn what_javascript_reads_is_read() {
        assert_eq!(result(br#""cut \ud83d \ud83d\ude00 \\ud83d""#).unwrap(), "cut \u{fffd} 😀 \\ud83d");
        assert_eq!(result(&encoding_rs::SHIFT_JIS.encode("\"ありません\"").0).unwrap(), "ありません");
        assert!(matches!(result(b"NaN"), Err(Unreadable::Syntax(_))));
    }

    #[test]
    fn a_log_line_is_no_message() {
        for line in [r#"{"level":30,"id":1,"method":"GET"}"#, "[]", "[1]", "42", r#""jsonrpc""#] {
            assert!(matches!(parse(line.as_bytes()), Err(Unreadable::NotRpc(None))), "{line}");
        }
        assert!(matches!(parse(br#"{"id":1,"result":{}}"#), Err(Unreadable::NotRpc(Some(1)))));
    }

    #[test]
    fn a_batch_gives_each_message() {
        let batch = br#"[{"jsonrpc":"2.0","method":"ping","id":1},{"jsonrpc":"2.0","id":1,"result":{}}]"#;
        assert!(matches!(parse(batch).unwrap()[..], [Message::FromServer { id: Some(_), .. }, Message::Reply(_)]));
    }

    #[test]
    fn values_are_counted_before_they_cost_memory() {
        let many = "0,".repeat(MESSAGE_VALUES);
        assert!(matches!(result(format!("[{many}0]").as_bytes()), Err(Unreadable::TooLarge)));
        assert!(result(format!(r#""\"{many}""#).as_bytes()).is_ok());
    }
}
