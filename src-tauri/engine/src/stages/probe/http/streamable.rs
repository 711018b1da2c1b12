//! Streamable HTTP: each request is a POST, answered by JSON or by a stream of events.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use bytes::Bytes;
use futures_util::future::BoxFuture;
use reqwest::header::{HeaderMap, HeaderValue};
use reqwest::{Method, Response};
use tokio::sync::mpsc;
use tokio::task::{AbortHandle, JoinSet};
use tokio::time::timeout;

use super::body::{self, EVENTS, JSON};
use super::net::{Net, header_map};
use super::stream::{Item, Stream};
use crate::model::{Aftermath, Breakdown, HttpFault, MODERN_REVISION, Transport as Kind};
use crate::stages::probe::limits::MESSAGE_BYTES;
use crate::stages::probe::message::{self, Message};
use crate::stages::probe::transport::{Outgoing, Transport};

const SESSION: &str = "mcp-session-id";
const REVISION: &str = "mcp-protocol-version";
const DEFAULT_RETRY: Duration = Duration::from_secs(1);
const SHORTEST_RETRY: Duration = Duration::from_millis(50);
/// A session that is left open costs the server memory, so even a hasty end waits this long to close it.
const GOODBYE: Duration = Duration::from_secs(2);

pub(super) struct Streamable {
    link: Link,
    inbox: mpsc::Receiver<Message>,
    /// Dropping it closes every stream.
    tasks: JoinSet<()>,
    exchanges: HashMap<u64, AbortHandle>,
    wait: Duration,
}

/// What each request's task shares.
#[derive(Clone)]
struct Link {
    net: Arc<Net>,
    session: Arc<OnceLock<HeaderValue>>,
    revision: Option<HeaderValue>,
    deliver: mpsc::Sender<Message>,
}

impl Streamable {
    pub fn new(net: Arc<Net>, wait: Duration) -> Self {
        // With room for one message, a flood waits in the socket and not in memory.
        let (deliver, inbox) = mpsc::channel(1);
        let link = Link { net, session: Arc::default(), revision: None, deliver };
        Self { link, inbox, tasks: JoinSet::new(), exchanges: HashMap::new(), wait }
    }
}

impl Link {
    async fn send(
        &self,
        method: Method,
        mut headers: HeaderMap,
        body: Bytes,
        id: Option<u64>,
    ) -> Result<Response, Breakdown> {
        let session = self.session.get();
        for (name, value) in [(SESSION, session), (REVISION, self.revision.as_ref())] {
            if let Some(value) = value {
                headers.insert(name, value.clone());
            }
        }
        let response = self.net.send(method, &self.net.url, headers, body).await.map_err(Breakdown::Http)?;
        if response.status().is_success() {
            return Ok(response);
        }
        Err(body::refusal(&self.net, response, id, session.is_some()).await)
    }

    async fn exchange(&self, id: u64, opens_session: bool, headers: HeaderMap, body: Bytes) -> Result<(), Breakdown> {
        let response = self.send(Method::POST, headers, body, Some(id)).await?;
        if let Some(session) = response.headers().get(SESSION).filter(|_| opens_session) {
            self.session.get_or_init(|| session.clone());
        }
        match body::media_type(&response).as_str() {
            EVENTS => self.read_stream(id, Stream::new(response)).await,
            JSON => {
                for message in message::parse(&body::whole(response, MESSAGE_BYTES).await?)? {
                    if self.pass_on(id, message).await {
                        return Ok(());
                    }
                }
                Err(Breakdown::Malformed(format!("no reply with the id {id}")))
            }
            _ => Err(body::page(response).await),
        }
    }

    /// A server may close a stream before its answer, and leave the client to ask for the rest.
    async fn read_stream(&self, id: u64, mut stream: Stream) -> Result<(), Breakdown> {
        let (mut last_id, mut retry) = (None, DEFAULT_RETRY);
        loop {
            let ended = match stream.next().await {
                Ok(Item::Endpoint(_)) => return Err(Breakdown::Http(HttpFault::WrongTransport(Kind::Sse))),
                Ok(Item::Message(message)) => match self.pass_on(id, message).await {
                    true => return Ok(()),
                    false => continue,
                },
                Err(ended @ Breakdown::Http(_)) if self.revision.as_ref().is_none_or(is_legacy) => ended,
                Err(breakdown) => return Err(breakdown),
            };
            last_id = stream.events.last_id.take().or(last_id);
            retry = stream.events.retry.unwrap_or(retry).max(SHORTEST_RETRY);
            let resume = last_id.as_deref().and_then(|id| header_map([("Accept", EVENTS), ("Last-Event-ID", id)]).ok());
            let Some(headers) = resume else { return Err(ended) };
            tokio::time::sleep(retry).await;
            stream = Stream::new(self.send(Method::GET, headers, Bytes::new(), None).await.map_err(|_| ended)?);
        }
    }

    /// Returns whether this was the answer to `id`. An error with no id is, since it came on that request's POST.
    async fn pass_on(&self, id: u64, mut message: Message) -> bool {
        let answers = match &mut message {
            Message::Reply(reply) if reply.outcome.is_err() => *reply.id.get_or_insert(id) == id,
            Message::Reply(reply) => reply.id == Some(id),
            Message::FromServer { .. } => false,
        };
        self.deliver.send(message).await.is_err() || answers
    }
}

fn is_legacy(revision: &HeaderValue) -> bool {
    revision != MODERN_REVISION
}

impl Transport for Streamable {
    fn send(&mut self, message: Outgoing) -> BoxFuture<'_, Result<(), Breakdown>> {
        Box::pin(async move {
            let fixed = [("Accept", "application/json, text/event-stream"), ("Content-Type", JSON)];
            let pairs = message.headers.iter().map(|(name, value)| (name.as_str(), value.as_str()));
            let headers = header_map(pairs.chain(fixed)).map_err(Breakdown::Http)?;
            self.link.revision = headers.get(REVISION).cloned();
            let body = Bytes::from(message.body.to_string());
            let Some(id) = message.request_id() else {
                // Waiting keeps the order: `initialized` must arrive before the next request.
                let accepted = timeout(self.wait, self.link.send(Method::POST, headers, body, None)).await;
                return accepted.map_err(|_| Breakdown::Timeout(self.wait))?.map(drop);
            };
            let (link, opens_session) = (self.link.clone(), message.body["method"] == "initialize");
            let task = self.tasks.spawn(async move {
                if let Err(breakdown) = link.exchange(id, opens_session, headers, body).await {
                    link.pass_on(id, Message::failure(Some(id), breakdown)).await;
                }
            });
            self.exchanges.insert(id, task);
            Ok(())
        })
    }

    fn receive(&mut self) -> BoxFuture<'_, Result<Message, Breakdown>> {
        // The link holds a sender, so the channel never closes.
        Box::pin(async { self.inbox.recv().await.ok_or(Breakdown::Timeout(self.wait)) })
    }

    /// In the stateless revision, closing the stream is the cancellation.
    fn abandon(&mut self, id: u64, modern: bool) -> bool {
        if let Some(task) = self.exchanges.remove(&id) {
            task.abort();
        }
        !modern
    }

    fn close(self: Box<Self>, _grace: Duration) -> BoxFuture<'static, Aftermath> {
        let link = self.link;
        Box::pin(async move {
            if link.session.get().is_some() {
                // A server need not let clients end sessions, so any answer will do.
                timeout(GOODBYE, link.send(Method::DELETE, HeaderMap::new(), Bytes::new(), None)).await.ok();
            }
            Aftermath::default()
        })
    }
}
