//! Kiro.

use crate::stages::clients::expansion::{Expansion, Form};
use crate::stages::clients::rules::*;

pub(super) static CLIENT: Client = Client {
    usual_file: |machine| machine.in_home(".kiro/settings/mcp.json"),
    project_files: &[".kiro/settings/mcp.json"],
    traces: |machine| vec![machine.in_home(".kiro")],
    own: Dialect {
        shape: Shape { switches: &[Switch("disabled", true)], deny_list: Some("disabledTools"), ..Shape::USUAL },
        expansion: Expansion::of(&[Form::Braced]),
        ..Dialect::USUAL
    },
    ..Client::USUAL
};
