//! The places of known enemies, kept so that four distances are worked out at once.

use sandtable_geo::Vec2;
use wide::f32x4;

use super::blocks::bits;

const LANES: usize = 4;

#[derive(Default)]
pub struct Enemies {
    /// Their eastings and northings. The last lanes may be empty, and are then infinitely far away.
    fours: Vec<[f32x4; 2]>,
    count: usize,
}

impl Enemies {
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    #[inline]
    pub fn push(&mut self, place: [f32; 2]) {
        if self.count.is_multiple_of(LANES) {
            self.fours.push([f32x4::splat(f32::INFINITY); 2]);
        }
        for (four, at) in self.fours[self.count / LANES].iter_mut().zip(place) {
            four.as_mut_array()[self.count % LANES] = at;
        }
        self.count += 1;
    }

    /// The distance from a place to the nearest, which is infinite if there is none.
    #[inline(always)]
    pub fn nearest(&self, place: Vec2) -> f32 {
        let lanes = self.squares(place).fold(f32x4::splat(f32::INFINITY), f32x4::fast_min);
        super::row::least(lanes).sqrt()
    }

    /// Visits those that are less than a distance from a place.
    #[inline(always)]
    pub fn each_within(&self, place: Vec2, distance: f32, mut visit: impl FnMut([f32; 2])) {
        for (four, squares) in self.fours.iter().zip(self.squares(place)) {
            let near = squares.simd_lt(f32x4::splat(distance * distance)).to_bitmask();
            bits(near.into()).for_each(|lane| visit(four.map(|it| it.as_array()[lane])));
        }
    }

    #[inline(always)]
    fn squares(&self, place: Vec2) -> impl Iterator<Item = f32x4> {
        let [x, y] = [place.x, place.y].map(|it| f32x4::splat(it as f32));
        self.fours
            .iter()
            .map(move |&[east, north]| (east - x) * (east - x) + (north - y) * (north - y))
    }
}
