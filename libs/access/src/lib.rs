//! Who gets in: an exercise's credentials, TLS at both ends, and the door of a server.
//!
//! Each exercise has a certificate authority of its own, whose key is thrown away once it has signed the
//! servers' certificates. Clients trust that authority alone, and prove who they are with a token.

mod credentials;
mod door;
mod issue;
mod tls;

pub use credentials::{CREDENTIALS_VARIABLE, Credentials, Guest, Right, Secret};
pub use door::{Door, Io, Pass, Visit, notice_silence};
pub use issue::{BROKER, GATEWAY, INSTRUCTOR, VIEWER, cgf_of, issue, mas_of};
pub use tls::{BROKER_NAME, ciphers};
