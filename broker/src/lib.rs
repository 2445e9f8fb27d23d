//! The RTI: publish and subscribe under conservative time management.
//!
//! [`Core`] is the whole logic and does no I/O. [`program`] puts a gRPC server around it, and the
//! SDK's local runner drives it in one thread. Federates use the SDK and not this crate.

mod archive;
mod core;
mod explain;
mod federation;
mod federation_file;
mod marks;
mod notice;
mod pace;
mod pipe;
pub mod program;
mod server;
pub mod wire;

pub use self::core::{Core, Ending, FederateId, Output, Record};
pub use archive::Archive;
pub use explain::{absence, explain};
pub use federation::{Federation, RosterEntry};
pub use federation_file::{FEDERATION_FILE, parse_patience, patience_text};
pub use marks::{Marks, mark_of, marks_of};
pub use notice::Notice;
pub use pace::{Pace, parse_speed};
pub use server::Steward;
