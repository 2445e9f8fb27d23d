//! The coarse graph for one mobility.
//!
//! A region is a connected patch of one kind of passable ground within a block. Two are linked
//! only where a vehicle can step from one into the other. So regions are connected exactly when
//! their cells are: no bridge is too narrow to count, and no river too thin.
//!
//! Regions are numbered as they are discovered, so no result may depend on their numbers.

use std::ops::Range;

use sandtable_geo::Vec2;

use super::blocks::{Blocks, CELLS, EAST_EDGE, SIDE, WEST_EDGE, bits, spread};
use super::line::{Cell, centre_of};
use crate::mobility::Going;
use crate::{Ground, Mobility};

/// Slower ground than this costs no more, which keeps sums well within an `f32`.
const MAX_PACE: f64 = 1e4;

#[derive(Clone, Copy)]
pub struct Region {
    pub cells: u64,
    pub block: u32,
    /// The mean of its cells' places.
    pub centre: [f32; 2],
    /// The cost of a cell's length, at the mean speed.
    pub pace: f32,
    /// Once all that can be reached from here is known, a number that just those regions have.
    /// Until then, 0.
    pub land: u32,
    /// Where its links are listed, once they are known.
    links: Span,
}

impl Region {
    pub fn centre(&self) -> Vec2 {
        Vec2::new(self.centre[0].into(), self.centre[1].into())
    }
}

#[derive(Clone, Copy)]
pub struct Link {
    pub to: u32,
    /// The same in both directions.
    pub cost: f32,
}

/// A run of items in a list, or 0 for one that is not worked out yet.
#[derive(Clone, Copy, PartialEq)]
struct Span(u64);

impl Span {
    const UNKNOWN: Self = Self(0);

    fn new(range: Range<usize>) -> Self {
        Self((range.start as u64) << 32 | (range.len() as u64 + 1))
    }

    fn range(self) -> Range<usize> {
        let start = (self.0 >> 32) as usize;
        start..start + self.0 as u32 as usize - 1
    }
}

/// What is known so far for one mobility.
pub struct Regions {
    pub mobility: Mobility,
    /// By going, the share of the top speed.
    speeds: [f32; 256],
    /// By going, the cost of a cell's length: at least 1, and infinite where it is impassable.
    paces: [f32; 256],
    /// The bits of a [`Span`] for each block. Pages of zeros take no memory until they are written.
    of_block: Vec<u64>,
    regions: Vec<Region>,
    links: Vec<Link>,
    lands: u32,
}

impl Regions {
    pub fn new(mobility: Mobility) -> Self {
        let paces = std::array::from_fn(|going| match mobility.speed(Going(going as u8)) {
            speed if speed > 0.0 => (mobility.fastest() / speed).min(MAX_PACE) as f32,
            _ => f32::INFINITY,
        });
        let (of_block, regions, links) = Default::default();
        Self { mobility, speeds: paces.map(f32::recip), paces, of_block, regions, links, lands: 0 }
    }

    pub fn len(&self) -> usize {
        self.regions.len()
    }
}

/// The ground as one mobility finds it, worked out as it is asked for.
pub struct Map<'a> {
    pub blocks: &'a mut Blocks,
    known: &'a mut Regions,
}

impl<'a> Map<'a> {
    pub fn new(blocks: &'a mut Blocks, known: &'a mut Regions) -> Self {
        if known.of_block.is_empty() {
            known.of_block = vec![0; blocks.len()];
        }
        Self { blocks, known }
    }

    /// The number of regions discovered so far.
    pub fn len(&self) -> usize {
        self.known.len()
    }

    pub fn region(&self, region: usize) -> &Region {
        &self.known.regions[region]
    }

    #[inline]
    pub fn going(&mut self, cell: Cell) -> Going {
        let (block, bit) = self.blocks.locate(cell);
        self.blocks.goings(block)[bit]
    }

    pub fn pace(&self, going: Going) -> f32 {
        self.known.paces[usize::from(going.0)]
    }

    /// The region of a cell on the grid, unless it is impassable.
    pub fn region_at(&mut self, cell: Cell) -> Option<usize> {
        let (block, bit) = self.blocks.locate(cell);
        self.regions_in(block).find(|&region| self.region(region).cells >> bit & 1 == 1)
    }

    #[inline]
    pub fn regions_in(&mut self, block: usize) -> Range<usize> {
        if Span(self.known.of_block[block]) == Span::UNKNOWN {
            self.divide(block);
        }
        Span(self.known.of_block[block]).range()
    }

    /// The numbers of a region's links, in an order that depends only on the ground.
    #[inline]
    pub fn links_of(&mut self, region: usize) -> Range<usize> {
        if self.region(region).links == Span::UNKNOWN {
            self.connect(self.region(region).block as usize);
        }
        self.region(region).links.range()
    }

    pub fn link(&self, link: usize) -> Link {
        self.known.links[link]
    }

    /// Records that these regions are connected to each other and to no others.
    pub fn enclose(&mut self, regions: impl IntoIterator<Item = usize>) {
        self.known.lands += 1;
        for region in regions {
            self.known.regions[region].land = self.known.lands;
        }
    }

    fn divide(&mut self, block: usize) {
        let corner = centre_of(self.blocks.cells_of(block)(0));
        let (goings, known) = (self.blocks.goings(block), &mut *self.known);
        let speeds = goings.map(|going| known.speeds[usize::from(going.0)]);
        let mut kinds = [0u64; Ground::ALL.len()];
        for (bit, going) in goings.iter().enumerate() {
            kinds[going.ground() as usize] |= u64::from(speeds[bit] > 0.0) << bit;
        }
        let first = known.regions.len();
        for mut left in kinds {
            while left != 0 {
                let cells = first_patch(left);
                left &= !cells;
                known.regions.push(describe(cells, block, corner, &speeds));
            }
        }
        known.of_block[block] = Span::new(first..known.regions.len()).0;
    }

    /// Lists the links of all the regions in a block.
    fn connect(&mut self, block: usize) {
        let around = self.blocks.around(block).map(|block| self.regions_in(block));
        let Regions { regions, links, .. } = &mut *self.known;
        let passable =
            around.clone().map(|range| regions[range].iter().fold(0, |all, r| all | r.cells));
        for from in around[4].clone() {
            let (first, region) = (links.len(), regions[from]);
            for (range, reach) in around.iter().zip(steps_from(region.cells, &passable)) {
                if reach != 0 {
                    let met = range.clone().filter(|&to| regions[to].cells & reach != 0);
                    links.extend(met.map(|to| Link {
                        to: to as u32,
                        cost: cost_between(&region, &regions[to]),
                    }));
                }
            }
            regions[from].links = Span::new(first..links.len());
        }
    }
}

/// The part of a set that is connected by edges to its first cell.
fn first_patch(set: u64) -> u64 {
    let mut patch = if set == u64::MAX { set } else { set & set.wrapping_neg() };
    loop {
        let grown = spread(patch) & set;
        if grown == patch {
            return patch;
        }
        patch = grown;
    }
}

fn describe(cells: u64, block: usize, corner: Vec2, speeds: &[f32; CELLS]) -> Region {
    let (mut count, mut speed, mut east, mut north) = (0.0, 0.0, 0, 0);
    for bit in bits(cells) {
        (count, speed) = (count + 1.0, speed + speeds[bit]);
        (east, north) = (east + bit % SIDE, north + bit / SIDE);
    }
    Region {
        cells,
        block: block as u32,
        centre: [corner.x as f32 + east as f32 / count, corner.y as f32 + north as f32 / count],
        pace: count / speed,
        land: 0,
        links: Span::UNKNOWN,
    }
}

/// The cells one step from a set, in each of the 3 × 3 blocks around it.
fn steps_from(cells: u64, passable: &[u64; 9]) -> [u64; 9] {
    let [south_west, south_east, north_west, north_east] = [0, 7, 56, 63];
    // A diagonal step needs both the cells that it passes between.
    let diagonal = |own: u32, far: u32, (a, a_bit): (usize, u32), (b, b_bit): (usize, u32)| {
        (cells >> own & passable[a] >> a_bit & passable[b] >> b_bit & 1) << far
    };
    [
        diagonal(south_west, north_east, (1, north_west), (3, south_east)),
        cells << 56,
        diagonal(south_east, north_west, (1, north_east), (5, south_west)),
        (cells & WEST_EDGE) << 7,
        spread(cells) & !cells,
        (cells & EAST_EDGE) >> 7,
        diagonal(north_west, south_east, (7, south_west), (3, north_east)),
        cells >> 56,
        diagonal(north_east, south_west, (7, south_east), (5, north_west)),
    ]
}

/// The way between two centres is shared out by the regions' widths.
fn cost_between(a: &Region, b: &Region) -> f32 {
    let [a_width, b_width] = [a, b].map(|region| (region.cells.count_ones() as f32).sqrt());
    let (east, north) = (a.centre[0] - b.centre[0], a.centre[1] - b.centre[1]);
    let length = (east * east + north * north).sqrt().max(1.0);
    length * (a.pace * a_width + b.pace * b_width) / (a_width + b_width)
}
