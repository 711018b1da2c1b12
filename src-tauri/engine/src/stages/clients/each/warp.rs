//! Warp.

use std::path::Path;

use crate::model::RawFinding;
use crate::model::cause::UnsetVariable;
use crate::stages::ambient;
use crate::stages::clients::expansion::{Expansion, Form, references};
use crate::stages::clients::rules::*;
use crate::stages::clients::survey::{Entry, Layer, Survey};

pub(super) static CLIENT: Client = Client {
    usual_file: |machine| machine.in_home(FILE),
    project_files: &[FILE],
    traces: |machine| vec![machine.in_home(".warp")],
    file,
    own: Dialect {
        accepts: Accepts { bom: Stance::Unknown, empty: Stance::Unknown, ..Accepts::STRICT },
        shape: Shape {
            other_roots: &[&["mcp_servers"], &["servers"], &["mcp", "servers"]],
            cwd: Some("working_directory"),
            ..Shape::USUAL
        },
        expansion: Expansion::of(&[Form::Braced]),
        ..Dialect::USUAL
    },
    launch: Launch {
        limit_ms: None,
        limit_is_assumed: false,
        tolerance: |_| Launch::LENIENT,
        longer_path: LongerPath::After("${PATH}"),
        assumptions: &["assumed-folder"],
        ..Launch::USUAL
    },
    ..Client::USUAL
};

const FILE: &str = ".warp/.mcp.json";

/// Warp fills the variables in before it parses the file, and gives up on the first that has no value.
fn file(survey: &mut Survey<'_>, path: &Path, layer: &Layer) -> Vec<Entry> {
    let mut entries = survey.entries(path, layer);
    let written = survey.settings(path).value.to_string();
    let is_plain = |written: &str| !written.contains(":-");
    let wanted: Vec<_> = references(&written).filter(|it| it.form == Form::Braced && is_plain(it.written)).collect();
    if wanted.is_empty() {
        return entries;
    }
    let env = ambient::terminal_environment(survey.machine);
    if let Some(unset) = wanted.iter().find(|reference| env.get(reference.name).is_none_or(str::is_empty)) {
        let finding = survey.about(path, RawFinding::error(UnsetVariable::VoidsFile { name: unset.name.to_owned() }));
        entries.iter_mut().for_each(|entry| entry.reject(finding.clone()));
        survey.report(path, [finding]);
    }
    entries
}
