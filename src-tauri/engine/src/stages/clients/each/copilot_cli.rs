//! GitHub Copilot CLI.

use std::path::{Path, PathBuf};

use crate::model::machine::Machine;
use crate::model::{ClientId, Environment, InvalidToolRule, Origin};
use crate::stages::clients::expansion::{Expansion, Field, Form, references};
use crate::stages::clients::folders::real;
use crate::stages::clients::rules::*;
use crate::stages::clients::survey::{Entry, Layer, Survey, strings};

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
        tolerance: |_| Launch::drops(InvalidToolRule::DropsTool),
        assumptions: &["assumed-environment"],
        ..Launch::USUAL
    },
    ..Client::USUAL
};

const fn dialect(in_project: bool) -> Dialect {
    Dialect {
        shape: Shape {
            root_is_optional: in_project,
            types: &[("local", Kind::Stdio), ("stdio", Kind::Stdio), ("http", Kind::Http), ("sse", Kind::Sse)],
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
    let trusted = trusted_folders(survey);
    for project in survey.project_folders() {
        let is_trusted =
            trusted.contains(&project) || survey.repository_of(&project).is_some_and(|root| trusted.contains(&root));
        let layer = Layer::project(&project).approved_if(is_trusted).portable();
        entries.extend(survey.in_project(".github/mcp.json", &layer.clone().from(".github")));
        if survey.is_installed(ClientId::CopilotCli) {
            entries.extend(survey.in_project(".mcp.json", &layer));
        }
    }
    entries
}

/// Variables that the command, its arguments or its folder name are passed on.
fn prepare(env: &mut Environment, start: &Start<'_>) {
    let definition = &start.registration.definition;
    let texts = definition.command.iter().chain(&definition.args).chain(&definition.cwd);
    for name in texts.flat_map(|text| references(text)).map(|reference| reference.name) {
        if let Some(value) = start.client_env.get(name) {
            env.set(name, value, Origin::Inherited);
        }
    }
}
