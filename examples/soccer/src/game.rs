//! The field, and how things stand on it. The centre is (0, 0), x goes right, y goes up, and lengths are in metres.

use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

pub type Vector = euclid::default::Vector2D<f64>;

/// Of the physics. Velocities are in metres a step.
pub const STEP: Duration = Duration::from_millis(50);
pub const STEPS_A_SECOND: i32 = 20;
/// Of a corner flag.
pub const CORNER: Vector = Vector::new(50.0, 32.5);
pub const HALF_GOAL: f64 = 4.0;
/// A player can kick a ball that is this near.
pub const REACH: f64 = 1.5;
/// The velocity of a player with full force, and of a ball that is kicked with that.
pub const TOP_SPEED: f64 = 0.35;
pub const BALL_TOP_SPEED: f64 = 1.25;
pub const FULL_FORCE: f64 = 100.0;
/// The share of its velocity that a ball loses in a step.
pub const FRICTION: f64 = 0.02;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Side {
    Left,
    Right,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Shirt {
    pub side: Side,
    /// From 1 to 11.
    pub number: u8,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Body {
    pub at: Vector,
    pub velocity: Vector,
    /// In degrees anticlockwise from x.
    pub direction: f64,
}

/// In the order of their numbers in the protocol.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Period {
    #[default]
    PreGame,
    FirstHalf,
    HalfTime,
    SecondHalf,
}

/// The same.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Restart {
    KickOff,
    ThrowIn,
    Corner,
    GoalKick,
    Offside,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Mode {
    #[default]
    BeforeKickOff,
    /// With the side that takes it.
    Restart(Restart, Side),
    PlayOn,
}

/// All that there is to see at one step.
#[derive(Clone, Debug, Default)]
pub struct Scene {
    pub step: i32,
    pub period: Period,
    pub mode: Mode,
    /// Whether that law holds.
    pub has_offside: bool,
    /// Left, and right.
    pub goals: [i32; 2],
    pub ball: Body,
    /// Who has kicked it in this very step.
    pub kicked_by: Option<Shirt>,
    pub players: BTreeMap<Shirt, Body>,
}

impl Side {
    pub fn other(self) -> Self {
        if self == Self::Left { Self::Right } else { Self::Left }
    }

    /// The sign of x at the goal that it attacks.
    pub fn forward(self) -> f64 {
        if self == Self::Left { 1.0 } else { -1.0 }
    }

    pub fn name(self) -> &'static str {
        ["left", "right"][self as usize]
    }
}

impl fmt::Display for Shirt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.side.name(), self.number)
    }
}

impl Period {
    pub const ALL: [Self; 4] = [Self::PreGame, Self::FirstHalf, Self::HalfTime, Self::SecondHalf];

    pub fn has_referee(self) -> bool {
        matches!(self, Self::FirstHalf | Self::SecondHalf)
    }
}

impl Restart {
    pub const ALL: [Self; 5] =
        [Self::KickOff, Self::ThrowIn, Self::Corner, Self::GoalKick, Self::Offside];

    pub fn name(self) -> &'static str {
        ["kick-off", "throw-in", "corner", "goal kick", "offside"][self as usize]
    }
}

impl Mode {
    /// From 0 for before the kick-off, through each restart for left and for right, to 11 for play on.
    pub fn number(self) -> i32 {
        match self {
            Self::BeforeKickOff => 0,
            Self::Restart(restart, side) => 1 + 2 * restart as i32 + side as i32,
            Self::PlayOn => 11,
        }
    }

    pub fn from_number(number: i32) -> Option<Self> {
        let restarts = Restart::ALL
            .into_iter()
            .flat_map(|it| [Side::Left, Side::Right].map(|side| Self::Restart(it, side)));
        restarts.chain([Self::BeforeKickOff, Self::PlayOn]).find(|mode| mode.number() == number)
    }
}

impl Scene {
    pub fn team(&self, side: Side) -> impl Iterator<Item = (Shirt, &Body)> {
        self.players
            .iter()
            .filter(move |(shirt, _)| shirt.side == side)
            .map(|(&shirt, body)| (shirt, body))
    }

    /// The nearest player who can reach the ball.
    pub fn controller(&self) -> Option<Shirt> {
        let gaps =
            self.players.iter().map(|(&shirt, body)| (shirt, (body.at - self.ball.at).length()));
        gaps.filter(|it| it.1 <= REACH).min_by(|a, b| a.1.total_cmp(&b.1)).map(|it| it.0)
    }

    /// Whether the referee lets a side kick.
    pub fn may_kick(&self, side: Side) -> bool {
        match self.mode {
            Mode::BeforeKickOff => !self.period.has_referee(),
            Mode::Restart(_, taker) => taker == side,
            Mode::PlayOn => true,
        }
    }

    /// How far forward a side may stand: level with the ball or the second last opponent, or in its own half.
    pub fn offside_line(&self, side: Side) -> f64 {
        if !self.has_offside {
            return f64::INFINITY;
        }
        let mut depths =
            Vec::from_iter(self.team(side.other()).map(|(_, it)| it.at.x * side.forward()));
        depths.sort_by(|a, b| b.total_cmp(a));
        depths.get(1).copied().unwrap_or(0.0).max(self.ball.at.x * side.forward()).max(0.0)
    }
}

/// By `libm`, which gives the same on every machine.
pub fn towards(degrees: f64) -> Vector {
    let (sine, cosine) = libm::sincos(degrees.to_radians());
    Vector::new(cosine, sine)
}

pub fn direction_of(vector: Vector) -> f64 {
    libm::atan2(vector.y, vector.x).to_degrees()
}
