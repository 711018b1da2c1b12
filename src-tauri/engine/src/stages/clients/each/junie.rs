//! JetBrains Junie. All of this is assumed, from what other projects write for it.

use crate::stages::clients::expansion::Expansion;
use crate::stages::clients::rules::*;

pub(super) static CLIENT: Client = Client {
    usual_file: |machine| machine.in_home(".junie/mcp/mcp.json"),
    project_files: &[".junie/mcp/mcp.json"],
    traces: |machine| vec![machine.in_home(".junie")],
    own: Dialect { expansion: Expansion::assumed(&[]), ..Dialect::USUAL },
    launch: Launch { assumptions: Launch::ALL_ASSUMED, ..Launch::USUAL },
    ..Client::USUAL
};
