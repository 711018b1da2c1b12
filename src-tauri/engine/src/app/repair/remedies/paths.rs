//! Mends for a program that is installed, but not where the client looks.

use std::path::{Path, PathBuf};

use super::entry::Entry;

use crate::app::repair::edit::Edit;
use crate::app::repair::step::{Kind, Step};
use crate::model::machine::Machine;
use crate::model::names::{file_name, program_stem};
use crate::model::{Cause, Code, Os, SpawnStyle};
use crate::stages::clients::rules::LongerPath;
use crate::stages::clients::rules_of;
use crate::stages::launch::installed_elsewhere;
use crate::stages::launch::lookup::interpreter_on_path;

/// Folders that go with their shell, their cache or their mount.
const FLEETING: &[&str] = &["fnm_multishells", "_npx", "archive-v0", "dlx", "bunx-", ".mount_", "AppTranslocation"];

pub(super) fn locate(entry: &Entry<'_>, cause: &Cause) -> Option<Step> {
    let found = cause.found().map(Path::new);
    let command = &entry.process()?.command;
    let program = found.and_then(Path::to_str).or(cause.program()).unwrap_or(command);
    if cause.code() == Code::CommandNotFound && program_stem(program) == program_stem(command) {
        return absolute_command(entry, found);
    }
    let process = entry.process()?;
    let script = process.program().ok();
    let for_script =
        script.filter(|_| cause.code() == Code::CommandNotFound).and_then(|script| add_interpreter(entry, &script));
    for_script.or_else(|| add_to_path(entry, &installed(entry, program, found)?))
}

pub(super) fn absolute_command(entry: &Entry<'_>, found: Option<&Path>) -> Option<Step> {
    let program = installed(entry, &entry.process()?.command, found)?;
    let edits = entry.set_launch(program.to_str()?, &entry.written.args);
    (!edits.is_empty()).then(|| Step::new(Kind::AbsolutePath, edits).with("path", program.display()))
}

/// For a script that starts with `#!/usr/bin/env NAME`. The runtime beside it is the one that it was installed for.
pub(super) fn add_interpreter(entry: &Entry<'_>, script: &Path) -> Option<Step> {
    let name = &interpreter_on_path(script)?;
    let process = entry.process().filter(|process| process.env.os() != Os::Windows)?;
    process.look_up(name, SpawnStyle::Direct).err()?;
    add_to_path(entry, &installed(entry, name, Some(&script.with_file_name(name)))?)
}

fn installed(entry: &Entry<'_>, program: &str, found: Option<&Path>) -> Option<PathBuf> {
    let name = file_name(program);
    let found = found.filter(|file| file.is_absolute() && file.is_file()).and_then(|file| lasting(file, entry.machine));
    found.or_else(|| installed_elsewhere(entry.machine, name).iter().find_map(|file| lasting(file, entry.machine)))
}

fn add_to_path(entry: &Entry<'_>, program: &Path) -> Option<Step> {
    let folder = program.parent()?.to_str()?;
    let step = Step::new(Kind::AddToPath, vec![lengthen_path(entry, folder)?.edit]);
    Some(step.with("folder", folder).with("program", program.file_name()?.display()))
}

pub(super) struct LongerPathEdit {
    pub edit: Edit,
    /// The entry now spells out today's inherited PATH, and will not follow it.
    pub is_frozen: bool,
}

pub(super) fn lengthen_path(entry: &Entry<'_>, folder: &str) -> Option<LongerPathEdit> {
    let (process, client) = (entry.process()?, entry.server.plan.client);
    let separator = process.env.os().path_separator();
    let is_path = |name: &str| name == "PATH" || process.env.os() == Os::Windows && name.eq_ignore_ascii_case("PATH");
    let written = entry
        .written
        .env
        .iter()
        .find_map(|(name, value)| Some((name.as_str(), value.clone()?)).filter(|_| is_path(name)));
    let longer_path = rules_of(client).launch.longer_path;
    let is_frozen = longer_path == LongerPath::SpelledOut && written.is_none();
    let (name, before) = match (longer_path, written) {
        (LongerPath::Impossible, _) => return None,
        (_, Some(written)) => written,
        (LongerPath::Appended, None) => ("PATH", String::new()),
        (LongerPath::After(inherited), None) => ("PATH", inherited.to_owned()),
        (LongerPath::SpelledOut, None) => {
            let kept =
                process.env.search_path().into_iter().filter(|each| each.is_absolute() && each != Path::new(folder));
            let kept: Vec<_> =
                kept.filter_map(|each| lasting(&each, entry.machine)?.into_os_string().into_string().ok()).collect();
            ("PATH", kept.join(&separator.to_string()))
        }
    };
    if folder.contains(separator) || before.split(separator).any(|each| each == folder) {
        return None;
    }
    // At the end, it cannot take the place of a program that is found today.
    let path = if before.is_empty() {
        folder.to_owned()
    } else {
        format!("{}{separator}{folder}", before.trim_end_matches(separator))
    };
    Some(LongerPathEdit { edit: entry.set_variable(name, &path), is_frozen })
}

/// `path`, or the place behind it, if that will still be there tomorrow.
pub(super) fn lasting(path: &Path, machine: &Machine) -> Option<PathBuf> {
    let temporary = ["TMPDIR", "TEMP", "XDG_RUNTIME_DIR"].iter().filter_map(|name| machine.path_in(name));
    let temporary: Vec<_> =
        temporary.chain(["/tmp".into()]).filter(|folder| !machine.home.starts_with(folder)).collect();
    let lasts = |path: &PathBuf| {
        let is_fleeting = |part: &std::ffi::OsStr| FLEETING.iter().any(|name| part.to_string_lossy().starts_with(name));
        !path.iter().any(is_fleeting) && !temporary.iter().any(|folder| path.starts_with(folder))
    };
    // The file's own link is not followed: a program finds its siblings by the folder that it was started from.
    let behind_links = || match path.is_dir() {
        true => dunce::canonicalize(path).ok(),
        false => Some(dunce::canonicalize(path.parent()?).ok()?.join(path.file_name()?)),
    };
    Some(path.to_owned()).filter(lasts).or_else(|| behind_links().filter(lasts))
}
