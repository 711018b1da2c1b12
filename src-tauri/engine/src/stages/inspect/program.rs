//! Describes the files that a launch runs, so that a change in them shows without a launch.

use std::fs;
use std::path::{Path, PathBuf};

use super::entry;
use crate::model::machine::Machine;
use crate::model::{ProcessPlan, Traits};
use crate::stages::command::CommandLine;

/// A line for each program of the command line, each program that the server needs, and its own first file, which
/// may be in a package runner's cache. Blocks.
pub(crate) fn program_files(machine: &Machine, process: &ProcessPlan, traits: &Traits) -> Vec<String> {
    let mut files: Vec<Option<PathBuf>> = Vec::new();
    for step in CommandLine::of(process).steps {
        let program = process.find(&step.program);
        // An interpreter's script is not on PATH, and need not be executable.
        let script = program.is_none().then(|| process.cwd.join(&step.program));
        files.extend([program, script]);
    }
    files.extend(traits.needs.iter().map(|name| process.find(name)));
    files.push(entry::find(machine, process).map(|entry| entry.file));
    files.iter().map(|file| file.as_deref().and_then(describe).unwrap_or_default()).collect()
}

fn describe(path: &Path) -> Option<String> {
    let file = fs::metadata(path).ok().filter(fs::Metadata::is_file)?;
    Some(format!("{} {} {:?}", path.display(), file.len(), file.modified().ok()))
}
