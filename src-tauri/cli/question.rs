//! A question that the user answers with yes or no.

use std::io::{IsTerminal, stdin, stdout};

use crate::failure::Failure;
use crate::render;

const WORDS_FOR_YES: &[&str] = &["y", "yes", "ｙ", "はい"];

/// Somebody can answer, and sees what the question is about.
pub fn can_be_asked() -> bool {
    stdin().is_terminal() && stdout().is_terminal()
}

pub fn ask(question: &str) -> Result<bool, Failure> {
    render::print(&format!("{question} "))?;
    let mut answer = String::new();
    let was_read = stdin().read_line(&mut answer).is_ok();
    Ok(was_read && WORDS_FOR_YES.contains(&answer.trim().to_lowercase().as_str()))
}
