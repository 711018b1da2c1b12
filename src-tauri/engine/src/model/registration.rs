//! What the clients' files say: the result of the `clients` stage.

use std::collections::BTreeMap;
use std::path::PathBuf;

use chrono::{DateTime, Utc};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use strum::Display;
use ts_rs::TS;

use super::{CallStep, ClientId, Limit, RawFinding, ToolFilter, Transport};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS, JsonSchema, Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Scope {
    User,
    Project,
    Local,
    Managed,
    Plugin,
}

/// What makes a server the same server after an edit.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Identity {
    pub client: ClientId,
    pub scope: Scope,
    pub project: Option<PathBuf>,
    /// Tells apart files that one client reads in one scope: a profile, a plugin, a file named by the user.
    /// `None` for the client's usual file.
    pub origin: Option<String>,
    pub name: String,
}

impl Identity {
    /// The client and the name in an id.
    pub(crate) fn read_id(id: &str) -> Option<(ClientId, &str)> {
        let (client, rest) = id.split_once(':')?;
        Some((client.parse().ok()?, rest.split_once(':')?.1))
    }

    /// `client:scope:name`, with a short digest of the project and origin before the name when there is one.
    /// History and approvals are stored under it, so its form is fixed.
    pub fn id(&self) -> String {
        let Self { client, scope, project, origin, name } = self;
        if project.is_none() && origin.is_none() {
            return format!("{client}:{scope}:{name}");
        }
        let project = project.as_deref().map(|path| path.to_string_lossy()).unwrap_or_default();
        let digest = Sha256::digest(format!("{project}\0{}", origin.as_deref().unwrap_or_default()));
        format!("{client}:{scope}@{}:{name}", &format!("{digest:x}")[..12])
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    /// JSON, with or without comments.
    Json,
    Toml,
    Yaml,
}

/// Where an entry is written.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Source {
    pub path: PathBuf,
    pub line: Option<u32>,
    pub format: Format,
    /// The keys from the file's root to the entry. An index in a list is written in decimal.
    pub pointer: Vec<String>,
}

/// Everything that files contribute to a launch, as written, in one shape for every client.
/// Approvals are pinned to its fingerprint.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Definition {
    pub transport: Transport,
    pub command: Option<String>,
    pub args: Vec<String>,
    /// `None` removes a variable.
    pub env: BTreeMap<String, Option<String>>,
    pub cwd: Option<String>,
    pub url: Option<String>,
    pub headers: BTreeMap<String, String>,
    /// A command whose output is more headers.
    pub header_helper: Option<String>,
    /// Whatever else shapes the launch, under a stable label: an env file's path and content, the names
    /// of variables to pass on, a project's own settings. Treated as secret.
    pub extra: BTreeMap<String, String>,
}

impl std::fmt::Debug for Definition {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Definition").field("command", &self.command).finish_non_exhaustive()
    }
}

/// What surrounds an entry in its client. The part that a project controls is also pinned in [`Definition::extra`].
#[derive(Clone, Default)]
pub struct Context {
    /// The project folder that the client is started in.
    pub folder: Option<PathBuf>,
    /// The current folder, where the client would start this server but has not been told to trust it. `python -m`,
    /// `npx` and `uv` run what they find in their folder, so the server starts at home instead.
    pub untrusted_folder: Option<PathBuf>,
    /// Written in the common `mcpServers` form, which the client reads besides its own.
    pub portable: bool,
    /// Values for `${name}` that belong to this entry, such as a plugin's folder.
    pub placeholders: BTreeMap<String, String>,
    /// Set in the client's own environment by its settings.
    pub settings_env: BTreeMap<String, String>,
    /// Loaded by the client for itself, where its environment has no such variable.
    pub fallback_env: BTreeMap<String, String>,
    /// From the entry's own env file.
    pub env_file: BTreeMap<String, String>,
    /// A start-up limit from the client's settings, outside the entry.
    pub limit: Option<Limit>,
    /// What the client supplies to every launch of this entry, and Trilight cannot.
    pub unknowns: Vec<String>,
    /// Variables that the client may get from a project file which Trilight does not apply.
    pub withheld: Vec<String>,
    pub tool_filter: ToolFilter,
    pub project_check: Option<ProjectCheck>,
}

impl std::fmt::Debug for Context {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Context").field("folder", &self.folder).finish_non_exhaustive()
    }
}

/// What a project's `trilight.toml` asks of one server.
#[derive(Debug, Clone, PartialEq)]
pub struct ProjectCheck {
    pub call: Option<CallStep>,
    /// Each must be listed.
    pub tools: Vec<String>,
}

/// Whether the client would start the server. Each reason not to comes with a finding.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    Active,
    Disabled,
    Shadowed,
    /// The client refuses the entry or its whole file.
    Rejected,
}

/// Whether launching needs the user's say.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Trust {
    /// The user's own file, an administrator's, or one named on the command line.
    Own,
    /// A project's file, which the user has approved in the client.
    ApprovedInClient,
    /// A project's file with no approval in the client.
    Unapproved,
}

#[derive(Debug, Clone)]
pub struct Registration {
    pub identity: Identity,
    /// `None` for a server given on the command line.
    pub source: Option<Source>,
    pub definition: Definition,
    /// The entry in the client's own shape, after any merging.
    pub entry: serde_json::Value,
    pub context: Context,
    pub standing: Standing,
    pub trust: Trust,
    /// Given by `--config`, `--url` or a command line: it starts from Trilight's own environment.
    pub ad_hoc: bool,
    /// When its project was last used in the client, if that is known.
    pub last_used: Option<DateTime<Utc>>,
    pub findings: Vec<RawFinding>,
}

#[derive(Debug, Clone)]
pub struct ConfigFile {
    pub path: PathBuf,
    pub client: ClientId,
    /// `None` for a file that its client takes no servers from.
    pub scope: Option<Scope>,
    pub findings: Vec<RawFinding>,
}

/// Which files to read.
#[derive(Debug, Clone, Default)]
pub struct Query {
    /// Only this client. With `config`, the client whose rules apply.
    pub client: Option<ClientId>,
    /// Read besides the current folder and the projects that clients remember.
    pub projects: Vec<PathBuf>,
    /// Read this file alone.
    pub config: Option<PathBuf>,
    /// Files that the user added, read besides the clients' own.
    pub extra_files: Vec<(ClientId, PathBuf)>,
    /// Leave out the remembered projects in the folders that macOS asks the user about.
    pub spares_private_folders: bool,
    /// Read these bytes in place of that file, to try a repair before it is written.
    pub overlay: Option<(PathBuf, Vec<u8>)>,
}

#[derive(Debug, Clone, Default)]
pub struct Inventory {
    pub files: Vec<ConfigFile>,
    pub registrations: Vec<Registration>,
    /// Every file and folder that was consulted, present or not. The monitor watches these.
    pub looked: Vec<PathBuf>,
}
