//! Splits a shell's line into commands and words. `shlex` knows neither `;` and `&&` nor where a word ends.

use std::iter::Peekable;
use std::mem::take;
use std::str::CharIndices;

/// Where a word of a launch ends.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Place {
    Argument(usize),
    /// In the line of a Unix shell, which is one argument.
    InScript {
        argument: usize,
        offset: usize,
    },
}

#[derive(Debug, Clone)]
pub(super) struct Word {
    pub text: String,
    /// `None` where nothing can safely be written after it.
    pub place: Option<Place>,
}

impl Word {
    pub fn new(text: &str, place: Option<Place>) -> Self {
        Self { text: text.to_owned(), place }
    }
}

#[derive(Default)]
pub(super) struct Script {
    pub serving: Vec<Word>,
    pub others: Vec<Vec<Word>>,
}

#[derive(Default)]
struct Command {
    words: Vec<Word>,
    /// It follows `|` or `||`.
    is_attached: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Syntax {
    Unix,
    Cmd,
    PowerShell,
}

/// In a pipeline these only feed or copy the server's input.
const FEEDERS: &[&str] = &["tee", "cat", "echo", "printf", "yes"];

impl Script {
    /// `operands` follow `-c` or `/c`. The last command serves, or the head of the last pipeline.
    pub fn read(shell: &str, operands: &[Word]) -> Self {
        let mut commands = match (shell, operands) {
            (_, []) => Vec::new(),
            ("cmd", [line]) => split(&line.text, Syntax::Cmd, None),
            ("cmd", words) => {
                let parts = words.split(|word| word.text == "&&" || word.text == "&").filter(|part| !part.is_empty());
                parts.map(|words| Command { words: words.to_vec(), is_attached: false }).collect()
            }
            ("powershell" | "pwsh", words) => {
                let texts: Vec<_> = words.iter().map(|word| word.text.as_str()).collect();
                split(&texts.join(" "), Syntax::PowerShell, None)
            }
            (_, [line, ..]) => split(&line.text, Syntax::Unix, line.place),
        };
        let last = commands.iter().rposition(|command| !command.is_attached).unwrap_or(0);
        let serves = |at: &usize| !FEEDERS.contains(&commands[*at].words[0].text.as_str());
        let Some(at) = (last..commands.len()).find(serves) else { return Self::default() };
        let mut serving = commands.remove(at).words;
        // `sh -c LINE NAME ARGS…` gives the line `$0` and `$@`.
        if let [_, name, args @ ..] = operands {
            for (parameter, words) in [("$0", std::slice::from_ref(name)), ("$@", args)] {
                if let Some(at) = serving.iter().position(|word| word.text == parameter) {
                    serving.splice(at..=at, words.iter().cloned());
                }
            }
        }
        Self { serving, others: commands.into_iter().map(|command| command.words).collect() }
    }
}

/// The words of each command in a Unix shell's line.
pub(crate) fn commands_in(line: &str) -> Vec<Vec<String>> {
    let texts = |command: Command| command.words.into_iter().map(|word| word.text).collect();
    split(line, Syntax::Unix, None).into_iter().map(texts).collect()
}

/// Without comments and redirections. A line with an open quote has no commands, and no command is empty.
fn split(line: &str, syntax: Syntax, place: Option<Place>) -> Vec<Command> {
    let mut chars = line.char_indices().peekable();
    let mut commands = Vec::new();
    let mut command = Command::default();
    let mut is_redirected = false;
    while let Some(&(offset, c)) = chars.peek() {
        if c == '#' && syntax != Syntax::Cmd {
            while chars.next_if(|(_, c)| *c != '\n').is_some() {}
        } else if c == '<' || c == '>' || line[offset..].starts_with("&>") {
            while chars.next_if(|(_, c)| "<>&".contains(*c)).is_some() {}
            is_redirected = true;
        } else if ends_command(c, syntax) {
            chars.next();
            if !command.words.is_empty() {
                commands.push(take(&mut command));
            }
            command.is_attached |= c == '|';
        } else if c.is_ascii_whitespace() {
            chars.next();
        } else if line[offset..].starts_with("\\\n") {
            chars.nth(1);
        } else {
            let Some(text) = read_word(&mut chars, syntax) else { return Vec::new() };
            let end = chars.peek().map_or(line.len(), |(offset, _)| *offset);
            let is_descriptor = text.parse::<u8>().is_ok() && line[end..].starts_with(['<', '>']);
            let is_keyword = command.words.is_empty() && ["then", "else", "do"].contains(&text.as_str());
            if !take(&mut is_redirected) && !is_descriptor && !is_keyword {
                let place = match place {
                    Some(Place::Argument(argument)) => Some(Place::InScript { argument, offset: end }),
                    _ => None,
                };
                command.words.push(Word { text, place });
            }
        }
    }
    commands.extend(Some(command).filter(|command| !command.words.is_empty()));
    commands
}

fn ends_command(c: char, syntax: Syntax) -> bool {
    let separators = if syntax == Syntax::Cmd { "&|\n" } else { "&|\n;()" };
    separators.contains(c)
}

/// Takes off quotes and escapes. `$(…)` and backquotes stay as they are written.
fn read_word(chars: &mut Peekable<CharIndices<'_>>, syntax: Syntax) -> Option<String> {
    let mut text = String::new();
    let mut quote = None;
    let is_plain = |c: char| !c.is_ascii_whitespace() && !"<>".contains(c) && !ends_command(c, syntax);
    while let Some((_, c)) = chars.next_if(|(_, c)| quote.is_some() || is_plain(*c)) {
        let expands = syntax == Syntax::Unix && quote != Some('\'');
        match c {
            _ if quote == Some(c) => quote = None,
            '"' if quote.is_none() => quote = Some(c),
            '\'' if quote.is_none() && syntax != Syntax::Cmd => quote = Some(c),
            '\\' if expands => match chars.next()?.1 {
                '\n' => {}
                next if quote.is_some() && !"$`\"\\".contains(next) => text.extend([c, next]),
                next => text.push(next),
            },
            '`' if expands => {
                text.push(c);
                while let Some((_, inner)) = chars.next_if(|(_, c)| *c != '`') {
                    text.push(inner);
                }
                text.push(chars.next()?.1);
            }
            '$' if expands && chars.next_if(|(_, c)| *c == '(').is_some() => {
                text.push_str("$(");
                let mut depth = 1_usize;
                while depth > 0 {
                    let (_, inner) = chars.next()?;
                    depth = depth + usize::from(inner == '(') - usize::from(inner == ')');
                    text.push(inner);
                }
            }
            _ => text.push(c),
        }
    }
    quote.is_none().then_some(text)
}
