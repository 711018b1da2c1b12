//! Amazon Q Developer CLI, with its agents.

use std::path::Path;

use crate::model::Tolerance;
use crate::stages::clients::expansion::{Expansion, Field, Form};
use crate::stages::clients::folders::under;
use crate::stages::clients::rules::*;
use crate::stages::clients::survey::{Entry, Layer, Survey};

pub(super) static CLIENT: Client = Client {
    usual_file: |machine| machine.in_home(".aws/amazonq/mcp.json"),
    project_files: &[".amazonq/mcp.json"],
    traces: |machine| vec![machine.in_home(".aws/amazonq")],
    entries,
    own: Dialect {
        shape: Shape {
            cwd: None,
            types: &[("stdio", Kind::Stdio), ("http", Kind::Http)],
            typing: Typing::RequiredForUrl,
            switches: &[Switch("disabled", true)],
            ..Shape::USUAL
        },
        expansion: Expansion {
            forms_in: &[
                (Field::Env, &[Form::EnvColon]),
                (Field::Remote, &[Form::EnvColon]),
                (Field::Command, &[Form::Braced, Form::Bare]),
            ],
            tilde: &[Field::Command],
            ..Expansion::NONE
        },
        ..Dialect::USUAL
    },
    launch: Launch {
        habitat: Habitat::Terminal,
        folder: UsualFolder::Current,
        // Its own environment is applied after the entry's.
        configure: |name, value, inherited| inherited.get(name).is_none_or(|own| own == value).then_some(value),
        longer_path: LongerPath::Impossible,
        limit_ms: None,
        limit_is_assumed: false,
        tolerance: |_| Tolerance { longest_tool_name: Some(64), ..Launch::LENIENT },
        assumptions: &["assumed-folder"],
        ..Launch::USUAL
    },
    ..Client::USUAL
};

fn entries(survey: &mut Survey<'_>) -> Vec<Entry> {
    let mut entries = survey.usual_entries();
    entries.extend(agents(survey, &survey.machine.in_home(".aws/amazonq/cli-agents"), &Layer::user()));
    for project in survey.project_folders() {
        let folder = under(&project, ".amazonq/cli-agents");
        if survey.is_worth_watching(&project) || folder.exists() {
            entries.extend(agents(survey, &folder, &Layer::project(&project)));
        }
    }
    entries
}

/// A session has one agent, so agents never clash.
fn agents(survey: &mut Survey<'_>, folder: &Path, layer: &Layer) -> Vec<Entry> {
    let mut entries = Vec::new();
    for path in survey.children(folder).iter().filter(|path| path.extension() == Some("json".as_ref())) {
        let agent = path.file_stem().unwrap_or_default().display();
        entries.extend(survey.entries(path, &layer.clone().from(format!("agent {agent}")).apart()));
    }
    entries
}
