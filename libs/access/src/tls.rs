//! The settings of TLS at each end.

use std::sync::Arc;

use rustls::crypto::CryptoProvider;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::{ClientConfig, RootCertStore, ServerConfig};
use sandtable_input::Diagnostic;

use crate::Credentials;

/// What a client asks of the broker's certificate, whatever address it has dialled. So the broker may move,
/// and no other server of the exercise can pass for it.
pub const BROKER_NAME: &str = "broker.sandtable.invalid";

pub(crate) const HTTP2: &[u8] = b"h2";
const HTTP1: &[u8] = b"http/1.1";

type Failure = Box<dyn std::error::Error>;

/// What every end of TLS here computes with.
#[allow(
    deprecated,
    reason = "ring has no post-quantum key exchange, but builds with a C compiler alone"
)]
pub fn ciphers() -> Arc<CryptoProvider> {
    rustls::crypto::ring::default_provider().into()
}

impl Credentials {
    /// For a connection to the broker.
    pub fn client_settings(&self) -> Result<Arc<ClientConfig>, Diagnostic> {
        let make = || -> Result<_, Failure> {
            let mut roots = RootCertStore::empty();
            roots.add(CertificateDer::from_pem_slice(self.authority.as_bytes())?)?;
            let mut settings = ClientConfig::builder_with_provider(ciphers())
                .with_safe_default_protocol_versions()?
                .with_root_certificates(roots)
                .with_no_client_auth();
            settings.alpn_protocols = vec![HTTP2.into()];
            Ok(settings.into())
        };
        make().map_err(|error| self.unusable("authority", &error))
    }

    pub(crate) fn server_settings(&self, has_http2: bool) -> Result<Arc<ServerConfig>, Diagnostic> {
        let identity = self.server.as_ref().ok_or_else(|| {
            Diagnostic::error(format!("the credentials of {} are not a server's", self.name))
        })?;
        let make = || -> Result<_, Failure> {
            let certificate = CertificateDer::from_pem_slice(identity.certificate.as_bytes())?;
            // The parser's own message could quote the key.
            let key = PrivateKeyDer::from_pem_slice(identity.key.reveal().as_bytes())
                .map_err(|_| "its key is not in PEM")?;
            let mut settings = ServerConfig::builder_with_provider(ciphers())
                .with_safe_default_protocol_versions()?
                .with_no_client_auth()
                .with_single_cert(vec![certificate], key)?;
            let protocols = has_http2.then_some(HTTP2).into_iter().chain([HTTP1]);
            settings.alpn_protocols = protocols.map(Vec::from).collect();
            Ok(settings.into())
        };
        make().map_err(|error| self.unusable("certificate", &error))
    }

    fn unusable(&self, what: &str, error: &Failure) -> Diagnostic {
        let name = &self.name;
        Diagnostic::error(format!("the {what} in the credentials of {name} is damaged: {error}"))
    }
}
