//! How much a tool must reach in order to answer.

use serde_json::Value;

use super::description::Description;
use super::name::Name;
use crate::model::names::words_of;

/// Ordered from the least telling.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    /// A ping, a help text or the server's own version.
    Greeting,
    /// What a server may well know by itself, such as its profiles or the formats that it supports.
    OwnData,
    /// It may turn out to need an argument, or rights that the user lacks.
    Demanding,
    Version,
    Other,
    Status,
    /// Below a list, since many services answer a health check without looking at the key.
    Health,
    List,
    WhoAmI,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rank {
    pub kind: Kind,
    /// Decides among tools of one kind.
    merit: i32,
}

#[rustfmt::skip]
const GREETINGS: &[&str] = &[
    "ping", "pong", "echo", "hello", "greet", "greeting", "noop", "heartbeat", "alive", "help", "guide",
    "instructions", "readme", "documentation", "docs", "manual", "tutorial", "examples",
];
const OWN_VERSION: &[&str] = &["mcp server version", "version of this", "version of the mcp", "mcp version"];

#[rustfmt::skip]
const OWN_DATA: &[&str] = &[
    "allowed", "supported", "capabilities", "tools", "toolsets", "commands", "operations", "endpoints", "paths", "apis",
    "profiles", "contexts", "connections", "sessions", "instances", "presets", "templates", "formats", "providers",
    "prompts", "themes", "languages", "regions", "timezones", "time", "date", "datetime", "syntax", "reference",
    "guidelines", "practices", "about", "mcp", "cached",
];
#[rustfmt::skip]
const OWN_DATA_PHRASES: &[&str] = &[
    "bundled", "built in", "static", "hardcoded", "hard coded", "predefined", "openapi", "this mcp server",
    "the mcp server", "in memory cache", "config file", "configuration file", "offline",
];
const LISTS_WHAT_IS_CONFIGURED: &[&str] =
    &["list configured", "list all configured", "list the configured", "lists configured", "lists all configured"];

/// What an account or an installation has at its top, and so can list without being told where.
#[rustfmt::skip]
const TOP_LEVEL: &[&str] = &[
    "projects", "workspaces", "organizations", "teams", "spaces", "repositories", "repos", "databases", "schemas",
    "tables", "collections", "indexes", "indices", "buckets", "namespaces", "clusters", "nodes", "containers",
    "boards", "channels", "folders", "sites", "zones", "domains", "topics", "queues", "dashboards", "devices", "tags",
    "labels", "bases", "libraries", "calendars",
];
/// These answers are long, or are somebody's correspondence.
const BULKY: &[&str] = &["logs", "events", "history", "messages", "emails", "mails", "documents", "files", "activity"];
const PRIVILEGED: &[&str] = &["admin", "org", "enterprise", "billing"];
const SUBJECTS: &[&str] = &["id", "uuid", "key", "name", "path", "url", "query", "q", "sql", "slug"];

impl Rank {
    pub fn of(name: &Name, description: &Description, tool: &Value) -> Self {
        let arguments = || tool["inputSchema"]["properties"].as_object().into_iter().flatten();
        let is_subject = |argument: &str| words_of(argument).split(' ').any(|word| SUBJECTS.contains(&word));
        let takes_a_subject = arguments().any(|(argument, _)| is_subject(argument));
        let says_required = arguments().any(|(_, schema)| calls_itself_required(schema));

        let kind = kind_by_words(name, description);
        let lacks_its_subject = takes_a_subject && matches!(kind, Kind::Other | Kind::Status);
        let is_privileged = name.has(PRIVILEGED) && !name.ends_with(PRIVILEGED);
        let is_demanding = says_required
            || lacks_its_subject
            || is_privileged
            || name.has(&["search", "find", "query", "lookup"])
            || description.says(&["deprecated", "admin only", "requires admin"]);

        let merits = [
            (name.has(TOP_LEVEL), 1),
            (name.has(&["list"]), 1),
            // This makes up for the word itself.
            (name.has(&["all"]), 3),
            (name.has(BULKY), -3),
            (takes_a_subject, -2),
            (name.has(&["available", "types", "categories", "models", "accounts"]), -2),
            (arguments().count() > 8, -1),
        ];
        // Each further word narrows it, often to an add-on: `list_teams` is surer than `list_oncall_teams`.
        let narrowness = 2 * name.len() as i32;
        Self {
            kind: if is_demanding { kind.min(Kind::Demanding) } else { kind },
            merit: merits.iter().filter(|(applies, _)| *applies).map(|(_, merit)| merit).sum::<i32>() - narrowness,
        }
    }
}

fn kind_by_words(name: &Name, description: &Description) -> Kind {
    let is_version = name.has(&["version"]);
    let is_own_version = is_version && (name.has(&["mcp"]) || description.says(OWN_VERSION));
    let is_about_the_user = name.has(&["user", "account"]) && description.says(&["current", "authenticated"]);
    // What is "configured in Grafana" is not the server's own.
    let lists_its_setup = description.says(LISTS_WHAT_IS_CONFIGURED) && !description.says(&["in"]);
    if name.asks_who_am_i() || is_about_the_user && name.len() == 2 {
        Kind::WhoAmI
    } else if is_own_version || name.has(GREETINGS) {
        Kind::Greeting
    } else if name.has(OWN_DATA) || description.says(OWN_DATA_PHRASES) || lists_its_setup {
        Kind::OwnData
    } else if name.checks_health() {
        Kind::Health
    } else if name.has(&["list", "ls", "ps", "all", "count"]) {
        Kind::List
    } else if name.has(&["status", "stats", "statistics", "usage", "overview", "check"]) {
        Kind::Status
    } else if name.ends_in_a_plural() && !name.ends_with(&["details"]) || description.begins_by_listing() {
        Kind::List
    } else if is_version || name.has(&["info"]) {
        Kind::Version
    } else {
        Kind::Other
    }
}

/// Some schemas leave an argument optional, and demand it only in words.
fn calls_itself_required(schema: &Value) -> bool {
    let text = schema["description"].as_str().unwrap_or_default().to_ascii_lowercase();
    let conditions = ["not required", "optional", "required if", "required when", "required for", "required only"];
    text.contains("required") && !conditions.iter().any(|condition| text.contains(condition))
}
