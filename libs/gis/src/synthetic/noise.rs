//! Smooth pseudo-random fields, in arithmetic that is the same on every machine.

use sandtable_geo::Vec2;

/// Gradient noise, mostly between -0.5 and 0.5, with features about `size` across.
pub(super) fn noise(seed: u32, point: Vec2, size: f64) -> f64 {
    // Far enough from zero that truncating rounds down.
    const SHIFT: f64 = 4096.37;
    // The lattice is turned, so that nothing lines up with north.
    let x = (0.8 * point.x + 0.6 * point.y) / size + SHIFT;
    let y = (0.8 * point.y - 0.6 * point.x) / size + SHIFT;
    let (column, row) = (x as u32, y as u32);
    let (x, y) = (x - f64::from(column), y - f64::from(row));
    let corner = |east: u32, north: u32| {
        let bits = hash(seed, column + east, row + north);
        let slope = |bits: u32| f64::from(bits as i16) / f64::from(i16::MAX);
        slope(bits) * (x - f64::from(east)) + slope(bits >> 16) * (y - f64::from(north))
    };
    let along = |north| mix(corner(0, north), corner(1, north), ease(x));
    mix(along(0), along(1), ease(y))
}

/// Rises smoothly from 0 to 1 as `share` does, and is level beyond.
pub(super) fn ease(share: f64) -> f64 {
    let share = share.clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

pub(super) fn mix(from: f64, to: f64, share: f64) -> f64 {
    from + (to - from) * share
}

/// Well-mixed bits.
pub(super) fn hash(seed: u32, a: u32, b: u32) -> u32 {
    let key =
        (u64::from(a) << 32 | u64::from(b)) ^ u64::from(seed).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let bits = key.wrapping_mul(0xbf58_476d_1ce4_e5b9);
    ((bits ^ bits >> 31).wrapping_mul(0x94d0_49bb_1331_11eb) >> 32) as u32
}
