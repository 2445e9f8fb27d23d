//! The CGF agent: it stands for one aggregate, so that command agents need know nothing of the CGF.

use std::fmt::Write;

use sandtable_battlespace::Aggregates;
use sandtable_geo::{Plane, Route, Vec2};
use sandtable_proto::LogicalTime;
use sandtable_proto::bml::message::Body;
use sandtable_proto::bml::task_status::{Cause, State};
use sandtable_proto::bml::{self, Formation, RulesOfEngagement};

use crate::context::Axis;
use crate::order_of_battle::Unit;
use crate::staff::{Progress, Situation};
use crate::tables::Tables;

/// A stretch for an aggregate to drive.
pub(crate) struct Leg {
    pub route: Route,
    pub axis: Axis,
    pub formation: Formation,
    /// Metres per second.
    pub speed: f64,
    /// How many metres from a point it may pass, if that cannot be driven to.
    pub leeway: f64,
    /// From 0 to 1.
    pub caution: f64,
}

pub(crate) struct CgfAgent {
    /// The object instance name of the aggregate.
    pub name: String,
    /// The name and force value of each vehicle that is left.
    vehicles: Vec<(String, u64)>,
    rules: RulesOfEngagement,
    is_concealed: bool,
    /// The number of the last task sent.
    task: u32,
    pub progress: Progress,
    pub fired_upon: Option<LogicalTime>,
    /// Why it can move no more, once that is so.
    pub stranded: Option<String>,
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
            vehicles: vehicles()
                .map(|(name, kind)| (name, tables.doctrine.force_value(kind)))
                .collect(),
            name,
            rules: RulesOfEngagement::FireWhenFiredUpon,
            is_concealed: false,
            task: 0,
            progress: Progress::Completed,
            fired_upon: None,
            stranded: None,
        };
        (agent, Body::CreateAggregate(message))
    }

    /// How the aggregate stands, once the CGF has published it.
    pub fn situation(
        &mut self,
        aggregates: &Aggregates,
        plane: &Plane,
        now: LogicalTime,
    ) -> Option<Situation> {
        let aggregate = aggregates.get(&self.name)?;
        if aggregate.vehicles.len() < self.vehicles.len() {
            self.vehicles.retain(|(name, _)| aggregate.vehicles.contains(name));
        }
        let vehicles = self.vehicles.len();
        Some(Situation {
            position: plane.project_geocentric(aggregate.location(now)?),
            vehicles,
            platoons: vehicles.min(1),
            force_value: self.vehicles.iter().map(|(_, value)| value).sum(),
            fired_upon: self.fired_upon,
        })
    }

    /// The status of a task that has since been replaced is passed over.
    pub fn handle_status(&mut self, status: bml::TaskStatus) {
        if status.cause() == Cause::CannotMove {
            self.stranded = Some(status.reason.clone());
        }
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
        let (aggregate, area) = (self.name.clone(), String::new());
        let message = bml::SetRulesOfEngagement { aggregate, rules: rules.into(), area };
        (std::mem::replace(&mut self.rules, rules) != rules)
            .then_some(Body::SetRulesOfEngagement(message))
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

    pub fn drive(&mut self, leg: &Leg, enemies: &[Vec2], plane: &Plane) -> Body {
        self.task += 1;
        (self.progress, self.is_concealed) = (Progress::Underway, false);
        let locations =
            |points: &[Vec2]| points.iter().map(|&point| plane.to_lat_lon(point).into()).collect();
        let points = &leg.route.points()[1..];
        // A stage can always be ended where its last leg begins.
        let last_leg = leg.route.places().windows(2).last().map_or(0.0, |ends| ends[1] - ends[0]);
        Body::MoveAlongRoute(bml::MoveAlongRoute {
            aggregate: self.name.clone(),
            task: self.task,
            route: locations(points),
            ordered_route: locations(&Vec::from_iter(
                points.iter().map(|&at| leg.axis.ordered(at)),
            )),
            formation: leg.formation.into(),
            speed_metres_per_second: leg.speed,
            leeway_metres: leg.leeway,
            end_leeway_metres: leg.leeway
                + if leg.axis.is_stage { leg.axis.offset + last_leg } else { 0.0 },
            is_stage: leg.axis.is_stage,
            caution: leg.caution,
            known_enemies: locations(if leg.caution > 0.0 { enemies } else { &[] }),
            ..Default::default()
        })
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
