//! How an entity stands to a group of places. Most entities are far from most places, most of the time.

use super::Place;
use super::place::{Point, distance};

/// So many of the nearest places are kept in mind, besides those whose boxes it is in.
const NEIGHBOURS: usize = 6;

#[derive(Clone, Default)]
pub(super) struct Bearings {
    survey: Option<Survey>,
    neighbourhood: Option<Box<Neighbourhood>>,
    /// The places that it is in.
    pub inside: Vec<usize>,
}

/// The last measurement.
#[derive(Clone, Copy)]
struct Survey {
    from: Point,
    /// No outline was nearer.
    clearance: f64,
    /// How many places the group had.
    places: usize,
}

/// Some places, in order, and a distance from a point that none of the others is nearer than.
#[derive(Clone)]
struct Neighbourhood {
    places: Vec<usize>,
    centre: Point,
    radius: f64,
}

impl Neighbourhood {
    fn of(centre: Point, places: &[Place]) -> Self {
        let distances = || places.iter().map(|place| place.least_distance(centre));
        let mut beyond = Vec::from_iter(distances().filter(|&distance| distance > 0.0));
        let radius = match beyond.len() > NEIGHBOURS {
            true => *beyond.select_nth_unstable_by(NEIGHBOURS, f64::total_cmp).1,
            false => f64::INFINITY,
        };
        let is_far = |distance: f64| distance >= radius;
        let near = distances().enumerate().filter(|&(_, distance)| !is_far(distance));
        Self { places: near.map(|(index, _)| index).collect(), centre, radius }
    }

    /// A distance from a point that none of the others is nearer than, unless the point has gone far from the centre.
    fn room_at(&self, point: Point) -> Option<f64> {
        Some(distance(self.centre, point))
            .filter(|&way| way < self.radius / 2.0)
            .map(|way| self.radius - way)
    }
}

impl Bearings {
    /// Whether it may have met an outline.
    pub fn is_in_doubt(&mut self, point: Point, places: &[Place]) -> bool {
        let survey = self.survey.filter(|it| it.places == places.len());
        if survey.is_some_and(|Survey { from, clearance, .. }| {
            from == point || distance(from, point) < clearance
        }) {
            return false;
        }
        let room = survey.and_then(|_| self.neighbourhood.as_ref()?.room_at(point));
        let room = room.unwrap_or_else(|| {
            self.neighbourhood.insert(Neighbourhood::of(point, places).into()).radius
        });
        let clearance = self.neighbours().map(|it| &places[it]).fold(room, |least, place| {
            if place.least_distance(point) < least {
                least.min(place.clearance(point))
            } else {
                least
            }
        });
        self.survey = Some(Survey { from: point, clearance, places: places.len() });
        true
    }

    /// In order, all the places that it may have been in when it was last in doubt.
    pub fn neighbours(&self) -> impl Iterator<Item = usize> {
        self.neighbourhood.iter().flat_map(|it| &it.places).copied()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_knows_what_a_look_at_all_places_would_as_they_are_added_and_it_walks_and_jumps() {
        let spot = |i: usize| [(i * i * 7 % 101) as f64, (i * 13 % 53) as f64];
        let all = Vec::from_iter((0..60).map(|i| Place::circle("", spot(i), (i % 7) as f64)));
        let (mut bearings, mut doubts, mut insides) = (Bearings::default(), 0, 0);
        for step in 0..6000 {
            let ([x, y], places) = (spot(step / 300), &all[..all.len().min(1 + step / 50)]);
            let point = [x + (step % 300) as f64 * 0.11, y - (step % 300) as f64 * 0.05];
            let contains = |&place: &usize| places[place].contains(point);
            if bearings.is_in_doubt(point, places) {
                bearings.inside = bearings.neighbours().filter(contains).collect();
                doubts += 1;
            }
            assert_eq!(
                bearings.inside,
                Vec::from_iter((0..places.len()).filter(contains)),
                "{step}"
            );
            insides += bearings.inside.len();
        }
        assert!(doubts < 3000 && insides > 500, "{doubts}, {insides}");
    }
}
