//! opencode, and what its forks share with it.

mod log;
mod records;

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::model::machine::Machine;
use crate::model::names::model_name;
use crate::model::{Environment, LimitCovers, Origin, OutputSchemaRule, Scope, Tolerance};
use crate::stages::clients::expansion::{Expansion, Form};
use crate::stages::clients::rules::*;
use crate::stages::clients::survey::{Entry, Layer, Survey};

pub(super) static CLIENT: Client = Client {
    usual_file: |machine| folder(machine).join("opencode.json"),
    traces: |machine| vec![folder(machine)],
    entries: |survey| FAMILY.entries(survey),
    file,
    reach: Reach::Repository,
    clash: Clash::Merges,
    own: DIALECT,
    launch: LAUNCH,
    log: log::find,
    records: records::RECORDS,
    ..Client::USUAL
};

pub(super) const DIALECT: Dialect = Dialect {
    accepts: Accepts { wide_spaces: Stance::Refused, ..Accepts::LENIENT },
    shape: Shape {
        root: "mcp",
        args: None,
        env: "environment",
        numbers: &["timeout"],
        ignored: &["env", "args"],
        types: &[("local", Kind::Stdio), ("remote", Kind::Http)],
        typing: Typing::Required,
        switches: &[Switch("enabled", false), Switch("disabled", true)],
        scalar_args: Stance::Refused,
        scalar_env: Stance::Refused,
        invalid_entry: Voids::File,
        normalise,
        ..Shape::USUAL
    },
    expansion: Expansion { unset_is_empty: true, ..Expansion::of(&[Form::PlainEnv, Form::PlainFile]) },
    ..Dialect::USUAL
};

pub(super) const LAUNCH: Launch = Launch {
    habitat: Habitat::Terminal,
    prepare,
    folder: UsualFolder::Current,
    limit_ms: Some(30_000),
    limit_is_assumed: false,
    limit_settings: &[LimitSetting::in_entry("timeout", Unit::Milliseconds)],
    opening: Launch::VERIFIED_OPENING,
    limit_covers: LimitCovers::EachRequest,
    declares: &[Capability::Roots],
    tolerance: |_| Tolerance {
        output_schemas: OutputSchemaRule::Forgiving,
        needs_declaration: true,
        ..Tolerance::TYPESCRIPT_SDK
    },
    assumptions: &[],
    longer_path: LongerPath::After("{env:PATH}"),
    ..Launch::USUAL
};

const NAMES: &[&str] = &["opencode.json", "opencode.jsonc"];
const FAMILY: Family = Family {
    name: "opencode",
    variable: "OPENCODE_CONFIG",
    user_files: NAMES,
    project_files: NAMES,
    project_folders: &[".opencode"],
};

fn folder(machine: &Machine) -> PathBuf {
    FAMILY.folder(machine)
}

/// The names in which a fork differs from opencode.
pub(super) struct Family {
    /// Of its folders.
    pub name: &'static str,
    /// Names one more file. With `_DIR` after it, a folder; with `_CONTENT`, the JSON itself.
    pub variable: &'static str,
    pub user_files: &'static [&'static str],
    pub project_files: &'static [&'static str],
    /// Those in a project that may hold the same files again.
    pub project_folders: &'static [&'static str],
}

impl Family {
    pub fn folder(&self, machine: &Machine) -> PathBuf {
        machine.in_xdg_config(self.name)
    }

    pub fn entries(&self, survey: &mut Survey<'_>) -> Vec<Entry> {
        let files = self.files(survey);
        let mut entries: Vec<_> = files.iter().flat_map(|(path, layer)| file(survey, path, layer)).collect();
        for (path, layer) in &files {
            let settings = survey.settings(path);
            let rules = tool_rules(&settings.value);
            for entry in entries.iter_mut().filter(|_| !rules.is_empty()) {
                let here = entry.layer.project.as_deref().or(survey.current_folder());
                if layer.project.as_ref().is_none_or(|project| here.is_some_and(|here| here.starts_with(project))) {
                    let prefix = format!("{}_", model_name(&entry.name));
                    rules.iter().for_each(|(pattern, blocks)| entry.add_tool_rule(&prefix, pattern, *blocks));
                }
            }
        }
        entries
    }

    /// Every file that it merges, the weakest first.
    fn files(&self, survey: &mut Survey<'_>) -> Vec<(PathBuf, Layer)> {
        let (machine, Self { name, variable, .. }) = (survey.machine, self);
        let user = |path: PathBuf| (path, Layer::user());
        let inside = |folder: PathBuf| self.user_files.iter().map(move |file| folder.join(file));
        let mut files = vec![user(self.folder(machine).join("config.json"))];
        files.extend(inside(self.folder(machine)).map(user));
        files.extend(machine.path_in(variable).map(|path| user(machine.cwd.join(path))));
        for project in survey.project_folders() {
            files.extend(self.files_in(survey, &project).into_iter().map(|path| (path, Layer::project(&project))));
        }
        let in_home = self.project_folders.iter().map(|folder| machine.in_home(folder));
        for folder in in_home.chain(machine.path_in(&format!("{variable}_DIR"))) {
            files.extend(inside(machine.cwd.join(folder)).map(user));
        }
        if let Some(content) = machine.env.get(&format!("{variable}_CONTENT")) {
            let label = PathBuf::from(format!("${variable}_CONTENT"));
            survey.stand_in(&label, content);
            files.push(user(label));
        }
        let (linux, macos) = (format!("/etc/{name}"), format!("/Library/Application Support/{name}"));
        let system = machine.system_folder(&linux, &macos, &format!(r"C:\ProgramData\{name}"));
        files.extend(inside(system).map(|path| (path, Layer::own(Scope::Managed))));
        files
    }

    /// A project's files that exist, and those that are likely enough to be watched for.
    fn files_in(&self, survey: &Survey<'_>, project: &Path) -> Vec<PathBuf> {
        let hidden: Vec<_> = self.project_folders.iter().map(|folder| project.join(folder)).collect();
        let is_likely = survey.is_named(project) || hidden.iter().any(|folder| folder.is_dir());
        let usual = project.join(self.project_files[0]);
        let folders = [project].into_iter().chain(hidden.iter().map(PathBuf::as_path));
        let files = folders.flat_map(|folder| self.project_files.iter().map(|file| folder.join(file)));
        files
            .filter(|path| ((is_likely || *path == usual) && survey.is_worth_watching(project)) || path.exists())
            .collect()
    }
}

/// Each pattern under `tools` and `permission`, and whether it blocks. What some agent may use is not blocked.
fn tool_rules(settings: &Value) -> Vec<(&str, bool)> {
    fn written_in(holder: &Value) -> impl Iterator<Item = (&str, bool)> {
        let rules = ["tools", "permission"].into_iter().filter_map(|key| holder[key].as_object()).flatten();
        rules.map(|(pattern, choice)| (pattern.as_str(), *choice == false || choice == "deny"))
    }
    let agents = settings["agent"].as_object().into_iter().flat_map(|agents| agents.values());
    written_in(settings).chain(agents.flat_map(written_in).filter(|(_, blocks)| !blocks)).collect()
}

/// The newer form keeps the entries one level down, under `mcp.servers`, with `mcp.timeout` beside them.
pub(super) fn file(survey: &mut Survey<'_>, path: &Path, layer: &Layer) -> Vec<Entry> {
    let mut entries = survey.entries(path, layer);
    let is_group = |entry: &Entry, name| entry.name == name && !entry.value["type"].is_string();
    entries.retain(|entry| !is_group(entry, "timeout"));
    if entries.extract_if(.., |entry| is_group(entry, "servers")).count() > 0 {
        entries.extend(survey.entries_at(path, &["mcp", "servers"], layer));
    }
    entries
}

/// The newer form splits `timeout` by phase.
fn normalise(entry: &mut Value) {
    if let Some(members) = entry.as_object_mut().filter(|members| members.get("timeout").is_some_and(Value::is_object))
        && let Some(startup) = members.shift_remove("timeout").and_then(|phases| phases.get("startup").cloned())
    {
        members.insert("timeout".to_owned(), startup);
    }
}

fn prepare(env: &mut Environment, _: &Start<'_>) {
    env.set("AGENT", "1", Origin::Client);
    env.set("OPENCODE", "1", Origin::Client);
}
