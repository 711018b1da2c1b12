//! HTTP+SSE, the transport of 2024-11-05: one stream for all answers, and a POST for each message.

use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use futures_util::future::BoxFuture;
use reqwest::Method;
use tokio::task::JoinSet;
use url::Url;

use super::body::{self, EVENTS, JSON};
use super::net::{Net, header_map};
use super::stream::{Item, Stream};
use crate::model::{Aftermath, Breakdown, HttpFault};
use crate::stages::probe::message::Message;
use crate::stages::probe::transport::{Outgoing, Transport};

pub(super) struct Sse {
    net: Arc<Net>,
    stream: Stream,
    endpoint: Url,
    /// Some servers hold a request's POST until they have answered on the stream. Each task gives its failure.
    posts: JoinSet<Option<Message>>,
    wait: Duration,
}

impl Sse {
    /// Opens the stream and waits, without a limit, for the address that takes messages.
    pub async fn connect(net: Arc<Net>, wait: Duration) -> Result<Self, Breakdown> {
        let headers = header_map([("Accept", EVENTS)]).map_err(Breakdown::Http)?;
        let response = net.send(Method::GET, &net.url, headers, Bytes::new()).await.map_err(Breakdown::Http)?;
        if !response.status().is_success() {
            return Err(body::refusal(&net, response, None, false).await);
        }
        if body::media_type(&response) != EVENTS {
            return Err(body::page(response).await);
        }
        let base = response.url().clone();
        let mut stream = Stream::new(response);
        let endpoint = loop {
            if let Item::Endpoint(endpoint) = stream.next().await? {
                break base.join(&endpoint).map_err(|error| Breakdown::Malformed(format!("endpoint: {error}")))?;
            }
        };
        if endpoint.origin() != net.url.origin() {
            return Err(Breakdown::Http(HttpFault::ForeignEndpoint(endpoint.origin().ascii_serialization())));
        }
        Ok(Self { net, stream, endpoint, posts: JoinSet::new(), wait })
    }
}

async fn post(net: Arc<Net>, endpoint: Url, message: Outgoing) -> Result<(), Breakdown> {
    let pairs = message.headers.iter().map(|(name, value)| (name.as_str(), value.as_str()));
    let headers = header_map(pairs.chain([("Content-Type", JSON)])).map_err(Breakdown::Http)?;
    let body = Bytes::from(message.body.to_string());
    let response = net.send(Method::POST, &endpoint, headers, body).await.map_err(Breakdown::Http)?;
    if response.status().is_success() {
        return Ok(());
    }
    Err(body::refusal(&net, response, message.request_id(), true).await)
}

impl Transport for Sse {
    fn send(&mut self, message: Outgoing) -> BoxFuture<'_, Result<(), Breakdown>> {
        let id = message.request_id();
        let posted = post(self.net.clone(), self.endpoint.clone(), message);
        Box::pin(async move {
            if id.is_none() {
                return tokio::time::timeout(self.wait, posted).await.map_err(|_| Breakdown::Timeout(self.wait))?;
            }
            self.posts.spawn(async move { posted.await.err().map(|breakdown| Message::failure(id, breakdown)) });
            Ok(())
        })
    }

    fn receive(&mut self) -> BoxFuture<'_, Result<Message, Breakdown>> {
        Box::pin(async {
            loop {
                tokio::select! {
                    item = self.stream.next() => if let Item::Message(message) = item? {
                        return Ok(message);
                    },
                    Some(posted) = self.posts.join_next() => if let Ok(Some(failure)) = posted {
                        return Ok(failure);
                    },
                }
            }
        })
    }

    /// Dropping the stream ends the session.
    fn close(self: Box<Self>, _grace: Duration) -> BoxFuture<'static, Aftermath> {
        Box::pin(async { Aftermath::default() })
    }
}
