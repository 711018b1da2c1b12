//! Describes each finding code, for `trilight explain` and for the page of codes.

use super::catalogue;
use crate::model::Code;
use crate::model::i18n::Language;

/// An output that the catalogue recognises.
pub struct Example {
    pub text: &'static str,
    /// `captured`, `constructed`, or the address that it is quoted from.
    #[cfg_attr(not(test), expect(dead_code, reason = "a test writes the page of codes, which alone shows it"))]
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

#[cfg(test)]
mod tests {
    use super::*;

    const INTRODUCTION: &str = "# Finding codes\n\n\
        Every finding has one of these codes, which keeps its meaning in whichever layer it shows up. \
        `trilight explain CODE` prints one. [Diagnosis](reference/diagnosis.md) says how a cause is chosen.\n\n\
        This page is generated from the catalogue of causes and the messages: \
        `TRILIGHT_UPDATE=1 cargo test --workspace --no-default-features --lib -- page_of_codes`.\n";

    fn section(code: Code) -> String {
        let shown = |Example { text, origin }: Example| {
            let origin = if origin.starts_with("http") { format!("Quoted from <{origin}>") } else { origin.to_owned() };
            format!("\n```text\n{}\n```\n\n<sub>{origin}</sub>\n", text.replace('\r', ""))
        };
        let examples: String = examples(code).into_iter().map(shown).collect();
        format!("\n## `{code}`\n\n{}\n{examples}", explanation(code, Language::English))
    }

    #[test]
    fn the_page_of_codes_is_current() {
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/codes.md");
        let page = INTRODUCTION.to_owned() + &Code::ALL.iter().copied().map(section).collect::<String>();
        if std::env::var_os("TRILIGHT_UPDATE").is_some() {
            std::fs::write(path, &page).unwrap();
        }
        assert!(std::fs::read_to_string(path).unwrap() == page, "run this test with TRILIGHT_UPDATE=1");
    }

    #[test]
    fn every_code_is_explained_in_japanese_too() {
        for code in Code::ALL {
            assert!(!explanation(*code, Language::Japanese).is_ascii(), "{code}");
        }
    }
}
