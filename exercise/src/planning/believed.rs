//! The exercise as one side believes it to be: its own units, and an enemy wherever it knows of one or suspects it.
//!
//! It knows nothing of their orders, so each defends where it stands. Time counts from that of the situation.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use sandtable_battlespace::{Atlas, Landscape, Rules, Surroundings};
use sandtable_c2::{Affiliation, Side, restate};
use sandtable_c2_gateway::{EXERCISE_FILE, Settings, Status, TaskOutcome};
use sandtable_geo::LatLon;
use sandtable_gis::{Layer, covers};
use sandtable_input::{Diagnostic, Source};
use sandtable_planner::{Bout, Model, Router, Situation};
use sandtable_proto::bml::RulesOfEngagement;
use sandtable_proto::c2::{self, Echelon};
use serde_json::json;

use super::handbook::Book;
use crate::files::InputFile;
use crate::inputs::{DEFAULT_SETTINGS, Inputs};
use crate::terrain::{self, Store};
use crate::{Backend, Exercise, Launch, OwnCgf, Summary};

/// An enemy of which nothing is known is taken for a platoon of mechanised infantry.
const USUAL_ENEMY: &str = "UCIZ";
/// Nobody reads them.
const POSITION_REPORTS: Duration = Duration::from_hours(1);

pub(super) struct Believed {
    /// With the order that the terrain was cropped for, which is its last document.
    exercise: Exercise,
    /// The side that plans, with the ids that its situation has.
    side: Side,
    /// Whether the true exercise's goal is out of reach.
    pub is_too_late: bool,
}

impl Believed {
    /// Returns warnings too.
    pub fn new(
        truth: &Exercise,
        situation: &Situation,
        layers: Arc<[Layer]>,
    ) -> Result<(Self, Vec<Diagnostic>), Vec<Diagnostic>> {
        let mut side = Side {
            scenario: situation.scenario.clone(),
            ..truth.plan.sides[truth.criteria.side].clone()
        };
        side.scenario.start_unix_s =
            side.scenario.start_unix_s.map(|it| it + situation.time.as_secs() as i64);
        let is_on_the_map = |at: LatLon| match layers.is_empty() {
            true => truth.grid.as_ref().is_none_or(|grid| grid.covers(at)),
            false => covers(&layers, at),
        };
        let far = side
            .scenario
            .intelligence
            .extract_if(.., |it| !it.location.is_some_and(|at| is_on_the_map(at.into())));
        let warnings = Some(far.count()).filter(|&count| count > 0).map(|count| {
            Diagnostic::warning(format!(
                "enemies that are believed to be off the terrain are left out: {count}"
            ))
        });
        let enemy = enemy_of(&side);
        side.scenario.enemies = vec![enemy.scenario.force];
        let file = Source::new(EXERCISE_FILE, annex_of(&side).map_err(|error| vec![error])?);
        let annex = toml::from_str(file.text())
            .map_err(|error| vec![Diagnostic::error(error.to_string())])?;
        let scenario = Source::new("scenario.xml", restate::scenario(&[side.clone(), enemy]));
        let all_tasks = situation.tasks.iter().map(|it| it.task.clone());
        let until = truth
            .until()
            .saturating_sub(situation.time)
            .clamp(POSITION_REPORTS.min(truth.until()), DEFAULT_SETTINGS.until);
        let (success, is_too_late) = truth.criteria.carried_over(&truth.plan, situation);
        let inputs = Inputs {
            name: Some(format!("{}, as {} believes it", truth.name(), side.name)),
            settings: Settings { until, position_reports: POSITION_REPORTS, ..DEFAULT_SETTINGS },
            documents: vec![
                InputFile::of_text(&scenario),
                order_of(&Vec::from_iter(all_tasks), &side),
            ],
            file,
            annex,
            fragments: Vec::new(),
            terrain: layers.clone(),
            cgf_per_side: false,
            has_analyst: false,
            rules: None,
            success,
            plans: BTreeMap::new(),
            past: None,
            ..truth.inputs.clone()
        };
        let mut exercise = Exercise::prepare(inputs, &mut Store::default())?;
        exercise.grid = exercise.grid.or(truth.grid.clone());
        Ok((Self { exercise, side, is_too_late }, warnings.into_iter().collect()))
    }

    pub fn book(&self) -> Book<'_> {
        Book(&self.exercise.tables)
    }

    pub fn goal(&self) -> String {
        self.exercise.goal()
    }

    pub fn router(&self) -> Result<Router, Diagnostic> {
        let Exercise { plan, inputs, grid, tables, .. } = &self.exercise;
        let surroundings =
            Surroundings { centre: terrain::centre(plan), visibility_m: inputs.visibility_m };
        let landscape =
            Landscape::new(surroundings, grid.as_ref().map(|it| Atlas::new(it.terrain.clone())));
        let musters =
            sandtable_mas::muster([&self.side.scenario], tables).map_err(Diagnostic::error)?;
        Ok(Router::new(landscape, musters.into_iter().flat_map(|it| it.mobility).collect()))
    }

    /// It with other tasks, on the same terrain.
    pub fn with(
        &self,
        tasks: &[c2::Task],
        model: Model,
        seed: u64,
    ) -> Result<Exercise, Diagnostic> {
        let cgf = if model == Model::Fast { OwnCgf::Aggregate } else { OwnCgf::Entity };
        let mut inputs =
            Inputs { backend: Backend::Own(cgf), seed, ..self.exercise.inputs.clone() };
        inputs.documents.pop();
        inputs.documents.extend((!tasks.is_empty()).then(|| order_of(tasks, &self.side)));
        let exercise = Exercise::prepare(inputs, &mut Store::default())
            .map_err(|mut errors| errors.remove(0))?;
        Ok(Exercise { grid: self.exercise.grid.clone(), ..exercise })
    }

    pub fn play(
        &self,
        tasks: &[c2::Task],
        model: Model,
        seed: u64,
        launch: &Launch,
    ) -> Result<Bout, Diagnostic> {
        let exercise = self.with(tasks, model, seed)?;
        let Summary { verdict, outcome, sim_seconds, .. } = launch.play(&exercise, None)?.summary;
        let is_done = |task: &&TaskOutcome| match task.status {
            Status::Ongoing => exercise.tables.meaning(&task.verb).is_some_and(|it| it.is_standing),
            status => status == Status::Completed,
        };
        let share = |part: usize, all: usize| (all > 0).then(|| part as f64 / all as f64);
        let done =
            share(outcome.tasks.iter().filter(is_done).count(), outcome.tasks.len()).unwrap_or(0.0);
        let required = Vec::from_iter(verdict.objectives.iter().filter(|it| it.required));
        let last_taken_s =
            required.iter().map(|it| it.taken_s.unwrap_or(sim_seconds)).reduce(f64::max);
        let [own, enemy] =
            [0, 1].map(|side| outcome.sides.get(side).map_or([0; 2], |it| [it.lost, it.vehicles]));
        Ok(Bout {
            success: verdict.success,
            aims: share(required.iter().filter(|it| it.held).count(), required.len())
                .unwrap_or(done),
            tasks: done,
            own,
            enemy,
            hours: last_taken_s.unwrap_or(sim_seconds) / 3600.0,
        })
    }
}

fn order_of(tasks: &[c2::Task], side: &Side) -> InputFile {
    InputFile::of_text(&Source::new("order.xml", restate::order("ORDER", tasks, side)))
}

/// A unit for each entry of a side's intelligence.
fn enemy_of(side: &Side) -> Side {
    let unit = |(number, entry): (usize, &c2::Intelligence)| c2::Unit {
        id: format!("believed enemy {number}"),
        name: format!("{} enemy {number}", if entry.suspected { "Suspected" } else { "Known" }),
        function: USUAL_ENEMY.into(),
        echelon: Echelon::Platoon.into(),
        ground: true,
        location: entry.location,
        equipment: entry.equipment.clone(),
        ..c2::Unit::default()
    };
    let units = (1..).zip(&side.scenario.intelligence).map(unit).collect();
    Side {
        name: format!("{}'s enemy", side.name),
        affiliation: if side.affiliation == Affiliation::Hostile {
            Affiliation::Friendly
        } else {
            Affiliation::Hostile
        },
        scenario: c2::Scenario {
            force: 0,
            enemies: vec![side.scenario.force],
            units,
            ..c2::Scenario::default()
        },
        ..side.clone()
    }
}

/// What a scenario document cannot hold of a side, as an exercise file has it.
fn annex_of(side: &Side) -> Result<String, Diagnostic> {
    let enemies = |suspected: bool| {
        let entries =
            side.scenario.intelligence.iter().filter(|it| it.suspected == suspected).map(|entry| {
                let (LatLon { lat, lon }, mut vehicles) =
                    (entry.location.unwrap_or_default().into(), BTreeMap::<_, u32>::new());
                entry
                    .equipment
                    .iter()
                    .for_each(|it| *vehicles.entry(&it.type_name).or_default() += it.quantity);
                json!({ "known_to": side.name, "lat": lat, "lon": lon, "vehicles": vehicles })
            });
        Vec::from_iter(entries)
    };
    let mut overrides = Vec::new();
    for unit in side.scenario.units.iter().filter(|unit| unit.ground) {
        let rules = [Rules::Hold, Rules::WhenFiredUpon, Rules::AtWill]
            .into_iter()
            .find(|&it| RulesOfEngagement::from(it) == unit.rules());
        overrides
            .extend(unit.strength.map(|strength| json!({ "unit": unit.id, "strength": strength })));
        overrides.extend(rules.map(|rules| json!({ "unit": unit.id, "rules": rules })));
    }
    let annex = json!({ "known_enemy": enemies(false), "suspected_enemy": enemies(true), "override": overrides });
    toml::to_string(&annex)
        .map_err(|error| Diagnostic::error(format!("cannot write the exercise: {error}")))
}
