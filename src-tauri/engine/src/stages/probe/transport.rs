//! What a session needs of stdio, Streamable HTTP and HTTP+SSE alike.

use std::time::Duration;

use futures_util::future::BoxFuture;
use serde_json::Value;

use super::message::Message;
use crate::model::{Aftermath, Breakdown};

pub(super) struct Outgoing {
    pub body: Value,
    /// What the protocol repeats outside the body. Only HTTP has a place for them.
    pub headers: Vec<(String, String)>,
}

impl Outgoing {
    /// The id, if this is a request.
    pub fn request_id(&self) -> Option<u64> {
        self.body.get("method").and(self.body["id"].as_u64())
    }
}

pub(super) trait Transport: Send {
    /// Never waits for a request's answer.
    fn send(&mut self, message: Outgoing) -> BoxFuture<'_, Result<(), Breakdown>>;

    /// Safe to cancel. An error means that nothing more will come.
    fn receive(&mut self) -> BoxFuture<'_, Result<Message, Breakdown>>;

    /// Gives up on the request `id`. Returns whether the server must still be told in a message.
    fn abandon(&mut self, _id: u64, _modern: bool) -> bool {
        true
    }

    /// Records what the server has already written beside its messages, and what follows within `linger`.
    fn settle(&mut self, _linger: Duration) -> BoxFuture<'_, ()> {
        Box::pin(async {})
    }

    /// A better name than a timeout for the silence that met `request`.
    fn explain_silence(&mut self, _request: &Value) -> BoxFuture<'_, Option<Breakdown>> {
        Box::pin(async { None })
    }

    /// Ends the session, and gives the server up to `grace` to do its part.
    fn close(self: Box<Self>, grace: Duration) -> BoxFuture<'static, Aftermath>;
}
