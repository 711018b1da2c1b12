//! TLS with the system's trust store, and the certificates that the client's environment adds to it.

use std::sync::{Arc, OnceLock};

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{ClientSessionStore, Resumption, Tls12ClientSessionValue, Tls13ClientSessionValue};
use rustls::crypto::{self, CryptoProvider};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{ClientConfig, DigitallySignedStruct, Error, NamedGroup, RootCertStore, SignatureScheme};
use rustls_platform_verifier::Verifier;

use crate::model::{Environment, Stage};
use crate::stages::probe::record::Recorder;

const CERTIFICATE_FILES: [&str; 3] = ["NODE_EXTRA_CA_CERTS", "SSL_CERT_FILE", "CODEX_CA_CERTIFICATE"];

pub(super) fn config(env: &Environment, record: &Recorder) -> Result<ClientConfig, Error> {
    #[allow(deprecated, reason = "it lacks only post-quantum key exchange, and builds with a C compiler alone")]
    let provider = Arc::new(crypto::ring::default_provider());
    let files = CERTIFICATE_FILES.iter().filter_map(|name| env.get(name)).map(str::to_owned).collect();
    let trust = Trust { provider: provider.clone(), files, loaded: OnceLock::new() };
    let mut config = ClientConfig::builder_with_provider(provider)
        .with_safe_default_protocol_versions()?
        .dangerous()
        .with_custom_certificate_verifier(Arc::new(trust))
        .with_no_client_auth();
    config.resumption = Resumption::store(Arc::new(HelloClock(record.clone())));
    Ok(config)
}

/// The platform's verifier, loaded at the first certificate, so that plain HTTP never reads the trust store.
#[derive(Debug)]
struct Trust {
    provider: Arc<CryptoProvider>,
    files: Vec<String>,
    loaded: OnceLock<(Vec<CertificateDer<'static>>, Result<Verifier, Error>)>,
}

impl ServerCertVerifier for Trust {
    fn verify_server_cert(
        &self,
        leaf: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        let (added, verifier) = self.loaded.get_or_init(|| {
            // Like Node.js, go on without what cannot be read.
            let files = self.files.iter().filter_map(|file| CertificateDer::pem_file_iter(file).ok());
            let read = files.flat_map(|file| file.map_while(Result::ok));
            let added: Vec<_> = read.filter(|root| RootCertStore::empty().add(root.clone()).is_ok()).collect();
            (added.clone(), Verifier::new_with_extra_roots(added, self.provider.clone()))
        });
        match verifier.as_ref().map_err(Error::clone)?.verify_server_cert(leaf, intermediates, name, ocsp, now) {
            // `openssl req -x509` marks a self-signed certificate as an authority. Clients built on OpenSSL take
            // it once it is trusted. Its dates have been checked by the time of this error.
            Err(error) if added.contains(leaf) && error.to_string().contains("CaUsedAsEndEntity") => {
                rustls::client::verify_server_name(&ParsedCertificate::try_from(leaf)?, name)?;
                Ok(ServerCertVerified::assertion())
            }
            verdict => verdict,
        }
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        leaf: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        crypto::verify_tls12_signature(message, leaf, signature, &self.provider.signature_verification_algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        leaf: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        crypto::verify_tls13_signature(message, leaf, signature, &self.provider.signature_verification_algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.provider.signature_verification_algorithms.supported_schemes()
    }
}

/// A session store that keeps nothing. rustls consults it as it writes its first message, which is the one sign
/// that the HTTP library gives of the moment between the connection and TLS.
struct HelloClock(Recorder);

impl std::fmt::Debug for HelloClock {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("HelloClock")
    }
}

impl ClientSessionStore for HelloClock {
    fn kx_hint(&self, _: &ServerName<'_>) -> Option<NamedGroup> {
        self.0.step(Stage::Connection);
        None
    }

    fn set_kx_hint(&self, _: ServerName<'static>, _: NamedGroup) {}

    fn set_tls12_session(&self, _: ServerName<'static>, _: Tls12ClientSessionValue) {}

    fn tls12_session(&self, _: &ServerName<'_>) -> Option<Tls12ClientSessionValue> {
        None
    }

    fn remove_tls12_session(&self, _: &ServerName<'static>) {}

    fn insert_tls13_ticket(&self, _: ServerName<'static>, _: Tls13ClientSessionValue) {}

    fn take_tls13_ticket(&self, _: &ServerName<'static>) -> Option<Tls13ClientSessionValue> {
        None
    }
}
