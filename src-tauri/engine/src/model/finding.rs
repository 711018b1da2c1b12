//! A finding is a code with parameters, never a sentence, so that a stored one reads in any language.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, IntoStaticStr, VariantArray};
use ts_rs::TS;

use super::Layer;
use crate::model::redact::{Redacted, Redactor};

const LONGEST_EVIDENCE: usize = 600;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[derive(Serialize, Deserialize, TS, JsonSchema, Display, EnumString, IntoStaticStr, VariantArray)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Code {
    // A file
    ConfigSyntax,
    ConfigBom,
    ConfigWrongRootKey,
    ConfigWrongFile,
    ConfigEntryInvalid,
    StaleSetting,
    // A registration
    CommandLineInCommand,
    UnexpandedPath,
    MangledPath,
    UnsetVariable,
    EmptySecret,
    Shadowed,
    Disabled,
    NeedsApproval,
    DownloadsOnStart,
    StalePackage,
    Reverted,
    SecretBlanked,
    // Layer 1
    CommandNotFound,
    NotExecutable,
    WindowsShim,
    Exited,
    ModuleMissing,
    RuntimeTooOld,
    PackageNotFound,
    EnvMissing,
    DockerUnreachable,
    PortInUse,
    SecondCopy,
    TlsUntrusted,
    ConnectTimeout,
    SlowHandshake,
    ColdStartSlow,
    ConnectionRefused,
    SignInRequired,
    CredentialRejected,
    HttpError,
    WrongTransport,
    NotMcp,
    ProtocolMismatch,
    LeavesProcesses,
    Asleep,
    FailedInClient,
    // Layer 2
    NoTools,
    ToolsError,
    StdoutNoise,
    InvalidTool,
    ToolNameTooLong,
    TooManyTools,
    // Layer 3
    InnerProgramMissing,
    InnerProgramSuspect,
    InnerAuthMissing,
    InnerUntrustedDirectory,
    BrowserMissing,
    BackendUnreachable,
    NativeModuleMismatch,
    EncodingError,
    ResourceLocked,
    OutputSchemaMismatch,
    CallTimeout,
    CallError,
    BadArguments,
    NoSafeCall,
    UpstreamRateLimit,
    UpstreamQuota,
    UpstreamAuth,
    UpstreamError,
    // Anywhere
    LimitExceeded,
    NotWritable,
    FolderMissing,
    NotProbed,
    StaleResult,
    CheckUnconfirmed,
}

impl Code {
    pub const ALL: &[Code] = <Self as VariantArray>::VARIANTS;

    /// The service behind the server refused, so the user's calls fail although the wiring is proven.
    pub(crate) fn is_upstream(self) -> bool {
        matches!(self, Self::UpstreamRateLimit | Self::UpstreamQuota | Self::UpstreamAuth | Self::UpstreamError)
    }
}

/// Ordered from the mildest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Note,
    Warning,
    Error,
}

/// Its words are the Fluent message `CODE`, or `CODE--VARIANT`, and that message's `.remedy`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Finding<Text = Redacted> {
    pub code: Code,
    pub variant: Option<String>,
    pub severity: Severity,
    /// The light that it explains, if it belongs to one.
    pub layer: Option<Layer>,
    pub params: BTreeMap<String, Text>,
    /// The decisive line of output.
    pub evidence: Option<Text>,
}

/// A finding that may still hold a secret. It lives in memory only.
pub type RawFinding = Finding<String>;

impl RawFinding {
    pub fn new(code: Code, severity: Severity) -> Self {
        Self { code, variant: None, severity, layer: None, params: BTreeMap::new(), evidence: None }
    }

    pub fn error(code: Code) -> Self {
        Self::new(code, Severity::Error)
    }

    pub fn warning(code: Code) -> Self {
        Self::new(code, Severity::Warning)
    }

    pub fn note(code: Code) -> Self {
        Self::new(code, Severity::Note)
    }

    pub fn variant(mut self, variant: impl Into<String>) -> Self {
        self.variant = Some(variant.into());
        self
    }

    pub fn layer(mut self, layer: Layer) -> Self {
        self.layer = Some(layer);
        self
    }

    pub fn param(mut self, name: &str, value: impl ToString) -> Self {
        self.params.insert(name.to_owned(), value.to_string());
        self
    }

    pub fn evidence(mut self, line: impl Into<String>) -> Self {
        self.evidence = Some(line.into());
        self
    }
}

impl Redactor {
    pub fn finding(&self, raw: &RawFinding) -> Finding {
        let line = |text: &String| self.text(text).clipped(LONGEST_EVIDENCE);
        Finding {
            code: raw.code,
            variant: raw.variant.clone(),
            severity: raw.severity,
            layer: raw.layer,
            params: raw.params.iter().map(|(name, value)| (name.clone(), line(value))).collect(),
            evidence: raw.evidence.as_ref().map(line),
        }
    }
}
