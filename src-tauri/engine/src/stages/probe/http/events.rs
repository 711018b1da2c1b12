//! Reads server-sent events, however the reads divide them, in bounded memory.

use std::time::Duration;

use crate::model::{Bound, Breakdown};
use crate::stages::probe::limits::NoiseMeter;
use crate::stages::probe::lines::LineReader;

#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Event {
    /// Empty for a plain message.
    pub name: Vec<u8>,
    pub data: Vec<u8>,
}

pub(super) struct EventReader {
    pub last_id: Option<String>,
    /// How long the server wants a client to wait before it resumes the stream.
    pub retry: Option<Duration>,
    lines: LineReader,
    limit: usize,
    event: Event,
    at_start: bool,
    after_return: bool,
    filler: NoiseMeter,
}

impl EventReader {
    pub fn new(limit: usize) -> Self {
        let (last_id, retry, event, filler) = Default::default();
        let lines = LineReader::new(limit);
        Self { last_id, retry, lines, limit, event, at_start: true, after_return: false, filler }
    }

    /// A line ends with CR, LF or both. The line reader is given LF alone.
    pub fn push(&mut self, bytes: &[u8]) {
        if !self.after_return && !bytes.contains(&b'\r') {
            return self.lines.push(bytes);
        }
        let mut plain = Vec::with_capacity(bytes.len());
        for &byte in bytes {
            if !(self.after_return && byte == b'\n') {
                plain.push(if byte == b'\r' { b'\n' } else { byte });
            }
            self.after_return = byte == b'\r';
        }
        self.lines.push(&plain);
    }

    /// The next event that has data.
    pub fn next_event(&mut self) -> Result<Option<Event>, Breakdown> {
        let too_long = Breakdown::LimitExceeded(Bound::MessageSize);
        while let Some(line) = self.lines.next_line().map_err(|_| too_long.clone())? {
            let mark = line.strip_prefix(b"\xef\xbb\xbf").filter(|_| self.at_start);
            let line = mark.unwrap_or(&line);
            self.at_start = false;
            let colon = line.iter().position(|byte| *byte == b':').unwrap_or(line.len());
            let (field, value) = (&line[..colon], line.get(colon + 1..).unwrap_or_default());
            let value = value.strip_prefix(b" ").unwrap_or(value);
            self.filler.add(if field == b"data" { 0 } else { line.len() })?;
            match field {
                b"data" if self.event.data.len() + value.len() > self.limit => return Err(too_long),
                b"data" => {
                    self.event.data.extend_from_slice(value);
                    self.event.data.push(b'\n');
                }
                b"event" => self.event.name = value.to_vec(),
                b"id" => self.last_id = Some(String::from_utf8_lossy(value).into_owned()),
                b"retry" => {
                    let ms = str::from_utf8(value).ok().and_then(|ms| ms.parse::<u32>().ok());
                    self.retry = ms.map(|ms| Duration::from_millis(ms.into())).or(self.retry);
                }
                _ if line.is_empty() => {
                    let mut event = std::mem::take(&mut self.event);
                    event.data.pop();
                    if !event.data.is_empty() {
                        return Ok(Some(event));
                    }
                }
                _ => {}
            }
        }
        Ok(None)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::stages::probe::lines::tests::{pieces, seeded, sizes};

    /// The events, the last id, and whether the limit was passed.
    fn read(pieces: &[&[u8]], limit: usize) -> (Vec<Event>, Option<String>, bool) {
        let (mut reader, mut events) = (EventReader::new(limit), Vec::new());
        for piece in pieces {
            reader.push(piece);
            while let Some(next) = reader.next_event().transpose() {
                let Ok(event) = next else { return (events, reader.last_id, true) };
                events.push(event);
            }
        }
        (events, reader.last_id, false)
    }

    #[test]
    fn comments_empty_events_and_a_torn_last_event_give_nothing() {
        let stream = b"\xef\xbb\xbfid: 4\nretry: 500\ndata:\n\n: hi\n\nevent: endpoint\ndata:  /x\n\ndata: torn\n";
        let expected = Event { name: b"endpoint".to_vec(), data: b" /x".to_vec() };
        assert_eq!(read(&[stream], 99), (vec![expected], Some("4".to_owned()), false));
    }

    #[test]
    fn fuzz_event_stream() {
        let samples = [
            "\u{feff}id: 4\nretry: 500\nevent: endpoint\ndata: /messages?session=1\n\n: ping\n\n",
            "event: message\r\ndata: {\"jsonrpc\":\"2.0\",\"id\":1,\r\ndata: \"result\":{\"tools\":[]}}\r\n\r\n",
            "data:a\rdata\r\rid\r",
        ];
        crate::model::fuzz::run("event-stream", &samples, |bytes| {
            let in_pieces: Vec<_> = bytes.chunks(bytes.len() % 7 + 1).collect();
            assert_eq!(read(&in_pieces, 4096), read(&[bytes], 4096));
        });
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn any_bytes_read_the_same_wherever_they_are_split(
            parts in prop::collection::vec(prop_oneof![
                prop::collection::vec(any::<u8>(), 0..6),
                "data:|data: x|event:|id:|retry:|\r|\n|\r\n|\n\n|\u{feff}".prop_map(String::into_bytes),
            ], 0..80),
            sizes in sizes(),
            limit in 4..80_usize,
        ) {
            let bytes = parts.concat();
            prop_assert_eq!(read(&pieces(&bytes, &sizes), limit), read(&[&bytes], limit));
        }

        #[test]
        fn what_was_written_is_read_with_any_line_end(
            events in prop::collection::vec(("[a-z]{0,6}", prop::collection::vec("[^\r\n]{1,12}", 1..4)), 0..6),
            end in "\r|\n|\r\n",
            sizes in sizes(),
        ) {
            let write = |(name, lines): &(String, Vec<String>)| {
                format!(": c{end}event: {name}{end}data: {}{end}{end}", lines.join(&format!("{end}data: ")))
            };
            let stream: String = events.iter().map(write).collect();
            let event = |(name, lines): (String, Vec<String>)| Event { name: name.into(), data: lines.join("\n").into() };
            let expected: Vec<_> = events.into_iter().map(event).collect();
            prop_assert_eq!(read(&pieces(stream.as_bytes(), &sizes), 999), (expected, None, false));
        }
    }
}
