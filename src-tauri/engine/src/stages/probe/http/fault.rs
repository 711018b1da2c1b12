//! Names the fault behind an error of the HTTP library.

use std::error::Error;
use std::io;

use rustls::CertificateError;

use super::reach::LookupError;
use crate::model::{HttpFault, TlsFault};

impl HttpFault {
    /// `address` is the host and port that were asked for.
    pub(super) fn of(error: &reqwest::Error, address: String, proxy: Option<String>) -> Self {
        let detail = root_cause(error);
        if let Some(tls) = causes(error).find_map(|cause| cause.downcast_ref::<rustls::Error>()) {
            return Self::Tls { fault: TlsFault::of(tls), detail };
        }
        if !error.is_connect() {
            return Self::Dropped(detail);
        }
        if let Some(proxy) = proxy {
            return Self::Proxy { proxy, detail };
        }
        let kind = causes(error).find_map(|cause| cause.downcast_ref::<io::Error>()).map(io::Error::kind);
        match (causes(error).find_map(|cause| cause.downcast_ref::<LookupError>()), kind) {
            (Some(LookupError::Barred(host)), _) => Self::Barred(host.clone()),
            (Some(LookupError::Failed { host, .. }), _) => Self::Lookup { host: host.clone(), detail },
            (None, Some(io::ErrorKind::ConnectionRefused)) => Self::Refused { address, listening: None },
            (None, _) => Self::Unreachable { address, detail },
        }
    }
}

impl TlsFault {
    fn of(error: &rustls::Error) -> Self {
        use CertificateError::*;
        match error {
            rustls::Error::InvalidCertificate(fault) => match fault {
                Expired | ExpiredContext { .. } | NotValidYet | NotValidYetContext { .. } => Self::Expired,
                NotValidForName | NotValidForNameContext { .. } => Self::WrongName,
                _ => Self::UnknownIssuer,
            },
            rustls::Error::InvalidMessage(_) => Self::NotTls,
            _ => Self::Handshake,
        }
    }
}

/// The innermost error's words. The outer ones repeat the URL, query and all.
pub(super) fn root_cause(error: &reqwest::Error) -> String {
    causes(error).skip(1).last().map(ToString::to_string).unwrap_or_default()
}

/// An I/O error hides the error that it wraps from `source`.
fn causes(error: &reqwest::Error) -> impl Iterator<Item = &(dyn Error + 'static)> {
    std::iter::successors(Some(error as &(dyn Error + 'static)), |cause| {
        match cause.downcast_ref::<io::Error>().and_then(io::Error::get_ref) {
            Some(wrapped) => Some(wrapped as &(dyn Error + 'static)),
            None => (*cause).source(),
        }
    })
}
