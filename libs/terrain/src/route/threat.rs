//! How much dearer known enemies and boundaries make the ground.

use sandtable_geo::{Route, Sector, Vec2};

use super::Journey;
use super::blocks::{CELLS, SIDE};
use super::line::{Cell, centre_of};
use crate::Layout;

/// What is added to a cost of 1 at an enemy's own place. It falls evenly to nothing at the berth.
const SURCHARGE: f64 = 5.0;
/// Enemies within this share of the berth of each other count as one.
const CLUSTER: f64 = 0.04;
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
#[derive(Default)]
pub struct Threat {
    enemies: Vec<Vec2>,
    berth: f64,
    sector: Sector,
    margin: f64,
}

impl Threat {
    pub fn new(layout: &Layout, journey: &Journey) -> Self {
        let mut threat = Self {
            enemies: Vec::new(),
            berth: journey.berth_m() / layout.cell_m,
            sector: journey.sector.transformed(|point| layout.to_cells(point)),
            margin: SECTOR_MARGIN_M / layout.cell_m,
        };
        if threat.berth > 0.0 {
            for enemy in journey.enemies.iter().map(|&enemy| layout.to_cells(enemy)) {
                if threat.nearest(enemy) > CLUSTER * threat.berth {
                    threat.enemies.push(enemy);
                }
            }
        }
        threat
    }

    pub fn is_empty(&self) -> bool {
        self.enemies.is_empty() && self.sector.boundaries().is_empty()
    }

    /// What the cost at a place is multiplied by.
    #[inline]
    pub fn factor(&self, place: Vec2) -> f32 {
        if self.is_empty() {
            return 1.0;
        }
        let danger = self.danger(self.nearest(place));
        if self.sector.contains(place, self.margin) { danger } else { danger * TRESPASS }
    }

    /// The [`Self::factor`] of each cell in the block that begins with this one, many times faster than singly.
    /// `local` is only for its memory.
    pub fn factors(&self, corner: Cell, local: &mut Self) -> [f32; CELLS] {
        let (first, mut factors) = (centre_of(corner), [1.0; CELLS]);
        let half = Vec2::new(1.0, 1.0) * ((SIDE - 1) as f64 / 2.0);
        self.narrow(first + half, half.length(), local);
        if !local.enemies.is_empty() {
            let mut squares = [[f64::INFINITY; SIDE]; SIDE];
            for enemy in &local.enemies {
                let [east, north] = [(enemy.x, first.x), (enemy.y, first.y)].map(|(at, first)| {
                    std::array::from_fn::<_, SIDE, _>(|i| {
                        let offset = at - (first + i as f64);
                        offset * offset
                    })
                });
                for (row, north) in squares.iter_mut().zip(north) {
                    row.iter_mut().zip(east).for_each(|(it, east)| *it = least(*it, east + north));
                }
            }
            for (factor, square) in factors.iter_mut().zip(squares.as_flattened()) {
                *factor = self.danger(square.sqrt());
            }
        }
        if !local.sector.boundaries().is_empty() {
            for (bit, factor) in factors.iter_mut().enumerate() {
                let place = first + Vec2::new((bit % SIDE) as f64, (bit / SIDE) as f64);
                *factor *= if local.sector.contains(place, self.margin) { 1.0 } else { TRESPASS };
            }
        }
        factors
    }

    /// Makes `local` the same as this within `radius` of a place, but with less to try.
    pub fn narrow(&self, place: Vec2, radius: f64, local: &mut Self) {
        let reach = (self.nearest(place) + radius).min(self.berth) + radius;
        (local.berth, local.margin) = (self.berth, self.margin);
        let bounds = |line: &&Route| line.offset(place) < radius + self.margin;
        local.sector = Sector::right_of(self.sector.boundaries().iter().filter(bounds).cloned());
        local.enemies.clear();
        local.enemies.extend(self.enemies.iter().filter(|&&e| squared(e - place) <= reach * reach));
    }

    fn nearest(&self, place: Vec2) -> f64 {
        // In lanes, so that no comparison waits for the one before.
        let (fours, rest) = self.enemies.as_chunks::<4>();
        let lanes = fours.iter().fold([f64::INFINITY; 4], |lanes, four| {
            std::array::from_fn(|i| least(lanes[i], squared(four[i] - place)))
        });
        let squares = rest.iter().map(|&enemy| squared(enemy - place));
        squares.fold(lanes.into_iter().fold(f64::INFINITY, least), least).sqrt()
    }

    /// The factor at a distance from the nearest enemy.
    #[inline]
    fn danger(&self, distance: f64) -> f32 {
        (1.0 + SURCHARGE * (1.0 - least(1.0, distance / self.berth))) as f32
    }
}

/// Unlike `f64::min`, it is one instruction.
fn least(a: f64, b: f64) -> f64 {
    if b < a { b } else { a }
}

fn squared(offset: Vec2) -> f64 {
    offset.dot(offset)
}
