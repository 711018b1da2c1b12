//! Reads an answer that is plain text, and tells one that is an error from one that quotes, counts or lists errors.
//!
//! An error speaks first: it opens the answer, after at most a heading. A list, a table or a document is data. Only a
//! terse answer is judged by its tone, and it is a success only if something in it says so.

use super::reading::Reading;
use super::tone::{self, means_none};
use crate::model::Code;
use crate::stages::diagnose::catalogue::{self, Phase};
use crate::stages::diagnose::output::{self, mentions, words};

/// Node.js shows the line that threw before the error and its frames.
const LINES_BEFORE_A_STACK: usize = 7;
/// In words.
const LONGEST_LABEL: usize = 5;
const TERSE_LINES: usize = 3;
const TERSE_BYTES: usize = 400;
/// A longer text is a listing, in which a bad state belongs to one of the things listed.
const REPORT_LINES: usize = 25;

/// Words with which a text reports on errors, and does not suffer one.
#[rustfmt::skip]
const REPORTING: &[&str] = &[
    "history", "log", "logs", "issue", "issues", "note", "notes", "title", "subject", "ticket", "article", "example",
    "examples", "tip", "faq", "guide", "troubleshooting", "how", "why", "fixed", "fix", "fixes", "resolved",
    "recovered", "matches", "results", "entries", "commit", "todo", "means", "explained", "handling", "reporting",
    "known", "summary", "top", "frequent",
];
/// Parts of a sentence that is about an error, however much it sounds like one.
const DISCUSSING: &[&str] =
    &["how ", "why ", " means ", "fixed", "resolved", "recovered", "yesterday", " ago", "last week", "reporting"];
const REQUESTS: &[&str] = &["please", "make sure", "try again"];
const PAST: &[&str] = &["last", "latest", "recent", "previous", "yesterday", "ago", "earlier"];
#[rustfmt::skip]
const FAILURE_OPENINGS: &[&str] = &[
    "failed to ", "failed with ", "unable to ", "could not ", "couldn't ", "cannot ", "can't ", "an error occurred",
    "an error has occurred", "an unexpected error", "an exception occurred", "there was an error",
    "there was a problem", "something went wrong", "traceback (most recent", "unhandled exception",
    "exception in thread", "uncaught ", "npm err", "mcp error", "internal server error", "permission denied",
    "access denied", "access is denied", "command failed", "request failed", "execution failed", "エラーが発生",
    "发生错误", "无法",
];
/// What follows a failure, to say what to do about it.
#[rustfmt::skip]
const ADVICE: &[&str] = &[
    "please", "make sure", "ensure", "check that", "check your", "verify", "to fix", "try again", "troubleshoot",
    "install", "ください", "请",
];
/// The last word of a label under which a report gives the state of the server itself.
#[rustfmt::skip]
const OWN_STATE: &[&str] = &[
    "status", "state", "health", "connection", "connectivity", "authentication", "auth", "api", "server", "backend",
    "database",
];
/// The same, where the value is yes or no.
const OWN_FLAG: &[&str] = &["connected", "healthy", "reachable", "authenticated", "available", "running", "installed"];

pub(super) fn read(text: &str) -> Reading {
    let mut lines = text.lines().map(undecorated).filter(|line| !line.is_empty());
    let Some(opening) = lines.find(|line| !is_preamble(&line.to_lowercase())) else { return Reading::Neutral };
    let rest: Vec<_> = lines.collect();
    let lower = opening.to_lowercase();
    let is_document = text.trim_start().starts_with('#') && reports(&lower);
    if is_document || lower.starts_with("usage") {
        return Reading::Data;
    }
    if !is_list_item(opening) && opens_as_error(text, opening, &rest) {
        return Reading::Error(text.to_owned());
    }
    let is_terse = rest.len() < TERSE_LINES && text.len() <= TERSE_BYTES && !is_list_item(opening);
    // This is how Python words a missing key.
    if rest.is_empty() && opening.starts_with('\'') && opening.ends_with('\'') && !opening.contains(' ') {
        return doubt(opening);
    }
    if only_quotes(&lower, &rest) {
        return Reading::Data;
    }
    if let Some(reading) = bad_report(text, opening, &rest) {
        return reading;
    }
    let start = text.lines().take(LINES_BEFORE_A_STACK).collect::<Vec<_>>().join("\n");
    if !is_list_item(opening) && (output::has_stack(&start) || lower.contains(" panicked at ")) {
        return Reading::doubting(text);
    }
    if is_terse && (rest.is_empty() || is_sentence(opening)) {
        return read_terse(opening, &rest);
    }
    let gives_advice = rest.len() <= REPORT_LINES && mentions(&text.to_lowercase(), ADVICE);
    let complains = tone::is_troubled(&lower) || tone::lacks_an_essential(&lower);
    if gives_advice && complains && !is_list_item(opening) { doubt(opening) } else { Reading::Data }
}

/// "Recent errors:" quotes. "Issues could not be loaded" has such a word too, and does not.
fn only_quotes(opening: &str, rest: &[&str]) -> bool {
    let introduces = !rest.is_empty() || opening.contains([':', '：']);
    let is_complaint = !introduces && !mentions(opening, DISCUSSING) && tone::is_troubled(opening);
    quotes(opening) && !is_complaint && !tone::found_nothing(opening) && !mentions(opening, REQUESTS)
}

fn opens_as_error(text: &str, opening: &str, rest: &[&str]) -> bool {
    let lower = opening.to_lowercase();
    let is_crossed_out = text.trim_start().starts_with(['❌', '✗', '✘', '🚫', '⛔']) && !text.contains(['✅', '✓']);
    let is_heading = ["error", "failed", "failure", "エラー", "错误"].contains(&lower.trim_end_matches(':'));
    let is_denied = is_heading && rest.first().is_some_and(|next| means_none(&next.to_lowercase()));
    (declares_error(&lower) && !is_denied)
        || (is_crossed_out && (tone::is_troubled(&lower) || !rest.iter().any(|line| is_list_item(line))))
        || (rest.is_empty() && says_its_service_is_gone(&lower))
        || (tone::may_be_catalogued(opening) && is_bare_fault(opening, rest))
}

/// "Meilisearch is unavailable".
fn says_its_service_is_gone(lower: &str) -> bool {
    let Some((subject, state)) = lower.split_once(" is ") else { return false };
    let state = state.trim_start_matches("currently ").trim_start_matches("temporarily ");
    words(subject).count() <= 3
        && !subject.contains(|c: char| c.is_ascii_digit() || c == ':')
        && tone::is_cut_off(state)
}

/// A short report in which the server gives its own state as bad, or which ends in an error.
fn bad_report(text: &str, opening: &str, rest: &[&str]) -> Option<Reading> {
    if rest.len() > REPORT_LINES {
        return None;
    }
    let rows: Vec<_> = [opening].iter().chain(rest).filter_map(|line| Row::of(line)).collect();
    let is_about_things = rows.iter().any(|row| ["name", "id", "title"].contains(&row.label.as_str()));
    if is_about_things {
        return None;
    }
    // A label that comes twice belongs to the things in a list.
    let mut own_rows = rows.iter().filter(|row| rows.iter().filter(|other| other.label == row.label).count() == 1);
    let bad_state = own_rows.clone().find(|row| row.is_bad_state());
    let error = own_rows.find(|row| row.is_error());
    match (bad_state, error) {
        (Some(_), Some(_)) => return Some(Reading::Error(text.to_owned())),
        (Some(row), None) => return Some(doubt(row.line)),
        (None, Some(row)) if !is_list_item(opening) => return Some(doubt(row.line)),
        _ => {}
    }
    // Under a heading, the text proper begins on the second line.
    let (second, others) = rest.split_first()?;
    let is_failure = !is_list_item(second) && is_sentence(second) && opens_as_error(second, second, others);
    let stands_alone = others.len() < TERSE_LINES || output::has_stack(text) || mentions(&text.to_lowercase(), ADVICE);
    (is_failure && stands_alone && !second.contains(": not ")).then(|| doubt(second))
}

/// A line such as `- **Status:** Disconnected`, in lower case.
struct Row<'a> {
    line: &'a str,
    label: String,
    value: String,
}

impl<'a> Row<'a> {
    fn of(line: &'a str) -> Option<Self> {
        let (label, value) = line.split_once([':', '：'])?;
        // A time, an address and a URL have colons too.
        if value.starts_with(|c: char| c.is_ascii_digit() || c == '/')
            || label.split_whitespace().count() > LONGEST_LABEL
        {
            return None;
        }
        let label = label.trim_matches(|c: char| !c.is_alphanumeric()).to_lowercase();
        Some(Self { line, label, value: value.trim_matches(['*', '`', ' ']).to_lowercase() })
    }

    fn is_bad_state(&self) -> bool {
        let value = self.value.split(['(', ',']).next().unwrap_or_default();
        let value = value.trim_matches(|c: char| !c.is_alphanumeric());
        match words(&self.label).last() {
            _ if reports(&self.label) => false,
            Some(last) if OWN_FLAG.contains(&last) => {
                ["false", "no"].contains(&value) && !self.label.contains("update")
            }
            Some(last) if OWN_STATE.contains(&last) => tone::is_cut_off(value) || ["error", "failed"].contains(&value),
            _ => false,
        }
    }

    fn is_error(&self) -> bool {
        let is_label = words(&self.label).last().is_some_and(|last| ["error", "stderr", "failed"].contains(&last));
        let is_count =
            self.value.split([' ', ',', '/']).next().is_some_and(|first| first.chars().all(|c| c.is_ascii_digit()));
        let is_chatter = !self.label.ends_with("error") && !tone::is_troubled(&self.value);
        is_label
            && !reports(&self.label)
            && !means_none(&self.value)
            && (!is_count || tone::is_troubled(&self.value))
            && !is_chatter
    }
}

fn read_terse(opening: &str, rest: &[&str]) -> Reading {
    let lower = opening.to_lowercase();
    let asks_for_something = rest.iter().any(|line| !is_list_item(line) && mentions(&line.to_lowercase(), REQUESTS));
    // "Printer 2: offline" is the state of one thing among several.
    let is_numbered = |row: Row<'_>| row.label.ends_with(|c: char| c.is_ascii_digit()) && tone::is_cut_off(&row.value);
    let is_table = !rest.is_empty() && [opening].iter().chain(rest).all(|line| Row::of(line).is_some());
    if is_table || is_line_of_a_file(opening) || Row::of(opening).is_some_and(is_numbered) {
        Reading::Data
    } else if tone::is_troubled(&lower) || tone::lacks_an_essential(&lower) || asks_for_something {
        doubt(opening)
    } else if !rest.is_empty() || holds_a_value(opening) {
        Reading::Data
    } else if tone::found_nothing(&lower) || tone::affirms(&lower) {
        Reading::Acknowledgement
    } else if is_one_name(&lower) {
        Reading::Data
    } else {
        Reading::Neutral
    }
}

/// "src/a.js:12: …", as a search prints it.
fn is_line_of_a_file(line: &str) -> bool {
    let mut parts = line.split(':');
    let is_file = parts.next().is_some_and(|file| file.contains('.') && !file.contains(' '));
    is_file && parts.next().is_some_and(|number| number.parse::<u32>().is_ok())
}

/// A number, a path, an address, a value under a label, or several names.
fn holds_a_value(line: &str) -> bool {
    let has_labelled_value = Row::of(line).is_some_and(|row| !row.value.is_empty());
    let lists_names = line.contains(',') && line.split(',').all(|item| item.split_whitespace().count() <= 2);
    let is_number = |word| ["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"].contains(&word);
    words(line).any(is_number)
        || line.contains(|c: char| c.is_numeric() || "/\\@=".contains(c))
        || has_labelled_value
        || lists_names
}

/// A branch, a table or a user.
fn is_one_name(lower: &str) -> bool {
    const NO_NAMES: [&str; 6] = ["pong", "ping", "hello", "null", "false", "empty"];
    lower.chars().all(|c| c.is_ascii_alphanumeric() || "_-.".contains(c))
        && !NO_NAMES.contains(&lower.trim_end_matches('.'))
}

fn is_sentence(line: &str) -> bool {
    !line.ends_with(':') && (line.split_whitespace().count() >= 3 || !line.is_ascii())
}

fn doubt(line: &str) -> Reading {
    Reading::Doubtful(output::excerpt(line, 0))
}

/// For a text that may or may not be an error: only a known fault in it raises the doubt.
pub(super) fn doubt_if_known(text: &str) -> Reading {
    match catalogue::find(text, Phase::Call).filter(|known| is_definite(known.finding.code())) {
        Some(known) => Reading::Doubtful(known.finding.evidence.unwrap_or_default()),
        None => Reading::Data,
    }
}

fn is_definite(code: Code) -> bool {
    !matches!(code, Code::BadArguments | Code::CallError | Code::CallTimeout)
}

/// Whether a line announces that what follows is quoted.
pub(super) fn quotes(line: &str) -> bool {
    let lower = line.to_lowercase();
    reports(&lower) || lower.starts_with("found ")
}

fn reports(lower: &str) -> bool {
    let lower = lower.replace("log in", "").replace("ログイン", "");
    words(&lower).any(|word| REPORTING.contains(&word) || PAST.contains(&word))
        || mentions(&lower, &["ログ", "履歴", "件の", "日志"])
}

/// Without the marks of a heading, emphasis or an emoji. A bullet stays.
fn undecorated(line: &str) -> &str {
    let line = line.trim();
    if line.starts_with("```") {
        return "";
    }
    if is_list_item(line) {
        return line;
    }
    line.trim_start_matches(|c: char| !c.is_alphanumeric() && !"'\"`/.[($".contains(c)).trim_end_matches('*')
}

fn is_list_item(line: &str) -> bool {
    let unnumbered = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let numbered = unnumbered.len() < line.len() && (unnumbered.starts_with(". ") || unnumbered.starts_with(") "));
    let is_ticket = line.strip_prefix('#').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    numbered || is_ticket || ["- ", "* ", "• ", "| ", "> "].iter().any(|bullet| line.starts_with(bullet))
}

/// A line that only announces the output that follows.
fn is_preamble(lower: &str) -> bool {
    let label = lower.trim_end_matches([':', '*', ' ']);
    let announces =
        words(label).last().is_some_and(|last| ["result", "output", "response", "stdout", "stderr"].contains(&last));
    let is_heading = announces && words(label).count() <= 3 && !label.contains(':') && !reports(label);
    let is_progress = lower.ends_with("...") || lower.ends_with('…');
    (is_heading && !declares_error(label))
        || (is_progress && words(lower).next().is_some_and(|verb| verb.ends_with("ing")))
        || ["$ ", "command: ", "running: ", "executing: "].iter().any(|start| lower.starts_with(start))
}

/// Whether a line says of itself that it is an error.
fn declares_error(lower: &str) -> bool {
    let lower = lower.strip_prefix("sorry, ").unwrap_or(lower);
    let lower = lower.strip_prefix("i ").unwrap_or(lower);
    if FAILURE_OPENINGS.iter().any(|opening| lower.starts_with(opening)) {
        // A search that finds nothing has worked.
        return !mentions(lower, &["find any", "find a match", "find results"]);
    }
    let (label, said) = lower.split_once([':', '：', ']']).map_or((lower, None), |(label, said)| (label, Some(said)));
    let said = said.map(|said| said.trim_matches(['*', ' ']));
    let label_words: Vec<_> = words(label).collect();
    let is_tally = |said: &str| {
        let rest = said.trim_start_matches(|c: char| c.is_ascii_digit());
        matches!(said.len() - rest.len(), 1 | 2) && rest.trim_start().chars().next().is_none_or(|c| ",(/件".contains(c))
    };
    let is_nothing = said.is_some_and(|said| !said.is_empty() && (means_none(said) || is_tally(said)));
    match label_words.as_slice() {
        ["exit" | "return", "code" | "status"] | ["returncode"] => said.is_some_and(|code| !means_none(code)),
        ["status"] => said.is_some_and(|said| ["error", "failed", "failure"].contains(&said)),
        ["success" | "ok"] => said == Some("false"),
        ["error", next, ..] if next.ends_with("ing") => {
            let is_topic = ["handling", "reporting", "logging", "tracking", "monitoring"].contains(next);
            !is_topic || (label_words.len() > 2 && said.is_some() && !reports(&label_words[2..].join(" ")))
        }
        ["error", next, ..]
            if ["in", "while", "during", "from", "occurred", "when", "on", "with", "at", "code"].contains(next) =>
        {
            !is_nothing
        }
        ["error", next, ..] if next.parse::<u32>().is_ok() || label.starts_with("error (") => !is_nothing,
        _ if is_nothing => false,
        ["no" | "0" | "zero" | "without", ..] => false,
        [.., "failed"] if label_words.iter().any(|word| PAST.contains(word)) => false,
        _ if reports(label) && !label.ends_with("failed") => false,
        [first, .., "failed"] if first.parse::<u32>().is_ok() => false,
        [.., last] if label_words.len() <= 6 && !label.contains(',') && names_error(last) => {
            said.is_some() || label_words.len() == 1 || (*last == "failed" && label_words.len() <= 3)
        }
        _ => {
            let label = label.trim_end_matches(['。', '.']);
            let named =
                said.is_some() && ["エラー", "失敗", "错误", "失败", "异常", "出错"].iter().any(|w| label.ends_with(w));
            named || label == "エラー" || label.ends_with("に失敗しました") || label.ends_with("エラーが発生しました")
        }
    }
}

fn names_error(word: &str) -> bool {
    word.ends_with("error")
        || word.ends_with("exception")
        || ["failed", "failure", "fatal", "panic", "err"].contains(&word)
}

/// Whether the opening is a system's own error with nothing in front of it but labels, or a sentence about failing.
fn is_bare_fault(opening: &str, rest: &[&str]) -> bool {
    let Some(cause) = catalogue::find(opening, Phase::Call) else { return false };
    let lower = opening.to_lowercase();
    let lead = opening[..opening.floor_char_boundary(cause.offset)].to_lowercase();
    let is_quoted_file = lead.split(':').nth(1).is_some_and(|line| line.parse::<u32>().is_ok());
    let is_tally = lower.rsplit(':').next().is_some_and(means_none) && !lower.ends_with(':');
    let discusses = mentions(
        &lower,
        &["how to", "how we", "explained", " means ", "troubleshooting:", "was fixed", "is fixed", "recovered"],
    );
    // "Timed out" or "is required" counts only as the whole of a terse answer.
    let is_vague = !is_definite(cause.finding.code()) && (!rest.is_empty() || words(&lead).count() > 1);
    if is_vague || reports(&lead) || is_quoted_file || is_tally || discusses {
        return false;
    }
    if words(&lead).next().is_some_and(|first| ["no", "0", "found", "if", "when"].contains(&first)) {
        return false;
    }
    let after_label = lead.rsplit([':', ']']).next().unwrap_or_default();
    let leads_in = words(after_label).count() <= 3 || mentions(&lead, &["fail", "error"]) || tone::is_troubled(&lead);
    // One line of a table of states, such as "redis: not installed", is not the answer's own fault.
    let is_row = lead.contains(": ") && rest.iter().filter(|line| line.contains(": ")).count() >= 2;
    leads_in && !is_row
}
