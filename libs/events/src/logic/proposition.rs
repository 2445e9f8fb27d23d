use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use crate::Value;

/// Something that holds in a state, such as `location(ann, midfield)`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Proposition {
    /// What comes before the brackets.
    pub name: Arc<str>,
    /// What is in them.
    pub arguments: Vec<Value>,
    /// The time of the earlier state that it refers to, such as when the pass was kicked that has now been taken.
    pub began: Option<Duration>,
}

impl Proposition {
    /// One that refers to no earlier state.
    pub fn new(name: &str, arguments: impl IntoIterator<Item = Value>) -> Self {
        Self { name: name.into(), arguments: arguments.into_iter().collect(), began: None }
    }

    /// Has it refer to the state at a time.
    pub fn began(self, time: Duration) -> Self {
        Self { began: Some(time), ..self }
    }
}

impl fmt::Display for Proposition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let arguments = Vec::from_iter(self.arguments.iter().map(Value::to_string));
        match arguments.is_empty() {
            true => self.name.fmt(f),
            false => write!(f, "{}({})", self.name, arguments.join(", ")),
        }
    }
}

/// What a formula asks of a state. An argument that is not given, or is left off the end, may be anything.
#[derive(Clone)]
pub(crate) struct Query {
    pub name: Arc<str>,
    pub arguments: Vec<Option<Value>>,
}

impl Query {
    pub fn fits(&self, values: &[Value]) -> bool {
        let fits =
            |(wanted, value): (&Option<Value>, _)| wanted.as_ref().is_none_or(|it| it == value);
        values.len() >= self.arguments.len() && self.arguments.iter().zip(values).all(fits)
    }
}

pub(crate) trait State {
    /// Whether a proposition that fits holds, and `accepts` the time of any earlier state that it refers to.
    fn has(&self, query: &Query, accepts: &dyn Fn(Option<Duration>) -> bool) -> bool;
}

impl State for &[Proposition] {
    fn has(&self, query: &Query, accepts: &dyn Fn(Option<Duration>) -> bool) -> bool {
        self.iter()
            .any(|it| it.name == query.name && query.fits(&it.arguments) && accepts(it.began))
    }
}
