//! What is where.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// East and north.
pub type Point = [f64; 2];

const THREAT_RADIUS: f64 = 10.0;
/// The threats stand in these rows. The gap round 60 is the corridor, and closes at a route coefficient of 1.35.
const ROWS: [f64; 5] = [88.0, 73.5, 46.5, 32.0, 17.5];
const COLUMNS: [f64; 4] = [82.0, 97.0, 112.0, 127.0];
const GUARDS: [Point; 2] = [[180.0, 92.0], [180.0, 28.0]];

/// All that Blue knows when it plans.
#[derive(Clone, Debug)]
pub struct Mission {
    /// Tells it from others.
    pub name: String,
    /// Where the platforms are. They fly together.
    pub start: Point,
    /// Where they land.
    pub home: Point,
    /// Where the targets are. They are the buildings of one facility.
    pub facility: Point,
    /// Blue's.
    pub platforms: Vec<Platform>,
    /// Red's.
    pub targets: Vec<Target>,
    /// Those that are known.
    pub threats: Vec<Threat>,
}

/// An aircraft.
#[derive(Clone, Debug)]
pub struct Platform {
    /// What its loss costs.
    pub value: f64,
    /// The class of its weapon.
    pub weapon: usize,
    /// The chance that it has come this far.
    pub survival: f64,
}

/// A building.
#[derive(Clone, Debug)]
pub struct Target {
    /// What its loss costs.
    pub value: f64,
    /// For each class of weapon, the chance that one destroys it.
    pub vulnerability: [f64; 3],
}

/// An air defence site.
#[derive(Clone, Copy, Debug)]
pub struct Threat {
    /// Where it stands.
    pub at: Point,
    /// How far it reaches.
    pub radius: f64,
}

impl Mission {
    /// The threat that hides in the corridor.
    pub const POP_UP: Threat = Threat { at: [112.0, 60.0], radius: THREAT_RADIUS };

    /// The paper's.
    pub fn sample() -> Self {
        let field = ROWS.iter().flat_map(|&y| COLUMNS.map(|x| [x, y]));
        let platforms =
            [0, 0, 0, 1, 1, 1, 2, 2].map(|weapon| Platform { value: 25.0, weapon, survival: 1.0 });
        let targets = [
            (100.0, [0.55, 0.2, 0.1]),
            (80.0, [0.15, 0.6, 0.25]),
            (60.0, [0.1, 0.2, 0.7]),
            (40.0, [0.3, 0.45, 0.15]),
        ];
        Self {
            name: "sample".into(),
            start: [10.0, 45.0],
            home: [10.0, 45.0],
            facility: [180.0, 60.0],
            platforms: platforms.into(),
            targets: targets.map(|(value, vulnerability)| Target { value, vulnerability }).into(),
            threats: field.chain(GUARDS).map(|at| Threat { at, radius: THREAT_RADIUS }).collect(),
        }
    }

    /// One like it, with each target's figures changed by up to a fifth, and the start moved.
    pub fn similar(&self, seed: u64) -> Self {
        let (mut mission, mut dice) = (self.clone(), ChaCha8Rng::seed_from_u64(seed));
        for Target { value, vulnerability } in &mut mission.targets {
            vulnerability
                .iter_mut()
                .chain([value])
                .for_each(|it| *it *= dice.random_range(0.8..1.2));
        }
        mission.start[1] += f64::from(dice.random_range(-10..=10));
        Self { name: format!("{} {seed}", self.name), home: mission.start, ..mission }
    }

    /// How things stand once a pop-up has shown itself to platforms that fly along a route: they are at the first
    /// point that it reaches, and the first two have been hit. A route that it does not reach gives none.
    pub fn after_pop_up(&self, threat: Threat, route: &[Point]) -> Option<Self> {
        const HIT_SURVIVAL: f64 = 0.4;
        let mut mission = self.clone();
        mission.start = *route.iter().find(|&&at| distance(at, threat.at) < threat.radius)?;
        mission.threats.push(threat);
        mission.platforms.iter_mut().take(2).for_each(|it| it.survival *= HIT_SURVIVAL);
        Some(Self { name: format!("{} after the pop-up", self.name), ..mission })
    }
}

pub(crate) fn distance([x, y]: Point, [other_x, other_y]: Point) -> f64 {
    ((x - other_x).powi(2) + (y - other_y).powi(2)).sqrt()
}
