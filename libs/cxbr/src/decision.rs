use std::time::Duration;

use crate::AgentId;

/// A change of context or of plan.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Decision {
    /// The time of the tick.
    pub time: Duration,
    /// Who took it.
    pub agent: AgentId,
    /// What brought it about.
    pub cause: Cause,
    /// The context that had control.
    pub from: String,
    /// The one that has now. It may be of the same name, in a new plan.
    pub to: String,
    /// Why, in the words of the rule, the context or whoever gave the mission.
    pub facts: String,
    /// The major contexts that the agent means to go through, from the active one on.
    pub plan: Vec<String>,
    /// Whether that plan has just been made.
    pub is_new_plan: bool,
}

/// What brings a [`Decision`] about.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cause {
    /// A new mission, from that agent or else from outside.
    Mission(Option<AgentId>),
    /// The transition rule of this name.
    Rule(String),
    /// The major context has completed.
    Completed,
    /// The major context has failed.
    Failed,
    /// A minor context has begun or completed.
    Minor,
}

impl Cause {
    /// The name of the rule, be it the map's or one that every agent has.
    pub fn rule(&self) -> &str {
        match self {
            Self::Mission(_) => "new mission",
            Self::Rule(name) => name,
            Self::Completed => "context completed",
            Self::Failed => "context failed",
            Self::Minor => "minor context",
        }
    }
}
