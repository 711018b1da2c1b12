//! Crush. It also takes servers from `crushrc`, a shell script, which is never run here.

use std::path::PathBuf;

use crate::model::machine::Machine;
use crate::model::{Limit, LimitSource, Os, Scope};
use crate::stages::clients::expansion::{Expansion, Field, Form};
use crate::stages::clients::rules::*;
use crate::stages::clients::survey::{Entry, Layer, Survey};

pub(super) static CLIENT: Client = Client {
    usual_file: |machine| folder(machine).join(FILE),
    traces: |machine| vec![folder(machine), data_folder(machine)],
    entries,
    reach: Reach::Repository,
    clash: Clash::Merges,
    own: Dialect {
        accepts: Accepts { empty: Stance::Accepted, ..Accepts::STRICT },
        shape: Shape {
            root: "mcp",
            cwd: None,
            numbers: &["timeout"],
            types: &[("stdio", Kind::Stdio), ("http", Kind::Http), ("sse", Kind::Sse)],
            typing: Typing::Required,
            switches: &[Switch("disabled", true)],
            allow_list: Some(AllowList::UnlessEmpty("enabled_tools")),
            deny_list: Some("disabled_tools"),
            ..Shape::USUAL
        },
        expansion: Expansion {
            unset_is_empty: true,
            default_covers_empty: true,
            tilde: &[Field::Command],
            ..Expansion::of(&[Form::Braced, Form::Bare, Form::Substitution])
        },
        ..Dialect::USUAL
    },
    launch: Launch {
        habitat: Habitat::Terminal,
        folder: UsualFolder::Current,
        falls_back_to_sse: |_| false,
        limit_ms: Some(10_000),
        limit_is_assumed: false,
        limit_settings: &[LimitSetting::in_entry("timeout", Unit::Seconds)],
        special_limit: |registration| {
            let signs_in = registration.entry["oauth"] == true || registration.entry["oauth"].is_object();
            signs_in.then_some(Limit { ms: Some(30_000), source: LimitSource::ClientDefault })
        },
        tolerance: |_| Launch::LENIENT,
        longer_path: LongerPath::After("${PATH}"),
        assumptions: &["assumed-folder"],
        ..Launch::USUAL
    },
    ..Client::USUAL
};

const FILE: &str = "crush.json";

fn folder(machine: &Machine) -> PathBuf {
    machine.path_in("CRUSH_GLOBAL_CONFIG").unwrap_or_else(|| machine.in_xdg_config("crush"))
}

fn data_folder(machine: &Machine) -> PathBuf {
    match machine.os {
        Os::Windows => machine.in_local_app_data("crush"),
        _ => machine.movable("XDG_DATA_HOME", ".local/share").join("crush"),
    }
}

fn entries(survey: &mut Survey<'_>) -> Vec<Entry> {
    let machine = survey.machine;
    let mut entries = Vec::new();
    if machine.os != Os::Windows {
        entries.extend(survey.entries(&machine.system_path("/etc/crush").join(FILE), &Layer::own(Scope::Managed)));
    }
    for folder in [folder(machine), data_folder(machine)] {
        entries.extend(survey.entries(&folder.join(FILE), &Layer::user()));
    }
    entries.extend(survey.in_each_project(&[FILE, ".crush.json"]));
    entries
}
