//! The plots from west to east, so that an agent looks only at those near it.

use sandtable_geo::Vec2;

use super::Plot;

#[derive(Default)]
pub(super) struct Index {
    plots: Vec<Plot>,
    /// The position of each plot, with its number. A look around runs over these alone.
    by_easting: Vec<(Vec2, usize)>,
}

impl Index {
    /// Plots on one easting keep their order.
    pub fn refill(&mut self, plots: impl Iterator<Item = Plot>) {
        self.plots.clear();
        self.plots.extend(plots);
        // Few plots come, go or pass each other between rounds, so the last order leaves little to sort.
        let Self { plots, by_easting } = self;
        by_easting.retain(|&(_, number)| number < plots.len());
        by_easting.extend((by_easting.len()..plots.len()).map(|number| (Vec2::ZERO, number)));
        by_easting.iter_mut().for_each(|(position, number)| *position = plots[*number].position);
        by_easting.sort_by(|a, b| a.0.x.total_cmp(&b.0.x).then(a.1.cmp(&b.1)));
    }

    pub fn all(&self) -> impl Iterator<Item = &Plot> {
        self.plots.iter()
    }

    pub fn within(&self, centre: Vec2, radius: f64) -> impl Iterator<Item = &Plot> {
        let rest =
            &self.by_easting[self.by_easting.partition_point(|it| it.0.x < centre.x - radius)..];
        let strip = rest.iter().take_while(move |it| it.0.x <= centre.x + radius);
        let is_near =
            move |at: Vec2| (at.y - centre.y).abs() <= radius && at.distance(centre) <= radius;
        strip.filter(move |it| is_near(it.0)).map(|&(_, number)| &self.plots[number])
    }
}
