use std::any::Any;

use crate::{Actor, Domain};

/// What an agent does in one kind of situation. The same type can serve as a major or a minor context.
pub trait Context<D: Domain>: Any {
    /// What the context map and decisions call it.
    fn name(&self) -> &str;

    /// Is called before the first [`act`](Self::act), and again each time that the context resumes
    /// after an interruption.
    fn enter(&mut self, _agent: &mut Actor<D>) {}

    /// The action rules. They run at each tick until the context ends, unless a minor one has control.
    fn act(&mut self, agent: &mut Actor<D>) -> Status<D>;
}

/// How a context stands after it has acted. Each text gives the facts, for the [`Decision`](crate::Decision).
#[non_exhaustive]
pub enum Status<D: Domain> {
    /// It goes on.
    Running,
    /// It hands control to a minor context, and acts again once that has completed. If that fails, so
    /// does this. The major context's transition rules apply all the while.
    Minor(Box<dyn Context<D>>, String),
    /// It has reached its goal.
    Completed(String),
    /// It cannot. The mission fails, unless a transition rule steps in.
    Failed(String),
}

/// A sequence of major contexts.
pub struct Plan<D: Domain> {
    pub(crate) contexts: Vec<Box<dyn Context<D>>>,
    pub(crate) remark: String,
}

impl<D: Domain> Plan<D> {
    /// With no context, the mission completes at once.
    pub fn new(contexts: impl IntoIterator<Item = Box<dyn Context<D>>>) -> Self {
        Self { contexts: contexts.into_iter().collect(), remark: String::new() }
    }

    /// Adds to the facts of the decision what shaped the plan.
    pub fn remark(self, remark: impl Into<String>) -> Self {
        Self { remark: remark.into(), ..self }
    }
}
