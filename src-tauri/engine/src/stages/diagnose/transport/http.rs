//! The finding for each way in which an HTTP request fails.

use crate::model::cause::{
    ConfigEntryInvalid, ConnectionRefused, CredentialRejected, Exited, HttpError, NotMcp, SignInRequired, TlsUntrusted,
    WrongTransport,
};
use crate::model::{
    Cause, HttpFault, Lapse, Layer, ObstacleKind, RawFinding, Refusal, Severity, SignInObstacle, TlsFault, Transport,
};

pub(super) fn explain(layer: Layer, fault: &HttpFault) -> RawFinding {
    match fault {
        HttpFault::BadUrl => RawFinding::error(ConfigEntryInvalid::UnusableUrl),
        HttpFault::BadHeader(name) => RawFinding::error(ConfigEntryInvalid::UnusableHeader { name: name.clone() }),
        HttpFault::UnsupportedScheme(scheme) => {
            RawFinding::note(WrongTransport::Unsupported { scheme: scheme.clone() })
        }
        HttpFault::HeaderHelper(detail) => RawFinding::error(Exited::HeaderHelper).evidence(detail),
        HttpFault::Lookup { host, detail } => {
            RawFinding::error(ConnectionRefused::Lookup { host: host.clone() }).evidence(detail)
        }
        HttpFault::Barred(host) => RawFinding::warning(NotMcp::PrivateRedirect { host: host.clone() }),
        HttpFault::Refused { address, listening: None } => {
            RawFinding::error(ConnectionRefused::Nobody { address: address.clone() })
        }
        HttpFault::Refused { address, listening: Some(listening) } => {
            RawFinding::error(ConnectionRefused::OtherFamily { address: address.clone(), listening: listening.clone() })
        }
        HttpFault::Unreachable { address, detail } => {
            RawFinding::error(ConnectionRefused::Unreachable { address: address.clone() }).evidence(detail)
        }
        HttpFault::Proxy { proxy, detail } => {
            RawFinding::error(ConnectionRefused::Proxy { proxy: proxy.clone() }).evidence(detail)
        }

        HttpFault::Tls { fault, detail } => RawFinding::error(tls(*fault)).evidence(detail),
        HttpFault::Dropped(detail) => RawFinding::error(HttpError::Dropped).evidence(detail),
        HttpFault::Redirect { status, target } => {
            RawFinding::error(NotMcp::Redirect { target: target.clone() }).evidence(format!("HTTP {status} → {target}"))
        }
        HttpFault::Status(refusal) => refused(layer, refusal).evidence(&refusal.line),
        HttpFault::Page { content_type, title } => {
            let cause = if content_type.contains("html") { NotMcp::Page } else { NotMcp::ContentType };
            RawFinding::error(cause).evidence(format!("{content_type} {title}").trim_end())
        }
        HttpFault::WrongTransport(Transport::Sse) => RawFinding::error(WrongTransport::SpeaksSse),
        HttpFault::WrongTransport(_) => RawFinding::error(WrongTransport::SpeaksHttp),
        HttpFault::ForeignEndpoint(origin) => RawFinding::error(NotMcp::ForeignEndpoint { origin: origin.clone() }),
        HttpFault::OwnSignIn { lapse, line } => match lapse {
            Lapse::Expired => RawFinding::note(SignInRequired::Lapsed).evidence(line),
            Lapse::Refused => RawFinding::note(SignInRequired::Refused).evidence(line),
            Lapse::NeedsScope => RawFinding::note(SignInRequired::NeedsScope).evidence(line),
            Lapse::RefreshFailed(detail) => RawFinding::note(SignInRequired::RefreshFailed).evidence(detail),
            Lapse::Unreadable(detail) => RawFinding::note(SignInRequired::Unreadable).evidence(detail),
        },
        HttpFault::SignIn(None) => RawFinding::note(SignInRequired::Plain),
        HttpFault::SignIn(Some(SignInObstacle { kind, detail })) => {
            let severity = if *kind == ObstacleKind::PrivateAddress { Severity::Note } else { Severity::Warning };
            RawFinding::new(obstacle(*kind), severity).evidence(detail)
        }
    }
}

fn tls(fault: TlsFault) -> Cause {
    match fault {
        TlsFault::UnknownIssuer => TlsUntrusted::ServerUnknownIssuer.into(),
        TlsFault::Expired => TlsUntrusted::ServerExpired.into(),
        TlsFault::WrongName => TlsUntrusted::ServerWrongName.into(),
        TlsFault::NotTls => ConnectionRefused::NotTls.into(),
        TlsFault::Handshake => ConnectionRefused::Handshake.into(),
    }
}

fn obstacle(kind: ObstacleKind) -> SignInRequired {
    match kind {
        ObstacleKind::NoMetadata => SignInRequired::NoMetadata,
        ObstacleKind::ResourceMismatch => SignInRequired::ResourceMismatch,
        ObstacleKind::NoIssuer => SignInRequired::NoIssuer,
        ObstacleKind::NoIssuerMetadata => SignInRequired::NoIssuerMetadata,
        ObstacleKind::IssuerMismatch => SignInRequired::IssuerMismatch,
        ObstacleKind::BadEndpoint => SignInRequired::BadEndpoint,
        ObstacleKind::NoPkce => SignInRequired::NoPkce,
        ObstacleKind::NoRegistration => SignInRequired::NoRegistration,
        ObstacleKind::PrivateAddress => SignInRequired::PrivateAddress,
    }
}

fn refused(layer: Layer, refusal: &Refusal) -> RawFinding {
    let words = refusal.line.to_lowercase();
    let names_host =
        ["host header", "invalid host", "host not", "forbidden host", "origin"].iter().any(|w| words.contains(w));
    let lacks_scope = refusal.challenge.as_ref().is_some_and(|challenge| challenge.contains("insufficient_scope"));
    match refusal.status {
        _ if refusal.wants_credential() && !refusal.had_credential => RawFinding::note(SignInRequired::Plain),
        403 if lacks_scope => RawFinding::error(CredentialRejected::Scope),
        400 | 403 if names_host => RawFinding::error(HttpError::Host),
        421 => RawFinding::error(HttpError::Host),
        401 | 403 if refusal.had_credential => RawFinding::error(CredentialRejected::Plain),
        403 => RawFinding::error(HttpError::Forbidden),
        404 if refusal.had_session => RawFinding::error(HttpError::Session),
        404 | 405 | 410 | 501 if layer == Layer::Launch => RawFinding::error(NotMcp::Path),
        429 => RawFinding::warning(HttpError::RateLimit),
        status @ 500.. => RawFinding::error(HttpError::Server { status: status.to_string() }),
        _ => RawFinding::error(HttpError::Plain),
    }
}
