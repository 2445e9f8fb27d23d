//! Reads an exercise, launches its federation and writes the results.
//!
//! This and the `sandtable` command are the only crates that know more than one federate.

mod backend;
mod built_in;
pub mod check;
mod chronicle;
mod doctrine;
mod exercise;
mod exercise_file;
mod files;
mod inputs;
mod launch;
mod listing;
mod live;
pub mod picture;
mod review;
mod roster;
mod run_folder;
mod summary;
mod terrain;

pub use backend::{Backend, OwnCgf, Program};
pub use built_in::write_built_in;
pub use chronicle::Chronicle;
pub use doctrine::read_doctrine;
pub use exercise::Exercise;
pub use exercise_file::parse_until;
pub use inputs::Overrides;
pub use launch::{Launch, Mode, Process};
pub use live::{Event, Lobby, Service, Showing};
pub use run_folder::RunFolder;
pub use summary::Summary;
