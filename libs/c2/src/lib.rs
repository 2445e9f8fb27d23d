//! The only place that knows C2 XML.
//!
//! [`Plan::read`] takes scenarios and orders in any dialect. Each is read into the one model of
//! `model`, as written, and the lot is then linked into what each side's agents need. [`convert`]
//! writes that model in another dialect, and [`report`] has what goes back.

pub mod amend;
mod command;
pub mod compose;
mod convert;
mod dialect;
mod id;
mod link;
mod model;
mod outline;
mod plan;
mod read;
pub mod report;
pub mod restate;
mod symbol;
mod write;

pub use command::Command;
pub use convert::{Conversion, convert};
pub use dialect::Dialect;
pub use id::{id_key, short_id};
pub use model::When;
pub use outline::{Kind, Outline};
pub use plan::{Amendments, Fragment, Issue, OrderedTask, Override, Plan, Side, Subject};
pub use symbol::Affiliation;
