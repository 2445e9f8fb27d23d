//! Who makes a call, and whether it may.

use std::sync::Arc;

use http::HeaderMap;
use http::header::AUTHORIZATION;
use sandtable_access::{Credentials, Guest, Pass, Right};
use tonic::Status;

/// At a broker with no credentials it is anybody on this machine, and may do everything.
#[derive(Clone)]
pub(super) struct Caller(Option<Arc<Guest>>);

impl Caller {
    pub fn identify(
        credentials: Option<&Credentials>,
        headers: &HeaderMap,
        pass: &Pass,
    ) -> Result<Self, Status> {
        let Some(credentials) = credentials else { return Ok(Self(None)) };
        let token = headers.get(AUTHORIZATION).and_then(|value| value.to_str().ok());
        let refusal = match token.map(|it| credentials.guest(it.trim_start_matches("Bearer "))) {
            _ if pass.lacks_tls() => "it speaks only TLS, and needs credentials",
            None => "it needs a token",
            Some(None) => "that token is not one of this exercise's",
            Some(Some(guest)) => {
                pass.approve();
                return Ok(Self(Some(guest.clone().into())));
            }
        };
        tracing::warn!("turned away a call from {}: {refusal}", pass.address());
        Err(Status::unauthenticated(refusal))
    }

    /// Unset if it is anybody.
    pub fn name(&self) -> Option<&str> {
        self.0.as_ref().map(|guest| guest.name.as_str())
    }

    pub fn needs(&self, right: Right) -> Result<(), Status> {
        let Some(guest) = self.0.as_ref().filter(|guest| !guest.rights.contains(&right)) else {
            return Ok(());
        };
        let deed = match right {
            Right::Join => "join",
            Right::Stop => "stop the federation",
            Right::Clock => "drive the clock",
            Right::Inject => "bring in outside input",
            Right::Read => "read the recording",
            Right::Petition => "send documents",
            Right::Create => "create a federation",
        };
        Err(Status::permission_denied(format!("{} has no right to {deed}", guest.name)))
    }
}
