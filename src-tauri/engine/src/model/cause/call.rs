//! Why a call failed, or proves nothing.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "variant", rename_all = "kebab-case")]
pub enum InnerProgramMissing {
    #[serde(rename = "")]
    Plain {
        program: String,
    },
    AtStart {
        program: String,
    },
    Needed {
        program: String,
    },
    Elsewhere {
        program: String,
        found: String,
    },
    OffPath {
        program: String,
        found: String,
    },
    Present {
        program: String,
        found: String,
    },
    StorePython {
        program: String,
    },
    StorePythonFirst {
        program: String,
        found: String,
    },
    Unnamed,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "variant", rename_all = "kebab-case")]
pub enum InnerProgramSuspect {
    #[serde(rename = "")]
    Plain {
        program: String,
    },
    Elsewhere {
        program: String,
        found: String,
    },
    Shim {
        program: String,
        found: String,
    },
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "variant", rename_all = "kebab-case")]
pub enum InnerUntrustedDirectory {
    #[serde(rename = "")]
    Plain,
    Gemini {
        folder: String,
    },
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "variant", rename_all = "kebab-case")]
pub enum BrowserMissing {
    #[serde(rename = "")]
    Plain,
    Display,
    Crashed,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "variant", rename_all = "kebab-case")]
pub enum BackendUnreachable {
    #[serde(rename = "")]
    Plain,
    Refused {
        address: String,
    },
    Ipv6 {
        port: String,
    },
    Network,
    UnknownHost {
        address: String,
    },
    Silent {
        address: String,
    },
    Registry,
    DatabaseFile,
    Proxy,
    Dropped,
    Application,
    Address,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "variant", rename_all = "kebab-case")]
pub enum OutputSchemaMismatch {
    #[serde(rename = "")]
    Plain,
    Absent {
        tool: String,
    },
    Reported,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "variant", rename_all = "kebab-case")]
pub enum CallTimeout {
    #[serde(rename = "")]
    Plain {
        tool: String,
        waited: String,
    },
    Inner,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "variant", rename_all = "kebab-case")]
pub enum CallError {
    #[serde(rename = "")]
    Plain {
        tool: String,
    },
    MissingFile,
    Session,
    NeedsInput,
    Unexpected {
        tool: String,
        expected: String,
    },
    Hollow {
        tool: String,
    },
    Doubtful {
        tool: String,
    },
    Empty {
        tool: String,
    },
    Swallowed {
        tool: String,
    },
    Stderr {
        tool: String,
    },
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "variant", rename_all = "kebab-case")]
pub enum BadArguments {
    #[serde(rename = "")]
    Plain {
        tool: String,
    },
    ToolBlocked {
        tool: String,
    },
    ToolGone {
        tool: String,
    },
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "variant", rename_all = "kebab-case")]
pub enum NoSafeCall {
    #[serde(rename = "")]
    Plain,
    ResourcesOnly,
    Remote {
        tool: String,
    },
    Browser {
        tool: String,
    },
    Model {
        tool: String,
    },
    Shallow {
        tool: String,
    },
    Riskier {
        tool: String,
    },
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "variant", rename_all = "kebab-case")]
pub enum NotWritable {
    #[serde(rename = "")]
    Plain,
    NoFolder {
        folder: String,
    },
    Cache,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "variant", rename_all = "kebab-case")]
pub enum CallsFailInClient {
    #[serde(rename = "")]
    Plain { count: super::Count },
    /// No call of Trilight's own says otherwise.
    Unprobed { count: super::Count },
}
