//! Windows has no one rule: Node.js's `spawn` knows two extensions, while cmd.exe and most clients follow PATHEXT.

use std::fs;
use std::path::{Path, PathBuf};

use crate::model::{Environment, SpawnStyle, Unstartable};

const PROGRAMS: [&str; 2] = [".com", ".exe"];
const BATCH_FILES: [&str; 2] = [".bat", ".cmd"];
const SHIMS: [&str; 3] = [".cmd", ".bat", ".ps1"];

pub(crate) fn is_batch_file(file: &Path) -> bool {
    has_extension(file, &BATCH_FILES)
}

pub(super) fn find(command: &str, env: &Environment, cwd: &Path, style: SpawnStyle) -> Result<PathBuf, Unstartable> {
    let names_a_path = command.contains(['/', '\\', ':']);
    let mut folders = if names_a_path { Vec::new() } else { env.search_path() };
    if names_a_path || env.get("NoDefaultCurrentDirectoryInExePath").is_none() {
        folders.insert(0, PathBuf::new());
    }
    // These rules also run on other systems, which take only the forward slash.
    let command = command.replace(['/', '\\'], std::path::MAIN_SEPARATOR_STR);
    let first = |extensions: &[&str]| {
        let in_folder = |folder| extensions.iter().map(move |extension| (folder, extension));
        let mut files = folders.iter().flat_map(in_folder).map(|(f, e)| cwd.join(f).join(format!("{command}{e}")));
        files.find(|file| is_file(file))
    };

    let path_ext = env.get("PATHEXT").filter(|list| !list.is_empty()).map(str::to_lowercase);
    let mut extensions = match (style, &path_ext) {
        (SpawnStyle::Direct, _) => PROGRAMS.to_vec(),
        (_, None) => [PROGRAMS, BATCH_FILES].concat(),
        // The list's other kinds, such as `.js`, would open in whichever application owns them.
        (_, Some(list)) => list.split(';').filter(|e| PROGRAMS.contains(e) || BATCH_FILES.contains(e)).collect(),
    };
    if has_extension(Path::new(&command), &[PROGRAMS, BATCH_FILES].concat()) {
        extensions.insert(0, "");
    }

    match first(&extensions) {
        Some(file) if style == SpawnStyle::Direct && is_batch_file(&file) => Err(Unstartable::OnlyShim(file)),
        Some(file) if is_store_placeholder(&file) => Err(Unstartable::StorePlaceholder(file)),
        Some(file) => Ok(file),
        None => Err(match first(&SHIMS).or_else(|| first(&[""])) {
            Some(file) if has_extension(&file, &SHIMS) => Unstartable::OnlyShim(file),
            Some(file) => Unstartable::NotExecutable(file),
            None if names_a_path && cwd.join(&command).is_dir() => Unstartable::NotExecutable(cwd.join(&command)),
            None => Unstartable::NotFound,
        }),
    }
}

fn has_extension(file: &Path, extensions: &[&str]) -> bool {
    file.extension().is_some_and(|found| extensions.iter().any(|wanted| found.eq_ignore_ascii_case(&wanted[1..])))
}

/// A Store application's alias is a reparse point that cannot be followed.
fn is_file(file: &Path) -> bool {
    fs::metadata(file).or_else(|_| fs::symlink_metadata(file)).is_ok_and(|metadata| !metadata.is_dir())
}

/// Windows ships these aliases to open the Store. Python from the Store takes them over, and adds a folder of its
/// own beside them.
fn is_store_placeholder(file: &Path) -> bool {
    let is_named = |path: &Path, name: &str| path.file_name().is_some_and(|found| found.eq_ignore_ascii_case(name));
    let Some(folder) = file.parent().filter(|folder| is_named(folder, "WindowsApps")) else { return false };
    let is_python = |entry: fs::DirEntry| entry.file_name().to_string_lossy().starts_with("PythonSoftwareFoundation.");
    (is_named(file, "python.exe") || is_named(file, "python3.exe"))
        && fs::read_dir(folder).is_ok_and(|entries| !entries.flatten().any(is_python))
}

#[cfg(test)]
mod tests {
    use SpawnStyle::{Direct, Resolving, Shell};
    use Unstartable::{NotExecutable, NotFound, OnlyShim, StorePlaceholder};

    use super::*;
    use crate::model::{Origin, Os};
    use crate::stages::launch::lookup::find_program;

    struct Disk {
        root: tempfile::TempDir,
        env: Environment,
    }

    impl Disk {
        fn with(files: &[&str]) -> Self {
            let env = Environment::inherited(Os::Windows, [("Path", "npm;\"日本語 tools\";WindowsApps")]);
            let disk = Self { root: tempfile::tempdir().unwrap(), env };
            for file in files {
                fs::create_dir_all(disk.path(file).parent().unwrap()).unwrap();
                fs::write(disk.path(file), "").unwrap();
            }
            disk
        }

        fn path(&self, file: &str) -> PathBuf {
            self.root.path().join(file)
        }

        fn find(&self, command: &str, style: SpawnStyle) -> Result<PathBuf, Unstartable> {
            find_program(command, &self.env, self.root.path(), style)
        }
    }

    #[test]
    fn what_npm_installs_is_out_of_reach_without_pathext() {
        let disk = Disk::with(&["npm/tool", "npm/tool.cmd", "npm/tool.ps1"]);
        for command in ["tool", "tool.cmd", "npm\\tool"] {
            assert_eq!(disk.find(command, Direct), Err(OnlyShim(disk.path("npm/tool.cmd"))));
            assert_eq!(disk.find(command, Resolving), Ok(disk.path("npm/tool.cmd")));
        }
        assert_eq!(disk.find("other", Resolving), Err(NotFound));
    }

    #[test]
    fn an_earlier_shim_hides_a_program_only_under_pathext() {
        let mut disk = Disk::with(&["npm/tool.cmd", "日本語 tools/tool.exe"]);
        assert_eq!(disk.find("tool", Direct), Ok(disk.path("日本語 tools/tool.exe")));
        assert_eq!(disk.find("tool", Resolving), Ok(disk.path("npm/tool.cmd")));
        disk.env.set("PathExt", ".COM;.EXE", Origin::Entry);
        assert_eq!(disk.find("tool", Resolving), Ok(disk.path("日本語 tools/tool.exe")));
    }

    #[test]
    fn scripts_are_no_programs() {
        let mut disk = Disk::with(&["npm/a.ps1", "npm/b.js"]);
        disk.env.set("PATHEXT", ".EXE;.CMD;.JS", Origin::Inherited);
        assert_eq!(disk.find("a", Shell), Err(OnlyShim(disk.path("npm/a.ps1"))));
        assert_eq!(disk.find("b.js", Resolving), Err(NotExecutable(disk.path("npm/b.js"))));
    }

    #[test]
    fn the_working_folder_comes_first_unless_switched_off() {
        let mut disk = Disk::with(&["tool.exe", "npm/tool.exe"]);
        assert_eq!(disk.find("tool", Direct), Ok(disk.path("tool.exe")));
        disk.env.set("NoDefaultCurrentDirectoryInExePath", "1", Origin::Client);
        assert_eq!(disk.find("tool", Direct), Ok(disk.path("npm/tool.exe")));
    }

    #[test]
    fn only_a_shell_reads_a_command_line() {
        let disk = Disk::with(&["npm/tool.cmd"]);
        assert_eq!(disk.find("tool --stdio", Resolving), Err(NotFound));
        assert_eq!(disk.find("\"tool\" --stdio", Shell), Ok(disk.path("npm/tool.cmd")));
    }

    #[test]
    fn the_store_alias_is_a_placeholder_until_python_is_installed() {
        let alias = "WindowsApps/python.exe";
        let bare = Disk::with(&[alias]);
        assert_eq!(bare.find("python", Direct), Err(StorePlaceholder(bare.path(alias))));
        let installed = Disk::with(&[alias, "WindowsApps/PythonSoftwareFoundation.Python.3.12_x/python.exe"]);
        assert_eq!(installed.find("python", Direct), Ok(installed.path(alias)));
    }
}
