//! Claude Code.

mod files;
mod log;
mod plugins;
mod policy;
mod records;

use crate::model::{
    Environment, InvalidToolRule, LimitCovers, Opening, Origin, OutputSchemaRule, ReplyParser, Tolerance,
};
use crate::stages::clients::expansion::{Expansion, Form};
use crate::stages::clients::rules::*;

pub(super) static CLIENT: Client = Client {
    usual_file: files::state_path,
    traces: |machine| vec![files::state_path(machine), files::folder(machine)],
    remembers: files::remembered,
    entries: files::entries,
    file: files::named,
    reach: Reach::FileSystem,
    records_approval: true,
    own: Dialect {
        accepts: Accepts { bom: Stance::Accepted, empty: Stance::Accepted, ..Accepts::STRICT },
        shape: Shape {
            cwd: None,
            header_helper: Some("headersHelper"),
            numbers: &["timeout"],
            ignored: &["cwd", "disabled", "enabled", "envFile"],
            types: &[
                ("stdio", Kind::Stdio),
                ("http", Kind::Http),
                ("streamable-http", Kind::Http),
                ("sse", Kind::Sse),
                ("ws", Kind::Unsupported),
            ],
            typing: Typing::RequiredForUrl,
            scalar_args: Stance::Refused,
            scalar_env: Stance::Refused,
            ..Shape::USUAL
        },
        expansion: Expansion::of(&[Form::Braced]),
        ..Dialect::USUAL
    },
    launch: Launch {
        habitat: Habitat::Terminal,
        prepare,
        folder: UsualFolder::Current,
        limit_ms: Some(30_000),
        limit_is_assumed: false,
        limit_settings: &[LimitSetting {
            key: "MCP_TIMEOUT",
            unit: Unit::Milliseconds,
            place: Place::Variable(files::settings_path),
        }],
        opening: Opening { discovers: true, ..Launch::VERIFIED_OPENING },
        skips_discovery: |env| env.get("MCP_PROTOCOL_NEGOTIATION") == Some("legacy"),
        limit_covers: LimitCovers::EachRequest,
        declares: &[Capability::Roots, Capability::Elicitation],
        tolerance: |server| Tolerance {
            parser: ReplyParser::ClaudeCode,
            invalid_tool: InvalidToolRule::DropsTool,
            output_schemas: OutputSchemaRule::Forgiving,
            needs_declaration: true,
            ..Launch::fits_names(128, &format!("mcp__{server}__"))
        },
        assumptions: &[],
        longer_path: LongerPath::After("${PATH}"),
        ..Launch::USUAL
    },
    log: log::find,
    records: records::RECORDS,
    ..Client::USUAL
};

/// The provider credentials that `CLAUDE_CODE_SUBPROCESS_ENV_SCRUB` takes away.
const SCRUBBED: [&str; 8] = [
    "ANTHROPIC_API_KEY",
    "ANTHROPIC_AUTH_TOKEN",
    "CLAUDE_CODE_OAUTH_TOKEN",
    "AWS_SECRET_ACCESS_KEY",
    "AWS_SESSION_TOKEN",
    "AWS_BEARER_TOKEN_BEDROCK",
    "GOOGLE_APPLICATION_CREDENTIALS",
    "AZURE_CLIENT_SECRET",
];

fn prepare(env: &mut Environment, start: &Start<'_>) {
    let is_on = |name| matches!(start.client_env.get(name), Some("1" | "true"));
    let os = env.os();
    env.retain(|variable| !variable.name.starts_with("OTEL_"));
    if is_on("CLAUDE_CODE_MCP_ALLOWLIST_ENV") {
        env.retain(|variable| is_sdk_variable(os, &os.fold_name(&variable.name), &variable.value));
    } else {
        env.set("NoDefaultCurrentDirectoryInExePath", "1", Origin::Client);
    }
    if is_on("CLAUDE_CODE_SUBPROCESS_ENV_SCRUB") {
        env.retain(|variable| !SCRUBBED.contains(&variable.name.as_str()));
    }
    env.set("CLAUDECODE", "1", Origin::Client);
    env.set("CLAUDE_PROJECT_DIR", start.folder.display().to_string(), Origin::Client);
    for name in ["CLAUDE_PLUGIN_ROOT", "CLAUDE_PLUGIN_DATA"] {
        if let Some(folder) = start.registration.context.placeholders.get(name) {
            env.set(name, folder, Origin::Client);
        }
    }
}
