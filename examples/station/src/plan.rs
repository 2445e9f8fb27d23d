//! The station from above, and what is in it. Lengths are in metres, and all figures are invented.

use std::sync::LazyLock;

pub type Vector = euclid::default::Vector2D<f64>;

/// The robot, and then the astronauts.
pub const AGENTS: [&str; 3] = ["PSA", "Astro", "Astro2"];
pub const TOOLS: [&str; 3] = ["flashlight1", "drill1", "laptop1"];
/// Where the first astronaut works, and is reported to.
pub const HOME: &str = "USLab";
pub const POWER_POINT: &str = "PowerPoint";
/// Half the width of a hatch.
pub const HATCH: f64 = 0.6;

pub struct Module {
    pub name: &'static str,
    /// The lower left one, and the upper right one.
    pub corners: [Vector; 2],
}

const fn module(name: &'static str, [left, bottom, right, top]: [f64; 4]) -> Module {
    Module { name, corners: [Vector::new(left, bottom), Vector::new(right, top)] }
}

/// In the order of a search. The centrifuge is spelt as in the paper's commands.
pub static MODULES: [Module; 8] = [
    module(HOME, [12.0, -2.0, 21.0, 2.0]),
    module("Node2", [21.0, -2.0, 26.0, 2.0]),
    module("JEM", [21.5, 2.0, 25.5, 10.0]),
    module("CentrifugeAccomodation", [26.0, -2.0, 33.0, 2.0]),
    module("Columbus", [21.5, -8.0, 25.5, -2.0]),
    module("Node1", [8.0, -2.0, 12.0, 2.0]),
    module("Airlock", [8.5, -6.0, 11.5, -2.0]),
    module("Zarya", [0.0, -1.5, 8.0, 1.5]),
];

/// Each is on the wall between two modules.
pub static HATCHES: [(&str, Vector); 7] = [
    ("Zarya.Node1", Vector::new(8.0, 0.0)),
    ("Node1.Airlock", Vector::new(10.0, -2.0)),
    ("Node1.USLab", Vector::new(12.0, 0.0)),
    ("USLab.Node2", Vector::new(21.0, 0.0)),
    ("Node2.JEM", Vector::new(23.5, 2.0)),
    ("Node2.Columbus", Vector::new(23.5, -2.0)),
    ("Node2.CentrifugeAccomodation", Vector::new(26.0, 0.0)),
];

/// Something round that may be in the way of a look.
#[derive(Clone, Copy)]
pub struct Obstacle {
    pub name: &'static str,
    pub at: Vector,
    pub radius: f64,
    pub is_transparent: bool,
}

pub static FITTINGS: [Obstacle; 2] = [
    Obstacle { name: "glovebox", at: Vector::new(19.3, 1.3), radius: 0.6, is_transparent: true },
    Obstacle { name: "stowage", at: Vector::new(25.15, 9.65), radius: 0.35, is_transparent: false },
];

/// Where each blows, and with what velocity.
pub static FANS: [(Vector, Vector); 2] = [
    (Vector::new(14.2, 0.0), Vector::new(0.0, 0.3)),
    (Vector::new(23.5, 4.0), Vector::new(0.3, 0.0)),
];
pub const FAN_RADIUS: f64 = 1.3;

/// The three spots of each module. The outer two are a way past someone in the middle.
pub const SPOTS: [&str; 3] = ["center", "left", "right"];

/// Those, the hatches and the power point.
pub static WAYPOINTS: LazyLock<Vec<(String, Vector)>> = LazyLock::new(|| {
    let spots = MODULES.iter().flat_map(|Module { name, corners: [low, high] }| {
        let (centre, size) = (low.lerp(*high, 0.5), *high - *low);
        let aside = if size.x >= size.y { Vector::new(0.0, 1.2) } else { Vector::new(-1.2, 0.0) };
        SPOTS
            .into_iter()
            .zip([centre, centre + aside, centre - aside])
            .map(move |(spot, at)| (format!("{name}.{spot}"), at))
    });
    let others = HATCHES.into_iter().chain([(POWER_POINT, Vector::new(11.4, 1.5))]);
    spots.chain(others.map(|(name, at)| (name.into(), at))).collect()
});

impl Module {
    /// Its walls count.
    pub fn contains(&self, at: Vector) -> bool {
        at.clamp(self.corners[0], self.corners[1]) == at
    }
}

pub fn module_at(at: Vector) -> Option<&'static Module> {
    MODULES.iter().find(|module| module.contains(at))
}

/// A module's name stands for its centre.
pub fn waypoint(name: &str) -> Option<Vector> {
    WAYPOINTS
        .iter()
        .find(|(own, _)| own == name || own.strip_suffix(".center") == Some(name))
        .map(|it| it.1)
}
