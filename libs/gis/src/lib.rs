//! Reads elevation files and map features, or generates them, and makes a terrain of them.
//!
//! Each file is a [`Layer`]. [`prepare`] crops the layers of an exercise and merges them into one
//! [`Terrain`](sandtable_terrain::Terrain). All maths is exact or goes through `libm`, so every
//! machine computes the same bits.

mod bounds;
mod crs;
mod features;
mod formats;
mod layer;
pub mod picture;
mod prepare;
mod raster;
mod survey;
pub mod synthetic;
mod tags;

pub use bounds::Bounds;
pub use formats::{Backdrop, is_terrain};
pub use layer::Layer;
pub use prepare::{Place, Prepared, covers, layout_for, prepare};
pub use survey::Survey;
