//! Numbers the reports, sorts them into bulletins, and remembers the latest word on each thing.

use std::collections::BTreeMap;

use jiff::Timestamp;
use sandtable_c2::report::{Content, Readiness, Report, State};
use sandtable_c2::{Affiliation, When};
use sandtable_geo::LatLon;
use sandtable_sdk::LogicalTime;

use crate::UnitOutcome;

/// What a bulletin is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Topic {
    Positions,
    Sightings,
    Tasks,
}

impl Topic {
    pub fn name(self) -> &'static str {
        match self {
            Self::Positions => "positions",
            Self::Sightings => "sightings",
            Self::Tasks => "tasks",
        }
    }
}

/// Reports that go out together.
pub(crate) struct Bulletin {
    /// The index of the side. A refused task that is for no known unit may have none.
    pub side: Option<usize>,
    pub topic: Topic,
    pub reports: Vec<Report>,
}

type Heading = (Option<usize>, Topic);

pub(crate) struct Reporter {
    start: Timestamp,
    made: u64,
    unsent: BTreeMap<Heading, Vec<Report>>,
    /// By the number of the track or the task.
    latest: BTreeMap<Heading, BTreeMap<usize, Report>>,
}

impl Reporter {
    pub fn new(start: Timestamp) -> Self {
        Self { start, made: 0, unsent: BTreeMap::new(), latest: BTreeMap::new() }
    }

    /// Reports on the track or the task with a number.
    pub fn tell(
        &mut self,
        heading: Heading,
        number: usize,
        (time, reporter): (LogicalTime, String),
        content: Content,
    ) {
        self.made += 1;
        let report =
            Report { id: self.made.to_string(), time: date(self.start, time), reporter, content };
        self.latest.entry(heading).or_default().insert(number, report.clone());
        self.unsent.entry(heading).or_default().push(report);
    }

    pub fn tell_positions(&mut self, side: usize, units: Vec<UnitOutcome>, time: LogicalTime) {
        let (made, time) = (&mut self.made, date(self.start, time));
        let report = |unit| {
            *made += 1;
            position(made.to_string(), time, unit)
        };
        self.unsent.insert((Some(side), Topic::Positions), units.into_iter().map(report).collect());
    }

    /// For when those numbers are given to other tasks.
    pub fn forget_tasks_from(&mut self, first: usize) {
        for (_, latest) in self.latest.iter_mut().filter(|((_, topic), _)| *topic == Topic::Tasks) {
            latest.retain(|&number, _| number < first);
        }
    }

    pub fn take_bulletins(&mut self) -> Vec<Bulletin> {
        let bulletin = |((side, topic), reports)| Bulletin { side, topic, reports };
        std::mem::take(&mut self.unsent).into_iter().map(bulletin).collect()
    }

    /// Where each side's units are now, and the latest report of each track and task. It uses up no
    /// number, so that the run's own reports are the same whoever looks in.
    pub fn picture(&self, sides: Vec<Vec<UnitOutcome>>, now: LogicalTime) -> Vec<Bulletin> {
        let positions = sides.into_iter().enumerate().map(|(side, units)| {
            let id = |index| format!("{}.{side}.{index}", now.as_micros());
            let report = |(index, unit)| position(id(index), date(self.start, now), unit);
            let reports = units.into_iter().enumerate().map(report).collect();
            Bulletin { side: Some(side), topic: Topic::Positions, reports }
        });
        let others = self.latest.iter().map(|(&(side, topic), latest)| Bulletin {
            side,
            topic,
            reports: latest.values().cloned().collect(),
        });
        positions.chain(others).collect()
    }
}

fn date(start: Timestamp, time: LogicalTime) -> Option<When> {
    Some(When::At(start.checked_add(time.since(LogicalTime::ZERO)).unwrap_or(Timestamp::MAX)))
}

fn position(id: String, time: Option<When>, unit: UnitOutcome) -> Report {
    let strength = 1.0 - f64::from(unit.lost) / f64::from(unit.vehicles.max(1));
    let content = Content::Position(State {
        subject: unit.id.clone(),
        hostility: Some(Affiliation::Friendly),
        type_name: None,
        location: Some(rounded(LatLon { lat: unit.lat, lon: unit.lon })),
        readiness: Some(Readiness::at(strength)),
        strength_percent: Some((strength * 100.0).round() as u8),
    });
    Report { id, time, reporter: unit.id, content }
}

pub(crate) fn sighting(track: u32, type_name: &str, at: LatLon, is_destroyed: bool) -> Content {
    Content::Sighting(State {
        subject: format!("TRACK-{track}"),
        hostility: Some(Affiliation::Hostile),
        type_name: Some(type_name.into()),
        location: Some(rounded(at)),
        readiness: Some(if is_destroyed { Readiness::Nil } else { Readiness::Full }),
        strength_percent: None,
    })
}

/// To the six decimals that every schema allows, which is a tenth of a metre.
fn rounded(LatLon { lat, lon }: LatLon) -> LatLon {
    let [lat, lon] = [lat, lon].map(|degrees| (degrees * 1e6).round() / 1e6);
    LatLon { lat, lon }
}
