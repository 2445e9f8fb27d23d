//! What the results need of a run's messages: where each platoon went, what it lost and used, and who held
//! the objectives.

use std::collections::BTreeMap;
use std::time::Duration;

use rustc_hash::FxHashMap;
use sandtable_battlespace::{Receiver, Signal, audience};
use sandtable_broker::wire::{self, Row};
use sandtable_fom::rpr::{self, ObjectIds, Spatial, Value};
use sandtable_geo::{Geocentric, LatLon, Plane, Vec2};
use sandtable_proto::bml::ForceAssessment;
use sandtable_proto::bml::message::Body;
use sandtable_proto::c2::message::Body as C2;
use sandtable_proto::rti::batch::Kind;
use sandtable_proto::rti::{Batch, Catalogue, Class, RecordedStep};
use sandtable_sdk::{Failure, LogicalTime};

use crate::roster::GATEWAY;
use crate::success::{Holding, ObjectiveOutcome};
use crate::{Exercise, terrain};

/// The time between looks at the objectives.
const REVIEW_PERIOD: Duration = Duration::from_secs(10);
/// A track gets a new point once its platoon has gone this many metres.
const TRACK_STEP_M: f64 = 25.0;
/// A side's use of supplies is noted once in so many seconds.
const SUPPLY_STEP_S: f64 = 30.0;

#[derive(Default)]
pub(crate) struct Trace {
    /// Unless it is given, it lies at the first place that is shown.
    plane: Option<Plane>,
    pub platoons: Vec<Platoon>,
    /// By force.
    pub supplies: BTreeMap<u32, Vec<Supplies>>,
    /// The name of each task's objective, by the task's number. Live orders count too.
    pub aims: BTreeMap<usize, String>,
    by_object: FxHashMap<u64, usize>,
    vehicle_ids: FxHashMap<String, u64>,
    vehicle_places: FxHashMap<u64, Geocentric>,
    assessments: FxHashMap<String, ForceAssessment>,
    receiver: Receiver,
    holdings: Vec<Holding>,
    next_review: LogicalTime,
}

#[derive(Default)]
pub(crate) struct Platoon {
    pub force: u32,
    /// When it was created, in seconds, and with how many vehicles.
    pub start: Option<(f64, usize)>,
    track: Vec<Vec2>,
    /// The time, the place and the velocity that it was last shown with.
    fix: Option<(LogicalTime, Vec2, Vec2)>,
    /// The names of its vehicles that are not destroyed.
    vehicles: Vec<String>,
    /// The names of the others, each with when it was lost and where the platoon was.
    losses: Vec<(String, f64, Vec2)>,
}

/// What a side had used by a time.
#[derive(Clone, Default)]
pub(crate) struct Supplies {
    pub time_s: f64,
    pub fuel_l: f64,
    pub rounds: BTreeMap<String, u64>,
}

pub(crate) struct Loss {
    pub force: u32,
    pub time_s: f64,
    pub at: LatLon,
}

impl Trace {
    /// One that follows the exercise's objectives too.
    pub fn of(exercise: &Exercise) -> Self {
        let plane = Plane::at(terrain::centre(&exercise.plan));
        Self { plane: Some(plane), holdings: Holding::all(exercise, &plane), ..Self::default() }
    }

    pub fn take(&mut self, catalogue: &Catalogue, step: &RecordedStep) -> Result<(), Failure> {
        let time = LogicalTime::from_micros(step.time_us);
        while self.next_review < time && !self.holdings.is_empty() {
            self.review(self.next_review);
            self.next_review = self.next_review + REVIEW_PERIOD;
        }
        for batch in &step.batches {
            let Some(class) = catalogue.classes.get(batch.class as usize) else { continue };
            let is_platoon = class.name.starts_with(rpr::AGGREGATE_ENTITY);
            match batch.kind() {
                Kind::Register if is_platoon => self.enrol(batch),
                Kind::Register => {
                    self.vehicle_ids.extend(batch.names.iter().cloned().zip(batch.objects.clone()))
                }
                Kind::Update => self.update(class, batch, time)?,
                Kind::Interaction
                    if step.sender == GATEWAY
                        || audience::force_of_units(&batch.audience).is_some() =>
                {
                    self.overhear(class, batch, step)?
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// How the objectives stand when the run has ended.
    pub fn objectives(&mut self, end: LogicalTime) -> Vec<ObjectiveOutcome> {
        self.review(end);
        self.holdings.iter().map(|holding| holding.outcome.clone()).collect()
    }

    /// From a platoon's start to its end.
    pub fn track(&self, platoon: &Platoon) -> Vec<LatLon> {
        let points = platoon.track.iter().copied().chain(platoon.fix.map(|(_, at, _)| at));
        points.filter_map(|at| Some(self.plane?.to_lat_lon(at))).collect()
    }

    /// A CGF need not publish vehicles, and then a wreck is where its platoon was.
    pub fn losses_of<'a>(&'a self, platoon: &'a Platoon) -> impl Iterator<Item = Loss> {
        platoon.losses.iter().filter_map(|(name, time_s, platoon_at)| {
            let own = self.vehicle_ids.get(name).and_then(|id| self.vehicle_places.get(id));
            let at = own.map_or(self.plane?.to_lat_lon(*platoon_at), |at| at.to_lat_lon());
            Some(Loss { force: platoon.force, time_s: *time_s, at })
        })
    }

    pub fn losses(&self) -> impl Iterator<Item = Loss> {
        self.platoons.iter().flat_map(|platoon| self.losses_of(platoon))
    }

    fn review(&mut self, time: LogicalTime) {
        let living = self.platoons.iter().filter(|platoon| !platoon.vehicles.is_empty());
        let places = Vec::from_iter(living.filter_map(|it| Some((it.force, it.place_at(time)?))));
        self.holdings.iter_mut().for_each(|holding| holding.review(time, &places));
    }

    /// The contract leaves `ForceIdentifier` optional, so the audience tells whose a platoon is.
    fn enrol(&mut self, batch: &Batch) {
        let force = audience::force_of(&batch.audience).unwrap_or_default();
        for &object in &batch.objects {
            self.by_object.insert(object, self.platoons.len());
            self.platoons.push(Platoon { force, ..Platoon::default() });
        }
    }

    fn update(&mut self, class: &Class, batch: &Batch, time: LogicalTime) -> Result<(), Failure> {
        let [spatial, survivors] = places(class, batch, ["Spatial", "EntityIdentifiers"]);
        for (object, row) in batch.objects.iter().zip(wire::rows(batch)) {
            let spatial = value(row, spatial).map(Spatial::decode).transpose()?;
            let motion =
                spatial.map(|it| [it.location.0, it.velocity.map(f64::from)].map(Geocentric));
            let Some(&index) = self.by_object.get(object) else {
                self.vehicle_places.extend(motion.map(|[at, _]| (*object, at)));
                continue;
            };
            if let Some([at, velocity]) = motion {
                let plane = self.plane.get_or_insert_with(|| Plane::at(at.to_lat_lon()));
                let fix = (time, plane.project_geocentric(at), plane.project_direction(velocity));
                self.platoons[index].take_fix(fix);
            }
            if let Some(names) = value(row, survivors) {
                self.platoons[index].take_survivors(ObjectIds::decode(names)?.0, time);
            }
        }
        Ok(())
    }

    fn overhear(
        &mut self,
        class: &Class,
        batch: &Batch,
        step: &RecordedStep,
    ) -> Result<(), Failure> {
        for signal in signals_in(&mut self.receiver, &step.sender, (class, batch))? {
            match (signal, audience::force_of(&batch.audience)) {
                (Signal::Bml(Body::ForceAssessment(news)), Some(force)) => {
                    self.assess(force, news, LogicalTime::from_micros(step.time_us).as_secs_f64())
                }
                (Signal::C2(C2::Order(order)), _) => self.aims.extend(
                    order.tasks.into_iter().map(|it| (it.number as usize, it.objective_name)),
                ),
                _ => {}
            }
        }
        Ok(())
    }

    fn assess(&mut self, force: u32, mut news: ForceAssessment, time_s: f64) {
        let series = self.supplies.entry(force).or_default();
        if series.last().is_none_or(|last| time_s - last.time_s >= SUPPLY_STEP_S) {
            series.push(Supplies { time_s, ..series.last().cloned().unwrap_or_default() });
        }
        let Some(total) = series.last_mut() else { return };
        let before = self.assessments.entry(std::mem::take(&mut news.aggregate)).or_default();
        total.fuel_l += news.fuel_used_litres - before.fuel_used_litres;
        for stock in &news.ammunition {
            let earlier = before.ammunition.iter().find(|it| it.weapon == stock.weapon);
            let fired = stock.rounds_used.saturating_sub(earlier.map_or(0, |it| it.rounds_used));
            if fired > 0 {
                *total.rounds.entry(stock.weapon.clone()).or_default() += fired;
            }
        }
        *before = news;
    }
}

impl Platoon {
    fn place_at(&self, time: LogicalTime) -> Option<Vec2> {
        self.fix.map(|(then, at, velocity)| at + velocity * time.seconds_since(then))
    }

    fn take_fix(&mut self, fix @ (_, at, _): (LogicalTime, Vec2, Vec2)) {
        if self.track.last().is_none_or(|last| last.distance(at) >= TRACK_STEP_M) {
            self.track.push(at);
        }
        self.fix = Some(fix);
    }

    fn take_survivors(&mut self, names: Vec<String>, time: LogicalTime) {
        self.start.get_or_insert((time.as_secs_f64(), names.len()));
        let (before, here) = (std::mem::replace(&mut self.vehicles, names), self.place_at(time));
        let lost = before.into_iter().filter(|name| !self.vehicles.contains(name));
        self.losses.extend(lost.filter_map(|name| Some((name, time.as_secs_f64(), here?))));
    }
}

/// Where some members are in each row of a batch.
fn places<const N: usize>(class: &Class, batch: &Batch, names: [&str; N]) -> [Option<usize>; N] {
    let members = batch.members.iter().map(|&index| class.members.get(index as usize));
    names.map(|name| members.clone().position(|member| member.is_some_and(|it| it == name)))
}

fn value(row: Row<'_>, place: Option<usize>) -> Option<&[u8]> {
    Some(row.values().nth(place?)?.1)
}

/// The radio messages that a recorded batch completes.
pub(crate) fn signals_in(
    receiver: &mut Receiver,
    sender: &str,
    (class, batch): (&Class, &Batch),
) -> Result<Vec<Signal>, Failure> {
    let places = places(class, batch, ["UserProtocolID", "SignalData"]);
    let signal = |row| {
        let [protocol, data] = places.map(|place| value(row, place));
        receiver.take([sender, &batch.audience], protocol?, data?).transpose()
    };
    wire::rows(batch).filter_map(signal).collect()
}
