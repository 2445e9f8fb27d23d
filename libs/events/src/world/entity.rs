use std::sync::Arc;
use std::time::Duration;

use super::bearings::Bearings;
use super::{BUILT_IN, EntityKind, Inference};
use crate::event::Kind;
use crate::{Error, Value};

type Vector = [f64; 3];

/// Something that lasts, as it is in a snapshot.
pub struct Entity {
    pub(super) id: Arc<str>,
    kind: Arc<Kind>,
    /// The declared attributes, and then the contexts.
    pub(crate) values: Vec<Value>,
    fix: Fix,
    is_velocity_given: bool,
    heard: Duration,
    pub(super) position: Option<Vector>,
    /// Where it was in the snapshot before.
    pub(super) last_point: Option<[f64; 2]>,
    pub(super) velocity: Vector,
    /// What it had when that was last told of.
    known_velocity: Vector,
    has_turned: bool,
    /// Each attribute that has been set since the last snapshot, with what it had then.
    changes: Vec<(usize, Value)>,
    /// Of places.
    pub(super) news: Vec<(Inference, Vec<Value>)>,
    /// For each context.
    pub(super) bearings: Vec<Bearings>,
    pub(super) is_new: bool,
    pub(super) is_gone: bool,
}

/// What it is extrapolated from.
#[derive(Clone, Copy, Default)]
struct Fix {
    time: Duration,
    position: Option<Vector>,
    velocity: Vector,
    acceleration: Vector,
    /// The last position that was given, and the one before, each with its time.
    sightings: [Option<(Duration, Vector)>; 2],
}

fn length([x, y, z]: Vector) -> f64 {
    (x * x + y * y + z * z).sqrt()
}

fn plus(base: Vector, change: Vector, times: f64) -> Vector {
    std::array::from_fn(|axis| base[axis] + change[axis] * times)
}

impl Fix {
    fn at(&self, time: Duration) -> Self {
        let seconds = time.saturating_sub(self.time).as_secs_f64();
        let mean_velocity = plus(self.velocity, self.acceleration, seconds / 2.0);
        let position = self.position.map(|position| plus(position, mean_velocity, seconds));
        Self { time, position, velocity: plus(self.velocity, self.acceleration, seconds), ..*self }
    }
}

impl Entity {
    pub(super) fn new(id: Arc<str>, kind: &Arc<Kind>, contexts: usize) -> Self {
        Self {
            id,
            kind: kind.clone(),
            values: vec![Value::None; kind.attributes.len() - BUILT_IN.len()],
            fix: Fix::default(),
            is_velocity_given: false,
            heard: Duration::ZERO,
            position: None,
            last_point: None,
            velocity: Vector::default(),
            known_velocity: Vector::default(),
            has_turned: false,
            changes: Vec::new(),
            news: Vec::new(),
            bearings: vec![Bearings::default(); contexts],
            is_new: true,
            is_gone: false,
        }
    }

    /// It is unique among those of its kind.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// The name of its kind.
    pub fn kind(&self) -> &str {
        &self.kind.name
    }

    /// As extrapolated to the snapshot's time, if it has been given any.
    pub fn position(&self) -> Option<[f64; 3]> {
        self.position
    }

    /// In units of length a second.
    pub fn velocity(&self) -> [f64; 3] {
        self.velocity
    }

    /// A declared attribute or a context, if its kind has that.
    pub fn get(&self, attribute: &str) -> Option<&Value> {
        self.attributes().find(|&(name, _)| name == attribute).map(|(_, value)| value)
    }

    /// The declared attributes, and then the contexts.
    pub fn attributes(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.kind.names().skip(BUILT_IN.len()).zip(&self.values)
    }

    pub(super) fn point(&self) -> Option<[f64; 2]> {
        self.position.map(|[x, y, _]| [x, y])
    }

    pub(super) fn set(&mut self, index: usize, value: Value) {
        if self.values[index] != value {
            let before = std::mem::replace(&mut self.values[index], value);
            if !self.is_new && self.changes.iter().all(|&(changed, _)| changed != index) {
                self.changes.push((index, before));
            }
        }
    }

    pub(super) fn reckon(&mut self, now: Duration, kind: &EntityKind) {
        self.is_gone |=
            kind.forget_after.is_some_and(|time| now.saturating_sub(self.heard) >= time);
        if self.fix.position.is_some() {
            self.last_point = self.point();
            Fix { position: self.position, velocity: self.velocity, .. } = self.fix.at(now);
            self.has_turned = self.velocity != self.known_velocity
                && length(plus(self.velocity, self.known_velocity, -1.0)) > kind.noise;
        }
    }

    pub(super) fn has_news(&self) -> bool {
        self.is_new || self.has_turned || !self.changes.is_empty() || !self.news.is_empty()
    }

    pub(super) fn take_news(&mut self) -> Vec<(Inference, Vec<Value>)> {
        let mut news = Vec::new();
        if self.is_new || self.has_turned {
            let inference =
                if self.is_new { Inference::Appeared } else { Inference::VelocityChanged };
            news.push((inference, Vec::new()));
            (self.known_velocity, self.is_new, self.has_turned) = (self.velocity, false, false);
        }
        for (index, before) in self.changes.drain(..).filter(|(it, was)| self.values[*it] != *was) {
            let name = self.kind.attributes[BUILT_IN.len() + index].clone();
            news.push((Inference::Changed, vec![name.into(), before, self.values[index].clone()]));
        }
        news.append(&mut self.news);
        news
    }

    /// Those of its state.
    pub(super) fn values_after(&self, details: impl Into<Vec<Value>>) -> Vec<Value> {
        let (mut values, position) = (details.into(), self.position);
        values.reserve_exact(self.kind.attributes.len());
        values.push(self.id.clone().into());
        values.extend([0, 1, 2].map(|axis| position.map(|it| it[axis]).into()));
        values.push(position.map(|_| length(self.velocity)).into());
        values.extend_from_slice(&self.values);
        values
    }
}

/// Tells some of what an entity now has. All else stays, and its motion is extrapolated.
pub struct Update<'a> {
    entity: &'a mut Entity,
    kind: &'a EntityKind,
}

impl<'a> Update<'a> {
    pub(super) fn new(entity: &'a mut Entity, kind: &'a EntityKind, now: Duration) -> Self {
        (entity.heard, entity.is_gone) = (now, false);
        Self { entity, kind }
    }

    fn fix(&mut self) -> &mut Fix {
        self.entity.fix = self.entity.fix.at(self.entity.heard);
        &mut self.entity.fix
    }

    /// `z` is up. If the entity has never been given a velocity, that is inferred from its last two positions.
    pub fn position(&mut self, position: [f64; 3]) -> &mut Self {
        let (is_velocity_given, fix) = (self.entity.is_velocity_given, self.fix());
        let earlier = fix.sightings.into_iter().flatten().find(|&(then, _)| then < fix.time);
        if let Some((then, was)) = earlier.filter(|_| !is_velocity_given) {
            let seconds = (fix.time - then).as_secs_f64();
            fix.velocity = plus(position, was, -1.0).map(|way| way / seconds);
        }
        (fix.position, fix.sightings) = (Some(position), [Some((fix.time, position)), earlier]);
        self
    }

    /// In units of length a second.
    pub fn velocity(&mut self, velocity: [f64; 3]) -> &mut Self {
        (self.fix().velocity, self.entity.is_velocity_given) = (velocity, true);
        self
    }

    /// The same for each second.
    pub fn acceleration(&mut self, acceleration: [f64; 3]) -> &mut Self {
        self.fix().acceleration = acceleration;
        self
    }

    /// One of the attributes that its `entity` statement declares.
    pub fn set(&mut self, attribute: &str, value: impl Into<Value>) -> Result<&mut Self, Error> {
        let names = || self.entity.kind.names().skip(BUILT_IN.len()).take(self.kind.declared);
        let index = names().position(|name| name == attribute).ok_or_else(|| {
            let message = format!("{} has no attribute `{attribute}`", self.entity.kind.name);
            Error::unknown(message, attribute, names())
        })?;
        self.entity.set(index, value.into());
        Ok(self)
    }
}
