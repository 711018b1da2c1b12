//! Kilo Code, a fork of opencode. It still reads the files from its time as a fork of Roo Code.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::opencode::{self, Family};
use super::roo;
use crate::model::cause::ConfigEntryInvalid;
use crate::model::machine::Machine;
use crate::model::{RawFinding, Standing};
use crate::stages::clients::expansion::{Form, references};
use crate::stages::clients::rules::*;
use crate::stages::clients::survey::{Entry, Layer, Survey};

pub(super) static CLIENT: Client = Client {
    usual_file: |machine| FAMILY.folder(machine).join("kilo.jsonc"),
    traces: |machine| vec![FAMILY.folder(machine), older_folder(machine)],
    entries,
    file,
    reach: Reach::Repository,
    clash: Clash::Merges,
    own: opencode::DIALECT,
    portable: Some(Dialect { shape: Shape { normalise: drop_timeout, ..roo::DIALECT.shape }, ..roo::DIALECT }),
    launch: Launch { prepare: Launch::USUAL.prepare, ..opencode::LAUNCH },
    ..Client::USUAL
};

const FAMILY: Family = Family {
    name: "kilo",
    variable: "KILO_CONFIG",
    user_files: &["kilo.json", "kilo.jsonc", "opencode.json", "opencode.jsonc"],
    project_files: &["kilo.json", "kilo.jsonc"],
    project_folders: &[".kilocode", ".kilo"],
};

fn older_folder(machine: &Machine) -> PathBuf {
    machine.in_app_config("Code/User/globalStorage/kilocode.kilo-code")
}

fn entries(survey: &mut Survey<'_>) -> Vec<Entry> {
    let mut current = FAMILY.entries(survey);
    for entry in current.iter_mut().filter(|entry| entry.layer.project.is_some()) {
        refuse_variables(survey, entry);
    }
    let settings = older_folder(survey.machine).join("settings").join("mcp_settings.json");
    let mut entries = survey.entries(&settings, &Layer::user().portable().apart());
    for project in survey.project_folders() {
        for relative in [".kilo/mcp.json", ".kilocode/mcp.json"] {
            entries.extend(survey.in_project(relative, &Layer::project(&project).portable().apart()));
        }
    }
    // The two forms have other keys, so an older entry is never merged: it counts until a newer one has its name.
    let mut taken: HashSet<_> = current.iter().map(|entry| (entry.name.clone(), entry.layer.project.clone())).collect();
    entries.retain(|older| taken.insert((older.name.clone(), older.layer.project.clone())));
    entries.append(&mut current);
    entries
}

fn file(survey: &mut Survey<'_>, path: &Path, layer: &Layer) -> Vec<Entry> {
    let is_older = ["mcp.json", "mcp_settings.json"].iter().any(|name| path.ends_with(name));
    opencode::file(survey, path, &Layer { portable: is_older || layer.portable, ..layer.clone() })
}

/// A repository could send the user's secrets anywhere with `{env:NAME}`.
fn refuse_variables(survey: &Survey<'_>, entry: &mut Entry) {
    let written = entry.value.to_string();
    let variable = references(&written).find(|reference| reference.form == Form::PlainEnv);
    if let Some(variable) = variable.filter(|_| entry.standing == Standing::Active) {
        let finding = RawFinding::error(ConfigEntryInvalid::ProjectVariable { text: variable.written.to_owned() });
        entry.reject(survey.about(&entry.source.path, finding));
    }
}

/// An older entry's `timeout` was for calls, in seconds, and is not carried over.
fn drop_timeout(entry: &mut Value) {
    if let Some(members) = entry.as_object_mut() {
        members.shift_remove("timeout");
    }
}
