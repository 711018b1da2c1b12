//! Reads a file of JSON lines from where the last reading ended, in bounded memory, and pairs calls with answers.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::Path;

use memchr::memmem::{self, Finder};
use serde_json::Value;

use crate::model::{Callee, ClientEvent, ClientRecord, Session};
use crate::stages::clients::rules::records::{Found, LARGEST_RECORD, Line, Step};

const BUFFER: usize = 64 << 10;
/// A session names its folder within this many lines, or not at all.
const OPENING_LINES: usize = 40;
/// A call that has no answer this many bytes later was broken off.
const LONGEST_WAIT: u64 = 8 << 20;
const MOST_WAITING: usize = 64;

type ReadLine = fn(&Line<'_>, &mut Session) -> Option<Vec<Step>>;

/// A call whose answer is on a later line.
struct Waiting {
    offset: u64,
    id: String,
    callee: Callee,
    arguments: Value,
}

/// Gives the offset to go on from. It lies before any call that still waits, so that no argument needs to be kept.
pub(super) fn read(path: &Path, start: u64, markers: &[&str], read: ReadLine, found: Found<'_>) -> io::Result<u64> {
    let file = BufReader::with_capacity(BUFFER, File::open(path)?);
    let mut lines = Lines { file, text: Vec::new(), end: 0, is_at_end: false };
    let mut session = opening(path, &mut lines, read)?;
    lines.resume_at(start)?;
    let markers: Vec<_> = markers.iter().map(Finder::new).collect();
    let mut waiting = VecDeque::<Waiting>::new();
    while let Some(offset) = lines.advance()? {
        while waiting.len() > MOST_WAITING || waiting.front().is_some_and(|call| offset - call.offset > LONGEST_WAIT) {
            waiting.pop_front();
        }
        let matters = markers.iter().any(|marker| marker.find(&lines.text).is_some())
            || waiting.iter().any(|call| memmem::find(&lines.text, call.id.as_bytes()).is_some());
        let Some(json) = matters.then(|| parse(&lines.text)).flatten() else { continue };
        let line = line(path, &json);
        for step in read(&line, &mut session).unwrap_or_default() {
            match step {
                Step::Asked { id, callee, arguments } => waiting.push_back(Waiting { offset, id, callee, arguments }),
                Step::Ended { id, answer } => {
                    let call = waiting.iter().rposition(|call| call.id == id).and_then(|place| waiting.remove(place));
                    if let (Some(Waiting { callee, arguments, .. }), Some(answer), Some(at)) = (call, answer, line.at) {
                        let event = ClientEvent::Called { arguments: Some(arguments), answer };
                        found(ClientRecord { id, at, session: session.clone(), callee, event });
                    }
                }
                Step::Whole { id, at, callee, event } => {
                    found(ClientRecord { id, at, session: session.clone(), callee, event });
                }
            }
        }
    }
    Ok(waiting.front().map_or(lines.end, |call| call.offset))
}

/// What the first lines say of the session.
fn opening(path: &Path, lines: &mut Lines, read: ReadLine) -> io::Result<Session> {
    let mut session = Session::default();
    for _ in 0..OPENING_LINES {
        if session.folder.is_some() || lines.advance()?.is_none() {
            break;
        }
        if let Some(json) = parse(&lines.text) {
            let line = line(path, &json);
            read(&line, &mut session);
            session.began = session.began.or(line.at);
        }
    }
    Ok(session)
}

fn parse(text: &[u8]) -> Option<Value> {
    serde_json::from_slice(text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text)).ok()
}

fn line<'a>(file: &'a Path, json: &'a Value) -> Line<'a> {
    Line { file, json, at: json["timestamp"].as_str().and_then(|time| time.parse().ok()) }
}

struct Lines {
    file: BufReader<File>,
    /// The present line. Empty for one that is too long.
    text: Vec<u8>,
    /// The end of the last line that was whole.
    end: u64,
    is_at_end: bool,
}

impl Lines {
    /// Starts over where no line begins at `offset`, since the file was then written anew.
    fn resume_at(&mut self, offset: u64) -> io::Result<()> {
        let mut before = [0];
        self.file.seek(SeekFrom::Start(offset.saturating_sub(1)))?;
        let begins_a_line = offset > 0 && self.file.read(&mut before)? == 1 && before == *b"\n";
        self.end = self.file.seek(SeekFrom::Start(if begins_a_line { offset } else { 0 }))?;
        self.is_at_end = false;
        Ok(())
    }

    /// Reads a line and gives its offset. A last line without its end is given too, and again the next time.
    fn advance(&mut self) -> io::Result<Option<u64>> {
        if self.is_at_end {
            return Ok(None);
        }
        let offset = self.end;
        self.text.clear();
        let length = self.file.by_ref().take(LARGEST_RECORD as u64).read_until(b'\n', &mut self.text)?;
        if self.text.ends_with(b"\n") {
            self.end += length as u64;
        } else if length == LARGEST_RECORD {
            self.end += (length + self.file.skip_until(b'\n')?) as u64;
            self.text.clear();
        } else {
            // Whatever is appended meanwhile is the rest of this line.
            self.is_at_end = true;
        }
        Ok((length > 0).then_some(offset))
    }
}
