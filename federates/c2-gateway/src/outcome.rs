use std::collections::BTreeMap;

use sandtable_proto::bml::ForceAssessment;
use serde::{Deserialize, Serialize};

/// The reason that the gateway stops a run with when it has played itself out.
pub const SETTLED: &str = "no task can progress";

/// How an exercise stands at its end.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Outcome {
    /// What was assumed or ignored.
    pub warnings: Vec<String>,
    /// One for each ordered task and taskee.
    pub tasks: Vec<TaskOutcome>,
    /// The sides that have units on the map.
    pub sides: Vec<SideOutcome>,
    /// Every unit on the map, at each echelon. A superior comes before its subordinates.
    pub units: Vec<UnitOutcome>,
}

/// How one unit's task stands.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TaskOutcome {
    /// Its id in the order.
    pub id: String,
    /// The id of the taskee.
    pub unit: String,
    /// As ordered.
    pub verb: String,
    /// How it stands.
    pub status: Status,
    /// When it started, in seconds.
    pub start_s: Option<f64>,
    /// When it completed or failed, in seconds.
    pub end_s: Option<f64>,
    /// Why it stands so. Always set if it failed, was refused or did not start.
    pub reason: Option<String>,
    /// When the order has it end, in seconds, once it has started.
    #[serde(default)]
    pub due_s: Option<f64>,
    /// Whether it went on past that.
    #[serde(default)]
    pub late: bool,
    /// Whether a fragmentary order called it off or replaced it.
    #[serde(default)]
    pub cancelled: bool,
}

/// How a task stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// It is done.
    Completed,
    /// It is a standing task, or was cut off by the end.
    Ongoing,
    /// It started, and could not be done.
    Failed,
    /// It was not understood, or cannot be simulated.
    Refused,
    /// Its turn never came.
    NotStarted,
}

impl Outcome {
    /// That of the unit with an id, or else the id.
    pub fn unit_name<'a>(&'a self, id: &'a str) -> &'a str {
        self.units.iter().find(|unit| unit.id == id).map_or(id, |unit| &unit.name)
    }
}

impl TaskOutcome {
    /// Its status and any reason, for people.
    pub fn standing(&self) -> String {
        let word = self.status.word();
        self.reason.as_ref().map_or(word.into(), |reason| format!("{word} ({reason})"))
    }
}

impl Status {
    /// For people.
    pub fn word(self) -> &'static str {
        match self {
            Self::Completed => "completed",
            Self::Ongoing => "ongoing",
            Self::Failed => "failed",
            Self::Refused => "refused",
            Self::NotStarted => "not started",
        }
    }
}

/// A side's losses.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SideOutcome {
    /// Its name in the scenario.
    pub name: String,
    /// How many it had at the start.
    pub vehicles: u32,
    /// How many of them were destroyed.
    pub lost: u32,
    /// What it has used.
    #[serde(flatten)]
    pub wear: Wear,
}

/// The damage and the use of supplies of a unit or a side.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Wear {
    /// Its vehicles that are not destroyed, but cannot move or cannot fire.
    pub damaged: u32,
    /// To the litre.
    pub fuel_used_l: u64,
    /// By weapon, for those that fired.
    pub rounds_used: BTreeMap<String, u64>,
}

impl Wear {
    pub(crate) fn add(&mut self, other: &Self) {
        self.damaged += other.damaged;
        self.fuel_used_l += other.fuel_used_l;
        for (weapon, rounds) in &other.rounds_used {
            *self.rounds_used.entry(weapon.clone()).or_default() += rounds;
        }
    }
}

impl From<ForceAssessment> for Wear {
    fn from(assessment: ForceAssessment) -> Self {
        let fired =
            assessment.ammunition.into_iter().filter(|ammunition| ammunition.rounds_used > 0);
        Self {
            damaged: assessment.damaged,
            fuel_used_l: assessment.fuel_used_litres.round() as u64,
            rounds_used: fired
                .map(|ammunition| (ammunition.weapon, ammunition.rounds_used))
                .collect(),
        }
    }
}

/// Where a unit is, and what it has lost, with all its subordinates.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct UnitOutcome {
    /// Its id in the scenario, or one made from its superior's if it was added.
    pub id: String,
    /// Its name.
    pub name: String,
    /// The name of its side.
    pub side: String,
    /// The id of its superior.
    pub superior: Option<String>,
    /// Degrees north.
    pub lat: f64,
    /// Degrees east.
    pub lon: f64,
    /// How many it had at the start.
    pub vehicles: u32,
    /// How many of them were destroyed.
    pub lost: u32,
    /// What it has used.
    #[serde(flatten)]
    pub wear: Wear,
}
