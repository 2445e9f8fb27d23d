//! Things that change with time. Times are in seconds.

use sandtable_geo::Vec2;

/// Values in the order of their times.
pub(crate) struct Series<T>(Vec<(f64, T)>);

impl<T> Default for Series<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Series<T> {
    pub fn push(&mut self, time: f64, value: T) {
        self.0.push((time, value));
    }

    pub fn until(&self, time: f64) -> &[(f64, T)] {
        &self.0[..self.0.partition_point(|(since, _)| *since <= time)]
    }

    /// Those of the `span` that ends at a time.
    pub fn recent(&self, time: f64, span: f64) -> &[(f64, T)] {
        let until = self.until(time);
        &until[until.partition_point(|(since, _)| *since <= time - span)..]
    }

    pub fn at(&self, time: f64) -> Option<&T> {
        self.until(time).last().map(|(_, value)| value)
    }

    pub fn last(&self) -> Option<&T> {
        self.0.last().map(|(_, value)| value)
    }
}

/// A place with a velocity to reckon from. There are millions, so it is kept small.
#[derive(Clone, Copy)]
pub(crate) struct Fix {
    place: [f32; 2],
    velocity: [f32; 2],
    /// In degrees: the way that it last moved.
    pub heading: f32,
}

impl Series<Fix> {
    pub fn fix(&mut self, time: f64, place: Vec2, velocity: Vec2, first_heading: f64) {
        let before = self.last().map_or(first_heading as f32, |fix| fix.heading);
        let heading = velocity.direction().map_or(before, |way| way.heading_degrees() as f32);
        let [place, velocity] = [place, velocity].map(|it| [it.x as f32, it.y as f32]);
        self.push(time, Fix { place, velocity, heading });
    }

    /// Before the first fix it is where that has it.
    pub fn reckon(&self, time: f64) -> Option<(Vec2, f32)> {
        let (since, fix) = self.until(time).last().or(self.0.first())?;
        let [place, velocity] =
            [fix.place, fix.velocity].map(|[x, y]| Vec2::new(x.into(), y.into()));
        Some((place + velocity * (time - since).max(0.0), fix.heading))
    }
}
