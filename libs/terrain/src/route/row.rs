//! A number for each cell along a block's side, for the processor's vector instructions.

use std::ops::{Add, Mul, Sub};

use wide::f32x4;

use super::blocks::SIDE;

/// The even cells are kept apart from the odd ones, so that half of the neighbours are in line already.
#[derive(Clone, Copy)]
pub struct Row([f32x4; 2]);

/// The rows of a block from the south, or its columns from the west.
pub type Square = [Row; SIDE];

impl Row {
    pub const INFINITE: Self = Self([f32x4::from_array([f32::INFINITY; 4]); 2]);

    #[inline(always)]
    pub fn splat(value: f32) -> Self {
        Self([f32x4::splat(value); 2])
    }

    #[inline(always)]
    pub fn from_fn(value: impl Fn(usize) -> f32) -> Self {
        let half =
            |i: usize| f32x4::from_array([value(i), value(i + 2), value(i + 4), value(i + 6)]);
        Self([half(0), half(1)])
    }

    #[inline(always)]
    pub fn get(&self, cell: usize) -> f32 {
        self.0[cell % 2].as_array()[cell / 2]
    }

    #[inline(always)]
    pub fn set(&mut self, cell: usize, value: f32) {
        self.0[cell % 2].as_mut_array()[cell / 2] = value;
    }

    /// Each value moves on to the next cell, and the last comes round to the first.
    #[inline(always)]
    pub fn forward(self) -> Self {
        let [a, b, c, d] = self.0[1].to_array();
        Self([f32x4::from_array([d, a, b, c]), self.0[0]])
    }

    /// The inverse of [`Self::forward`].
    #[inline(always)]
    pub fn back(self) -> Self {
        let [a, b, c, d] = self.0[0].to_array();
        Self([self.0[1], f32x4::from_array([b, c, d, a])])
    }

    #[inline(always)]
    pub fn min(self, other: Self) -> Self {
        self.zip(other, f32x4::fast_min)
    }

    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        self.zip(other, f32x4::fast_max)
    }

    #[inline(always)]
    pub fn sqrt(self) -> Self {
        Self([self.0[0].sqrt(), self.0[1].sqrt()])
    }

    /// Its values where `a` is less than `b`, and infinity elsewhere.
    #[inline(always)]
    pub fn where_less(self, a: Self, b: Self) -> Self {
        self.zip(a.zip(b, |a, b| a.simd_ge(b) & f32x4::splat(f32::INFINITY)), Add::add)
    }

    /// Whether any number of the first of a pair is less than that of the second.
    #[inline(always)]
    pub fn is_any_less(pairs: impl Iterator<Item = [Self; 2]>) -> bool {
        let less = pairs.map(|[a, b]| a.zip(b, |a, b| a.simd_lt(b)));
        less.fold(f32x4::ZERO, |all, Self([even, odd])| all | even | odd).any()
    }

    #[inline(always)]
    pub fn least(self) -> f32 {
        least(self.0[0].fast_min(self.0[1]))
    }

    #[inline(always)]
    fn zip(self, other: Self, join: impl Fn(f32x4, f32x4) -> f32x4) -> Self {
        Self([join(self.0[0], other.0[0]), join(self.0[1], other.0[1])])
    }
}

impl Add for Row {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        self.zip(other, Add::add)
    }
}

impl Sub for Row {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self.zip(other, Sub::sub)
    }
}

impl Mul for Row {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        self.zip(other, Mul::mul)
    }
}

#[inline(always)]
pub fn least(four: f32x4) -> f32 {
    // Unlike `f32::min`, it is one instruction.
    let less = |a: f32, b: f32| if a < b { a } else { b };
    let [a, b, c, d] = four.to_array();
    less(less(a, c), less(b, d))
}

/// Writes rows as columns, or columns as rows.
#[inline(always)]
pub fn transpose(square: &Square, turned: &mut Square) {
    for (rows, half) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
        let of = |i: usize| square[rows + 2 * i].0[half];
        for (i, four) in f32x4::transpose([of(0), of(1), of(2), of(3)]).into_iter().enumerate() {
            turned[half + 2 * i].0[rows] = four;
        }
    }
}
