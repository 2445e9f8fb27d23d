//! All that a candidate sent in a sitting. Times are in seconds.
//!
//! The decoding here follows the contract to the byte, where that of our federates is lenient.

mod aggregate;
mod radio;

use std::collections::BTreeMap;
use std::fmt;

use sandtable_battlespace::audience;
use sandtable_fom::rpr;
use sandtable_geo::Vec2;
use sandtable_proto::bml::message::Body;
use sandtable_proto::bml::task_status::State;
use sandtable_proto::bml::{Contact, TaskStatus};

pub(crate) use self::aggregate::{Aggregate, RECKONING_M};
pub(crate) use self::radio::{RADIO_PARAMETERS, Report, is_bml};
use crate::check::{Judgement, require};
use crate::script::Script;

/// How near to a point an aggregate must stand or pass.
pub(crate) const NEAR_M: f64 = 50.0;

/// One message, as it came.
#[derive(PartialEq)]
pub(crate) struct Heard {
    pub second: f64,
    pub is_in_receive_order: bool,
    pub sender: String,
    pub audience: String,
    pub class: &'static str,
    pub event: Event,
    /// Those of its values that the contract describes.
    pub values: BTreeMap<&'static str, Vec<u8>>,
    /// All its values, end to end.
    pub bytes: Vec<u8>,
}

/// Objects are given by name.
#[derive(PartialEq)]
pub(crate) enum Event {
    Registration(String),
    Update(String),
    Deletion(String),
    Interaction,
}

pub(crate) struct Transcript {
    pub trial: &'static str,
    pub script: Script,
    pub digest: String,
    pub heard: Vec<Heard>,
    pub aggregates: BTreeMap<String, Aggregate>,
    pub reports: Vec<Report>,
    /// Whether every aggregate's attributes could be read.
    pub encodings: Judgement,
    /// Whether every radio signal could be read.
    pub radio: Judgement,
}

impl Heard {
    pub fn object(&self) -> Option<&str> {
        match &self.event {
            Event::Registration(name) | Event::Update(name) | Event::Deletion(name) => Some(name),
            Event::Interaction => None,
        }
    }
}

impl fmt::Display for Heard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.event {
            Event::Registration(name) => write!(f, "the registration of {name:?}"),
            Event::Update(name) => write!(f, "an update of {name:?}"),
            Event::Deletion(name) => write!(f, "the deletion of {name:?}"),
            Event::Interaction => write!(f, "a {}", self.class),
        }?;
        write!(f, " at {} s", self.second)
    }
}

impl Transcript {
    pub fn new(trial: &'static str, script: Script, heard: Vec<Heard>, digest: String) -> Self {
        let (mut aggregates, mut encodings) = (BTreeMap::new(), Ok(()));
        for message in heard.iter().filter(|message| message.class == rpr::AGGREGATE_ENTITY) {
            let name = message.object().unwrap_or_default().to_owned();
            let aggregate =
                aggregates.entry(name).or_insert_with(|| Aggregate::new(message.second));
            let read = aggregate.reflect(message).map_err(|came| format!("in {message}, {came}"));
            encodings = encodings.and(read);
        }
        let for_forces = heard.iter().filter(|message| message.audience != audience::TRUTH);
        let (reports, radio) = radio::read(for_forces);
        Self { trial, script, digest, heard, aggregates, reports, encodings, radio }
    }

    pub fn aggregate(&self, name: &str) -> Result<&Aggregate, String> {
        self.aggregates.get(name).ok_or_else(|| format!("no aggregate {name:?} was registered"))
    }

    pub fn position(&self, name: &str, second: f64) -> Result<Vec2, String> {
        let position = self.aggregate(name)?.position(second);
        position.ok_or_else(|| format!("{name:?} had no Spatial by {second} s"))
    }

    pub fn statuses(&self) -> impl Iterator<Item = (f64, &TaskStatus)> {
        self.reports.iter().filter_map(|report| match &report.body {
            Body::TaskStatus(status) => Some((report.second, status)),
            _ => None,
        })
    }

    /// The first status that ends a task.
    pub fn ending(&self, name: &str, task: u32) -> Result<(f64, &TaskStatus), String> {
        let ends_it = |status: &TaskStatus| {
            status.aggregate == name && status.task == task && status.state() != State::Running
        };
        let ending = self.statuses().find(|(_, status)| ends_it(status));
        // One trial has a name that would fill the screen.
        ending.ok_or_else(|| format!("task {task} of \"{name:.40}\" never ended"))
    }

    /// When a task ended, which must be in this state.
    pub fn ended_as(&self, name: &str, task: u32, state: State) -> Result<f64, String> {
        let (second, status) = self.ending(name, task)?;
        let (came, reason) = (status.state(), &status.reason);
        require!(
            came == state,
            "task {task} of \"{name:.40}\" ended at {second} s as {came:?}, not {state:?} {reason:.200}"
        );
        Ok(second)
    }

    /// When a task completed, which must be at this point.
    pub fn arrival(&self, name: &str, task: u32, goal: Vec2) -> Result<f64, String> {
        let second = self.ended_as(name, task, State::Completed)?;
        let off = self.position(name, second)?.distance(goal);
        require!(
            off <= NEAR_M,
            "{name:?} completed task {task} at {second} s, {off:.0} m from its goal"
        );
        Ok(second)
    }

    /// Each contact, with its time and its observer.
    pub fn contacts(&self) -> impl Iterator<Item = (f64, &str, &Contact)> {
        let spot_reports = self.reports.iter().filter_map(|report| match &report.body {
            Body::SpotReport(spot) => Some((report.second, spot)),
            _ => None,
        });
        spot_reports.flat_map(|(second, spot)| {
            spot.contacts.iter().map(move |contact| (second, &*spot.aggregate, contact))
        })
    }

    pub fn contacts_of(&self, name: &str) -> impl Iterator<Item = (f64, &Contact)> {
        let own = self.contacts().filter(move |(_, observer, _)| *observer == name);
        own.map(|(second, _, contact)| (second, contact))
    }

    /// The time of each of an aggregate's `FiredUpon`.
    pub fn fired_upon(&self, name: &str) -> impl Iterator<Item = f64> {
        self.reports.iter().filter_map(move |report| match &report.body {
            Body::FiredUpon(fired) if fired.aggregate == name => Some(report.second),
            _ => None,
        })
    }

    /// The first sign of fire on an aggregate: its report, or a loss.
    pub fn first_fire_on(&self, name: &str) -> Result<Option<f64>, String> {
        Ok(self.aggregate(name)?.losses().chain(self.fired_upon(name)).reduce(f64::min))
    }
}
