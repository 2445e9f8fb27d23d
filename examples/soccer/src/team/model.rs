//! What a team's players make of a scene. It is turned so that they always attack to the right.

use crate::game::{Body, CORNER, FRICTION, REACH, Scene, Shirt, Side, TOP_SPEED, Vector};

pub const GOAL: Vector = Vector::new(CORNER.x, 0.0);

pub struct WorldModel<'a> {
    pub scene: &'a Scene,
    pub side: Side,
    pub ball: Body,
    pub opponents: Vec<Vector>,
    pub offside_line: f64,
    /// Who of the team can be first at the ball, and where.
    pub chaser: Option<(Shirt, Vector)>,
}

impl<'a> WorldModel<'a> {
    pub fn sense(scene: &'a Scene, side: Side) -> Self {
        let turned = |body: &Body| turn(body, side);
        let (ball, opponents) =
            (turned(&scene.ball), scene.team(side.other()).map(|it| turned(it.1).at).collect());
        let races =
            scene.team(side).map(|(shirt, body)| (shirt, intercept(&ball, turned(body).at)));
        let chaser =
            races.min_by(|(_, a), (_, b)| a.0.total_cmp(&b.0)).map(|(shirt, (_, at))| (shirt, at));
        Self { scene, side, ball, opponents, offside_line: scene.offside_line(side), chaser }
    }

    /// It lies still at the centre if the player has left.
    pub fn body(&self, shirt: Shirt) -> Body {
        self.scene.players.get(&shirt).map(|body| turn(body, self.side)).unwrap_or_default()
    }

    /// A force, turned aside if it would push against another player. Two who push each other are stuck for good.
    pub fn sidestep(&self, from: Vector, force: Vector) -> Vector {
        const CLOSE: f64 = 1.2;
        let mut others = self.scene.players.values().map(|body| turn(body, self.side).at - from);
        match others.find(|other| other.length() < CLOSE && other.dot(force) > 0.0) {
            Some(other) => {
                Vector::new(-other.y, other.x).with_length(force.length())
                    * other.cross(force).signum()
            }
            None => force,
        }
    }

    /// How far the nearest opponent is from a way, which may be a point.
    pub fn room(&self, from: Vector, to: Vector) -> f64 {
        let way = to - from;
        let gap = |&at: &Vector| {
            let along =
                ((at - from).dot(way) / way.square_length().max(f64::EPSILON)).clamp(0.0, 1.0);
            (from + way * along - at).length()
        };
        self.opponents.iter().map(gap).fold(f64::INFINITY, f64::min)
    }
}

fn turn(body: &Body, side: Side) -> Body {
    Body { at: body.at * side.forward(), velocity: body.velocity * side.forward(), ..*body }
}

/// In how many steps a player can be at the ball, and where that will be.
fn intercept(ball: &Body, from: Vector) -> (f64, Vector) {
    /// The ball is looked at after each so many steps, and has all but stopped after that many looks.
    const STRIDE: (f64, usize) = (4.0, 25);
    let (mut at, mut velocity, mut steps) = (ball.at, ball.velocity, 0.0);
    let needed = |at: Vector| ((at - from).length() - REACH / 2.0) / TOP_SPEED;
    for _ in 0..STRIDE.1 {
        if needed(at) <= steps {
            break;
        }
        (at, velocity, steps) =
            (at + velocity * STRIDE.0, velocity * (1.0 - FRICTION * STRIDE.0), steps + STRIDE.0);
    }
    (needed(at).max(steps - STRIDE.0), at)
}
