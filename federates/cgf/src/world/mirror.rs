//! Every vehicle in the federation, as its owner has shown it.

use std::collections::BTreeSet;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use sandtable_battlespace::{Altimeter, Landscape};
use sandtable_equipment::Equipment;
use sandtable_fom::rpr::DamageState;
use sandtable_geo::{Geocentric, Vec2};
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

pub(super) struct Mirror {
    images: Vec<Image>,
    by_name: FxHashMap<Rc<str>, Key>,
    /// The indices of those that are not destroyed, so that a look around passes over those that are far off.
    squares: FxHashMap<Square, Vec<u32>>,
    /// Their positions once more, by index. A look around runs over these alone.
    positions: Vec<Vec2>,
    square_m: f64,
    /// Those that move, or have been shown since they were last put in their places.
    astir: Vec<Key>,
}

pub(super) struct Image {
    pub name: Rc<str>,
    pub force: u32,
    /// An index into the equipment table.
    pub kind: usize,
    /// Where dead reckoning puts it now.
    pub position: Vec2,
    pub velocity: Vec2,
    pub altimeter: Altimeter,
    pub is_destroyed: bool,
    pub is_concealed: bool,
    pub fired: Moment,
    pub key: Key,
    /// When and where it was last shown.
    fix: Option<(LogicalTime, Vec2)>,
    square: Option<Square>,
    is_astir: bool,
}

impl Mirror {
    pub fn new(equipment: &Equipment) -> Self {
        let sight_m = equipment.vehicles.iter().map(|kind| kind.sight_m).fold(1.0, f64::max);
        let (images, by_name, squares, positions, astir) = Default::default();
        Self { images, by_name, squares, positions, square_m: sight_m, astir }
    }

    pub fn get(&self, key: Key) -> &Image {
        &self.images[key.index()]
    }

    pub fn named(&self, name: &str) -> Option<&Image> {
        self.by_name.get(name).map(|&key| self.get(key))
    }

    pub fn reflect(
        &mut self,
        news: EntityNews,
        time: LogicalTime,
        equipment: &Equipment,
        landscape: &Landscape,
    ) -> Result<(), String> {
        if let Some(identity) = news.identity.filter(|_| !self.by_name.contains_key(&news.name)) {
            self.add(news.name.clone(), identity, equipment)?;
        }
        let unknown =
            || format!("{} was shown before its EntityType and ForceIdentifier", news.name);
        let image = &mut self.images[self.by_name.get(&news.name).ok_or_else(unknown)?.index()];
        if let Some(spatial) = news.spatial {
            image.fix = Some((time, landscape.point_below(spatial.location)));
            image.velocity =
                landscape.plane().project_direction(Geocentric(spatial.velocity.map(f64::from)));
        }
        if !std::mem::replace(&mut image.is_astir, true) {
            self.astir.push(image.key);
        }
        image.is_destroyed |= news.damage == Some(DamageState::DESTROYED);
        image.is_concealed = news.is_concealed.unwrap_or(image.is_concealed);
        Ok(())
    }

    pub fn note_shot(&mut self, shooter: &str, time: LogicalTime) {
        if let Some(key) = self.by_name.get(shooter) {
            self.images[key.index()].fired = Moment(Some(time));
        }
    }

    /// Moves every image on to a time, and says whether any is moving.
    pub fn reckon(&mut self, now: LogicalTime) -> bool {
        let mut is_any_moving = false;
        self.astir.sort_by_key(|key| key.index());
        self.astir.retain(|key| {
            let image = &mut self.images[key.index()];
            image.is_astir = image.velocity != Vec2::ZERO;
            let Some((time, position)) = image.fix else { return image.is_astir };
            image.position = position + image.velocity * now.since(time).as_secs_f64();
            self.positions[key.index()] = image.position;
            is_any_moving |= image.velocity != Vec2::ZERO && !image.is_destroyed;
            let square = (!image.is_destroyed)
                .then(|| (image.force, square_of(image.position, self.square_m)));
            if square != image.square {
                let index = key.index() as u32;
                if let Some(left) = std::mem::replace(&mut image.square, square) {
                    self.squares.entry(left).or_default().retain(|&it| it != index);
                }
                square.into_iter().for_each(|to| self.squares.entry(to).or_default().push(index));
            }
            image.is_astir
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
        found.into_iter().map(|index| &self.images[index as usize])
    }

    fn add(
        &mut self,
        name: Rc<str>,
        identity: Identity,
        equipment: &Equipment,
    ) -> Result<(), String> {
        let Identity { entity_type, force } = identity;
        let unknown =
            || format!("{name} has the type {entity_type}, which the equipment table lacks");
        let key = Key::new(&name, self.images.len());
        self.images.push(Image {
            kind: equipment.of_type(entity_type).ok_or_else(unknown)?,
            name: name.clone(),
            force,
            position: Vec2::ZERO,
            velocity: Vec2::ZERO,
            altimeter: Altimeter::default(),
            is_destroyed: false,
            is_concealed: false,
            fired: Moment::default(),
            key,
            fix: None,
            square: None,
            is_astir: false,
        });
        self.positions.push(Vec2::ZERO);
        self.by_name.insert(name, key);
        Ok(())
    }
}

fn square_of(point: Vec2, square_m: f64) -> (i32, i32) {
    /// A cast is far quicker than `floor`, and does the same above zero.
    const SHIFT: f64 = 1e9;
    ((point.x / square_m + SHIFT) as i32, (point.y / square_m + SHIFT) as i32)
}
