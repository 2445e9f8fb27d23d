use std::time::Duration;

use super::Context;

/// What every entity has, before the attributes that are declared.
pub(crate) const BUILT_IN: [&str; 5] = ["id", "x", "y", "z", "speed"];

/// An `entity` statement, with the contexts that have been added to it.
#[derive(Clone, Debug)]
pub(crate) struct EntityKind {
    /// The kind of its states. Those of the inferences follow it.
    pub state: usize,
    /// How many attributes a program can set. The contexts come after them.
    pub declared: usize,
    pub contexts: Vec<Context>,
    /// One that is not updated for so long has disappeared.
    pub forget_after: Option<Duration>,
    /// A smaller change of velocity is not told of.
    pub noise: f64,
}

/// What is inferred of an entity. Such an event has its details, and then all that the entity's state has.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Inference {
    Appeared,
    Disappeared,
    VelocityChanged,
    Changed,
    Entered,
    Left,
    Crossed,
}

impl Inference {
    /// In their order, each with its name and its details.
    pub const ALL: [(&str, &[&str]); 7] = [
        ("appeared", &[]),
        ("disappeared", &[]),
        ("velocity_changed", &[]),
        ("changed", &["attribute", "from", "to"]),
        ("entered", &["place", "group", "owner"]),
        ("left", &["place", "group", "owner"]),
        ("crossed", &["place", "group", "owner", "to"]),
    ];
}

impl EntityKind {
    pub fn of(&self, inference: Inference) -> usize {
        self.state + 1 + inference as usize
    }

    /// Those of its states and its inferences.
    pub fn kinds(&self) -> std::ops::RangeInclusive<usize> {
        self.state..=self.state + Inference::ALL.len()
    }
}
