//! Works out where each entity is, what it is heading for, and what it is near or holds.

use std::sync::Arc;

use super::grid::Grid;
use super::place::{Point, distance};
use super::{Entity, Group, Inference, Place, Population, World};
use crate::Value;

/// A `context` statement. Groups and kinds of entity are known by their indices.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Context {
    Inside(usize),
    Crossing(usize),
    /// With the cosine of the widest angle.
    HeadingFor(usize, f64),
    NearestPlace(usize, f64),
    Nearest(usize, f64, Option<Relation>),
    Holding(usize, f64),
}

/// The other must have the same value of an attribute, or another.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Relation {
    pub is_same: bool,
    /// Its index in the entity's own values, and in the other's.
    pub attribute: [usize; 2],
}

impl Group {
    fn details(&self, place: usize) -> Vec<Value> {
        let Place { name, owner, .. } = &self.places[place];
        vec![name.clone().into(), self.name.clone().into(), owner.clone()]
    }

    /// The name of the place with the least score, or of the first of several.
    fn best(&self, score: impl Fn(&Place) -> Option<f64>) -> Value {
        let scored = self.places.iter().filter_map(|place| Some((score(place)?, place)));
        scored.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, place)| place.name.clone()).into()
    }

    /// The smallest area that it is in, unless nothing can have changed.
    fn locate(&self, entity: &mut Entity, context: usize, point: Point) -> Option<Value> {
        let bearings = &mut entity.bearings[context];
        bearings.is_in_doubt(point, &self.places).then_some(())?;
        let inside =
            bearings.neighbours().filter(|&place| self.places[place].contains(point)).collect();
        let before = std::mem::replace(&mut bearings.inside, inside);
        for (inference, these, those) in [
            (Inference::Left, &before, &bearings.inside),
            (Inference::Entered, &bearings.inside, &before),
        ] {
            let places = these.iter().filter(|place| !those.contains(place));
            entity.news.extend(places.map(|&place| (inference, self.details(place))));
        }
        let inside = bearings.inside.iter().map(|&place| &self.places[place]);
        Some(inside.min_by(|a, b| a.size().total_cmp(&b.size())).map(|it| it.name.clone()).into())
    }

    /// The line that it has just crossed, if any.
    fn watch_lines(&self, entity: &mut Entity, context: usize, point: Point) -> Option<Value> {
        let bearings = &mut entity.bearings[context];
        let last = entity.last_point.filter(|&last| last != point);
        let last = last.filter(|_| bearings.is_in_doubt(point, &self.places))?;
        let mut crossed = None;
        for (index, place) in self.places.iter().enumerate() {
            let Some(side) = place.crossing([last, point]) else { continue };
            entity
                .news
                .push((Inference::Crossed, [self.details(index), vec![side.into()]].concat()));
            crossed = Some(place.name.clone().into());
        }
        crossed
    }

    fn aim(&self, point: Point, [x, y, _]: [f64; 3], least_cosine: f64) -> Value {
        self.best(|place| {
            let centre = place.centre();
            let along = (centre[0] - point[0]) * x + (centre[1] - point[1]) * y;
            let cosine = along / (distance(point, centre) * distance([0.0; 2], [x, y]));
            (cosine >= least_cosine).then_some(-cosine)
        })
    }

    fn nearest(&self, point: Point, range: f64) -> Value {
        let way = |place: &Place| if place.contains(point) { 0.0 } else { place.clearance(point) };
        self.best(|place| Some(way(place)).filter(|&way| way <= range))
    }
}

impl World {
    pub(super) fn find_contexts(&mut self, own: usize) {
        for index in 0..self.populations[own].kind.contexts.len() {
            let (population, groups) = (&mut self.populations[own], &self.groups);
            match population.kind.contexts[index] {
                Context::Inside(group) | Context::Crossing(group)
                    if groups[group].places.is_empty() => {}
                Context::Inside(group) => {
                    population.survey(index, |it, point| groups[group].locate(it, index, point))
                }
                Context::Crossing(group) => population
                    .survey(index, |it, point| groups[group].watch_lines(it, index, point)),
                Context::HeadingFor(group, cosine) => population
                    .survey(index, |it, point| Some(groups[group].aim(point, it.velocity, cosine))),
                Context::NearestPlace(group, range) => {
                    population.survey(index, |_, point| Some(groups[group].nearest(point, range)))
                }
                Context::Nearest(other, range, relation) => {
                    self.pair([own, other], index, self.nearest([own, other], range, relation))
                }
                Context::Holding(other, range) => {
                    self.pair([own, other], index, self.held([own, other], range))
                }
            }
        }
    }

    /// Sets a context of each entity of a population to the id of its partner in another. Few have changed.
    fn pair(&mut self, [own, other]: [usize; 2], context: usize, partners: Vec<Option<usize>>) {
        let index = self.populations[own].kind.declared + context;
        for (number, partner) in partners.into_iter().enumerate() {
            let entity = &self.populations[own].entities[number];
            let id = partner.map(|it| &self.populations[other].entities[it].id);
            let is_known = match (&entity.values[index], id) {
                (Value::Text(known), Some(id)) => Arc::ptr_eq(known, id),
                (known, id) => matches!((known, id), (Value::None, None)),
            };
            if !is_known && entity.position.is_some() {
                let value = id.cloned().into();
                self.populations[own].entities[number].set(index, value);
            }
        }
    }

    /// For each entity of a population, the nearest of another.
    fn nearest(
        &self,
        kinds: [usize; 2],
        range: f64,
        relation: Option<Relation>,
    ) -> Vec<Option<usize>> {
        let [own, others] = kinds.map(|kind| &self.populations[kind].entities);
        let teams = teams(others, relation.map(|it| it.attribute[1]));
        let grids = Vec::from_iter(
            teams.into_iter().map(|(value, team)| (value, Grid::new(others, team, range))),
        );
        let nearest = |entity: &Entity| {
            let point = entity.point()?;
            let is_related = |theirs: &Value| {
                relation.is_none_or(|it| (entity.values[it.attribute[0]] == *theirs) == it.is_same)
            };
            let search = |(value, grid): &(Option<&Value>, Grid)| {
                let counts = |other: &Entity| {
                    value.is_some()
                        || relation.is_none_or(|it| is_related(&other.values[it.attribute[1]]))
                };
                grid.nearest(point, |it| !std::ptr::eq(entity, &others[it]) && counts(&others[it]))
            };
            let found = grids.iter().filter(|it| it.0.is_none_or(is_related)).filter_map(search);
            found.reduce(|a, b| if b < a { b } else { a }).map(|(_, index)| index)
        };
        own.iter().map(nearest).collect()
    }

    /// For each entity of a population, the nearest of those of another that it is itself the nearest to.
    fn held(&self, kinds: [usize; 2], range: f64) -> Vec<Option<usize>> {
        let [holders, things] = kinds.map(|kind| &self.populations[kind].entities);
        let grid = Grid::new(holders, 0..holders.len(), range);
        let mut held = vec![(f64::INFINITY, None); holders.len()];
        for (index, thing) in things.iter().enumerate() {
            let is_other = |holder: usize| !std::ptr::eq(thing, &holders[holder]);
            let holder = thing.point().and_then(|point| grid.nearest(point, is_other));
            if let Some((way, holder)) = holder.filter(|&(way, holder)| way < held[holder].0) {
                held[holder] = (way, Some(index));
            }
        }
        held.into_iter().map(|(_, thing)| thing).collect()
    }
}

impl Population {
    /// Sets a context of each entity that has a place, unless `find` says that it is unchanged.
    fn survey(&mut self, context: usize, find: impl Fn(&mut Entity, Point) -> Option<Value>) {
        for entity in &mut self.entities {
            if let Some(value) = entity.point().and_then(|point| find(entity, point)) {
                entity.set(self.kind.declared + context, value);
            }
        }
    }
}

/// The indices of some entities by the value of an attribute, so that a search for a foe need not pass each friend. With
/// no attribute, or many values, all are in one team that has none.
fn teams(entities: &[Entity], attribute: Option<usize>) -> Vec<(Option<&Value>, Vec<usize>)> {
    const MAX_TEAMS: usize = 8;
    let mut teams = Vec::<(_, Vec<_>)>::new();
    for (index, entity) in entities.iter().enumerate() {
        let value = attribute.map(|attribute| &entity.values[attribute]);
        match teams.iter().position(|(own, _)| *own == value) {
            Some(team) => teams[team].1.push(index),
            None if teams.len() < MAX_TEAMS => {
                teams.push_mut((value, Vec::with_capacity(entities.len() - index))).1.push(index)
            }
            None => return vec![(None, (0..entities.len()).collect())],
        }
    }
    teams
}
