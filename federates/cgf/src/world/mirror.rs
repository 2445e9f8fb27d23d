//! Every vehicle in the federation, as its owner has shown it.

use std::collections::BTreeSet;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use sandtable_battlespace::{Altimeter, Landscape};
use sandtable_equipment::Equipment;
use sandtable_fom::rpr::DamageState;
use sandtable_geo::{Geocentric, Vec2};
use sandtable_processor::prefetch;
use sandtable_proto::LogicalTime;
use xxhash_rust::xxh3::xxh3_64;

use super::{EntityNews, Identity, Moment};

/// Room for so many spares most looks around a list that grows.
const USUAL_CANDIDATES: usize = 256;

/// Stands for an image. Keys sort by a hash of the name, so their order does not depend on who owns
/// the vehicles or when they were made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Key(u128);

impl Key {
    fn new(name: &str, index: usize) -> Self {
        Self(u128::from(xxh3_64(name.as_bytes())) << u64::BITS | index as u128)
    }

    pub fn hash_of_name(self) -> u64 {
        (self.0 >> u64::BITS) as u64
    }

    fn index(self) -> usize {
        self.0 as u64 as usize
    }
}

/// A force's part of a square of the ground.
type Square = (u32, (i32, i32));

/// Its first four lists are by a key's index. They are apart since each is needed at other times.
#[derive(Default)]
pub(super) struct Mirror {
    images: Vec<Image>,
    /// Where dead reckoning puts each now.
    positions: Vec<Vec2>,
    plots: Vec<Plot>,
    /// Each name, and which of this world's vehicles has it.
    names: Vec<(Rc<str>, Option<usize>)>,
    by_name: FxHashMap<Rc<str>, Key>,
    /// The indices of those that are not destroyed, so that a look around passes over those that are far off.
    squares: FxHashMap<Square, Vec<u32>>,
    square_m: f64,
    /// Those that move, or have been shown since they were last put in their places.
    astir: Vec<u32>,
}

/// It is one line of the processor's cache.
#[repr(align(64))]
pub(super) struct Image {
    pub key: Key,
    pub force: u32,
    /// An index into the equipment table.
    pub kind: usize,
    pub altimeter: Altimeter,
    pub is_moving: bool,
    pub is_destroyed: bool,
    pub is_concealed: bool,
    pub fired: Moment,
}

const _: () = assert!(size_of::<Image>() == 64 && size_of::<Plot>() == 64);

/// All that it takes to put an image in its place, so that the image itself is not read. It is one line too.
#[derive(Default)]
#[repr(align(64))]
struct Plot {
    /// When and where it was last shown.
    fix: (LogicalTime, Vec2),
    velocity: Vec2,
    force: u32,
    square: Option<(i32, i32)>,
    has_fix: bool,
    is_destroyed: bool,
    is_astir: bool,
}

impl Mirror {
    pub fn new(equipment: &Equipment) -> Self {
        let square_m = equipment.vehicles.iter().map(|kind| kind.sight_m).fold(1.0, f64::max);
        Self { square_m, ..Self::default() }
    }

    pub fn get(&self, key: Key) -> &Image {
        &self.images[key.index()]
    }

    pub fn position(&self, key: Key) -> Vec2 {
        self.positions[key.index()]
    }

    pub fn name(&self, key: Key) -> &Rc<str> {
        &self.names[key.index()].0
    }

    /// Its index among this world's vehicles, if it is one.
    pub fn own_vehicle(&self, key: Key) -> Option<usize> {
        self.names[key.index()].1
    }

    pub fn named(&self, name: &str) -> Option<&Image> {
        self.by_name.get(name).map(|&key| self.get(key))
    }

    /// That of the image that some news is of, which is added if it is new. `own` is as in [`Self::own_vehicle`].
    pub fn key_for(
        &mut self,
        news: &EntityNews,
        own: Option<usize>,
        equipment: &Equipment,
    ) -> Result<Key, String> {
        match (self.by_name.get(&news.name), news.identity) {
            (Some(&key), _) => Ok(key),
            (None, Some(identity)) => self.add((news.name.clone(), own), identity, equipment),
            (None, None) => {
                Err(format!("{} was shown before its EntityType and ForceIdentifier", news.name))
            }
        }
    }

    pub fn reflect(
        &mut self,
        key: Key,
        news: &EntityNews,
        time: LogicalTime,
        landscape: &Landscape,
    ) {
        let (image, plot) = (&mut self.images[key.index()], &mut self.plots[key.index()]);
        if let Some(spatial) = news.spatial {
            (plot.fix, plot.has_fix) = ((time, landscape.point_below(spatial.location)), true);
            plot.velocity =
                landscape.plane().project_direction(Geocentric(spatial.velocity.map(f64::from)));
        }
        if !std::mem::replace(&mut plot.is_astir, true) {
            self.astir.push(key.index() as u32);
        }
        plot.is_destroyed |= news.damage == Some(DamageState::DESTROYED);
        (image.is_destroyed, image.is_moving) = (plot.is_destroyed, plot.velocity != Vec2::ZERO);
        image.is_concealed = news.is_concealed.unwrap_or(image.is_concealed);
    }

    pub fn note_shot(&mut self, shooter: Key, time: LogicalTime) {
        self.images[shooter.index()].fired = Moment(time);
    }

    /// Moves every image on to a time, and says whether any is moving.
    pub fn reckon(&mut self, now: LogicalTime) -> bool {
        let mut is_any_moving = false;
        self.astir.sort();
        self.astir.iter().for_each(|&index| prefetch(&self.plots[index as usize]));
        self.astir.retain(|&index| {
            let plot = &mut self.plots[index as usize];
            let Plot { fix: (time, place), velocity, force, is_destroyed, .. } = *plot;
            if velocity == Vec2::ZERO {
                plot.is_astir = false;
            }
            if !plot.has_fix {
                return plot.is_astir;
            }
            let position = place + velocity * now.seconds_since(time);
            self.positions[index as usize] = position;
            is_any_moving |= plot.is_astir && !is_destroyed;
            let square = (!is_destroyed).then(|| square_of(position, self.square_m));
            if square != plot.square {
                if let Some(left) = std::mem::replace(&mut plot.square, square) {
                    self.squares.entry((force, left)).or_default().retain(|&it| it != index);
                }
                square
                    .into_iter()
                    .for_each(|to| self.squares.entry((force, to)).or_default().push(index));
            }
            plot.is_astir
        });
        is_any_moving
    }

    /// Those of some forces within a distance of a point that are not destroyed, but for those that are `known`. They
    /// come in no order.
    pub fn near(
        &self,
        forces: &BTreeSet<u32>,
        (centre, distance): (Vec2, f64),
        known: impl Iterator<Item = Key>,
    ) -> impl ExactSizeIterator<Item = &Image> {
        let [low, high] =
            [-distance, distance].map(|by| square_of(centre + Vec2::new(by, by), self.square_m));
        let mut found = Vec::with_capacity(USUAL_CANDIDATES);
        for square in (low.0..=high.0).flat_map(|x| (low.1..=high.1).map(move |y| (x, y))) {
            let lists = forces.iter().filter_map(|&force| self.squares.get(&(force, square)));
            lists.for_each(|indices| found.extend_from_slice(indices));
        }
        let (mut is_known, mut count) = (vec![0_u64; self.images.len().div_ceil(64)], 0);
        known.for_each(|key| is_known[key.index() / 64] |= 1 << (key.index() % 64));
        // Which are kept is as good as random, so that is worked out without a branch.
        for place in 0..found.len() {
            let index = found[place] as usize;
            let offset = self.positions[index] - centre;
            let is_new = is_known[index / 64] >> (index % 64) & 1 == 0;
            found[count] = found[place];
            count += usize::from(is_new & (offset.dot(offset) <= distance * distance));
        }
        found.truncate(count);
        found.iter().for_each(|&index| prefetch(&self.images[index as usize]));
        found.into_iter().map(|index| &self.images[index as usize])
    }

    fn add(
        &mut self,
        (name, own): (Rc<str>, Option<usize>),
        identity: Identity,
        equipment: &Equipment,
    ) -> Result<Key, String> {
        let Identity { entity_type, force } = identity;
        let unknown =
            || format!("{name} has the type {entity_type}, which the equipment table lacks");
        let key = Key::new(&name, self.images.len());
        self.images.push(Image {
            kind: equipment.of_type(entity_type).ok_or_else(unknown)?,
            key,
            force,
            altimeter: Altimeter::default(),
            is_moving: false,
            is_destroyed: false,
            is_concealed: false,
            fired: Moment::default(),
        });
        self.positions.push(Vec2::ZERO);
        self.plots.push(Plot { force, ..Plot::default() });
        self.names.push((name.clone(), own));
        self.by_name.insert(name, key);
        Ok(key)
    }
}

fn square_of(point: Vec2, square_m: f64) -> (i32, i32) {
    /// A cast is far quicker than `floor`, and does the same above zero.
    const SHIFT: f64 = 1e9;
    ((point.x / square_m + SHIFT) as i32, (point.y / square_m + SHIFT) as i32)
}
