//! Batches: many seeds of each plan and each swept setting.
//!
//! `cases` makes an exercise of each combination. `play` runs what the `folder` does not hold yet, and each run
//! adds a `row` to its `ledger`. The `findings` come from the folder alone, so they are the same however the rows
//! got there: at once, after an interruption, or by a `merge` of shards.

mod cases;
mod findings;
mod folder;
mod group;
mod ledger;
mod manifest;
mod measure;
mod merge;
mod play;
mod row;
mod statistics;
mod table;
mod verdicts;

pub use self::cases::{Batch, PlanChoice, Request};
pub use self::findings::{Comparison, Dependence, Findings};
pub use self::folder::BatchFolder;
pub use self::group::{Group, Pointer};
pub use self::manifest::Shard;
pub use self::measure::Measure;
pub use self::merge::merge;
pub(crate) use self::play::STACK_BYTES;
pub use self::play::{Crew, Tally};
pub use self::statistics::Estimate;
