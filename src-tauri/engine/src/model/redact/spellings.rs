//! Finds known secrets in a text, however they are encoded, and even when only a piece is there.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, STANDARD_NO_PAD};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use super::needles::{Needles, PIECE, SHORTEST};
use super::shapes::looks_random;
use super::{Hit, printable, skeleton};

/// Of a longer secret, the rest is found only as it is written or escaped. No line of output is kept that long.
const LONGEST_ENCODED: usize = 4096;
const MOST_WORDS_CUT: usize = 24;
const URL_COMPONENT: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');
const JAVASCRIPT_COMPONENT: &AsciiSet =
    &URL_COMPONENT.remove(b'!').remove(b'\'').remove(b'(').remove(b')').remove(b'*');

#[derive(Clone, Default)]
pub(in crate::model) struct Spellings {
    secrets: BTreeSet<String>,
    /// Made at the first search.
    index: OnceLock<Index>,
}

#[derive(Clone, Default)]
struct Index {
    in_text: Needles,
    in_skeleton: Needles,
}

impl Spellings {
    pub fn add(&mut self, secret: &str) {
        if secret.trim().chars().count() >= SHORTEST && self.secrets.insert(secret.to_owned()) {
            self.index.take();
        }
    }

    /// Moves every secret of `shortest` characters or more out of `other`.
    pub fn take_from(&mut self, other: &mut Self, shortest: usize) {
        self.secrets.extend(other.secrets.extract_if(.., |secret| secret.chars().count() >= shortest));
        self.index.take();
        other.index.take();
    }

    pub fn find(&self, text: &str) -> Vec<Hit> {
        if self.secrets.is_empty() {
            return Vec::new();
        }
        let index = self.index.get_or_init(|| Index::of(&self.secrets));
        let bytes = text.as_bytes();
        let is_wordy = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_alphanumeric);
        let is_inside_a_word =
            |Hit { span, .. }: &Hit| span.len() < PIECE && (is_wordy(span.start.wrapping_sub(1)) || is_wordy(span.end));
        let mut hits = index.in_text.find(bytes);
        hits.retain(|hit| !is_inside_a_word(hit));
        for Hit { span, .. } in &mut hits {
            *span = text.floor_char_boundary(span.start)..text.ceil_char_boundary(span.end);
        }
        if !index.in_skeleton.is_empty() {
            let (offsets, letters): (Vec<_>, Vec<_>) = skeleton::of(text).unzip();
            for Hit { span, length } in index.in_skeleton.find(&letters) {
                hits.push(Hit { span: offsets[span.start]..offsets[span.end - 1] + 1, length });
            }
        }
        hits
    }
}

impl Index {
    fn of(secrets: &BTreeSet<String>) -> Self {
        let mut index = Self::default();
        for secret in secrets {
            let (length, written) = (secret.chars().count(), secret.trim());
            let decoded = percent_decode_str(written).decode_utf8_lossy();
            index.add(written, length);
            if decoded != written {
                index.add(&decoded, length);
            }
            for line in written.lines().map(str::trim).filter(|line| *line != written && looks_random(line)) {
                index.in_text.add_every_piece(line.as_bytes(), length);
            }
        }
        index
    }

    fn add(&mut self, secret: &str, length: usize) {
        let start = &secret[..secret.floor_char_boundary(LONGEST_ENCODED)];
        self.in_text.add_whole(printable(secret).as_bytes(), length);
        for spelling in escaped(start) {
            self.in_text.add_whole(spelling.as_bytes(), length);
        }
        for spelling in base64_forms(start) {
            self.in_text.add_in_parts(spelling.as_bytes(), length);
        }
        // A long line is cut between words, which may be those of a passphrase.
        for (end, _) in start.match_indices(' ').take(MOST_WORDS_CUT).filter(|(end, _)| *end >= SHORTEST) {
            self.in_text.add_whole(format!("{} …", &start[..end]).as_bytes(), length);
        }
        // Pieces of a passphrase are ordinary words, so it is hidden only whole.
        if looks_random(secret) {
            self.in_text.add_every_piece(start.as_bytes(), length);
            self.in_skeleton.add_every_piece(&letters_of(start), length);
        }
        for letters in skeletons(secret, start).iter().filter(|letters| letters.len() >= PIECE) {
            self.in_skeleton.add_whole(letters, length);
        }
    }
}

fn letters_of(text: &str) -> Vec<u8> {
    text.bytes().filter(u8::is_ascii_alphanumeric).collect()
}

/// A secret may itself hold what reads as an escape, so it is taken both ways. `start` is also spelled in hexadecimal.
fn skeletons(secret: &str, start: &str) -> BTreeSet<Vec<u8>> {
    let letters = letters_of(secret);
    let hex: String = start.bytes().map(|byte| format!("{byte:02x}")).collect();
    let mut forms = BTreeSet::from([hex.to_ascii_uppercase().into_bytes(), hex.into_bytes()]);
    // A password that is taken for a host's name comes back in lower case. Without a digit, that could be any word.
    if letters.iter().any(u8::is_ascii_digit) {
        forms.extend([letters.to_ascii_lowercase(), letters.to_ascii_uppercase()]);
    }
    forms.extend([skeleton::of(secret).map(|(_, letter)| letter).collect(), letters]);
    forms
}

/// The commonest escapings, for a secret with too few letters to be known by them, and for the marks at its ends.
fn escaped(secret: &str) -> Vec<String> {
    if secret.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte)) {
        return Vec::new();
    }
    let in_json = |text: &str| {
        let quoted = serde_json::Value::from(text).to_string();
        quoted[1..quoted.len() - 1].to_owned()
    };
    let in_url = |text: &str| utf8_percent_encode(text, URL_COMPONENT).to_string();
    let in_lower_url = utf8_percent_encode(secret, URL_COMPONENT)
        .map(|part| if part.starts_with('%') { part.to_ascii_lowercase() } else { part.to_owned() });
    let in_html = secret.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;");
    let (json, url) = (in_json(secret), in_url(secret));
    let ascii_json = json.encode_utf16().map(|unit| match u8::try_from(unit) {
        Ok(byte) if byte.is_ascii() => char::from(byte).to_string(),
        _ => format!("\\u{unit:04x}"),
    });
    vec![
        url.replace("%20", "+"),
        url.replace("%2F", "/"),
        url::form_urlencoded::byte_serialize(secret.as_bytes()).collect(),
        utf8_percent_encode(secret, JAVASCRIPT_COMPONENT).to_string(),
        in_lower_url.collect(),
        in_url(&url),
        url,
        json.replace('/', "\\/"),
        in_json(&json),
        ascii_json.collect(),
        json,
        secret.as_bytes().escape_ascii().to_string(),
        in_html.replace('\'', "&#x27;"),
        in_html.replace('\'', "&#39;"),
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
    let differing = forms.iter().filter(|form| form.contains(['+', '/']));
    let url_safe: Vec<_> = differing.map(|form| form.replace('+', "-").replace('/', "_")).collect();
    forms.extend(url_safe);
    forms
}
