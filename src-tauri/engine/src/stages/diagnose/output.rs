//! Makes a program's output fit to search, and picks the line that a person would point at.

/// How much of each end of a long text is read.
const END_BYTES: usize = 32 * 1024;
const EXCERPT_BYTES: usize = 400;

/// Without colours, carriage returns, typographic quotes and the escapes of JSON inside a message.
pub(super) fn clean(raw: &str) -> String {
    if raw.len() > 2 * END_BYTES + 1 {
        let head = &raw[..raw.floor_char_boundary(END_BYTES)];
        let tail = &raw[raw.ceil_char_boundary(raw.len() - END_BYTES)..];
        let whole_words = [head.trim_end_matches(is_word_part), tail.trim_start_matches(is_word_part)];
        return clean(&whole_words.join("\n"));
    }
    let mut text = String::with_capacity(raw.len());
    let mut chars = raw.chars().peekable();
    while let Some(c) = chars.next() {
        match (c, chars.peek()) {
            ('\x1b', Some('[')) => drop(chars.by_ref().skip(1).find(|c| ('@'..='~').contains(c))),
            ('\r', Some('\n' | '\r') | None) | ('\\', Some('"')) | ('\0' | '\u{feff}', _) => {}
            ('‘' | '’', _) => text.push('\''),
            ('“' | '”' | '「' | '」', _) => text.push('"'),
            _ => text.push(c),
        }
    }
    text
}

/// The line that holds the byte `offset`, and that byte's place in it.
pub(super) fn line_at(text: &str, offset: usize) -> (&str, usize) {
    let offset = text.floor_char_boundary(offset);
    let start = text[..offset].rfind('\n').map_or(0, |at| at + 1);
    (text[start..].lines().next().unwrap_or_default(), offset - start)
}

/// The line at `offset`. A long one is cut between words, since half a secret would escape redaction.
pub(super) fn excerpt(text: &str, offset: usize) -> String {
    let (line, at) = line_at(text, offset);
    if line.len() <= EXCERPT_BYTES {
        return line.trim().to_owned();
    }
    let start = line.floor_char_boundary(at.saturating_sub(EXCERPT_BYTES / 3));
    let end = line.floor_char_boundary(start + EXCERPT_BYTES);
    let mut part = &line[start..end];
    if start > 0 {
        part = part.trim_start_matches(is_word_part);
    }
    if end < line.len() {
        part = part.trim_end_matches(is_word_part);
    }
    format!("{}{}{}", if start > 0 { "…" } else { "" }, part.trim(), if end < line.len() { "…" } else { "" })
}

fn is_word_part(c: char) -> bool {
    c.is_ascii_graphic() && !matches!(c, '"' | ',')
}

pub(super) fn words(lower: &str) -> impl Iterator<Item = &str> {
    lower.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty())
}

pub(super) fn mentions(lower: &str, phrases: &[&str]) -> bool {
    phrases.iter().any(|phrase| lower.contains(phrase))
}

/// The line says that the program carried on.
fn is_shrugged_off(lower: &str) -> bool {
    #[rustfmt::skip]
    const SHRUGS: &[&str] = &[
        "falling back", "fall back", "fallback", "optional", "continuing", "ignoring", "ignored", "skipping", "non-fatal",
        "telemetry", "analytics", "posthog", "update check", "check for updates", "using default", "will be disabled",
        "proceeding",
    ];
    mentions(lower, SHRUGS)
}

/// The line is logged below the level of an error.
fn is_mild(lower: &str) -> bool {
    const GRAVE: &[&str] = &["error", "err", "fatal", "critical", "failed", "cannot", "could", "unable"];
    let level = words(lower).filter(|word| !word.starts_with(|c: char| c.is_ascii_digit())).take(5).find(|word| {
        GRAVE.contains(word)
            || ["warn", "info", "debug", "notice", "hint", "note"].contains(word)
            || word.ends_with("warning")
    });
    level.is_some_and(|level| !GRAVE.contains(&level)) || lower.starts_with("警告")
}

/// The lines of a log that report a failure, or may: no warnings, no chatter and no quoted source code.
pub(super) fn grave_lines(text: &str) -> String {
    keep_lines(text, |lower| !is_mild(lower) && !is_shrugged_off(lower))
}

/// The lines of a log, warnings too, less those about something that the program did without.
pub(super) fn unresolved_lines(text: &str) -> String {
    keep_lines(text, |lower| !is_shrugged_off(lower))
}

/// The lines of a log that are above the level of a warning.
pub(super) fn error_lines(text: &str) -> String {
    keep_lines(text, |lower| !is_mild(lower))
}

fn keep_lines(text: &str, keep: impl Fn(&str) -> bool) -> String {
    let lines: Vec<_> = text.lines().filter(|line| !is_source_code(line) && keep(&line.to_lowercase())).collect();
    lines.join("\n")
}

/// Tracebacks show the statement that threw, whose wording may be any error's.
fn is_source_code(line: &str) -> bool {
    let line = line.trim_start();
    let is_minified = line.len() > 500 && line.matches("){").count() > 3;
    ["throw ", "raise ", "if (", "except "].iter().any(|start| line.starts_with(start)) || is_minified
}

/// Whether the line reads as the statement of an error.
fn states_error(line: &str) -> bool {
    let lower = line.trim_start().to_lowercase();
    let frame = [
        "at ",
        "file \"",
        "traceback",
        "node.js v",
        "node:",
        "npm error a complete log",
        "during handling",
        "the above exception",
    ];
    !frame.iter().any(|start| lower.starts_with(start))
        && mentions(
            &lower,
            &["error", "exception", "fatal", "panic", "failed", "cannot", "unable", "エラー", "失敗", "错误", "失败"],
        )
}

pub(super) fn has_error_line(text: &str) -> bool {
    text.lines().any(states_error)
}

/// Whether the text has the frames of a stack, as Node.js, Python, Java, .NET or Go print them.
pub(super) fn has_stack(text: &str) -> bool {
    let is_frame = |line: &str| {
        line.starts_with([' ', '\t']) && ["at ", "File \""].iter().any(|start| line.trim_start().starts_with(start))
    };
    text.lines().any(|line| is_frame(line) || line.starts_with("goroutine "))
}

/// Of a chain of Python tracebacks, the last: the exceptions before it were caught.
pub(super) fn last_traceback(text: &str) -> Option<&str> {
    const HEADER: &str = "Traceback (most recent";
    text.rfind(HEADER).filter(|last| text.find(HEADER) != Some(*last)).map(|last| &text[last..])
}

/// Whether the line says more than that there was an error.
fn is_telling(line: &str) -> bool {
    #[rustfmt::skip]
    const LABELS: &[&str] = &[
        "a", "an", "the", "npm", "err", "error", "errors", "exception", "fatal", "failed", "failure", "command", "status",
        "state", "code", "type", "name", "level", "success", "ok", "false", "occurred", "errno",
    ];
    let lower = line.to_lowercase();
    let is_npm_detail =
        ["path", "cwd", "syscall", "command"].iter().any(|key| lower.starts_with(&format!("npm error {key} ")));
    !is_npm_detail
        && (!line.is_ascii() || words(&lower).any(|word| !LABELS.contains(&word) && word.parse::<u32>().is_err()))
}

/// The line that most likely says why, in output that shows no known cause.
pub(super) fn decisive_line(text: &str) -> Option<String> {
    let grave = grave_lines(text).lines().filter(|line| is_telling(line)).collect::<Vec<_>>().join("\n");
    let unindented = |line: &&str| !line.starts_with([' ', '\t']) && states_error(line);
    // Python states the error after its traceback, the others before theirs.
    let stated = if grave.contains("Traceback (most recent") {
        grave.lines().rfind(unindented).or_else(|| grave.lines().rfind(|line| states_error(line)))
    } else if let Some((_, message)) = grave.split_once(" panicked at ") {
        message.lines().nth(1)
    } else {
        grave.lines().find(unindented).or_else(|| grave.lines().find(|line| states_error(line)))
    };
    let is_worth_showing =
        |line: &&str| line.chars().any(char::is_alphanumeric) && !has_stack(line) && !line.starts_with("Node.js v");
    let last = |text| str::lines(text).rfind(is_worth_showing);
    stated.or_else(|| last(&grave)).or_else(|| last(text)).map(|line| excerpt(line, 0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_decisive_line_is_not_always_the_last() {
        for (text, wanted) in [
            (
                "starting\n/app/a.js:3\n  throw new Error(x);\n\nError: no luck\n    at f (a.js:3)\n\nNode.js v20",
                "Error: no luck",
            ),
            (
                "Traceback (most recent call last):\n  File \"a.py\"\n    fail(error)\nValueError: odd\nSee the docs",
                "ValueError: odd",
            ),
            ("thread 'main' panicked at src/main.rs:4:5:\nno luck\nnote: run with RUST_BACKTRACE=1", "no luck"),
            ("status: error\nmessage: no luck", "message: no luck"),
            ("node:internal/errors:496\nno luck\n    at f (a.js:3)\nNode.js v20", "no luck"),
            ("WARN error reporting is off\nboom\n", "boom"),
        ] {
            assert_eq!(decisive_line(text).as_deref(), Some(wanted));
        }
    }

    #[test]
    fn a_long_line_is_never_cut_inside_a_word() {
        let line = "s3cr3t/Va+lue ".repeat(200);
        for offset in [0, 700, 1403, line.len()] {
            let shown = excerpt(&line, offset);
            assert!(shown.len() < 420 && shown.trim_matches('…').split(' ').all(|word| word == "s3cr3t/Va+lue"));
        }
    }

    #[test]
    fn both_ends_of_a_flood_are_kept() {
        let text = clean(&format!("\x1b[31mfirst\x1b[0m\r\n{}last", "あ ".repeat(100_000)));
        assert!(text.starts_with("first\n") && text.ends_with("last") && text.len() <= 2 * END_BYTES + 1);
    }
}
