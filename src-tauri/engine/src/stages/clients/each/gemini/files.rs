//! Gemini CLI's layers of settings, its extensions and its env files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::{moved, trust};
use crate::model::cause::StaleSetting;
use crate::model::machine::Machine;
use crate::model::{Format, RawFinding, Scope};
use crate::stages::clients::folders::under;
use crate::stages::clients::survey::{Entry, Layer, Survey, strings};
use crate::stages::config::dotenv;

const PROJECT_FILE: &str = ".gemini/settings.json";

fn home(machine: &Machine) -> PathBuf {
    machine.path_in("GEMINI_CLI_HOME").unwrap_or_else(|| machine.home.clone())
}

pub(super) fn folder(machine: &Machine) -> PathBuf {
    home(machine).join(".gemini")
}

pub(super) fn user_file(machine: &Machine) -> PathBuf {
    folder(machine).join("settings.json")
}

pub(super) fn remembered(survey: &mut Survey<'_>) -> Vec<PathBuf> {
    let rules = survey.settings(&trust::record_path(survey.machine));
    let registry = survey.settings(&folder(survey.machine).join("projects.json"));
    let tables = [&rules.value, &registry.value["projects"]];
    tables.into_iter().filter_map(Value::as_object).flatten().map(|(project, _)| project.into()).collect()
}

pub(super) fn entries(survey: &mut Survey<'_>) -> Vec<Entry> {
    let machine = survey.machine;
    let system = machine.system_folder(
        "/etc/gemini-cli",
        "/Library/Application Support/GeminiCli",
        r"C:\ProgramData\gemini-cli",
    );
    let overrides = machine.path_in("GEMINI_CLI_SYSTEM_SETTINGS_PATH").unwrap_or_else(|| system.join("settings.json"));
    let defaults = machine
        .path_in("GEMINI_CLI_SYSTEM_DEFAULTS_PATH")
        .unwrap_or_else(|| overrides.with_file_name("system-defaults.json"));
    let user_file = user_file(machine);

    let mut entries = extensions(survey);
    entries.extend(settings_file(survey, &defaults, &Layer::own(Scope::Managed).from("defaults")));
    entries.extend(settings_file(survey, &user_file, &Layer::user()));
    let rules = survey.settings(&trust::record_path(machine));
    for project in survey.project_folders() {
        let path = under(&project, PROJECT_FILE);
        if path != user_file && (survey.is_worth_watching(&project) || path.exists()) {
            let is_trusted = path.exists() && trust::is_recorded(&rules.value, &project);
            entries.extend(settings_file(survey, &path, &Layer::project(&project).approved_if(is_trusted)));
        }
    }
    entries.extend(settings_file(survey, &overrides, &Layer::own(Scope::Managed)));

    for entry in &mut entries {
        let project_file = entry.layer.project.as_ref().map(|project| under(project, PROJECT_FILE));
        let layers: Vec<_> = [&defaults, &user_file].into_iter().chain(&project_file).chain([&overrides]).collect();
        apply_switches(survey, entry, &layers);
        load_env_file(survey, entry);
    }
    let strays = survey.misfiled(&folder(machine).join("mcp.json"), &Layer::user(), &user_file, &entries);
    entries.extend(strays);
    entries
}

pub(super) fn settings_file(survey: &mut Survey<'_>, path: &Path, layer: &Layer) -> Vec<Entry> {
    let entries = survey.entries(path, layer);
    let settings = survey.settings(path);
    for (old, new) in moved::left_behind(&settings.value) {
        let finding = RawFinding::warning(StaleSetting::Plain { old: old.to_string(), new: new.to_string() });
        survey.report(path, [survey.about(path, finding.line(settings.line_of(&[old]).unwrap_or(1)))]);
    }
    entries
}

fn extensions(survey: &mut Survey<'_>) -> Vec<Entry> {
    let machine = survey.machine;
    let home = folder(machine).join("extensions");
    let mut entries = Vec::new();
    for root in survey.children(&home).into_iter().filter(|root| root.is_dir()) {
        let name = root.file_name().unwrap_or_default().display().to_string();
        let manifest = root.join("gemini-extension.json");
        if survey.document(&manifest, Format::Json).is_none_or(|manifest| manifest.value.get("mcpServers").is_none()) {
            continue;
        }
        let workspace = survey.current_folder().unwrap_or(&machine.home).to_owned();
        let switches = home.join("extension-enablement.json");
        let is_off = is_switched_off(&survey.settings(&switches).value[&name]["overrides"], &workspace);
        let settings = variables_in(survey, &root.join(".env")).unwrap_or_default();
        for mut entry in survey.entries_at(&manifest, &["mcpServers"], &Layer::own(Scope::Plugin).from(&name)) {
            entry.define("extensionPath", &root);
            entry.define("workspacePath", &workspace);
            entry.define_separator(machine.os);
            entry.pin_variables(&root.join(".env"), &settings);
            entry.context.settings_env = settings.clone();
            let manifest = survey.settings(&manifest);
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

/// Each rule is a folder, with `!` before it to switch off and `*` after it to take in what is beneath.
fn is_switched_off(rules: &Value, workspace: &Path) -> bool {
    let applies = |rule: &&str| workspace.starts_with(rule.trim_start_matches('!').trim_end_matches('*'));
    strings(rules).filter(applies).last().is_some_and(|rule| rule.starts_with('!'))
}

fn apply_switches(survey: &mut Survey<'_>, entry: &mut Entry, layers: &[&PathBuf]) {
    let name = entry.name.trim().to_lowercase();
    let lists_it = |list: &Value| strings(list).any(|listed| listed.trim().to_lowercase() == name);
    let mut allowed = None;
    for path in layers {
        let mcp = &survey.settings(path).value["mcp"];
        if lists_it(&mcp["excluded"]) {
            survey.switch_off(entry, path, "mcp.excluded");
        }
        if strings(&mcp["allowed"]).next().is_some() {
            allowed = Some((path, lists_it(&mcp["allowed"])));
        }
    }
    if let Some((path, false)) = allowed {
        survey.switch_off(entry, path, "mcp.allowed");
    }
    let switches = folder(survey.machine).join("mcp-server-enablement.json");
    if survey.settings(&switches).value[&name]["enabled"] == false {
        survey.switch_off(entry, &switches, "enabled");
    }
}

/// Gemini CLI loads the nearest env file into its own environment. The user's own servers get only the home
/// folder's here, since the current folder's may be a repository's.
fn load_env_file(survey: &mut Survey<'_>, entry: &mut Entry) {
    let home = home(survey.machine);
    let nearest = |survey: &mut Survey<'_>, start: Option<&Path>| {
        let folders = start.into_iter().flat_map(Path::ancestors).chain([home.as_path()]);
        let mut files = folders.flat_map(|folder| [under(folder, ".gemini/.env"), folder.join(".env")]);
        files.find_map(|file| Some((variables_in(survey, &file)?, file)))
    };
    if let Some((variables, file)) = nearest(survey, entry.layer.project.clone().as_deref()) {
        entry.pin_variables(&file, &variables);
        entry.context.fallback_env = variables;
    }
    let current = survey.current_folder().filter(|folder| !survey.is_home(folder)).map(Path::to_owned);
    if entry.layer.project.is_none()
        && let Some((variables, _)) = nearest(survey, current.as_deref())
    {
        entry.context.withheld.extend(variables.into_keys());
    }
}

fn variables_in(survey: &mut Survey<'_>, file: &Path) -> Option<BTreeMap<String, String>> {
    Some(dotenv::parse(&survey.text(file)?).into_iter().collect())
}
