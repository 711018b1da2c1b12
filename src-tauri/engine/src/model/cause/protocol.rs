//! Faults of the connection, of the protocol, and of the list of tools.

use serde::{Deserialize, Serialize};

use super::Count;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "variant", rename_all = "kebab-case")]
pub enum TlsUntrusted {
    #[serde(rename = "")]
    Plain,
    ServerUnknownIssuer,
    ServerExpired,
    ServerWrongName,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "variant", rename_all = "kebab-case")]
pub enum ConnectionRefused {
    Nobody { address: String },
    OtherFamily { address: String, listening: String },
    Lookup { host: String },
    Unreachable { address: String },
    Proxy { proxy: String },
    NotTls,
    Handshake,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "variant", rename_all = "kebab-case")]
pub enum SignInRequired {
    #[serde(rename = "")]
    Plain,
    Waiting,
    Bridge,
    InClient,
    NoMetadata,
    ResourceMismatch,
    NoIssuer,
    NoIssuerMetadata,
    IssuerMismatch,
    BadEndpoint,
    NoPkce,
    NoRegistration,
    PrivateAddress,
    Lapsed,
    Refused,
    NeedsScope,
    RefreshFailed,
    Unreadable,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "variant", rename_all = "kebab-case")]
pub enum OwnSignIn {
    #[serde(rename = "")]
    Plain,
    File,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "variant", rename_all = "kebab-case")]
pub enum CredentialRejected {
    #[serde(rename = "")]
    Plain,
    Scope,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "variant", rename_all = "kebab-case")]
pub enum HttpError {
    #[serde(rename = "")]
    Plain,
    Server {
        status: String,
    },
    Host,
    Forbidden,
    Session,
    RateLimit,
    Dropped,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "variant", rename_all = "kebab-case")]
pub enum WrongTransport {
    SpeaksSse,
    SpeaksHttp,
    Unsupported { scheme: String },
    NotSpoken,
    BuiltIn,
    Listens,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "variant", rename_all = "kebab-case")]
pub enum NotMcp {
    #[serde(rename = "")]
    Plain,
    Page,
    ContentType,
    Path,
    Redirect {
        target: String,
    },
    PrivateRedirect {
        host: String,
    },
    ForeignEndpoint {
        origin: String,
    },
    Malformed,
    HandshakeRefused,
    CmdWithoutC,
    Prompt {
        program: String,
    },
    MessagesPath,
    BehindBridge,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "variant", rename_all = "kebab-case")]
pub enum ProtocolMismatch {
    Revisions { revisions: String, asked: String },
    Assumed { revisions: String, asked: String },
    Framing,
    Refused,
    MaybeRefused,
    Malformed,
    InOutput,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "variant", rename_all = "kebab-case")]
pub enum NoTools {
    #[serde(rename = "")]
    Plain,
    Blocked,
    NoneAllowed,
    Undeclared,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "variant", rename_all = "kebab-case")]
pub enum ToolsError {
    #[serde(rename = "")]
    Plain,
    Malformed,
    NoAnswer {
        waited: String,
    },
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "variant", rename_all = "kebab-case")]
pub enum StdoutNoise {
    #[serde(rename = "")]
    Plain,
    Glued,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "variant", rename_all = "kebab-case")]
pub enum InvalidTool {
    Schema { count: Count },
    Dropped { count: Count },
    AllDropped,
    DropsList { count: Count },
    Name { count: Count },
    Duplicate { count: Count },
    Undeclared,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "variant", rename_all = "kebab-case")]
pub enum ToolNameTooLong {
    Length { count: Count, longest: Count },
    NoRoom,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "variant", rename_all = "kebab-case")]
pub enum TooManyTools {
    FirstPage { count: Count },
    Count { count: Count, most: Count },
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "variant", rename_all = "kebab-case")]
pub enum LimitExceeded {
    Message { mib: Count },
    Tools { count: Count, mib: Count },
    Pages,
    Flood,
    FileTooLarge { most: Count },
    FileTooDeep { most: Count },
    FileTooManyValues { most: Count },
    FileTooManyAliases,
    FileNotAFile,
    EntryTooLarge { most: Count },
    EntryTooMany { most: Count },
    EntriesTooLarge { most: Count },
    Machine,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "variant", rename_all = "kebab-case")]
pub enum EncodingError {
    #[serde(rename = "")]
    Plain,
    Garbled,
    Lost,
}
