//! The known causes, as data under `data/causes/`, and the search for one in what a server printed.

use std::sync::{LazyLock, OnceLock};

use regex::bytes::{Captures, Regex, RegexBuilder};
use serde::Deserialize;

use super::output;
use crate::model::{Cause, Code, RawFinding};

/// In order of precedence: the first entry that matches anywhere in a text names the cause.
const FILES: [&str; 12] = [
    include_str!("../../../data/causes/machine.toml"),
    include_str!("../../../data/causes/installing.toml"),
    include_str!("../../../data/causes/runtimes.toml"),
    include_str!("../../../data/causes/programs.toml"),
    include_str!("../../../data/causes/packages.toml"),
    include_str!("../../../data/causes/resources.toml"),
    include_str!("../../../data/causes/requests.toml"),
    include_str!("../../../data/causes/settings.toml"),
    include_str!("../../../data/causes/prose.toml"),
    include_str!("../../../data/causes/upstream.toml"),
    include_str!("../../../data/causes/dropped.toml"),
    include_str!("../../../data/causes/leftovers.toml"),
];

/// What `{{name}}` stands for in a pattern.
const FRAGMENTS: [(&str, &str); 9] = [
    ("{{program}}", r"(?P<program>(?:\b[A-Z]:)?[\w@.+/\\~-]*[\w+])"),
    // A program as prose names it, perhaps with a capital.
    ("{{product}}", r"\b(?P<product>[a-z][\w.+-]*)"),
    ("{{quoted}}", r#"['"`](?P<program>[^'"`\n]{1,260})['"`]"#),
    ("{{variable}}", r"\b(?P<variable>(?-i:[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+))\b"),
    // How a Unix shell starts a complaint.
    ("{{shell}}", r"(?:\b(?:ba|da|a|k)?sh:(?: (?:line |行 ?|第 ?)?\d+(?: 行)?:)?|\S: (?:line )?\d+:)"),
    // What makes the number after it an HTTP status, and not part of an id or a path.
    (
        "{{status}}",
        r#"(?:\bHTTP(?:/[\d.]+)?|status(?:[ _]?code(?: from [\w ]{1,30})?)?|\bcode|error|exception|\breturned|\bresponded(?: with)?|\bresponse|\bfailed(?: with| to [\w ]{1,40}:)?|ステータス(?:コード)?|エラー|状态码|错误)[ :="'(\[]{1,4}"#,
    ),
    ("{{end}}", r#"(?:$|[\s,;:)\]}"']|\.(?:\s|$)|[^\x00-\x7F])"#),
    // The line is about something that was not found, whatever that thing is called.
    (
        "{{absent}}",
        r#"['"] (?:was |is )?(?:not found|does not exist)|\bno such\b|(?:not found|no \w+ (?:found )?(?:for|named|matching)):? ['"]|\bENOENT\b"#,
    ),
    (
        "{{counted}}",
        r"\b[45]\d\d (?:rows|items|records|results|files|lines|bytes|characters|chars|entries|tokens|ms|tests)\b",
    ),
];

static CATALOGUE: LazyLock<Vec<Entry>> = LazyLock::new(|| {
    #[derive(Deserialize)]
    struct File {
        cause: Vec<Entry>,
    }
    let read = |text| toml_edit::de::from_str::<File>(text).expect("a test reads the catalogue").cause;
    FILES.into_iter().flat_map(read).collect()
});

/// What the server did besides printing.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Phase {
    /// It ended, or refused to get going.
    Exit,
    /// It never answered the handshake.
    Silence,
    Call,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Entry {
    pub code: Code,
    variant: Option<String>,
    /// The code instead, when it keeps the server itself from starting.
    pub at_start: Option<Code>,
    #[serde(default)]
    only: Vec<Phase>,
    patterns: Vec<Pattern>,
    /// Voids a match on the same line.
    unless: Option<Pattern>,
    unless_anywhere: Option<Pattern>,
    pub samples: Vec<Sample>,
    #[cfg_attr(not(test), expect(dead_code, reason = "only the tests replay it"))]
    near_miss: String,
}

#[derive(Deserialize)]
#[serde(untagged, deny_unknown_fields)]
pub(super) enum Sample {
    Captured { captured: String },
    Quoted { quoted: String, source: String },
    Constructed { constructed: String },
}

impl Sample {
    pub fn text(&self) -> &str {
        let (Self::Captured { captured: text }
        | Self::Quoted { quoted: text, .. }
        | Self::Constructed { constructed: text }) = self;
        text
    }

    pub fn origin(&self) -> &str {
        match self {
            Self::Captured { .. } => "captured",
            Self::Quoted { source, .. } => source,
            Self::Constructed { .. } => "constructed",
        }
    }
}

/// Compiled on first use. It works on bytes with ASCII classes, which compiles many times faster, and finds a word's
/// edge next to Japanese text.
#[derive(Deserialize)]
#[serde(from = "String")]
struct Pattern(String, OnceLock<Regex>);

impl From<String> for Pattern {
    fn from(source: String) -> Self {
        Self(source, OnceLock::new())
    }
}

impl Pattern {
    fn regex(&self) -> &Regex {
        self.1.get_or_init(|| {
            let source = FRAGMENTS.iter().fold(self.0.clone(), |source, (name, text)| source.replace(name, text));
            let mut builder = RegexBuilder::new(&source);
            builder.unicode(false).case_insensitive(true).multi_line(true).build().expect("a test compiles each")
        })
    }
}

/// A known cause, found in a text.
pub(super) struct Recognised {
    /// An error, with the parameters that the pattern captured and the line as evidence.
    pub finding: RawFinding,
    /// The cause instead, if the server itself did not start.
    pub at_start: Option<Cause>,
    /// Where in the text the match begins.
    pub offset: usize,
    pub end: usize,
}

pub(super) fn entries() -> &'static [Entry] {
    &CATALOGUE
}

/// `text` has been through [`output::clean`].
pub(super) fn find(text: &str, phase: Phase) -> Option<Recognised> {
    if text.trim().is_empty() {
        return None;
    }
    let applies = |entry: &&Entry| entry.only.is_empty() || entry.only.contains(&phase);
    entries().iter().filter(applies).find_map(|entry| entry.find(text))
}

/// The same, for a text that may hold a chain of exceptions. The last one decides, unless it only wraps the others.
pub(super) fn find_in_stack(text: &str, phase: Phase) -> Option<Recognised> {
    let Some(last) = output::last_traceback(text) else { return find(text, phase) };
    let is_vague = |known: &Recognised| {
        matches!(known.finding.code(), Code::Exited | Code::CallError | Code::CallTimeout | Code::BadArguments)
    };
    let of_last = find(last, phase);
    let is_decisive = |known: &Recognised| !is_vague(known) && known.finding.code() != Code::BackendUnreachable;
    if of_last.as_ref().is_some_and(is_decisive) {
        return of_last;
    }
    find(text, phase).filter(|known| !is_vague(known)).or(of_last)
}

impl Entry {
    fn find(&self, text: &str) -> Option<Recognised> {
        let voids = |unless: &Option<Pattern>, text: &str| {
            unless.as_ref().is_some_and(|unless| unless.regex().is_match(text.as_bytes()))
        };
        let (regex, captures) = self.patterns.iter().map(Pattern::regex).find_map(|regex| {
            let mut matches = regex.captures_iter(text.as_bytes()).take(50);
            let stands = |captures: &Captures<'_>| !voids(&self.unless, output::line_at(text, focus(captures)).0);
            Some((regex, matches.find(stands)?))
        })?;
        if voids(&self.unless_anywhere, text) {
            return None;
        }
        let mut params = Vec::new();
        for name in regex.capture_names().flatten() {
            let Some(value) = captures.name(name).map(|value| String::from_utf8_lossy(value.as_bytes())) else {
                continue;
            };
            params.push(match name {
                "product" => ("program", value.to_lowercase()),
                "program" => (name, without_labels(&value).to_owned()),
                _ => (name, value.into_owned()),
            });
        }
        let cause = |code| self.cause(code, &params).ok();
        let finding = RawFinding::error(cause(self.code)?).evidence(output::excerpt(text, focus(&captures)));
        Some(Recognised {
            finding,
            at_start: self.at_start.and_then(cause),
            offset: captures.get_match().start(),
            end: captures.get_match().end(),
        })
    }

    /// Only the judge of an answer knows the tool that was called, and it fills that in.
    fn cause(&self, code: Code, captured: &[(&str, String)]) -> Result<Cause, serde_json::Error> {
        let params = captured.iter().map(|(name, value)| (*name, value.as_str())).chain([("tool", "")]);
        Cause::from_spelling(code, self.variant.as_deref(), params)
    }
}

/// A path may hold spaces, so a pattern can take in the words before it: `Spawn error: spawn /opt/render ENOENT`.
fn without_labels(program: &str) -> &str {
    [": ", "spawn ", "spawnSync "].iter().fold(program, |rest, label| rest.rsplit(label).next().unwrap_or(rest))
}

/// The decisive place in a match, which may span lines: what it captured, else its start.
fn focus(captures: &Captures<'_>) -> usize {
    captures.iter().flatten().last().map_or(0, |part| part.start())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_pattern_captures_every_field_of_a_cause_that_exists() {
        for entry in entries() {
            for pattern in &entry.patterns {
                let names = pattern.regex().capture_names().flatten();
                let names = names.map(|name| if name == "product" { "program" } else { name });
                let captured: Vec<_> = names.map(|name| (name, "1".to_owned())).collect();
                for code in [entry.code].into_iter().chain(entry.at_start) {
                    let spelled = entry.cause(code, &captured).map(|cause| cause.spelling().0);
                    assert_eq!(spelled.map_err(|error| error.to_string()), Ok(entry.variant.clone()), "{}", pattern.0);
                }
            }
        }
    }

    #[test]
    fn each_sample_gets_its_own_entry() {
        let mut faults = Vec::new();
        for entry in entries() {
            for text in entry.samples.iter().map(|sample| output::clean(sample.text())) {
                let found = find(&text, entry.only.first().copied().unwrap_or(Phase::Call));
                match found.map(|found| found.finding.spelled()) {
                    Some(finding) if (finding.code, &finding.variant) == (entry.code, &entry.variant) => {}
                    other => faults.push(format!("{text}: wanted {}, got {other:?}", entry.code)),
                }
            }
        }
        assert!(faults.is_empty(), "{}", faults.join("\n"));
    }

    #[test]
    fn each_pattern_has_a_sample() {
        let unsampled = |entry: &'static Entry| {
            let texts: Vec<_> = entry.samples.iter().map(|sample| output::clean(sample.text())).collect();
            entry.patterns.iter().filter(move |p| !texts.iter().any(|text| p.regex().is_match(text.as_bytes())))
        };
        let sources: Vec<_> = entries().iter().flat_map(unsampled).map(|pattern| &pattern.0).collect();
        assert!(sources.is_empty(), "{sources:#?}");
    }

    #[test]
    fn a_runtimes_wording_of_a_missing_program_always_sounds_troubled() {
        let missing = entries().iter().filter(|entry| entry.code == Code::InnerProgramMissing);
        let texts = missing.flat_map(|entry| &entry.samples).map(Sample::text);
        assert_eq!(
            texts.filter(|text| !crate::stages::diagnose::answer::may_be_catalogued(text)).collect::<Vec<_>>(),
            [""; 0]
        );
    }

    #[test]
    fn no_near_miss_matches() {
        let matching = entries().iter().filter(|entry| entry.find(&output::clean(&entry.near_miss)).is_some());
        assert_eq!(matching.map(|entry| entry.near_miss.as_str()).collect::<Vec<_>>(), [""; 0]);
    }
}
