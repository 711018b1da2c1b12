//! Cline, launched as its editor extension does.

use std::path::PathBuf;

use serde_json::Value;

use crate::model::machine::Machine;
use crate::model::{Format, Tolerance, Transport};
use crate::stages::clients::expansion::{Expansion, Form};
use crate::stages::clients::folders::under;
use crate::stages::clients::rules::*;
use crate::stages::clients::survey::{Entry, Layer, Survey};

pub(super) static CLIENT: Client = Client { usual_file: path, entries, own: DIALECT, launch: LAUNCH, ..Client::USUAL };

pub(super) const DIALECT: Dialect = Dialect {
    accepts: Accepts { bom: Stance::Unknown, empty: Stance::Unknown, ..Accepts::STRICT },
    shape: Shape {
        urls: &[("url", Transport::Sse)],
        types: &[("stdio", Kind::Stdio), ("sse", Kind::Sse), ("streamableHttp", Kind::Http)],
        typing: Typing::Checked,
        switches: &[Switch("disabled", true)],
        scalar_args: Stance::Refused,
        scalar_env: Stance::Refused,
        invalid_entry: Voids::File,
        normalise,
        ..Shape::USUAL
    },
    expansion: Expansion::of(&[Form::EnvColon]),
    ..Dialect::USUAL
};

pub(super) const LAUNCH: Launch = Launch {
    inherits: Inherits::Only(is_sdk_variable),
    falls_back_to_sse: |_| false,
    limit_is_assumed: false,
    limit_settings: &[LimitSetting::in_entry("timeout", Unit::Seconds)],
    limit_range_ms: (1000, 3_600_000),
    tolerance: |_| TOLERANCE,
    assumptions: &["assumed-cline-extension", "assumed-folder"],
    ..Launch::USUAL
};

pub(super) const TOLERANCE: Tolerance =
    Tolerance { needs_declaration: true, reads_one_page: true, ..Tolerance::TYPESCRIPT_SDK };

const FILE: &str = "cline_mcp_settings.json";

fn path(machine: &Machine) -> PathBuf {
    let data = machine.path_in("CLINE_DATA_DIR").unwrap_or_else(|| machine.movable("CLINE_DIR", ".cline").join("data"));
    machine.path_in("CLINE_MCP_SETTINGS_PATH").unwrap_or_else(|| under(&data, "settings").join(FILE))
}

/// An older place counts until the extension has moved its file.
fn entries(survey: &mut Survey<'_>) -> Vec<Entry> {
    let machine = survey.machine;
    let places = [
        path(machine),
        machine.in_app_config("Code/User/globalStorage/saoudrizwan.claude-dev/settings").join(FILE),
        machine.in_home("Documents/Cline/MCP").join(FILE),
    ];
    let in_use = places.iter().find(|place| survey.document(place, Format::Json).is_some());
    in_use.map(|file| survey.entries(file, &Layer::user())).unwrap_or_default()
}

/// The transport's keys may sit in a table of their own.
fn normalise(entry: &mut Value) {
    if let Some(transport) = entry.get("transport").and_then(Value::as_object).cloned()
        && let Some(members) = entry.as_object_mut()
    {
        members.extend(transport);
    }
}
