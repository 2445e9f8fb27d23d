//! How much dearer known enemies and boundaries make the ground.

use sandtable_geo::{Sector, Vec2};

use super::Journey;
use super::blocks::SIDE;
use super::enemies::Enemies;
use super::line::{Cell, centre_of};
use super::row::{Row, Square};
use crate::Layout;

/// What is added to a cost of 1 at an enemy's own place. It falls evenly to nothing at the berth.
const SURCHARGE: f32 = 5.0;
/// Enemies within this share of the berth of each other count as one.
const CLUSTER: f32 = 0.04;
/// What the cost is multiplied by outside the sector: far more than any enemy or bog makes it.
const TRESPASS: f32 = 100.0;
/// A route keeps this far inside its sector, so that a platoon in line does too.
pub(super) const SECTOR_MARGIN_M: f64 = 100.0;

impl Journey<'_> {
    /// The berth at a caution of 1.
    pub const FULL_BERTH_M: f64 = 2500.0;

    pub(super) fn berth_m(&self) -> f64 {
        if self.caution > 0.0 { self.caution * Self::FULL_BERTH_M } else { 0.0 }
    }
}

/// Only the nearest enemy counts, so that a company gets the same berth as one vehicle.
pub struct Threat {
    enemies: Enemies,
    berth: f32,
    /// The surcharge for each cell's length within the berth.
    rise: f32,
    sector: Sector,
    margin: f64,
}

impl Threat {
    pub fn new(layout: &Layout, journey: &Journey) -> Self {
        let (berth, mut enemies) = ((journey.berth_m() / layout.cell_m) as f32, Enemies::default());
        if berth.is_normal() {
            for enemy in journey.enemies.iter().map(|&enemy| layout.to_cells(enemy)) {
                if enemies.nearest(enemy) > CLUSTER * berth {
                    enemies.push([enemy.x as f32, enemy.y as f32]);
                }
            }
        }
        Self {
            enemies,
            berth,
            rise: (SURCHARGE / berth).min(f32::MAX),
            sector: journey.sector.transformed(|point| layout.to_cells(point)),
            margin: SECTOR_MARGIN_M / layout.cell_m,
        }
    }

    /// What the cost at a place is multiplied by.
    #[inline(always)]
    pub fn factor(&self, place: Vec2) -> f32 {
        let mut factor = 1.0;
        if !self.enemies.is_empty() {
            let within = self.berth - self.enemies.nearest(place);
            factor += self.rise * if within > 0.0 { within } else { 0.0 };
        }
        if self.sector.contains(place, self.margin) { factor } else { factor * TRESPASS }
    }

    /// Multiplies the cells of the block that begins with this one by their [factors](Self::factor), many times faster
    /// than singly.
    #[inline(always)]
    pub fn weigh(&self, corner: Cell, cells: &mut Square) {
        let first = centre_of(corner);
        let half = Vec2::new(1.0, 1.0) * ((SIDE - 1) as f64 / 2.0);
        let mut squares = None;
        self.each_enemy_for(first + half, half.length(), |[x, y]| {
            let [east, north] = [first.x as f32 - x, first.y as f32 - y].map(|offset| {
                let offsets = Row::splat(offset) + Row::from_fn(|cell| cell as f32);
                offsets * offsets
            });
            for (row, square) in squares.get_or_insert([Row::INFINITE; SIDE]).iter_mut().enumerate()
            {
                *square = square.min(east + Row::splat(north.get(row)));
            }
        });
        if squares.is_none() && self.sector.boundaries().is_empty() {
            return;
        }
        let ([berth, rise], mut factors) =
            ([self.berth, self.rise].map(Row::splat), [Row::splat(1.0); SIDE]);
        for (factors, squares) in factors.iter_mut().zip(squares.iter().flatten()) {
            *factors = *factors + rise * (berth - squares.sqrt().min(berth));
        }
        if !self.sector.boundaries().is_empty() {
            self.fence(first, half, &mut factors);
        }
        cells.iter_mut().zip(factors).for_each(|(cells, factors)| *cells = *cells * factors);
    }

    /// Raises the factors of a block's cells that are outside the sector, given the first's place and the way to the middle.
    fn fence(&self, first: Vec2, half: Vec2, factors: &mut Square) {
        let sector = self.sector.near(first + half, half.length(), self.margin);
        if sector.boundaries().is_empty() {
            return;
        }
        for (row, factors) in factors.iter_mut().enumerate() {
            let place = |column| first + Vec2::new(column as f64, row as f64);
            let is_inside = |column| sector.contains(place(column), self.margin);
            *factors = *factors * Row::from_fn(|it| if is_inside(it) { 1.0 } else { TRESPASS });
        }
    }

    /// Visits all that may count somewhere within `radius` of a place.
    #[inline(always)]
    fn each_enemy_for(&self, place: Vec2, radius: f64, visit: impl FnMut([f32; 2])) {
        let (nearest, radius) = (self.enemies.nearest(place), radius as f32);
        self.enemies.each_within(place, (nearest + radius).min(self.berth) + radius, visit);
    }
}

#[cfg(test)]
mod tests {
    use sandtable_geo::Route;

    use super::*;

    #[test]
    fn the_factors_of_a_block_are_those_of_each_cell_alone() {
        let layout = Layout { origin: Default::default(), cell_m: 10.0, columns: 200, rows: 200 };
        let enemy = |i: i32| Vec2::new((i * i * 37 % 1500 - 750).into(), (i * 131 % 900).into());
        let enemies = &Vec::from_iter((0..23).map(enemy));
        let corners = [(0.0, 999.0), (900.0, 600.0), (700.0, 100.0)].map(|(x, y)| Vec2::new(x, y));
        let hook = Route::new(
            Vec2::new(300.0, -500.0),
            [Vec2::new(200.0, 500.0), Vec2::new(-300.0, 400.0), Vec2::new(-250.0, 0.0)],
        );
        let sector = &Sector::right_of([Route::new(Vec2::new(-600.0, -999.0), corners), hook]);
        let plain = Journey::between(Vec2::ZERO, Vec2::ZERO);
        let threat = Threat::new(&layout, &Journey { enemies, caution: 0.2, sector, ..plain });
        let mut seen = Vec::new();
        for (west, south) in (0..625).map(|block| (block % 25 * 8, block / 25 * 8)) {
            let mut factors = [Row::splat(1.0); SIDE];
            threat.weigh((west, south), &mut factors);
            for (column, row) in (0..64).map(|bit| (bit % 8, bit / 8)) {
                let alone = threat.factor(centre_of((west + column, south + row)));
                let factor = factors[row as usize].get(column as usize);
                assert!((factor / alone - 1.0).abs() < 1e-4, "{factor} for {alone}");
                seen.push(alone);
            }
        }
        assert!(
            [1.0..1.001, 5.0..6.0, 500.0..600.0]
                .iter()
                .all(|range| seen.iter().any(|it| range.contains(it)))
        );
    }
}
