//! Keeps the start and the end of a stream of any length, with the time that each part arrived.

use std::collections::VecDeque;
use std::time::Instant;

use super::limits::KEPT_BYTES;
use crate::model::text::{decode_line, from_utf16};

type Read = (Instant, Vec<u8>);

#[derive(Default)]
pub(super) struct Capture {
    start: Vec<Read>,
    start_bytes: usize,
    end: VecDeque<Read>,
    end_bytes: usize,
    has_gap: bool,
}

impl Capture {
    pub fn push(&mut self, bytes: &[u8]) {
        let now = Instant::now();
        let (first, rest) = bytes.split_at(bytes.len().min(KEPT_BYTES - self.start_bytes));
        if !first.is_empty() {
            self.start_bytes += first.len();
            self.start.push((now, first.to_vec()));
        }
        if rest.is_empty() {
            return;
        }
        self.end_bytes += rest.len();
        self.end.push_back((now, rest.to_vec()));
        while self.end_bytes > KEPT_BYTES
            && let Some((_, oldest)) = self.end.front_mut()
        {
            let dropped = oldest.len().min(self.end_bytes - KEPT_BYTES);
            oldest.drain(..dropped);
            if oldest.is_empty() {
                self.end.pop_front();
            }
            self.end_bytes -= dropped;
            self.has_gap = true;
        }
    }

    /// The kept lines that are not blank, decoded. A line of `…` stands for what was dropped.
    pub fn lines(&self) -> Vec<(Instant, String)> {
        let mut lines = if self.has_gap {
            let (mut start, mut end) = (split(self.start.iter()), split(self.end.iter()));
            // The gap may run through a secret, of which no part may stay.
            drop_torn(start.last_mut(), |line| line.rsplit_once(char::is_whitespace).map(|(kept, _)| kept));
            drop_torn(end.first_mut(), |line| line.split_once(char::is_whitespace).map(|(_, kept)| kept));
            start.extend(start.last().map(|(at, _)| (*at, "…".to_owned())));
            start.append(&mut end);
            start
        } else {
            split(self.start.iter().chain(&self.end))
        };
        lines.retain(|(_, line)| !line.trim().is_empty());
        lines
    }

    pub fn text(&self) -> String {
        self.lines().into_iter().map(|(_, line)| line + "\n").collect()
    }
}

/// A short torn line goes altogether; of a long one, `whole_words` stay.
fn drop_torn(line: Option<&mut (Instant, String)>, whole_words: fn(&str) -> Option<&str>) {
    if let Some((_, line)) = line {
        *line = whole_words(line).filter(|_| line.len() > KEPT_BYTES / 2).unwrap_or_default().to_owned();
    }
}

/// Each line has the time of the read that held its first byte.
fn split<'a>(reads: impl Iterator<Item = &'a Read>) -> Vec<(Instant, String)> {
    let (mut bytes, mut arrivals) = (Vec::new(), Vec::new());
    for (at, read) in reads {
        arrivals.push((bytes.len(), *at));
        bytes.extend_from_slice(read);
    }
    let Some(&(_, first)) = arrivals.first() else { return Vec::new() };
    let tidy = |line: &str| line.replace('\0', "").trim_end_matches('\r').to_owned();
    if let Some(text) = from_utf16(&bytes) {
        return text.split('\n').map(|line| (first, tidy(line))).collect();
    }
    let mut offset = 0;
    let timed = |line: &[u8]| {
        let read = arrivals.partition_point(|(start, _)| *start <= offset) - 1;
        offset += line.len() + 1;
        (arrivals[read].1, tidy(&decode_line(line)))
    };
    bytes.split(|byte| *byte == b'\n').map(timed).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECRET: &str = "QZ7QZ7QZ7QZ7QZ7";

    fn captured(bytes: &[u8], read_size: usize) -> String {
        let mut capture = Capture::default();
        bytes.chunks(read_size).for_each(|read| capture.push(read));
        capture.text()
    }

    #[test]
    fn reads_are_joined_before_they_are_decoded() {
        let bytes = encoding_rs::SHIFT_JIS.encode("見つかりません\r\nend").0;
        assert_eq!(captured(&bytes, 1), "見つかりません\nend\n");
    }

    #[test]
    fn the_start_and_the_end_are_kept() {
        let text = captured(format!("first\n{}last\n", "filler\n".repeat(50_000)).as_bytes(), 5000);
        assert!(text.starts_with("first\n") && text.ends_with("\nlast\n") && text.contains("filler\n…\nfiller"));
        assert!(text.len() <= 2 * KEPT_BYTES + 8);
    }

    #[test]
    fn no_cut_leaves_part_of_a_secret() {
        for separator in ["\n", " "] {
            for shift in 0..=SECRET.len() {
                let pad = "x".repeat(shift);
                let stream = format!("{pad} {}{pad}", format!("{SECRET}{separator}").repeat(6000));
                let text = captured(stream.as_bytes(), 4096);
                assert!(text.contains(SECRET) && text.contains('…'));
                assert!(!text.replace(SECRET, "").contains(['Q', 'Z', '7']));
            }
        }
    }
}
