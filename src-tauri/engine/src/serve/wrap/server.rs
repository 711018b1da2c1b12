//! The protocol side: JSON-RPC lines in and out, with calls running side by side.

use std::collections::HashMap;
use std::io;
use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncWrite, AsyncWriteExt, BufReader};
use tokio::task::{AbortHandle, JoinSet};
use tokio::time::{Instant, sleep_until};

use super::Wrapped;
use super::tools::Tools;
use crate::model::RpcError;
use crate::model::i18n::Language;
use crate::serve::serving::{failure, introduction, success};

/// A recipe knows the server by this.
const NAME: &str = "trilight-wrap";
/// How long calls may go on once the client has closed stdin. Enough for `echo REQUEST | trilight wrap`.
const LAST_CALLS: Duration = Duration::from_secs(1);

struct Server {
    tools: Arc<Tools>,
    calls: JoinSet<Value>,
    /// By the request's id. Aborting a call ends its program.
    running: HashMap<String, AbortHandle>,
}

/// Serves until `input` ends.
pub async fn serve(
    wrapped: Wrapped,
    language: Language,
    input: impl AsyncRead + Unpin,
    mut output: impl AsyncWrite + Unpin,
) -> io::Result<()> {
    let tools = Arc::new(Tools::new(wrapped, language));
    let mut server = Server { tools, calls: JoinSet::new(), running: HashMap::new() };
    let mut lines = BufReader::new(input).split(b'\n');
    let mut closing = None;
    while closing.is_none() || !server.calls.is_empty() {
        let reply = tokio::select! {
            line = lines.next_segment(), if closing.is_none() => match line? {
                Some(line) => server.receive(&line),
                None => {
                    closing = Some(Instant::now() + LAST_CALLS);
                    None
                }
            },
            Some(finished) = server.calls.join_next() => {
                server.running.retain(|_, call| !call.is_finished());
                finished.ok()
            }
            () = sleep_until(closing.unwrap_or_else(Instant::now)), if closing.is_some() => break,
        };
        if let Some(reply) = reply {
            output.write_all(format!("{reply}\n").as_bytes()).await?;
            output.flush().await?;
        }
    }
    server.calls.shutdown().await;
    Ok(())
}

impl Server {
    /// The reply, if there is one at once.
    fn receive(&mut self, line: &[u8]) -> Option<Value> {
        if line.trim_ascii().is_empty() {
            return None;
        }
        let message = match serde_json::from_slice(line) {
            Ok(message @ Value::Object(_)) => message,
            Ok(_) => return Some(failure(&Value::Null, RpcError::INVALID_REQUEST, "A request is one JSON object")),
            Err(error) => return Some(failure(&Value::Null, RpcError::PARSE_ERROR, &error.to_string())),
        };
        let params = &message["params"];
        let Some(id) = message.get("id") else {
            if message["method"] == "notifications/cancelled" {
                self.running.remove(&params["requestId"].to_string())?.abort();
            }
            return None;
        };
        match message["method"].as_str() {
            Some("initialize") => Some(success(id, introduction(NAME, params))),
            Some("ping") => Some(success(id, json!({}))),
            Some("tools/list") => Some(success(id, json!({ "tools": self.tools.list() }))),
            Some("tools/call") => self.start_call(id, params),
            Some(_) => Some(failure(id, RpcError::METHOD_NOT_FOUND, "Method not found")),
            None => Some(failure(id, RpcError::INVALID_REQUEST, "A request names a method")),
        }
    }

    fn start_call(&mut self, id: &Value, params: &Value) -> Option<Value> {
        let Some(tool) = params["name"].as_str().and_then(|name| name.parse().ok()) else {
            return Some(failure(id, RpcError::INVALID_PARAMS, &format!("Unknown tool: {}", params["name"])));
        };
        let (tools, reply_to, arguments) = (Arc::clone(&self.tools), id.clone(), params["arguments"].clone());
        let call = self.calls.spawn(async move { success(&reply_to, tools.call(tool, arguments).await) });
        self.running.insert(id.to_string(), call);
        None
    }
}
