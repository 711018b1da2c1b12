//! JSON-RPC over any transport: matches replies to requests, answers the server, and writes the transcript.

use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tokio::time::timeout_at;

use super::capabilities;
use super::limits::NoiseMeter;
use super::message::{Message, Reply};
use super::mirrored::header_value;
use super::record::{LINE_BYTES, Recorder};
use super::transport::{Outgoing, Transport};
use crate::model::text::clip_json;
use crate::model::{
    Aftermath, Breakdown, Capabilities, Channel, LaunchPlan, Layer, MODERN_REVISION, RpcError, Tolerance,
};

/// For a server to end by itself once its stdin is closed.
const SHUTDOWN: Duration = Duration::from_secs(2);
/// The same, for one that has stopped answering.
const HASTY_SHUTDOWN: Duration = Duration::from_millis(300);

pub(super) struct Session {
    pub transport: Box<dyn Transport>,
    pub record: Recorder,
    pub wait: Duration,
    pub capabilities: Capabilities,
    pub tolerance: Tolerance,
    /// The revision that messages are sent in. `None` for `initialize`.
    pub revision: Option<String>,
    /// The server asked for something that only a person or a model can give.
    pub refused_input: bool,
    /// The server asked for the client's roots, and was given one.
    pub gave_root: bool,
    /// A request went unanswered, so the server may still be busy with it.
    pub stalled: bool,
    /// The method of each request so far. Its id is its place here, counted from 1.
    methods: Vec<&'static str>,
    unasked: NoiseMeter,
}

pub(super) struct Answer {
    pub result: Value,
    pub bytes: usize,
}

pub(super) fn client_info() -> Value {
    json!({ "name": "trilight", "version": env!("CARGO_PKG_VERSION") })
}

impl Session {
    pub fn new(transport: Box<dyn Transport>, record: Recorder, plan: &LaunchPlan, wait: Duration) -> Self {
        let (capabilities, tolerance) = (plan.capabilities.clone(), plan.tolerance);
        let (revision, refused_input, gave_root, stalled, methods, unasked) = Default::default();
        Self {
            transport,
            record,
            wait,
            capabilities,
            tolerance,
            revision,
            refused_input,
            gave_root,
            stalled,
            methods,
            unasked,
        }
    }

    pub fn is_modern(&self) -> bool {
        self.revision.as_deref() == Some(MODERN_REVISION)
    }

    /// Sends a request and waits for its answer, cancelling it if none comes within `wait`.
    pub async fn ask(
        &mut self,
        method: &'static str,
        params: Value,
        headers: Vec<(String, String)>,
        wait: Duration,
    ) -> Result<Answer, Breakdown> {
        let deadline = Instant::now() + wait;
        let id = self.request(method, params, headers).await?;
        let breakdown = loop {
            match self.next_reply(deadline).await {
                Ok(Some(reply)) if reply.id == Some(id) => match reply.outcome {
                    Ok(result) => {
                        self.read_as_client(method, &result, &reply.strays)?;
                        return Ok(Answer { result, bytes: reply.bytes });
                    }
                    Err(error @ Breakdown::Rpc(_)) => return Err(error),
                    Err(breakdown) => break breakdown,
                },
                Ok(Some(_)) => {}
                Ok(None) => break self.silence(&json!({ "method": method }), wait).await,
                Err(exit @ Breakdown::Exited(_)) => return Err(exit),
                Err(breakdown) => break breakdown,
            }
        };
        self.stalled = true;
        let modern = self.is_modern();
        if self.transport.abandon(id, modern) {
            // The request has failed already, so a cancellation that cannot be sent changes nothing.
            let cancel = self.notify("notifications/cancelled", Some(json!({ "requestId": id })));
            tokio::time::timeout(SHUTDOWN, cancel).await.ok();
        }
        Err(breakdown)
    }

    /// Fails on a reply that the client is known to refuse, and notes one that it might.
    pub fn read_as_client(&self, method: &str, result: &Value, strays: &[String]) -> Result<(), Breakdown> {
        let parser = self.tolerance.parser;
        let Some(fault) = parser.reply_fault(method, result, strays, self.is_modern()) else { return Ok(()) };
        if parser.is_known() {
            return Err(Breakdown::Refused(fault));
        }
        let layer = match method {
            "initialize" => Layer::Launch,
            "tools/call" => Layer::Call,
            _ => Layer::Tools,
        };
        let doubts = &mut self.record.lock().doubts;
        if doubts.iter().all(|(noted, _)| *noted != layer) {
            doubts.push((layer, fault));
        }
        Ok(())
    }

    /// Why `request` got no answer in `waited`.
    pub async fn silence(&mut self, request: &Value, waited: Duration) -> Breakdown {
        self.stalled = true;
        tracing::info!(method = request["method"].as_str(), ?waited, "no answer in time");
        self.record.note(Channel::Event, format!("timeout {waited:?}"));
        self.transport.explain_silence(request).await.unwrap_or(Breakdown::Timeout(waited))
    }

    pub async fn request(
        &mut self,
        method: &'static str,
        mut params: Value,
        mut headers: Vec<(String, String)>,
    ) -> Result<u64, Breakdown> {
        self.methods.push(method);
        let id = self.methods.len() as u64;
        tracing::debug!(id, method, "sending a request");
        // A call's arguments are the user's, and may be private in ways that no redactor knows.
        let shown = match params["name"].as_str() {
            Some(tool) => tool.to_owned(),
            None => clip_json(&params, LINE_BYTES),
        };
        self.record.note(Channel::Sent, format!("#{id} {method} {shown}"));
        if self.is_modern() {
            params["_meta"] = json!({
                "io.modelcontextprotocol/protocolVersion": MODERN_REVISION,
                "io.modelcontextprotocol/clientCapabilities": capabilities::declared(&self.capabilities),
                "io.modelcontextprotocol/clientInfo": client_info(),
            });
            headers.extend(params["name"].as_str().map(|name| ("Mcp-Name".to_owned(), header_value(name))));
        }
        self.send(json!({ "jsonrpc": "2.0", "method": method, "params": params, "id": id }), headers).await?;
        Ok(id)
    }

    pub async fn notify(&mut self, method: &str, params: Option<Value>) -> Result<(), Breakdown> {
        self.record.note(Channel::Sent, method);
        let mut body = json!({ "jsonrpc": "2.0", "method": method });
        if let Some(params) = params {
            body["params"] = params;
        }
        self.send(body, Vec::new()).await
    }

    /// The next reply to any request, or `None` at the deadline.
    pub async fn next_reply(&mut self, deadline: Instant) -> Result<Option<Reply>, Breakdown> {
        while let Ok(message) = timeout_at(deadline.into(), self.transport.receive()).await {
            match message? {
                Message::Reply(reply) => {
                    // Bytes are not counted, since a wanted reply passes here too.
                    self.unasked.add(0)?;
                    self.note_reply(&reply);
                    return Ok(Some(reply));
                }
                Message::FromServer { id, method, params, bytes } => {
                    self.unasked.add(bytes)?;
                    let is_log = method == "notifications/message";
                    let shown = if is_log { clip_json(&params, LINE_BYTES) } else { String::new() };
                    self.record.note(Channel::Received, format!("{method} {shown}").trim_end());
                    if let Some(id) = id {
                        timeout_at(deadline.into(), self.answer_server(id, &method)).await.ok();
                    }
                }
            }
            if Instant::now() >= deadline {
                break;
            }
        }
        Ok(None)
    }

    pub async fn close(self) -> Aftermath {
        let mut aftermath = self.transport.close(if self.stalled { HASTY_SHUTDOWN } else { SHUTDOWN }).await;
        if self.stalled {
            // It had no fair chance to end its own processes.
            aftermath.left_behind.clear();
        }
        aftermath
    }

    /// A server is never left waiting, whatever was declared. A question for the user is cancelled.
    async fn answer_server(&mut self, id: Value, method: &str) {
        self.refused_input |= matches!(method, "elicitation/create" | "sampling/createMessage");
        self.gave_root |= method == "roots/list" && self.capabilities.root.is_some();
        let (key, value) = match method {
            "ping" => ("result", json!({})),
            "roots/list" => ("result", capabilities::roots(&self.capabilities)),
            "elicitation/create" if self.capabilities.elicitation => ("result", json!({ "action": "cancel" })),
            _ => ("error", json!({ "code": RpcError::METHOD_NOT_FOUND, "message": "Method not found" })),
        };
        self.record.note(Channel::Sent, format!("{method}: {key} {}", clip_json(&value, LINE_BYTES)));
        // If this is lost, the request that the server is working on will say so.
        self.send(json!({ "jsonrpc": "2.0", key: value, "id": id }), Vec::new()).await.ok();
    }

    async fn send(&mut self, body: Value, mut headers: Vec<(String, String)>) -> Result<(), Breakdown> {
        headers.extend(self.revision.clone().map(|revision| ("MCP-Protocol-Version".to_owned(), revision)));
        if let Some(method) = body["method"].as_str().filter(|_| self.is_modern()) {
            headers.push(("Mcp-Method".to_owned(), method.to_owned()));
        }
        self.transport.send(Outgoing { body, headers }).await
    }

    fn note_reply(&self, reply: &Reply) {
        let method = reply.id.and_then(|id| self.methods.get(usize::try_from(id).ok()?.checked_sub(1)?));
        let text = match (&reply.outcome, method.copied()) {
            (Ok(result), Some("initialize" | "server/discover")) => clip_json(result, LINE_BYTES),
            (Ok(result), _) => match result["tools"].as_array() {
                Some(tools) => format!("tools: {}, {} B", tools.len(), reply.bytes),
                None if result["isError"] == true => format!("isError, {} B", reply.bytes),
                None => format!("result, {} B", reply.bytes),
            },
            (Err(Breakdown::Rpc(error)), _) => format!("error {}: {}", error.code, error.message),
            (Err(_), _) => return,
        };
        let id = reply.id.map_or_else(|| "?".to_owned(), |id| id.to_string());
        self.record.note(Channel::Received, format!("#{id} {text}"));
    }
}
