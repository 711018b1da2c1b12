//! Gemini CLI's folder trust.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::files;
use crate::model::machine::{Frontend, Machine};
use crate::model::{Environment, Format};
use crate::stages::clients::folders::real;
use crate::stages::config;

pub(super) fn record_path(machine: &Machine) -> PathBuf {
    let moved = machine.path_in("GEMINI_CLI_TRUSTED_FOLDERS_PATH");
    moved.unwrap_or_else(|| files::folder(machine).join("trustedFolders.json"))
}

/// Whether a headless Gemini CLI, run in `folder` with `env`, would stop for lack of trust.
pub fn distrusts(env: &Environment, folder: &Path) -> bool {
    match env.get("GEMINI_CLI_TRUST_WORKSPACE") {
        Some("true") => return false,
        Some("false") => return true,
        _ => {}
    }
    let Ok(machine) = Machine::new(env.clone(), Frontend::Terminal, None) else { return false };
    let read = |path: PathBuf| config::read(&path, Format::Json).unwrap_or_default().value;
    let is_checked = read(files::user_file(&machine))["security"]["folderTrust"]["enabled"] != false;
    is_checked && !is_recorded(&read(record_path(&machine)), &real(folder))
}

/// Whether the user has trusted this folder. The longest rule that covers it decides.
pub(super) fn is_recorded(rules: &Value, real_folder: &Path) -> bool {
    let covers = |(path, level): &(&String, &Value)| {
        let path = Path::new(path);
        let top = if *level == "TRUST_PARENT" { path.parent() } else { Some(path) };
        top.is_some_and(|top| top.is_absolute() && real_folder.starts_with(real(top)))
    };
    let rule = rules.as_object().into_iter().flatten().filter(covers).max_by_key(|(path, _)| path.len());
    rule.is_some_and(|(_, level)| level == "TRUST_FOLDER" || level == "TRUST_PARENT")
}
