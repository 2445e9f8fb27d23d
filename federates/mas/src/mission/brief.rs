//! What a task's locations and graphics mean for a mission.

use sandtable_geo::{Area, Plane, Route, Sector, Vec2};
use sandtable_proto::bml::Location;
use sandtable_proto::c2;

use crate::cgf_agent::BOUNDARY_MARGIN;
use crate::context::{
    ATTACK, CLEAR, DEFEND, DELAY, OBSERVE, SCREEN, SUPPORT_BY_FIRE, WAIT, WITHDRAW,
};
use crate::lanes::{Axis, Share, rank_across, rank_along};
use crate::tables::{Doctrine, MissionType};

/// An ordered task's geometry, on the side's plane.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Geometry {
    waypoints: Vec<Vec2>,
    area: Option<Area>,
    phase_line: Option<Route>,
    screen_line: Option<Route>,
    boundaries: Vec<Route>,
    nearby_boundaries: Vec<Route>,
}

impl Geometry {
    pub fn new(task: &c2::Task, plane: &Plane) -> Self {
        let points =
            |locations: &[Location]| Vec::from_iter(locations.iter().map(|&at| plane.project(at)));
        let lines = |lines: &[c2::Line]| {
            lines.iter().filter_map(|line| Route::through(&points(&line.points))).collect()
        };
        Self {
            waypoints: points(&task.route),
            area: Area::new(&points(&task.objective)),
            phase_line: Route::through(&points(&task.phase_line)),
            screen_line: Route::through(&points(&task.screen_line)),
            boundaries: lines(&task.boundaries),
            nearby_boundaries: lines(&task.nearby_boundaries),
        }
    }

    /// The area that it names, or else a circle round its last point.
    pub fn objective(&self, doctrine: &Doctrine) -> Option<Area> {
        let round = |&last: &Vec2| Area::around(last, doctrine.planning.point_objective_m);
        self.area.clone().or_else(|| self.waypoints.last().map(round))
    }

    pub fn is_empty(&self) -> bool {
        self.waypoints.is_empty() && self.area.is_none() && self.screen_line.is_none()
    }

    /// Where a unit that is at `position` may go on a brief of this geometry. A goal that lies on a
    /// boundary says nothing of the side, so the unit's own place does.
    pub fn sector(&self, brief: &Brief, position: Vec2) -> Sector {
        let goal = brief.rearward.as_ref().unwrap_or(&brief.route).end();
        let facing = |line: &Route| {
            let offset = Some(line.offset(goal)).filter(|offset| offset.abs() > BOUNDARY_MARGIN);
            if offset.unwrap_or(line.offset(position)) < 0.0 {
                line.reversed()
            } else {
                line.clone()
            }
        };
        let binds = |line: &Route| {
            let lines = [Some(&brief.route), brief.rearward.as_ref(), brief.line.as_ref()];
            lines
                .into_iter()
                .flatten()
                .flat_map(Route::points)
                .all(|&point| line.offset(point) >= 0.0)
        };
        let nearby = self.nearby_boundaries.iter().map(facing).filter(binds);
        Sector::right_of(self.boundaries.iter().map(facing).chain(nearby))
    }
}

/// Where a mission takes its unit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Aim {
    /// Nowhere: it acts as it is deployed.
    Here,
    /// To the end of the route.
    Goal,
    /// To a position that overlooks the objective, and that it is to find itself.
    Overlook,
}

/// A mission that is yet to be planned.
#[derive(Clone, Debug)]
pub(crate) struct Brief {
    /// Its name in the doctrine.
    pub kind: String,
    pub aim: Aim,
    /// From the unit to its goal, or to the middle of an objective that it is to overlook.
    pub route: Route,
    pub axis: Axis,
    pub objective: Area,
    /// Whether the plan is meant for the enemy on the objective.
    pub has_target: bool,
    pub phase_line: Option<Route>,
    /// For a screen, the line to stand on.
    pub line: Option<Route>,
    /// For a delay, the way back from its first position.
    pub rearward: Option<Route>,
}

impl Brief {
    /// The mission of a unit that stands at `position`. `is_hostile` says whether the side takes a place
    /// for the enemy's, which tells a point to be watched from one to watch from.
    pub fn new(
        kind: &str,
        geometry: &Geometry,
        position: Vec2,
        doctrine: &Doctrine,
        is_hostile: impl Fn(Vec2) -> bool,
    ) -> Self {
        let mission = &doctrine.missions[kind];
        let objective = geometry
            .objective(doctrine)
            .unwrap_or(Area::around(position, doctrine.planning.point_objective_m));
        let mut brief = Self {
            kind: kind.into(),
            aim: if geometry.is_empty() { Aim::Here } else { Aim::Goal },
            route: Route::new(position, geometry.waypoints.iter().copied()),
            axis: Axis::default(),
            objective,
            has_target: mission.has(CLEAR) || mission.has(ATTACK),
            phase_line: geometry.phase_line.clone(),
            line: None,
            rearward: None,
        };
        if brief.aim == Aim::Goal {
            brief.locate(mission, geometry, doctrine, is_hostile);
        }
        if brief.aim == Aim::Here {
            brief.route = Route::new(position, []);
        }
        brief.axis.points = brief.route.points()[1..].into();
        brief
    }

    fn locate(
        &mut self,
        mission: &MissionType,
        geometry: &Geometry,
        doctrine: &Doctrine,
        is_hostile: impl Fn(Vec2) -> bool,
    ) {
        let (position, centre, waypoints) =
            (self.route.points()[0], self.objective.centre(), &geometry.waypoints);
        let ends_inside = waypoints.last().is_some_and(|&last| self.objective.contains(last));
        let onward =
            Route::new(position, waypoints.iter().copied().chain((!ends_inside).then_some(centre)));
        let is_there =
            self.objective.contains(position) && onward.length() <= 2.0 * self.objective.radius();
        if mission.has(SCREEN) {
            let line = geometry
                .screen_line
                .clone()
                .or(Route::through(waypoints))
                .unwrap_or(Route::new(centre, []));
            self.route = Route::new(position, [line.point_at(line.length() / 2.0)]);
            self.line = Some(line);
        } else if mission.has(DELAY) {
            let (first, rest) = match &waypoints[..] {
                [] => (None, &[centre][..]),
                [_] => (None, &waypoints[..]),
                [first, rest @ ..] => (Some(*first), rest),
            };
            let first = first.filter(|first| first.distance(position) > doctrine.combat.threat_m);
            self.rearward = Some(Route::new(first.unwrap_or(position), rest.iter().copied()));
            (self.route, self.aim) =
                (Route::new(position, first), first.map_or(Aim::Here, |_| Aim::Goal));
        } else if mission.has(OBSERVE) || mission.has(SUPPORT_BY_FIRE) {
            self.has_target = geometry.area.is_some() || is_hostile(centre);
            match (self.has_target, ends_inside || waypoints.is_empty()) {
                (true, true) => (self.route, self.aim) = (onward, Aim::Overlook),
                (false, _) if is_there => self.aim = Aim::Here,
                _ => {}
            }
        } else if is_there && (mission.has(DEFEND) || mission.has(WAIT)) {
            self.aim = Aim::Here;
        } else if waypoints.is_empty() || self.has_target || mission.has(DEFEND) {
            self.route = onward;
        }
    }

    /// Whether Withdraw follows the ordered route from the start, as any other way of travelling does.
    pub fn withdraws_as_ordered(&self, mission: &MissionType) -> bool {
        self.aim == Aim::Goal && mission.contexts().next() == Some(WITHDRAW)
    }

    /// The order in which units get their shares.
    pub fn rank(&self, position: Vec2) -> f64 {
        match (&self.line, &self.rearward) {
            (Some(line), _) => rank_along(line, position),
            (_, Some(rearward)) if self.aim == Aim::Here => rank_across(rearward, position),
            _ => rank_across(&self.route, position),
        }
    }

    /// The part of the mission that falls to some of its platoons, which are at `position`.
    pub fn share(&self, share: Share, position: Vec2, doctrine: &Doctrine) -> Self {
        let line = self.line.as_ref().map(|line| share.of_line(line, doctrine));
        let route = match (&line, self.aim) {
            (Some(line), _) => Route::new(position, [line.point_at(line.length() / 2.0)]),
            (_, Aim::Here) => Route::new(position, []),
            _ => share.of_route(&self.route, doctrine),
        };
        let rearward = self.rearward.as_ref().map(|rearward| share.of_route(rearward, doctrine));
        Self { route, line, rearward, axis: self.axis.share(share, doctrine), ..self.clone() }
    }
}
