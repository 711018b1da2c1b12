//! Mends for a command that is written in a way that the client cannot start.

use std::path::{Path, PathBuf};

use serde_json::{Map, Value, json};

use super::entry::Entry;
use super::paths;
use crate::app::repair::edit::{Edit, child};
use crate::app::repair::step::{Kind, Phrase, Step};
use crate::model::files::children;
use crate::model::names::{assignment, program_stem};
use crate::model::{Cause, Os};

/// Variables that name a folder and never a secret.
const FOLDER_VARIABLES: &[&str] =
    &["HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "PROGRAMFILES", "XDG_CONFIG_HOME", "XDG_DATA_HOME"];

pub(super) fn split(entry: &Entry<'_>) -> Option<Step> {
    let mut words = words(entry.written.command.as_deref()?, entry.machine.os)?;
    let variables: Vec<_> = words.iter().map_while(|word| assignment(word)).collect();
    if variables.iter().any(|(name, _)| entry.written.env.contains_key(*name)) {
        return None;
    }
    let variables: Vec<_> = variables.into_iter().map(|(name, value)| entry.set_variable(name, value)).collect();
    words.extend(entry.written.args.iter().cloned());
    let (command, args) = words[variables.len()..].split_first()?;
    let edits = [entry.set_launch(command, args), variables].concat();
    (!edits.is_empty()).then(|| Step::new(Kind::SplitCommand, edits))
}

/// `None` for a line that needs a shell.
fn words(line: &str, os: Os) -> Option<Vec<String>> {
    // A path with a space in it is often left unquoted.
    let is_program = |end: &usize| {
        ["", ".exe", ".cmd"].iter().any(|suffix| Path::new(&format!("{}{suffix}", &line[..*end])).is_file())
    };
    let end = line.match_indices(' ').map(|(at, _)| at).filter(|_| Path::new(line).is_absolute()).rfind(is_program);
    let (program, rest) = line.split_at(end.unwrap_or(0));
    let rest = shlex::split(&if os == Os::Windows { rest.replace('\\', r"\\") } else { rest.to_owned() })?;
    let needs_shell =
        |word: &String| word.starts_with(['|', '&', '>', '<']) || word.starts_with("2>") || word.ends_with(';');
    if rest.iter().any(needs_shell) || line.contains("$(") || line.contains(['`', '\n']) || line.contains(" #") {
        return None;
    }
    Some(end.map(|_| program.to_owned()).into_iter().chain(rest).collect())
}

pub(super) fn expand(entry: &Entry<'_>, key: &str, text: &str) -> Option<Step> {
    let variable = text.trim_matches(['%', '$', '{', '}']).trim_start_matches("env:");
    let folder = match text {
        "~" => entry.machine.home.to_str()?,
        _ => {
            entry.machine.env.get(variable).filter(|_| FOLDER_VARIABLES.contains(&variable.to_uppercase().as_str()))?
        }
    };
    let expanded = |value: &str| {
        // A tilde means the home folder only at the start of a path.
        let starts_path = |at: usize| text != "~" || at == 0 || value[..at].ends_with(['=', ':', ';']);
        let ends_name = |at: usize| !value[at + text.len()..].starts_with(|c: char| c.is_alphanumeric() || c == '_');
        let places: Vec<_> =
            value.match_indices(text).map(|(at, _)| at).filter(|&at| starts_path(at) && ends_name(at)).collect();
        let expand = |value: String, &at: &usize| [&value[..at], folder, &value[at + text.len()..]].concat();
        (!places.is_empty()).then(|| places.iter().rev().fold(value.to_owned(), expand))
    };
    let (command, mut args) = (entry.written.command.as_deref()?, entry.written.args.clone());
    let edits = match key.split_once('.').unwrap_or((key, "")) {
        ("command", _) => entry.set_launch(&expanded(command)?, &args),
        ("args", index) => {
            let arg = args.get_mut(index.parse::<usize>().ok()?)?;
            *arg = expanded(arg)?;
            entry.set_launch(command, &args)
        }
        ("env", name) => vec![entry.set_variable(name, &expanded(entry.written.env.get(name)?.as_deref()?)?)],
        ("cwd", _) => vec![entry.set(entry.shape.cwd?, json!(expanded(entry.written.cwd.as_deref()?)?))],
        _ => return None,
    };
    let obstacle = saved_under_literal_name(entry, text)
        .map(|file| Phrase::new("obstacle-data-file").with("file", file.display()));
    Some(Step { obstacle, ..Step::new(Kind::ExpandPath, edits).with("text", text).with("folder", folder) })
}

/// A server that took `~/notes.db` as it stands has made a folder named `~`, and keeps its data there.
fn saved_under_literal_name(entry: &Entry<'_>, text: &str) -> Option<PathBuf> {
    let process = entry.process()?;
    let values = entry.written.args.iter().chain(entry.written.env.values().flatten());
    let mut paths = values.filter_map(|value| Some(process.cwd.join(&value[value.find(text)?..])));
    let holds_data = |path: &PathBuf| path.is_file() || children(path).next().is_some();
    paths.find(holds_data)
}

pub(super) fn through_cmd(entry: &Entry<'_>, cause: &Cause) -> Option<Step> {
    let (command, process) = (entry.written.command.as_ref()?, entry.process()?);
    let shim = cause.found().filter(|shim| !shim.to_lowercase().ends_with(".ps1"))?;
    if program_stem(shim) != program_stem(command) {
        return None;
    }
    let args = [&["/c".to_owned(), command.clone()], &entry.written.args[..]].concat();
    let mut step = Step::new(Kind::CmdWrapper, entry.set_launch("cmd", &args));
    // cmd.exe would read these as its own syntax, and so change an argument or run a part of it.
    if process.args.iter().any(|arg| arg.contains(['&', '|', '<', '>', '^', '%', '"', '\n'])) {
        step.obstacle = Some(Phrase::new("obstacle-cmd-syntax"));
    }
    Some(step)
}

pub(super) fn wrap_beside(entry: &Entry<'_>, cause: &Cause) -> Option<Step> {
    let program = program_stem(cause.program()?);
    // A server's output named it, and it is about to be registered as something to run.
    if matches!(program.as_str(), "npx" | "npm" | "pnpm" | "yarn") || !Path::new(cause.found()?).is_file() {
        return None;
    }
    let own = std::env::current_exe().ok()?.with_file_name(format!("trilight{}", std::env::consts::EXE_SUFFIX));
    let own = paths::lasting(&own, entry.machine).filter(|file| file.is_file())?;

    let written = &entry.server.registration.entry;
    let mut members: Map<String, Value> =
        written.get("type").map(|kind| ("type".to_owned(), kind.clone())).into_iter().collect();
    let launch = entry.launch_members(own.to_str()?, &["wrap", "--", &program].map(str::to_owned));
    members.extend(launch.into_iter().map(|(key, value)| (key.to_owned(), value)));
    if let Some((name, Some(path))) = entry.written.env.iter().find(|(name, _)| name.eq_ignore_ascii_case("PATH")) {
        members.insert(entry.shape.env.to_owned(), json!({ name: path }));
    }
    let name = format!("{program}-wrap");
    let edit = Edit::Set(child(entry.source.pointer.split_last()?.1, &name), Value::Object(members));
    let step = Step::new(Kind::WrapBeside, vec![edit]).with("name", &name).with("program", program).cautioned();
    Some(Step { adds: Some(name), ..step })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_command_line_is_split_as_its_author_meant() {
        assert_eq!(words("node 'my server.js' --key=a&b", Os::Linux).unwrap(), ["node", "my server.js", "--key=a&b"]);
        assert_eq!(
            words(r#""C:\Program Files\n.exe" C:\a"#, Os::Windows).unwrap(),
            [r"C:\Program Files\n.exe", r"C:\a"]
        );
        let folder = tempfile::tempdir().unwrap();
        let program = folder.path().join("my server").display().to_string();
        std::fs::write(&program, "").unwrap();
        assert_eq!(words(&format!("{program} --stdio"), Os::CURRENT).unwrap(), [&program, "--stdio"]);
    }

    #[test]
    fn a_line_that_needs_a_shell_is_not_split() {
        for line in ["cd a && node b", "node a 2>/dev/null", "node $(which a)", "a; b", "node 'a", "a #b"] {
            assert_eq!(words(line, Os::Linux), None, "{line}");
        }
    }
}
