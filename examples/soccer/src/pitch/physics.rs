//! How the players and the ball move in a step, by the equations of the slides. The constants are ours.

use std::collections::BTreeMap;

use crate::game::{
    BALL_TOP_SPEED, Body, CORNER, FRICTION, FULL_FORCE, Scene, Shirt, TOP_SPEED, Vector,
    direction_of, towards,
};

const K2: f64 = 0.1;
const K1: f64 = TOP_SPEED * K2 / FULL_FORCE;
const BALL_K1: f64 = BALL_TOP_SPEED / FULL_FORCE;
/// Two players who are nearer than this overlap.
const BODY: f64 = 0.8;
/// What a collision multiplies their velocities by.
const REBOUND: f64 = -0.1;
/// Players can go so far beyond the lines.
const VERGE: Vector = Vector::new(3.0, 3.0);

#[derive(Default)]
pub struct Forces {
    /// The direction and the force of each player's drive, and the acceleration that came of the last step.
    players: BTreeMap<Shirt, (f64, f64, Vector)>,
    kick: Option<Vector>,
    ball: Vector,
    /// Where the ball was left. If the referee has put it elsewhere, it lies still.
    ball_at: Vector,
}

impl Forces {
    pub fn drive(&mut self, shirt: Shirt, direction: f64, force: f64) {
        let player = self.players.entry(shirt).or_default();
        (player.0, player.1) = (direction, force);
    }

    pub fn kick(&mut self, direction: f64, force: f64) {
        self.kick = Some(towards(direction) * force);
    }

    pub fn advance(&mut self, scene: &mut Scene) {
        let before = Vec::from_iter(scene.players.values().map(|body| body.at));
        for (shirt, body) in &mut scene.players {
            let (direction, force, acceleration) = self.players.entry(*shirt).or_default();
            let next = towards(*direction) * *force * K1 - body.velocity * K2;
            body.at = (body.at + body.velocity).clamp(-CORNER - VERGE, CORNER + VERGE);
            body.velocity += std::mem::replace(acceleration, next);
            body.direction = if *force == 0.0 { body.direction } else { *direction };
        }
        collide(&mut Vec::from_iter(scene.players.values_mut()), &before);

        let Body { at, velocity, .. } = scene.ball;
        let acceleration = if at == self.ball_at { self.ball } else { Vector::zero() };
        (scene.ball.at, self.ball_at) = (at + velocity, at + velocity);
        (scene.ball.velocity, self.ball) = match self.kick.take() {
            Some(force) => (Vector::zero(), force * BALL_K1),
            None => (velocity + acceleration, -velocity * FRICTION),
        };
    }
}

/// Players who have run into each other go back to where they were, which may be where a third has come.
fn collide(bodies: &mut [&mut Body], before: &[Vector]) {
    let pairs = || (0..before.len()).flat_map(|a| (0..a).map(move |b| [a, b]));
    let has_collided = |bodies: &[&mut Body], [a, b]: [usize; 2]| {
        let gap = (bodies[a].at - bodies[b].at).square_length();
        gap < BODY * BODY && gap < (before[a] - before[b]).square_length()
    };
    while let Some(pair) = pairs().find(|&pair| has_collided(bodies, pair)) {
        for index in pair {
            (bodies[index].at, bodies[index].velocity) =
                (before[index], bodies[index].velocity * REBOUND);
        }
    }
}

pub fn deflect(ball: &mut Body, degrees: f64) {
    const KEPT: f64 = 0.7;
    ball.velocity = towards(direction_of(ball.velocity) + degrees) * ball.velocity.length() * KEPT;
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Side;

    const SHIRTS: [Shirt; 2] =
        [Shirt { side: Side::Left, number: 1 }, Shirt { side: Side::Right, number: 1 }];

    #[test]
    fn a_kicked_ball_waits_a_step_and_then_slows() {
        let (mut scene, mut forces) = (Scene::default(), Forces::default());
        forces.kick(90.0, 80.0);
        let heights = [(); 5].map(|()| {
            forces.advance(&mut scene);
            (scene.ball.at.y * 100.0).round()
        });
        assert_eq!(heights, [0.0, 0.0, 100.0, 200.0, 298.0]);
    }

    #[test]
    fn players_come_up_to_their_top_speed_and_bounce_off_each_other() {
        let (mut scene, mut forces) = (Scene::default(), Forces::default());
        for (shirt, (x, direction)) in SHIRTS.into_iter().zip([(-40.0, 0.0), (40.0, 180.0)]) {
            scene.players.insert(shirt, Body { at: Vector::new(x, 0.0), ..Body::default() });
            forces.drive(shirt, direction, FULL_FORCE);
        }
        while scene.players[&SHIRTS[0]].velocity.x >= 0.0 {
            forces.advance(&mut scene);
        }
        let [left, right] = SHIRTS.map(|shirt| scene.players[&shirt]);
        assert!((left.velocity.x + 0.1 * TOP_SPEED).abs() < 1e-4 && right.at.x - left.at.x >= BODY);
    }
}
