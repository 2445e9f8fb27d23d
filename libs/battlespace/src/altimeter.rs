//! Spares a look at the terrain for what has not moved. On a large one, each is a miss of the processor's cache.

use std::cell::Cell;

use sandtable_geo::Vec2;
use sandtable_terrain::Eye;

use crate::Landscape;

/// The last point that it was asked about, and the height of the ground there. It is for one landscape.
pub struct Altimeter(Cell<(Vec2, f64)>);

/// No point is equal to one that is not a number.
impl Default for Altimeter {
    fn default() -> Self {
        Self(Cell::new((Vec2::new(f64::NAN, f64::NAN), 0.0)))
    }
}

impl Altimeter {
    /// The end of a ray that is so high above a point.
    #[inline]
    pub fn eye(&self, point: Vec2, height_m: f64, landscape: &Landscape) -> Eye {
        if self.0.get().0 != point {
            self.0.set((point, landscape.height_at(point)));
        }
        Eye { point, height_m, ground_m: self.0.get().1 }
    }
}
