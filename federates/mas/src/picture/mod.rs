//! A side's perceived truth: what it was told of the enemy at the start, and what its platoons have
//! reported since. Nothing else about the enemy reaches its agents.

mod group;
mod guess;
mod index;

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use sandtable_cxbr::AgentId;
use sandtable_geo::{Area, Plane, Route, Vec2};
use sandtable_proto::bml::Contact;
use sandtable_proto::bml::contact::{Identification, State};
use sandtable_proto::{LogicalTime, c2};

pub(crate) use self::group::Group;
use self::guess::Guess;
use self::index::Index;
use crate::tables::Tables;

/// A known enemy is news again once it has moved this many metres.
const NEWSWORTHY_MOVE: f64 = 500.0;
/// Enemies this many metres from each other are one to steer clear of.
const CLUSTER: f64 = 300.0;
/// An enemy this many metres beyond where a route could lead has no bearing on it.
const DETOUR: f64 = 5000.0;

/// A CGF's track number or, counted down from the top, a vehicle of the starting intelligence.
pub(crate) type TrackId = u64;

#[derive(Default)]
pub(crate) struct Picture {
    tracks: BTreeMap<TrackId, Track>,
    /// The numbers of the CGF's tracks that have ever been reported.
    sighted: BTreeSet<TrackId>,
    /// How many vehicles it has been told of.
    told: TrackId,
    /// As of the last review.
    index: Index,
    /// The same, of those that are fresh, and of the others that are alive.
    fresh: Index,
    unseen: Index,
    /// The tracks that may have changed since then.
    changed: Vec<TrackId>,
    /// When tracks went out of sight, in order: those that are yet to go stale, and to be forgotten. An entry lapses
    /// once its track is seen again.
    fading: VecDeque<(LogicalTime, TrackId)>,
    ageing: VecDeque<(LogicalTime, TrackId)>,
}

/// One enemy vehicle, as the side believes it to be.
#[derive(Clone, Copy)]
pub(crate) struct Plot {
    pub id: TrackId,
    pub position: Vec2,
    pub belief: Belief,
    pub guess: Guess,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Belief {
    /// In sight, or lately so. Only these are attacked.
    Fresh,
    /// Out of sight for a while.
    Stale,
    /// Told of at the start, and not yet seen.
    Known,
    /// The same, but in doubt. It adds nothing to a force.
    Suspected,
    Destroyed,
}

struct Track {
    plot: Plot,
    identification: Identification,
    /// The agents that have it in sight.
    watchers: BTreeSet<AgentId>,
    /// When the last of them lost it, or saw it destroyed.
    unseen_since: Option<LogicalTime>,
    /// Where it was when it last was news.
    reported_at: Vec2,
}

impl Track {
    fn new(plot: Plot) -> Self {
        let (identification, watchers) = Default::default();
        Self { plot, identification, watchers, unseen_since: None, reported_at: plot.position }
    }
}

impl Picture {
    pub fn new(intelligence: &[c2::Intelligence], plane: &Plane, tables: &Tables) -> Self {
        let mut picture = Self::default();
        picture.brief(intelligence, plane, tables);
        picture
    }

    /// Takes what the side is told, as opposed to what it sees. So that nothing is counted twice, that takes
    /// the place of older word from nearby, and adds only as many vehicles as are not in sight there.
    pub fn brief(&mut self, intelligence: &[c2::Intelligence], plane: &Plane, tables: &Tables) {
        let place = |entry: &c2::Intelligence| plane.project(entry.location.unwrap_or_default());
        let is_near = |plot: &Plot, entry| {
            plot.position.distance(place(entry)) <= tables.doctrine.combat.confirm_m
        };
        let outdated = self.tracks.extract_if(.., |_, Track { plot, .. }| {
            plot.is_unseen() && intelligence.iter().any(|it| is_near(plot, it))
        });
        self.changed.extend(outdated.map(|(id, _)| id));
        let mut in_sight =
            Vec::from_iter(self.tracks.values().map(|it| it.plot).filter(|it| it.is_fresh()));
        for entry in intelligence {
            let position = place(entry);
            let belief = if entry.suspected { Belief::Suspected } else { Belief::Known };
            let listed = entry.equipment.iter().flat_map(|item| {
                std::iter::repeat_n(Guess::named(&item.type_name, tables), item.quantity as usize)
            });
            for guess in listed.chain(entry.equipment.is_empty().then(|| Guess::named("", tables)))
            {
                if let Some(index) = in_sight.iter().position(|plot| is_near(plot, entry)) {
                    in_sight.remove(index);
                    continue;
                }
                let id = TrackId::MAX - self.told;
                self.told += 1;
                self.changed.push(id);
                self.tracks.insert(id, Track::new(Plot { id, position, belief, guess }));
            }
        }
    }

    /// Takes one agent's report of one vehicle, and says whether higher command should hear of it.
    pub fn merge(
        &mut self,
        (watcher, now): (AgentId, LogicalTime),
        contact: &Contact,
        plane: &Plane,
        tables: &Tables,
    ) -> bool {
        let (id, position) =
            (contact.track.into(), plane.project(contact.location.unwrap_or_default()));
        match (contact.state(), self.tracks.get_mut(&id)) {
            (_, Some(track)) if track.plot.belief == Belief::Destroyed => false,
            (State::Seen, _) => self.see(watcher, contact, position, tables),
            (State::Destroyed, Some(track)) => {
                (track.plot.belief, track.plot.position) = (Belief::Destroyed, position);
                (track.watchers, track.unseen_since) = (BTreeSet::new(), Some(now));
                self.changed.push(id);
                self.ageing.push_back((now, id));
                true
            }
            (_, Some(track)) => {
                if track.watchers.remove(&watcher) && track.watchers.is_empty() {
                    track.unseen_since = Some(now);
                    self.fading.push_back((now, id));
                    self.ageing.push_back((now, id));
                }
                false
            }
            (_, None) => false,
        }
    }

    /// Call before each round, with the places of platoons. Drops the tracks that those have looked for in vain, ages
    /// the rest, and says whether any may have changed since the last call.
    pub fn review(&mut self, now: LogicalTime, platoons: &[Vec2], tables: &Tables) -> bool {
        let combat = &tables.doctrine.combat;
        let near = platoons.iter().flat_map(|&at| self.unseen.within(at, combat.confirm_m));
        for id in Vec::from_iter(near.map(|plot| plot.id)) {
            if self.tracks.get(&id).is_some_and(|track| track.plot.is_unseen()) {
                self.forget(id);
            }
        }
        while let Some((then, id)) = self.ageing.pop_front_if(|it| it.0 + combat.forget <= now) {
            if self.tracks.get(&id).is_some_and(|track| track.unseen_since == Some(then)) {
                self.forget(id);
            }
        }
        while let Some(&(then, id)) = self.fading.front() {
            let is_fading = |it: &&mut Track| it.unseen_since == Some(then) && it.plot.is_fresh();
            match self.tracks.get_mut(&id).filter(is_fading) {
                Some(_) if now < then + combat.memory => break,
                Some(track) => {
                    track.plot.belief = Belief::Stale;
                    self.changed.push(id);
                }
                None => {}
            }
            self.fading.pop_front();
        }
        let has_changed = !self.changed.is_empty();
        self.changed.sort_unstable();
        self.changed.dedup();
        for id in self.changed.drain(..) {
            let plot = self.tracks.get(&id).map(|track| track.plot);
            self.index.set(id, plot);
            self.fresh.set(id, plot.filter(Plot::is_fresh));
            self.unseen.set(id, plot.filter(Plot::is_unseen));
        }
        has_changed
    }

    /// When the next fresh track goes stale, as of the last review.
    pub fn next_fading(&self, tables: &Tables) -> Option<LogicalTime> {
        self.fading.front().map(|&(then, _)| then + tables.doctrine.combat.memory)
    }

    fn forget(&mut self, id: TrackId) {
        self.tracks.remove(&id);
        self.changed.push(id);
    }

    /// All that is believed to be within a radius, wrecks included.
    pub fn plots(&self, centre: Vec2, radius: f64) -> impl Iterator<Item = &Plot> {
        self.index.within(centre, radius)
    }

    /// Those of them that are fresh.
    pub fn fresh(&self, centre: Vec2, radius: f64) -> impl Iterator<Item = &Plot> {
        self.fresh.within(centre, radius)
    }

    pub fn around(&self, centre: Vec2, radius: f64) -> Group<'_> {
        Group(self.plots(centre, radius).collect())
    }

    /// What is on an area, or within a margin of it.
    pub fn on(&self, area: &Area, margin: f64) -> Group<'_> {
        let near = self.plots(area.centre(), area.radius() + margin);
        Group(near.filter(|plot| area.distance(plot.position) <= margin).collect())
    }

    /// Those of some vehicles that are not forgotten, wherever they now are.
    pub fn of(&self, ids: &BTreeSet<TrackId>) -> Group<'_> {
        Group(ids.iter().filter_map(|id| self.tracks.get(id)).map(|track| &track.plot).collect())
    }

    /// The agents that have a vehicle in sight.
    pub fn watchers(&self, id: TrackId) -> impl Iterator<Item = AgentId> {
        self.tracks.get(&id).into_iter().flat_map(|track| track.watchers.iter().copied())
    }

    /// One place for each group of enemies that could bear on a route.
    pub fn dangers(&self, route: &Route) -> Vec<Vec2> {
        let near = self.plots(route.points()[0], route.length() + DETOUR);
        near.filter(|plot| plot.is_alive()).fold(Vec::new(), |mut places: Vec<Vec2>, plot| {
            // The plots come from west to east.
            let mut beside = places.iter().rev().take_while(|it| plot.position.x - it.x <= CLUSTER);
            if beside.all(|place| place.distance(plot.position) > CLUSTER) {
                places.push(plot.position);
            }
            places
        })
    }

    fn see(
        &mut self,
        watcher: AgentId,
        contact: &Contact,
        position: Vec2,
        tables: &Tables,
    ) -> bool {
        let identification = match contact.identification() {
            Identification::Unspecified => Identification::Identified,
            level => level,
        };
        let (id, guess) =
            (contact.track.into(), Guess::new(contact.entity_type, identification, tables));
        let plot = Plot { id, position, belief: Belief::Fresh, guess };
        if self.sighted.insert(id) {
            self.account_for(&plot, tables);
        }
        self.changed.push(id);
        let track = self.tracks.entry(id).or_insert_with(|| Track::new(plot));
        let is_clearer = identification > track.identification;
        let is_news = is_clearer
            || !track.plot.is_fresh()
            || track.reported_at.distance(position) >= NEWSWORTHY_MOVE;
        track.plot = Plot { guess: if is_clearer { guess } else { track.plot.guess }, ..plot };
        (track.identification, track.unseen_since) =
            (identification.max(track.identification), None);
        track.watchers.insert(watcher);
        if is_news {
            track.reported_at = position;
        }
        is_news
    }

    /// A vehicle that is first seen where one was expected is taken for that, and is not counted twice.
    fn account_for(&mut self, seen: &Plot, tables: &Tables) {
        let expected =
            self.tracks.range(TrackId::from(u32::MAX) + 1..).map(|(_, track)| &track.plot);
        let distance = |plot: &Plot| plot.position.distance(seen.position);
        let unlikeness = |plot: &Plot| plot.guess.force_value.abs_diff(seen.guess.force_value);
        let likeliest =
            expected.filter(|plot| distance(plot) <= tables.doctrine.combat.threat_m).min_by(
                |a, b| unlikeness(a).cmp(&unlikeness(b)).then(distance(a).total_cmp(&distance(b))),
            );
        if let Some(id) = likeliest.map(|plot| plot.id) {
            self.forget(id);
        }
    }
}

impl Plot {
    pub fn is_fresh(&self) -> bool {
        self.belief == Belief::Fresh
    }

    pub fn is_alive(&self) -> bool {
        self.belief != Belief::Destroyed
    }

    /// Whether it counts in a comparison of forces.
    pub fn counts(&self) -> bool {
        self.is_alive() && self.belief != Belief::Suspected
    }

    fn is_unseen(&self) -> bool {
        self.is_alive() && !self.is_fresh()
    }
}

#[cfg(test)]
mod tests {
    use sandtable_geo::LatLon;

    use super::*;

    #[test]
    fn an_enemy_that_is_told_of_twice_counts_once() {
        let (plane, tables) = (Plane::at(LatLon { lat: 60.0, lon: 10.0 }), Tables::built_in());
        let tanks = |east| c2::Intelligence {
            location: Some(plane.to_lat_lon(Vec2::new(east, 0.0)).into()),
            suspected: false,
            equipment: vec![c2::Equipment {
                type_name: "T-72".into(),
                quantity: 3,
                ..Default::default()
            }],
        };
        let mut picture = Picture::new(&[tanks(0.0), tanks(100.0), tanks(2000.0)], &plane, &tables);
        assert_eq!(picture.tracks.len(), 9);
        picture.tracks.values_mut().last().unwrap().plot.belief = Belief::Fresh;
        picture.brief(&[tanks(50.0), tanks(150.0)], &plane, &tables);
        assert_eq!(picture.tracks.len(), 9);
    }
}
