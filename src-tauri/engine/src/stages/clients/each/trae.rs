//! Trae, and its edition for China. Its source is closed, so much about it is assumed.

use crate::model::{Limit, LimitSource, Registration};
use crate::stages::clients::expansion::{Expansion, Form};
use crate::stages::clients::rules::*;
use crate::stages::clients::survey::{Entry, Layer, Survey};

pub(super) static CLIENT: Client = Client {
    usual_file: |machine| machine.in_app_config("Trae/User/mcp.json"),
    project_files: &[".trae/mcp.json"],
    traces: |machine| vec![machine.in_app_config("Trae"), machine.in_app_config("Trae CN")],
    entries,
    own: Dialect {
        shape: Shape { switches: &[Switch("disabled", true)], ..Shape::USUAL },
        expansion: Expansion::assumed(&[Form::Editor]),
        ..Dialect::USUAL
    },
    launch: Launch { special_limit, ..Launch::USUAL },
    ..Client::USUAL
};

fn entries(survey: &mut Survey<'_>) -> Vec<Entry> {
    let in_china = survey.machine.in_app_config("Trae CN/User/mcp.json");
    let mut entries = survey.entries(&in_china, &Layer::user().from("Trae CN").apart());
    entries.extend(survey.usual_entries());
    entries
}

fn special_limit(registration: &Registration) -> Option<Limit> {
    const KEY: &str = "START_MCP_TIMEOUT_MS";
    let definition = &registration.definition;
    let written = definition.env.get(KEY).and_then(Option::as_ref).or(definition.headers.get(KEY))?;
    Some(Limit { ms: Some(Unit::Milliseconds.to_ms(written.parse().ok()?)?), source: LimitSource::Assumed })
}
