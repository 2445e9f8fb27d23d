//! A side's picture of the enemy, merged from its platoons' spot reports and from nothing else.

use std::collections::{BTreeMap, BTreeSet};

use sandtable_fom::rpr::EntityType;
use sandtable_geo::{Plane, Vec2};
use sandtable_proto::bml::Contact;
use sandtable_proto::bml::contact::State;

use crate::tables::Tables;

/// A known enemy is news again once it has moved this many metres.
const NEWSWORTHY_MOVE: f64 = 500.0;

/// The enemy vehicles that some platoon has in sight, by track number.
#[derive(Default)]
pub(crate) struct Picture(BTreeMap<u32, Track>);

struct Track {
    position: Vec2,
    force_value: u64,
    /// The agents that have it in sight.
    watchers: BTreeSet<usize>,
    /// Where it was when it last was news.
    reported_at: Vec2,
}

impl Picture {
    /// Takes one agent's report of one vehicle, and says whether higher command should hear of it.
    pub fn merge(
        &mut self,
        watcher: usize,
        contact: &Contact,
        plane: &Plane,
        tables: &Tables,
    ) -> bool {
        let position = plane.project(contact.location.unwrap_or_default());
        match (contact.state(), self.0.get_mut(&contact.track)) {
            (State::Destroyed, _) => self.0.remove(&contact.track).is_some(),
            (State::Seen, None) => {
                let kind = tables.equipment.of_type(EntityType(contact.entity_type));
                let force_value = kind.map_or(0, |kind| tables.doctrine.force_value(kind));
                let track = Track {
                    position,
                    force_value,
                    watchers: [watcher].into(),
                    reported_at: position,
                };
                self.0.insert(contact.track, track);
                true
            }
            (State::Seen, Some(track)) => {
                track.position = position;
                track.watchers.insert(watcher);
                let is_news = track.reported_at.distance(position) >= NEWSWORTHY_MOVE;
                if is_news {
                    track.reported_at = position;
                }
                is_news
            }
            (_, Some(track)) => {
                track.watchers.remove(&watcher);
                if track.watchers.is_empty() {
                    self.0.remove(&contact.track);
                }
                false
            }
            (_, None) => false,
        }
    }

    /// Of the enemies whose positions pass a test, the position of the nearest to a point.
    pub fn nearest(&self, to: Vec2, test: impl Fn(Vec2) -> bool) -> Option<Vec2> {
        let positions =
            self.0.values().map(|track| track.position).filter(|&position| test(position));
        positions.min_by(|a, b| a.distance(to).total_cmp(&b.distance(to)))
    }

    /// The force value of the enemies within a radius, if there are any.
    pub fn force_near(&self, centre: Vec2, radius: f64) -> Option<u64> {
        let near = self.0.values().filter(|track| track.position.distance(centre) <= radius);
        near.map(|track| track.force_value).reduce(u64::saturating_add)
    }
}
