//! The only place that knows C2 XML.
//!
//! [`Plan::read`] takes scenarios and orders in any dialect. Each is read into the one model of
//! `model`, as written, and the lot is then linked into what each side's agents need. [`report`]
//! writes what goes back.

mod link;
mod model;
mod outline;
mod plan;
mod read;
pub mod report;
mod symbol;

pub use outline::{Kind, Outline};
pub use plan::{Amendments, Fragment, OrderedTask, Override, Plan, Side, Subject};
