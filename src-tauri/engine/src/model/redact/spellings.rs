//! Finds known secrets in a text, however they are encoded, and even when only a piece is there.

use std::collections::{BTreeMap, HashMap};

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, STANDARD_NO_PAD};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use super::shapes::looks_random;
use super::{Hit, printable};

/// This many bytes of a random secret in a row are hidden, wherever they stand.
const PIECE: usize = 8;
/// A shorter value would match all over ordinary text, and protects nothing.
const SHORTEST: usize = 3;
const URL_COMPONENT: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');

/// Both maps lead to the length of the secret.
#[derive(Clone, Default)]
pub(in crate::model) struct Spellings {
    whole: BTreeMap<String, usize>,
    pieces: HashMap<[u8; PIECE], usize>,
}

impl Spellings {
    /// The spellings of every secret of `shortest` characters or more.
    pub fn union<'a>(all: impl Iterator<Item = &'a Self>, shortest: usize) -> Self {
        let mut union = Self::default();
        for Self { whole, pieces } in all {
            // Pieces are found at one cost however many there are, and cover a random secret whole.
            let covered =
                |spelling: &str| spelling.as_bytes().first_chunk().is_some_and(|first| pieces.contains_key(first));
            let phrases = whole.iter().filter(|(spelling, length)| **length >= shortest && !covered(spelling));
            union.whole.extend(phrases.map(|(spelling, length)| (spelling.clone(), *length)));
            union.pieces.extend(pieces.iter().filter(|(_, length)| **length >= shortest));
        }
        union
    }

    pub fn add(&mut self, secret: &str) {
        let length = secret.chars().count();
        let trimmed = secret.trim();
        if trimmed.chars().count() < SHORTEST || self.whole.contains_key(trimmed) {
            return;
        }
        let decoded = percent_decode_str(trimmed).decode_utf8_lossy();
        for form in [trimmed, &decoded] {
            // Pieces of a passphrase are ordinary words, so only its whole spellings are hidden.
            let random = looks_random(form);
            for spelling in escaped(form) {
                self.insert(spelling, length, random);
            }
            for spelling in base64_forms(form) {
                self.insert(spelling, length, true);
            }
        }
        for line in trimmed.lines().map(str::trim).filter(|line| looks_random(line)) {
            self.insert(line.to_owned(), length, true);
        }
    }

    fn insert(&mut self, spelling: String, length: usize, in_pieces: bool) {
        if in_pieces {
            self.pieces.extend(spelling.as_bytes().array_windows().map(|piece| (*piece, length)));
        }
        if spelling.len() >= SHORTEST {
            self.whole.insert(spelling, length);
        }
    }

    pub fn find(&self, text: &str) -> Vec<Hit> {
        let mut hits = Vec::new();
        for (spelling, &length) in &self.whole {
            let spans = text.match_indices(spelling.as_str()).map(|(start, _)| start..start + spelling.len());
            let inside_a_word = |start: usize, end: usize| {
                let wordy = |c: Option<char>| c.is_some_and(|c| c.is_ascii_alphanumeric());
                spelling.len() < PIECE
                    && (wordy(text[..start].chars().next_back()) || wordy(text[end..].chars().next()))
            };
            hits.extend(spans.filter(|span| !inside_a_word(span.start, span.end)).map(|span| Hit { span, length }));
        }
        if !self.pieces.is_empty() {
            for (start, piece) in text.as_bytes().array_windows().enumerate() {
                if let Some(&length) = self.pieces.get(piece) {
                    let span = text.floor_char_boundary(start)..text.ceil_char_boundary(start + PIECE);
                    hits.push(Hit { span, length });
                }
            }
        }
        hits
    }
}

fn escaped(secret: &str) -> Vec<String> {
    let in_json = |text: &str| {
        let quoted = serde_json::Value::from(text).to_string();
        quoted[1..quoted.len() - 1].to_owned()
    };
    let in_url = utf8_percent_encode(secret, URL_COMPONENT).to_string();
    let in_lower_url: String = secret
        .bytes()
        .map(|b| {
            if b.is_ascii_alphanumeric() || b"-_.~".contains(&b) {
                char::from(b).to_string()
            } else {
                format!("%{b:02x}")
            }
        })
        .collect();
    let json = in_json(secret);
    let ascii_json: String = json
        .encode_utf16()
        .map(|unit| {
            u8::try_from(unit).ok().filter(u8::is_ascii).map_or(format!("\\u{unit:04x}"), |b| char::from(b).into())
        })
        .collect();
    vec![
        printable(secret),
        in_url.replace("%20", "+"),
        in_url.replace("%2F", "/"),
        url::form_urlencoded::byte_serialize(secret.as_bytes()).collect(),
        in_url,
        in_lower_url,
        json.replace('/', "\\/"),
        in_json(&json),
        json,
        ascii_json,
    ]
}

/// Base64 spells a secret in three ways, by its offset in the encoded text, and has two alphabets.
fn base64_forms(secret: &str) -> Vec<String> {
    let mut forms = vec![STANDARD.encode(secret), STANDARD_NO_PAD.encode(secret)];
    for offset in 0..3 {
        let encoded = STANDARD_NO_PAD.encode([&[0; 2][..offset], secret.as_bytes()].concat());
        let own_digits = (offset * 8).div_ceil(6)..(offset + secret.len()) * 8 / 6;
        forms.push(encoded[own_digits].to_owned());
    }
    let url_safe: Vec<_> = forms.iter().map(|form| form.replace('+', "-").replace('/', "_")).collect();
    forms.extend(url_safe);
    forms
}
