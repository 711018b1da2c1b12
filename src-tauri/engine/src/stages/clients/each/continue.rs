//! Continue.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::model::machine::Machine;
use crate::model::{Environment, Format, Os};
use crate::stages::clients::expansion::{Expansion, Form, references};
use crate::stages::clients::folders::under;
use crate::stages::clients::rules::*;
use crate::stages::clients::survey::{Entry, Layer, Survey};
use crate::stages::config::dotenv;

pub(super) static CLIENT: Client = Client {
    usual_file,
    traces: |machine| vec![folder(machine)],
    entries,
    file,
    clash: Clash::Coexists,
    own: Dialect {
        format: Format::Yaml,
        accepts: Accepts::LENIENT,
        shape: Shape {
            is_list: true,
            types: &[
                ("stdio", Kind::Stdio),
                ("streamable-http", Kind::Http),
                ("sse", Kind::Sse),
                ("hub-block", Kind::BuiltIn),
            ],
            normalise,
            ..Shape::USUAL
        },
        expansion: Expansion::of(&[Form::Template]),
    },
    portable: Some(Dialect {
        accepts: Accepts { comments: Stance::Accepted, ..Accepts::UNKNOWN },
        expansion: Expansion::of(&[Form::Template, Form::Braced]),
        ..Dialect::USUAL
    }),
    launch: Launch {
        inherits: Inherits::Only(|os, name, value| {
            is_sdk_variable(os, name, value) || ["HOME", "USER", "USERPROFILE", "LOGNAME", "USERNAME"].contains(&name)
        }),
        configure,
        falls_back_to_sse: |registration| registration.entry.get("type").is_none(),
        limit_ms: Some(20_000),
        limit_is_assumed: false,
        limit_settings: &[LimitSetting::in_entry("connectionTimeout", Unit::Milliseconds)],
        assumptions: &["assumed-folder"],
        longer_path: LongerPath::Impossible,
        ..Launch::USUAL
    },
    ..Client::USUAL
};

fn folder(machine: &Machine) -> PathBuf {
    machine.movable("CONTINUE_GLOBAL_DIR", ".continue")
}

fn usual_file(machine: &Machine) -> PathBuf {
    folder(machine).join("config.yaml")
}

fn entries(survey: &mut Survey<'_>) -> Vec<Entry> {
    let home = folder(survey.machine);
    let mut entries = survey.entries(&usual_file(survey.machine), &Layer::user());
    entries.extend(blocks(survey, &home.join("mcpServers"), &Layer::user()));
    for project in survey.project_folders() {
        let folder = under(&project, ".continue/mcpServers");
        if survey.is_worth_watching(&project) || folder.exists() {
            entries.extend(blocks(survey, &folder, &Layer::project(&project)));
        }
    }
    for entry in &mut entries {
        load_secrets(survey, entry, &home);
    }
    entries
}

fn blocks(survey: &mut Survey<'_>, folder: &Path, layer: &Layer) -> Vec<Entry> {
    let mut entries = Vec::new();
    for path in survey.children(folder) {
        if path.extension().is_some_and(|extension| ["yaml", "yml", "json"].iter().any(|known| extension == *known)) {
            let name = path.file_name().unwrap_or_default().display().to_string();
            entries.extend(file(survey, &path, &layer.clone().from(name)));
        }
    }
    entries
}

fn file(survey: &mut Survey<'_>, path: &Path, layer: &Layer) -> Vec<Entry> {
    let portable = path.extension().is_some_and(|extension| extension == "json");
    survey.entries(path, &Layer { portable, ..layer.clone() })
}

/// `${{ secrets.NAME }}` is looked up in env files, the project's before the user's.
fn load_secrets(survey: &mut Survey<'_>, entry: &mut Entry, home: &Path) {
    let written = entry.value.to_string();
    let names: Vec<_> =
        references(&written).filter(|found| found.form == Form::Template).map(|found| found.name).collect();
    let in_project =
        entry.layer.project.iter().flat_map(|project| [under(project, ".continue/.env"), project.join(".env")]);
    let files: Vec<_> = [home.join(".env")].into_iter().chain(in_project).filter(|_| !names.is_empty()).collect();
    for file in files {
        let mut secrets = BTreeMap::from_iter(dotenv::parse(&survey.text(&file).unwrap_or_default()));
        secrets.retain(|name, _| names.contains(&name.as_str()));
        entry.pin_variables(&file, &secrets);
        entry.context.fallback_env.extend(secrets);
    }
}

/// Gathers the headers in one place, and marks an entry that only names a block on Continue's hub.
fn normalise(entry: &mut Value) {
    let Some(members) = entry.as_object_mut() else { return };
    let listed = members.get("requestOptions").and_then(|options| options["headers"].as_object());
    let mut headers = listed.cloned().unwrap_or_default();
    if let Some(key) = members.get("apiKey").and_then(Value::as_str) {
        headers.entry("Authorization").or_insert(format!("Bearer {key}").into());
    }
    members.insert("headers".to_owned(), headers.into());
    if members.contains_key("uses") {
        members.insert("type".to_owned(), "hub-block".into());
    }
}

/// Outside Windows the login shell's PATH overwrites the entry's.
fn configure(name: &str, value: String, inherited: &Environment) -> Option<String> {
    (name != "PATH" || inherited.os() == Os::Windows).then_some(value)
}
