//! Each trial's script, with the checks and probes that only it can answer.
//!
//! A trial stages several scenes at once, too far apart to see each other. An aggregate's tasks are
//! numbered in the order in which they are given.

mod battle;
mod march;
mod options;
mod sharing;
mod sight;
mod signals;
mod terrain;

use sandtable_geo::Vec2;

pub(crate) use self::sharing::TRIAL as SHARING;
use crate::check::{Check, Probe};
use crate::script::{Script, point};

pub(crate) struct Trial {
    pub name: &'static str,
    pub script: fn() -> Script,
    pub checks: &'static [Check],
    pub probes: &'static [Probe],
}

/// Those that every CGF must get through.
pub(crate) const TRIALS: [Trial; 6] =
    [march::TRIAL, signals::TRIAL, sight::TRIAL, battle::TRIAL, terrain::TRIAL, options::TRIAL];

/// A point in one of a trial's scenes, which lie in a row to the east.
const fn in_scene(scene: u8, east: f64, north: f64) -> Vec2 {
    const APART_M: f64 = 25_000.0;
    point(scene as f64 * APART_M + east, north)
}
