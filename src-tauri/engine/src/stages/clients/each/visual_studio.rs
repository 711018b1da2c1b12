//! Visual Studio, which runs on Windows alone. Most of its files have names that other clients use too.

use std::path::{Path, PathBuf};

use super::vscode;
use crate::model::files::children;
use crate::model::{ClientId, Os};
use crate::stages::clients::expansion::Expansion;
use crate::stages::clients::folders::under;
use crate::stages::clients::rules::*;
use crate::stages::clients::survey::{Entry, Layer, Survey};

pub(super) static CLIENT: Client = Client {
    usual_file: |machine| if machine.os == Os::Windows { machine.in_home(".mcp.json") } else { PathBuf::new() },
    traces: |machine| {
        Vec::from_iter((machine.os == Os::Windows).then(|| machine.in_local_app_data("Microsoft/VisualStudio")))
    },
    entries,
    shares,
    own: Dialect {
        accepts: Accepts::UNKNOWN,
        shape: Shape { root: ROOT, env_file: Some("envFile"), ..Shape::USUAL },
        expansion: Expansion { is_assumed: true, ..vscode::EXPANSION },
        ..Dialect::USUAL
    },
    launch: Launch { declares: &[Capability::Roots], ..Launch::USUAL },
    ..Client::USUAL
};

const ROOT: &str = "servers";

fn entries(survey: &mut Survey<'_>) -> Vec<Entry> {
    let is_installed = survey.is_installed(ClientId::VisualStudio);
    if survey.machine.os != Os::Windows && !is_installed {
        return Vec::new();
    }
    let mut entries = shared_file(survey, &survey.machine.in_home(".mcp.json"), &Layer::user());
    for project in survey.project_folders() {
        let layer = Layer::project(&project);
        entries.extend(survey.in_project(".vs/mcp.json", &layer.clone().from(".vs")));
        if survey.is_worth_watching(&project) {
            entries.extend(shared_file(survey, &project.join(".mcp.json"), &layer));
        }
        if is_installed && holds_solution(&project) {
            for editor in [".vscode", ".cursor"] {
                let path = under(&project, editor).join("mcp.json");
                entries.extend(shared_file(survey, &path, &layer.clone().from(editor)));
            }
        }
    }
    entries
}

/// Without Visual Studio's root key the file is some other client's, and no fault of its is Visual Studio's.
fn shared_file(survey: &mut Survey<'_>, path: &Path, layer: &Layer) -> Vec<Entry> {
    let is_own = survey.settings(path).value.get(ROOT).is_some();
    if is_own { survey.entries_at(path, &[ROOT], layer) } else { Vec::new() }
}

fn shares(file: &Path) -> bool {
    let is_in_solution = || file.ancestors().nth(2).is_some_and(holds_solution);
    file.ends_with(".mcp.json") || (file.ends_with(".cursor/mcp.json") && is_in_solution())
}

fn holds_solution(folder: &Path) -> bool {
    children(folder).any(|file| file.extension().is_some_and(|ending| ending == "sln" || ending == "slnx"))
}
