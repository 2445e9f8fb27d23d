//! Smooth pseudo-random fields, in arithmetic that is the same on every machine.

use sandtable_geo::Vec2;

/// Gradient noise, mostly between -0.5 and 0.5 and never beyond 1, with features about `size` across.
#[inline(always)]
pub(super) fn noise(seed: u32, point: Vec2, size: f64) -> f64 {
    // Far enough from zero that truncating rounds down.
    const SHIFT: f64 = 4096.37;
    // The lattice is turned, so that nothing lines up with north.
    let x = (0.8 * point.x + 0.6 * point.y) * size.recip() + SHIFT;
    let y = (0.8 * point.y - 0.6 * point.x) * size.recip() + SHIFT;
    let (column, row) = (x as u32, y as u32);
    let (x, y) = (x - f64::from(column), y - f64::from(row));
    let along = |row: u32, y: f64| {
        mix(
            tilt(hash(seed, column, row), x, y),
            tilt(hash(seed, column + 1, row), x - 1.0, y),
            ease(x),
        )
    };
    mix(along(row, y), along(row + 1, y - 1.0), ease(y))
}

/// The height at an offset from a node of a plane through it, whose slopes the bits give.
#[inline]
fn tilt(bits: u32, x: f64, y: f64) -> f64 {
    (f64::from(bits as i16) * x + f64::from((bits >> 16) as i16) * y) / 32_768.0
}

/// Rises smoothly from 0 to 1 as `share` does, and is level beyond.
#[inline]
pub(super) fn ease(share: f64) -> f64 {
    let share = share.clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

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
