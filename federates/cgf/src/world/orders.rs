//! Takes the Low-level BML that a MAS sends.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;
use sandtable_geo::{Area, LatLon, Route, Vec2};
use sandtable_proto::LogicalTime;
use sandtable_proto::bml::message::Body;
use sandtable_proto::bml::{ControlMeasure, Location, SetRulesOfEngagement};

use super::World;
use super::mirror::Key;

#[derive(Default)]
pub(super) struct Force {
    pub enemies: BTreeSet<u32>,
    /// The track number of each vehicle that it has reported.
    pub tracks: FxHashMap<Key, u32>,
    pub areas: BTreeMap<String, Area>,
    pub phase_lines: BTreeMap<String, Route>,
    pub routes: BTreeMap<String, Vec<Location>>,
}

impl World {
    /// Takes a message that came on a force's net. A task that makes no sense is reported as failed.
    /// Anything else that makes none is a fault in the MAS, and an error.
    pub fn obey(&mut self, force: u32, order: Body, now: LogicalTime) -> Result<(), String> {
        (self.now, self.quiet_frames) = (now, 0);
        match order {
            Body::DeclareForce(declared) => {
                self.force(force).enemies = declared.enemies.into_iter().collect()
            }
            Body::CreateAggregate(order) => self.create_aggregate(force, order)?,
            Body::CreateEntity(order) => self.create_entity(force, order)?,
            Body::CreateAggregateFromEntities(order) => self.join_entities(force, order)?,
            Body::PlaceAggregate(order) => {
                let place = self.project(order.location.unwrap_or_default())?;
                self.place(self.platoon_named(force, &order.aggregate)?, place);
            }
            Body::DestroyAggregate(order) => {
                self.destroy(self.platoon_named(force, &order.aggregate)?)
            }
            Body::CreateArea(measure) => {
                let area = self.shape(&measure, "area", Area::new)?;
                self.force(force).areas.insert(measure.name, area);
            }
            Body::CreatePhaseLine(measure) => {
                let line = self.shape(&measure, "phase line", Route::through)?;
                self.force(force).phase_lines.insert(measure.name, line);
            }
            Body::CreateRoute(measure) => {
                _ = self.force(force).routes.insert(measure.name, measure.points)
            }
            Body::MoveAlongRoute(task) => {
                self.assign(force, &task.aggregate, task.task, |world, own| {
                    world.plan_march(own, &task)
                });
            }
            Body::MoveIntoFormation(task) => {
                self.assign(force, &task.aggregate, task.task, |world, own| {
                    world.plan_forming(own, &task)
                });
            }
            Body::Wait(task) => {
                self.assign(force, &task.aggregate, task.task, |world, _| world.plan_wait(&task))
            }
            Body::SetRulesOfEngagement(order) => self.set_rules(force, &order)?,
            Body::SetConcealedPosture(order) => {
                let platoon = self.platoon_named(force, &order.aggregate)?;
                self.platoons[platoon].conceals = order.concealed;
                self.stir(platoon);
            }
            Body::SetReportingResponsibility(order) => {
                self.set_reporting(
                    self.platoon_named(force, &order.aggregate)?,
                    order.spot_reports,
                );
            }
            Body::TaskStatus(_)
            | Body::SpotReport(_)
            | Body::FiredUpon(_)
            | Body::ForceAssessment(_)
            | Body::Reseed(_) => {}
        }
        Ok(())
    }

    /// A force commands only its own.
    pub(super) fn platoon_named(&self, force: u32, name: &str) -> Result<usize, String> {
        let own =
            self.platoons_by_name.get(name).filter(|&&index| self.platoons[index].force == force);
        own.copied().ok_or_else(|| format!("force {force} has no aggregate named {name:?}"))
    }

    pub(super) fn force(&mut self, force: u32) -> &mut Force {
        self.forces.entry(force).or_default()
    }

    pub(super) fn project(&self, location: Location) -> Result<Vec2, String> {
        let Location { latitude, longitude } = location;
        match LatLon::from(location).is_on_earth() {
            true => Ok(self.landscape.plane().project(location)),
            false => Err(format!("{latitude}, {longitude} is no place on Earth")),
        }
    }

    fn shape<T>(
        &self,
        measure: &ControlMeasure,
        kind: &str,
        make: fn(&[Vec2]) -> Option<T>,
    ) -> Result<T, String> {
        let points: Result<Vec<_>, _> =
            measure.points.iter().map(|&point| self.project(point)).collect();
        make(&points?).ok_or_else(|| format!("the {kind} {:?} has too few points", measure.name))
    }

    fn set_rules(&mut self, force: u32, order: &SetRulesOfEngagement) -> Result<(), String> {
        let index = self.platoon_named(force, &order.aggregate)?;
        let area = named(&self.force(force).areas, &order.area, "area")?.cloned();
        (self.platoons[index].rules, self.platoons[index].fire_area) = (order.rules(), area);
        Ok(())
    }
}

/// The control measure that an order names, if it names one.
pub(super) fn named<'a, T>(
    measures: &'a BTreeMap<String, T>,
    name: &str,
    kind: &str,
) -> Result<Option<&'a T>, String> {
    let find = |name| measures.get(name).ok_or_else(|| format!("no {kind} is named {name:?}"));
    Some(name).filter(|name| !name.is_empty()).map(find).transpose()
}
