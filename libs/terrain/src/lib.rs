//! The ground under the vehicles: heights, cover, line of sight and routes.
//!
//! All maths is exact or goes through `libm`, so every machine computes the same bits.

mod grid;

pub use grid::{Ground, Layout, MAX_CELLS, Terrain};
