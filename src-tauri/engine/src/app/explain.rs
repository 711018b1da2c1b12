//! What a finding's code means. It needs no data folder, and so no [`App`](super::App).

use crate::model::Code;
use crate::model::i18n::Language;
use crate::stages::diagnose::codes;

#[derive(Debug)]
pub struct Explanation {
    pub code: Code,
    pub text: String,
    /// Output of real servers that gets this code.
    pub examples: Vec<&'static str>,
}

/// `name` may be in capitals and have underscores. `None` if it is no code.
pub fn explain(name: &str, language: Language) -> Option<Explanation> {
    let code: Code = name.to_lowercase().replace('_', "-").parse().ok()?;
    let examples = codes::examples(code).iter().map(|example| example.text).collect();
    Some(Explanation { code, text: codes::explanation(code, language), examples })
}

/// The first sentence of a code's explanation.
pub fn explain_briefly(code: Code, language: Language) -> String {
    let text = codes::explanation(code, language);
    let mut sentence = text.as_str();
    for full_stop in ["。", ". "] {
        sentence = sentence.split_inclusive(full_stop).next().unwrap_or(sentence);
    }
    sentence.trim_end().to_owned()
}
