//! Smooth pseudo-random fields, in arithmetic that is the same on every machine.

use sandtable_geo::Vec2;
use sandtable_processor::vectorised;

use crate::Bounds;

/// The points that are worked out together.
pub(super) const RUN: usize = 32;

/// A number for each of a run of points.
pub(super) type Run = [f64; RUN];

/// Gradient noise, mostly between -0.5 and 0.5 and never beyond 1, with features about `size` across.
pub(super) fn noise(seed: u32, point: Vec2, size: f64) -> f64 {
    let ([column, row], offset) = split(on_lattice(point, size));
    let [column, row] = [column as u32, row as u32];
    blend([0, 1, 2, 3].map(|corner| hash(seed, column + corner % 2, row + corner / 2)), offset)
}

/// The same [`noise`] within some bounds, many times faster than singly.
pub(super) struct Field {
    size: f64,
    /// The first node, and the nodes in a row.
    first: [f64; 2],
    columns: usize,
    /// The hash of each node, row by row.
    nodes: Vec<u32>,
}

impl Field {
    pub fn new(seed: u32, size: f64, Bounds { low, high }: Bounds) -> Self {
        let corners = [low, Vec2::new(low.x, high.y), Vec2::new(high.x, low.y), high];
        let Bounds { low, high } = Bounds::around(corners.map(|it| on_lattice(it, size)));
        let [columns, rows] =
            [(low.x, high.x), (low.y, high.y)].map(|(low, high)| low as u32..high as u32 + 2);
        let mut nodes = Vec::with_capacity(columns.len() * rows.len());
        rows.for_each(|row| nodes.extend(columns.clone().map(|column| hash(seed, column, row))));
        Self { size, first: split(low).0, columns: columns.len(), nodes }
    }

    /// From the eastings and the northings of some points.
    pub fn at(&self, [east, north]: &[Run; 2]) -> Run {
        /// Adding this to a whole number that is not negative leaves it in the low bits. Unlike a cast, it vectorises.
        const ROUNDER: f64 = (1_u64 << 52) as f64;
        vectorised(
            #[inline(always)]
            || {
                let (mut nodes, [mut x, mut y]) = ([0; RUN], [[0.0; RUN]; 2]);
                for i in 0..RUN {
                    let place = on_lattice(Vec2::new(east[i], north[i]), self.size);
                    let ([column, row], offset) = split(place);
                    let node = (row - self.first[1]) * self.columns as f64 + column - self.first[0];
                    (nodes[i], x[i], y[i]) = ((node + ROUNDER).to_bits(), offset.x, offset.y);
                }
                let [mut a, mut b, mut c, mut d] = [[0; RUN]; 4];
                let (all, above) = (&self.nodes[..], self.columns);
                for i in 0..RUN {
                    let node = nodes[i] as u32 as usize;
                    let round = &all[node..node + above + 2];
                    [a[i], b[i], c[i], d[i]] = [round[0], round[1], round[above], round[above + 1]];
                }
                let mut values = [0.0; RUN];
                for i in 0..RUN {
                    values[i] = blend([a[i], b[i], c[i], d[i]], Vec2::new(x[i], y[i]));
                }
                values
            },
        )
    }
}

/// The lattice is turned, so that nothing lines up with north.
#[inline(always)]
fn on_lattice(Vec2 { x, y }: Vec2, size: f64) -> Vec2 {
    /// Keeps places above zero.
    const SHIFT: f64 = 4096.37;
    Vec2::new(0.8 * x + 0.6 * y, 0.8 * y - 0.6 * x) * size.recip() + Vec2::new(SHIFT, SHIFT)
}

/// The node before a place, and the offset from that.
#[inline(always)]
fn split(place: Vec2) -> ([f64; 2], Vec2) {
    let (column, row) = (place.x.floor(), place.y.floor());
    ([column, row], place - Vec2::new(column, row))
}

/// From the hashes of the four nodes round a place, row by row.
#[inline(always)]
fn blend([a, b, c, d]: [u32; 4], Vec2 { x, y }: Vec2) -> f64 {
    let south = mix(tilt(a, x, y), tilt(b, x - 1.0, y), ease(x));
    let north = mix(tilt(c, x, y - 1.0), tilt(d, x - 1.0, y - 1.0), ease(x));
    mix(south, north, ease(y))
}

/// The height at an offset from a node of a plane through it, whose slopes the bits give.
#[inline(always)]
fn tilt(bits: u32, x: f64, y: f64) -> f64 {
    (f64::from(bits as i16) * x + f64::from((bits >> 16) as i16) * y) / 32_768.0
}

/// Rises smoothly from 0 to 1 as `share` does, and is level beyond.
#[inline(always)]
pub(super) fn ease(share: f64) -> f64 {
    let share = share.clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

#[inline(always)]
pub(super) fn mix(from: f64, to: f64, share: f64) -> f64 {
    from + (to - from) * share
}

/// Well-mixed bits.
#[inline]
pub(super) fn hash(seed: u32, a: u32, b: u32) -> u32 {
    let key =
        (u64::from(a) << 32 | u64::from(b)) ^ u64::from(seed).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let bits = key.wrapping_mul(0xbf58_476d_1ce4_e5b9);
    ((bits ^ bits >> 31).wrapping_mul(0x94d0_49bb_1331_11eb) >> 32) as u32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_field_has_the_noise_of_each_point_alone_even_at_its_corners() {
        let bounds = Bounds { low: Vec2::new(-7.0, -3.0), high: Vec2::new(0.0, 6.0) };
        let points = [
            std::array::from_fn(|i| -((i % 8) as f64)),
            std::array::from_fn(|i| (i / 8 * 3) as f64 - 3.0),
        ];
        for size in [0.24, 1.0, 30.0] {
            let alone = |i: usize| noise(5, Vec2::new(points[0][i], points[1][i]), size);
            assert_eq!(Field::new(5, size, bounds).at(&points), std::array::from_fn(alone));
        }
    }
}
