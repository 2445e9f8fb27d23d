//! The ground under the vehicles: heights, cover, line of sight and routes.
//!
//! All maths is exact or goes through `libm`, so every machine computes the same bits.

mod file;
mod grid;
mod mobility;
mod route;
mod sight;
mod skyline;
mod survey;

pub use file::{FILE, MAGIC};
pub use grid::{Ground, Layout, MAX_CELLS, Terrain};
pub use mobility::Mobility;
pub use route::{Journey, NoWay, Planner, plan_on_flat};
pub use sight::{Eye, FAINTEST, haze};
