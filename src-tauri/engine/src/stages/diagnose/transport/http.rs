//! The finding for each way in which an HTTP request fails.

use crate::model::{Code, HttpFault, Layer, ObstacleKind, RawFinding, Refusal, SignInObstacle, TlsFault};

pub(super) fn explain(layer: Layer, fault: &HttpFault) -> RawFinding {
    let error = |code, variant: &str| RawFinding::error(code).variant(variant);
    match fault {
        HttpFault::BadUrl => error(Code::ConfigEntryInvalid, "unusable-url"),
        HttpFault::BadHeader(name) => error(Code::ConfigEntryInvalid, "unusable-header").param("name", name),
        HttpFault::UnsupportedScheme(scheme) => {
            RawFinding::note(Code::WrongTransport).variant("unsupported").param("scheme", scheme)
        }
        HttpFault::HeaderHelper(detail) => error(Code::Exited, "header-helper").evidence(detail),
        HttpFault::Lookup { host, detail } => {
            error(Code::ConnectionRefused, "lookup").param("host", host).evidence(detail)
        }
        HttpFault::Barred(host) => RawFinding::warning(Code::NotMcp).variant("private-redirect").param("host", host),
        HttpFault::Refused { address, listening: None } => {
            error(Code::ConnectionRefused, "nobody").param("address", address)
        }
        HttpFault::Refused { address, listening: Some(listening) } => {
            error(Code::ConnectionRefused, "other-family").param("address", address).param("listening", listening)
        }
        HttpFault::Unreachable { address, detail } => {
            error(Code::ConnectionRefused, "unreachable").param("address", address).evidence(detail)
        }
        HttpFault::Proxy { proxy, detail } => {
            error(Code::ConnectionRefused, "proxy").param("proxy", proxy).evidence(detail)
        }
        HttpFault::Tls { fault: fault @ (TlsFault::NotTls | TlsFault::Handshake), detail } => {
            error(Code::ConnectionRefused, &fault.to_string()).evidence(detail)
        }
        HttpFault::Tls { fault, detail } => error(Code::TlsUntrusted, &format!("server-{fault}")).evidence(detail),
        HttpFault::Dropped(detail) => error(Code::HttpError, "dropped").evidence(detail),
        HttpFault::Redirect { status, target } => {
            error(Code::NotMcp, "redirect").param("target", target).evidence(format!("HTTP {status} → {target}"))
        }
        HttpFault::Status(refusal) => refused(layer, refusal).evidence(&refusal.line),
        HttpFault::Page { content_type, title } => {
            let variant = if content_type.contains("html") { "page" } else { "content-type" };
            error(Code::NotMcp, variant).evidence(format!("{content_type} {title}").trim_end())
        }
        HttpFault::WrongTransport(speaks) => error(Code::WrongTransport, &format!("speaks-{speaks}")),
        HttpFault::ForeignEndpoint(origin) => error(Code::NotMcp, "foreign-endpoint").param("origin", origin),
        HttpFault::SignIn(None) => RawFinding::note(Code::SignInRequired),
        HttpFault::SignIn(Some(SignInObstacle { kind, detail })) => {
            let finding = if *kind == ObstacleKind::PrivateAddress { RawFinding::note } else { RawFinding::warning };
            finding(Code::SignInRequired).variant(kind.to_string()).evidence(detail)
        }
    }
}

fn refused(layer: Layer, refusal: &Refusal) -> RawFinding {
    let words = refusal.line.to_lowercase();
    let names_host =
        ["host header", "invalid host", "host not", "forbidden host", "origin"].iter().any(|w| words.contains(w));
    let lacks_scope = refusal.challenge.as_ref().is_some_and(|challenge| challenge.contains("insufficient_scope"));
    match refusal.status {
        _ if refusal.wants_credential() && !refusal.had_credential => RawFinding::note(Code::SignInRequired),
        403 if lacks_scope => RawFinding::error(Code::CredentialRejected).variant("scope"),
        400 | 403 if names_host => RawFinding::error(Code::HttpError).variant("host"),
        421 => RawFinding::error(Code::HttpError).variant("host"),
        401 | 403 if refusal.had_credential => RawFinding::error(Code::CredentialRejected),
        403 => RawFinding::error(Code::HttpError).variant("forbidden"),
        404 if refusal.had_session => RawFinding::error(Code::HttpError).variant("session"),
        404 | 405 | 410 | 501 if layer == Layer::Launch => RawFinding::error(Code::NotMcp).variant("path"),
        429 => RawFinding::warning(Code::HttpError).variant("rate-limit"),
        status @ 500.. => RawFinding::error(Code::HttpError).variant("server").param("status", status),
        _ => RawFinding::error(Code::HttpError),
    }
}
