//! Amp. Its keys are documented, and its paths and its launch are assumed.

use serde_json::Value;

use crate::stages::clients::expansion::{Expansion, Form};
use crate::stages::clients::rules::*;
use crate::stages::clients::survey::{Entry, Layer, Survey};

pub(super) static CLIENT: Client = Client {
    usual_file: |machine| machine.in_home(".config/amp/settings.json"),
    project_files: &[".amp/settings.jsonc", ".amp/settings.json"],
    traces: |machine| vec![machine.in_home(".config/amp")],
    entries,
    own: Dialect {
        accepts: Accepts { comments: Stance::Accepted, ..Accepts::UNKNOWN },
        shape: Shape { root: "amp.mcpServers", switches: &[Switch("disabled", true)], normalise, ..Shape::USUAL },
        expansion: Expansion::assumed(&[Form::Braced]),
        ..Dialect::USUAL
    },
    launch: Launch { habitat: Habitat::Terminal, folder: UsualFolder::Current, ..Launch::USUAL },
    ..Client::USUAL
};

fn entries(survey: &mut Survey<'_>) -> Vec<Entry> {
    let mut entries = survey.entries(&survey.machine.in_home(".config/amp/settings.jsonc"), &Layer::user());
    entries.extend(survey.usual_entries());
    entries
}

/// What other clients call `type` is `transport` here.
fn normalise(entry: &mut Value) {
    if let Some(transport) = entry.get("transport").cloned() {
        entry["type"] = transport;
    }
}
