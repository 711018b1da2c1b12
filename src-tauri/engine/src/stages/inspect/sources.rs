//! Reads a Node.js or Python server's own source, from its entry file along its own imports, within fixed bounds.

use std::collections::{BTreeSet, VecDeque};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::entry::{self, Entry};
use crate::model::ProcessPlan;
use crate::model::machine::Machine;

const MOST_FILES: usize = 400;
/// A larger file is a bundle, full of other people's code and the programs that it might start.
const LARGEST_FILE: u64 = 512 * 1024;
const MOST_BYTES: usize = 4 * 1024 * 1024;
const LONGEST: Duration = Duration::from_secs(2);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Dialect {
    JavaScript,
    Python,
}

pub(super) struct Source {
    pub files: Vec<(Dialect, String)>,
    /// Folders that the server's runner adds to its PATH.
    pub program_folders: Vec<PathBuf>,
}

pub(super) fn read(machine: &Machine, process: &ProcessPlan) -> Option<Source> {
    let started = Instant::now();
    let Entry { file, dialect, root, package, program_folders } = entry::find(machine, process)?;
    let mut queue = VecDeque::from([file]);
    let (mut seen, mut files, mut bytes) = (BTreeSet::new(), Vec::new(), 0);
    while let Some(path) = queue.pop_front() {
        if seen.len() >= MOST_FILES || bytes > MOST_BYTES || started.elapsed() > LONGEST {
            break;
        }
        let Some(path) = dunce::canonicalize(path).ok().filter(|path| seen.insert(path.clone())) else { continue };
        let (Some(text), Some(folder)) = (small_text(&path), path.parent()) else { continue };
        match dialect {
            Dialect::JavaScript => queue.extend(javascript_imports(&text, folder)),
            Dialect::Python => queue.extend(python_imports(&text, folder, &root, package.as_deref())),
        }
        bytes += text.len();
        files.push((dialect, text));
    }
    Some(Source { files, program_folders })
}

/// `None` for anything but a regular file of modest size, so that a pipe never blocks the reader.
pub(super) fn small_text(path: &Path) -> Option<String> {
    fs::metadata(path).ok().filter(|file| file.is_file() && file.len() <= LARGEST_FILE)?;
    Some(String::from_utf8_lossy(&fs::read(path).ok()?).into_owned())
}

fn javascript_imports(text: &str, folder: &Path) -> Vec<PathBuf> {
    let starts = text.match_indices("\".").chain(text.match_indices("'."));
    let imported = starts.filter_map(|(at, opening)| {
        let before = text[..at].trim_end_matches([' ', '(']);
        ["from", "require", "import"].iter().find(|keyword| before.ends_with(*keyword))?;
        let name = text[at + 1..].split(&opening[..1]).next()?;
        let typescript = format!("{}.ts", name.trim_end_matches(".js"));
        let candidates =
            [name.to_owned(), format!("{name}.js"), typescript, format!("{name}/index.js"), format!("{name}/index.ts")];
        candidates.into_iter().map(|name| folder.join(name)).find(|file| file.is_file())
    });
    imported.collect()
}

/// Of the absolute imports, only those under `root` are followed, and only within `package` if there is one.
fn python_imports(text: &str, folder: &Path, root: &Path, package: Option<&str>) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for line in text.lines() {
        let mut words = line.split([' ', '\t', ',', '(', ')']).filter(|word| !word.is_empty());
        let (modules, members): (Vec<_>, Vec<_>) = match words.next() {
            Some("import") => (words.collect(), Vec::new()),
            Some("from") => (words.next().into_iter().collect(), words.skip(1).collect()),
            _ => continue,
        };
        for module in modules {
            let name = module.trim_start_matches('.');
            let base = match module.len() - name.len() {
                0 if package.is_some_and(|package| name.split('.').next() != Some(package)) => continue,
                0 => root,
                dots => folder.ancestors().nth(dots - 1).unwrap_or(folder),
            };
            files.extend(python_module(base, name));
            files.extend(members.iter().filter_map(|member| python_module(base, &format!("{name}.{member}"))));
        }
    }
    files
}

pub(super) fn python_module(base: &Path, dotted: &str) -> Option<PathBuf> {
    let path = dotted.split('.').filter(|part| !part.is_empty()).fold(base.to_owned(), |path, part| path.join(part));
    [path.join("__init__.py"), path.with_extension("py")].into_iter().find(|file| file.is_file())
}
