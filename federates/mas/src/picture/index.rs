//! Plots from west to east, so that an agent looks only at those near it.

use rustc_hash::FxHashMap;
use sandtable_geo::Vec2;

use super::{Plot, TrackId};

#[derive(Default)]
pub(super) struct Index {
    /// In no order, and with gaps where plots have gone.
    plots: Vec<Plot>,
    gaps: Vec<usize>,
    slots: FxHashMap<TrackId, usize>,
    /// The position and the slot of each plot, by easting and then by id. A look around runs over these alone.
    by_easting: Vec<(Vec2, usize)>,
}

impl Index {
    /// Adds, changes or removes the plot of a track.
    pub fn set(&mut self, id: TrackId, plot: Option<Plot>) {
        match (self.slots.get(&id).copied(), plot) {
            (Some(slot), Some(plot)) if self.plots[slot].position == plot.position => {
                self.plots[slot] = plot;
            }
            (Some(slot), Some(plot)) => {
                let (from, to) = (self.rank(&self.plots[slot]), self.rank(&plot));
                (self.plots[slot], self.by_easting[from].0) = (plot, plot.position);
                match to > from {
                    true => self.by_easting[from..to].rotate_left(1),
                    false => self.by_easting[to..=from].rotate_right(1),
                }
            }
            (Some(slot), None) => {
                self.by_easting.remove(self.rank(&self.plots[slot]));
                self.slots.remove(&id);
                self.gaps.push(slot);
            }
            (None, Some(plot)) => {
                let slot = self.gaps.pop().unwrap_or(self.plots.len());
                self.plots.resize(self.plots.len().max(slot + 1), plot);
                self.plots[slot] = plot;
                self.slots.insert(id, slot);
                self.by_easting.insert(self.rank(&plot), (plot.position, slot));
            }
            (None, None) => {}
        }
    }

    /// How many come before a plot.
    fn rank(&self, plot: &Plot) -> usize {
        self.by_easting.partition_point(|&(at, slot)| {
            at.x.total_cmp(&plot.position.x).then_with(|| self.plots[slot].id.cmp(&plot.id)).is_lt()
        })
    }

    pub fn within(&self, centre: Vec2, radius: f64) -> impl Iterator<Item = &Plot> {
        let rest =
            &self.by_easting[self.by_easting.partition_point(|it| it.0.x < centre.x - radius)..];
        let strip = rest.iter().take_while(move |it| it.0.x <= centre.x + radius);
        let is_near =
            move |at: Vec2| (at.y - centre.y).abs() <= radius && at.distance(centre) <= radius;
        strip.filter(move |it| is_near(it.0)).map(|&(_, slot)| &self.plots[slot])
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::super::{Belief, Guess};
    use super::*;
    use crate::tables::Tables;

    #[test]
    fn plots_stay_in_order_as_they_come_move_and_go() {
        let (mut index, mut all) = (Index::default(), BTreeMap::new());
        let guess = Guess::named("", &Tables::built_in());
        for step in 0..2000_u64 {
            let (id, position) = (step * step % 37, Vec2::new((step * 31 % 11) as f64, 0.0));
            let plot =
                (step % 5 > 0).then_some(Plot { id, position, belief: Belief::Fresh, guess });
            index.set(id, plot);
            all.insert(id, plot.map(|it| it.position.x as u64));
            let mut expected = Vec::from_iter(all.iter().filter_map(|(&id, &x)| Some((x?, id))));
            expected.sort();
            let found = index.within(Vec2::ZERO, 99.0).map(|it| (it.position.x as u64, it.id));
            assert_eq!(Vec::from_iter(found), expected, "at step {step}");
        }
    }
}
