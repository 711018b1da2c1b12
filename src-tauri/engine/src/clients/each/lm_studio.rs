//! LM Studio.

use crate::clients::rules::*;
use crate::clients::survey::Layer;

pub(super) static CLIENT: Client = Client {
    entries: |survey| survey.entries(&survey.machine.in_home(".lmstudio/mcp.json"), &Layer::user()),
    launch: Launch {
        habitat: Habitat::Desktop,
        assumptions: &["assumed-environment", "assumed-folder", "assumed-no-expansion"],
        ..Launch::USUAL
    },
    ..Client::USUAL
};
