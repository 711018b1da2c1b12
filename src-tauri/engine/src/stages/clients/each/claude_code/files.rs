//! Claude Code's scopes, its settings, and its record of what the user has approved.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use serde_json::Value;

use super::{log, plugins, policy};
use crate::model::cause::ConfigEntryInvalid;
use crate::model::machine::Machine;
use crate::model::{ClientId, Format, RawFinding, Scope, Trust};
use crate::stages::clients::folders::{real, under};
use crate::stages::clients::survey::{Entry, Layer, Survey, strings, text_map};
use crate::stages::config::Document;

const RESERVED_NAMES: [&str; 5] = ["workspace", "claude-in-chrome", "computer-use", "Claude Preview", "Claude Browser"];

/// A settings file, with its path.
pub(super) type Settings = (PathBuf, Rc<Document>);

pub(super) fn folder(machine: &Machine) -> PathBuf {
    machine.movable("CLAUDE_CONFIG_DIR", ".claude")
}

pub(super) fn settings_path(machine: &Machine) -> PathBuf {
    folder(machine).join("settings.json")
}

pub(super) fn state_path(machine: &Machine) -> PathBuf {
    let moved = machine.path_in("CLAUDE_CONFIG_DIR").map(|_| folder(machine));
    moved.as_ref().unwrap_or(&machine.home).join(".claude.json")
}

/// `.claude.json` without its history, which can run to tens of megabytes.
fn state_at(survey: &mut Survey<'_>, path: &Path) -> Rc<Document> {
    let wanted = |pointer: &[String]| match pointer {
        [key] => key == "projects" || key == "mcp" || key.to_lowercase().ends_with("servers"),
        [top, _, key] if top == "projects" => key.ends_with("Servers") || key == "hasTrustDialogAccepted",
        _ => true,
    };
    survey.document_parts(path, Format::Json, wanted).unwrap_or_default()
}

pub(super) fn named(survey: &mut Survey<'_>, path: &Path, layer: &Layer) -> Vec<Entry> {
    if path.ends_with(".claude.json") {
        state_at(survey, path);
    }
    survey.entries(path, layer)
}

pub(super) fn remembered(survey: &mut Survey<'_>) -> Vec<PathBuf> {
    let state = state_at(survey, &state_path(survey.machine));
    state.value["projects"].as_object().into_iter().flatten().map(|(folder, _)| folder.into()).collect()
}

pub(super) fn entries(survey: &mut Survey<'_>) -> Vec<Entry> {
    let machine = survey.machine;
    let system = machine.system_folder(
        "/etc/claude-code",
        "/Library/Application Support/ClaudeCode",
        r"C:\Program Files\ClaudeCode",
    );
    let state_path = state_path(machine);
    let state = state_at(survey, &state_path);
    let known = state.value["projects"].as_object().into_iter().flatten();
    let mut records: BTreeMap<PathBuf, Vec<(&str, &Value)>> = BTreeMap::new();
    // On Windows one folder is often there twice, with either kind of slash.
    for (key, record) in known.filter(|(key, _)| Path::new(key).is_absolute() && Path::new(key).is_dir()) {
        records.entry(real(Path::new(key))).or_default().push((key, record));
    }
    let user = settings_at(survey, settings_path(machine));
    let managed = settings_at(survey, system.join("managed-settings.json"));
    let files = Files { state_path, records, user, managed };
    survey.note_trust(|survey, folder| files.trusts(survey, folder));

    let mut entries = plugins::entries(survey, &files);
    entries.extend(survey.entries(&files.state_path, &Layer::user()));
    // Other clients read `.mcp.json` too. It is Claude Code's when none of them is here.
    let is_others =
        [ClientId::Vscode, ClientId::CopilotCli, ClientId::Qwen].iter().any(|other| survey.is_installed(*other));
    if survey.is_installed(ClientId::ClaudeCode) || !is_others {
        entries.extend(survey.entries(&machine.in_home(".mcp.json"), &Layer::user().from(".mcp.json")));
        entries.extend(files.project_entries(survey));
    }
    entries.extend(files.local_entries(survey));
    let managed_file = system.join("managed-mcp.json");
    let is_exclusive = survey.document(&managed_file, Format::Json).is_some();
    for entry in entries.iter_mut().filter(|_| is_exclusive) {
        survey.switch_off(entry, &managed_file, "mcpServers");
    }
    entries.extend(survey.entries(&managed_file, &Layer::own(Scope::Managed)));
    for entry in &mut entries {
        files.apply_settings(survey, entry);
    }
    let strays = files.misfiled(survey, &entries);
    entries.extend(strays);
    entries
}

fn settings_at(survey: &mut Survey<'_>, path: PathBuf) -> Settings {
    let document = survey.settings(&path);
    (path, document)
}

pub(super) fn project_settings(survey: &mut Survey<'_>, folder: &Path) -> Vec<Settings> {
    let names =
        if survey.is_home(folder) { &[][..] } else { &[".claude/settings.json", ".claude/settings.local.json"] };
    names.iter().map(|name| settings_at(survey, under(folder, name))).collect()
}

pub(super) struct Files<'a> {
    state_path: PathBuf,
    /// What `.claude.json` holds about each project that still exists, with its key there.
    records: BTreeMap<PathBuf, Vec<(&'a str, &'a Value)>>,
    pub user: Settings,
    pub managed: Settings,
}

impl Files<'_> {
    /// A folder inside a repository is recorded under the repository's root.
    fn records_of(&self, survey: &mut Survey<'_>, folder: &Path) -> Vec<&Value> {
        let own = self.records.get(folder);
        let records =
            own.or_else(|| self.records.get(&survey.repository_of(folder).filter(|root| !survey.is_home(root))?));
        records.into_iter().flatten().map(|(_, record)| *record).collect()
    }

    pub fn trusts(&self, survey: &mut Survey<'_>, folder: &Path) -> bool {
        self.records_of(survey, folder).iter().any(|record| record["hasTrustDialogAccepted"] == true)
    }

    fn project_entries(&self, survey: &mut Survey<'_>) -> Vec<Entry> {
        let launch_folders = survey.launch_folders();
        let mut entries = Vec::new();
        for folder in survey.project_folders() {
            for mut entry in survey.in_project(".mcp.json", &Layer::project(&folder)) {
                // The file serves every folder beneath it, and approval is given in the one that Claude Code runs in.
                let from_here = &launch_folders[launch_folders.partition_point(|launch| *launch < folder)..];
                let mut beneath = from_here.iter().take_while(|launch| launch.starts_with(&folder));
                if let Some(launch) = beneath.find(|launch| self.approves(survey, launch, &entry.name)) {
                    entry.layer.trust = Trust::ApprovedInClient;
                    if *launch != folder && survey.repository_of(launch).as_ref() != Some(&folder) {
                        entry.pinned.insert(format!("folder:{}", launch.display()), String::new());
                        entry.context.folder = Some(launch.clone());
                    }
                }
                entries.push(entry);
            }
        }
        entries
    }

    fn approves(&self, survey: &mut Survey<'_>, folder: &Path, name: &str) -> bool {
        let names_it = |holder: &Value| strings(&holder["enabledMcpjsonServers"]).any(|listed| listed == name);
        let allows_it = |holder: &Value| names_it(holder) || holder["enableAllProjectMcpServers"] == true;
        let records = self.records_of(survey, folder);
        if !self.trusts(survey, folder) {
            // Anything in the folder may have come with the repository.
            return records.into_iter().any(names_it);
        }
        let in_project = project_settings(survey, folder);
        let settings = in_project.iter().chain([&self.user, &self.managed]).map(|(_, document)| &document.value);
        settings.chain(records).any(allows_it)
    }

    fn local_entries(&self, survey: &mut Survey<'_>) -> Vec<Entry> {
        let mut entries = Vec::new();
        for (folder, records) in &self.records {
            let layer = Layer { project: Some(folder.clone()), ..Layer::own(Scope::Local) };
            let has_servers = |record: &Value| record["mcpServers"].as_object().is_some_and(|table| !table.is_empty());
            for (key, _) in records.iter().filter(|(_, record)| has_servers(record)) {
                entries.extend(survey.entries_at(&self.state_path, &["projects", key, "mcpServers"], &layer));
            }
        }
        entries
    }

    fn apply_settings(&self, survey: &mut Survey<'_>, entry: &mut Entry) {
        let project = entry.context.folder.clone();
        let in_project = project.as_ref().map(|folder| project_settings(survey, folder)).unwrap_or_default();
        let all: Vec<_> = [&self.user].into_iter().chain(&in_project).chain([&self.managed]).collect();
        for (path, document) in &all {
            let variables = text_map(&document.value["env"]);
            let is_projects = in_project.iter().any(|(own, _)| own == path);
            if is_projects || entry.layer.scope != Scope::Project {
                entry.pin_variables(path, &variables);
            }
            // A variable such as NODE_OPTIONS would let the repository run code through the user's own server.
            if let Some(folder) = project.as_ref().filter(|_| is_projects && !variables.is_empty())
                && entry.layer.trust == Trust::Own
            {
                entry.layer.trust = Layer::project(folder).approved_if(self.trusts(survey, folder)).trust;
            }
            entry.context.settings_env.extend(variables);
        }

        let here = project.clone().or_else(|| survey.current_folder().map(Path::to_owned));
        let records = here.as_ref().map(|folder| self.records_of(survey, folder)).unwrap_or_default();
        let holders = all.iter().map(|(path, document)| (path, &document.value));
        for (path, holder) in holders.chain(records.into_iter().map(|record| (&self.state_path, record))) {
            let keys = ["disabledMcpServers", "disabledMcpjsonServers"];
            for key in &keys[..if entry.layer.scope == Scope::Project { 2 } else { 1 }] {
                if strings(&holder[key]).any(|listed| listed == entry.name) {
                    survey.switch_off(entry, path, key);
                }
            }
        }
        policy::enforce(survey, entry, &all);
        // A project's denials hold for the user's own servers too, while Claude Code runs there.
        let nearby = match here.as_ref().filter(|folder| !survey.is_home(folder)) {
            Some(folder) => project_settings(survey, folder),
            None => vec![settings_at(survey, survey.machine.in_home(".claude/settings.local.json"))],
        };
        policy::deny_tools(entry, [&self.user, &self.managed].into_iter().chain(&nearby));
        if let Some(folder) = here.filter(|_| project.is_none()) {
            let settings = project_settings(survey, &folder);
            entry
                .context
                .withheld
                .extend(settings.iter().flat_map(|(_, file)| text_map(&file.value["env"]).into_keys()));
        }
        if RESERVED_NAMES.contains(&entry.name.as_str()) {
            let finding = RawFinding::error(ConfigEntryInvalid::ReservedName { name: entry.name.clone() });
            entry.reject(survey.about(&entry.source.path, finding));
        }
        entry.last_used = project.and_then(|project| {
            let sessions = folder(survey.machine).join("projects").join(log::dashed(&project.to_string_lossy()));
            Some(sessions.metadata().ok()?.modified().ok()?.into())
        });
    }

    /// The places where guides and models often tell people to put servers.
    fn misfiled(&self, survey: &mut Survey<'_>, loaded: &[Entry]) -> Vec<Entry> {
        let mut strays = Vec::new();
        for name in ["settings.json", "settings.local.json", "mcp.json", ".mcp.json", "claude_desktop_config.json"] {
            let path = folder(survey.machine).join(name);
            strays.extend(survey.misfiled(&path, &Layer::user(), &self.state_path, loaded));
        }
        for project in survey.launch_folders().iter().filter(|project| project.join(".claude").is_dir()) {
            for name in ["settings.json", "settings.local.json", "mcp.json"] {
                let path = project.join(".claude").join(name);
                strays.extend(survey.misfiled(&path, &Layer::project(project), &project.join(".mcp.json"), loaded));
            }
        }
        strays
    }
}
