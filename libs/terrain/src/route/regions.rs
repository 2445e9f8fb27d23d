//! The coarse graph for one mobility.
//!
//! A region is a connected patch of one kind of passable ground within a block. Two are linked
//! only where a vehicle can step from one into the other. So regions are connected exactly when
//! their cells are: no bridge is too narrow to count, and no river too thin.
//!
//! Regions are numbered as they are discovered, so no result may depend on their numbers.

use std::ops::Range;

use sandtable_geo::Vec2;

use super::blocks::{Blocks, CELLS, EAST_EDGE, SIDE, WEST_EDGE, bits, cells_with, spread};
use super::line::{Cell, centre_of};
use crate::Mobility;
use crate::mobility::{Going, SLOPES};

/// Slower ground than this costs no more, which keeps sums well within an `f32`.
const MAX_PACE: f64 = 1e4;
/// A route picks its way through a region, so the slope that it meets is this far from the mean
/// towards the gentlest. In mountains it follows ridges and the floors of valleys.
const LANE: f32 = 0.6;

#[derive(Clone, Copy)]
pub struct Region {
    pub cells: u64,
    pub block: u32,
    /// The mean of its cells' places.
    pub centre: [f32; 2],
    /// The cost of a cell's length, on the way through it.
    pub pace: f32,
    /// By how many steps its mean slope exceeds its gentlest. The more, the less sure its pace is.
    pub roughness: f32,
    /// The side of a square of the same area.
    width: f32,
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
    /// For each kind of ground but water, how many of the slopes from level on can be driven.
    slopes: [u8; 5],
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
        let paces: [f32; 256] =
            std::array::from_fn(|going| match mobility.speed(Going(going as u8)) {
                speed if speed > 0.0 => (mobility.fastest() / speed).min(MAX_PACE) as f32,
                _ => f32::INFINITY,
            });
        let slopes = std::array::from_fn(|kind| {
            let of_kind = &paces[kind * usize::from(SLOPES)..][..usize::from(SLOPES)];
            of_kind.iter().take_while(|pace| pace.is_finite()).count() as u8
        });
        let (of_block, regions, links) = Default::default();
        Self { mobility, slopes, paces, of_block, regions, links, lands: 0 }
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

    #[inline(never)]
    fn divide(&mut self, block: usize) {
        let corner = centre_of(self.blocks.cells_of(block)(0));
        let (goings, known) = (self.blocks.goings(block), &mut *self.known);
        let first = known.regions.len();
        let (least, most) = (goings.iter())
            .fold((u8::MAX, 0), |(least, most), going| (going.0.min(least), going.0.max(most)));
        for kind in least / SLOPES..(most / SLOPES + 1).min(known.slopes.len() as u8) {
            let mut left = cells_with(goings, kind * SLOPES, known.slopes[usize::from(kind)]);
            while left != 0 {
                let cells = first_patch(left);
                left &= !cells;
                known.regions.push(describe(cells, block, corner, goings, &known.paces));
            }
        }
        known.of_block[block] = Span::new(first..known.regions.len()).0;
    }

    /// Lists the links of all the regions in a block.
    #[inline(never)]
    fn connect(&mut self, block: usize) {
        let blocks = self.blocks.around(block);
        for block in blocks {
            self.regions_in(block);
        }
        let Regions { of_block, regions, links, .. } = &mut *self.known;
        let around = |i: usize| Span(of_block[blocks[i]]).range();
        let passable = |i| regions[around(i)].iter().fold(0, |all, region| all | region.cells);
        let beside = [passable(1), passable(3), passable(5), passable(7)];
        for from in around(4) {
            let (first, region) = (links.len(), regions[from]);
            for (i, reach) in steps_from(region.cells, beside).into_iter().enumerate() {
                for to in around(i) {
                    if regions[to].cells & reach != 0 {
                        links.push(Link {
                            to: to as u32,
                            cost: cost_between(&region, &regions[to]),
                        });
                    }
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

fn describe(
    cells: u64,
    block: usize,
    corner: Vec2,
    goings: &[Going; CELLS],
    paces: &[f32; 256],
) -> Region {
    let going = |bit: usize| usize::from(goings[bit].0);
    let add = |[count, east, north, sum, least]: [usize; 5], bit: usize| {
        [count + 1, east + bit % SIDE, north + bit / SIDE, sum + going(bit), least.min(going(bit))]
    };
    let none = [0, 0, 0, 0, u8::MAX.into()];
    // Most regions are whole blocks, for which the compiler knows the first three sums.
    let sums =
        if cells == u64::MAX { (0..CELLS).fold(none, add) } else { bits(cells).fold(none, add) };
    let [count, east, north, sum, least] = sums.map(|sum| sum as i32 as f32);
    let roughness = sum / count - least;
    let typical = sum / count - LANE * roughness;
    let (below, part) = (typical as usize, typical - typical as i32 as f32);
    let above = below + usize::from(part > 0.0);
    Region {
        cells,
        block: block as u32,
        centre: [corner.x as f32 + east / count, corner.y as f32 + north / count],
        pace: paces[below] + (paces[above] - paces[below]) * part,
        roughness,
        width: count.sqrt(),
        land: 0,
        links: Span::UNKNOWN,
    }
}

/// The cells one step from a set, in each of the 3 × 3 blocks around it, given the passable
/// cells of the four blocks beside it.
fn steps_from(cells: u64, [south, west, east, north]: [u64; 4]) -> [u64; 9] {
    let [south_west, south_east, north_west, north_east] = [0, 7, 56, 63];
    // A diagonal step needs both the cells that it passes between.
    let diagonal = |own: u32, far: u32, (a, a_bit): (u64, u32), (b, b_bit): (u64, u32)| {
        (cells >> own & a >> a_bit & b >> b_bit & 1) << far
    };
    [
        diagonal(south_west, north_east, (south, north_west), (west, south_east)),
        cells << 56,
        diagonal(south_east, north_west, (south, north_east), (east, south_west)),
        (cells & WEST_EDGE) << 7,
        spread(cells) & !cells,
        (cells & EAST_EDGE) >> 7,
        diagonal(north_west, south_east, (north, south_west), (west, north_east)),
        cells >> 56,
        diagonal(north_east, south_west, (north, south_east), (east, north_west)),
    ]
}

/// The way between two centres is shared out by the regions' widths.
fn cost_between(a: &Region, b: &Region) -> f32 {
    let (east, north) = (a.centre[0] - b.centre[0], a.centre[1] - b.centre[1]);
    let length = (east * east + north * north).sqrt().max(1.0);
    length * (a.pace * a.width + b.pace * b.width) / (a.width + b.width)
}
