//! All that has happened in a run, kept so that any moment of it is quick to look up.
//!
//! A [`Side`] holds only what that side knows. A side's picture is made of its own `Side` and nothing else,
//! and ground truth of all of them, so no view has anything to filter out.

mod command;
mod field;
mod scribe;
mod series;

use std::collections::{BTreeMap, BTreeSet};
use std::error::Error;
use std::sync::Arc;

use sandtable_equipment::Equipment;
use sandtable_fom::rpr::EntityType;
use sandtable_geo::Vec2;
use sandtable_gis::Backdrop;
use sandtable_input::Source;
use sandtable_input::toml_file::parse_duration;
use sandtable_proto::{LogicalTime, bml, c2};

pub(crate) use sandtable_c2::short_id;

pub(crate) use self::command::{seconds, usual_name};
pub(crate) use self::scribe::Scribe;
pub(crate) use self::series::{Fix, Series};
use crate::Preview;
use crate::access::Picture;
use crate::map::Theatre;

/// What the exercise file is called among a run's inputs.
const EXERCISE_FILE: &str = "exercise.toml";

#[derive(Default)]
pub(crate) struct History {
    /// Differs from that of the history before, so that a page knows to ask for everything anew.
    pub edition: u64,
    pub name: String,
    pub theatre: Arc<Theatre>,
    pub equipment: Option<Equipment>,
    pub visibility_m: Option<f64>,
    pub has_analyst: bool,
    /// The date of time zero, in seconds since 1970.
    pub start: Option<i64>,
    /// By force.
    pub sides: BTreeMap<u32, Side>,
    /// What the instructor has done, which is part of ground truth only.
    pub acts: Vec<Event>,
    /// The same of what the analyst's rules find, each with the force that it is about.
    pub findings: Vec<(u32, Event)>,
    /// The time of the last step.
    pub end: f64,
}

#[derive(Default)]
pub(crate) struct Side {
    pub name: String,
    pub enemies: Vec<u32>,
    /// A superior comes before its subordinates.
    pub units: Vec<Unit>,
    pub by_id: BTreeMap<String, usize>,
    pub platoons: Vec<Platoon>,
    pub by_aggregate: BTreeMap<String, usize>,
    /// By number.
    pub tasks: BTreeMap<u32, Task>,
    pub events: Vec<Event>,
    /// By the side's own number for each.
    pub tracks: BTreeMap<u32, Track>,
    pub beliefs: Vec<Belief>,
    pub shots: Series<Shot>,
    /// Counts the changes to its units, tasks and events.
    pub revision: u64,
}

#[derive(Default)]
pub(crate) struct Unit {
    pub id: String,
    pub name: String,
    pub superior: Option<usize>,
    pub function: String,
    pub echelon: i32,
    pub is_ground: bool,
    pub since: f64,
    /// Where it is if it has no platoon.
    pub place: Vec2,
    pub platoon: Option<usize>,
    pub decisions: Series<c2::Decision>,
}

#[derive(Default)]
pub(crate) struct Platoon {
    pub name: String,
    pub unit: Option<usize>,
    pub heading: f64,
    pub path: Series<Fix>,
    pub vehicles: Vec<Vehicle>,
    pub supplies: Series<bml::ForceAssessment>,
    /// The points that it is driving to, or none.
    pub routes: Series<Vec<Vec2>>,
    pub fired_upon: Series<()>,
}

#[derive(Default)]
pub(crate) struct Vehicle {
    pub name: String,
    pub entity_type: EntityType,
    /// Empty if the CGF shows only platoons.
    pub path: Series<Fix>,
    pub damaged: Option<f64>,
    /// When and where.
    pub lost: Option<(f64, Vec2)>,
}

impl Vehicle {
    pub fn is_left(&self, time: f64) -> bool {
        self.lost.is_none_or(|(then, _)| time < then)
    }
}

pub(crate) struct Task {
    pub order: c2::Task,
    pub issued: f64,
    pub reports: Vec<c2::TaskReport>,
}

#[derive(Default)]
pub(crate) struct Track {
    pub sightings: Series<Sighting>,
    /// The aggregates that have it in sight, as of the last step.
    watchers: BTreeSet<String>,
}

#[derive(Clone, Copy)]
pub(crate) struct Sighting {
    pub place: Vec2,
    pub entity_type: EntityType,
    pub is_in_sight: bool,
    pub is_destroyed: bool,
}

/// An enemy that the side has been told of.
pub(crate) struct Belief {
    pub since: f64,
    /// When the side saw or was told of an enemy near it, which then takes its place on the map.
    pub until: Option<f64>,
    pub place: Vec2,
    pub intelligence: c2::Intelligence,
}

/// A side knows where its own shots come from, and of the enemy's only where they land.
pub(crate) struct Shot {
    pub from: Option<Vec2>,
    pub to: Vec2,
    pub is_hit: bool,
}

pub(crate) struct Event {
    pub time: f64,
    /// `order`, `task`, `contact`, `loss`, `decision`, `instructor`, `finding` or `violation`.
    pub kind: &'static str,
    /// The id of the unit that it is about, if any.
    pub unit: String,
    pub text: String,
}

impl History {
    /// It keeps the ground of the one before, where that will do.
    pub fn of_preview(preview: Preview, before: &Self, backdrop: Option<&Backdrop>) -> Self {
        let theatre = match preview.terrain {
            Some(terrain) if before.theatre.has(&terrain) => before.theatre.clone(),
            Some(terrain) => Theatre::on(terrain).into(),
            None if before.edition > 0 => before.theatre.clone(),
            None => backdrop.map(|map| Theatre::flat(map.centre())).unwrap_or_default().into(),
        };
        let mut history =
            Self { edition: before.edition + 1, name: preview.name, theatre, ..Self::default() };
        for (scenario, order) in preview.sides {
            history.take_scenario(&scenario, 0.0);
            history.take_order(scenario.force, order, 0.0);
        }
        history
    }

    /// That of a run with these files, before its first step.
    pub fn of_inputs(
        inputs: BTreeMap<String, Vec<u8>>,
        before: &Self,
    ) -> Result<Self, Box<dyn Error + Send + Sync>> {
        let source = |name| inputs.get(name).map(|bytes| Source::decode(name, bytes)).transpose();
        let equipment = source(sandtable_equipment::FILE)?.ok_or("it is not of an exercise")?;
        let settings: toml::Table =
            source(EXERCISE_FILE)?.and_then(|file| file.text().parse().ok()).unwrap_or_default();
        let terrain = inputs
            .get(sandtable_terrain::FILE)
            .map(|it| sandtable_terrain::Terrain::from_bytes(it));
        Ok(Self {
            edition: before.edition + 1,
            name: title(&settings),
            theatre: terrain
                .transpose()?
                .map_or(before.theatre.clone(), |it| Theatre::on(it.into()).into()),
            equipment: Some(Equipment::parse(&equipment)?),
            visibility_m: settings.get("visibility_m").and_then(|metres| metres.as_float()),
            has_analyst: settings.get("analyst").and_then(|it| it.as_bool()) != Some(false),
            ..Self::default()
        })
    }

    /// The sides that a picture is made of.
    pub fn sides_in(&self, picture: Picture) -> impl Iterator<Item = (u32, &Side)> + Clone {
        let all = self.sides.iter().map(|(&force, side)| (force, side));
        all.filter(move |&(force, _)| picture == Picture::Truth || picture == Picture::Of(force))
    }

    /// A unit's force, side and index, if it is in a picture.
    pub fn find(&self, picture: Picture, id: &str) -> Option<(u32, &Side, usize)> {
        self.sides_in(picture).find_map(|(force, side)| Some((force, side, *side.by_id.get(id)?)))
    }

    /// Such as `T-72`, or `Tank` if no more is known.
    pub fn type_name(&self, entity_type: EntityType) -> &str {
        self.figures(entity_type)
            .map_or(sandtable_equipment::category_name(entity_type), |it| it.name())
    }

    pub fn figures(&self, entity_type: EntityType) -> Option<&sandtable_equipment::VehicleType> {
        let table = self.equipment.as_ref()?;
        Some(&table.vehicles[table.of_type(entity_type)?])
    }

    /// Such as `3 × BTR-80, 1 × Tank`.
    pub fn count(&self, types: impl IntoIterator<Item = EntityType>) -> String {
        let mut counts = BTreeMap::<_, usize>::new();
        types.into_iter().for_each(|it| *counts.entry(self.type_name(it)).or_default() += 1);
        Vec::from_iter(counts.iter().map(|(name, count)| format!("{count} × {name}"))).join(", ")
    }

    fn side(&mut self, force: u32) -> &mut Side {
        self.sides.entry(force).or_default()
    }
}

impl Side {
    /// The platoons that a unit is, or has below it.
    pub fn platoons_of(&self, unit: usize) -> Vec<&Platoon> {
        let is_part = |index: usize| {
            std::iter::successors(Some(index), |&it| self.units[it].superior).any(|it| it == unit)
        };
        self.platoons.iter().filter(|platoon| platoon.unit.is_some_and(is_part)).collect()
    }

    fn name_of<'a>(&'a self, id: &'a str) -> &'a str {
        self.by_id.get(id).map_or(id, |&index| &self.units[index].name)
    }

    /// Logs something that a unit does, in words that follow its name.
    fn log(&mut self, time: f64, kind: &'static str, unit: &str, words: &str) {
        let text = format!("{} {words}", self.name_of(unit)).trim_start().into();
        self.events.push(Event { time, kind, unit: unit.into(), text });
        self.revision += 1;
    }
}

/// The name in an exercise file. A branch is told from its run, which is often open beside it.
fn title(settings: &toml::Table) -> String {
    let name = settings.get("name").and_then(|name| name.as_str()).unwrap_or_default();
    let at = settings.get("branch").and_then(|it| parse_duration(it.get("at")?.as_str()?).ok());
    match at {
        Some(at) => format!("{name}, branched at {}", LogicalTime::ZERO + at),
        None => name.into(),
    }
}
