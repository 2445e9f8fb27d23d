//! Reads an exercise, launches its federation and writes the results.
//!
//! This and the `sandtable` command are the only crates that know more than one federate.

mod analysed;
mod backend;
pub mod batch;
mod branch;
mod built_in;
pub mod check;
mod chronicle;
mod doctrine;
mod exercise;
mod exercise_file;
mod files;
pub mod hosting;
mod inputs;
mod launch;
mod listing;
mod live;
mod overrides;
pub mod picture;
pub mod planning;
mod plans;
mod report;
mod review;
mod roster;
mod run_folder;
mod setting;
mod success;
mod summary;
mod terrain;
mod trace;

pub use analysed::Analysed;
pub use backend::{Backend, OwnCgf, Program};
pub use branch::Fork;
pub use built_in::write_built_in;
pub use chronicle::Chronicle;
pub use doctrine::read_doctrine;
pub use exercise::Exercise;
pub use exercise_file::parse_until;
pub use launch::{Atlases, Launch, Mode, Process};
pub use live::{Adviser, Event, Lobby, Service, Showing};
pub use overrides::Overrides;
pub use plans::OWN_PLAN;
pub use run_folder::RunFolder;
pub use setting::{Setting, Sweep};
pub use success::{ObjectiveOutcome, Verdict};
pub use summary::Summary;
