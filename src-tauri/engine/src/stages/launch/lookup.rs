//! Finds the file that a command names, as the process that starts it would.

mod unix;
mod windows;

use std::path::{Path, PathBuf};

#[cfg(unix)]
pub(crate) use self::unix::{explain_refusal, is_text};
pub(crate) use self::unix::{interpreter_name, interpreter_on_path};
pub(crate) use self::windows::is_batch_file;
use crate::model::names::assignment;
use crate::model::{Environment, Os, ProcessPlan, SpawnStyle, Unstartable};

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

impl ProcessPlan {
    /// The file that this launch starts.
    pub(crate) fn program(&self) -> Result<PathBuf, Unstartable> {
        let file = self.look_up(&self.command, self.style)?;
        // With more than one pair of quotes in its line, cmd.exe removes the first quote and the last.
        let is_quoted = |word: &str| word.is_empty() || word.contains([' ', '\t', '"']);
        let is_split = is_quoted(&file.to_string_lossy()) && self.args.iter().any(|argument| is_quoted(argument));
        if self.style == SpawnStyle::BareCmd && is_split { Err(Unstartable::SplitByCmd(file)) } else { Ok(file) }
    }

    /// The file that the server would get for `command`.
    pub(crate) fn look_up(&self, command: &str, style: SpawnStyle) -> Result<PathBuf, Unstartable> {
        find_program(command, &self.env, &self.cwd, style)
    }

    /// A program in this launch's environment, shims included.
    pub(crate) fn find(&self, command: &str) -> Option<PathBuf> {
        self.look_up(command, SpawnStyle::Resolving).ok()
    }

    /// The program `name` of the same installation as `runner`, else the one on this launch's PATH.
    pub(crate) fn find_beside(&self, runner: &str, name: &str) -> Option<PathBuf> {
        let beside = || self.find(self.find(runner)?.with_file_name(name).to_str()?);
        beside().or_else(|| self.find(name))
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
