//! How much dearer known enemies and boundaries make the ground.

use sandtable_geo::{Route, Sector, Vec2};

use super::Journey;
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
        let danger = (1.0 + SURCHARGE * (1.0 - self.nearest(place) / self.berth).max(0.0)) as f32;
        if self.sector.contains(place, self.margin) { danger } else { danger * TRESPASS }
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
        let squares = self.enemies.iter().map(|&enemy| squared(enemy - place));
        squares.fold(f64::INFINITY, |least, next| if next < least { next } else { least }).sqrt()
    }
}

fn squared(offset: Vec2) -> f64 {
    offset.dot(offset)
}
