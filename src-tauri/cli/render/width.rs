//! Fits sentences to the terminal. A pipe gets them whole.

use terminal_size::{Width, terminal_size_of};
use textwrap::{Options, WordSplitter};

/// Narrower than this, wrapping only makes matters worse.
pub(super) const NARROWEST: usize = 24;

/// While wrapping, these keep code on one line, so that a command can be copied.
const GLUE: char = '\u{a0}';
const JOINER: char = '\u{2060}';

/// `None` when stdout is no terminal.
pub fn columns() -> Option<usize> {
    // A Windows console that is filled to its last column adds an empty line.
    terminal_size_of(std::io::stdout()).map(|(Width(columns), _)| usize::from(columns).saturating_sub(1))
}

/// `text` after `lead`, with its further lines under its first.
pub fn wrapped(lead: &str, text: &str) -> String {
    wrapped_to(columns(), lead, text)
}

pub fn wrapped_to(columns: Option<usize>, lead: &str, text: &str) -> String {
    let indent = " ".repeat(textwrap::core::display_width(lead));
    let Some(columns) = columns.filter(|columns| *columns >= indent.len() + NARROWEST) else {
        return format!("{lead}{}", text.replace('\n', &format!("\n{indent}")));
    };
    let glue = |(index, part): (usize, &str)| match index % 2 {
        0 => part.to_owned(),
        _ => part.chars().flat_map(|c| [if c == ' ' { GLUE } else { c }, JOINER]).collect(),
    };
    let glued = text.split('`').enumerate().map(glue).collect::<Vec<_>>().join("`");
    let options = Options::new(columns).initial_indent(lead).subsequent_indent(&indent);
    let options = options.break_words(false).word_splitter(WordSplitter::NoHyphenation);
    textwrap::fill(&glued, options).replace(JOINER, "").replace(GLUE, " ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sentence_hangs_under_its_lead_and_code_stays_whole() {
        let text = "Read what it runs, then approve it with `trilight approve a --project /b/c` or in the window.";
        let lines = [
            "  → Read what it runs, then approve it",
            "    with",
            "    `trilight approve a --project /b/c`",
            "    or in the window.",
        ];
        assert_eq!(wrapped_to(Some(40), "  → ", text), lines.join("\n"));
        assert_eq!(wrapped_to(None, "  → ", text), format!("  → {text}"));
    }

    #[test]
    fn japanese_breaks_by_width_and_starts_no_line_with_a_full_stop() {
        let wrapped = wrapped_to(Some(24), "", "サーバーは起動しますが、呼び出しが失敗しています。確認してください。");
        assert_eq!(wrapped, "サーバーは起動しますが、\n呼び出しが失敗していま\nす。確認してください。");
    }
}
