use std::sync::Arc;
use std::time::Duration;

use rustc_hash::FxHashMap;

use crate::logic::{Query, State};
use crate::world::{Population, World};
use crate::{Entity, Event, Proposition, Value, Verdict};

/// For the name of each attribute and context: the populations that have it, each with its index there.
pub(crate) type Attributes = FxHashMap<Arc<str>, Vec<(usize, usize)>>;

/// All that is known at one time.
#[derive(Clone, Copy)]
pub struct Snapshot<'a> {
    pub(crate) time: Duration,
    pub(crate) world: &'a World,
    pub(crate) attributes: &'a Attributes,
    /// For each kind, whether its events are propositions.
    pub(crate) is_notable: &'a [bool],
    pub(crate) events: &'a [Event],
    pub(crate) verdicts: &'a [Verdict],
}

impl<'a> Snapshot<'a> {
    /// Its logical time.
    pub fn time(&self) -> Duration {
        self.time
    }

    /// By kind, and then in the order of their appearance.
    pub fn entities(&self) -> impl Iterator<Item = &'a Entity> + use<'a> {
        self.world.populations.iter().flat_map(|population| &population.entities)
    }

    /// One of them.
    pub fn entity(&self, kind: &str, id: &str) -> Option<&'a Entity> {
        self.world.populations.iter().find(|it| *it.state.name == *kind)?.find(id)
    }

    /// Those of this time: the inferred, the told, and then the complex in the order of their rules.
    pub fn events(&self) -> &'a [Event] {
        self.events
    }

    /// What has become of expectations at this time.
    pub fn verdicts(&self) -> &'a [Verdict] {
        self.verdicts
    }

    /// What a monitor sees of it: the attributes, the contexts and the events, but no motion.
    pub fn propositions(&self) -> impl Iterator<Item = Proposition> + use<'a> {
        let of_entity = |entity: &'a Entity| {
            entity.attributes().filter(|(_, value)| value.is_true()).map(|(name, value)| {
                let value = Some(value.clone()).filter(|it| *it != Value::Flag(true));
                Proposition::new(name, [entity.id().into()].into_iter().chain(value))
            })
        };
        let of_event = |event: &Event| {
            Proposition::new(event.kind(), event.0.values.clone()).began(event.start())
        };
        self.entities().flat_map(of_entity).chain(self.notable().map(of_event))
    }

    /// The events that are propositions.
    pub(crate) fn notable(&self) -> impl Iterator<Item = &'a Event> + use<'a> {
        let is_notable = self.is_notable;
        self.events.iter().filter(|event| is_notable[event.0.kind.index])
    }

    pub(crate) fn indexed(self) -> Indexed<'a> {
        let mut by_name = FxHashMap::<_, Vec<_>>::default();
        self.notable().for_each(|event| by_name.entry(event.kind()).or_default().push(event));
        Indexed { snapshot: self, by_name }
    }
}

/// A snapshot as a monitor asks it.
pub(crate) struct Indexed<'a> {
    snapshot: Snapshot<'a>,
    /// The events that are propositions, by the name of their kind.
    by_name: FxHashMap<&'a str, Vec<&'a Event>>,
}

impl State for Indexed<'_> {
    fn has(&self, query: &Query, accepts: &dyn Fn(Option<Duration>) -> bool) -> bool {
        let Some(holders) = self.snapshot.attributes.get(&query.name) else {
            let mut events = self.by_name.get(&*query.name).into_iter().flatten();
            return events.any(|it| query.fits(&it.0.values) && accepts(Some(it.start())));
        };
        let has_it = |&(population, index): &(usize, usize)| {
            let population: &Population = &self.snapshot.world.populations[population];
            let fits = |entity: &Entity| match query.arguments.get(1) {
                Some(Some(wanted)) => entity.values[index] == *wanted,
                _ => entity.values[index].is_true(),
            };
            match query.arguments.first() {
                Some(Some(id)) => id.as_text().and_then(|id| population.find(id)).is_some_and(fits),
                _ => population.entities.iter().any(fits),
            }
        };
        holders.iter().any(has_it) && accepts(None)
    }
}
