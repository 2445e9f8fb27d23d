//! What has been said on one side's nets, summed up.

use std::collections::{BTreeMap, BTreeSet};

use sandtable_battlespace::{Aggregates, Signal};
use sandtable_geo::{Geocentric, LatLon, Plane, Route, Vec2};
use sandtable_proto::bml::message::Body as Bml;
use sandtable_proto::c2::intervention::Act;
use sandtable_proto::c2::message::Body;
use sandtable_proto::c2::order_of_battle::Entry;
use sandtable_proto::c2::task_report::State;
use sandtable_proto::c2::{self, Echelon};
use sandtable_proto::{LogicalTime, bml};

use crate::picture::{Picture, one};
use crate::{Handbook, Situation, Standing};

/// A platoon's track gets a new point once it has gone this many metres.
const TRACK_STEP_M: f64 = 100.0;
/// The function of service support. Such a unit makes no assaults, and so stands for one that has lost too much to.
const NO_ASSAULTS: &str = "US";

/// A side's record of its own units, its tasks and its enemies.
#[derive(Clone, Default)]
pub struct Log {
    time: LogicalTime,
    scenario: c2::Scenario,
    /// With the units that the side has been filled out with.
    roll: Vec<Entry>,
    /// By the names of their aggregates.
    platoons: BTreeMap<String, Platoon>,
    tasks: Vec<Standing>,
    picture: Picture,
}

#[derive(Clone, Default)]
struct Platoon {
    /// Those that are left.
    vehicles: Vec<bml::Entity>,
    /// It ends where the platoon is.
    track: Vec<(LogicalTime, LatLon)>,
}

/// Of a unit and those below it.
#[derive(Clone, Copy, Default)]
struct Total {
    at_first: usize,
    left: usize,
    positions: Geocentric,
}

impl Log {
    pub(crate) fn hear(&mut self, signal: Signal, time: LogicalTime) {
        match signal {
            Signal::C2(Body::Scenario(scenario)) => {
                self.picture.brief(&scenario.intelligence);
                self.scenario = scenario;
            }
            Signal::C2(Body::Reinforcement(added)) => self.scenario.units.extend(added.units),
            Signal::C2(Body::OrderOfBattle(roll)) => self.roll = roll.units,
            Signal::C2(Body::Order(order)) => self.take_order(&order),
            Signal::C2(Body::TaskReport(report)) => self.take_report(&report),
            Signal::C2(Body::Intervention(c2::Intervention {
                act: Some(Act::Reveal(news)),
                ..
            })) => self.picture.brief(&news.intelligence),
            Signal::Bml(Bml::CreateAggregate(new)) => {
                let track = vec![(time, new.location.unwrap_or_default().into())];
                self.platoons.insert(new.name, Platoon { vehicles: new.entities, track });
            }
            Signal::Bml(Bml::SpotReport(report)) => report
                .contacts
                .iter()
                .for_each(|it| self.picture.merge(&report.aggregate, it, time)),
            _ => {}
        }
    }

    /// Takes where the platoons are, and what they have left.
    pub(crate) fn look(&mut self, aggregates: &Aggregates, time: LogicalTime) {
        self.time = time;
        for (name, Platoon { vehicles, track }) in &mut self.platoons {
            let Some(aggregate) = aggregates.get(name) else { continue };
            let Some(at) = aggregate.location(time).map(Geocentric::to_lat_lon) else { continue };
            vehicles.retain(|vehicle| aggregate.vehicles.contains(&vehicle.name));
            if matches!(track[..], [.., (_, before), (_, last)] if before.distance(last) < TRACK_STEP_M)
            {
                track.pop();
            }
            track.push((time, at));
            self.picture.review(name, (!vehicles.is_empty()).then_some(at));
        }
    }

    fn take_order(&mut self, order: &c2::Order) {
        let is_replaced = |id: &str| order.tasks.iter().position(|new| new.replaces == id);
        let (mut new, mut all) = (Vec::from_iter(order.tasks.iter().map(Some)), Vec::new());
        for old in std::mem::take(&mut self.tasks) {
            if !order.cancelled.contains(&old.task.number) {
                all.push(old);
            } else if let Some(index) = is_replaced(&old.task.id) {
                all.extend(new[index].take().map(Standing::of));
            }
        }
        all.extend(new.into_iter().flatten().map(Standing::of));
        let ids = BTreeSet::from_iter(all.iter().map(|it| it.task.id.clone()));
        let follow = |id: &mut String| {
            is_replaced(id).inspect(|&index| id.clone_from(&order.tasks[index].id));
            ids.contains(id)
        };
        for Standing { task, .. } in &mut all {
            task.dependencies.retain_mut(|wait| follow(&mut wait.task));
            task.crossings.retain_mut(|line| {
                let is_for_anyone = line.tasks.is_empty();
                line.tasks.retain_mut(follow);
                is_for_anyone || !line.tasks.is_empty()
            });
        }
        self.tasks = all;
    }

    fn take_report(&mut self, report: &c2::TaskReport) {
        for standing in self.tasks.iter_mut().filter(|it| it.task.number == report.number) {
            match report.state() {
                State::Unspecified | State::Waiting => {}
                State::Started => {
                    standing.started_us = standing.started_us.or(Some(report.time_us))
                }
                end => {
                    (standing.ended_us, standing.has_failed) =
                        (Some(report.time_us), end == State::Failed)
                }
            }
        }
    }

    /// How many of its tasks have failed, and how many vehicles it has lost.
    pub fn setbacks(&self) -> [usize; 2] {
        let left = |entry: &Entry| self.platoons.get(&entry.aggregate).map(|it| it.vehicles.len());
        let lost = self.roll.iter().filter_map(|it| (it.vehicles as usize).checked_sub(left(it)?));
        [self.tasks.iter().filter(|it| it.has_failed).count(), lost.sum()]
    }

    /// How the task with a number stands, unless it has been called off or replaced.
    pub fn standing(&self, number: u32) -> Option<&Standing> {
        self.tasks.iter().find(|it| it.task.number == number)
    }

    /// There is none until the side has set itself up.
    pub fn situation(&self, handbook: &dyn Handbook) -> Option<Situation> {
        let plane = Plane::at(self.roll.first()?.location?);
        let mut tasks = self.tasks.clone();
        for Standing { task, started_us, .. } in &mut tasks {
            task.dependencies.retain(|_| started_us.is_none());
            task.crossings
                .retain(|it| started_us.is_none() && !self.is_crossed(it, &task.unit, &plane));
        }
        let intelligence = self.picture.intelligence(self.time, handbook);
        Some(Situation {
            time: self.time.since(LogicalTime::ZERO),
            scenario: c2::Scenario {
                units: self.units(handbook),
                intelligence,
                ..self.scenario.clone()
            },
            tasks,
            lost: self.setbacks()[1] as u32,
            visited: self.platoons.values().flat_map(|it| &it.track).map(|it| it.1).collect(),
        })
    }

    /// Those of a unit, and of all below it.
    fn platoons_of(&self, unit: &str) -> BTreeSet<&str> {
        let mut ids = BTreeSet::new();
        let tree = self
            .roll
            .iter()
            .filter(|it| (it.id == unit || ids.contains(&it.superior)) && ids.insert(&it.id));
        tree.map(|entry| entry.aggregate.as_str()).collect()
    }

    /// It counts as crossed, too, once the tasks that were to cross it are over.
    fn is_crossed(&self, crossing: &c2::Crossing, waiter: &str, plane: &Plane) -> bool {
        let route = |points: Vec<Vec2>| Route::through(&points);
        let line = crossing.line.iter().flat_map(|line| &line.points).map(|&at| plane.project(at));
        let Some(line) = route(line.collect()) else { return true };
        let has_crossed = |name: &str, since_us: i64| {
            let track = self.platoons.get(name).map_or(&[][..], |it| &it.track);
            let before = track.partition_point(|it| it.0.as_micros() <= since_us).saturating_sub(1);
            let way = route(track[before..].iter().map(|it| plane.project(it.1)).collect());
            way.is_some_and(|way| way.crossing(&line).is_some())
        };
        if crossing.tasks.is_empty() {
            let own = self.platoons_of(waiter);
            return self
                .platoons
                .keys()
                .any(|name| !own.contains(&name[..]) && has_crossed(name, 0));
        }
        let named = || self.tasks.iter().filter(|it| crossing.tasks.contains(&it.task.id));
        let mut begun =
            named().filter_map(|it| Some((self.platoons_of(&it.task.unit), it.started_us?)));
        named().all(|it| !it.is_open())
            || begun.any(|(all, since)| all.iter().any(|it| has_crossed(it, since)))
    }

    /// Down to the platoons, each where it is and with what it has left.
    fn units(&self, handbook: &dyn Handbook) -> Vec<c2::Unit> {
        let mut totals = BTreeMap::<&str, Total>::new();
        for entry in self.roll.iter().rev() {
            let mut total = totals.get(&entry.id[..]).copied().unwrap_or_default();
            if let Some(Platoon { vehicles, track }) = self.platoons.get(&entry.aggregate) {
                let positions = track[track.len() - 1].1.to_geocentric() * vehicles.len() as f64;
                total.add(Total {
                    at_first: entry.vehicles as usize,
                    left: vehicles.len(),
                    positions,
                });
            }
            totals.insert(&entry.id, total);
            totals.entry(&entry.superior).or_default().add(total);
        }
        let is_spent = |id: &str| {
            let Total { at_first, left, .. } = totals[id];
            !id.is_empty()
                && (at_first - left) as f64 >= at_first as f64 * handbook.break_off_loss()
        };
        let mut units = Vec::<c2::Unit>::new();
        for entry in &self.roll {
            let above =
                units.iter().rfind(|unit| unit.id == entry.superior).cloned().unwrap_or_default();
            let added = c2::Unit { echelon: Echelon::Platoon.into(), ..above };
            let mut unit =
                self.scenario.units.iter().find(|it| it.id == entry.id).cloned().unwrap_or(added);
            let (Total { left, positions, .. }, platoon) =
                (totals[&entry.id[..]], self.platoons.get(&entry.aggregate));
            let centre =
                (left > 0).then(|| (positions * (left as f64).recip()).to_lat_lon().into());
            if platoon.is_some() && (is_spent(&entry.id) || is_spent(&entry.superior)) {
                unit.function = NO_ASSAULTS.into();
            }
            let vehicles = platoon.into_iter().flat_map(|platoon| &platoon.vehicles);
            units.push(c2::Unit {
                id: entry.id.clone(),
                name: entry.name.clone(),
                superior: entry.superior.clone(),
                location: centre.or(entry.location),
                equipment: vehicles.map(|it| one(handbook.type_name(it.entity_type))).collect(),
                strength: (left == 0).then_some(0.0),
                ..unit
            });
        }
        units
    }
}

impl Total {
    fn add(&mut self, other: Self) {
        self.at_first += other.at_first;
        self.left += other.left;
        self.positions = self.positions + other.positions;
    }
}
