//! Merges partial updates into coherent states, and infers what has happened from one to the next.

mod bearings;
mod context;
mod entity;
mod grid;
mod kind;
mod place;

use std::sync::Arc;
use std::time::Duration;

use rustc_hash::FxHashMap;

pub(crate) use self::context::{Context, Relation};
pub use self::entity::{Entity, Update};
pub(crate) use self::kind::{BUILT_IN, EntityKind, Inference};
pub use self::place::Place;
pub(crate) use self::place::Shape;
use crate::event::Kind;
use crate::{Event, Value};

pub(crate) struct World {
    /// One for each kind of entity.
    pub populations: Vec<Population>,
    pub groups: Vec<Group>,
}

pub(crate) struct Population {
    pub kind: EntityKind,
    /// That of its states.
    pub state: Arc<Kind>,
    /// In the order of their appearance.
    pub entities: Vec<Entity>,
    /// For each, whether nothing can happen to it until it is told of. Snapshots pass over those.
    is_quiet: Vec<bool>,
    by_id: FxHashMap<Arc<str>, usize>,
}

pub(crate) struct Group {
    pub name: Arc<str>,
    pub places: Vec<Place>,
}

impl Population {
    pub fn new(kind: EntityKind, state: Arc<Kind>) -> Self {
        Self {
            kind,
            state,
            entities: Vec::new(),
            is_quiet: Vec::new(),
            by_id: FxHashMap::default(),
        }
    }

    pub fn find(&self, id: &str) -> Option<&Entity> {
        self.by_id.get(id).map(|&index| &self.entities[index])
    }

    pub fn update(&mut self, id: &str, now: Duration) -> Update<'_> {
        let index = self.by_id.get(id).copied().unwrap_or_else(|| {
            let entity = Entity::new(id.into(), &self.state, self.kind.contexts.len());
            self.by_id.insert(entity.id.clone(), self.entities.len());
            self.entities.push(entity);
            self.is_quiet.push(false);
            self.entities.len() - 1
        });
        self.is_quiet[index] = false;
        Update::new(&mut self.entities[index], &self.kind, now)
    }

    pub fn remove(&mut self, id: &str) {
        if let Some(&index) = self.by_id.get(id) {
            (self.entities[index].is_gone, self.is_quiet[index]) = (true, false);
        }
    }

    /// Brings each to a time, and returns those that have gone by then.
    fn advance(&mut self, now: Duration) -> Vec<Entity> {
        let mut has_any_gone = false;
        for (entity, _) in self.entities.iter_mut().zip(&self.is_quiet).filter(|it| !it.1) {
            entity.reckon(now, &self.kind);
            has_any_gone |= entity.is_gone;
        }
        if !has_any_gone {
            return Vec::new();
        }
        let gone = Vec::from_iter(self.entities.extract_if(.., |entity| entity.is_gone));
        self.is_quiet = vec![false; self.entities.len()];
        let gaps = Vec::from_iter(gone.iter().filter_map(|entity| self.by_id.remove(&entity.id)));
        self.by_id.values_mut().for_each(|it| *it -= gaps.partition_point(|gap| gap < it));
        gone
    }
}

impl World {
    /// Brings all entities to a time. Adds the states of those whose kind is `wanted`, and then what is inferred.
    /// Returns where that begins.
    pub fn snapshot(
        &mut self,
        now: Duration,
        (kinds, wanted): (&[Arc<Kind>], &[bool]),
        items: &mut Vec<Event>,
    ) -> usize {
        let gone = Vec::from_iter(self.populations.iter_mut().map(|it| it.advance(now)));
        (0..self.populations.len()).for_each(|population| self.find_contexts(population));
        for Population { state, entities, .. } in &self.populations {
            let wanted = entities.iter().take_while(|_| wanted[state.index]);
            items
                .extend(wanted.map(|entity| Event::primitive(state, entity.values_after([]), now)));
        }
        let first_event = items.len();
        for (Population { kind, entities, is_quiet, .. }, gone) in
            self.populations.iter_mut().zip(gone)
        {
            let mut infer = |entity: &Entity, inference: Inference, details: Vec<Value>| {
                let values = entity.values_after(details);
                items.push(Event::primitive(&kinds[kind.of(inference)], values, now));
            };
            for (entity, is_quiet) in entities.iter_mut().zip(is_quiet).filter(|it| !*it.1) {
                *is_quiet = entity.position.is_none() && kind.forget_after.is_none();
                if entity.has_news() {
                    for (inference, details) in entity.take_news() {
                        infer(entity, inference, details);
                    }
                }
            }
            let known = gone.iter().filter(|entity| !entity.is_new);
            known.for_each(|entity| infer(entity, Inference::Disappeared, Vec::new()));
        }
        first_event
    }
}
