//! Missions, and the plans of contexts that carry them out.

use std::fmt;

use sandtable_geo::{Area, Plane, Route, Vec2};
use sandtable_proto::bml::Location;
use sandtable_proto::c2;
use serde::Deserialize;

use crate::context::{Axis, Context, Share};
use crate::tables::Doctrine;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum MissionKind {
    /// Go along the route.
    Move,
    /// Assault the objective and destroy the enemy there.
    Attack,
    /// Attack, and then occupy the objective.
    Seize,
    /// Occupy the objective, fighting only if the enemy is there.
    Secure,
    /// Secure, and then stay.
    Hold,
    /// Spread out along a line, and stay there watching.
    Screen,
}

impl fmt::Display for MissionKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Mission {
    pub kind: MissionKind,
    /// From the unit to the objective or, for a screen, the line to stand on.
    pub route: Route,
    pub objective: Area,
    pub phase_line: Option<Route>,
    pub axis: Axis,
}

/// An ordered task's geometry, on the side's plane.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Geometry {
    waypoints: Vec<Vec2>,
    objective: Option<Area>,
    phase_line: Option<Route>,
    screen_line: Option<Route>,
}

impl Geometry {
    pub fn new(task: &c2::Task, plane: &Plane) -> Self {
        let points = |locations: &[Location]| {
            locations.iter().map(|&at| plane.project(at)).collect::<Vec<_>>()
        };
        Self {
            waypoints: points(&task.route),
            objective: Area::new(&points(&task.objective)),
            phase_line: Route::through(&points(&task.phase_line)),
            screen_line: Route::through(&points(&task.screen_line)),
        }
    }

    pub fn objective_radius(&self) -> f64 {
        self.objective.as_ref().map_or(0.0, Area::radius)
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

impl Mission {
    /// The mission of a unit that stands at `position`.
    pub fn new(
        kind: MissionKind,
        geometry: &Geometry,
        position: Vec2,
        doctrine: &Doctrine,
    ) -> Self {
        let Geometry { waypoints, objective, phase_line, screen_line } = geometry;
        let last = waypoints.last().copied();
        let objective = objective.clone();
        let objective = objective.unwrap_or_else(|| {
            Area::around(last.unwrap_or(position), doctrine.planning.point_objective_m)
        });
        let route = match kind {
            MissionKind::Screen => screen_line
                .clone()
                .or(Route::through(waypoints))
                .unwrap_or(Route::new(objective.centre(), [])),
            // A move ends where its route does. The others go on from there into the objective.
            MissionKind::Move if last.is_some() => Route::new(position, waypoints.iter().copied()),
            _ => {
                let ends_inside = last.is_some_and(|last| objective.distance(last) == 0.0);
                Route::new(
                    position,
                    waypoints.iter().copied().chain((!ends_inside).then_some(objective.centre())),
                )
            }
        };
        let ordered = if kind == MissionKind::Screen { &[] } else { &route.points()[1..] };
        let axis = Axis { points: ordered.into(), ..Axis::default() };
        Self { kind, route, objective, phase_line: phase_line.clone(), axis }
    }

    /// The part of the mission that falls to some of the platoons that carry it out.
    pub fn share(&self, share: Share, doctrine: &Doctrine) -> Self {
        let divide = if self.is_along_a_line() { Share::of_line } else { Share::of_route };
        let axis = self.axis.share(share, doctrine);
        Self { route: divide(share, &self.route, doctrine), axis, ..self.clone() }
    }

    /// Whether its route is a line to stand on, and not a way to go.
    pub fn is_along_a_line(&self) -> bool {
        self.kind == MissionKind::Screen
    }

    /// The contexts that carry the mission out, with those that do not apply pruned.
    pub fn plan(&self, position: Vec2, doctrine: &Doctrine) -> Vec<Context> {
        use MissionKind::*;
        let route = self.route.joined_from(position);
        match self.kind {
            Move => vec![Context::Move(route)],
            Screen => vec![Context::Deploy(self.route.clone()), Context::Observe],
            Attack | Seize | Secure | Hold => {
                let mut plan = self.approach(&route, doctrine);
                plan.push(Context::Clear(self.objective.clone()));
                if self.kind != Attack {
                    // Back to where the approach ended, in case clearing the objective led away.
                    let last_leg = route.point_at(route.length() - 1.0);
                    plan.push(Context::Occupy(Route::new(last_leg, [route.end()])));
                }
                plan.extend((self.kind == Hold).then_some(Context::Observe));
                plan
            }
        }
    }

    /// Move up to the phase line, move cautiously from there, and assault the last stretch.
    fn approach(&self, route: &Route, doctrine: &Doctrine) -> Vec<Context> {
        let (planning, end) = (&doctrine.planning, route.length());
        let short_of_objective =
            |distance: f64| (end - self.objective.radius() - distance).max(0.0);
        let assaults = matches!(self.kind, MissionKind::Attack | MissionKind::Seize);
        let assault = if assaults { short_of_objective(planning.assault_m) } else { end };
        let crossing = self.phase_line.as_ref().and_then(|line| route.crossing(line));
        let caution = crossing.unwrap_or(short_of_objective(planning.caution_m)).min(assault);
        let stretches = [
            (Context::Move as fn(_) -> _, 0.0, caution),
            (Context::MoveCautiously, caution, assault),
            (Context::Attack, assault, end),
        ];
        let kept = stretches.into_iter().filter(|(_, from, to)| from < to);
        kept.map(|(context, from, to)| context(route.section(from, to))).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tables::Tables;

    /// Each context of the plan for going 10 km north, with how far north it ends.
    fn plan(kind: MissionKind, start: f64, phase_line: Option<f64>) -> Vec<String> {
        let doctrine = Tables::built_in().doctrine;
        let phase_line = phase_line.map(|y| Route::new(Vec2::new(-9.0, y), [Vec2::new(9.0, y)]));
        let geometry = Geometry {
            waypoints: vec![Vec2::new(0.0, 10_000.0)],
            phase_line,
            ..Default::default()
        };
        let position = Vec2::new(0.0, start);
        let describe = |context: &Context| {
            let name = format!("{context:?}").split('(').next().unwrap().to_owned();
            context.route().map_or(name.clone(), |route| format!("{name} {:.0}", route.end().y))
        };
        Mission::new(kind, &geometry, position, &doctrine)
            .plan(position, &doctrine)
            .iter()
            .map(describe)
            .collect()
    }

    #[test]
    fn seize_is_split_at_the_phase_line_and_short_of_the_objective() {
        let expected =
            ["Move 2000", "MoveCautiously 9000", "Attack 10000", "Clear", "Occupy 10000"];
        assert_eq!(plan(MissionKind::Seize, 0.0, Some(2000.0)), expected);
    }

    #[test]
    fn stretches_that_lie_behind_the_unit_are_pruned() {
        assert_eq!(plan(MissionKind::Attack, 9500.0, None), ["Attack 10000", "Clear"]);
    }

    #[test]
    fn secure_does_not_assault() {
        assert_eq!(
            plan(MissionKind::Secure, 0.0, None),
            ["Move 6700", "MoveCautiously 10000", "Clear", "Occupy 10000"]
        );
    }
}
