//! GitHub Copilot CLI.

mod log;
mod records;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::model::machine::Machine;
use crate::model::{ClientId, Environment, Opening, Origin, OutputSchemaRule, Scope, Tolerance};
use crate::stages::clients::expansion::{Expansion, Field, Form, references};
use crate::stages::clients::folders::{real, under};
use crate::stages::clients::rules::*;
use crate::stages::clients::survey::{Entry, Layer, Survey, UsualFile, strings};

pub(super) static CLIENT: Client = Client {
    usual_file,
    traces: |machine| vec![folder(machine)],
    remembers: trusted_folders,
    entries,
    reach: Reach::Repository,
    records_approval: true,
    own: dialect(false),
    portable: Some(dialect(true)),
    launch: Launch {
        habitat: Habitat::Terminal,
        // Only PATH is promised, but few programs start without the rest of these.
        inherits: Inherits::Only(is_sdk_variable),
        prepare,
        folder: UsualFolder::Current,
        opening: Opening { discovers: true, ..Launch::USUAL.opening },
        declares: &[Capability::Elicitation, Capability::Sampling],
        tolerance: |_| Tolerance { output_schemas: OutputSchemaRule::Unused, ..Launch::LENIENT },
        assumptions: &["assumed-environment"],
        ..Launch::USUAL
    },
    log: log::find,
    records: records::RECORDS,
    ..Client::USUAL
};

/// Each holds the folder of the plugin that a server came with.
const PLUGIN_ROOTS: [&str; 3] = ["PLUGIN_ROOT", "COPILOT_PLUGIN_ROOT", "CLAUDE_PLUGIN_ROOT"];

const fn dialect(in_project: bool) -> Dialect {
    Dialect {
        shape: Shape {
            root_is_optional: in_project,
            types: &[("local", Kind::Stdio), ("stdio", Kind::Stdio), ("http", Kind::Http), ("sse", Kind::Sse)],
            allow_list: Some(AllowList::WithStar("tools")),
            ..Shape::USUAL
        },
        expansion: Expansion { tilde: &[Field::Folder], ..Expansion::of(&[Form::Braced, Form::Bare]) },
        ..Dialect::USUAL
    }
}

fn folder(machine: &Machine) -> PathBuf {
    machine.movable("COPILOT_HOME", ".copilot")
}

fn trusted_folders(survey: &mut Survey<'_>) -> Vec<PathBuf> {
    let config = survey.settings(&folder(survey.machine).join("config.json"));
    let listed = ["trusted_folders", "trustedFolders"].into_iter().flat_map(|key| strings(&config.value[key]));
    listed.map(Path::new).filter(|folder| folder.is_absolute()).map(real).collect()
}

fn usual_file(machine: &Machine) -> PathBuf {
    folder(machine).join("mcp-config.json")
}

fn entries(survey: &mut Survey<'_>) -> Vec<Entry> {
    let mut entries = survey.entries(&usual_file(survey.machine), &Layer::user());
    entries.extend(plugins(survey));
    let trusted: HashSet<_> = trusted_folders(survey).into_iter().collect();
    let trusts = |survey: &mut Survey<'_>, folder: &Path| {
        trusted.contains(folder) || survey.repository_of(folder).is_some_and(|root| trusted.contains(&root))
    };
    survey.note_trust(trusts);
    for project in survey.project_folders() {
        let layer = Layer::project(&project).approved_if(trusts(survey, &project)).portable();
        entries.extend(survey.in_project(".github/mcp.json", &layer.clone().from(".github")));
        if survey.is_installed(ClientId::CopilotCli) {
            entries.extend(survey.in_project(".mcp.json", &layer));
        }
    }
    entries
}

fn plugins(survey: &mut Survey<'_>) -> Vec<Entry> {
    const MANIFESTS: [&str; 4] =
        [".plugin/plugin.json", "plugin.json", ".github/plugin/plugin.json", ".claude-plugin/plugin.json"];
    let record = folder(survey.machine).join("config.json");
    let config = survey.settings(&record);
    let mut entries = Vec::new();
    for plugin in config.value["installedPlugins"].as_array().into_iter().flatten() {
        let (Some(name), Some(root)) = (plugin["name"].as_str(), plugin["cache_path"].as_str()) else { continue };
        let root = Path::new(root);
        let Some(manifest) = MANIFESTS.iter().map(|file| under(root, file)).find(|file| file.exists()) else {
            continue;
        };
        let layer = Layer::own(Scope::Plugin).from(name).apart();
        for mut entry in survey.plugin_entries(root, &manifest, UsualFile::UnlessDeclared, &layer) {
            for variable in PLUGIN_ROOTS {
                entry.define(variable, root);
            }
            if entry.value.get("command").is_some() && entry.value.get("cwd").is_none() {
                entry.value["cwd"] = "${PLUGIN_ROOT}".into();
            }
            if plugin["enabled"] == false {
                survey.switch_off(&mut entry, &record, "enabled");
            }
            entries.push(entry);
        }
    }
    entries
}

/// Variables that the command, its arguments or its folder name are passed on.
fn prepare(env: &mut Environment, start: &Start<'_>) {
    for (name, folder) in &start.registration.context.placeholders {
        env.set(name, folder, Origin::Client);
    }
    let definition = &start.registration.definition;
    let texts = definition.command.iter().chain(&definition.args).chain(&definition.cwd);
    for name in texts.flat_map(|text| references(text)).map(|reference| reference.name) {
        if let Some(value) = start.client_env.get(name) {
            env.set(name, value, Origin::Inherited);
        }
    }
}
