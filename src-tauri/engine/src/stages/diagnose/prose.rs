//! Tells an ordinary answer that is an error from one that quotes, counts or lists errors.
//!
//! An error speaks first: it opens the answer, after at most a heading. The catalogue is consulted only when that
//! opening sounds troubled, so a healthy answer compiles no pattern.

use super::answer::Reading;
use super::catalogue::{self, Phase};
use super::output::{mentions, words};
use crate::model::Code;
use crate::model::names::is_among;

/// Words of which nearly every wiring fault and refusal has one.
const TROUBLE: &str = "not |n't |no such|no module|missing|unable|cannot|fail|error|exception|denied|refused|invalid|\
    exceed|exhausted|too many|too low|limit|unauthori|forbidden|unavailable|unreachable|gateway|required|locked|\
    in use|already|please|spawn|enoent|econn|enotfound|etimedout|eai_again|errno|expired|credentials|certificate|\
    different node|read-only|untrusted|insufficient|which: no|unknown command|no version|no python|executable|127|9009|timed out|nicht|falsch|pas reconnu|no se reconoce|não|non è|не является|명령|コマンド|ません|必要|拒否|不是|无法|未|找不到|拒绝|\u{fffd}";
/// Words with which a text reports on errors, and does not suffer one.
const REPORTING: &str = "history log logs issue issues note notes \
    title subject ticket article example examples tip faq guide troubleshooting how why fixed fix fixes resolved \
    recovered matches results entries commit todo means explained handling known summary";
const PAST: &str = "last latest recent previous yesterday ago earlier";
const FAILURE_OPENINGS: &str = "failed to |failed with |unable to |could not |couldn't |cannot |can't |an error occurred|\
    an error has occurred|an unexpected error|an exception occurred|there was an error|there was a problem|\
    something went wrong|traceback (most recent|unhandled exception|exception in thread|uncaught |npm err|mcp error|\
    internal server error|permission denied|access denied|access is denied|command failed|request failed|execution failed|エラーが発生|发生错误|无法";

/// What a server that is cut off from its backend says, or prints in place of an answer.
const CUT_OFF: &str = "not connected|disconnected|no connection|connection closed|connection lost|connection reset|\
    socket hang up|offline|unavailable|not available|not running|not initialized|not configured|undefined|object object|\
    未接続|接続されていません|未连接";
const KEYLESS: &str = "no api key|no token|no access token|no credentials";

pub(super) fn read(text: &str) -> Reading {
    let mut lines = text.lines().map(undecorated).filter(|line| !line.is_empty());
    let Some(opening) = lines.find(|line| !is_preamble(&line.to_lowercase())) else { return Reading::Works };
    let rest: Vec<_> = lines.collect();
    let lower = opening.to_lowercase();
    let is_document = text.trim_start().starts_with('#') && reports(&lower);
    if is_document || lower.starts_with("usage") || is_list_item(opening) {
        return Reading::Works;
    }
    if is_log(opening, &rest) {
        // Alone, it may be the last words of a wrapped program as well as the tail of a log.
        let stands_alone = text.trim().lines().count() == 1 && !reports(&lower) && !lower.contains("info");
        return if stands_alone && sounds_troubled(opening) { doubt(opening) } else { Reading::Works };
    }
    let crossed_out =
        text.trim_start().starts_with(['❌', '✗', '✘', '🚫', '⛔']) && rest.iter().all(|l| !is_list_item(l));
    let heading_only = is_among(lower.trim_end_matches(':'), "error failed failure エラー 错误");
    let denied = heading_only && rest.first().is_some_and(|next| means_none(&next.to_lowercase()));
    if (declares_error(&lower) && !denied) || (crossed_out && !text.contains(['✅', '✓'])) {
        return Reading::Error(text.to_owned());
    }
    if mentions(&lower, TROUBLE) && is_bare_fault(opening, &rest) {
        return Reading::Error(text.to_owned());
    }
    if rest.is_empty() && is_cut_off(&lower) {
        return Reading::Doubtful(opening.to_owned());
    }
    // A short report that ends in a fault, under a heading that does not say it is quoting.
    let ends_badly = |line: &&str| declares_error(&line.to_lowercase()) || line.to_lowercase().starts_with("stderr:");
    if rest.len() <= 4 && !reports(&lower) && !lower.starts_with("found ") && rest.last().is_some_and(ends_badly) {
        return doubt(text);
    }
    Reading::Works
}

/// For an answer that may or may not be an error: only a known fault in it raises the doubt.
pub(super) fn doubt(text: &str) -> Reading {
    match catalogue::find(text, Phase::Call).filter(|cause| is_definite(cause.finding.code())) {
        Some(cause) => Reading::Doubtful(cause.finding.evidence.unwrap_or_default()),
        None => Reading::Works,
    }
}

/// Whether a log is worth a search of the catalogue.
pub(super) fn sounds_troubled(text: &str) -> bool {
    mentions(&text.to_lowercase(), TROUBLE)
}

pub(super) fn means_none(lower: &str) -> bool {
    let value = lower.trim().trim_end_matches('.');
    value.is_empty()
        || is_among(value, "none null nil no false 0 - n/a ok [] {} (none) undefined なし 无")
        || value.starts_with("no error")
        || value.starts_with("0 ")
        || value.starts_with("0,")
        || value.starts_with("none,")
}

/// Whether a one-line answer says no more than that it has nothing to work with.
fn is_cut_off(lower: &str) -> bool {
    let said = lower.strip_prefix("status:").unwrap_or(lower).trim_matches(|c: char| !c.is_alphanumeric());
    CUT_OFF.split('|').any(|phrase| said == phrase)
        || KEYLESS.split('|').any(|opening| said.starts_with(opening) && mentions(said, "set |configured|provided"))
}

fn is_definite(code: Code) -> bool {
    !matches!(code, Code::BadArguments | Code::CallError | Code::CallTimeout)
}

fn reports(lower: &str) -> bool {
    words(lower).any(|word| is_among(word, REPORTING) || is_among(word, PAST)) || mentions(lower, "ログ|履歴|件|日志")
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

/// Lines that begin with dates, or with levels of which some are harmless.
fn is_log(opening: &str, rest: &[&str]) -> bool {
    let dated = |line: &str| {
        let line = line.trim_start_matches('[').as_bytes();
        line.len() > 8 && line[..2].iter().all(u8::is_ascii_digit) && (line[2] == b':' || b"-/".contains(&line[4]))
    };
    let harmless = |line: &&str| line.trim_start_matches('[').starts_with("INFO");
    dated(opening) || rest.iter().any(harmless)
}

/// A line that only announces the output that follows.
fn is_preamble(lower: &str) -> bool {
    let label = lower.trim_end_matches([':', '*', ' ']);
    let announces = words(label).last().is_some_and(|last| is_among(last, "result output response stdout stderr"));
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
    if FAILURE_OPENINGS.split('|').any(|opening| lower.starts_with(opening)) {
        // A search that finds nothing has worked.
        return !mentions(lower, "find any|find a match|find results");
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
        ["status"] => said.is_some_and(|said| is_among(said, "error failed failure")),
        ["success" | "ok"] => said == Some("false"),
        ["error", next, ..] if next.ends_with("ing") => {
            let is_topic = is_among(next, "handling reporting logging tracking monitoring");
            !is_topic || (label_words.len() > 2 && said.is_some() && !reports(&label_words[2..].join(" ")))
        }
        ["error", next, ..] if is_among(next, "in while during from occurred when on with at code") => !is_nothing,
        ["error", next, ..] if next.parse::<u32>().is_ok() || label.starts_with("error (") => !is_nothing,
        _ if is_nothing => false,
        ["no" | "0" | "zero" | "without", ..] => false,
        [.., "failed"] if label_words.iter().any(|word| is_among(word, PAST)) => false,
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
    word.ends_with("error") || word.ends_with("exception") || is_among(word, "failed failure fatal panic err")
}

/// Whether the opening is a system's own error with nothing in front of it but labels, or a sentence about failing.
fn is_bare_fault(opening: &str, rest: &[&str]) -> bool {
    let Some(cause) = catalogue::find(opening, Phase::Call) else { return false };
    let lower = opening.to_lowercase();
    let lead = opening[..opening.floor_char_boundary(cause.offset)].to_lowercase();
    let is_quoted_file = lead.split(':').nth(1).is_some_and(|line| line.parse::<u32>().is_ok());
    let is_tally = lower.rsplit(':').next().is_some_and(means_none) && !lower.ends_with(':');
    let discusses = mentions(&lower, "how to|how we|explained| means |troubleshooting:|was fixed|is fixed|recovered");
    // "Timed out" or "is required" counts only as the whole of a terse answer.
    let is_vague = !is_definite(cause.finding.code()) && (!rest.is_empty() || words(&lead).count() > 1);
    if is_vague || reports(&lead) || is_quoted_file || is_tally || discusses {
        return false;
    }
    if words(&lead).next().is_some_and(|first| is_among(first, "no 0 found if when")) {
        return false;
    }
    let after_label = lead.rsplit([':', ']']).next().unwrap_or_default();
    let leads_in = words(after_label).count() <= 3 || mentions(&lead, "fail|error|could not|unable|cannot");
    // One line of a table of states, such as "redis: not installed", is not the answer's own fault.
    let is_row = lead.contains(": ") && rest.iter().filter(|line| line.contains(": ")).count() >= 2;
    leads_in && !is_row
}
