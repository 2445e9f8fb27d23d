//! The highest point in each small block of cells. A ray above it need not look at the cells, which
//! on a large terrain would each be a miss of the processor's cache.

use std::sync::OnceLock;

use sandtable_processor::vectorised;

use crate::{Ground, Terrain};

/// The cells along a block's side.
pub(crate) const SIDE: usize = 8;

/// Worked out when first needed.
#[derive(Clone, Debug, Default)]
pub(crate) struct Skyline(OnceLock<Vec<u16>>);

/// It follows from the rest of the terrain.
impl PartialEq for Skyline {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Terrain {
    /// By block, row by row: a level that no ground or cover exceeds, in the block or on the way to the next cell
    /// east or north. `u16::MAX` stands for any higher level too.
    pub(crate) fn skyline(&self) -> &[u16] {
        self.skyline.0.get_or_init(|| {
            let mut skyline = Vec::new();
            for row in (0..self.layout.rows).step_by(SIDE) {
                vectorised(
                    #[inline(always)]
                    || self.add_skyline_from(row, &mut skyline),
                );
            }
            skyline
        })
    }

    #[inline(always)]
    fn add_skyline_from(&self, first_row: usize, skyline: &mut Vec<u16>) {
        let (columns, cover) =
            (self.layout.columns, (crate::sight::TREES_M / self.step_m) as u16 + 1);
        // The last block is filled up with cells that raise nothing.
        let room = columns.next_multiple_of(SIDE) + 1;
        let (mut tops, mut covers) = (vec![0; room], vec![false; room]);
        for row in first_row..self.layout.rows.min(first_row + SIDE + 1) {
            let cells = row * columns..(row + 1) * columns;
            let (levels, ground) = (&self.levels[cells.clone()], &self.ground[cells]);
            tops.iter_mut().zip(levels).for_each(|(top, &level)| *top = level.max(*top));
            for (is_covered, &ground) in covers.iter_mut().zip(ground) {
                *is_covered |= (ground == Ground::Forest) | (ground == Ground::Buildings);
            }
        }
        // Cover stands on the slope up to the next cell too, so it is added to the highest of all.
        for first in (0..columns).step_by(SIDE) {
            let (tops, covers) = (&tops[first..][..SIDE + 1], &covers[first..][..SIDE + 1]);
            let is_covered = covers[SIDE] | (covers[..SIDE] != [false; SIDE]);
            let top = tops.iter().copied().fold(0, u16::max);
            skyline.push(top.saturating_add(cover * u16::from(is_covered)));
        }
    }
}
