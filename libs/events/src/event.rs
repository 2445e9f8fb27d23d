use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use crate::Value;

/// A type of data item.
#[derive(Clone, Debug)]
pub(crate) struct Kind {
    /// Its place among those of the rules.
    pub index: usize,
    pub name: Arc<str>,
    pub attributes: Vec<Arc<str>>,
}

impl Kind {
    pub fn find(&self, attribute: &str) -> Option<usize> {
        self.attributes.iter().position(|name| **name == *attribute)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.attributes.iter().map(|name| &**name)
    }
}

/// Something that has happened. It is cheap to clone.
#[derive(Clone)]
pub struct Event(pub(crate) Arc<Occurrence>);

pub(crate) struct Occurrence {
    pub kind: Arc<Kind>,
    pub values: Vec<Value>,
    pub start: Duration,
    pub end: Duration,
    pub constituents: Vec<Event>,
    pub report: Option<String>,
}

impl Event {
    pub(crate) fn primitive(kind: &Arc<Kind>, values: Vec<Value>, time: Duration) -> Self {
        let (kind, constituents) = (kind.clone(), Vec::new());
        Self(Occurrence { kind, values, start: time, end: time, constituents, report: None }.into())
    }

    /// The name of its type.
    pub fn kind(&self) -> &str {
        &self.0.kind.name
    }

    /// The value of an attribute, if its type has that.
    pub fn get(&self, attribute: &str) -> Option<&Value> {
        self.0.kind.find(attribute).map(|index| &self.0.values[index])
    }

    /// All of them, in the order of their declaration.
    pub fn attributes(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.0.kind.names().zip(&self.0.values)
    }

    /// When its first constituent began. For a primitive event it is the end.
    pub fn start(&self) -> Duration {
        self.0.start
    }

    /// When it was complete.
    pub fn end(&self) -> Duration {
        self.0.end
    }

    /// What it is made of, in the order of its pattern.
    pub fn constituents(&self) -> &[Event] {
        &self.0.constituents
    }

    /// What its rule's `report` says of it.
    pub fn report(&self) -> Option<&str> {
        self.0.report.as_deref()
    }
}

impl fmt::Debug for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}..{:?} {} ", self.start(), self.end(), self.kind())?;
        f.debug_map().entries(self.attributes()).finish()
    }
}
