//! VS Code: its editions and profiles, and the portable files that it reads besides its own.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::model::files::children;
use crate::model::machine::Machine;
use crate::model::{ClientId, Environment, Format, InvalidToolRule, Tolerance, Transport};
use crate::stages::clients::expansion::{Expansion, Field, Form};
use crate::stages::clients::folders::real;
use crate::stages::clients::rules::*;
use crate::stages::clients::survey::{Entry, Layer, Survey};

const TILDE: &[Field] = &[Field::Command, Field::Argument, Field::Folder];

const SHAPE: Shape = Shape { scalar_env: Stance::Accepted, ..Shape::USUAL };

pub(super) const EXPANSION: Expansion =
    Expansion { unset_is_empty: true, tilde: TILDE, ..Expansion::of(&[Form::EnvColon, Form::Editor, Form::Prompted]) };

pub(super) static CLIENT: Client = Client {
    usual_file: |machine| editions(machine)[0].1.join("mcp.json"),
    traces: |machine| editions(machine).map(|(_, folder)| folder).into(),
    remembers,
    entries,
    file,
    clash: Clash::Coexists,
    own: Dialect {
        accepts: Accepts::LENIENT,
        shape: Shape { root: "servers", env_file: Some("envFile"), normalise, ..SHAPE },
        expansion: EXPANSION,
        ..Dialect::USUAL
    },
    portable: Some(Dialect {
        accepts: Accepts::LENIENT,
        shape: Shape { root_is_optional: true, ..SHAPE },
        expansion: Expansion { tilde: TILDE, ..Expansion::of(&[Form::Braced]) },
        ..Dialect::USUAL
    }),
    launch: Launch {
        on_windows: WindowsStart::Plain,
        configure,
        // Whichever of the two is written, it tries Streamable HTTP and then SSE.
        connect: |plan, _| {
            plan.transport = Transport::Http;
            Vec::new()
        },
        longer_path: LongerPath::Appended,
        limit_ms: None,
        limit_is_assumed: false,
        opening: Launch::VERIFIED_OPENING,
        declares: &[Capability::Roots, Capability::Elicitation, Capability::Sampling],
        tolerance: |_| Tolerance {
            most_tools: Some(128),
            needs_items: true,
            invalid_tool: InvalidToolRule::DropsTool,
            ..Launch::LENIENT
        },
        assumptions: &[],
        ..Launch::USUAL
    },
    ..Client::USUAL
};

/// The `User` folder of each edition, after the origin that tells it from the usual one.
fn editions(machine: &Machine) -> [(Option<&'static str>, PathBuf); 3] {
    [
        (None, machine.in_app_config("Code/User")),
        (Some("insiders"), machine.in_app_config("Code - Insiders/User")),
        (Some("server"), machine.in_home(".vscode-server/data/User")),
    ]
}

fn remembers(survey: &mut Survey<'_>) -> Vec<PathBuf> {
    let mut folders = Vec::new();
    for (_, user) in editions(survey.machine).into_iter().filter(|(_, user)| user.is_dir()) {
        let wanted = |pointer: &[String]| pointer[0] == "profileAssociations";
        let state = survey.document_parts(&user.join("globalStorage").join("storage.json"), Format::Json, wanted);
        let state = state.unwrap_or_default();
        let addresses = state.value["profileAssociations"]["workspaces"].as_object().into_iter().flatten();
        let local =
            addresses.filter_map(|(address, _)| url::Url::parse(address).ok()).filter(|url| url.scheme() == "file");
        for path in local.filter_map(|url| url.to_file_path().ok()) {
            folders.extend(if is_workspace_file(&path) { path.parent().map(Path::to_owned) } else { Some(path) });
        }
    }
    folders
}

fn entries(survey: &mut Survey<'_>) -> Vec<Entry> {
    let machine = survey.machine;
    let mut entries = Vec::new();
    for (edition, user) in editions(machine) {
        let layer = Layer { origin: edition.map(str::to_owned), ..Layer::user() };
        entries.extend(survey.entries(&user.join("mcp.json"), &layer));
        for profile in if user.is_dir() { survey.children(&user.join("profiles")) } else { Vec::new() } {
            let id = profile.file_name().unwrap_or_default().display();
            let layer =
                Layer::user().from(format!("{}profile {id}", edition.map_or(String::new(), |name| format!("{name} "))));
            entries.extend(survey.entries(&profile.join("mcp.json"), &layer));
        }
    }
    entries.extend(survey.entries(&machine.in_home(".vscode/mcp.json"), &Layer::user().from("home folder")));
    entries.extend(survey.in_projects(".vscode/mcp.json"));
    for project in survey.project_folders() {
        let mut workspaces: Vec<_> = children(&project).filter(|path| is_workspace_file(path)).collect();
        workspaces.sort();
        for path in workspaces {
            let name = path.file_name().unwrap_or_default().display().to_string();
            entries.extend(file(survey, &path, &Layer::project(&project).from(name)));
        }
    }
    if survey.is_installed(ClientId::Vscode) {
        let copilot = machine.movable("COPILOT_HOME", ".copilot").join("mcp-config.json");
        entries.extend(survey.entries(&copilot, &Layer::user().from("copilot").portable()));
        for project in survey.project_folders() {
            entries.extend(survey.in_portable_file(&Layer::project(&project)));
        }
    }
    entries
}

fn is_workspace_file(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "code-workspace")
}

fn file(survey: &mut Survey<'_>, path: &Path, layer: &Layer) -> Vec<Entry> {
    const POINTER: [&str; 3] = ["settings", "mcp", "servers"];
    if !is_workspace_file(path) {
        return survey.entries(path, layer);
    }
    let workspace = survey.settings(path);
    if workspace.at(&POINTER).is_none() {
        return Vec::new();
    }
    let mut entries = survey.entries_at(path, &POINTER, layer);
    // `${workspaceFolder}` is the first of its folders, which need not be the one that holds the file.
    if let (Some(beside), Some(first)) = (path.parent(), workspace.value["folders"][0]["path"].as_str()) {
        for entry in &mut entries {
            entry.pinned.insert(format!("folder:{first}"), String::new());
            entry.context.folder = Some(real(&beside.join(first)));
        }
    }
    entries
}

/// An older entry is wrapped in `config`.
fn normalise(entry: &mut Value) {
    if let Some(inner) = entry.get_mut("config").filter(|inner| inner.is_object()).map(Value::take) {
        *entry = inner;
    }
}

/// An entry's PATH goes after the inherited one.
fn configure(name: &str, value: String, inherited: &Environment) -> Option<String> {
    Some(match inherited.get("PATH").filter(|_| name.eq_ignore_ascii_case("PATH")) {
        Some(path) => format!("{path}{}{value}", inherited.os().path_separator()),
        None => value,
    })
}
