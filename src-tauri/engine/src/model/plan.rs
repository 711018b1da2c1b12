//! How one client would start one server: the result of the `launch` stage.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use super::{
    ClientId, Environment, Handshake, InvalidToolRule, RawFinding, SignInPlan, Tolerance, ToolFilter, Transport,
};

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
    pub capabilities: Capabilities,
    pub limit: Limit,
    pub limit_covers: LimitCovers,
    pub tolerance: Tolerance,
    pub tool_filter: ToolFilter,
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

    /// Those of the listed tools that the client offers to its model.
    pub(crate) fn kept_tools<'a>(&self, handshake: &Handshake, listed: &'a [Value]) -> Cow<'a, [Value]> {
        let costs: Vec<_> = listed.iter().map(|tool| self.tolerance.cost_of(tool)).collect();
        let never_asks = self.tolerance.needs_declaration && !handshake.declares("tools");
        if never_asks || costs.contains(&Some(InvalidToolRule::DropsList)) {
            return Cow::Borrowed(&[]);
        }
        let is_kept = |(tool, cost): &(&Value, _)| *cost != Some(InvalidToolRule::DropsTool) && !self.blocks(tool);
        let kept: Vec<_> = listed.iter().zip(costs).filter(is_kept).map(|(tool, _)| tool).collect();
        if kept.len() == listed.len() { Cow::Borrowed(listed) } else { kept.into_iter().cloned().collect() }
    }

    /// Whether the user has blocked this entry of a tool list in the client.
    pub(crate) fn blocks(&self, tool: &Value) -> bool {
        tool["name"].as_str().is_some_and(|name| self.tool_filter.blocks(name))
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
    /// A batch file's full path follows `cmd.exe /C`, with no quotes around the whole line. Windows only.
    BareCmd,
    /// The arguments are the command line as they stand, for cmd.exe, which knows no `\"`. Windows only.
    Verbatim,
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

/// What the client tells a server that it can do.
#[derive(Debug, Clone, PartialEq, Eq, Default)]
pub struct Capabilities {
    /// The folder that it gives for `roots/list`, if it declares roots.
    pub root: Option<PathBuf>,
    pub elicitation: bool,
    pub sampling: bool,
}

/// What must be over within the client's start-up limit.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum LimitCovers {
    #[default]
    Handshake,
    /// The handshake, and then the tool list with a fresh allowance.
    EachRequest,
    HandshakeAndList,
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
