//! The least costs of reaching the cells of one block, worked out a row at a time.
//!
//! A step goes to any of eight neighbours and costs its length times the mean of the two paces. A
//! diagonal step needs both the cells that it passes between.
//!
//! All is kept twice, by rows and by columns, so that steps to the east or west are taken just as those to the north
//! or south are. A *view* is 0 for the first and 1 for the second.

use std::f32::consts::FRAC_1_SQRT_2;

use super::blocks::SIDE;
use super::row::{Row, Square, transpose};

/// A smaller gain than this is not followed up. Rounding alone gives many, between ways that are equally good.
pub const LEAST_GAIN: f32 = 0.02;
const LAST: usize = SIDE - 1;

/// The costs of the steps between two rows, which are the same either way. A diagonal is listed at the later of its cells.
#[derive(Clone, Copy)]
struct Gap {
    straight: Row,
    /// The diagonals whose later cell is in the upper row, and those whose later cell is in the lower.
    diagonals: [Row; 2],
}

impl Gap {
    #[inline(always)]
    fn between(lower: Row, upper: Row) -> Self {
        let (rising, falling) = (lower.forward() + upper, lower + upper.forward());
        // None leads round from the last cell to the first.
        let lengths = Row::from_fn(|cell| if cell == 0 { f32::INFINITY } else { FRAC_1_SQRT_2 });
        // Each diagonal passes between the ends of the other, so it is impassable if that is. Only an infinite sum is
        // still positive with `f32::MAX` taken off.
        let cost = |own: Row, other: Row| (own * lengths).max(other - Row::splat(f32::MAX));
        Self {
            straight: (lower + upper) * Row::splat(0.5),
            diagonals: [cost(rising, falling), cost(falling, rising)],
        }
    }

    /// The least costs of reaching one of its rows from the other.
    #[inline(always)]
    fn cross(&self, from: Row, is_upward: bool) -> Row {
        let [forward, back] = [!is_upward, is_upward].map(|it| self.diagonals[usize::from(it)]);
        (from + self.straight).min(from.forward() + forward).min((from + back).back())
    }
}

/// The cost of each cell's length, by view.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Paces([Square; 2]);

impl Paces {
    pub const IMPASSABLE: Self = Self([[Row::INFINITE; SIDE]; 2]);

    #[inline(always)]
    pub fn rows(&mut self) -> &mut Square {
        &mut self.0[0]
    }

    /// This must follow any change to the rows.
    #[inline(always)]
    pub fn copy_to_columns(&mut self) {
        let [rows, columns] = &mut self.0;
        transpose(rows, columns);
    }

    #[inline(always)]
    pub fn at(&self, bit: usize) -> f32 {
        self.0[0][bit / SIDE].get(bit % SIDE)
    }
}

/// The costs of the steps within a block, and out of its sides.
pub struct Steps([[Gap; SIDE + 1]; 2]);

impl Default for Steps {
    fn default() -> Self {
        Self([[Gap::between(Row::INFINITE, Row::INFINITE); SIDE + 1]; 2])
    }
}

impl Steps {
    /// From the paces of a block, and of those before and after it in each view.
    #[inline(always)]
    pub fn set(&mut self, own: &Paces, beside: [[&Paces; 2]; 2]) {
        for (view, (gaps, [before, after])) in self.0.iter_mut().zip(beside).enumerate() {
            let mut lower = before.0[view][LAST];
            for (gap, &upper) in gaps.iter_mut().zip(&own.0[view]) {
                (*gap, lower) = (Gap::between(lower, upper), upper);
            }
            gaps[SIDE] = Gap::between(lower, after.0[view][0]);
        }
    }
}

/// The cost of the best way so far to each cell, by view. The views differ only by what has been offered from outside
/// since the costs were last spread.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Costs([Square; 2]);

impl Costs {
    pub const UNREACHED: Self = Self([[Row::INFINITE; SIDE]; 2]);

    pub fn at(&self, bit: usize) -> f32 {
        self.0[0][bit / SIDE].get(bit % SIDE)
    }

    /// In the first view, as an offer from outside would be.
    pub fn set(&mut self, bit: usize, cost: f32) {
        self.0[0][bit / SIDE].set(bit % SIDE, cost);
    }

    pub fn least(&self) -> f32 {
        self.0[0].into_iter().fold(Row::INFINITE, Row::min).least()
    }

    /// Takes steps within the block until none gains. After sweeps up and down in one view only a straight step of
    /// the other can, so it is done once the other's sweeps gain nothing.
    #[inline(always)]
    pub fn spread(&mut self, steps: &Steps, first_view: usize) {
        let ([rows, columns], [by_rows, by_columns]) = (&mut self.0, &steps.0);
        let (mut own, mut other) = ((rows, by_rows), (columns, by_columns));
        if first_view == 1 {
            std::mem::swap(&mut own, &mut other);
        }
        let mut swept = [Row::INFINITE; SIDE];
        transpose(other.0, &mut swept);
        swept.iter_mut().zip(&*own.0).for_each(|(row, &own)| *row = own.min(*row));
        *own.0 = sweep(swept, own.1);
        loop {
            transpose(own.0, other.0);
            let swept = sweep(*other.0, other.1);
            let rows = swept.iter().zip(&*other.0);
            if !Row::is_any_less(rows.map(|(&new, &old)| [new + Row::splat(LEAST_GAIN), old])) {
                return;
            }
            *other.0 = swept;
            std::mem::swap(&mut own, &mut other);
        }
    }

    /// The costs of reaching the nearest row of the block after it in a view, or of that before it.
    #[inline(always)]
    pub fn offer(&self, steps: &Steps, view: usize, is_upward: bool) -> Row {
        let (gap, row) = if is_upward { (SIDE, LAST) } else { (0, 0) };
        steps.0[view][gap].cross(self.0[view][row], is_upward)
    }

    /// Takes what gains of an offer, and returns the least of that, unless no cell gains.
    #[inline(always)]
    pub fn take(&mut self, offer: Row, view: usize, is_upward: bool) -> Option<f32> {
        let row = &mut self.0[view][if is_upward { 0 } else { LAST }];
        let bid = offer + Row::splat(LEAST_GAIN);
        Row::is_any_less([[bid, *row]].into_iter()).then_some(())?;
        let gains = offer.where_less(bid, *row);
        *row = row.min(gains);
        Some(gains.least())
    }
}

#[inline(always)]
fn sweep(mut costs: Square, gaps: &[Gap; SIDE + 1]) -> Square {
    for row in 1..SIDE {
        costs[row] = costs[row].min(gaps[row].cross(costs[row - 1], true));
    }
    for row in (1..SIDE).rev() {
        costs[row - 1] = costs[row - 1].min(gaps[row].cross(costs[row], false));
    }
    costs
}
