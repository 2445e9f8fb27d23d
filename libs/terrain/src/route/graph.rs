//! The coarse graph for all mobilities that can drive on the same ground, worked out a patch at a time as any thread asks for it.
//!
//! Regions are numbered as they are discovered, so no result may depend on their numbers.

use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{OnceLock, PoisonError, RwLock};

use sandtable_processor::{prefetch, vectorised};

use super::blocks::Blocks;
use super::line::Cell;
use super::regions::{Grip, Region, steps_from};
use crate::survey::{PATCH, PATCH_BLOCKS};

/// Stands for a region.
#[derive(Clone, Copy, PartialEq)]
pub struct Key {
    /// Less than [`Graph::len`]. Within a block the order depends only on the ground.
    pub number: u32,
    pub patch: u32,
}

#[derive(Clone, Copy)]
pub struct Link {
    pub to: Key,
    /// Between the regions' centres.
    length: f32,
    /// The sum of their widths.
    widths: f32,
}

impl Link {
    fn new(from: &Region, (to, region): (Key, &Region)) -> Self {
        let [east, north] = [0, 1].map(|axis| from.centre[axis] - region.centre[axis]);
        let length = (east * east + north * north).sqrt().max(1.0);
        Self { to, length, widths: from.width + region.width }
    }

    /// The same in both directions, given each region's pace times its width. The way is shared out by those widths.
    #[inline(always)]
    pub fn cost(&self, [one, other]: [f32; 2]) -> f32 {
        self.length * (one + other) / self.widths
    }
}

/// What every search needs comes first, in one line of the cache.
#[repr(C, align(64))]
struct Patch {
    /// The number of its first region.
    first: u32,
    regions: Box<[Region]>,
    /// These come later, since they need the regions of the patches around.
    links: OnceLock<Links>,
    /// Where those of each block begin, and where the last end.
    starts: [u16; PATCH_BLOCKS + 1],
    /// By block, the cells of all its regions.
    passable: [u64; PATCH_BLOCKS],
}

struct Links {
    all: Box<[Link]>,
    /// Where those of each region begin, and where the last end.
    starts: Box<[u32]>,
}

/// The regions of a block.
#[derive(Clone, Copy)]
struct Share<'a> {
    first: Key,
    regions: &'a [Region],
    passable: u64,
}

pub struct Graph {
    pub blocks: Blocks,
    pub grip: Grip,
    patches: Box<[OnceLock<Box<Patch>>]>,
    discovered: AtomicU32,
    /// By region. Once all that can be reached from one is known, just those have its number here.
    lands: RwLock<Vec<Option<u32>>>,
}

impl Graph {
    pub fn new(blocks: Blocks, grip: Grip) -> Self {
        Self {
            patches: (0..blocks.patches()).map(|_| OnceLock::new()).collect(),
            blocks,
            grip,
            discovered: 0.into(),
            lands: RwLock::default(),
        }
    }

    /// The number of regions discovered so far.
    pub fn len(&self) -> usize {
        self.discovered.load(Ordering::Relaxed) as usize
    }

    #[inline]
    pub fn region(&self, key: Key) -> &Region {
        let patch = self.patch(key.patch as usize);
        &patch.regions[(key.number - patch.first) as usize]
    }

    /// The region of a cell on the grid, unless it is impassable.
    pub fn region_at(&self, cell: Cell) -> Option<Key> {
        let (block, bit) = self.blocks.locate(cell);
        self.regions_in(block).find(|&key| self.region(key).cells >> bit & 1 == 1)
    }

    /// Those of a patch, and the number of the first.
    #[inline]
    pub fn regions_of(&self, patch: usize) -> (usize, &[Region]) {
        let Patch { first, regions, .. } = self.patch(patch);
        (*first as usize, regions)
    }

    pub fn regions_in(&self, block: usize) -> impl Iterator<Item = Key> {
        self.share(block).keyed().map(|(key, _)| key)
    }

    #[inline]
    pub fn has_regions_in(&self, block: usize) -> bool {
        let (patch, number) = self.blocks.patch_of(block);
        self.patch(patch).passable[number] != 0
    }

    /// In an order that depends only on the ground.
    #[inline(always)]
    pub fn links_of(&self, key: Key) -> &[Link] {
        let patch = self.patch(key.patch as usize);
        let Links { all, starts } = patch.links.get_or_init(|| self.connect(key.patch as usize));
        &all[span(starts, (key.number - patch.first) as usize)]
    }

    /// Hints that a search is about to go through a patch. It would miss each line of the cache in turn.
    pub fn prefetch(&self, patch: usize) {
        let Patch { regions, links, .. } = self.patch(patch);
        prefetch(&**regions);
        links.get().inspect(|links| prefetch(&*links.all));
    }

    /// Records that these regions, by number, are connected to each other and to no others.
    pub fn enclose(&self, numbers: &[u32]) {
        let mut lands = self.lands.write().unwrap_or_else(PoisonError::into_inner);
        lands.resize(self.len(), None);
        numbers.iter().for_each(|&number| lands[number as usize] = Some(numbers[0]));
    }

    /// Whether it is known that nothing leads from one region to the other.
    pub fn parts(&self, a: Key, b: Key) -> bool {
        let lands = self.lands.read().unwrap_or_else(PoisonError::into_inner);
        let land = |key: Key| lands.get(key.number as usize).copied().flatten();
        land(a) != land(b)
    }

    #[inline]
    fn patch(&self, patch: usize) -> &Patch {
        self.patches[patch].get_or_init(|| self.divide(patch))
    }

    #[inline]
    fn share(&self, block: usize) -> Share<'_> {
        let (index, number) = self.blocks.patch_of(block);
        let patch = self.patch(index);
        let span = span(&patch.starts, number);
        let first = Key { number: patch.first + span.start as u32, patch: index as u32 };
        Share { first, regions: &patch.regions[span], passable: patch.passable[number] }
    }

    fn divide(&self, patch: usize) -> Box<Patch> {
        let mut regions = Vec::with_capacity(2 * PATCH_BLOCKS);
        let (mut starts, mut passable) = ([0; PATCH_BLOCKS + 1], [0; PATCH_BLOCKS]);
        for (i, block) in self.blocks.in_patch(patch).into_iter().enumerate() {
            vectorised(
                #[inline(always)]
                || self.grip.divide(&self.blocks, block, &mut regions),
            );
            starts[i + 1] = regions.len() as u16;
            passable[i] = regions[span(&starts, i)].iter().fold(0, |all, it| all | it.cells);
        }
        let first = self.discovered.fetch_add(regions.len() as u32, Ordering::Relaxed);
        let (regions, links) = (regions.into(), OnceLock::new());
        Box::new(Patch { first, regions, starts, passable, links })
    }

    fn connect(&self, patch: usize) -> Links {
        let count = self.patch(patch).regions.len();
        let (mut all, mut starts) = (Vec::with_capacity(8 * count), Vec::with_capacity(count + 1));
        starts.push(0);
        let shares = self.blocks.in_and_round_patch(patch).map(|row| row.map(|it| self.share(it)));
        for (row, column) in (0..PATCH_BLOCKS).map(|block| (block / PATCH, block % PATCH)) {
            let around: [&Share; 9] = std::array::from_fn(|i| &shares[row + i / 3][column + i % 3]);
            let passable = |i: usize| around[i].passable;
            let beside = [passable(1), passable(3), passable(5), passable(7)];
            for from in around[4].regions {
                for (share, reach) in around.iter().zip(steps_from(from.cells, beside)) {
                    let mut left = reach & share.passable;
                    for (to, region) in share.keyed() {
                        if left == 0 {
                            break;
                        }
                        if region.cells & left != 0 {
                            all.push(Link::new(from, (to, region)));
                            left &= !region.cells;
                        }
                    }
                }
                starts.push(all.len() as u32);
            }
        }
        Links { all: all.into(), starts: starts.into() }
    }
}

impl<'a> Share<'a> {
    fn keyed(self) -> impl Iterator<Item = (Key, &'a Region)> {
        let key = move |i: usize| Key { number: self.first.number + i as u32, ..self.first };
        self.regions.iter().enumerate().map(move |(i, region)| (key(i), region))
    }
}

#[inline]
fn span<T: Copy + Into<u32>>(starts: &[T], index: usize) -> Range<usize> {
    starts[index].into() as usize..starts[index + 1].into() as usize
}
