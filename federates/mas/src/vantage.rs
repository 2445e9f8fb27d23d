//! Picks positions that overlook an objective from the map.

use sandtable_geo::{Area, Vec2};
use sandtable_terrain::{Journey, Mobility};

use crate::battle::Unit;
use crate::cgf_agent::BOUNDARY_MARGIN;
use crate::situation::abilities;

/// Positions are tried at these shares of doctrine's range from the objective,
const RINGS: [f64; 4] = [1.0, 0.87, 0.74, 0.6];
/// and at so many steps of so many degrees to either side of where the unit comes from.
const BEARINGS: (i32, f64) = (16, 5.0);
/// How many of the best are tried for a way to them.
const TRIES: usize = 6;
/// The view is judged by at most this many corners of the objective, and as many enemies on it.
const MARKS: usize = 6;
/// A full view scores 1. These are taken off for a drive of one range further, for being right on the
/// objective, and for another enemy or another unit's position close by.
const DETOUR_COST: f64 = 0.15;
const NEARNESS_COST: f64 = 0.4;
const CROWDING_COST: f64 = 0.5;
/// A platoon looks for its own post at so many steps of so many metres across its lane, and along it.
const ACROSS: (i32, f64) = (1, 80.0);
const ALONG: (i32, f64) = (4, 75.0);

/// A search for one unit.
pub(crate) struct Outlook<'a> {
    unit: Unit<'a>,
    objective: &'a Area,
    mobility: Mobility,
    range_m: f64,
    /// The places that should be in view.
    marks: Vec<Vec2>,
}

impl<'a> Outlook<'a> {
    /// For a unit that is to fire on the objective, or else only to watch it.
    pub fn new(unit: Unit<'a>, objective: &'a Area, fires: bool) -> Option<Self> {
        let (abilities, centre, world) = (abilities(unit)?, objective.centre(), unit.world());
        let corners =
            objective.corners().iter().step_by(objective.corners().len().div_ceil(MARKS).max(1));
        let mut marks =
            Vec::from_iter(corners.map(|&corner| (centre + corner) * 0.5).chain([centre]));
        let enemy = world.picture.on(objective, world.doctrine().combat.threat_m);
        marks.extend(enemy.alive().take(MARKS).map(|plot| plot.position));
        let range_m = if fires { abilities.reach_m } else { abilities.sight_m };
        Some(Self { unit, objective, mobility: abilities.mobility, range_m, marks })
    }

    /// How far from the middle of the objective doctrine wants the unit.
    pub fn distance(&self) -> f64 {
        let wanted = self.range_m * self.unit.world().doctrine().planning.position_range;
        wanted.max(self.objective.radius() + wanted / 2.0)
    }

    /// The share of the objective that is in view and in range from a place.
    pub fn view(&self, from: Vec2) -> f64 {
        let ground = &self.unit.world().ground;
        let is_covered =
            |&&mark: &&Vec2| from.distance(mark) <= self.range_m && ground.is_in_view(from, mark);
        self.marks.iter().filter(is_covered).count() as f64 / self.marks.len() as f64
    }

    /// The best position that the unit can get to from a place.
    pub fn position(&self, from: Vec2) -> Option<Vec2> {
        let (world, centre) = (self.unit.world(), self.objective.centre());
        let (heading, threat_m) =
            ((from - centre).heading_degrees(), world.doctrine().combat.threat_m);
        let is_crowded = |spot: Vec2| {
            world.picture.plots(spot, threat_m).any(|plot| plot.is_alive())
                || world
                    .vantages
                    .iter()
                    .any(|(&id, taken)| id != self.unit.id() && taken.distance(spot) < threat_m)
        };
        let spots = RINGS.into_iter().flat_map(|ring| {
            steps(BEARINGS).map(move |turn| {
                (
                    ring,
                    centre + Vec2::from_heading_degrees(heading + turn) * (self.distance() * ring),
                )
            })
        });
        let mut scored =
            Vec::from_iter(spots.filter(|&(_, spot)| self.is_open(spot)).map(|(ring, spot)| {
                let cost = DETOUR_COST * from.distance(spot) / self.distance()
                    + NEARNESS_COST * (1.0 - ring)
                    + CROWDING_COST * f64::from(is_crowded(spot));
                (self.view(spot) - cost, spot)
            }));
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        let sector = &self.unit.state().duty.charge.sector;
        let has_a_way = |&to: &Vec2| {
            world
                .ground
                .way(&self.mobility, &Journey { sector, ..Journey::between(from, to) })
                .is_some()
        };
        scored.into_iter().take(TRIES).map(|(_, spot)| spot).find(has_a_way)
    }

    /// The best post for a platoon in its lane, near a place.
    pub fn post(&self, near: Vec2) -> Vec2 {
        let facing = (self.objective.centre() - near).direction().unwrap_or(Vec2::NORTH);
        let spots = steps(ALONG).flat_map(|along| {
            steps(ACROSS).map(move |across| near + facing * along + facing.right() * across)
        });
        let score = |spot: Vec2| {
            (self.view(spot) - NEARNESS_COST * near.distance(spot) / self.distance(), spot)
        };
        let best =
            spots.filter(|&spot| self.is_open(spot)).map(score).max_by(|a, b| a.0.total_cmp(&b.0));
        best.map_or(near, |(_, spot)| spot)
    }

    fn is_open(&self, spot: Vec2) -> bool {
        self.unit.state().duty.charge.sector.contains(spot, BOUNDARY_MARGIN)
            && self.unit.world().ground.can_stand(&self.mobility, spot)
    }
}

fn steps((count, size): (i32, f64)) -> impl Iterator<Item = f64> {
    (-count..=count).map(move |step| f64::from(step) * size)
}
