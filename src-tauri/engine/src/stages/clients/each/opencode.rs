//! opencode.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::model::machine::Machine;
use crate::model::{Environment, InvalidToolRule, Origin, Scope};
use crate::stages::clients::expansion::{Expansion, Form};
use crate::stages::clients::folders::under;
use crate::stages::clients::rules::*;
use crate::stages::clients::survey::{Entry, Layer, Survey};

pub(super) static CLIENT: Client = Client {
    usual_file: |machine| folder(machine).join(NAMES[0]),
    traces: |machine| vec![folder(machine)],
    entries,
    file,
    reach: Reach::Repository,
    clash: Clash::Merges,
    own: Dialect {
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
    },
    launch: Launch {
        habitat: Habitat::Terminal,
        prepare,
        folder: UsualFolder::Current,
        limit_ms: Some(30_000),
        limit_is_assumed: false,
        limit_settings: &[LimitSetting::in_entry("timeout", Unit::Milliseconds)],
        opening: Launch::VERIFIED_OPENING,
        tolerance: |_| Launch::drops(InvalidToolRule::DropsList),
        assumptions: &[],
        longer_path: LongerPath::After("{env:PATH}"),
        ..Launch::USUAL
    },
    ..Client::USUAL
};

const NAMES: [&str; 2] = ["opencode.json", "opencode.jsonc"];

fn folder(machine: &Machine) -> PathBuf {
    machine.in_xdg_config("opencode")
}

fn entries(survey: &mut Survey<'_>) -> Vec<Entry> {
    let machine = survey.machine;
    let user = Layer::user();
    let mut entries = file(survey, &folder(machine).join("config.json"), &user);
    entries.extend(both_files(survey, &folder(machine), &user));
    if let Some(path) = machine.path_in("OPENCODE_CONFIG") {
        entries.extend(file(survey, &machine.cwd.join(path), &user));
    }
    for project in survey.project_folders() {
        for relative in ["opencode.json", "opencode.jsonc", ".opencode/opencode.json", ".opencode/opencode.jsonc"] {
            let path = under(&project, relative);
            let is_likely = relative == NAMES[0] || project.join(".opencode").is_dir() || survey.is_named(&project);
            if (is_likely && survey.is_worth_watching(&project)) || path.exists() {
                entries.extend(file(survey, &path, &Layer::project(&project)));
            }
        }
    }
    for folder in [machine.in_home(".opencode")].into_iter().chain(machine.path_in("OPENCODE_CONFIG_DIR")) {
        entries.extend(both_files(survey, &machine.cwd.join(folder), &user));
    }
    if let Some(content) = machine.env.get("OPENCODE_CONFIG_CONTENT") {
        let name = Path::new("$OPENCODE_CONFIG_CONTENT");
        survey.stand_in(name, content);
        entries.extend(file(survey, name, &user));
    }
    let system =
        machine.system_folder("/etc/opencode", "/Library/Application Support/opencode", r"C:\ProgramData\opencode");
    entries.extend(both_files(survey, &system, &Layer::own(Scope::Managed)));
    entries
}

fn both_files(survey: &mut Survey<'_>, folder: &Path, layer: &Layer) -> Vec<Entry> {
    NAMES.iter().flat_map(|name| file(survey, &folder.join(name), layer)).collect()
}

/// The newer form keeps the entries one level down, under `mcp.servers`, with `mcp.timeout` beside them.
fn file(survey: &mut Survey<'_>, path: &Path, layer: &Layer) -> Vec<Entry> {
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
