//! Cuts a stream of bytes into lines, however the reads divide it, in bounded memory.

use std::io::BufRead;

/// A line is longer than the reader's limit.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct TooLong;

pub(super) struct LineReader {
    limit: usize,
    line: Vec<u8>,
    unread: Vec<u8>,
    position: usize,
}

impl LineReader {
    pub fn new(limit: usize) -> Self {
        Self { limit, line: Vec::new(), unread: Vec::new(), position: 0 }
    }

    pub fn push(&mut self, bytes: &[u8]) {
        self.unread.drain(..self.position);
        self.position = 0;
        self.unread.extend_from_slice(bytes);
    }

    /// The next whole line, without its line feed.
    pub fn next_line(&mut self) -> Result<Option<Vec<u8>>, TooLong> {
        // Reading from a slice cannot fail.
        self.position += (&self.unread[self.position..]).read_until(b'\n', &mut self.line).unwrap_or_default();
        let whole = self.line.pop_if(|last| *last == b'\n').is_some();
        if self.line.len() > self.limit {
            return Err(TooLong);
        }
        Ok(whole.then(|| std::mem::take(&mut self.line)))
    }

    /// What has been read of a line that has not ended.
    pub fn unfinished(&self) -> &[u8] {
        &self.line
    }
}

#[cfg(test)]
pub(super) mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    pub fn seeded() -> ProptestConfig {
        ProptestConfig { rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..ProptestConfig::default() }
    }

    /// `bytes` in pieces of these sizes, over and over.
    pub fn pieces<'a>(mut bytes: &'a [u8], sizes: &[usize]) -> Vec<&'a [u8]> {
        let mut sizes = sizes.iter().cycle();
        let mut pieces = Vec::new();
        while !bytes.is_empty() {
            let (piece, rest) = bytes.split_at(bytes.len().min(*sizes.next().unwrap()));
            pieces.push(piece);
            bytes = rest;
        }
        pieces
    }

    pub fn sizes() -> impl Strategy<Value = Vec<usize>> {
        prop::collection::vec(1..40_usize, 1..8)
    }

    fn read(pieces: &[&[u8]], limit: usize) -> (Vec<Vec<u8>>, Result<Vec<u8>, TooLong>) {
        let (mut reader, mut lines) = (LineReader::new(limit), Vec::new());
        for piece in pieces {
            reader.push(piece);
            loop {
                match reader.next_line() {
                    Ok(Some(line)) => lines.push(line),
                    Ok(None) => break,
                    Err(error) => return (lines, Err(error)),
                }
            }
        }
        (lines, Ok(reader.unfinished().to_vec()))
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn any_bytes_split_anywhere_give_the_same_lines_up_to_the_first_long_one(
            bytes in prop::collection::vec(prop_oneof![8 => any::<u8>(), 1 => Just(b'\n')], 0..300),
            sizes in sizes(),
            limit in 0..60_usize,
        ) {
            let mut lines: Vec<_> = bytes.split(|byte| *byte == b'\n').map(<[u8]>::to_vec).collect();
            let expected = match lines.iter().position(|line| line.len() > limit) {
                Some(long) => (lines[..long].to_vec(), Err(TooLong)),
                None => {
                    let rest = lines.pop().unwrap();
                    (lines, Ok(rest))
                }
            };
            prop_assert_eq!(read(&pieces(&bytes, &sizes), limit), expected);
        }
    }
}
