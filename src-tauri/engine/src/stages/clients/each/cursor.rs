//! Cursor. Its source is closed, so much about its launch is assumed.

use crate::stages::clients::expansion::{Expansion, Form};
use crate::stages::clients::rules::*;

pub(super) static CLIENT: Client = Client {
    usual_file: |machine| machine.in_home(".cursor/mcp.json"),
    project_files: &[".cursor/mcp.json"],
    traces: |machine| vec![machine.in_home(".cursor")],
    own: Dialect {
        shape: Shape { env_file: Some("envFile"), ..Shape::USUAL },
        expansion: Expansion { unset_is_empty: true, ..Expansion::of(&[Form::EnvColon, Form::Editor]) },
        ..Dialect::USUAL
    },
    launch: Launch {
        splits_command: true,
        declares: &[Capability::Roots, Capability::Elicitation],
        tolerance: |server| Launch::fits_names(60, server),
        ..Launch::USUAL
    },
    ..Client::USUAL
};
