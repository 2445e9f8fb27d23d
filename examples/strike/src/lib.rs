//! The air strike game of Louis and Miles, as a [`Problem`](sandtable_cigar::Problem). All its figures are invented.
//!
//! Eight platforms with a weapon each attack four targets behind 22 threats. The short way is a corridor, in which
//! a pop-up threat hides. Distances are in kilometres.

mod game;
mod mission;
mod routing;

pub use self::game::{Game, Strike};
pub use self::mission::{Mission, Platform, Point, Target, Threat};
