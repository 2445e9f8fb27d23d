use std::sync::Arc;
use std::time::Duration;

use crate::event::Kind;
use crate::logic::ExpectationRule;
use crate::pattern::EventRule;
use crate::world::{EntityKind, Place};
use crate::{Error, Position, language};

pub(crate) const DEFAULT_LIMIT: usize = 10_000;
const DEFAULT_PERIOD: Duration = Duration::from_secs(1);

/// What there is in a domain, and what to look for. `docs/rules.md` has the language.
#[derive(Clone, Debug)]
pub struct Rules {
    pub(crate) period: Duration,
    pub(crate) limit: usize,
    pub(crate) kinds: Vec<Kind>,
    /// The kinds that a program can tell of.
    pub(crate) inputs: Vec<usize>,
    pub(crate) entities: Vec<EntityKind>,
    /// The names of the groups of places.
    pub(crate) groups: Vec<Arc<str>>,
    /// Each with its group, and with where it is declared.
    pub(crate) places: Vec<(usize, Place, Option<Box<Position>>)>,
    pub(crate) events: Vec<EventRule>,
    pub(crate) expectations: Vec<Arc<ExpectationRule>>,
    pub(crate) reports: Vec<Report>,
}

/// A rule whose findings are for people: an expectation, or an event with a `report`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// Its name.
    pub rule: Arc<str>,
    /// Otherwise it is an event's.
    pub is_expectation: bool,
    /// A few words for it, or for its violation: those of its `called`, or else of its name.
    pub title: String,
    /// The name of the text that it is in.
    pub file: String,
}

impl Rules {
    /// Reads a text of rules. Errors call it `file`.
    pub fn parse(file: &str, text: &str) -> Result<Self, Error> {
        let (kinds, inputs, entities, groups, places, events, expectations, reports) =
            Default::default();
        let (period, limit) = (DEFAULT_PERIOD, DEFAULT_LIMIT);
        Self {
            period,
            limit,
            kinds,
            inputs,
            entities,
            groups,
            places,
            events,
            expectations,
            reports,
        }
        .and(file, text)
    }

    /// Adds another text, which can build on these. An event or an expectation with the name of an earlier text's
    /// is reported in its place.
    pub fn and(mut self, file: &str, text: &str) -> Result<Self, Error> {
        language::parse(&mut self, file, text).map(|()| self)
    }

    /// In the order of their declaration.
    pub fn reports(&self) -> &[Report] {
        &self.reports
    }

    /// For rules whose places are in other coordinates than the entities. The function may refuse some, with a hint.
    pub fn project(
        mut self,
        to_plane: impl Fn([f64; 2]) -> Result<[f64; 2], String>,
    ) -> Result<Self, Error> {
        for (_, place, position) in &mut self.places {
            *place = place.projected(&to_plane).map_err(|hint| Error {
                position: position.clone(),
                ..Error::new(format!("{:?} has a point that is nowhere", place.name), hint)
            })?;
        }
        Ok(self)
    }

    /// The latest of that name.
    pub(crate) fn kind(&self, name: &str) -> Result<&Kind, Error> {
        self.find_kind(name).ok_or_else(|| {
            let known = self.kinds.iter().map(|kind| &*kind.name);
            Error::unknown(format!("there is no event, input or entity `{name}`"), name, known)
        })
    }

    /// The same where there may well be none, which spares the search for a near name.
    pub(crate) fn find_kind(&self, name: &str) -> Option<&Kind> {
        self.kinds.iter().rfind(|kind| *kind.name == *name)
    }

    /// Its index among the entities' kinds.
    pub(crate) fn entity(&self, name: &str) -> Result<usize, Error> {
        let names = self.entities.iter().map(|entity| &*self.kinds[entity.state].name);
        let unknown =
            || Error::unknown(format!("there is no entity `{name}`"), name, names.clone());
        names.clone().position(|it| it == name).ok_or_else(unknown)
    }

    pub(crate) fn group(&self, name: &str) -> Result<usize, Error> {
        let names = self.groups.iter().map(|group| &**group);
        let unknown =
            || Error::unknown(format!("there are no places `{name}`"), name, names.clone());
        names.clone().position(|it| it == name).ok_or_else(unknown)
    }
}
