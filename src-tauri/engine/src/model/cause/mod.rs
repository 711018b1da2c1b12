//! Every cause that Trilight can name, with the values that its sentence needs.
//!
//! A cause is spelled as a code, a variant and named parameters. That spelling is what the history stores, what the
//! catalogue writes, and what chooses the Fluent message: `CODE--VARIANT`, or `CODE` for the variant `Plain`.

mod call;
mod config;
mod launch;
mod protocol;
mod status;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use derive_more::From;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use strum::{Display, EnumDiscriminants, EnumString, IntoStaticStr, VariantArray};
use ts_rs::TS;

pub use self::call::*;
pub use self::config::*;
pub use self::launch::*;
pub use self::protocol::*;
pub use self::status::*;

/// One variant for each [`Code`]. A code with several sentences has an enum of its own name.
#[derive(Debug, Clone, PartialEq, Eq, From, Serialize, Deserialize, EnumDiscriminants)]
#[cfg_attr(test, derive(JsonSchema))]
#[serde(tag = "code", rename_all = "kebab-case")]
#[strum_discriminants(name(Code), doc = "The kind of a finding. It keeps its meaning from release to release.")]
#[strum_discriminants(derive(PartialOrd, Ord, Hash, Serialize, Deserialize, TS, JsonSchema))]
#[strum_discriminants(derive(Display, EnumString, IntoStaticStr, VariantArray))]
#[strum_discriminants(serde(rename_all = "kebab-case"), strum(serialize_all = "kebab-case"))]
pub enum Cause {
    // A file
    #[from]
    ConfigSyntax(ConfigSyntax),
    #[from]
    ConfigBom(ConfigBom),
    #[from]
    ConfigWrongRootKey(ConfigWrongRootKey),
    ConfigWrongFile {
        expected: String,
    },
    #[from]
    ConfigEntryInvalid(ConfigEntryInvalid),
    #[from]
    StaleSetting(StaleSetting),
    // A registration
    CommandLineInCommand {
        program: String,
    },
    #[from]
    UnexpandedPath(UnexpandedPath),
    MangledPath {
        key: String,
        text: String,
    },
    #[from]
    UnsetVariable(UnsetVariable),
    #[from]
    EmptySecret(EmptySecret),
    #[from]
    Shadowed(Shadowed),
    Disabled {
        key: String,
    },
    #[from]
    NeedsApproval(NeedsApproval),
    #[from]
    DownloadsOnStart(DownloadsOnStart),
    #[from]
    StalePackage(StalePackage),
    #[from]
    Reverted(Reverted),
    #[from]
    SecretBlanked(SecretBlanked),
    // Layer 1
    #[from]
    CommandNotFound(CommandNotFound),
    #[from]
    NotExecutable(NotExecutable),
    #[from]
    WindowsShim(WindowsShim),
    #[from]
    Exited(Exited),
    #[from]
    ModuleMissing(ModuleMissing),
    #[from]
    RuntimeTooOld(RuntimeTooOld),
    #[from]
    PackageNotFound(PackageNotFound),
    #[from]
    EnvMissing(EnvMissing),
    DockerUnreachable,
    PortInUse,
    #[from]
    SecondCopy(SecondCopy),
    #[from]
    TlsUntrusted(TlsUntrusted),
    #[from]
    ConnectTimeout(ConnectTimeout),
    #[from]
    SlowHandshake(SlowHandshake),
    #[from]
    ColdStartSlow(ColdStartSlow),
    #[from]
    ConnectionRefused(ConnectionRefused),
    #[from]
    SignInRequired(SignInRequired),
    #[from]
    OwnSignIn(OwnSignIn),
    ProxyNotLaunched {
        host: String,
    },
    #[from]
    CredentialRejected(CredentialRejected),
    #[from]
    HttpError(HttpError),
    #[from]
    WrongTransport(WrongTransport),
    #[from]
    NotMcp(NotMcp),
    #[from]
    ProtocolMismatch(ProtocolMismatch),
    LeavesProcesses {
        processes: String,
    },
    Asleep {
        application: String,
    },
    FailedInClient,
    // Layer 2
    #[from]
    NoTools(NoTools),
    #[from]
    ToolsError(ToolsError),
    #[from]
    StdoutNoise(StdoutNoise),
    #[from]
    InvalidTool(InvalidTool),
    #[from]
    ToolNameTooLong(ToolNameTooLong),
    #[from]
    TooManyTools(TooManyTools),
    #[from]
    ToolsChanged(ToolsChanged),
    ToolMissing {
        tools: String,
    },
    // Layer 3
    #[from]
    InnerProgramMissing(InnerProgramMissing),
    #[from]
    InnerProgramSuspect(InnerProgramSuspect),
    InnerAuthMissing,
    #[from]
    InnerUntrustedDirectory(InnerUntrustedDirectory),
    #[from]
    BrowserMissing(BrowserMissing),
    #[from]
    BackendUnreachable(BackendUnreachable),
    NativeModuleMismatch,
    #[from]
    EncodingError(EncodingError),
    ResourceLocked,
    PermissionWithheld,
    #[from]
    OutputSchemaMismatch(OutputSchemaMismatch),
    #[from]
    CallTimeout(CallTimeout),
    #[from]
    CallError(CallError),
    #[from]
    BadArguments(BadArguments),
    #[from]
    NoSafeCall(NoSafeCall),
    #[from]
    CallsFailInClient(CallsFailInClient),
    WorksInClient {
        tool: String,
    },
    UpstreamRateLimit,
    UpstreamQuota,
    UpstreamAuth,
    UpstreamError,
    // Anywhere
    #[from]
    LimitExceeded(LimitExceeded),
    #[from]
    NotWritable(NotWritable),
    FolderMissing {
        folder: String,
    },
    #[from]
    NotProbed(NotProbed),
    MachineBusy,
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

/// A number in a sentence. It is spelled as text, as every parameter is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(JsonSchema))]
#[serde(into = "String", try_from = "String")]
pub struct Count(pub usize);

impl From<Count> for String {
    fn from(count: Count) -> Self {
        count.0.to_string()
    }
}

impl TryFrom<String> for Count {
    type Error = std::num::ParseIntError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse().map(Self)
    }
}

impl Cause {
    pub fn code(&self) -> Code {
        self.into()
    }

    /// The variant, unless it is the plain one, and the parameters.
    pub(crate) fn spelling(&self) -> (Option<String>, BTreeMap<String, String>) {
        let fields = serde_json::to_value(self).and_then(serde_json::from_value);
        let mut params: BTreeMap<String, String> = fields.expect("a test shows that every field is spelled as text");
        params.remove("code");
        (params.remove("variant").filter(|variant| !variant.is_empty()), params)
    }

    /// Fails on an unknown variant or a missing parameter. Parameters that the cause does not have are ignored.
    pub(crate) fn from_spelling<'a>(
        code: Code,
        variant: Option<&'a str>,
        params: impl IntoIterator<Item = (&'a str, &'a str)>,
    ) -> Result<Self, serde_json::Error> {
        let tags: [(&str, &str); 2] = [("code", code.into()), ("variant", variant.unwrap_or_default())];
        let fields = params.into_iter().chain(tags).map(|(name, value)| (name.to_owned(), Value::from(value)));
        serde_json::from_value(Value::Object(fields.collect()))
    }

    /// The program that could not be started, if this cause names one.
    pub fn program(&self) -> Option<&str> {
        use {CommandNotFound as Command, InnerProgramMissing as Inner, InnerProgramSuspect as Suspect};
        match self {
            Self::CommandNotFound(
                Command::Plain { program }
                | Command::Elsewhere { program, .. }
                | Command::Store { program, .. }
                | Command::StorePython { program }
                | Command::StorePythonFirst { program, .. },
            )
            | Self::InnerProgramMissing(
                Inner::Plain { program }
                | Inner::AtStart { program }
                | Inner::Needed { program }
                | Inner::Elsewhere { program, .. }
                | Inner::OffPath { program, .. }
                | Inner::Present { program, .. }
                | Inner::StorePython { program }
                | Inner::StorePythonFirst { program, .. },
            )
            | Self::InnerProgramSuspect(
                Suspect::Plain { program } | Suspect::Elsewhere { program, .. } | Suspect::Shim { program, .. },
            )
            | Self::WindowsShim(
                WindowsShim::Plain { program, .. }
                | WindowsShim::Command { program, .. }
                | WindowsShim::Unquoted { program, .. }
                | WindowsShim::Powershell { program, .. }
                | WindowsShim::Runner { program }
                | WindowsShim::Refused { program },
            )
            | Self::NotExecutable(NotExecutable::Inner { program } | NotExecutable::Refused { program }) => {
                Some(program)
            }
            _ => None,
        }
    }

    /// Where the program that could not be started is really installed.
    pub fn found(&self) -> Option<&str> {
        use {CommandNotFound as Command, InnerProgramMissing as Inner, InnerProgramSuspect as Suspect};
        match self {
            Self::CommandNotFound(
                Command::Elsewhere { found, .. }
                | Command::OffPath { found, .. }
                | Command::OffPathConfirmed { found, .. }
                | Command::StorePythonFirst { found, .. },
            )
            | Self::InnerProgramMissing(
                Inner::Elsewhere { found, .. }
                | Inner::OffPath { found, .. }
                | Inner::Present { found, .. }
                | Inner::StorePythonFirst { found, .. },
            )
            | Self::InnerProgramSuspect(Suspect::Elsewhere { found, .. } | Suspect::Shim { found, .. })
            | Self::WindowsShim(
                WindowsShim::Plain { found, .. }
                | WindowsShim::Command { found, .. }
                | WindowsShim::Unquoted { found, .. }
                | WindowsShim::Powershell { found, .. },
            ) => Some(found),
            _ => None,
        }
    }
}
