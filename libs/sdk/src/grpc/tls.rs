//! A connection to a broker that has credentials.

use std::io;
use std::net::TcpStream;
use std::sync::Arc;

use http::HeaderValue;
use rustls::{ClientConfig, ClientConnection, StreamOwned};
use sandtable_access::{BROKER_NAME, Credentials, notice_silence};
use tonic::Status;

use super::socket::{Stream, persist};
use super::{PATIENCE, broken};

#[derive(Clone)]
pub(crate) struct Tls {
    settings: Arc<ClientConfig>,
    pub(super) authorization: HeaderValue,
}

impl Tls {
    pub fn new(credentials: &Credentials) -> Result<Self, String> {
        let bearer = format!("Bearer {}", credentials.token.reveal());
        let mut authorization = HeaderValue::try_from(bearer).map_err(|it| it.to_string())?;
        authorization.set_sensitive(true);
        Ok(Self {
            settings: credentials.client_settings().map_err(|it| it.message)?,
            authorization,
        })
    }

    /// What TLS itself objects to would be the same at the next try, and so is not `UNAVAILABLE`.
    pub(super) fn secure(&self, mut socket: TcpStream) -> Result<Box<dyn Stream>, Status> {
        let name = BROKER_NAME.try_into().map_err(|error| broken(&error))?;
        let mut connection =
            ClientConnection::new(self.settings.clone(), name).map_err(|error| broken(&error))?;
        let mut shake = || {
            notice_silence(&socket)?;
            socket.set_read_timeout(Some(PATIENCE))?;
            while connection.is_handshaking() {
                persist(|| connection.complete_io(&mut socket))?;
            }
            Ok(())
        };
        shake().map_err(|error: io::Error| match error.get_ref().and_then(|it| it.downcast_ref()) {
            Some(rustls::Error::InvalidCertificate(why)) => Status::unauthenticated(format!(
                "these credentials do not vouch for its certificate ({why}); they may be another exercise's"
            )),
            Some(rustls::Error::AlertReceived(_)) => {
                Status::unauthenticated("what listens there is no broker; it may be a gateway or a viewer")
            }
            Some(_) => Status::unauthenticated("it does not speak TLS, and so takes no credentials"),
            None => broken(&error),
        })?;
        Ok(Box::new(StreamOwned::new(connection, socket)))
    }
}
