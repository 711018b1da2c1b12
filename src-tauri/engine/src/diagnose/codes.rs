//! Describes each finding code, for `trilight explain` and for the page of codes.

use super::catalogue;
use crate::i18n::Language;
use crate::model::Code;

/// An output that the catalogue recognises.
pub struct Example {
    pub text: &'static str,
    /// `captured`, `constructed`, or the address that it is quoted from.
    pub origin: &'static str,
}

pub fn explanation(code: Code, language: Language) -> String {
    language.text(&format!("{code}.explain"))
}

/// The first sample of each of the catalogue's entries for this code.
pub fn examples(code: Code) -> Vec<Example> {
    let entries = catalogue::entries().iter().filter(|entry| entry.code == code || entry.at_start == Some(code));
    let samples = entries.filter_map(|entry| entry.samples.first());
    samples.map(|sample| Example { text: sample.text().trim_end(), origin: sample.origin() }).collect()
}
