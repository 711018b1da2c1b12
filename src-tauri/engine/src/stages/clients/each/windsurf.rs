//! Windsurf, its JetBrains plugin, and its files under the name Devin Desktop.

use crate::model::{Os, Tolerance, Transport};
use crate::stages::clients::expansion::{Expansion, Form};
use crate::stages::clients::rules::*;
use crate::stages::clients::survey::{Entry, Layer, Survey};

pub(super) static CLIENT: Client = Client {
    usual_file: |machine| machine.in_home(FILE),
    traces: |machine| vec![machine.in_home(".codeium")],
    entries,
    own: Dialect {
        shape: Shape {
            urls: &[("serverUrl", Transport::Http), ("url", Transport::Http)],
            switches: &[Switch("disabled", true)],
            deny_list: Some("disabledTools"),
            ..Shape::USUAL
        },
        expansion: Expansion { unset_is_empty: true, ..Expansion::of(&[Form::EnvColon, Form::FileColon]) },
        ..Dialect::USUAL
    },
    launch: Launch { tolerance: |_| Tolerance { most_tools: Some(100), ..Tolerance::default() }, ..Launch::USUAL },
    ..Client::USUAL
};

const FILE: &str = ".codeium/windsurf/mcp_config.json";

fn entries(survey: &mut Survey<'_>) -> Vec<Entry> {
    let machine = survey.machine;
    let devin = match machine.os {
        Os::Windows => machine.in_app_config("devin/mcp_config.json"),
        _ => machine.in_xdg_config("devin/mcp_config.json"),
    };
    let mut entries = survey.entries(&machine.in_home(FILE), &Layer::user());
    entries
        .extend(survey.entries(&machine.in_home(".codeium/mcp_config.json"), &Layer::user().from("jetbrains").apart()));
    entries.extend(survey.entries(&devin, &Layer::user().from("devin").apart()));
    entries.extend(survey.in_projects(".devin/mcp_config.json"));
    entries
}
