//! Google Antigravity. All of this is assumed, from what other projects write for it.

use crate::model::Transport;
use crate::stages::clients::expansion::Expansion;
use crate::stages::clients::rules::*;
use crate::stages::clients::survey::{Entry, Layer, Survey};

pub(super) static CLIENT: Client = Client {
    usual_file: |machine| machine.in_home(".gemini/config/mcp_config.json"),
    project_files: &[".agents/mcp_config.json"],
    traces: |machine| vec![machine.in_home(".gemini/config"), machine.in_home(".gemini/antigravity")],
    entries,
    own: Dialect {
        shape: Shape {
            urls: &[("serverUrl", Transport::Http), ("url", Transport::Http)],
            switches: &[Switch("disabled", true)],
            deny_list: Some("disabledTools"),
            ..Shape::USUAL
        },
        expansion: Expansion::assumed(&[]),
        ..Dialect::USUAL
    },
    launch: Launch { assumptions: Launch::ALL_ASSUMED, ..Launch::USUAL },
    ..Client::USUAL
};

fn entries(survey: &mut Survey<'_>) -> Vec<Entry> {
    let before_2_0 = survey.machine.in_home(".gemini/antigravity/mcp_config.json");
    let mut entries = survey.entries(&before_2_0, &Layer::user());
    entries.extend(survey.usual_entries());
    entries
}
