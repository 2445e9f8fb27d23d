//! Finds out who did what and when, and whether that was as expected. It knows no domain and reads no clock.
//!
//! [`Rules`] declare what there is and what to look for, in the language of `docs/rules.md`. An [`Observer`] merges
//! what it is told into a [`Snapshot`] for each moment, with the context of each [`Entity`], the [`Event`]s that
//! match a pattern, and a [`Verdict`] on each expectation that has begun or ended. An agent that has propositions of
//! its own needs only a [`Monitor`].
//!
//! ```
//! use std::time::Duration;
//! use sandtable_events::{Observer, Rules, Snapshot};
//!
//! let rules = Rules::parse("door.rules", r#"
//!     version 1
//!     input opened(door)
//!     input closed(door)
//!     event left_open for door = every opened -> no closed for 30s
//!       report "the {door} door is left open"
//! "#)?;
//! let (mut observer, mut found) = (Observer::new(rules), Vec::new());
//! observer.tell("opened", [("door", "back".into())])?;
//! observer.advance(Duration::from_secs(60), |snapshot: &Snapshot| {
//!     found.extend(snapshot.events().iter().filter_map(|event| event.report().map(String::from)));
//! });
//! assert_eq!(found, ["the back door is left open"]);
//! # Ok::<(), sandtable_events::Error>(())
//! ```
//!
//! The design follows "Identifying events taking place in Second Life virtual environments", by Ranathunga,
//! Cranefield and Purvis.

mod error;
mod event;
mod expression;
mod language;
mod logic;
mod observer;
mod pattern;
mod percepts;
mod rules;
mod snapshot;
mod value;
mod world;

pub use error::{Error, Position};
pub use event::Event;
pub use logic::{Moment, Monitor, Proposition, Status, Verdict};
pub use observer::Observer;
pub use percepts::{Changes, Percepts};
pub use rules::{Report, Rules};
pub use snapshot::Snapshot;
pub use value::Value;
pub use world::{Entity, Place, Update};
