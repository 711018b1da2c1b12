//! Takes a call's arguments out of an error that repeats them.

use std::collections::HashSet;
use std::ops::Range;

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::Value;

/// A word, so that a pattern which wants a name there still matches.
const BLANK: &str = "ARGUMENT";
/// In bytes. Anything shorter tells nothing, and is in every text.
const SHORTEST_VALUE: usize = 3;
const SHORTEST_WORD: usize = 4;
/// Further values are still found by their words.
const MOST_VALUES: usize = 200;

/// The ways in which a server could repeat the arguments of one call.
pub(super) struct Echo {
    values: Vec<String>,
    /// In lower case.
    words: HashSet<String>,
}

impl Echo {
    /// The words of `public`, such as the server's own name, are no secret of the user's, and stay.
    pub fn of(arguments: &Value, public: &str) -> Self {
        let public: HashSet<_> = words(public).map(|word| public[word].to_lowercase()).collect();
        let mut texts = Vec::new();
        gather(arguments, &mut texts);
        let all_words = texts.iter().flat_map(|text| words(text).map(|word| text[word].to_lowercase()));
        let own_words = all_words.filter(|word| word.len() >= SHORTEST_WORD && !public.contains(word)).collect();
        let values = texts.iter().flat_map(|text| spellings(text));
        let values = values.filter(|value| value.len() >= SHORTEST_VALUE && !public.contains(&value.to_lowercase()));
        Self { values: values.take(MOST_VALUES).collect(), words: own_words }
    }

    /// `text` without any argument that stands in it whole.
    pub fn without_values(&self, text: &str) -> String {
        blanked(text, self.values_in(text).collect())
    }

    /// The same, and without any word of one, since a server may repeat only a part.
    pub fn without_words(&self, text: &str) -> String {
        // An escape such as `\n` or `%20` leaves one or two characters in front of a word.
        let is_echoed = |word: &Range<usize>| {
            let word = text[word.clone()].to_lowercase();
            (0..3).filter_map(|skipped| word.get(skipped..)).any(|word| self.words.contains(word))
        };
        blanked(text, words(text).filter(is_echoed).chain(self.values_in(text)).collect())
    }

    fn values_in<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
        let bytes = text.as_bytes();
        let splits_a_word = move |at: usize| {
            at > 0 && bytes[at - 1].is_ascii_alphanumeric() && bytes.get(at).is_some_and(u8::is_ascii_alphanumeric)
        };
        let hits = self.values.iter().flat_map(|value| text.match_indices(value.as_str()));
        hits.map(|(at, hit)| at..at + hit.len()).filter(move |hit| !splits_a_word(hit.start) && !splits_a_word(hit.end))
    }
}

fn gather(value: &Value, texts: &mut Vec<String>) {
    match value {
        Value::String(text) => texts.push(text.clone()),
        // A shorter number could be the status that names the cause.
        Value::Number(number) => texts.extend(Some(number.to_string()).filter(|text| text.len() >= SHORTEST_WORD)),
        Value::Array(items) => items.iter().for_each(|item| gather(item, texts)),
        Value::Object(fields) => fields.values().for_each(|field| gather(field, texts)),
        Value::Null | Value::Bool(_) => {}
    }
}

/// As it is, in a URL, in JSON, line by line, and each stretch of a script that has no spaces between words.
fn spellings(text: &str) -> Vec<String> {
    let in_json = Value::from(text).to_string();
    let mut all = vec![text.to_owned(), in_json[1..in_json.len() - 1].to_owned()];
    all.extend(text.lines().map(|line| line.trim().to_owned()));
    all.push(utf8_percent_encode(text, NON_ALPHANUMERIC).to_string());
    let stretches = text.split(|c: char| c.is_ascii() || !c.is_alphanumeric());
    for stretch in stretches.filter(|stretch| stretch.chars().count() > 1) {
        all.push(stretch.to_owned());
        all.push(utf8_percent_encode(stretch, NON_ALPHANUMERIC).to_string());
        all.push(stretch.encode_utf16().map(|unit| format!("\\u{unit:04x}")).collect());
    }
    all.dedup();
    all
}

/// Where each run of ASCII letters and digits is.
fn words(text: &str) -> impl Iterator<Item = Range<usize>> + '_ {
    let mut start = 0;
    text.as_bytes()
        .split(|byte| !byte.is_ascii_alphanumeric())
        .map(move |word| {
            let place = start..start + word.len();
            start = place.end + 1;
            place
        })
        .filter(|place| !place.is_empty())
}

/// Each hit takes the whole path, address or token around it, since the redactor knows a secret only whole.
fn blanked(text: &str, mut hits: Vec<Range<usize>>) -> String {
    let is_attached = |c: char| c.is_ascii_graphic() && !"\"'`,()[]{}<>".contains(c);
    hits.sort_by_key(|hit| hit.start);
    let (mut clean, mut done) = (String::new(), 0);
    for hit in hits {
        if hit.start >= done {
            clean += text[done..hit.start].trim_end_matches(is_attached);
            clean += BLANK;
        }
        if hit.end > done {
            done = text.len() - text[hit.end..].trim_start_matches(is_attached).len();
        }
    }
    clean + &text[done..]
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn an_argument_is_found_however_it_is_repeated() {
        let arguments =
            json!({ "query": "plum jam\nquince", "more": [{ "id": 90210, "題": "秘密の議事録" }], "n": 429 });
        let echo = Echo::of(&arguments, "shop find");
        for (said, wanted) in [
            ("no hit for 'plum jam', status 429", "no hit for 'ARGUMENT', status 429"),
            ("GET https://x.test/?q=plum%20jam%0Aquince failed", "GET ARGUMENT failed"),
            ("unknown word QUINCE in order 90210", "unknown word ARGUMENT in order ARGUMENT"),
            ("「秘密の議事録」が見つかりません", "「ARGUMENT」が見つかりません"),
            (r"no \u79d8\u5bc6\u306e\u8b70\u4e8b\u9332 here", "no ARGUMENT here"),
            ("key sk-plum-12345678 refused", "key ARGUMENT refused"),
            ("the plumber is away", "the plumber is away"),
        ] {
            assert_eq!(echo.without_words(said), wanted);
        }
    }

    #[test]
    fn the_servers_own_name_stays() {
        let echo = Echo::of(&json!({ "prompt": "ask Gemini about pears", "model": "gemini" }), "gemini-cli ask");
        assert_eq!(echo.without_words("spawn gemini ENOENT: pears"), "spawn gemini ENOENT: ARGUMENT");
    }
}
