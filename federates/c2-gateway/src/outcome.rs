use serde::{Deserialize, Serialize};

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

/// A side's losses.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SideOutcome {
    /// Its name in the scenario.
    pub name: String,
    /// How many it had at the start.
    pub vehicles: u32,
    /// How many of them were destroyed.
    pub lost: u32,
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
}
