//! Spares a look at the terrain for what has not moved. On a large one, each is a miss of the processor's cache.

use std::cell::Cell;

use sandtable_geo::Vec2;
use sandtable_terrain::Eye;

use crate::Landscape;

/// The last point that it was asked about, and the height of the ground there. It is for one landscape.
#[derive(Default)]
pub struct Altimeter(Cell<Option<(Vec2, f64)>>);

impl Altimeter {
    /// The end of a ray that is so high above a point.
    #[inline]
    pub fn eye(&self, point: Vec2, height_m: f64, landscape: &Landscape) -> Eye {
        let known = self.0.get().filter(|&(last, _)| last == point);
        let ground_m = known.map_or_else(|| landscape.height_at(point), |(_, metres)| metres);
        self.0.set(Some((point, ground_m)));
        Eye { point, height_m, ground_m }
    }
}
