//! Line of sight over the ground, through trees and houses, and through the air.

use std::ops::Range;

use sandtable_geo::Vec2;

use crate::skyline::SIDE;
use crate::{Ground, Terrain};

/// Below this product of [`Terrain::clarity`] and [`haze`], nothing is seen.
pub const FAINTEST: f64 = 0.05;

pub(crate) const TREES_M: f64 = 12.0;
const HOUSES_M: f64 = 8.0;
/// The depth of forest that leaves [`FAINTEST`] of the light.
const HIDING_DEPTH_M: f64 = 100.0;
/// Houses this near to either end of a ray only dim it: one can look between them.
const FIRST_HOUSES_M: f64 = 30.0;
/// The metres of forest that a metre of the first houses counts as.
const HOUSE_DENSITY: u32 = 2;
/// The ground falls away by this times the square of the range. Refraction takes back a seventh.
const CURVATURE_PER_M: f64 = (6.0 / 7.0) / (2.0 * 6_378_137.0);
/// Most rays end in a hill, which a first look at one step in so many finds.
const GLANCE_STEPS: usize = 8;
/// Places and levels along a ray are whole numbers, with so many bits for the fraction. Their sums wrap, which only
/// a ray that is nowhere near the Earth makes them do.
const FRACTION_BITS: u32 = 32;
const ONE: i64 = 1 << FRACTION_BITS;

/// The share of contrast that the air leaves (Koschmieder: 5% at `visibility_m`).
pub fn haze(range_m: f64, visibility_m: f64) -> f64 {
    if range_m > 0.0 { fading(range_m / visibility_m) } else { 1.0 }
}

/// What is left after so many of the lengths that each leave [`FAINTEST`].
fn fading(lengths: f64) -> f64 {
    const LN_FAINTEST: f64 = -(std::f64::consts::LN_10 + std::f64::consts::LN_2);
    libm::exp(LN_FAINTEST * lengths)
}

/// One end of a ray.
#[derive(Clone, Copy, Debug)]
pub struct Eye {
    /// Where it is.
    pub point: Vec2,
    /// Above the ground.
    pub height_m: f64,
    /// The [height](Terrain::height_at) of the ground there.
    pub ground_m: f64,
}

impl Terrain {
    /// The share of light that gets from one point to the other: 0 if the ground or houses are
    /// between, and falling with the depth of forest that the ray passes through below the tree
    /// tops. A share under [`FAINTEST`] is given as 0.
    ///
    /// Heights are above the ground. Swapping the ends gives the same bits. Nothing off the terrain
    /// is in the way.
    pub fn clarity(&self, from: Vec2, from_height_m: f64, to: Vec2, to_height_m: f64) -> f64 {
        let eye = |point, height_m| Eye { point, height_m, ground_m: self.height_at(point) };
        self.clarity_between([eye(from, from_height_m), eye(to, to_height_m)])
    }

    /// The same, for those who know how high the ground is at the ends.
    pub fn clarity_between(&self, ends: [Eye; 2]) -> f64 {
        match Ray::new(self, ends).forest_depth_m() {
            Some(0.0) => 1.0,
            Some(depth_m) if depth_m <= HIDING_DEPTH_M => fading(depth_m / HIDING_DEPTH_M),
            _ => 0.0,
        }
    }
}

/// A ray that is sampled once in each column of cells between those of its ends, or in each row if
/// it runs more north than east. The samples are the same whichever end looks.
struct Ray<'a> {
    terrain: &'a Terrain,
    skyline: &'a [u16],
    /// The first sample's column.
    first: usize,
    steps: usize,
    /// How far apart neighbouring cells are stored, along the ray and across it.
    strides: [usize; 2],
    /// The same for the blocks of the skyline.
    block_strides: [usize; 2],
    cells_across: usize,
    /// A line in the step's number: the place across, in cells from the middle of the first.
    across: [i64; 2],
    /// A parabola in the step's number: the height of the ray, in the terrain's levels.
    level: [i64; 3],
    step_m: f64,
    /// How far the first and the last sample are from their ends.
    lead_m: [f64; 2],
    /// Each end, with the length of the ray in the column that it stands in.
    ends: [(Eye, f64); 2],
    is_reversed: bool,
}

impl<'a> Ray<'a> {
    #[inline(always)]
    fn new(terrain: &'a Terrain, mut ends: [Eye; 2]) -> Self {
        let layout = &terrain.layout;
        let offset = ends[1].point - ends[0].point;
        let (counts, strides, is_turned) = if offset.x.abs() >= offset.y.abs() {
            ([layout.columns, layout.rows], [1, layout.columns], false)
        } else {
            ([layout.rows, layout.columns], [layout.columns, 1], true)
        };
        let turn = |v: Vec2| if is_turned { Vec2::new(v.y, v.x) } else { v };
        let is_reversed = turn(offset).x < 0.0;
        if is_reversed {
            ends.swap(0, 1);
        }
        let (a, b) = (turn(layout.to_cells(ends[0].point)), turn(layout.to_cells(ends[1].point)));
        let (low, high) =
            (ends[0].ground_m + ends[0].height_m, ends[1].ground_m + ends[1].height_m);
        let span = (b.x - a.x).max(f64::MIN_POSITIVE);
        let step_m = offset.length() / span;
        let first = (a.x + 1.0) as u32 as usize;
        let steps = (b.x as u32 as usize).min(counts[0]).saturating_sub(first);
        let lead = first as f64 + 0.5 - a.x;
        let (drift, climb) = ((b.y - a.y) / span, (high - low) / span);
        let bulge = CURVATURE_PER_M * step_m * step_m;
        let level = [
            low - terrain.lowest_m + lead * (climb - bulge * (span - lead)),
            climb - bulge * (span - 2.0 * lead),
            bulge,
        ];
        let in_own_column = [first as f64 - a.x, b.x - f64::from(b.x as u32)];
        let end = |end: usize| (ends[end], in_own_column[end].min(span / 2.0) * step_m);
        Self {
            terrain,
            skyline: terrain.skyline(),
            first,
            block_strides: strides.map(|cells| cells.div_ceil(SIDE)),
            steps,
            strides,
            cells_across: counts[1],
            across: [a.y - 0.5 + lead * drift, drift].map(fixed),
            level: level.map(|term| fixed(term / terrain.step_m)),
            step_m,
            lead_m: [lead * step_m, (span - lead - steps as f64 + 1.0) * step_m],
            ends: [end(0), end(1)],
            is_reversed,
        }
    }

    /// At a step: the first of the two cells that it is between, its share of the way to the second, and whether it is
    /// on the terrain at all.
    #[inline(always)]
    fn place(&self, step: usize) -> (usize, i64, bool) {
        let across = self.across[0].wrapping_add(self.across[1].wrapping_mul(step as i64));
        let width = self.cells_across as i64 * ONE;
        let within = across.max(0).min(width - ONE - 1);
        let is_on = (across.wrapping_add(ONE / 2) as u64) < width as u64;
        ((within >> FRACTION_BITS) as usize, within & (ONE - 1), is_on)
    }

    #[inline(always)]
    fn level(&self, step: usize) -> i64 {
        let ([level, climb, bulge], step) = (self.level, step as i64);
        bulge.wrapping_mul(step).wrapping_add(climb).wrapping_mul(step).wrapping_add(level)
    }

    /// How many levels the ray is above the ground at a step, and the cell that it is over.
    #[inline(always)]
    fn sample(&self, step: usize) -> (i64, usize) {
        let ((near, share, is_on), [along, across]) = (self.place(step), self.strides);
        let cell = (self.first + step) * along + near * across;
        let level = |cell: usize| i64::from(self.terrain.levels[cell]);
        let (this, next) = (level(cell), level(cell + across));
        let gap = self.level(step).wrapping_sub(this * ONE + (next - this) * share);
        (if is_on { gap } else { i64::MAX }, cell + usize::from(share >= ONE / 2) * across)
    }

    /// The steps, in runs that each keep to one column of the skyline.
    fn runs(&self) -> impl Iterator<Item = Range<usize>> {
        let (first, end) = (self.first, self.first + self.steps);
        let blocks = first / SIDE..if self.steps > 0 { end.div_ceil(SIDE) } else { 0 };
        blocks.map(move |it| (it * SIDE).max(first) - first..(it * SIDE + SIDE).min(end) - first)
    }

    /// A run drifts by less than a block, so the blocks of its ends are all that it is over. Between those the ray sags.
    #[inline(always)]
    fn is_above_the_skyline(&self, run: &Range<usize>) -> bool {
        let (ends, [along, across]) = ([run.start, run.end - 1], self.block_strides);
        let column = (self.first + run.start) / SIDE * along;
        let top = |step: usize| self.skyline[column + self.place(step).0 / SIDE * across];
        let (a, b) = (top(ends[0]), top(ends[1]));
        let sag = self.level[2].wrapping_mul((SIDE * SIDE / 4) as i64);
        let lowest = self.level(ends[0]).min(self.level(ends[1])).wrapping_sub(sag);
        a.max(b) < u16::MAX && lowest > i64::from(a.max(b)) * ONE
    }

    /// The cover that the ray passes through, unless it is stopped. What a step meets is as good as random, so each
    /// run is summed up without branches.
    fn forest_depth_m(&self) -> Option<f64> {
        let from_viewer = |step| if self.is_reversed { self.steps - 1 - step } else { step };
        let mut glance = (GLANCE_STEPS / 2..self.steps).step_by(GLANCE_STEPS);
        if glance.any(|step| self.sample(from_viewer(step)).0 < 0) {
            return None;
        }
        let [trees, houses] = [TREES_M, HOUSES_M].map(|it| fixed(it / self.terrain.step_m));
        // Whole steps are counted, so that the sum does not depend on the direction.
        let mut covered = 0;
        let [first_m, last_m] =
            self.ends.map(|(end, length_m)| self.terrain.depth_around(end, length_m));
        let depth_m = |covered: u32| first_m + last_m + f64::from(covered) * self.step_m;
        for run in self.runs().filter(|run| !self.is_above_the_skyline(run)) {
            let mut least = 0;
            for step in run {
                let (gap, cell) = self.sample(step);
                let ground = self.terrain.ground[cell];
                least = least.min(gap);
                covered += u32::from((ground == Ground::Forest) & (gap < trees));
                if ground == Ground::Buildings && gap < houses {
                    covered += self.is_near_an_end(step).then_some(HOUSE_DENSITY)?;
                }
            }
            if least < 0 || depth_m(covered) > HIDING_DEPTH_M {
                return None;
            }
        }
        Some(depth_m(covered))
    }

    fn is_near_an_end(&self, step: usize) -> bool {
        let from_start = self.lead_m[0] + step as f64 * self.step_m;
        let from_end = self.lead_m[1] + (self.steps - 1 - step) as f64 * self.step_m;
        from_start.min(from_end) <= FIRST_HOUSES_M
    }
}

#[inline(always)]
fn fixed(number: f64) -> i64 {
    (number * ONE as f64) as i64
}

impl Terrain {
    /// The metres of forest that `length_m` through the cover around an end of a ray count as.
    fn depth_around(&self, Eye { point, height_m, .. }: Eye, length_m: f64) -> f64 {
        match self.ground_at(point) {
            Some(Ground::Forest) if height_m < TREES_M => length_m,
            Some(Ground::Buildings) if height_m < HOUSES_M => length_m * f64::from(HOUSE_DENSITY),
            _ => 0.0,
        }
    }
}
