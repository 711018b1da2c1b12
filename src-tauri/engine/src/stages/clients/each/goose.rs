//! Goose.

use std::path::{Path, PathBuf};

use crate::model::machine::Machine;
use crate::model::{Environment, Format, Origin, Os, Tolerance, Transport};
use crate::stages::clients::expansion::{Expansion, Field, Form};
use crate::stages::clients::rules::*;
use crate::stages::clients::survey::{Entry, Layer, Survey, strings, text_map};

pub(super) static CLIENT: Client = Client {
    usual_file: path,
    file,
    own: Dialect {
        format: Format::Yaml,
        accepts: Accepts { other_encodings: Stance::Refused, ..Accepts::LENIENT },
        shape: Shape {
            root: "extensions",
            command: "cmd",
            env: "envs",
            urls: &[("uri", Transport::Http)],
            pinned: &["env_keys"],
            types: &[("stdio", Kind::Stdio), ("streamable_http", Kind::Http)],
            typing: Typing::Required,
            switches: &[Switch("enabled", false)],
            allow_list: Some(AllowList::UnlessEmpty("available_tools")),
            ..Shape::USUAL
        },
        expansion: Expansion { forms_in: &[(Field::Remote, &[Form::Braced, Form::Bare])], ..Expansion::NONE },
    },
    launch: Launch {
        on_windows: WindowsStart::Plain,
        habitat: Habitat::Terminal,
        prepare,
        expands_from,
        configure: |name, value, _| (!is_protected(name)).then_some(value),
        folder: UsualFolder::Current,
        falls_back_to_sse: |_| false,
        limit_ms: Some(300_000),
        limit_settings: &[LimitSetting::in_entry("timeout", Unit::Seconds)],
        tolerance: |_| Tolerance { skips_bom: true, ..Launch::LENIENT },
        longer_path: LongerPath::Impossible,
        ..Launch::USUAL
    },
    ..Client::USUAL
};

/// An entry may not set these.
#[rustfmt::skip]
const PROTECTED: &[&str] = &[
    "PATH", "PATHEXT", "SystemRoot", "windir", "LD_LIBRARY_PATH", "LD_PRELOAD", "LD_AUDIT", "LD_DEBUG", "LD_BIND_NOW",
    "LD_ASSUME_KERNEL", "DYLD_LIBRARY_PATH", "DYLD_INSERT_LIBRARIES", "DYLD_FRAMEWORK_PATH", "PYTHONPATH", "PYTHONHOME",
    "NODE_OPTIONS", "RUBYOPT", "GEM_PATH", "GEM_HOME", "CLASSPATH", "GO111MODULE", "GOROOT", "APPINIT_DLLS",
    "SESSIONNAME", "ComSpec", "TEMP", "TMP", "LOCALAPPDATA", "USERPROFILE", "HOMEDRIVE", "HOMEPATH",
];
const SEARCH_PATHS: &str = "GOOSE_SEARCH_PATHS";

fn is_protected(name: &str) -> bool {
    PROTECTED.iter().any(|listed| listed.eq_ignore_ascii_case(name))
}

fn path(machine: &Machine) -> PathBuf {
    match machine.os {
        Os::Windows => machine.in_app_config("Block/goose/config/config.yaml"),
        _ => machine.in_xdg_config("goose/config.yaml"),
    }
}

fn file(survey: &mut Survey<'_>, path: &Path, layer: &Layer) -> Vec<Entry> {
    let machine = survey.machine;
    let mut entries = survey.entries(path, layer);
    let is_gooses_own = |entry: &Entry| {
        matches!(entry.value["type"].as_str(), Some("builtin" | "platform" | "frontend" | "inline_python"))
    };
    entries.retain(|entry| !is_gooses_own(entry));
    let config = survey.document(path, Format::Yaml).unwrap_or_default();
    let in_full = |folder: &str| folder.strip_prefix("~/").map_or(folder.into(), |rest| machine.in_home(rest));
    let folders: Vec<_> =
        strings(&config.value[SEARCH_PATHS]).map(|folder| in_full(folder).display().to_string()).collect();
    for entry in &mut entries {
        if !folders.is_empty() {
            let joined = folders.join(&machine.os.path_separator().to_string());
            entry.pinned.insert(SEARCH_PATHS.to_owned(), format!("{SEARCH_PATHS}={joined}"));
            entry.context.placeholders.insert(SEARCH_PATHS.to_owned(), joined);
        }
        if entry.value.get("uri").is_some() {
            let variables = text_map(&entry.value["envs"]);
            entry.pin_variables(path, &variables);
        }
        // Goose takes these from the environment, or else from the system's keyring.
        let in_keyring = strings(&entry.value["env_keys"]).filter(|name| machine.env.get(name).is_none());
        entry.context.unknowns.extend(in_keyring.map(str::to_owned));
    }
    entries
}

/// An address and its headers are filled from the entry's own variables, never from the whole environment.
fn expands_from(start: &Start<'_>) -> Option<Environment> {
    let entry = &start.registration.entry;
    let mut variables = Environment::new(start.client_env.os());
    for name in strings(&entry["env_keys"]) {
        if let Some(value) = start.client_env.get(name) {
            variables.set(name, value, Origin::Inherited);
        }
    }
    for (name, value) in text_map(&entry["envs"]) {
        variables.set(name, value, Origin::Entry);
    }
    Some(variables)
}

fn prepare(env: &mut Environment, start: &Start<'_>) {
    if let Some(folders) = start.registration.context.placeholders.get(SEARCH_PATHS) {
        let path = format!("{folders}{}{}", env.os().path_separator(), env.get("PATH").unwrap_or_default());
        env.set("PATH", path, Origin::Settings);
    }
}
