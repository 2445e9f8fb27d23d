//! Leads a route round known threats, whose radius the route coefficient multiplies.

use std::collections::BTreeMap;

use sandtable_battlespace::Landscape;
use sandtable_geo::{Plane, Route, Vec2};
use sandtable_terrain::{Journey, Mobility};

/// Berths differ by this much, so that coefficients which are nearly alike share their runs.
const BERTH_STEP_M: f64 = 250.0;
/// A way round becomes waypoints that keep within this many metres of it.
const TOLERANCE_M: f64 = 300.0;
/// It may end so far from a waypoint that cannot be stood on.
const LEEWAY_M: f64 = 200.0;

/// The side's map.
pub struct Router {
    pub(crate) plane: Plane,
    landscape: Landscape,
    mobility: BTreeMap<String, Mobility>,
}

/// Where the enemies are believed to be, and how far each reaches.
pub(crate) struct Threats {
    pub places: Vec<Vec2>,
    pub radius_m: f64,
}

impl Router {
    /// `mobility` is that of each unit that has vehicles, by its id.
    pub fn new(landscape: Landscape, mobility: BTreeMap<String, Mobility>) -> Self {
        Self { plane: *landscape.plane(), landscape, mobility }
    }

    pub(crate) fn has_vehicles(&self, unit: &str) -> bool {
        self.mobility.contains_key(unit)
    }

    /// New waypoints, unless the route is clear or there is no better way. A threat that reaches either end
    /// cannot be avoided, and is what the task is about.
    pub(crate) fn detour(
        &self,
        unit: &str,
        route: &Route,
        threats: &Threats,
        coefficient: f64,
    ) -> Option<Vec<Vec2>> {
        let berth = (threats.radius_m * coefficient / BERTH_STEP_M).floor() * BERTH_STEP_M;
        let (start, goal, mobility) = (route.points()[0], route.end(), self.mobility.get(unit)?);
        let is_avoidable = |at: &Vec2| at.distance(start).min(at.distance(goal)) > threats.radius_m;
        let enemies = &Vec::from_iter(threats.places.iter().copied().filter(is_avoidable));
        let gap =
            |way: &Route| enemies.iter().map(|&enemy| way.distance(enemy)).fold(berth, f64::min);
        if gap(route) >= berth {
            return None;
        }
        let is_kept =
            |at: &Vec2| *at == goal || enemies.iter().all(|enemy| enemy.distance(*at) >= berth);
        let mut points = vec![start];
        for to in route.points()[1..].iter().copied().filter(is_kept) {
            let from = points[points.len() - 1];
            if gap(&Route::new(from, [to])) < berth {
                let caution = berth / Journey::FULL_BERTH_M;
                let straight = Journey::between(self.landscape.footing(mobility, from)?, to);
                let way = self
                    .landscape
                    .plan(mobility, &Journey { leeway_m: LEEWAY_M, enemies, caution, ..straight });
                let corners = way.ok()?.simplified(TOLERANCE_M);
                points.extend(
                    corners.points().get(1..corners.points().len() - 1).unwrap_or_default(),
                );
            }
            points.push(to);
        }
        (gap(&Route::through(&points)?) > gap(route) + BERTH_STEP_M / 2.0)
            .then(|| points.split_off(1))
    }
}
