//! The major contexts. An agent is in one at a time, and it says what the agent has its
//! subordinates do. An agent with no context waits.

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

    pub fn of_route(self, route: &Route, doctrine: &Doctrine) -> Route {
        let lanes_right = self.before as f64 + (self.own as f64 - self.total as f64) / 2.0;
        route.lane(lanes_right * doctrine.movement.lane_m)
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
    pub fn leg(&self, position: Vec2, doctrine: &Doctrine) -> Option<Leg> {
        let movement = &doctrine.movement;
        let (formation, speed_kmh) = match self {
            Self::Move(_) | Self::Regroup(_) => (Formation::Column, movement.march_kmh),
            Self::Attack(_) | Self::HastyAttack { .. } => (Formation::Line, movement.assault_kmh),
            _ => (Formation::Line, movement.cautious_kmh),
        };
        let route = match self {
            Self::Deploy(line) => Route::new(position, [line.point_at(line.length() / 2.0)]),
            other => other.route()?.joined_from(position),
        };
        Some(Leg { route, formation, speed: from_kmh(speed_kmh) })
    }
}
