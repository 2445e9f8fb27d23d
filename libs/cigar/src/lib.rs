//! A case-injected genetic algorithm, after Louis and Miles.
//!
//! A [`Problem`] is to allocate assets to targets, and to choose one route coefficient. A [`Search`] evolves
//! bit strings for it, and now and then replaces its worst with [`Case`]s from earlier searches or from people.
//! A [`CaseBase`] keeps those in a file.
//!
//! ```
//! use sandtable_cigar::{Choice, Encoding, Problem, Search, Settings};
//!
//! /// Each asset belongs on the target with its own number.
//! struct Matching;
//!
//! impl Problem for Matching {
//!     type Plan = Vec<usize>;
//!     type Error = std::convert::Infallible;
//!
//!     fn name(&self) -> String {
//!         "matching".into()
//!     }
//!     fn encoding(&self) -> Encoding {
//!         Encoding { assets: 4, targets: 4 }
//!     }
//!     fn express(&self, choice: &Choice) -> Vec<usize> {
//!         choice.targets.clone()
//!     }
//!     fn fitness(&self, plan: &Vec<usize>) -> Result<f64, Self::Error> {
//!         Ok(plan.iter().enumerate().filter(|&(asset, &target)| asset == target).count() as f64)
//!     }
//! }
//!
//! let mut search = Search::new(&Matching, Settings::default(), &[]);
//! let Ok(()) = search.finish();
//! assert_eq!(search.ranked()[0].plan, [0, 1, 2, 3]);
//! ```

mod case;
mod case_base;
mod genome;
mod injection;
mod search;

use std::hash::Hash;

pub use self::case::{Case, Source};
pub use self::case_base::{CaseBase, CaseBaseError};
pub use self::genome::{Choice, Encoding, Genome};
pub use self::injection::Injection;
pub use self::search::{Generation, Individual, Search, Settings};

/// What a [`Search`] solves. Its methods are called from all threads of the current rayon pool, and must give
/// the same answer whenever they are asked the same.
pub trait Problem: Sync {
    /// What a choice comes to. Choices with equal plans are evaluated once.
    type Plan: Clone + Eq + Hash + Send + Sync;
    /// What cuts a search short.
    type Error: Send;

    /// Tells it from other problems in a case base.
    fn name(&self) -> String;

    /// The shape of its bit strings.
    fn encoding(&self) -> Encoding;

    /// The plan that a choice stands for.
    fn express(&self, choice: &Choice) -> Self::Plan;

    /// A finite number, of which more is better.
    fn fitness(&self, plan: &Self::Plan) -> Result<f64, Self::Error>;
}
