//! Finds any of many byte strings in a text, at a cost that does not grow with their number.

use std::collections::HashMap;

use super::Hit;

/// This many bytes of a random secret in a row are hidden, wherever they stand.
pub(super) const PIECE: usize = 8;
/// A shorter value would match all over ordinary text, and protects nothing.
pub(super) const SHORTEST: usize = 3;
/// A longer needle is cut into parts of this length.
const LONGEST: usize = u64::BITS as usize;

/// Each needle leads to the length of its secret.
#[derive(Clone, Default)]
pub(super) struct Needles {
    whole: HashMap<Box<[u8]>, usize>,
    /// For the bytes that some needles start with, the lengths of those: bit 0 stands for one byte.
    lengths: HashMap<[u8; SHORTEST], u64>,
    pieces: HashMap<[u8; PIECE], usize>,
}

impl Needles {
    pub fn add_whole(&mut self, needle: &[u8], secret_length: usize) {
        for part in parts(needle, LONGEST) {
            if let Some(start) = part.first_chunk() {
                *self.lengths.entry(*start).or_default() |= 1 << (part.len() - 1);
                self.whole.insert(part.into(), secret_length);
            }
        }
    }

    /// Finds `needle` whole, and most of it where it is cut short.
    pub fn add_in_parts(&mut self, needle: &[u8], secret_length: usize) {
        for part in parts(needle, PIECE) {
            match part.try_into() {
                Ok(piece) => drop(self.pieces.insert(piece, secret_length)),
                Err(_) => self.add_whole(part, secret_length),
            }
        }
    }

    /// Finds every [`PIECE`] bytes in a row of `needle`.
    pub fn add_every_piece(&mut self, needle: &[u8], secret_length: usize) {
        self.pieces.extend(needle.array_windows().map(|piece| (*piece, secret_length)));
    }

    pub fn is_empty(&self) -> bool {
        self.whole.is_empty() && self.pieces.is_empty()
    }

    pub fn find(&self, text: &[u8]) -> Vec<Hit> {
        let mut hits = Vec::new();
        for start in 0..text.len() {
            let rest = &text[start..];
            if let Some(&length) = rest.first_chunk().and_then(|piece| self.pieces.get(piece)) {
                hits.push(Hit { span: start..start + PIECE, length });
            }
            let mut lengths = rest.first_chunk().and_then(|first| self.lengths.get(first)).copied().unwrap_or(0);
            while lengths != 0 {
                let size = lengths.trailing_zeros() as usize + 1;
                lengths &= lengths - 1;
                if let Some(&length) = rest.get(..size).and_then(|candidate| self.whole.get(candidate)) {
                    hits.push(Hit { span: start..start + size, length });
                }
            }
        }
        hits
    }
}

/// Parts of `size` bytes that cover `needle`, of which the last two may overlap. A shorter needle is its only part.
fn parts(needle: &[u8], size: usize) -> impl Iterator<Item = &[u8]> {
    needle.chunks_exact(size).chain([&needle[needle.len().saturating_sub(size)..]])
}
