//! Who holds an objective.
//!
//! A side takes one when it has a platoon there and no enemy has. It then holds it, even if it moves on,
//! until an enemy platoon comes in.

use sandtable_geo::{Area, Plane, Vec2};
use sandtable_proto::LogicalTime;

use super::{Criteria, Objective, ObjectiveOutcome, Shape};
use crate::Exercise;

/// The side's own platoons count this many metres outside it, as they may well stand round its edge.
pub(super) const MARGIN_M: f64 = 100.0;

pub(crate) struct Holding {
    area: Option<Area>,
    force: u32,
    enemies: Vec<u32>,
    by: LogicalTime,
    pub outcome: ObjectiveOutcome,
}

impl Holding {
    /// One for each of an exercise's objectives.
    pub fn all(exercise: &Exercise, plane: &Plane) -> Vec<Self> {
        let Criteria { side, objectives, .. } = &exercise.criteria;
        let scenario = &exercise.plan.sides[*side].scenario;
        let holding = |Objective { name, shape, by, is_required }: &Objective| Self {
            area: shape.area(plane),
            force: scenario.force,
            enemies: scenario.enemies.clone(),
            by: by.map_or(LogicalTime::NEVER, |by| LogicalTime::ZERO + by),
            outcome: ObjectiveOutcome {
                name: name.clone(),
                required: *is_required,
                by_s: by.map(|by| by.as_secs_f64()),
                taken_s: None,
                held: false,
            },
        };
        objectives.iter().map(holding).collect()
    }

    /// Takes the force and the place of each platoon that has vehicles left.
    pub fn review(&mut self, time: LogicalTime, platoons: &[(u32, Vec2)]) {
        let Some(area) = &self.area else { return };
        let is_near = |at: Vec2, margin_m: f64| {
            at.distance(area.centre()) <= area.radius() + margin_m && area.distance(at) <= margin_m
        };
        let is_contested =
            platoons.iter().any(|(force, at)| self.enemies.contains(force) && is_near(*at, 0.0));
        let is_manned = !is_contested
            && platoons.iter().any(|&(force, at)| force == self.force && is_near(at, MARGIN_M));
        if is_manned {
            self.outcome.taken_s.get_or_insert(time.as_secs_f64());
        }
        if time <= self.by {
            self.outcome.held = is_manned || (self.outcome.held && !is_contested);
        }
    }
}

impl Shape {
    pub fn area(&self, plane: &Plane) -> Option<Area> {
        match self {
            Self::Circle(centre, radius_m) => Some(Area::around(plane.project(*centre), *radius_m)),
            Self::Lost => None,
            Self::Polygon(all) => {
                Area::new(&Vec::from_iter(all.iter().map(|&at| plane.project(at))))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const THERE: Vec2 = Vec2::ZERO;
    const AWAY: Vec2 = Vec2::new(0.0, 2000.0);

    /// When it was taken and whether it is held, given where the two sides are in each second.
    fn after(places: &[[Vec2; 2]], by_s: i64) -> (Option<f64>, bool) {
        let mut holding = Holding {
            area: Some(Area::around(THERE, 300.0)),
            force: 1,
            enemies: vec![2],
            by: LogicalTime::from_secs(by_s),
            outcome: ObjectiveOutcome::default(),
        };
        for (second, &[own, enemy]) in (0..).zip(places) {
            holding.review(LogicalTime::from_secs(second), &[(1, own), (2, enemy), (3, THERE)]);
        }
        (holding.outcome.taken_s, holding.outcome.held)
    }

    #[test]
    fn an_objective_is_taken_once_the_enemy_has_left_and_stays_held_when_the_side_moves_on() {
        assert_eq!(after(&[[THERE, THERE], [THERE, AWAY], [AWAY, AWAY]], 9), (Some(1.0), true));
    }

    #[test]
    fn an_enemy_that_passes_through_takes_it_back() {
        assert_eq!(after(&[[THERE, AWAY], [AWAY, THERE], [AWAY, AWAY]], 9), (Some(0.0), false));
    }

    #[test]
    fn only_how_it_stands_at_the_deadline_counts() {
        assert_eq!(after(&[[AWAY, AWAY], [THERE, AWAY]], 0), (Some(1.0), false));
        assert_eq!(after(&[[THERE, AWAY], [AWAY, THERE]], 0), (Some(0.0), true));
    }
}
