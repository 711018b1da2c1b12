//! How one client would start one server: the result of the `launch` stage.

use std::collections::BTreeMap;
use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{ClientId, Environment, RawFinding, SignInPlan, Transport};

/// The protocol revisions that open with `initialize`, oldest first.
pub const LEGACY_REVISIONS: &[&str] = &["2024-10-07", "2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"];
/// The stateless revision, which opens with `server/discover`.
pub const MODERN_REVISION: &str = "2026-07-28";

#[derive(Debug, Clone)]
pub struct LaunchPlan {
    pub client: ClientId,
    pub server_name: String,
    /// `None` when the entry names nothing that could be started.
    pub endpoint: Option<Endpoint>,
    pub opening: Opening,
    pub limit: Limit,
    pub tolerance: Tolerance,
    pub basis: Basis,
    /// Values that only the client holds, such as `${input:key}`, or that a modelled environment lacks.
    /// With any, a failure proves nothing.
    pub unknowns: Vec<String>,
    /// Fluent ids of what this plan takes on trust about the client.
    pub assumptions: Vec<&'static str>,
    /// What expansion showed: `unset-variable`, `empty-secret`, `unexpanded-path`.
    pub findings: Vec<RawFinding>,
}

impl LaunchPlan {
    pub fn process(&self) -> Option<&ProcessPlan> {
        match &self.endpoint {
            Some(Endpoint::Process(process)) => Some(process),
            _ => None,
        }
    }

    pub fn remote(&self) -> Option<&RemotePlan> {
        match &self.endpoint {
            Some(Endpoint::Remote(remote)) => Some(remote),
            _ => None,
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub enum Endpoint {
    Process(ProcessPlan),
    Remote(RemotePlan),
}

#[derive(Debug, Clone, PartialEq)]
pub struct ProcessPlan {
    pub command: String,
    pub args: Vec<String>,
    /// The child's whole environment.
    pub env: Environment,
    pub cwd: PathBuf,
    pub style: SpawnStyle,
}

/// How a program turns a command into a process. All but `Shell` agree outside Windows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SpawnStyle {
    /// No PATHEXT and no shell, as Node.js's own `spawn`: a `.cmd` cannot be started.
    Direct,
    /// PATH and PATHEXT are searched, and a `.cmd` or `.bat` goes through cmd.exe with quoting.
    Resolving,
    /// The command goes through the system's shell.
    Shell,
}

#[derive(Clone, PartialEq)]
pub struct RemotePlan {
    pub url: String,
    pub transport: Transport,
    /// Whether the client tries HTTP+SSE after Streamable HTTP is refused.
    pub falls_back_to_sse: bool,
    pub headers: BTreeMap<String, String>,
    /// Prints a JSON object of more headers.
    pub header_helper: Option<ProcessPlan>,
    /// The client's own environment, for proxy and certificate settings.
    pub env: Environment,
    pub sign_in: SignInPlan,
    /// The client reaches it through a local proxy, which this plan leaves out.
    pub behind_proxy: bool,
}

impl std::fmt::Debug for RemotePlan {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("RemotePlan").field("transport", &self.transport).finish_non_exhaustive()
    }
}

/// The first message that the client sends.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Opening {
    /// It speaks the stateless revision, and tries `server/discover` first.
    pub discovers: bool,
    /// The revision that it asks for in `initialize`.
    pub revision: &'static str,
    /// Whether these are known of the client. If not, a mismatch fails nothing.
    pub verified: bool,
}

/// The client's start-up limit.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS, JsonSchema)]
pub struct Limit {
    /// `None`: the client waits for ever.
    pub ms: Option<u32>,
    pub source: LimitSource,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "kebab-case", tag = "kind", content = "name")]
pub enum LimitSource {
    ClientDefault,
    /// The key or variable that sets it.
    Setting(String),
    /// Nobody knows the client's limit, so passing it fails nothing.
    Assumed,
    /// Entered in Trilight, in place of an assumed one.
    User,
}

/// What the client does with a server that bends the rules.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct Tolerance {
    pub invalid_tool: InvalidToolRule,
    /// It skips a byte order mark before a message, as the Rust SDK does.
    pub skips_bom: bool,
    /// It holds a schema to what its models accept, so an array must say what its items are.
    pub needs_items: bool,
    /// The longest name that still works for a tool of this server, the client's prefix taken off.
    /// `None` where it shortens names itself or nothing is known.
    pub longest_tool_name: Option<usize>,
    pub most_tools: Option<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum InvalidToolRule {
    #[default]
    Unknown,
    DropsTool,
    DropsList,
}

/// Where the inherited part of an environment came from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS, JsonSchema, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Basis {
    /// Trilight's own, which stands where the client would.
    Own,
    LoginShell,
    /// A model of the desktop session's.
    DesktopSession,
    Registry,
}
