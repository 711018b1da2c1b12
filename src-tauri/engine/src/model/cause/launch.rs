//! Why a server's process did not start, ended, or was slow.

use serde::{Deserialize, Serialize};

use crate::model::Layer;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "variant", rename_all = "kebab-case")]
pub enum CommandNotFound {
    #[serde(rename = "")]
    Plain {
        program: String,
    },
    Elsewhere {
        program: String,
        found: String,
    },
    OffPath {
        command: String,
        found: String,
    },
    OffPathConfirmed {
        command: String,
        found: String,
    },
    Folder {
        folder: String,
    },
    Store {
        program: String,
        file: String,
    },
    StorePython {
        program: String,
    },
    StorePythonFirst {
        program: String,
        found: String,
    },
    Split {
        head: String,
    },
    SplitPath,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "variant", rename_all = "kebab-case")]
pub enum NotExecutable {
    #[serde(rename = "")]
    Plain {
        file: String,
    },
    Inner {
        program: String,
    },
    Interpreter {
        file: String,
        interpreter: String,
    },
    LineEnds,
    Refused {
        program: String,
    },
    ScriptPolicy,
    NoShebang,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "variant", rename_all = "kebab-case")]
pub enum WindowsShim {
    #[serde(rename = "")]
    Plain {
        program: String,
        found: String,
    },
    Command {
        program: String,
        found: String,
    },
    Unquoted {
        program: String,
        found: String,
    },
    Powershell {
        program: String,
        found: String,
    },
    Runner {
        program: String,
    },
    Refused {
        program: String,
    },
    Unnamed,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "variant", rename_all = "kebab-case")]
pub enum Exited {
    #[serde(rename = "")]
    Plain {
        during: Layer,
        status: String,
    },
    Signal {
        during: Layer,
        signal: String,
    },
    Closed {
        during: Layer,
    },
    InClient,
    Quietly,
    DockerStdin,
    Terminal,
    Usage,
    MissingFile,
    HeaderHelper,
    TimeZone,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "variant", rename_all = "kebab-case")]
pub enum ModuleMissing {
    #[serde(rename = "")]
    Plain {
        module: String,
    },
    NpxCache,
    Version,
    Unbuilt,
    Build,
    InstallScript,
    SystemLibrary,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "variant", rename_all = "kebab-case")]
pub enum RuntimeTooOld {
    #[serde(rename = "")]
    Plain,
    Node,
    Python,
    OtherRuntime {
        program: String,
    },
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "variant", rename_all = "kebab-case")]
pub enum PackageNotFound {
    #[serde(rename = "")]
    Plain {
        package: String,
    },
    Unnamed,
    NoProgram,
    Platform,
    Denied,
    Conflict,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "variant", rename_all = "kebab-case")]
pub enum EnvMissing {
    #[serde(rename = "")]
    Plain {
        variable: String,
    },
    Unnamed,
    Withheld {
        variable: String,
    },
    Modelled {
        variable: String,
    },
    Windows {
        variable: String,
    },
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "variant", rename_all = "kebab-case")]
pub enum SecondCopy {
    #[serde(rename = "")]
    Plain,
    InUse,
    Evicts,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "variant", rename_all = "kebab-case")]
pub enum ConnectTimeout {
    LateList {
        took: String,
        limit: String,
    },
    #[serde(rename = "")]
    Plain {
        waited: String,
    },
    Late {
        took: String,
        limit: String,
    },
    GaveUp {
        waited: String,
    },
    SilentStream {
        waited: String,
    },
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "variant", rename_all = "kebab-case")]
pub enum SlowHandshake {
    List {
        took: String,
        limit: String,
    },
    #[serde(rename = "")]
    Plain {
        took: String,
        limit: String,
    },
    Assumed {
        took: String,
        limit: String,
    },
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "variant", rename_all = "kebab-case")]
pub enum ColdStartSlow {
    #[serde(rename = "")]
    Plain {
        took: String,
        limit: String,
    },
    Assumed {
        took: String,
        limit: String,
    },
    NoAnswer {
        waited: String,
    },
    Failed,
}
