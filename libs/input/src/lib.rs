//! Reads users' text, XML and TOML files, and says where they are wrong.

mod diagnostic;
mod source;
pub mod toml_file;
pub mod xml;

pub use diagnostic::{Diagnostic, Severity, closest, fold, list_briefly};
pub use source::{MAX_FILE_BYTES, Place, Source, read_bytes};
