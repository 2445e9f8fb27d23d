//! The heights and the ground of a terrain in the making.

use sandtable_terrain::Ground;

/// Cells are added a row at a time, while that is in the processor's cache.
pub(super) struct Cells {
    /// NaN where there is none yet.
    pub heights: Vec<f32>,
    /// Open where a raster covers it, and otherwise water.
    pub ground: Vec<Ground>,
    /// Whether one raster has given them all a height.
    pub is_whole: bool,
}

impl Cells {
    pub fn with_capacity(count: usize) -> Self {
        let (heights, ground) = (Vec::with_capacity(count), Vec::with_capacity(count));
        Self { heights, ground, is_whole: false }
    }

    /// Adds cells with no height, until it has so many.
    pub fn extend_to(&mut self, count: usize) {
        self.heights.resize(count.max(self.heights.len()), f32::NAN);
        self.ground.resize(self.heights.len(), Ground::Water);
    }

    /// Takes what it lacks of some cells, from one on.
    pub fn add(&mut self, first: usize, other: &Self) {
        if first == self.heights.len() {
            self.heights.extend(&other.heights);
            return self.ground.extend(&other.ground);
        }
        for (own, &height) in self.heights[first..].iter_mut().zip(&other.heights) {
            *own = if own.is_nan() { height } else { *own };
        }
        for (own, &ground) in self.ground[first..].iter_mut().zip(&other.ground) {
            *own = if *own == Ground::Water { ground } else { *own };
        }
    }
}
