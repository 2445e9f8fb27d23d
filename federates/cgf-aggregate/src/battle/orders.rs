//! Takes Low-level BML from the command agents.

use std::time::Duration;

use sandtable_battlespace::Motion;
use sandtable_fom::rpr::EntityType;
use sandtable_geo::{LatLon, Vec2};
use sandtable_proto::LogicalTime;
use sandtable_proto::bml::message::Body;
use sandtable_proto::bml::task_status::{Cause, State};
use sandtable_proto::bml::{CreateAggregate, Location, MoveAlongRoute, RulesOfEngagement};

use super::Battle;
use super::march::Drive;
use super::platoon::Platoon;
use super::task::{Activity, Ending, Task};

impl Battle {
    /// Takes an order from a force's net. A bad task fails alone, and what this CGF does not play is
    /// ignored. The error is for a platoon that cannot be created.
    pub fn obey(&mut self, force: u32, order: Body, now: LogicalTime) -> Result<(), String> {
        self.is_worth_scanning = true;
        match order {
            Body::DeclareForce(order) => drop(self.enemies.insert(force, order.enemies)),
            Body::CreateAggregate(order) => {
                let name = order.name.clone();
                self.create(force, order)
                    .map_err(|cause| format!("the aggregate {name} cannot be created: {cause}"))?;
            }
            Body::MoveAlongRoute(order) => {
                let plan = |battle: &mut Self, index| battle.plan_drive(index, &order);
                self.assign(force, &order.aggregate, order.task, plan);
            }
            Body::Wait(order) => {
                let until = now + Duration::from_micros(order.duration_us.max(0).unsigned_abs());
                self.assign(force, &order.aggregate, order.task, |_, _| {
                    Ok(Activity::Wait { until })
                });
            }
            Body::MoveIntoFormation(order) => {
                let refusal = not_understood("the aggregate CGF has no formations");
                self.assign(force, &order.aggregate, order.task, |_, _| Err(refusal));
            }
            Body::SetRulesOfEngagement(order) => {
                if let Some(index) = self.find(force, &order.aggregate)
                    && order.rules() != RulesOfEngagement::Unspecified
                {
                    self.platoons[index].rules = order.rules();
                }
            }
            Body::SetConcealedPosture(order) => {
                if let Some(index) = self.find(force, &order.aggregate) {
                    self.platoons[index].seeks_concealment = order.concealed;
                }
            }
            Body::PlaceAggregate(order) => {
                if let Some(index) = self.find(force, &order.aggregate)
                    && let Some(location) = order.location.filter(is_on_earth)
                {
                    self.place(index, location);
                }
            }
            Body::DestroyAggregate(order)
                if let Some(index) = self.find(force, &order.aggregate) =>
            {
                let platoon = &mut self.platoons[index];
                (0..platoon.elements.len())
                    .for_each(|element| platoon.lose(element, f64::INFINITY));
                (platoon.motion.velocity, platoon.has_unreported_use) = (Vec2::ZERO, true);
            }
            _ => {}
        }
        Ok(())
    }

    fn place(&mut self, index: usize, location: Location) {
        self.end_task(index, Ending::plain(State::Aborted));
        let (platoon, place) =
            (&mut self.platoons[index], self.landscape.plane().project(location));
        if let Some(mobility) = platoon.mobility() {
            platoon.motion.position = self.landscape.place_platoon(&mobility, place, None);
            platoon.motion.velocity = Vec2::ZERO;
        }
    }

    /// To a force, another's aggregate is like one that does not exist.
    fn find(&self, force: u32, name: &str) -> Option<usize> {
        self.by_name.get(name).copied().filter(|&index| self.platoons[index].force == force)
    }

    fn create(&mut self, force: u32, order: CreateAggregate) -> Result<(), String> {
        if self.by_name.contains_key(&order.name) {
            return Err("another has that name".into());
        }
        let location = order.location.filter(is_on_earth).ok_or("it has no valid location")?;
        let mut platoon = Platoon {
            name: order.name,
            marking: order.marking,
            force,
            rules: RulesOfEngagement::FireWhenFiredUpon,
            ..Platoon::default()
        };
        for entity in order.entities {
            let entity_type = EntityType(entity.entity_type);
            let kind = self.equipment.of_type(entity_type).ok_or_else(|| {
                format!("the equipment table lacks the type {entity_type} of {}", entity.name)
            })?;
            platoon.add_vehicle(entity.name, kind, &self.equipment);
        }
        let ordered = self.landscape.plane().project(location);
        let mobility = platoon.mobility();
        let given = order.given_location.filter(is_on_earth);
        let footing =
            mobility.map(|mobility| self.landscape.place_platoon(&mobility, ordered, given));
        platoon.motion = Motion {
            position: footing.unwrap_or(ordered),
            velocity: Vec2::ZERO,
            facing: Vec2::from_heading_degrees(order.heading_degrees),
        };
        self.by_name.insert(platoon.name.clone(), self.platoons.len());
        self.platoons.push(platoon);
        Ok(())
    }

    /// Replaces a platoon's task, even with one that fails at once.
    fn assign(
        &mut self,
        force: u32,
        name: &str,
        number: u32,
        plan: impl FnOnce(&mut Self, usize) -> Result<Activity, Ending>,
    ) {
        let Some(index) = self.find(force, name) else {
            let refusal = not_understood(format!("the force has no aggregate {name}"));
            return self.reports.push((force, refusal.status(name, number)));
        };
        self.end_task(index, Ending::plain(State::Aborted));
        match plan(self, index) {
            Ok(activity) => self.platoons[index].task = Some(Task { number, activity }),
            Err(refusal) => self.reports.push((force, refusal.status(name, number))),
        }
    }

    fn plan_drive(&mut self, index: usize, order: &MoveAlongRoute) -> Result<Activity, Ending> {
        let speed = order.speed_metres_per_second;
        if !order.named_route.is_empty() || !order.halt_at.is_empty() {
            return Err(not_understood("the aggregate CGF has no named routes or phase lines"));
        } else if speed.is_nan() || speed <= 0.0 {
            return Err(not_understood(format!("the speed is {speed}, and must be above zero")));
        } else if !order.route.iter().chain(&order.known_enemies).all(is_on_earth) {
            return Err(not_understood("one of its points is no latitude and longitude"));
        }
        let platoon = &mut self.platoons[index];
        let mobility = platoon.mobility().ok_or_else(Ending::destroyed)?;
        let route = (self.landscape.plan_task(&mobility, platoon.motion.position, order))
            .map_err(|reason| Ending::failed(Cause::NoWay, reason))?;
        platoon.seeks_concealment = false;
        Ok(Activity::Drive(Drive::new(route, speed)))
    }
}

fn not_understood(reason: impl Into<String>) -> Ending {
    Ending::failed(Cause::NotUnderstood, reason)
}

fn is_on_earth(location: &Location) -> bool {
    LatLon::from(*location).is_on_earth()
}
