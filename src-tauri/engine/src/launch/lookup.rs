//! Finds the file that a command names, as the process that starts it would.

use std::path::{Path, PathBuf};

use crate::model::{Environment, SpawnStyle};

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

/// The operating system is `env`'s.
pub fn find_program(
    _command: &str,
    _env: &Environment,
    _cwd: &Path,
    _style: SpawnStyle,
) -> Result<PathBuf, Unstartable> {
    todo!()
}
