//! Finds the file that a command names, as the process that starts it would.

mod unix;
mod windows;

use std::path::{Path, PathBuf};

#[cfg(unix)]
pub(crate) use self::unix::{explain_refusal, is_text};
pub(crate) use self::windows::is_batch_file;
use crate::machine::Os;
use crate::model::{Environment, SpawnStyle};
use crate::names::assignment;

/// Why a command cannot become a process.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Unstartable {
    NotFound,
    /// It exists, but lacks the run bit, is a folder, or is no program for this system.
    NotExecutable(PathBuf),
    /// A script whose `#!` line names a missing program, perhaps only through a CRLF line end.
    BadInterpreter {
        script: PathBuf,
        interpreter: String,
    },
    /// Installed only as this `.cmd`, `.bat` or `.ps1`, which this way of spawning cannot start.
    OnlyShim(PathBuf),
    /// The Microsoft Store's stand-in for a program that is not installed.
    StorePlaceholder(PathBuf),
    MissingFolder(PathBuf),
    /// Any other refusal, in the system's words.
    Refused(String),
}

/// The operating system is `env`'s. Under a shell, `command` may be a whole command line: its first word is found.
pub fn find_program(command: &str, env: &Environment, cwd: &Path, style: SpawnStyle) -> Result<PathBuf, Unstartable> {
    let find = |name: &str| match env.os() {
        _ if name.is_empty() => Err(Unstartable::NotFound),
        Os::Windows => windows::find(name, env, cwd, style),
        Os::Linux | Os::MacOs => unix::find(name, env, cwd),
    };
    match find(command) {
        Err(Unstartable::NotFound) if style == SpawnStyle::Shell => find(&first_word(command, env)),
        found => found,
    }
}

fn first_word(line: &str, env: &Environment) -> String {
    let line = line.trim_start();
    if env.os() == Os::Windows {
        let word = match line.strip_prefix('"') {
            Some(quoted) => quoted.split('"').next(),
            None => line.split_whitespace().next(),
        };
        return word.unwrap_or_default().to_owned();
    }
    let word = shlex::Shlex::new(line).find(|word| assignment(word).is_none() && word != "exec").unwrap_or_default();
    match (["~/", "$HOME/", "${HOME}/"].iter().find_map(|home| word.strip_prefix(home)), env.get("HOME")) {
        (Some(rest), Some(home)) => format!("{home}/{rest}"),
        _ => word,
    }
}
