//! Complex events. A [`Pattern`] is what a rule says, a `run` is one search for it, and a [`Matcher`] keeps a run
//! for each value of the rule's keys.

mod matcher;
mod run;

use std::sync::Arc;
use std::time::Duration;

pub(crate) use self::matcher::Matcher;
use crate::expression::{Expression, Scope, Template};
use crate::{Event, Value};

#[derive(Debug)]
pub(crate) enum Pattern {
    Item(Filter),
    Wait(Duration),
    Then(Arc<Self>, Arc<Self>),
    Both([Arc<Self>; 2]),
    Either([Arc<Self>; 2]),
    /// The second is the one that must not come.
    Unless([Arc<Self>; 2]),
    /// The first is an `Every`, of which there must be at least so many matches.
    Until([Arc<Self>; 2], u32),
    Every(Arc<Self>),
    Within(Arc<Self>, Duration),
    Where(Arc<Self>, Vec<Expression>),
}

#[derive(Clone, Debug)]
pub(crate) struct Filter {
    pub kind: usize,
    pub slot: usize,
    /// The attribute that holds each of the rule's keys.
    pub keys: Vec<usize>,
    pub conditions: Vec<Expression>,
}

impl Filter {
    pub fn takes(&self, item: &Event, scope: &Scope) -> bool {
        let (scope, values) = (Scope { item: Some(item), ..*scope }, &item.0.values);
        let has_key = |(&attribute, key): (&usize, &Value)| values[attribute] == *key;
        item.0.kind.index == self.kind
            && self.conditions.iter().all(|condition| condition.holds(&scope))
            && self.keys.iter().zip(scope.keys).all(has_key)
    }
}

/// An `event` statement.
#[derive(Clone, Debug)]
pub(crate) struct EventRule {
    /// That of the events that it makes, whose attributes are its keys and then `giving`.
    pub kind: usize,
    pub key_count: usize,
    pub pattern: Arc<Pattern>,
    /// Each kind that it looks at, once for each way that a filter finds the keys in it.
    pub sources: Vec<(usize, Vec<usize>)>,
    /// For each filter, its kind and those of its conditions that need no search. An item that passes none of these
    /// is spared the look for its search.
    pub gates: Vec<(usize, Vec<Expression>)>,
    pub giving: Vec<Expression>,
    pub report: Option<Template>,
}
