//! LM Studio.

use crate::stages::clients::rules::*;
use crate::stages::clients::survey::Layer;

pub(super) static CLIENT: Client = Client {
    usual_file: |machine| machine.in_home(FILE),
    entries: |survey| survey.entries(&survey.machine.in_home(FILE), &Layer::user()),
    launch: Launch {
        habitat: Habitat::Desktop,
        assumptions: &["assumed-environment", "assumed-folder", "assumed-no-expansion"],
        ..Launch::USUAL
    },
    ..Client::USUAL
};

const FILE: &str = ".lmstudio/mcp.json";
