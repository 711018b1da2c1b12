//! A response that is a stream of events, read as messages.

use std::collections::VecDeque;

use reqwest::Response;

use super::body::dropped;
use super::events::EventReader;
use crate::model::{Breakdown, HttpFault};
use crate::stages::probe::limits::{MESSAGE_BYTES, NoiseMeter};
use crate::stages::probe::message::{self, Message, Unreadable};

pub(super) enum Item {
    Message(Message),
    /// Where an HTTP+SSE server takes its messages.
    Endpoint(String),
}

pub(super) struct Stream {
    pub events: EventReader,
    response: Response,
    ready: VecDeque<Message>,
    noise: NoiseMeter,
    /// Clients skip an event that they cannot read. It matters only if the stream ends without an answer.
    unreadable: Option<Unreadable>,
}

impl Stream {
    pub fn new(response: Response) -> Self {
        let (ready, noise) = Default::default();
        Self { events: EventReader::new(MESSAGE_BYTES), response, ready, noise, unreadable: None }
    }

    /// Safe to cancel. The stream's end is an error, since it is read only while something is awaited.
    pub async fn next(&mut self) -> Result<Item, Breakdown> {
        loop {
            if let Some(message) = self.ready.pop_front() {
                return Ok(Item::Message(message));
            }
            let Some(event) = self.events.next_event()? else {
                let chunk = self.response.chunk().await.map_err(dropped)?;
                let ended = || Breakdown::Http(HttpFault::Dropped("end of the event stream".to_owned()));
                let chunk = chunk.ok_or_else(|| self.unreadable.take().map_or_else(ended, Breakdown::from))?;
                self.events.push(&chunk);
                continue;
            };
            match event.name.as_slice() {
                b"" | b"message" => match message::parse(&event.data) {
                    Ok(messages) => {
                        self.ready.extend(messages);
                        continue;
                    }
                    Err(Unreadable::TooLarge) => return Err(Unreadable::TooLarge.into()),
                    Err(unreadable) => self.unreadable = Some(unreadable),
                },
                _ => {}
            }
            self.noise.add(event.data.len())?;
            if event.name == b"endpoint" {
                return Ok(Item::Endpoint(String::from_utf8_lossy(&event.data).trim().to_owned()));
            }
        }
    }
}
