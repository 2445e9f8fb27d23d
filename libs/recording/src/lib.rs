//! A run's recording, which holds every message, and its journal, which holds what is needed to run
//! it again.

pub mod journal;
mod read;
mod repair;
mod tail;
mod write;

pub use read::Recording;
pub use repair::{repair, rewrite, seal};
pub use tail::{Part, Tail};
pub use write::Recorder;

/// The name of the recording in a run's folder.
pub const RECORDING_FILE: &str = "recording.mcap";
/// The name of the journal in a run's folder.
pub const JOURNAL_FILE: &str = "journal.jsonl";

const FORMAT_VERSION: u32 = 1;
/// The MCAP metadata record that holds `version` and `seed`.
const METADATA: &str = "sandtable";
const CATALOGUE_TOPIC: &str = "/catalogue";
