//! The CGF agent: it stands for one aggregate, so that command agents need know nothing of the CGF.

use std::fmt::Write;

use sandtable_battlespace::{AggregateKey, Aggregates};
use sandtable_geo::{Plane, Route, Sector, Vec2};
use sandtable_proto::bml::message::Body;
use sandtable_proto::bml::task_status::{Cause, State};
use sandtable_proto::bml::{self, Formation, RulesOfEngagement};

use crate::battle::World;
use crate::lanes::Axis;
use crate::order_of_battle::Unit;
use crate::situation::{Progress, Situation};
use crate::tables::Tables;

/// The centre of a platoon keeps this many metres inside its boundaries, so that its vehicles do too.
pub(crate) const BOUNDARY_MARGIN: f64 = 120.0;

/// A stretch for an aggregate to drive.
pub(crate) struct Leg<'a> {
    pub route: Route,
    pub axis: &'a Axis,
    pub sector: &'a Sector,
    pub formation: Formation,
    /// Metres per second.
    pub speed: f64,
    /// From 0 to 1.
    pub caution: f64,
}

pub(crate) struct CgfAgent {
    /// The object instance name of the aggregate.
    pub name: String,
    key: Option<AggregateKey>,
    /// The name of each vehicle that is left, and its index in the equipment table.
    vehicles: Vec<(String, usize)>,
    rules: RulesOfEngagement,
    is_concealed: bool,
    /// The number of the last task sent.
    task: u32,
    /// The last drive that it was sent on.
    drive: Box<bml::MoveAlongRoute>,
    pub progress: Progress,
    pub situation: Situation,
}

impl CgfAgent {
    /// The agent, and the message that creates its aggregate. `given` is the place in the scenario that
    /// the unit's own was derived from.
    pub fn create(
        unit: &Unit,
        given: Option<bml::Location>,
        force: u32,
        plane: &Plane,
        tables: &Tables,
    ) -> (Self, Body) {
        let name = instance_name(&unit.id);
        let vehicles = || {
            unit.vehicles
                .iter()
                .enumerate()
                .map(|(index, &kind)| (format!("{name}#{}", index + 1), kind))
        };
        let entity = |(name, kind): (String, usize)| bml::Entity {
            name,
            entity_type: tables.equipment.vehicles[kind].entity_type.0,
        };
        let message = bml::CreateAggregate {
            name: name.clone(),
            marking: unit.name.clone(),
            force,
            location: Some(plane.to_lat_lon(unit.position).into()),
            given_location: given,
            heading_degrees: unit.facing.heading_degrees(),
            entities: vehicles().map(entity).collect(),
        };
        let agent = Self {
            vehicles: vehicles().collect(),
            name,
            key: None,
            rules: RulesOfEngagement::FireWhenFiredUpon,
            is_concealed: false,
            task: 0,
            drive: Box::default(),
            progress: Progress::Completed,
            situation: Situation { full_strength: unit.vehicles.len(), ..Situation::default() },
        };
        (agent, Body::CreateAggregate(message))
    }

    /// Copies the aggregate's state. Returns `None` until the CGF has published it.
    pub fn observe(&mut self, aggregates: &Aggregates, world: &World) -> Option<()> {
        self.key = self.key.or_else(|| aggregates.key(&self.name));
        let aggregate = &aggregates[self.key?];
        self.situation.position = world.plane.project_geocentric(aggregate.location(world.now)?);
        if aggregate.vehicles.len() < self.vehicles.len() {
            self.vehicles.retain(|(name, _)| aggregate.vehicles.contains(name));
        }
        if self.situation.vehicles != self.vehicles.len() {
            self.situation = Situation {
                vehicles: self.vehicles.len(),
                platoons: self.vehicles.len().min(1),
                force_value: self.kinds().map(|kind| world.doctrine().force_value(kind)).sum(),
                ..self.situation
            };
        }
        Some(())
    }

    /// The index in the equipment table of each vehicle that is left.
    pub fn kinds(&self) -> impl Iterator<Item = usize> {
        self.vehicles.iter().map(|&(_, kind)| kind)
    }

    /// The status of a task that has since been replaced is passed over.
    pub fn handle_status(&mut self, status: bml::TaskStatus) {
        if status.task == self.task {
            self.progress = match (status.state(), status.cause()) {
                (State::Completed, _) => Progress::Completed,
                (State::Failed, Cause::NoWay) => Progress::Blocked(status.reason),
                (State::Failed, _) => Progress::Failed(status.reason),
                _ => return,
            };
        }
    }

    pub fn set_rules(&mut self, rules: RulesOfEngagement) -> Option<Body> {
        (std::mem::replace(&mut self.rules, rules) != rules).then(|| {
            let (aggregate, rules, area) = (self.name.clone(), rules.into(), String::new());
            Body::SetRulesOfEngagement(bml::SetRulesOfEngagement { aggregate, rules, area })
        })
    }

    /// The posture lasts until the aggregate next drives.
    pub fn conceal(&mut self) -> Option<Body> {
        (!std::mem::replace(&mut self.is_concealed, true)).then(|| {
            Body::SetConcealedPosture(bml::SetConcealedPosture {
                aggregate: self.name.clone(),
                concealed: true,
            })
        })
    }

    /// No point that it is sent to, or sent past, is outside the sector.
    pub fn drive(&mut self, leg: &Leg, world: &World) -> Body {
        self.task += 1;
        (self.progress, self.is_concealed) = (Progress::Underway, false);
        let locations = |points: &[Vec2]| {
            points.iter().map(|&point| world.plane.to_lat_lon(point).into()).collect()
        };
        let Leg { axis, sector, caution, .. } = *leg;
        let route = sector.confine_route(&leg.route, BOUNDARY_MARGIN);
        let points = &route.points()[1..];
        let ordered = points.iter().map(|&at| sector.confine(axis.ordered(at), BOUNDARY_MARGIN));
        let boundary = |line: &Route| bml::Boundary { points: locations(line.points()) };
        // A stage can always be ended where its last leg begins.
        let last_leg = route.places().windows(2).last().map_or(0.0, |ends| ends[1] - ends[0]);
        let leeway = world.doctrine().movement.leeway_m + axis.leeway;
        *self.drive = bml::MoveAlongRoute {
            aggregate: self.name.clone(),
            task: self.task,
            route: locations(points),
            ordered_route: locations(&Vec::from_iter(ordered)),
            formation: leg.formation.into(),
            speed_metres_per_second: leg.speed,
            leeway_metres: leeway,
            end_leeway_metres: leeway + if axis.is_stage { axis.offset + last_leg } else { 0.0 },
            is_stage: axis.is_stage,
            caution,
            known_enemies: if caution > 0.0 {
                locations(&world.picture.dangers(&route))
            } else {
                Vec::new()
            },
            boundaries: sector.boundaries().iter().map(boundary).collect(),
            ..Default::default()
        };
        Body::MoveAlongRoute((*self.drive).clone())
    }

    /// Puts the aggregate somewhere else. One that was driving goes on from the nearest point of its route.
    pub fn place(&mut self, at: Vec2, plane: &Plane) -> Vec<Body> {
        let (aggregate, location) = (self.name.clone(), Some(plane.to_lat_lon(at).into()));
        let mut orders = vec![Body::PlaceAggregate(bml::PlaceAggregate { aggregate, location })];
        let distances = self.drive.route.iter().map(|&point| plane.project(point).distance(at));
        let nearest = distances.enumerate().min_by(|a, b| a.1.total_cmp(&b.1));
        if let (Progress::Underway, Some((nearest, _))) = (&self.progress, nearest) {
            self.task += 1;
            self.drive.task = self.task;
            self.drive.route.drain(..nearest);
            self.drive.ordered_route.drain(..nearest);
            orders.push(Body::MoveAlongRoute((*self.drive).clone()));
        }
        orders
    }

    pub fn halt(&mut self) -> Option<Body> {
        let was_driving =
            std::mem::replace(&mut self.progress, Progress::Completed) == Progress::Underway;
        was_driving.then(|| {
            self.task += 1;
            Body::Wait(bml::Wait { aggregate: self.name.clone(), task: self.task, duration_us: 0 })
        })
    }
}

/// The RPR FOM wants names in ASCII, so other bytes of the id are escaped as in a URL. So is `#`,
/// which sets off a vehicle's number.
fn instance_name(id: &str) -> String {
    id.bytes().fold(String::new(), |mut name, byte| {
        if matches!(byte, b' '..=b'~') && !b"%#".contains(&byte) {
            name.push(byte.into());
        } else {
            let _ = write!(name, "%{byte:02X}");
        }
        name
    })
}
