//! The major contexts. An agent is in one at a time, and it says what the agent has its
//! subordinates do. An agent with no context waits.

use std::rc::Rc;

use sandtable_battlespace::from_kmh;
use sandtable_geo::{Area, Route, Vec2};
use sandtable_proto::bml::Formation;

use crate::cgf_agent::Leg;
use crate::mission::Mission;
use crate::tables::Doctrine;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Context {
    /// Above company level: each subordinate gets its share of the mission, and plans it itself.
    Direct(Mission),
    Move(Route),
    MoveCautiously(Route),
    Attack(Route),
    /// Goes for an enemy that is in the way.
    HastyAttack {
        route: Route,
        enemy: Vec2,
    },
    /// Makes hasty attacks until no enemy is known on or near the objective.
    Clear(Area),
    /// Takes up positions abreast at the end of the route.
    Occupy(Route),
    /// Spreads out along the line.
    Deploy(Route),
    /// Stays and watches. It never completes.
    Observe,
    /// Falls back after a failure.
    Regroup(Route),
}

/// What was ordered, beside the lane that a unit is given. The CGF falls back on it where the ground is bad.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Axis {
    /// The ordered waypoints, and the goal.
    pub points: Rc<[Vec2]>,
    /// At most how many metres from them the lane runs.
    pub offset: f64,
    /// Whether the lane ends short of the goal, where as near as the ground allows will do.
    pub is_stage: bool,
}

impl Axis {
    pub fn share(&self, share: Share, doctrine: &Doctrine) -> Self {
        Self { offset: self.offset + share.offset(doctrine).abs(), ..self.clone() }
    }

    /// The ordered point that a point of the lane lies beside, or else that point itself.
    pub fn ordered(&self, point: Vec2) -> Vec2 {
        // At a corner a lane is up to twice as far out.
        let near =
            self.points.iter().copied().filter(|own| own.distance(point) <= 2.0 * self.offset);
        near.min_by(|a, b| a.distance(point).total_cmp(&b.distance(point))).unwrap_or(point)
    }
}

/// Which of the lanes of a mission or context fall to one unit. There is a lane for each platoon,
/// counted from the left.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Share {
    pub before: usize,
    pub own: usize,
    pub total: usize,
}

impl Share {
    /// The shares of units with these numbers of platoons, from the left.
    pub fn all(platoons: &[usize]) -> impl Iterator<Item = Self> {
        let total = platoons.iter().sum();
        platoons.iter().scan(0, move |next, &own| {
            *next += own;
            Some(Self { before: *next - own, own, total })
        })
    }

    /// How many metres to the right of the whole its middle is.
    pub fn offset(self, doctrine: &Doctrine) -> f64 {
        let lanes_right = self.before as f64 + (self.own as f64 - self.total as f64) / 2.0;
        lanes_right * doctrine.movement.lane_m
    }

    pub fn of_route(self, route: &Route, doctrine: &Doctrine) -> Route {
        route.lane(self.offset(doctrine))
    }

    /// Keeps to the waypoints, which as a rule lie on a road, and takes its lane only at the last.
    pub fn of_march(self, route: &Route, doctrine: &Doctrine) -> Route {
        let (lane, points) = (self.of_route(route, doctrine), route.points());
        let between = points.iter().copied().take(points.len() - 1).skip(1);
        Route::new(lane.points()[0], between.chain([lane.end()]))
    }

    /// A line that is only a point is shared as a route is.
    pub fn of_line(self, line: &Route, doctrine: &Doctrine) -> Route {
        let place = |lanes: usize| line.length() * lanes as f64 / self.total.max(1) as f64;
        match line.points() {
            [_] => self.of_route(line, doctrine),
            _ => line.section(place(self.before), place(self.before + self.own)),
        }
    }
}

impl Context {
    /// The route that the context follows, if it follows one.
    pub fn route(&self) -> Option<&Route> {
        match self {
            Self::Move(route)
            | Self::MoveCautiously(route)
            | Self::Attack(route)
            | Self::HastyAttack { route, .. }
            | Self::Occupy(route)
            | Self::Regroup(route) => Some(route),
            Self::Direct(_) | Self::Clear(_) | Self::Deploy(_) | Self::Observe => None,
        }
    }

    /// The same context, with its route changed.
    pub fn rerouted(&self, change: impl FnOnce(&Route) -> Route) -> Self {
        match self {
            Self::Move(route) => Self::Move(change(route)),
            Self::MoveCautiously(route) => Self::MoveCautiously(change(route)),
            Self::Attack(route) => Self::Attack(change(route)),
            Self::HastyAttack { route, enemy } => {
                Self::HastyAttack { route: change(route), enemy: *enemy }
            }
            Self::Occupy(route) => Self::Occupy(change(route)),
            Self::Regroup(route) => Self::Regroup(change(route)),
            other => other.clone(),
        }
    }

    /// The context that one subordinate is to be in.
    pub fn share(&self, share: Share, doctrine: &Doctrine) -> Self {
        match self {
            Self::Direct(mission) => Self::Direct(mission.share(share, doctrine)),
            Self::Deploy(line) => Self::Deploy(share.of_line(line, doctrine)),
            Self::Move(route) => Self::Move(share.of_march(route, doctrine)),
            other => other.rerouted(|route| share.of_route(route, doctrine)),
        }
    }

    /// How far to the right a unit stands, as lanes are counted. Lanes go out in this order, so that
    /// no paths cross.
    pub fn rank(&self, position: Vec2) -> f64 {
        let (route, is_line) = match self {
            Self::Direct(mission) => (Some(&mission.route), mission.is_along_a_line()),
            Self::Deploy(line) => (Some(line), true),
            other => (other.route(), false),
        };
        match (route, route.and_then(|route| route.direction_at(0.0))) {
            (Some(line), Some(_)) if is_line => line.nearest(position),
            (_, way) => position.dot(way.unwrap_or(Vec2::NORTH).right()),
        }
    }

    /// What a platoon in this context has its vehicles do, unless that is to stand still.
    pub fn leg(&self, position: Vec2, axis: Axis, doctrine: &Doctrine) -> Option<Leg> {
        let Doctrine { movement, caution, .. } = doctrine;
        let (formation, speed_kmh, caution) = match self {
            Self::Move(_) => (Formation::Column, movement.march_kmh, caution.march),
            Self::Regroup(_) => (Formation::Column, movement.march_kmh, caution.fall_back),
            Self::Attack(_) | Self::HastyAttack { .. } => {
                (Formation::Line, movement.assault_kmh, 0.0)
            }
            Self::Occupy(_) => (Formation::Line, movement.cautious_kmh, 0.0),
            _ => (Formation::Line, movement.cautious_kmh, caution.cautious),
        };
        let (route, leeway) = match self {
            Self::Deploy(line) => {
                let half = line.length() / 2.0;
                (Route::new(position, [line.point_at(half)]), movement.leeway_m + half)
            }
            other => (other.route()?.joined_from(position), movement.leeway_m),
        };
        Some(Leg { route, axis, formation, speed: from_kmh(speed_kmh), leeway, caution })
    }
}
