//! The layer 3 call, and what is known of a server before it is probed.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString};
use ts_rs::TS;

/// How far a passing call reached.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default, Serialize, Deserialize, TS, JsonSchema, Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Depth {
    #[default]
    Server,
    Inner,
    Upstream,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default)]
#[derive(Serialize, Deserialize, TS, JsonSchema, Display, EnumString)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Cost {
    #[default]
    Free,
    Remote,
    Browser,
    /// Never chosen for the user.
    Model,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct CallStep {
    pub tool: String,
    pub arguments: serde_json::Value,
    /// Text that the answer must contain. It overrides the catalogue of errors.
    pub expect: Option<String>,
}

/// What a tool's hints say that it may do, from the least.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Effect {
    ReadOnly,
    Unmarked,
    Writes,
    Destructive,
}

impl Effect {
    pub fn of(tool: &serde_json::Value) -> Self {
        let hints = &tool["annotations"];
        Self::from_hints(hints["readOnlyHint"].as_bool(), hints["destructiveHint"].as_bool())
    }

    /// By the protocol, a tool that writes is destructive unless it says otherwise.
    pub fn from_hints(read_only: Option<bool>, destructive: Option<bool>) -> Self {
        match (read_only, destructive) {
            (_, Some(true)) | (Some(false), None) => Self::Destructive,
            (Some(false), Some(false)) => Self::Writes,
            (None, _) => Self::Unmarked,
            (Some(true), _) => Self::ReadOnly,
        }
    }
}

/// Where the call behind the third light came from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS, JsonSchema, Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum CallSource {
    Saved,
    /// A project's check file.
    Project,
    Recipe,
    Guess,
    /// Named for this probe alone.
    Request,
    /// The client made it, and Trilight read its record.
    Client,
}

/// What a call must show before it passes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Proof {
    /// A good answer.
    #[default]
    Answer,
    /// Also that the server reached something, where the observer would have seen that.
    ReachIfObserved,
    /// Also that the server reached something, since it may have the answer by itself.
    Reach,
}

/// Who vouches for a call, which decides how its answer is judged.
#[derive(Debug, Clone, PartialEq)]
pub enum CallOrigin {
    /// Named by the user, now or in a saved check.
    User,
    Recipe(String),
    Guess,
}

#[derive(Debug, Clone, PartialEq)]
pub struct CallPlan {
    /// Made in order until one fails. The last of several always runs, for cleaning up.
    pub steps: Vec<CallStep>,
    pub origin: CallOrigin,
    pub source: CallSource,
    pub proof: Proof,
    pub depth: Depth,
    pub cost: Cost,
    /// Error texts that mean the server is healthy, such as "No active debug session".
    pub healthy_errors: Vec<String>,
    /// Ordinary-looking answers that mean the program behind the server did not work.
    pub hollow_answers: Vec<String>,
    /// An empty answer is a good one, as the branches of a new repository are.
    pub may_be_empty: bool,
}

impl CallPlan {
    pub fn new(steps: Vec<CallStep>, origin: CallOrigin) -> Self {
        let source = match origin {
            CallOrigin::User => CallSource::Request,
            CallOrigin::Recipe(_) => CallSource::Recipe,
            CallOrigin::Guess => CallSource::Guess,
        };
        let (proof, depth, cost, healthy_errors, hollow_answers) = Default::default();
        Self { steps, origin, source, proof, depth, cost, healthy_errors, hollow_answers, may_be_empty: false }
    }

    /// Nothing but its name says that it reaches whatever is behind the server.
    pub fn is_remote_guess(&self) -> bool {
        self.origin == CallOrigin::Guess && self.cost != Cost::Free
    }
}

#[derive(Debug, Clone, PartialEq)]
pub enum CallChoice {
    Make(CallPlan),
    /// `--no-call`, or the schedule says not yet.
    NotWanted,
    NoSafeCall,
    /// A recipe or a guess has a call, at a cost that the user has not allowed.
    NeedsPermission {
        tool: String,
        cost: Cost,
    },
    /// The call that the user chose names a tool that the server does not list.
    ToolGone(String),
    /// A tool of the saved check may now do more than the user agreed to.
    ToolRiskier(String),
}

/// What a recipe knows of a server, apart from its call.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Traits {
    pub recipe: Option<String>,
    /// Starting it opens a browser, prompts or signs in, so it is probed only on request.
    pub intrusive_launch: bool,
    /// It only relays to the remote server that its arguments name.
    pub proxy: bool,
    /// It holds a port, a lock or a browser profile, so two copies collide.
    pub exclusive: bool,
    /// Starting it ends a running copy, so not even a request starts it beside one.
    pub evicts_copy: bool,
    /// Programs that its tools start. A missing one is a failure even without a call.
    pub needs: Vec<String>,
    /// A folder that it writes in but does not make. A call that only reads would not miss it.
    pub data_folder: Option<std::path::PathBuf>,
    /// The flag or variable that would name its data file in full. Without it, the file lies beside the server's code.
    pub unset_data_setting: Option<String>,
    /// The folders that it was told to serve. It passes over a missing one, and a call proves only one of them.
    pub served_folders: Vec<std::path::PathBuf>,
    /// Process names of the application that it lives in.
    pub host_processes: Vec<String>,
}
