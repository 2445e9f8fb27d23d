//! Expectations in linear temporal logic. A `formula` is what a rule says. Its `progression` through the states leaves
//! a `residual`, which is what must still come true, and the `monitor` keeps those of all its rules.

mod formula;
mod monitor;
mod progression;
mod proposition;
mod residual;
mod watch;

use std::sync::Arc;
use std::time::Duration;

pub(crate) use self::formula::{Argument, Bound, ExpectationRule, Node, Question};
pub use self::monitor::Monitor;
pub use self::proposition::Proposition;
pub(crate) use self::proposition::{Query, State};
use crate::Event;

/// A state, among those that a monitor has been shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Moment {
    /// Counted from 0.
    pub state: u64,
    /// Its logical time.
    pub time: Duration,
}

/// How an expectation stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// Its rule's condition holds. One of the others follows, in the same state or later.
    Activated,
    /// It has come true, whatever follows.
    Fulfilled,
    /// It can no longer come true.
    Violated,
    /// Its rule's `unless` has come true, or a limit has been hit.
    Dropped,
}

/// News of one expectation.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Verdict {
    /// The name of its rule.
    pub rule: Arc<str>,
    /// What has become of it.
    pub status: Status,
    /// When that was.
    pub at: Moment,
    /// When it was activated.
    pub since: Moment,
    /// The event that its rule was started `for`.
    pub subject: Option<Event>,
    /// What its rule's `report` says of it.
    pub report: Option<Arc<str>>,
}
