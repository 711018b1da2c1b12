//! The servers that come with Gemini CLI's extensions.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::files::{Family, exclude_tools, variables_in};
use crate::model::{Format, Scope};
use crate::stages::clients::survey::{Entry, Layer, Survey, strings};

pub(super) fn entries(family: &Family, survey: &mut Survey<'_>) -> Vec<Entry> {
    let machine = survey.machine;
    let home = (family.folder)(machine).join("extensions");
    let mut entries = Vec::new();
    for folder in survey.children(&home).into_iter().filter(|folder| folder.is_dir()) {
        let name = folder.file_name().unwrap_or_default().display().to_string();
        let root = linked_source(family, survey, &folder).unwrap_or_else(|| folder.clone());
        let manifest = root.join(format!("{}-extension.json", family.name));
        if survey.document(&manifest, Format::Json).is_none_or(|manifest| manifest.value.get("mcpServers").is_none()) {
            continue;
        }
        let workspace = survey.current_folder().unwrap_or(&machine.home).to_owned();
        let switches = home.join("extension-enablement.json");
        let is_off = is_switched_off(&survey.settings(&switches).value[&name]["overrides"], &workspace);
        let settings = variables_in(survey, &folder.join(".env")).unwrap_or_default();
        for mut entry in survey.entries_at(&manifest, &["mcpServers"], &Layer::own(Scope::Plugin).from(&name)) {
            entry.define("extensionPath", &root);
            entry.define("workspacePath", survey.trusted_folder().unwrap_or(&machine.home));
            entry.define_separator(machine.os);
            entry.pin_variables(&folder.join(".env"), &settings);
            entry.context.settings_env = settings.clone();
            let manifest = survey.settings(&manifest);
            exclude_tools(&mut entry, &manifest.value["excludeTools"]);
            let in_keychain =
                manifest.value["settings"].as_array().into_iter().flatten().filter(|s| s["sensitive"] == true);
            entry
                .context
                .unknowns
                .extend(in_keychain.filter_map(|setting| Some(setting["envVar"].as_str()?.to_owned())));
            if is_off {
                survey.switch_off(&mut entry, &switches, &name);
            }
            entries.push(entry);
        }
    }
    entries
}

/// A linked extension's folder holds only a record of where the extension is.
fn linked_source(family: &Family, survey: &mut Survey<'_>, folder: &Path) -> Option<PathBuf> {
    let record = survey.settings(&folder.join(format!(".{}-extension-install.json", family.name)));
    record.value["source"].as_str().filter(|_| record.value["type"] == "link").map(|source| folder.join(source))
}

/// Each rule is a folder, with `!` before it to switch off and `*` after it to take in what is beneath.
fn is_switched_off(rules: &Value, workspace: &Path) -> bool {
    let applies = |rule: &&str| workspace.starts_with(rule.trim_start_matches('!').trim_end_matches('*'));
    strings(rules).filter(applies).last().is_some_and(|rule| rule.starts_with('!'))
}
