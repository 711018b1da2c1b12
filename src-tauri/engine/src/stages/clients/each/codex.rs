//! Codex.

mod plugins;
mod records;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::model::machine::Machine;
use crate::model::{
    Environment, Format, InvalidToolRule, LimitCovers, Opening, Origin, Os, OutputSchemaRule, RemotePlan, ReplyParser,
    Scope, Tolerance,
};
use crate::stages::clients::folders::real;
use crate::stages::clients::rules::*;
use crate::stages::clients::survey::{Entry, Layer, Survey, text_map};

pub(super) static CLIENT: Client = Client {
    usual_file,
    traces: |machine| vec![folder(machine)],
    remembers: |survey| trust_levels(survey).into_iter().map(|(project, _)| project).collect(),
    entries,
    name_signs: Some("_:@/.-"),
    reach: Reach::Repository,
    clash: Clash::Merges,
    records_approval: true,
    own: Dialect {
        format: Format::Toml,
        accepts: Accepts { other_encodings: Stance::Refused, ..Accepts::LENIENT },
        shape: SHAPE,
        ..Dialect::USUAL
    },
    // A plugin's file is JSON, with the same keys.
    portable: Some(Dialect {
        shape: Shape { root: "mcpServers", invalid_entry: Voids::Entry, ..SHAPE },
        ..Dialect::USUAL
    }),
    launch: Launch {
        on_windows: WindowsStart::Plain,
        habitat: Habitat::Terminal,
        inherits: Inherits::Only(is_passed_on),
        prepare,
        connect,
        folder: UsualFolder::Current,
        falls_back_to_sse: |_| false,
        limit_ms: Some(30_000),
        limit_is_assumed: false,
        limit_settings: &[
            LimitSetting::in_entry("startup_timeout_sec", Unit::Seconds),
            LimitSetting::in_entry("startup_timeout_ms", Unit::Milliseconds),
        ],
        limit_covers: LimitCovers::EachRequest,
        declares: &[Capability::Elicitation],
        opening: Opening { discovers: true, revision: "2025-06-18", ..Launch::VERIFIED_OPENING },
        assumptions: &[],
        tolerance: |_| Tolerance {
            parser: ReplyParser::RustSdk,
            invalid_tool: InvalidToolRule::DropsList,
            output_schemas: OutputSchemaRule::Unused,
            skips_bom: true,
            ..Tolerance::default()
        },
        ..Launch::USUAL
    },
    records: records::RECORDS,
    ..Client::USUAL
};

const SHAPE: Shape = Shape {
    root: "mcp_servers",
    headers: "http_headers",
    header_helper: Some("http_headers_helper"),
    pinned: &["env_vars", "bearer_token_env_var", "env_http_headers"],
    numbers: &["startup_timeout_sec", "startup_timeout_ms", "tool_timeout_sec"],
    ignored: &["disabled"],
    types: &[],
    switches: &[Switch("enabled", false)],
    allow_list: Some(AllowList::Exact("enabled_tools")),
    deny_list: Some("disabled_tools"),
    scalar_args: Stance::Refused,
    scalar_env: Stance::Refused,
    invalid_entry: Voids::File,
    forbidden,
    ..Shape::USUAL
};

fn folder(machine: &Machine) -> PathBuf {
    machine.movable("CODEX_HOME", ".codex")
}

/// Each project in the user's own file, and whether it is trusted.
fn trust_levels(survey: &mut Survey<'_>) -> Vec<(PathBuf, bool)> {
    let config = survey.document(&usual_file(survey.machine), Format::Toml).unwrap_or_default();
    let projects = config.value["projects"].as_object().into_iter().flatten();
    projects.map(|(path, record)| (real(Path::new(path)), record["trust_level"] == "trusted")).collect()
}

fn usual_file(machine: &Machine) -> PathBuf {
    folder(machine).join("config.toml")
}

fn entries(survey: &mut Survey<'_>) -> Vec<Entry> {
    let machine = survey.machine;
    let system = machine.system_folder("/etc/codex", "/etc/codex", r"C:\ProgramData\OpenAI\Codex");
    let user_file = usual_file(machine);
    let mut entries = survey.entries(&system.join("config.toml"), &Layer::own(Scope::Managed));
    entries.extend(survey.entries(&user_file, &Layer::user()));
    let levels: HashMap<_, _> = trust_levels(survey).into_iter().collect();
    let trusts = |survey: &mut Survey<'_>, folder: &Path| {
        levels.get(folder).or_else(|| levels.get(&survey.repository_of(folder)?)) == Some(&true)
    };
    survey.note_trust(trusts);
    let own_folder = real(&folder(machine));
    for project in survey.project_folders().into_iter().filter(|project| project.join(".codex") != own_folder) {
        let is_trusted = trusts(survey, &project);
        entries.extend(survey.in_project(".codex/config.toml", &Layer::project(&project).approved_if(is_trusted)));
    }
    let managed = if machine.os == Os::Windows { folder(machine) } else { system.clone() }.join("managed_config.toml");
    entries.extend(survey.entries(&managed, &Layer::own(Scope::Managed).from("managed_config")));

    entries.extend(plugins::entries(survey));

    let requirements = system.join("requirements.toml");
    if let Some(allowed) = survey.document(&requirements, Format::Toml).unwrap_or_default().value.get("mcp_servers") {
        for entry in entries.iter_mut().filter(|entry| entry.layer.scope != Scope::Plugin) {
            let differs = |(key, wanted): (&String, &Value)| {
                wanted.is_string() && entry.value.get(key).is_some_and(|written| written != wanted)
            };
            if allowed[&entry.name]["identity"].as_object().is_none_or(|identity| identity.iter().any(differs)) {
                survey.switch_off(entry, &requirements, "mcp_servers");
            }
        }
    }
    for name in ["config.json", "mcp.json"] {
        let strays = survey.misfiled(&folder(machine).join(name), &Layer::user(), &user_file, &entries);
        entries.extend(strays);
    }
    entries
}

fn forbidden(entry: &Value) -> Option<&'static str> {
    let keys: &[_] = match entry.get("command") {
        Some(_) => &["url", "bearer_token", "bearer_token_env_var", "http_headers", "env_http_headers"],
        None if entry.get("url").is_some() => &["args", "env", "env_vars", "cwd", "bearer_token"],
        None => &[],
    };
    keys.iter().copied().find(|key| entry.get(key).is_some())
}

fn is_passed_on(os: Os, name: &str, _: &str) -> bool {
    #[rustfmt::skip]
    const UNIX: &[&str] = &[
        "HOME", "LOGNAME", "PATH", "SHELL", "USER", "__CF_USER_TEXT_ENCODING", "LANG", "LC_ALL", "TERM", "TMPDIR", "TZ",
    ];
    #[rustfmt::skip]
    const WINDOWS: &[&str] = &[
        "PATH", "PATHEXT", "USERNAME", "USERDOMAIN", "USERPROFILE", "TEMP", "TMP", "SHELL", "COMSPEC", "SYSTEMROOT",
        "WINDIR", "SYSTEMDRIVE", "HOMEDRIVE", "HOMEPATH", "PROGRAMFILES", "PROGRAMFILES(X86)", "PROGRAMW6432",
        "PROGRAMDATA", "LOCALAPPDATA", "APPDATA", "TMPDIR", "POWERSHELL", "PWSH",
    ];
    let names = if os == Os::Windows { WINDOWS } else { UNIX };
    names.contains(&name)
}

fn prepare(env: &mut Environment, start: &Start<'_>) {
    let items = start.registration.entry["env_vars"].as_array().into_iter().flatten();
    for name in items.filter_map(|item| item.as_str().or(item["name"].as_str())) {
        if let Some(value) = start.client_env.get(name) {
            env.set(name, value, Origin::Inherited);
        }
    }
}

fn connect(plan: &mut RemotePlan, start: &Start<'_>) -> Vec<String> {
    let entry = &start.registration.entry;
    let value_of = |name: &str| start.client_env.get(name).filter(|value| !value.is_empty());
    for (header, name) in text_map(&entry["env_http_headers"]) {
        plan.headers.extend(value_of(&name).map(|value| (header, value.to_owned())));
    }
    let Some(name) = entry["bearer_token_env_var"].as_str() else { return Vec::new() };
    let Some(token) = value_of(name) else { return vec![name.to_owned()] };
    plan.headers.insert("Authorization".to_owned(), format!("Bearer {token}"));
    Vec::new()
}
