//! The planner: searches for a better order, from what one side knows and nothing else.
//!
//! A [`Situation`] is that knowledge. At the start it is the side's scenario and order, and later it comes from the
//! [`Log`] that the [`Listener`] federate keeps. [`Courses`] turns bit strings into orders for it, and a [`Searcher`]
//! has a [`Wargame`] play those.

mod courses;
mod jobs;
mod learning;
mod listener;
mod log;
mod picture;
mod routing;
mod search;
mod situation;

pub use self::courses::{Change, Course, Courses};
pub use self::learning::Lesson;
pub use self::listener::{Listener, SharedLog};
pub use self::log::Log;
pub use self::routing::Router;
pub use self::search::{Bout, Finalist, Found, Model, Searcher, Wargame};
pub use self::situation::{Situation, Standing};

/// What the planner must know of the side's doctrine and equipment.
pub trait Handbook: Sync {
    /// What a verb means, if anything.
    fn mission(&self, verb: &str) -> Option<Mission<'_>>;

    /// Whether units with the function part of this symbol code are for fighting.
    fn may_assault(&self, function: &str) -> bool;

    /// The share of its vehicles whose loss ends a unit's assaults.
    fn break_off_loss(&self) -> f64;

    /// The name of the strongest type that a vehicle could be, given what is known of its entity type.
    fn type_name(&self, entity_type: u64) -> &str;

    /// The radius of a threat at a route coefficient of 1, in metres.
    fn threat_radius_m(&self) -> f64;
}

/// The meaning of a verb.
#[derive(Clone, Copy, PartialEq)]
pub struct Mission<'a> {
    /// Its name in the doctrine.
    pub name: &'a str,
    /// Whether its route is only a way to its goal, so that another would do.
    pub is_journey: bool,
    /// Whether it goes on until it is ended.
    pub is_standing: bool,
}
