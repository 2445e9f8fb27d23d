//! The line that one vehicle drives, to keep its slot while its formation follows a route.
//!
//! It is laid out ahead of the vehicle over ground that can be driven, and the vehicle never leaves it. So no
//! vehicle ends up in a lake, or stuck behind one.

use std::ops::Range;

use sandtable_battlespace::Landscape;
use sandtable_geo::{Route, Vec2};
use sandtable_terrain::{Journey, Mobility};

use super::formation::{NARROWINGS, Slot};

/// The metres between the points at which a slot is fitted to the ground.
const STRIDE: f64 = 25.0;
/// A formation faces along this many metres of its route either way, so that it wheels smoothly.
const WHEEL: f64 = 100.0;
/// A vehicle is sought on this many metres at the start of the route.
const START: f64 = 200.0;
/// It closes in rather than take ground that holds it below this share of the formation's speed.
const SLOWEST_SHARE: f64 = 0.6;
const STATIONS_AT_ONCE: usize = 8;

/// A *station* is a place along the formation's route. A vehicle is at the station that it is abreast of.
pub(super) struct Track {
    pub station: f64,
    /// The point that it is driving to, with its station. In most frames the rest are not looked at.
    next: Option<(f64, Vec2)>,
    rest: std::vec::IntoIter<(f64, Vec2)>,
    /// A march may be called off long before its end, so the far part is laid out only when it is needed.
    sequel: Option<Box<Sequel>>,
}

/// The part of a track that is yet to be laid out.
struct Sequel {
    /// The station and the place that it goes on from.
    from: (f64, Vec2),
    stations: std::vec::IntoIter<f64>,
    aside: f64,
    last: f64,
}

impl Track {
    /// Along a route of its own, all of which is abreast of station zero.
    pub fn direct(route: &Route) -> Self {
        Self::new(0.0, route.points()[1..].iter().map(|&point| (0.0, point)).collect())
    }

    /// That of a vehicle that stays where it is.
    pub fn none(station: f64) -> Self {
        Self::new(station, Vec::new())
    }

    fn new(station: f64, points: Vec<(f64, Vec2)>) -> Self {
        let mut rest = points.into_iter();
        Self { station, next: rest.next(), rest, sequel: None }
    }

    fn move_on(&mut self, surveyor: &Surveyor) {
        self.next = self.rest.next();
        while self.next.is_none()
            && let Some(mut sequel) = self.sequel.take()
        {
            self.rest = surveyor.stretch(&mut sequel).into_iter();
            self.next = self.rest.next();
            self.sequel = Some(sequel).filter(|it| it.stations.len() > 0);
        }
    }

    pub fn is_done(&self) -> bool {
        self.next.is_none()
    }

    /// Drives at most `reach` metres, and no further than a station. Returns the place and the metres.
    pub fn drive(
        &mut self,
        surveyor: &Surveyor,
        mut position: Vec2,
        station: f64,
        reach: f64,
    ) -> (Vec2, f64) {
        let mut left = reach;
        while let Some((next_station, next)) = self.next {
            let (gap, length) = (next_station - self.station, position.distance(next));
            let allowed =
                if next_station <= station { 1.0 } else { (station - self.station) / gap };
            let share = if length <= left { allowed } else { allowed.min(left / length) };
            if share >= 1.0 {
                (position, self.station, left) = (next, next_station, left - length);
                self.move_on(surveyor);
                continue;
            }
            if share > 0.0 {
                position = position + (next - position) * share;
                (self.station, left) = (self.station + gap * share, left - length * share);
            }
            break;
        }
        (position, reach - left)
    }
}

/// The way between two points near each other.
pub(super) fn join(
    landscape: &Landscape,
    mobility: &Mobility,
    from: Vec2,
    to: Vec2,
) -> Option<Route> {
    if landscape.is_clear(mobility, from, to) {
        return Some(Route::new(from, [to]));
    }
    landscape.plan(mobility, &Journey::between(from, to)).ok()
}

/// Where a formation goes, and how.
pub(super) struct Course {
    pub route: Route,
    pub mobility: Mobility,
    /// Metres per second.
    pub speed: f64,
}

impl Course {
    pub fn surveyor<'a>(&'a self, landscape: &'a Landscape) -> Surveyor<'a> {
        Surveyor { landscape, course: self }
    }
}

/// Lays out the tracks of one formation, whose route has a direction.
pub(super) struct Surveyor<'a> {
    landscape: &'a Landscape,
    course: &'a Course,
}

impl Surveyor<'_> {
    /// Where a vehicle stands, as a slot of a formation whose centre is at the start.
    pub fn standing(&self, position: Vec2) -> Slot {
        let station =
            self.course.route.section(0.0, START.min(self.course.route.length())).nearest(position);
        let (offset, way) = (position - self.course.route.point_at(station), self.way(station));
        let behind = if station == 0.0 { offset.dot(way).min(0.0) } else { 0.0 };
        Slot { ahead: station + behind, aside: offset.dot(way.right()) }
    }

    /// The station and the place at which a vehicle comes into its slot, unless it has no need to move. It merges at
    /// 45°, and so never turns back for its slot.
    pub fn merging(&self, stands: Slot, aside: f64, last: f64) -> Option<(f64, Vec2)> {
        if last < 0.0 || (last <= stands.ahead && aside == 0.0) {
            return None;
        }
        let first = (stands.ahead + (stands.aside - aside).abs()).clamp(0.0, last);
        let centre = self.course.route.point_at(first);
        Some((first, self.beside(first, centre, aside, |_| true).unwrap_or(centre)))
    }

    /// The track of a vehicle that joins the route by a way of its own, over some stations, and keeps on up to a last.
    pub fn lay_out(&self, joining: &Route, stations: Range<f64>, aside: f64, last: f64) -> Track {
        let Range { start, end: first } = stations;
        let per_metre = (first - start) / joining.length().max(f64::MIN_POSITIVE);
        let stations = joining.places().iter().map(|place| first.min(start + place * per_metre));
        let points = Vec::from_iter(stations.zip(joining.points().iter().copied()).skip(1));
        let (from, stations) = ((first, joining.end()), self.stations(first, last).into_iter());
        let sequel = Some(Box::new(Sequel { from, stations, aside, last }));
        let mut track = Track { station: start, next: None, rest: points.into_iter(), sequel };
        track.move_on(self);
        track
    }

    /// The next few points of a track.
    fn stretch(&self, sequel: &mut Sequel) -> Vec<(f64, Vec2)> {
        let (aside, mut points) = (sequel.aside, Vec::with_capacity(STATIONS_AT_ONCE));
        for next in sequel.stations.by_ref().take(STATIONS_AT_ONCE) {
            let (station, here) = sequel.from;
            let can_go = |place| self.landscape.is_clear(&self.course.mobility, here, place);
            let centre = self.course.route.point_at(next);
            let beside = self.beside(next, centre, aside, can_go);
            let place = beside.unwrap_or(centre);
            // On the inside of a bend it waits for the others to wheel.
            if aside != 0.0 && next < sequel.last && (place - here).dot(self.way(next)) <= 0.0 {
                continue;
            }
            if beside.is_none() && !can_go(centre) {
                let detour = self.course.route.section(station, next);
                points.extend(detour.points().iter().map(|&point| (next, point)));
            }
            points.push((next, place));
            sequel.from = (next, place);
        }
        points
    }

    /// Each corner of the route after `first`, and strides between them, up to and with `last`.
    fn stations(&self, first: f64, last: f64) -> Vec<f64> {
        let strides =
            (1..).map(|count| first + STRIDE * f64::from(count)).take_while(|&at| at < last);
        let corners =
            self.course.route.places().iter().copied().filter(|&at| first < at && at < last);
        let mut stations: Vec<f64> = strides.chain(corners).chain([last]).collect();
        stations.sort_by(f64::total_cmp);
        stations
    }

    /// The place that far to the right of a station's centre or, where the ground is bad, nearer to it. There is none
    /// if the vehicle must keep to the route.
    fn beside(
        &self,
        station: f64,
        centre: Vec2,
        aside: f64,
        can_go: impl Fn(Vec2) -> bool,
    ) -> Option<Vec2> {
        if aside == 0.0 {
            return None;
        }
        let (offset, speed_at) = (self.way(station).right() * aside, |at| {
            self.landscape.speed_at(&self.course.mobility, at)
        });
        let slowest = SLOWEST_SHARE * self.course.speed.min(speed_at(centre));
        let is_good = |&place: &Vec2| {
            speed_at(place) >= slowest
                && self.landscape.is_clear(&self.course.mobility, centre, place)
                && can_go(place)
        };
        NARROWINGS.into_iter().map(|share| centre + offset * share).find(is_good)
    }

    fn way(&self, station: f64) -> Vec2 {
        let chord = self.course.route.point_at(station + WHEEL)
            - self.course.route.point_at(station - WHEEL);
        chord.direction().or(self.course.route.direction_at(station)).unwrap_or(Vec2::NORTH)
    }
}
