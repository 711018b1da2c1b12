//! Qwen Code, a fork of Gemini CLI.

mod records;

use std::path::PathBuf;

use super::gemini::{self, Family};
use crate::model::machine::Machine;
use crate::model::names::fits_wildcards;
use crate::model::{Limit, LimitCovers, LimitSource, OutputSchemaRule, ReplyParser, Tolerance, Transport};
use crate::stages::clients::expansion::{Expansion, Form};
use crate::stages::clients::rules::*;

pub(super) static CLIENT: Client = Client {
    usual_file: |machine| folder(machine).join("settings.json"),
    traces: |machine| vec![folder(machine)],
    entries: |survey| FAMILY.entries(survey),
    own: Dialect {
        shape: Shape { types: &[], ..SHAPE },
        expansion: Expansion::of(&[Form::Braced, Form::Bare]),
        ..gemini::DIALECT
    },
    portable: Some(Dialect { shape: SHAPE, expansion: Expansion::NONE, ..gemini::DIALECT }),
    launch: Launch {
        inherits: Inherits::Only(|_, name, _| !OWN_SECRETS.contains(&name)),
        prepare: Launch::USUAL.prepare,
        configure: Launch::USUAL.configure,
        falls_back_to_sse: |_| false,
        limit_ms: Some(30_000),
        limit_settings: &[LimitSetting::in_entry("discoveryTimeoutMs", Unit::Milliseconds)],
        special_limit: |registration| {
            let is_remote = registration.definition.url.is_some();
            is_remote.then_some(Limit { ms: Some(5000), source: LimitSource::ClientDefault })
        },
        limit_covers: LimitCovers::HandshakeAndList,
        tolerance: |_| Tolerance {
            parser: ReplyParser::TypeScriptSdk2,
            output_schemas: OutputSchemaRule::Unused,
            ..Tolerance::TYPESCRIPT_SDK
        },
        ..gemini::LAUNCH
    },
    records: records::RECORDS,
    ..Client::USUAL
};

const FAMILY: Family = Family {
    name: "qwen",
    home: |machine| machine.home.clone(),
    folder,
    system: ["/etc/qwen-code", "/Library/Application Support/QwenCode", r"C:\ProgramData\qwen-code"],
    variable: "QWEN_CODE_SYSTEM",
    settings_file: |survey, path, layer| survey.entries(path, layer),
    // Its record of approved servers is not read, so they are approved here.
    trusts: |_, _| false,
    names_server: fits_wildcards,
    block_tools: |entry, settings| entry.deny_tools(&entry.name.clone(), &settings["permissions"]["deny"]),
};

const SHAPE: Shape = Shape {
    urls: &[("httpUrl", Transport::Http), ("url", Transport::Sse)],
    scalar_env: Stance::Unknown,
    ..gemini::DIALECT.shape
};

const OWN_SECRETS: [&str; 3] = ["QWEN_SERVER_TOKEN", "QWEN_DAEMON_TOKEN", "QWEN_CODE_EXTERNAL_TOOL_GUARD_TOKEN"];

fn folder(machine: &Machine) -> PathBuf {
    machine.movable("QWEN_HOME", ".qwen")
}
