use std::sync::Arc;
use std::time::Duration;

use super::Query;
use crate::expression::{Expression, Scope, Template};
use crate::pattern::Filter;

/// A node comes after those that it is made of, and knows them by their places.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Node {
    True,
    /// An index into the rule's questions.
    Holds(usize),
    /// The same, where a node held in the state that the proposition refers to.
    Began(usize, usize),
    /// `#once`.
    FirstState,
    State(u64),
    Not(usize),
    And(usize, usize),
    Or(usize, usize),
    Next(usize),
    Until(usize, usize, Bound),
    Previous(usize),
    Since(usize, usize),
}

/// With an index into the rule's times.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Bound {
    None,
    Within(usize),
    By(usize),
}

/// Unset for `_`.
pub(crate) type Argument = Option<Expression>;

/// A proposition as a rule has it, which may depend on the rule's subject.
#[derive(Clone, Debug)]
pub(crate) struct Question {
    pub name: Arc<str>,
    pub arguments: Vec<Argument>,
}

/// An `expect` statement, or what an agent has started.
#[derive(Clone, Debug, Default)]
pub(crate) struct ExpectationRule {
    pub name: Arc<str>,
    /// It is started for each event that this takes, or else once.
    pub subject: Option<Filter>,
    pub nodes: Vec<Node>,
    pub questions: Vec<Question>,
    pub times: Vec<Expression>,
    pub condition: usize,
    /// Whether only the first state in which the condition holds counts.
    pub fires_once: bool,
    pub expectation: usize,
    pub unless: Option<usize>,
    pub report: Option<Template>,
}

impl ExpectationRule {
    pub(super) fn queries(&self, scope: &Scope) -> Vec<Query> {
        let fill = |argument: &Argument| argument.as_ref().map(|it| it.value(scope).into_owned());
        let query = |Question { name, arguments }: &Question| Query {
            name: name.clone(),
            arguments: arguments.iter().map(fill).collect(),
        };
        self.questions.iter().map(query).collect()
    }

    /// A time that is no number is no bound.
    pub(super) fn bounds(&self, scope: &Scope) -> Vec<Option<Duration>> {
        let time = |seconds: f64| Duration::try_from_secs_f64(seconds.max(0.0)).ok();
        self.times.iter().map(|it| it.value(scope).as_number().and_then(time)).collect()
    }

    /// Whether a state like the last can make no difference, once one such has made none and while no deadline comes.
    pub(super) fn can_rest(&self) -> bool {
        let has = |test: fn(&Node) -> bool| self.nodes.iter().any(test);
        let looks_back = has(|it| matches!(it, Node::Previous(_) | Node::Since(..)));
        !has(|it| matches!(it, Node::Began(..) | Node::State(_)))
            && (!looks_back || self.times.is_empty())
    }
}
