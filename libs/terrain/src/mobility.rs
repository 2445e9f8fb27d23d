//! How fast a vehicle goes on each kind of ground and slope.

use crate::Ground;

/// Slopes are rounded to this, so that a cell's ground and slope fit in one byte.
pub(crate) const SLOPE_STEP: f64 = 0.025;
/// The number of slopes told apart. The last stands for all that are steeper.
pub(crate) const SLOPES: u8 = 51;
/// Off the roads, this slope takes as much power as the ground itself does, and so halves the speed.
const HALVING_SLOPE: f64 = 0.15;

/// What a vehicle can drive on. Speeds are in m/s on the level, and 0 means that it cannot.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mobility {
    /// On roads and bridges.
    pub road: f64,
    /// Across open country.
    pub open: f64,
    /// Among trees.
    pub forest: f64,
    /// Through swamp and fords.
    pub swamp: f64,
    /// Among houses.
    pub buildings: f64,
    /// The steepest ground off the roads, as rise over run.
    pub max_slope: f64,
}

impl Mobility {
    /// What both can do.
    pub fn with(self, other: Self) -> Self {
        Self {
            road: self.road.min(other.road),
            open: self.open.min(other.open),
            forest: self.forest.min(other.forest),
            swamp: self.swamp.min(other.swamp),
            buildings: self.buildings.min(other.buildings),
            max_slope: self.max_slope.min(other.max_slope),
        }
    }

    pub(crate) fn fastest(&self) -> f64 {
        [self.road, self.open, self.forest, self.swamp, self.buildings]
            .into_iter()
            .fold(0.0, f64::max)
    }

    /// In m/s.
    #[inline]
    pub(crate) fn speed(&self, going: Going) -> f64 {
        // A road is cut into its hillside, whose slope says only how much it winds and climbs.
        let halving_slope = if going.is_road() { 1.0 } else { HALVING_SLOPE };
        self.level_speed(going) / (1.0 + going.slope() / halving_slope)
    }

    /// What its speed would be with no slope, or 0 if it cannot drive there.
    #[inline]
    pub(crate) fn level_speed(&self, going: Going) -> f64 {
        let speed = match going.ground() {
            Ground::Road => return self.road,
            Ground::Open => self.open,
            Ground::Forest => self.forest,
            Ground::Swamp => self.swamp,
            Ground::Buildings => self.buildings,
            Ground::Water => 0.0,
        };
        const ROUNDING: f64 = 1e-9;
        if going.slope() <= self.max_slope + ROUNDING { speed } else { 0.0 }
    }
}

/// A cell's ground and slope: all that any vehicle's speed depends on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Going(pub u8);

impl Going {
    /// Water, and whatever is off the terrain.
    pub const NONE: Self = Self(u8::MAX);

    /// From the square of the slope, in steps.
    #[inline(always)]
    pub fn new(ground: Ground, steps_squared: f32) -> Self {
        // Adding 2²³ leaves the nearest whole number in the low bits. Unlike a cast, it vectorises.
        let steps = steps_squared.sqrt();
        let steps = if steps < f32::from(SLOPES - 1) { steps } else { f32::from(SLOPES - 1) };
        let slope = (steps + 8_388_608.0).to_bits() as u8;
        Self((ground as u8 * SLOPES).saturating_add(slope))
    }

    pub fn ground(self) -> Ground {
        Ground::ALL[usize::from(self.0 / SLOPES)]
    }

    #[inline(always)]
    pub fn is_road(self) -> bool {
        self.0.wrapping_sub(Ground::Road as u8 * SLOPES) < SLOPES
    }

    fn slope(self) -> f64 {
        f64::from(self.0 % SLOPES) * SLOPE_STEP
    }
}
