//! Trilight's own sign-in to a remote server: what it starts from, where it is kept, and how it fails.

use std::path::PathBuf;

use serde::Serialize;
use ts_rs::TS;

#[derive(Clone, Default, PartialEq)]
pub struct SignInPlan {
    /// Where Trilight keeps its sign-ins. With `None`, a probe uses none.
    pub folder: Option<PathBuf>,
    pub settings: Box<OAuthSettings>,
}

/// What an entry or the user says about signing in. Without any of it, Trilight registers itself.
#[derive(Clone, Default, PartialEq)]
pub struct OAuthSettings {
    pub client_id: Option<String>,
    pub client_secret: Option<String>,
    /// The address of a client ID metadata document.
    pub client_metadata: Option<String>,
    /// Asked for when the server's challenge names no scope.
    pub scopes: Vec<String>,
    /// The loopback address that the browser returns to.
    pub redirect_uri: Option<String>,
}

/// Where a sign-in's tokens are kept.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum TokenStorage {
    Keychain,
    /// A file that only the user can read.
    File,
}

/// What would stop a client from signing in, or stopped Trilight from checking.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SignInObstacle {
    pub kind: ObstacleKind,
    /// The address or value at fault.
    pub detail: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "kebab-case")]
pub enum ObstacleKind {
    NoMetadata,
    ResourceMismatch,
    NoIssuer,
    NoIssuerMetadata,
    IssuerMismatch,
    BadEndpoint,
    NoPkce,
    NoRegistration,
    PrivateAddress,
}

/// Why Trilight's own sign-in did not let a request through. None of these is the server's fault.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Lapse {
    /// The token is no longer accepted, and cannot be refreshed.
    Expired,
    /// The server refuses a token that is fresh, or forbids the request.
    Refused,
    NeedsScope,
    /// The authorization server gave no usable answer, and is asked again at the next probe.
    RefreshFailed(String),
    /// The keychain or the file, in the system's words.
    Unreadable(String),
}

/// Why a sign-in was not completed. The texts come from servers, and are not yet redacted.
#[derive(Debug, Clone, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum LoginFault {
    NotRemote,
    /// Its entry is disabled, rejected or unapproved.
    Held,
    HasCredential,
    /// A token would cross the network in the clear.
    Insecure,
    Unreachable,
    NotAsked,
    Obstacle(SignInObstacle),
    BadRedirect(String),
    CannotListen(String),
    Registration(String),
    Denied(String),
    /// The browser's answer names another authorization server, or none where it must.
    WrongIssuer(String),
    Exchange(String),
    TimedOut,
    CannotStore(String),
}

impl LoginFault {
    /// The decisive line, if there is one.
    pub fn detail(&self) -> Option<&str> {
        match self {
            Self::NotRemote | Self::Held | Self::HasCredential | Self::Insecure => None,
            Self::Unreachable | Self::NotAsked | Self::TimedOut => None,
            Self::Obstacle(SignInObstacle { detail, .. })
            | Self::BadRedirect(detail)
            | Self::CannotListen(detail)
            | Self::Registration(detail)
            | Self::Denied(detail)
            | Self::WrongIssuer(detail)
            | Self::Exchange(detail)
            | Self::CannotStore(detail) => Some(detail),
        }
    }
}

/// What became of a forgotten sign-in at its authorization server.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Revocation {
    Revoked,
    NotOffered,
    Failed,
}
