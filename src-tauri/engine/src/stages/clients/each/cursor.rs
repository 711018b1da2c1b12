//! Cursor. Its source is closed, so much about its launch is assumed.

use crate::stages::clients::expansion::{Expansion, Form};
use crate::stages::clients::rules::*;
use crate::stages::clients::survey::{Entry, Layer, Survey};

pub(super) static CLIENT: Client = Client {
    usual_file: |machine| machine.in_home(FILE),
    traces: |machine| vec![machine.in_home(".cursor")],
    entries,
    own: Dialect {
        shape: Shape { env_file: Some("envFile"), ..Shape::USUAL },
        expansion: Expansion { unset_is_empty: true, ..Expansion::of(&[Form::EnvColon, Form::Editor]) },
        ..Dialect::USUAL
    },
    launch: Launch { splits_command: true, tolerance: |server| Launch::fits_names(60, server.len()), ..Launch::USUAL },
    ..Client::USUAL
};

const FILE: &str = ".cursor/mcp.json";

fn entries(survey: &mut Survey<'_>) -> Vec<Entry> {
    let mut entries = survey.entries(&survey.machine.in_home(FILE), &Layer::user());
    entries.extend(survey.in_projects(FILE));
    entries
}
