//! The rules of `execvp`, and why the kernel turns down a file that they found.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::model::names::file_name;
use crate::model::{Environment, Unstartable};

/// Searched when there is no PATH at all.
const DEFAULT_PATH: &str = "/usr/bin:/bin";

pub(super) fn find(command: &str, env: &Environment, cwd: &Path) -> Result<PathBuf, Unstartable> {
    if command.contains('/') {
        return examine(cwd.join(command));
    }
    let mut reason = Unstartable::NotFound;
    // An empty entry means the working folder, which is what joining it gives.
    for folder in env.get("PATH").unwrap_or(DEFAULT_PATH).split(':') {
        match examine(cwd.join(folder).join(command)) {
            Ok(program) => return Ok(program),
            Err(Unstartable::NotExecutable(path)) if path.is_dir() => {}
            Err(nearest) if reason == Unstartable::NotFound => reason = nearest,
            Err(_) => {}
        }
    }
    Err(reason)
}

fn examine(file: PathBuf) -> Result<PathBuf, Unstartable> {
    let metadata = fs::metadata(&file).map_err(|_| Unstartable::NotFound)?;
    if !metadata.is_file() || !may_execute(&file) {
        return Err(Unstartable::NotExecutable(file));
    }
    match interpreter(&file) {
        Some(interpreter) if is_missing(&interpreter) => Err(Unstartable::BadInterpreter { script: file, interpreter }),
        _ => Ok(file),
    }
}

fn is_missing(interpreter: &str) -> bool {
    interpreter.starts_with('/') && !Path::new(interpreter).exists()
}

#[cfg(unix)]
fn may_execute(file: &Path) -> bool {
    rustix::fs::access(file, rustix::fs::Access::EXEC_OK).is_ok()
}

#[cfg(not(unix))]
fn may_execute(_file: &Path) -> bool {
    true
}

fn head(file: &Path) -> Vec<u8> {
    let mut head = vec![0; 256];
    let length = File::open(file).and_then(|mut file| file.read(&mut head)).unwrap_or_default();
    head.truncate(length);
    head
}

/// The words of a script's `#!` line, as the kernel reads them: a carriage return is part of the last.
fn first_line(script: &Path) -> Vec<String> {
    let head = head(script);
    let line = head.strip_prefix(b"#!").and_then(|rest| rest.split(|byte| *byte == b'\n').next()).unwrap_or_default();
    String::from_utf8_lossy(line).split([' ', '\t']).filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

fn interpreter(script: &Path) -> Option<String> {
    first_line(script).into_iter().next()
}

/// The `NAME` of a script that starts with `#!/usr/bin/env NAME`.
pub(crate) fn interpreter_on_path(script: &Path) -> Option<String> {
    let mut words = first_line(script).into_iter();
    words.next().filter(|program| program.ends_with("/env"))?;
    Some(words.find(|word| !word.starts_with('-') && !word.contains('='))?.trim_end().to_owned())
}

/// The bare name of a script's interpreter, which is all of the `#!` line that can mean anything on Windows.
pub(crate) fn interpreter_name(script: &Path) -> Option<String> {
    interpreter_on_path(script).or_else(|| Some(file_name(interpreter(script)?.trim_end()).to_owned()))
}

#[cfg(unix)]
pub(crate) fn is_text(file: &Path) -> bool {
    !head(file).contains(&0)
}

/// Why starting `program`, which was found, failed with `error`.
#[cfg(unix)]
pub(crate) fn explain_refusal(program: &Path, error: &std::io::Error) -> Unstartable {
    match (error.raw_os_error(), interpreter(program)) {
        (Some(libc::ENOENT), Some(interpreter)) => Unstartable::BadInterpreter { script: program.into(), interpreter },
        // The file is there, so what is missing is its loader: it was built for another system.
        (Some(libc::ENOENT | libc::ENOEXEC | libc::EACCES), _) => Unstartable::NotExecutable(program.into()),
        (Some(libc::EAGAIN | libc::ENOMEM | libc::EMFILE | libc::ENFILE), _) => {
            Unstartable::OwnFault(error.to_string())
        }
        _ => Unstartable::Refused(error.to_string()),
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::PermissionsExt;

    use super::*;
    use crate::model::{Os, SpawnStyle};
    use crate::stages::launch::lookup::find_program;

    fn write(root: &Path, name: &str, text: &str, mode: u32) -> PathBuf {
        let file = root.join(name);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(&file, text).unwrap();
        fs::set_permissions(&file, fs::Permissions::from_mode(mode)).unwrap();
        file
    }

    fn look(root: &Path, command: &str, style: SpawnStyle) -> Result<PathBuf, Unstartable> {
        let env = Environment::inherited(Os::Linux, [("PATH", "a:b"), ("HOME", root.to_str().unwrap())]);
        find_program(command, &env, root, style)
    }

    #[test]
    fn a_file_that_cannot_run_is_passed_over_and_named_only_as_a_last_resort() {
        let root = tempfile::tempdir().unwrap();
        let plain = write(root.path(), "a/tool", "#!/bin/sh\n", 0o644);
        assert_eq!(look(root.path(), "tool", SpawnStyle::Direct), Err(Unstartable::NotExecutable(plain)));
        let runnable = write(root.path(), "b/tool", "#!/bin/sh\n", 0o755);
        assert_eq!(look(root.path(), "tool", SpawnStyle::Direct), Ok(runnable));
    }

    #[test]
    fn a_crlf_line_end_spoils_the_interpreter() {
        let root = tempfile::tempdir().unwrap();
        let script = write(root.path(), "a/tool", "#!/bin/sh\r\necho\r\n", 0o755);
        let wanted = Unstartable::BadInterpreter { script, interpreter: "/bin/sh\r".into() };
        assert_eq!(look(root.path(), "tool", SpawnStyle::Direct), Err(wanted));
    }

    #[test]
    fn only_a_shell_reads_a_command_line() {
        let root = tempfile::tempdir().unwrap();
        let tool = write(root.path(), "a/tool", "#!/bin/sh\n", 0o755);
        for line in ["tool --stdio", "MODE=x exec tool", "~/a/tool"] {
            assert_eq!(look(root.path(), line, SpawnStyle::Resolving), Err(Unstartable::NotFound));
            assert_eq!(look(root.path(), line, SpawnStyle::Shell), Ok(tool.clone()));
        }
    }
}
