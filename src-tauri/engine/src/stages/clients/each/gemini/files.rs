//! Gemini CLI's layers of settings and its env files, which its forks keep under other names.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::{extensions, moved, trust};
use crate::model::cause::StaleSetting;
use crate::model::machine::Machine;
use crate::model::{RawFinding, Scope};
use crate::stages::clients::survey::{Entry, Layer, Survey, strings};
use crate::stages::config::dotenv;

/// What a fork of Gemini CLI has changed about its files.
pub(crate) struct Family {
    /// As in `.gemini` and `gemini-extension.json`.
    pub name: &'static str,
    pub home: fn(&Machine) -> PathBuf,
    pub folder: fn(&Machine) -> PathBuf,
    /// The machine-wide folder on Linux, macOS and Windows.
    pub system: [&'static str; 3],
    /// With `_SETTINGS_PATH` or `_DEFAULTS_PATH` after it, this moves a machine-wide file.
    pub variable: &'static str,
    pub settings_file: fn(&mut Survey<'_>, &Path, &Layer) -> Vec<Entry>,
    /// Whether the user has approved this project in the client.
    pub trusts: fn(&mut Survey<'_>, &Path) -> bool,
    /// Whether an item of `mcp.allowed` or `mcp.excluded` means this server. Both come in lower case.
    pub names_server: fn(listed: &str, server: &str) -> bool,
    /// Applies what one settings file says about tools.
    pub block_tools: fn(&mut Entry, settings: &Value),
}

pub(super) const GEMINI: Family = Family {
    name: "gemini",
    home,
    folder,
    system: ["/etc/gemini-cli", "/Library/Application Support/GeminiCli", r"C:\ProgramData\gemini-cli"],
    variable: "GEMINI_CLI_SYSTEM",
    settings_file,
    trusts: |survey, project| trust::is_recorded(&survey.settings(&trust::record_path(survey.machine)).value, project),
    names_server: |listed, server| listed == server,
    block_tools: |entry, settings| exclude_tools(entry, &settings["tools"]["exclude"]),
};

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

impl Family {
    pub fn entries(&self, survey: &mut Survey<'_>) -> Vec<Entry> {
        let machine = survey.machine;
        let [linux, macos, windows] = self.system;
        let moved = |ending: &str| machine.path_in(&format!("{}_{ending}", self.variable));
        let overrides = moved("SETTINGS_PATH")
            .unwrap_or_else(|| machine.system_folder(linux, macos, windows).join("settings.json"));
        let defaults = moved("DEFAULTS_PATH").unwrap_or_else(|| overrides.with_file_name("system-defaults.json"));
        let user_file = (self.folder)(machine).join("settings.json");
        let project_file = |project: &Path| self.folder_in(project).join("settings.json");
        survey.note_trust(self.trusts);

        let mut entries = extensions::entries(self, survey);
        entries.extend((self.settings_file)(survey, &defaults, &Layer::own(Scope::Managed).from("defaults")));
        entries.extend((self.settings_file)(survey, &user_file, &Layer::user()));
        for project in survey.project_folders() {
            entries.extend(survey.in_portable_file(&Layer::project(&project)));
            let path = project_file(&project);
            if path != user_file && (survey.is_worth_watching(&project) || path.exists()) {
                let is_trusted = path.exists() && (self.trusts)(survey, &project);
                entries.extend((self.settings_file)(survey, &path, &Layer::project(&project).approved_if(is_trusted)));
            }
        }
        entries.extend((self.settings_file)(survey, &overrides, &Layer::own(Scope::Managed)));

        for entry in &mut entries {
            let in_project = entry.layer.project.as_deref().map(project_file);
            let layers: Vec<_> = [&defaults, &user_file].into_iter().chain(&in_project).chain([&overrides]).collect();
            apply_switches(self, survey, entry, &layers);
            let nearby = survey.current_folder().filter(|_| in_project.is_none()).map(project_file);
            for path in layers.into_iter().chain(&nearby) {
                (self.block_tools)(entry, &survey.settings(path).value);
            }
            load_env_file(self, survey, entry);
        }
        let strays = survey.misfiled(&(self.folder)(machine).join("mcp.json"), &Layer::user(), &user_file, &entries);
        entries.extend(strays);
        entries
    }

    fn folder_in(&self, project: &Path) -> PathBuf {
        project.join(format!(".{}", self.name))
    }
}

/// A list of excluded tools may name one by itself, or with its server as `mcp_SERVER_TOOL`.
pub(super) fn exclude_tools(entry: &mut Entry, excluded: &Value) {
    let prefix = format!("mcp_{}_", entry.name);
    let names = strings(excluded).map(|name| name.strip_prefix(&prefix).unwrap_or(name));
    entry.context.tool_filter.denied.extend(names.map(str::to_owned));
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

fn apply_switches(family: &Family, survey: &mut Survey<'_>, entry: &mut Entry, layers: &[&PathBuf]) {
    let name = entry.name.trim().to_lowercase();
    let lists_it =
        |list: &Value| strings(list).any(|listed| (family.names_server)(&listed.trim().to_lowercase(), &name));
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
    let switches = (family.folder)(survey.machine).join("mcp-server-enablement.json");
    if survey.settings(&switches).value[&name]["enabled"] == false {
        survey.switch_off(entry, &switches, "enabled");
    }
}

/// Gemini CLI loads the nearest env file into its own environment. The user's own servers get only the home
/// folder's here, since the current folder's may be a repository's.
fn load_env_file(family: &Family, survey: &mut Survey<'_>, entry: &mut Entry) {
    let home = (family.home)(survey.machine);
    let nearest = |survey: &mut Survey<'_>, start: Option<&Path>| {
        let folders = start.into_iter().flat_map(Path::ancestors).chain([home.as_path()]);
        let mut files = folders.flat_map(|folder| [family.folder_in(folder).join(".env"), folder.join(".env")]);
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

pub(super) fn variables_in(survey: &mut Survey<'_>, file: &Path) -> Option<BTreeMap<String, String>> {
    Some(dotenv::parse(&survey.text(file)?).into_iter().collect())
}
