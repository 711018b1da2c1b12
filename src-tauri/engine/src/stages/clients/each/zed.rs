//! Zed.

use std::path::PathBuf;

use serde_json::Value;

use crate::model::machine::Machine;
use crate::model::{Limit, LimitSource, Os, SpawnStyle, Tolerance};
use crate::stages::clients::folders::under;
use crate::stages::clients::rules::*;
use crate::stages::clients::survey::{Entry, Layer, Survey};

pub(super) static CLIENT: Client = Client {
    usual_file,
    traces: |machine| vec![folder(machine)],
    entries,
    own: Dialect {
        accepts: Accepts { bom: Stance::Unknown, other_encodings: Stance::Unknown, ..Accepts::LENIENT },
        shape: Shape {
            root: "context_servers",
            cwd: None,
            types: &[("extension", Kind::BuiltIn)],
            switches: &[Switch("enabled", false)],
            normalise,
            ..Shape::USUAL
        },
        ..Dialect::USUAL
    },
    launch: Launch {
        on_windows: WindowsStart::Plain,
        style: SpawnStyle::Shell,
        falls_back_to_sse: |_| false,
        limit_is_assumed: false,
        limit_settings: &[LimitSetting::in_entry("timeout", Unit::Seconds)],
        limit_range_ms: (1, 600_000),
        tolerance: |_| Tolerance { needs_utf8: true, ..Launch::LENIENT },
        assumptions: &["assumed-no-expansion"],
        ..Launch::USUAL
    },
    ..Client::USUAL
};

const PROJECT_FILE: &str = ".zed/settings.json";
const LIMIT_KEY: &str = "context_server_timeout";

fn folder(machine: &Machine) -> PathBuf {
    match machine.os {
        Os::Linux => machine.in_xdg_config("zed"),
        Os::MacOs => machine.in_home(".config/zed"),
        Os::Windows => machine.in_app_config("Zed"),
    }
}

fn usual_file(machine: &Machine) -> PathBuf {
    folder(machine).join("settings.json")
}

fn entries(survey: &mut Survey<'_>) -> Vec<Entry> {
    let user_file = usual_file(survey.machine);
    let mut entries = survey.entries(&user_file, &Layer::user());
    entries.extend(survey.in_projects(PROJECT_FILE));
    for entry in &mut entries {
        let files = entry.layer.project.iter().map(|project| under(project, PROJECT_FILE)).chain([user_file.clone()]);
        let seconds = files.into_iter().find_map(|file| survey.settings(&file).value[LIMIT_KEY].as_f64());
        let limit = |ms| Limit { ms: Some(ms), source: LimitSource::Setting(LIMIT_KEY.to_owned()) };
        entry.context.limit = seconds.and_then(|seconds| Unit::Seconds.to_ms(seconds)).map(limit);
    }
    entries
}

/// Zed has no `type`: an entry with neither a command nor an address belongs to an extension. An older form nests
/// the arguments inside `command`.
fn normalise(entry: &mut Value) {
    let Some(members) = entry.as_object_mut() else { return };
    if let Some(nested) = members.get("command").and_then(Value::as_object).cloned() {
        members.extend(
            nested.into_iter().map(|(key, value)| (if key == "path" { "command".to_owned() } else { key }, value)),
        );
    }
    let is_absent = |key| members.get(key).is_none_or(Value::is_null);
    if is_absent("command") && is_absent("url") && is_absent("args") {
        members.insert("type".to_owned(), "extension".into());
    }
}
