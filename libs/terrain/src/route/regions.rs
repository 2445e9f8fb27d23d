//! The nodes of the coarse graph.
//!
//! A region is a connected part of one kind of passable ground within a block. Two are linked
//! only where a vehicle can step from one into the other. So regions are connected exactly when
//! their cells are: no bridge is too narrow to count, and no river too thin.

use sandtable_geo::Vec2;

use super::blocks::{Blocks, CELLS, EAST_EDGE, WEST_EDGE, cells_with, masks_of, spread};
use super::line::centre_of;
use crate::Mobility;
use crate::mobility::{Going, SLOPES};

/// A route picks its way through a region, so the slope that it meets is this far from the mean
/// towards the gentlest. In mountains it follows ridges and the floors of valleys.
const LANE: f32 = 0.6;

#[derive(Clone, Copy)]
pub struct Region {
    pub cells: u64,
    pub block: u32,
    /// The mean of its cells' places.
    pub centre: [f32; 2],
    /// The going on the way through it, which may lie between two.
    pub going: f32,
    /// By how many steps its mean slope exceeds its gentlest. The more, the less sure its pace is.
    pub roughness: f32,
    /// The side of a square of the same area.
    pub width: f32,
}

impl Region {
    pub fn centre(&self) -> Vec2 {
        Vec2::new(self.centre[0].into(), self.centre[1].into())
    }
}

/// For each kind of ground but water, how many of the slopes from level on can be driven.
#[derive(Clone, Copy, PartialEq)]
pub struct Grip([u8; 5]);

impl Grip {
    pub fn of(mobility: &Mobility) -> Self {
        let slopes: [u8; SLOPES as usize] = std::array::from_fn(|slope| slope as u8);
        Self(std::array::from_fn(|kind| {
            let can_drive = |slope: &u8| mobility.speed(Going(kind as u8 * SLOPES + slope)) > 0.0;
            slopes.partition_point(can_drive) as u8
        }))
    }

    /// Adds the regions of a block to a list.
    #[inline(always)]
    pub fn divide(&self, blocks: &Blocks, block: usize, regions: &mut Vec<Region>) {
        let (corner, goings) = (centre_of(blocks.cells_of(block)(0)), blocks.goings(block));
        let (least, most) = (goings.iter())
            .fold((u8::MAX, 0), |(least, most), going| (going.0.min(least), going.0.max(most)));
        for kind in least / SLOPES..(most / SLOPES + 1).min(self.0.len() as u8) {
            let mut left = cells_with(goings, kind * SLOPES, self.0[usize::from(kind)]);
            while left != 0 {
                let cells = first_part(left);
                left &= !cells;
                regions.push(describe(cells, block, corner, goings));
            }
        }
    }
}

/// The part of a set that is connected by edges to its first cell.
#[inline(always)]
fn first_part(set: u64) -> u64 {
    let mut part = if set == u64::MAX { set } else { set & set.wrapping_neg() };
    loop {
        let grown = spread(part) & set;
        if grown == part {
            return part;
        }
        part = grown;
    }
}

#[inline(always)]
fn describe(cells: u64, block: usize, corner: Vec2, goings: &[Going; CELLS]) -> Region {
    /// The cells whose number has each of its six bits. Three of those are the column, and three the row.
    const WITH_BIT: [u64; 6] = [
        0xaaaa_aaaa_aaaa_aaaa,
        0xcccc_cccc_cccc_cccc,
        0xf0f0_f0f0_f0f0_f0f0,
        0xff00_ff00_ff00_ff00,
        0xffff_0000_ffff_0000,
        0xffff_ffff_0000_0000,
    ];
    let with = |bit: usize| (cells & WITH_BIT[bit]).count_ones() << (bit % 3);
    let (east, north) = (with(0) + with(1) + with(2), with(3) + with(4) + with(5));
    let (mut sum, mut least) = (0, u8::MAX);
    for (going, mask) in goings.iter().zip(masks_of(cells)) {
        (sum, least) = (sum + u32::from(going.0 & mask), least.min(going.0 | !mask));
    }
    let [count, east, north, sum, least] =
        [cells.count_ones(), east, north, sum, least.into()].map(|sum| sum as i32 as f32);
    let roughness = sum / count - least;
    Region {
        cells,
        block: block as u32,
        centre: [corner.x as f32 + east / count, corner.y as f32 + north / count],
        going: sum / count - LANE * roughness,
        roughness,
        width: count.sqrt(),
    }
}

/// The cells one step from a set, in each of the 3 × 3 blocks around it, given the passable
/// cells of the four blocks beside it.
pub fn steps_from(cells: u64, [south, west, east, north]: [u64; 4]) -> [u64; 9] {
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
