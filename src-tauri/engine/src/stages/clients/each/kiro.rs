//! Kiro.

use crate::stages::clients::expansion::{Expansion, Form};
use crate::stages::clients::rules::*;
use crate::stages::clients::survey::{Entry, Layer, Survey};

pub(super) static CLIENT: Client = Client {
    usual_file: |machine| machine.in_home(FILE),
    traces: |machine| vec![machine.in_home(".kiro")],
    entries,
    own: Dialect {
        shape: Shape { switches: &[Switch("disabled", true)], ..Shape::USUAL },
        expansion: Expansion::of(&[Form::Braced]),
        ..Dialect::USUAL
    },
    ..Client::USUAL
};

const FILE: &str = ".kiro/settings/mcp.json";

fn entries(survey: &mut Survey<'_>) -> Vec<Entry> {
    let mut entries = survey.entries(&survey.machine.in_home(FILE), &Layer::user());
    entries.extend(survey.in_projects(FILE));
    entries
}
