//! Serves a handler on stdin and stdout.
//!
//! People try these servers by hand, with `echo REQUEST | trilight wrap`. The SDK's own reader would pass over a
//! mistyped line without a word, and over a last line that has no line feed, so the lines are read here.

use std::io;
use std::time::Duration;

use rmcp::model::{ClientJsonRpcMessage, RequestId, ServerJsonRpcMessage};
use rmcp::transport::Transport;
use rmcp::transport::async_rw::AsyncRwTransport;
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, BufReader, Empty, Split, Stdin, Stdout};
use tokio::sync::mpsc;
use tokio::task::JoinSet;

/// How long calls may go on once the client has closed stdin.
const LAST_CALLS: Duration = Duration::from_secs(1);

/// Serves until stdin ends. A request needs no handshake before it.
pub async fn serve_on_stdio(handler: impl ServerHandler) -> io::Result<()> {
    let (input_ended, mut end_of_input) = mpsc::unbounded_channel();
    let transport = Stdio {
        lines: BufReader::new(tokio::io::stdin()).split(b'\n'),
        output: AsyncRwTransport::new_server(tokio::io::empty(), tokio::io::stdout()),
        refusals: JoinSet::new(),
        input_ended,
    };
    let out_of_time = async {
        end_of_input.recv().await;
        tokio::time::sleep(LAST_CALLS).await;
    };
    tokio::select! {
        ended = rmcp::service::serve_directly(handler, transport, None).waiting() => {
            ended.map(drop).map_err(io::Error::other)
        }
        () = out_of_time => Ok(()),
    }
}

struct Stdio {
    lines: Split<BufReader<Stdin>>,
    output: AsyncRwTransport<RoleServer, Empty, Stdout>,
    /// Answers to bad lines. They are tasks because the SDK may drop `receive` at any await.
    refusals: JoinSet<io::Result<()>>,
    input_ended: mpsc::UnboundedSender<()>,
}

impl Transport<RoleServer> for Stdio {
    type Error = io::Error;

    fn send(&mut self, message: ServerJsonRpcMessage) -> impl Future<Output = io::Result<()>> + Send + 'static {
        self.output.send(message)
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        loop {
            while self.refusals.join_next().await.is_some() {}
            let Ok(Some(line)) = self.lines.next_segment().await else {
                self.input_ended.send(()).ok();
                return None;
            };
            if line.trim_ascii().is_empty() {
                continue;
            }
            match parse(&line) {
                Ok(message) => return Some(message),
                Err(refusal) => self.refusals.spawn(self.output.send(*refusal)),
            };
        }
    }

    async fn close(&mut self) -> io::Result<()> {
        self.output.close().await
    }
}

fn parse(line: &[u8]) -> Result<ClientJsonRpcMessage, Box<ServerJsonRpcMessage>> {
    let refusal = |error, id| Box::new(ServerJsonRpcMessage::error(error, id));
    let mut message: Value =
        serde_json::from_slice(line).map_err(|error| refusal(ErrorData::parse_error(error.to_string(), None), None))?;
    // What a request that was typed by hand leaves out.
    add_missing(&mut message, "jsonrpc", json!("2.0"));
    if message["method"] == "initialize" {
        add_missing(&mut message, "params", json!({}));
        add_missing(&mut message["params"], "protocolVersion", json!(""));
        add_missing(&mut message["params"], "capabilities", json!({}));
        add_missing(&mut message["params"], "clientInfo", json!({ "name": "", "version": "" }));
    }
    // The SDK refuses `"arguments": null`, which some clients send for none.
    if let Some(params) = message.get_mut("params").and_then(Value::as_object_mut) {
        params.retain(|_, value| !value.is_null());
    }
    let id = RequestId::deserialize(&message["id"]).ok();
    let invalid = ErrorData::invalid_request("A request is one JSON object that names a method", None);
    serde_json::from_value(message).map_err(|_| refusal(invalid, id))
}

fn add_missing(object: &mut Value, key: &str, value: Value) {
    if let Some(members) = object.as_object_mut() {
        members.entry(key).or_insert(value);
    }
}
