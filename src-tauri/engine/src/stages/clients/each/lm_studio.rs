//! LM Studio.

use crate::stages::clients::rules::*;

pub(super) static CLIENT: Client = Client {
    usual_file: |machine| machine.in_home(".lmstudio/mcp.json"),
    launch: Launch { habitat: Habitat::Desktop, assumptions: Launch::ALL_ASSUMED, ..Launch::USUAL },
    ..Client::USUAL
};
