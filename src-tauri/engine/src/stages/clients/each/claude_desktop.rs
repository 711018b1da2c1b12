//! Claude Desktop, with its Microsoft Store copy and its extensions.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::model::files::{children, newest};
use crate::model::machine::Machine;
use crate::model::{ConnectionOutcome, Environment, Format, Identity, Origin, Os, Registration, Scope, Source};
use crate::stages::clients::expansion::{Expansion, Form};
use crate::stages::clients::logs::{Attempt, Log, failure_in};
use crate::stages::clients::rules::*;
use crate::stages::clients::survey::{Entry, Layer, Survey, text_map};

pub(super) static CLIENT: Client = Client {
    usual_file: |machine| folders(machine)[0].join(FILE),
    traces: folders,
    entries,
    own: Dialect {
        accepts: Accepts::STRICT,
        shape: Shape { cwd: None, urls: &[], types: &[], ..Shape::USUAL },
        expansion: Expansion::of(&[Form::UserConfig]),
        ..Dialect::USUAL
    },
    launch: Launch {
        habitat: Habitat::Desktop,
        inherits: Inherits::Only(is_sdk_variable),
        prepare,
        folder: UsualFolder::Desktop,
        on_windows: WindowsStart::BareCmd,
        limit_is_assumed: false,
        opening: Launch::VERIFIED_OPENING,
        assumptions: Launch::ALL_ASSUMED,
        ..Launch::USUAL
    },
    log,
    ..Client::USUAL
};

const FILE: &str = "claude_desktop_config.json";

/// The usual folder, and on Windows the Store package's private copy of it.
fn folders(machine: &Machine) -> Vec<PathBuf> {
    let mut folders = vec![machine.in_app_config("Claude")];
    if machine.os == Os::Windows {
        folders.push(machine.in_local_app_data("Packages/Claude_pzs8sxrjxfjjc/LocalCache/Roaming/Claude"));
    }
    folders
}

fn entries(survey: &mut Survey<'_>) -> Vec<Entry> {
    let folders = folders(survey.machine);
    // The package sees the usual file only until it has a copy of its own.
    let is_present = |folder: &&PathBuf| survey.document(&folder.join(FILE), Format::Json).is_some();
    let in_use = folders.iter().rfind(is_present).unwrap_or(&folders[0]).join(FILE);
    let mut entries = survey.entries(&in_use, &Layer::user());
    if in_use != folders[0].join(FILE) {
        let strays = survey.misfiled(&folders[0].join(FILE), &Layer::user(), &in_use, &entries);
        entries.extend(strays);
    }
    let third_party = survey.machine.in_app_config("Claude-3p").join(FILE);
    entries.extend(survey.entries(&third_party, &Layer::user().from("Claude-3p").apart()));
    for folder in &folders {
        for root in survey.children(&folder.join("Claude Extensions")) {
            entries.extend(extension(survey, folder, &root));
        }
    }
    entries
}

fn extension(survey: &mut Survey<'_>, folder: &Path, root: &Path) -> Option<Entry> {
    let machine = survey.machine;
    let id = root.file_name()?.display().to_string();
    let path = root.join("manifest.json");
    let manifest = survey.document(&path, Format::Json)?;
    let pointer = ["server", "mcp_config"];
    let mut value = Value::Object(manifest.at(&pointer)?.as_object()?.clone());
    let platform = match machine.os {
        Os::Linux => "linux",
        Os::MacOs => "darwin",
        Os::Windows => "win32",
    };
    for (key, replacement) in value["platform_overrides"][platform].as_object().cloned().unwrap_or_default() {
        value[key] = replacement;
    }
    let line = manifest.line_of(&pointer);
    let source = Source { path: path.clone(), line, format: Format::Json, pointer: pointer.map(str::to_owned).into() };
    let name = ["display_name", "name"].iter().find_map(|key| manifest.value[key].as_str()).unwrap_or(&id);
    let mut entry = Entry::new(name, value, source, &Layer::own(Scope::Plugin).from(&id).apart());
    survey.report(&path, []);

    entry.define("__dirname", root);
    entry.define("HOME", &machine.home);
    for (placeholder, name) in [("DESKTOP", "Desktop"), ("DOCUMENTS", "Documents"), ("DOWNLOADS", "Downloads")] {
        entry.define(placeholder, &machine.in_home(name));
    }
    entry.define_separator(machine.os);
    let settings_path = folder.join("Claude Extensions Settings").join(format!("{id}.json"));
    let settings = survey.settings(&settings_path);
    apply_user_config(&mut entry, &manifest.value["user_config"], &settings.value["userConfig"]);
    if settings.value["isEnabled"] == false {
        survey.switch_off(&mut entry, &settings_path, "isEnabled");
    }
    if entry.value["command"] == "node" {
        // The app runs these with a Node.js of its own.
        entry.context.unknowns.push("node".to_owned());
    }
    Some(entry)
}

fn apply_user_config(entry: &mut Entry, declared: &Value, chosen: &Value) {
    let mut values = serde_json::Map::new();
    values
        .extend(declared.as_object().into_iter().flatten().map(|(key, field)| (key.clone(), field["default"].clone())));
    values.extend(chosen.as_object().cloned().unwrap_or_default());
    if let Some(args) = entry.value.get_mut("args").and_then(Value::as_array_mut) {
        let several =
            |arg: &Value| values.get(arg.as_str()?.strip_prefix("${user_config.")?.strip_suffix('}')?)?.as_array();
        *args = args.iter().flat_map(|arg| several(arg).cloned().unwrap_or_else(|| vec![arg.clone()])).collect();
    }
    // A sensitive value is stored encrypted, and stays the client's.
    for (key, value) in text_map(&values.into()).into_iter().filter(|(_, value)| !value.starts_with("__encrypted__")) {
        let value = value.replace("${HOME}", &entry.context.placeholders["HOME"]);
        entry.pinned.insert(format!("user_config.{key}"), format!("{key}={value}"));
        entry.context.placeholders.insert(format!("user_config.{key}"), value);
    }
}

/// On macOS the app puts every Node.js of nvm, and Homebrew's folders, ahead of the few that it is given. It sorts
/// the versions as text, and ignores nvm's default.
fn prepare(env: &mut Environment, start: &Start<'_>) {
    if env.os() == Os::MacOs && !start.registration.ad_hoc {
        let nvm = env.get("HOME").into_iter().flat_map(|home| children(&Path::new(home).join(".nvm/versions/node")));
        let mut versions: Vec<_> = nvm.map(|version| version.join("bin")).filter(|bin| bin.is_dir()).collect();
        versions.sort();
        let nodes: String = versions.iter().rev().map(|bin| format!("{}:", bin.display())).collect();
        let path = format!("{nodes}/usr/local/bin:/opt/homebrew/bin:{}", env.get("PATH").unwrap_or_default());
        env.set("PATH", path, Origin::Client);
    }
}

fn log(machine: &Machine, registration: &Registration) -> Option<Log> {
    let mut places: Vec<_> = folders(machine).iter().map(|folder| folder.join("logs")).collect();
    match machine.os {
        Os::MacOs => places.push(machine.in_home("Library/Logs/Claude")),
        Os::Windows => places.push(machine.in_local_app_data("Claude/Logs")),
        Os::Linux => {}
    }
    let file = format!("mcp-server-{}.log", registration.identity.name.replace(['/', '\\'], "-"));
    Some(Log {
        path: newest(places.iter().map(|place| place.join(&file)))?,
        last_attempt,
        shareable: |line, _| Some(line.to_owned()),
    })
}

/// The app's lines start with a time; the server's stderr is mixed in without one. "Server started and connected
/// successfully" only means that a process was spawned, so it takes a message from the server to count.
fn last_attempt(text: &str, _: &Identity) -> Option<Attempt> {
    const FAILURES: [&str; 3] = ["[error]", "transport closed unexpectedly", "Request timed out"];
    let mut attempt: Option<Attempt> = None;
    let mut missing = None;
    for line in text.lines() {
        if failure_in(line) == ConnectionOutcome::CommandNotFound {
            missing.get_or_insert(line);
        }
        let Some((at, words)) = line.split_once(' ').and_then(|(time, words)| Some((time.parse().ok()?, words))) else {
            continue;
        };
        if words.contains("Initializing server") {
            (attempt, missing) = (None, None);
        } else if attempt.is_some() && !words.contains("[error] spawn ") {
            // What follows an attempt's outcome is its aftermath, but a failure to spawn is always a new attempt.
            continue;
        } else if words.contains("Message from server") {
            attempt = Some((at, ConnectionOutcome::Connected, "Message from server".to_owned()));
        } else if FAILURES.iter().any(|failure| words.contains(failure)) {
            let line = missing.unwrap_or(words);
            attempt = Some((at, failure_in(line), line.split(" { metadata").next().unwrap_or(line).to_owned()));
        }
    }
    attempt
}
