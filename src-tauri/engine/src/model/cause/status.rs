//! What Trilight knows of a server besides its probe: approval, history, its package, and why it was not probed.

use serde::{Deserialize, Serialize};

use super::Count;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "variant", rename_all = "kebab-case")]
pub enum NeedsApproval {
    #[serde(rename = "")]
    Plain(ApproveCommand),
    Changed(ApproveCommand),
    CannotPin(ApproveCommand),
    Folder {
        path: String,
        folder: String,
    },
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "variant", rename_all = "kebab-case")]
pub enum DownloadsOnStart {
    #[serde(rename = "")]
    Plain {
        runner: String,
        package: String,
    },
    Timed {
        runner: String,
        package: String,
        took: String,
    },
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "variant", rename_all = "kebab-case")]
pub enum StalePackage {
    #[serde(rename = "")]
    Plain {
        package: String,
        date: String,
    },
    Withdrawn {
        package: String,
    },
    Deprecated {
        package: String,
    },
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "variant", rename_all = "kebab-case")]
pub enum Reverted {
    #[serde(rename = "")]
    Plain,
    Repair,
    DirectLaunch,
    Repeatedly {
        count: Count,
    },
    File,
    FileRepeatedly {
        count: Count,
    },
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "variant", rename_all = "kebab-case")]
pub enum SecretBlanked {
    #[serde(rename = "")]
    Plain {
        name: String,
    },
    Repeatedly {
        name: String,
        count: Count,
    },
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "variant", rename_all = "kebab-case")]
pub enum NotProbed {
    Paused,
    Intrusive,
    Slept,
    OwnFault,
    Offline,
    DailyCap,
}

/// A variant names the first of the changes that can do harm.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "variant", rename_all = "kebab-case")]
pub enum ToolsChanged {
    #[serde(rename = "")]
    Plain(ToolCounts),
    Gone {
        tool: String,
        #[serde(flatten)]
        counts: ToolCounts,
    },
    Writes {
        tool: String,
        #[serde(flatten)]
        counts: ToolCounts,
    },
    Demands {
        tool: String,
        argument: String,
        #[serde(flatten)]
        counts: ToolCounts,
    },
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct ToolCounts {
    pub added: Count,
    pub removed: Count,
    pub altered: Count,
}

/// The words of the `trilight approve` line that the remedy offers, quoted for the user's shell.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub struct ApproveCommand {
    pub name: String,
    pub project: String,
    pub client_id: String,
}
