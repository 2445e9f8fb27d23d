//! A side's picture of the enemy, merged from its platoons' spot reports and from nothing else.

use std::collections::{BTreeMap, BTreeSet};

use sandtable_equipment::category_of;
use sandtable_fom::rpr::EntityType;
use sandtable_geo::{Plane, Route, Vec2};
use sandtable_proto::LogicalTime;
use sandtable_proto::bml::Contact;
use sandtable_proto::bml::contact::{Identification, State};

use crate::tables::Tables;

/// A known enemy is news again once it has moved this many metres.
const NEWSWORTHY_MOVE: f64 = 500.0;
/// Enemies this many metres from each other are one to steer clear of.
const CLUSTER: f64 = 300.0;
/// An enemy this many metres beyond where a route could lead has no bearing on it.
const DETOUR: f64 = 5000.0;

/// The enemy vehicles that have been seen, and not seen destroyed.
#[derive(Default)]
pub(crate) struct Picture {
    /// By track number.
    tracks: BTreeMap<u32, Track>,
    /// As of the last review, so that an agent looks only at those near it.
    by_easting: Vec<Plot>,
}

struct Plot {
    position: Vec2,
    force_value: u64,
    is_stale: bool,
}

struct Track {
    position: Vec2,
    identification: Identification,
    force_value: u64,
    /// The agents that have it in sight.
    watchers: BTreeSet<usize>,
    /// With none, when it stops being acted on. From then on it is only steered clear of.
    fades_at: Option<LogicalTime>,
    is_stale: bool,
    /// Where it was when it last was news.
    reported_at: Vec2,
}

impl Picture {
    /// Takes one agent's report of one vehicle, and says whether higher command should hear of it.
    pub fn merge(
        &mut self,
        (watcher, now): (usize, LogicalTime),
        contact: &Contact,
        plane: &Plane,
        tables: &Tables,
    ) -> bool {
        match (contact.state(), self.tracks.get_mut(&contact.track)) {
            (State::Destroyed, _) => self.tracks.remove(&contact.track).is_some(),
            (State::Seen, _) => self.see(
                watcher,
                contact,
                plane.project(contact.location.unwrap_or_default()),
                tables,
            ),
            (_, Some(track)) => {
                if track.watchers.remove(&watcher) && track.watchers.is_empty() {
                    track.fades_at = Some(now + tables.doctrine.combat.memory);
                }
                false
            }
            (_, None) => false,
        }
    }

    /// Call before each round. Lets go of the enemies that have been out of sight too long, and says when
    /// the next will be.
    pub fn review(&mut self, now: LogicalTime) -> Option<LogicalTime> {
        self.by_easting.clear();
        for track in self.tracks.values_mut() {
            track.is_stale |= track.fades_at.take_if(|time| *time <= now).is_some();
            let Track { position, force_value, is_stale, .. } = *track;
            self.by_easting.push(Plot { position, force_value, is_stale });
        }
        self.by_easting.sort_by(|a, b| a.position.x.total_cmp(&b.position.x));
        self.tracks.values().filter_map(|track| track.fades_at).min()
    }

    /// The positions of the enemies within a radius.
    pub fn within(&self, centre: Vec2, radius: f64) -> impl Iterator<Item = Vec2> {
        self.plots(centre, radius).filter(|plot| !plot.is_stale).map(|plot| plot.position)
    }

    /// The force value of the enemies within a radius, if there are any.
    pub fn force_near(&self, centre: Vec2, radius: f64) -> Option<u64> {
        let near = self.plots(centre, radius).filter(|plot| !plot.is_stale);
        near.map(|plot| plot.force_value).reduce(u64::saturating_add)
    }

    /// One place for each group of enemies that could bear on a route, however long ago it was seen.
    pub fn dangers(&self, route: &Route) -> Vec<Vec2> {
        let near = self.plots(route.points()[0], route.length() + DETOUR);
        near.fold(Vec::new(), |mut places: Vec<Vec2>, plot| {
            if places.iter().all(|place| place.distance(plot.position) > CLUSTER) {
                places.push(plot.position);
            }
            places
        })
    }

    fn plots(&self, centre: Vec2, radius: f64) -> impl Iterator<Item = &Plot> {
        let first = self.by_easting.partition_point(|plot| plot.position.x < centre.x - radius);
        let strip = self.by_easting[first..]
            .iter()
            .take_while(move |plot| plot.position.x <= centre.x + radius);
        strip.filter(move |plot| plot.position.distance(centre) <= radius)
    }

    fn see(&mut self, watcher: usize, contact: &Contact, position: Vec2, tables: &Tables) -> bool {
        let track = self.tracks.entry(contact.track).or_insert(Track {
            position,
            identification: Identification::Unspecified,
            force_value: 0,
            watchers: BTreeSet::new(),
            fades_at: None,
            is_stale: false,
            reported_at: position,
        });
        let identification = match contact.identification() {
            Identification::Unspecified => Identification::Identified,
            level => level,
        };
        let is_clearer = identification > track.identification;
        if is_clearer {
            track.identification = identification;
            track.force_value = worst_case(EntityType(contact.entity_type), identification, tables);
        }
        let is_news =
            is_clearer || track.is_stale || track.reported_at.distance(position) >= NEWSWORTHY_MOVE;
        (track.position, track.fades_at, track.is_stale) = (position, None, false);
        track.watchers.insert(watcher);
        if is_news {
            track.reported_at = position;
        }
        is_news
    }
}

/// The force value of the strongest type that a contact could be.
fn worst_case(reported: EntityType, identification: Identification, tables: &Tables) -> u64 {
    let could_be = |entity_type| match identification {
        Identification::Detected => true,
        Identification::Recognised => category_of(entity_type) == reported,
        _ => entity_type == reported,
    };
    let kinds =
        tables.equipment.vehicles.iter().enumerate().filter(|(_, kind)| could_be(kind.entity_type));
    kinds.map(|(kind, _)| tables.doctrine.force_value(kind)).max().unwrap_or(0)
}
