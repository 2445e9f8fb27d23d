//! How a unit stands, with its subordinates.

use std::time::Duration;

use sandtable_cxbr::Outcome;
use sandtable_geo::Vec2;
use sandtable_proto::LogicalTime;
use sandtable_terrain::Mobility;

use crate::battle::Unit;
use crate::context::serve_alike;

/// A unit counts as under fire for this long after its last report of it.
const UNDER_FIRE: Duration = Duration::from_secs(90);

/// It leaves out subordinates that are away on tasks of their own, unless there are no others.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Situation {
    pub position: Vec2,
    pub vehicles: usize,
    /// When it took up the task that it serves.
    pub vehicles_at_start: usize,
    /// When the exercise began.
    pub full_strength: usize,
    /// Those with a vehicle left.
    pub platoons: usize,
    pub force_value: u64,
    pub fired_upon: Option<LogicalTime>,
}

impl Situation {
    pub fn is_under_fire(&self, now: LogicalTime) -> bool {
        self.fired_upon.is_some_and(|then| now.since(then) < UNDER_FIRE)
    }

    /// Its losses in words, if they come to this share.
    pub fn losses(&self, share: f64) -> Option<String> {
        let (began, lost) =
            (self.vehicles_at_start, self.vehicles_at_start.saturating_sub(self.vehicles));
        (lost > 0 && lost as f64 >= began as f64 * share)
            .then(|| format!("{lost} of {began} vehicles"))
    }
}

pub(crate) fn assess(unit: Unit) -> Situation {
    let state = unit.state();
    if let Some(cgf) = &state.cgf {
        return Situation { vehicles_at_start: state.duty.at_start.vehicles, ..cgf.situation };
    }
    let is_alive = |part: &Unit| part.state().situation.vehicles > 0;
    let is_alone = !unit.subordinates().any(|part| !is_left_out(part) && is_alive(&part));
    let parts = unit.subordinates().filter(|&part| is_alone || !is_left_out(part));
    // Those that have dropped out still count for the losses, but are no longer where the unit is.
    let is_spent = parts.clone().filter(is_alive).all(|part| dropped_out(part).is_some());
    let (mut all, mut places) = (Situation::default(), Vec::new());
    for part in parts {
        let own = &part.state().situation;
        all.vehicles += own.vehicles;
        all.vehicles_at_start +=
            if serve_alike(unit, part) { own.vehicles_at_start } else { own.vehicles };
        all.full_strength += own.full_strength;
        all.fired_upon = all.fired_upon.max(own.fired_upon);
        if is_alive(&part) && (is_spent || dropped_out(part).is_none()) {
            places.push(own.position);
            all.platoons += own.platoons;
            all.force_value += own.force_value;
        }
    }
    Situation { position: Vec2::centre(places).unwrap_or(state.situation.position), ..all }
}

/// Whether a unit is away on a task of its own, or stays behind because its superior's is an assault.
pub(crate) fn is_left_out(unit: Unit) -> bool {
    let assaults = |above: Unit| above.state().duty.charge.is_assault;
    unit.state().has_task
        || (!unit.state().nature.may_assault && unit.superior().is_some_and(assaults))
}

/// Why a unit has no more part in its superior's task, if that is so.
pub(crate) fn dropped_out<'a>(unit: Unit<'a>) -> Option<&'a str> {
    let reason = match unit.outcome() {
        Some(Outcome::Failed(reason)) => Some(reason.as_str()),
        _ => unit.doom().filter(|_| !unit.has_new_mission()),
    };
    reason.filter(|_| {
        !unit.state().is_blocked && unit.superior().is_some_and(|above| serve_alike(unit, above))
    })
}

/// Sorted so that a group has got as far as the least of its members.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Progress {
    /// The ground keeps it from its goal. That holds the whole group up at once.
    Blocked(String),
    Underway,
    /// It has got where it is to stay.
    InPosition,
    Completed,
    Failed(String),
}

/// How far a unit has got with its mission.
pub(crate) fn progress(unit: Unit) -> Progress {
    match unit.outcome() {
        Some(Outcome::Failed(reason)) if unit.state().is_blocked => {
            Progress::Blocked(reason.clone())
        }
        Some(Outcome::Failed(reason)) => Progress::Failed(reason.clone()),
        Some(Outcome::Completed(_)) => Progress::Completed,
        None if unit.state().is_in_position && !unit.has_new_mission() => Progress::InPosition,
        None => Progress::Underway,
    }
}

/// The platoons of a unit that have vehicles left, less those away on tasks of their own.
pub(crate) fn platoons(unit: Unit) -> Vec<Unit> {
    match unit.state().cgf {
        Some(_) => Vec::from_iter(Some(unit).filter(|unit| unit.state().situation.vehicles > 0)),
        None => unit.subordinates().filter(|&part| !is_left_out(part)).flat_map(platoons).collect(),
    }
}

/// What all of a unit's vehicles can do.
pub(crate) struct Abilities {
    pub mobility: Mobility,
    pub sight_m: f64,
    /// That of its armed vehicles, or its sight if it has none.
    pub reach_m: f64,
}

pub(crate) fn abilities(unit: Unit) -> Option<Abilities> {
    let table = &unit.world().tables.equipment.vehicles;
    let agents = platoons(unit).into_iter().filter_map(|platoon| platoon.state().cgf.as_ref());
    let types = Vec::from_iter(agents.flat_map(|cgf| cgf.kinds()).map(|kind| &table[kind]));
    let sight_m = types.iter().map(|it| it.sight_m).reduce(f64::min)?;
    Some(Abilities {
        mobility: types.iter().map(|it| it.mobility()).reduce(Mobility::with)?,
        sight_m,
        reach_m: types
            .iter()
            .map(|it| it.reach_m())
            .filter(|&reach| reach > 0.0)
            .fold(sight_m, f64::min),
    })
}
