//! All that is on the map at one moment.

use serde::Serialize;

use super::tally::Tally;
use super::{glyph, point};
use crate::access::Picture;
use crate::history::{History, Platoon, Side};

#[derive(Default, Serialize)]
pub(crate) struct Scene<'a> {
    time: f64,
    units: Vec<Standing<'a>>,
    /// Each is a place and a force.
    wrecks: Vec<[i32; 3]>,
    shots: Vec<Tracer>,
    contacts: Vec<Contact<'a>>,
    beliefs: Vec<Told>,
}

#[derive(Serialize)]
struct Standing<'a> {
    id: &'a str,
    at: [i32; 2],
    left: usize,
    all: usize,
    fuel: Option<u8>,
    ammunition: Option<u8>,
    context: &'a str,
    fired_upon: bool,
    /// Each is a place, a heading, a glyph, whether it is damaged, and its number in the platoon.
    vehicles: Vec<[i32; 6]>,
}

#[derive(Serialize)]
struct Tracer {
    force: u32,
    from: Option<[i32; 2]>,
    to: [i32; 2],
    hit: bool,
}

#[derive(Serialize)]
struct Contact<'a> {
    at: [i32; 2],
    name: &'a str,
    glyph: u8,
    /// How many seconds it has been out of sight.
    age: u32,
    destroyed: bool,
}

#[derive(Serialize)]
struct Told {
    at: [i32; 2],
    suspected: bool,
    /// In seconds, unless it was known from the start.
    age: Option<u32>,
    text: String,
}

/// The shots are those of the last `span` seconds.
pub(crate) fn at(history: &History, picture: Picture, time: f64, span: f64) -> Scene<'_> {
    let mut scene = Scene { time, ..Scene::default() };
    for (force, side) in history.sides_in(picture) {
        scene.add_units(history, side);
        let lost = side.platoons.iter().flat_map(|it| &it.vehicles).filter_map(|it| it.lost);
        let wrecks = lost.filter(|&(then, _)| then <= time).map(|(_, place)| point(place));
        scene.wrecks.extend(wrecks.map(|[x, y]| [x, y, force as i32]));
        // In ground truth the shooter's side has each shot whole.
        let shots = side
            .shots
            .recent(time, span)
            .iter()
            .filter(|(_, it)| it.from.is_some() || picture != Picture::Truth);
        scene.shots.extend(shots.map(|(_, it)| Tracer {
            force,
            from: it.from.map(point),
            to: point(it.to),
            hit: it.is_hit,
        }));
        if picture != Picture::Truth {
            scene.add_enemies(history, side);
        }
    }
    scene
}

impl<'a> Scene<'a> {
    fn add_units(&mut self, history: &History, side: &'a Side) {
        let time = self.time;
        let units = side.units.iter().zip(Tally::of_all(history, side, time));
        self.units.extend(units.filter(|(unit, _)| unit.since <= time).map(|(unit, tally)| {
            let [fuel, ammunition] = tally.percentages();
            Standing {
                id: &unit.id,
                at: point(tally.place().unwrap_or(unit.place)),
                left: tally.left,
                all: tally.all,
                fuel,
                ammunition,
                context: unit.decisions.at(time).map_or("", |decision| &decision.to),
                fired_upon: tally.is_under_fire,
                vehicles: unit
                    .platoon
                    .map(|it| vehicles(&side.platoons[it], time))
                    .unwrap_or_default(),
            }
        }));
    }

    fn add_enemies(&mut self, history: &'a History, side: &Side) {
        let time = self.time;
        let latest = side.tracks.values().filter_map(|track| track.sightings.until(time).last());
        self.contacts.extend(latest.map(|(since, it)| Contact {
            at: point(it.place),
            name: history.type_name(it.entity_type),
            glyph: glyph(it.entity_type),
            age: if it.is_in_sight { 0 } else { (time - since).ceil().max(1.0) as u32 },
            destroyed: it.is_destroyed,
        }));
        let held = side
            .beliefs
            .iter()
            .filter(|it| it.since <= time && it.until.is_none_or(|then| time < then));
        self.beliefs.extend(held.map(|belief| {
            let items = belief
                .intelligence
                .equipment
                .iter()
                .map(|it| format!("{} × {}", it.quantity, it.type_name));
            Told {
                at: point(belief.place),
                suspected: belief.intelligence.suspected,
                age: (belief.since > 0.0).then_some((time - belief.since) as u32),
                text: Vec::from_iter(items).join(", "),
            }
        }));
    }
}

fn vehicles(platoon: &Platoon, time: f64) -> Vec<[i32; 6]> {
    let living = (0..).zip(&platoon.vehicles).filter(|(_, vehicle)| vehicle.is_left(time));
    let shown = living.filter_map(|(number, vehicle)| {
        let ((place, heading), is_damaged) =
            (vehicle.path.reckon(time)?, vehicle.damaged.is_some_and(|then| then <= time));
        let [x, y] = point(place);
        Some([x, y, heading as i32, glyph(vehicle.entity_type).into(), is_damaged.into(), number])
    });
    shown.collect()
}
