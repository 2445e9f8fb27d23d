use std::collections::BTreeMap;

use sandtable_geo::Vec2;

use super::{Belief, Plot, TrackId};
use crate::tables::{Doctrine, Tables};
use crate::words::roughly;

/// What is believed to be in one place, wrecks included.
pub(crate) struct Group<'a>(pub(super) Vec<&'a Plot>);

impl<'a> Group<'a> {
    pub fn alive(&self) -> impl Iterator<Item = &'a Plot> {
        self.0.iter().copied().filter(|plot| plot.is_alive())
    }

    pub fn ids(&self) -> impl Iterator<Item = TrackId> {
        self.0.iter().map(|plot| plot.id)
    }

    pub fn force_value(&self) -> u64 {
        self.alive().filter(|plot| plot.counts()).map(|plot| plot.guess.force_value).sum()
    }

    /// Whether it is too large to engage for a unit of this force value. Unarmed vehicles never are.
    pub fn outmatches(&self, own: u64) -> bool {
        self.force_value() >= own.max(1)
    }

    /// The fresh track that is nearest to a place.
    pub fn nearest_fresh(&self, to: Vec2) -> Option<Vec2> {
        let fresh = self.alive().filter(|plot| plot.is_fresh()).map(|plot| plot.position);
        fresh.min_by(|a, b| a.distance(to).total_cmp(&b.distance(to)))
    }

    /// Its losses in words, if they are such that it counts as defeated.
    pub fn defeat(&self, doctrine: &Doctrine) -> Option<String> {
        let lost = self.0.iter().filter(|plot| !plot.is_alive()).count();
        let all = lost + self.alive().filter(|plot| plot.counts()).count();
        (lost > 0 && lost as f64 >= all as f64 * doctrine.combat.defeat_loss)
            .then(|| format!("the enemy is defeated, with {lost} of {all} vehicles destroyed"))
    }

    /// Whether there is anything left of it to reckon with.
    pub fn is_in_being(&self, doctrine: &Doctrine) -> bool {
        self.alive().next().is_some() && self.defeat(doctrine).is_none()
    }

    /// Such as `2 BTR-80 (60) at 640 m`.
    pub fn describe(&self, from: Vec2, tables: &Tables) -> String {
        let is_doubtful = self.alive().all(|plot| plot.belief == Belief::Suspected);
        let told = || self.alive().filter(|plot| plot.counts() || is_doubtful);
        let mut counts = BTreeMap::new();
        for plot in told() {
            counts.entry(plot.guess.label(1, tables)).or_insert((0, plot.guess)).0 += 1;
        }
        let parts = counts
            .into_values()
            .map(|(count, guess)| format!("{count} {}", guess.label(count, tables)));
        let metres = told().map(|plot| plot.position.distance(from)).fold(f64::INFINITY, f64::min);
        let metres = roughly(metres);
        match is_doubtful {
            true => format!("an enemy suspected at {metres} m"),
            false => format!(
                "{} ({}) at {metres} m",
                Vec::from_iter(parts).join(", "),
                self.force_value()
            ),
        }
    }
}
