//! Why an HTTP request got no usable answer.

use super::{Lapse, SignInObstacle, Transport};

/// No address here has a query or a password.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum HttpFault {
    BadUrl,
    /// A scheme that some clients speak and Trilight does not, in the URL or in the proxy's.
    UnsupportedScheme(String),
    /// The name of a configured header that cannot be sent.
    BadHeader(String),
    /// The command that prints more headers failed; the text shows how.
    HeaderHelper(String),
    Lookup {
        host: String,
        detail: String,
    },
    /// A server pointed at this host, which is in a private network that the server is not in.
    Barred(String),
    /// `listening` is the same port in loopback's other address family, if something is there.
    Refused {
        address: String,
        listening: Option<String>,
    },
    Unreachable {
        address: String,
        detail: String,
    },
    Proxy {
        proxy: String,
        detail: String,
    },
    Tls {
        fault: TlsFault,
        detail: String,
    },
    /// The connection ended before the answer, or the answer was not HTTP.
    Dropped(String),
    /// A redirect that a client cannot follow to a working endpoint.
    Redirect {
        status: u16,
        target: String,
    },
    Status(Refusal),
    /// A success that is neither JSON nor events, such as a web page.
    Page {
        content_type: String,
        title: String,
    },
    /// The server speaks this transport, and the client will not try it.
    WrongTransport(Transport),
    /// An HTTP+SSE server wants its messages posted to this other origin.
    ForeignEndpoint(String),
    /// No credential is configured and the server wants one.
    SignIn(Option<SignInObstacle>),
    /// Trilight's own sign-in did not do. `line` is the status and the start of the body.
    OwnSignIn {
        lapse: Lapse,
        line: String,
    },
}

/// An HTTP status of 400 or more.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Refusal {
    pub status: u16,
    /// The status and the start of the body.
    pub line: String,
    /// The `WWW-Authenticate` header.
    pub challenge: Option<String>,
    pub had_credential: bool,
    pub had_session: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "kebab-case")]
pub enum TlsFault {
    UnknownIssuer,
    Expired,
    WrongName,
    /// The port speaks something else, most often plain HTTP.
    NotTls,
    Handshake,
}

impl Refusal {
    pub(crate) fn wants_credential(&self) -> bool {
        self.status == 401 || (self.status == 403 && self.challenge.is_some())
    }
}

impl HttpFault {
    /// Whether the server was reached, so that another request might fare better.
    pub(crate) fn is_answer(&self) -> bool {
        let answers = matches!(self, Self::Status(_) | Self::Page { .. } | Self::Redirect { .. } | Self::Dropped(_));
        answers || matches!(self, Self::WrongTransport(_) | Self::ForeignEndpoint(_) | Self::OwnSignIn { .. })
    }
}
