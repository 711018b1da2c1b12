//! Sorts a server's stdout into messages and noise, and notices a reply that a client would lose.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use super::limits::{MESSAGE_BYTES, NoiseMeter};
use super::lines::LineReader;
use super::message::{self, Message, Reply, Unreadable};
use super::record::{LINE_BYTES, Recorder};
use crate::model::text::{clip, decode_line};
use crate::model::{Bound, Breakdown};

/// A line that looks like a spoiled reply may be only a log of it, so the real one gets this long to follow.
const GRACE: Duration = Duration::from_secs(2);
const BOM: &[u8] = b"\xef\xbb\xbf";

pub(super) struct Stdout {
    lines: LineReader,
    ready: VecDeque<Message>,
    noise: NoiseMeter,
    spoiled: Option<Spoiled>,
    has_replied: bool,
    strips_bom: bool,
    record: Recorder,
}

struct Spoiled {
    id: Option<u64>,
    cause: Breakdown,
    seen: Instant,
}

impl Stdout {
    pub fn new(record: Recorder, strips_bom: bool) -> Self {
        let (ready, noise) = Default::default();
        let lines = LineReader::new(MESSAGE_BYTES);
        Self { lines, ready, noise, spoiled: None, has_replied: false, strips_bom, record }
    }

    pub fn push(&mut self, bytes: &[u8]) {
        self.lines.push(bytes);
    }

    pub fn next_message(&mut self) -> Result<Option<Message>, Breakdown> {
        while self.ready.is_empty()
            && let Some(line) = self.lines.next_line().map_err(|_| Breakdown::LimitExceeded(Bound::MessageSize))?
        {
            self.sort(line.strip_prefix(BOM).filter(|_| self.strips_bom).unwrap_or(&line))?;
        }
        let message = self.ready.pop_front();
        if let Some(Message::Reply(reply)) = &message {
            self.has_replied = true;
            self.spoiled.take_if(|spoiled| spoiled.id.is_none() || spoiled.id == reply.id);
        }
        Ok(message)
    }

    /// When to stop hoping for the real reply after a spoiled one.
    pub fn patience(&self) -> Option<Instant> {
        self.spoiled.as_ref().map(|spoiled| spoiled.seen + GRACE)
    }

    pub fn take_spoiled(&mut self) -> Option<(Option<u64>, Breakdown)> {
        self.spoiled.take().map(|spoiled| (spoiled.id, spoiled.cause))
    }

    /// Records a last line that never ended. Returns the fault if it was a reply, which no client has read.
    pub fn finish(&mut self) -> Option<Breakdown> {
        let lines = std::mem::replace(&mut self.lines, LineReader::new(MESSAGE_BYTES));
        if message::parse(lines.unfinished()).is_ok() {
            return Some(Breakdown::Malformed("no line feed after the message".to_owned()));
        }
        self.record.lock().noise.push(before_result(lines.unfinished()));
        None
    }

    fn sort(&mut self, line: &[u8]) -> Result<(), Breakdown> {
        let unreadable = match message::parse(line) {
            Ok(messages) => {
                let mut record = self.record.lock();
                record.not_utf8 = record.not_utf8.max(message::read_as_utf8(line));
                self.ready.extend(messages);
                return Ok(());
            }
            Err(Unreadable::TooLarge) => return Err(Unreadable::TooLarge.into()),
            Err(unreadable) => unreadable,
        };
        self.noise.add(line.len())?;
        let mut shown = before_result(line);
        if let Some((banner, id)) = glued_reply(line) {
            shown = if banner == BOM { b"U+FEFF (BOM)" } else { banner };
            self.suspect(Some(id), Breakdown::GluedReply(clip(&decode_line(shown), LINE_BYTES)));
        } else if let Unreadable::NotRpc(Some(id)) = unreadable {
            self.suspect(Some(id), unreadable.into());
        } else if line.starts_with(b"{") && find(line, b"\"jsonrpc\"").is_some() && shown.len() < line.len() {
            self.suspect(None, unreadable.into());
        } else if !self.has_replied && line.get(..15).is_some_and(|s| s.eq_ignore_ascii_case(b"content-length:")) {
            self.suspect(None, Breakdown::ContentLengthFraming);
        }
        self.record.lock().noise.push(&[shown, b"\n"].concat());
        Ok(())
    }

    fn suspect(&mut self, id: Option<u64>, cause: Breakdown) {
        // With that framing, each body runs into the next header and looks spoiled too.
        if !matches!(self.spoiled, Some(Spoiled { cause: Breakdown::ContentLengthFraming, .. })) {
            self.spoiled = Some(Spoiled { id, cause, seen: Instant::now() });
        }
    }
}

/// The text before a reply on the same line, and that reply's id.
fn glued_reply(line: &[u8]) -> Option<(&[u8], u64)> {
    find(line, b"\"jsonrpc\"")?;
    let mut starts = (1..line.len()).filter(|at| line[*at] == b'{').take(8);
    starts.find_map(|at| match message::parse(&line[at..]).ok()?.first()? {
        Message::Reply(Reply { id: Some(id), .. }) => Some((&line[..at], *id)),
        _ => None,
    })
}

/// Noise is shown and stored, and a call's result must be neither.
fn before_result(line: &[u8]) -> &[u8] {
    &line[..find(line, b"\"result\"").unwrap_or(line.len())]
}

fn find(bytes: &[u8], wanted: &[u8]) -> Option<usize> {
    bytes.contains(&wanted[0]).then(|| bytes.windows(wanted.len()).position(|window| window == wanted))?
}
