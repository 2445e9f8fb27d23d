//! What the military federates share above the SDK: who may hear what, the radio, the landscape, and
//! both ends of the CGF's aggregates.

mod aggregate_objects;
mod aggregates;
mod altimeter;
mod atlas;
pub mod audience;
mod landscape;
mod memo;
mod radio;
mod reckoning;
mod rules;
mod wayfinding;

use std::time::Duration;

pub use aggregate_objects::{AggregateObjects, AggregateView};
pub use aggregates::{Aggregate, AggregateKey, Aggregates};
pub use altimeter::Altimeter;
pub use atlas::Atlas;
pub use landscape::{Landscape, Surroundings};
pub use radio::{Radio, Receiver, Signal};
pub use reckoning::{Motion, Reckoning};
pub use rules::Rules;
use sandtable_input::{Diagnostic, Source};
use sandtable_sdk::{Briefing, Failure};

/// The step and the lookahead of the military federates.
pub const FRAME: Duration = Duration::from_secs(1);

/// Reads one of a federate's files with `parse`.
pub fn parse_file<T>(
    briefing: &Briefing,
    name: &str,
    parse: impl FnOnce(&Source) -> Result<T, Diagnostic>,
) -> Result<T, Failure> {
    let parsed = Source::decode(name, briefing.file(name)?).and_then(|source| parse(&source));
    parsed.map_err(|error| error.brief().into())
}

/// Metres per second, from the kilometres per hour that data files use.
pub fn from_kmh(speed_kmh: f64) -> f64 {
    speed_kmh / 3.6
}
