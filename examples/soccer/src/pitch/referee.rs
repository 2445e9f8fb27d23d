//! The periods, goals, restarts and offside.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::game::{
    Body, CORNER, HALF_GOAL, Mode, Period, Restart, STEPS_A_SECOND, Scene, Shirt, Side, Vector,
};

/// In steps: the length of the pre-game and of half time, the wait for a kick-off after a goal, and how long a side
/// has for a restart before anyone may play.
const BREAK: i32 = 5 * STEPS_A_SECOND;
const CELEBRATION: i32 = 4 * STEPS_A_SECOND;
const PATIENCE: i32 = 10 * STEPS_A_SECOND;
/// Opponents keep this far from a restart.
const DISTANCE: f64 = 9.0;
const GOAL_KICK_X: f64 = 44.5;

#[derive(Clone, Copy)]
pub struct Laws {
    pub half: Duration,
    pub has_offside: bool,
    /// Whether another match follows each.
    pub repeats: bool,
}

pub struct Referee {
    laws: Laws,
    /// The steps at which the period and the mode began.
    since: [i32; 2],
    last_touch: Side,
    next_kick_off: Side,
    /// Those who stood offside at the last kick.
    offside: Vec<Shirt>,
    /// How many there have been of each.
    pub restarts: BTreeMap<&'static str, u32>,
}

impl Referee {
    pub fn new(laws: Laws) -> Self {
        let restarts = Restart::ALL.map(|restart| (restart.name(), 0)).into();
        Self {
            laws,
            since: [0; 2],
            last_touch: Side::Left,
            next_kick_off: Side::Left,
            offside: Vec::new(),
            restarts,
        }
    }

    /// Returns whether the last match is over.
    pub fn judge(&mut self, scene: &mut Scene) -> bool {
        scene.has_offside = self.laws.has_offside;
        let ([in_period, in_mode], Vector { x, y, .. }) =
            (self.since.map(|it| scene.step - it), scene.ball.at);
        let (is_out, attacker) = (
            x.abs() > CORNER.x || y.abs() > CORNER.y,
            if x > 0.0 { Side::Left } else { Side::Right },
        );
        match scene.mode {
            Mode::PlayOn if x.abs() > CORNER.x && y.abs() < HALF_GOAL => {
                scene.goals[attacker as usize] += 1;
                self.next_kick_off = attacker.other();
                self.call(scene, Mode::BeforeKickOff, Vector::zero());
            }
            Mode::PlayOn if is_out => {
                let at = scene.ball.at.clamp(-CORNER, CORNER);
                let (restart, at) = match (x.abs() > CORNER.x, self.last_touch == attacker) {
                    (false, _) => (Restart::ThrowIn, at),
                    (true, true) => (Restart::GoalKick, Vector::new(GOAL_KICK_X.copysign(x), 0.0)),
                    (true, false) => (Restart::Corner, Vector::new(at.x, CORNER.y.copysign(y))),
                };
                self.call(scene, Mode::Restart(restart, self.last_touch.other()), at);
            }
            Mode::BeforeKickOff if scene.period.has_referee() && in_mode >= CELEBRATION => self
                .call(scene, Mode::Restart(Restart::KickOff, self.next_kick_off), Vector::zero()),
            Mode::BeforeKickOff if is_out => scene.ball = Body::default(),
            Mode::Restart(..) if in_mode >= PATIENCE => scene.mode = Mode::PlayOn,
            _ => {}
        }
        let half = self.laws.half.as_secs() as i32 * STEPS_A_SECOND;
        if in_period < if scene.period.has_referee() { half } else { BREAK } {
            return false;
        }
        (scene.period, self.since[0]) =
            (Period::ALL[(scene.period as usize + 1) % Period::ALL.len()], scene.step);
        let mode = match scene.period {
            Period::FirstHalf => Mode::Restart(Restart::KickOff, Side::Left),
            Period::SecondHalf => Mode::Restart(Restart::KickOff, Side::Right),
            _ => Mode::BeforeKickOff,
        };
        scene.goals = if scene.period == Period::FirstHalf { [0; 2] } else { scene.goals };
        self.call(scene, mode, Vector::zero());
        scene.period == Period::PreGame && !self.laws.repeats
    }

    /// It does not if the player was offside when a team-mate last played the ball.
    pub fn allows_kick(&mut self, scene: &mut Scene, shirt: Shirt) -> bool {
        if !scene.period.has_referee() {
            return true;
        } else if self.offside.contains(&shirt) {
            let at = scene.ball.at.clamp(-CORNER, CORNER);
            self.call(scene, Mode::Restart(Restart::Offside, shirt.side.other()), at);
            return false;
        }
        let is_exempt = matches!(
            scene.mode,
            Mode::Restart(Restart::ThrowIn | Restart::Corner | Restart::GoalKick, _)
        );
        let line = scene.offside_line(shirt.side);
        let beyond = scene
            .team(shirt.side)
            .filter(|(mate, it)| *mate != shirt && it.at.x * shirt.side.forward() > line);
        self.offside = beyond.filter(|_| !is_exempt).map(|(mate, _)| mate).collect();
        (self.last_touch, scene.mode) = (shirt.side, Mode::PlayOn);
        true
    }

    fn call(&mut self, scene: &mut Scene, mode: Mode, at: Vector) {
        (scene.mode, scene.ball, self.since[1]) =
            (mode, Body { at, ..Body::default() }, scene.step);
        self.offside.clear();
        if let Mode::Restart(restart, _) = mode {
            *self.restarts.entry(restart.name()).or_default() += 1;
        }
    }
}

/// Keeps opponents away from a restart, and each team in its own half at a kick-off.
pub fn keep_order(scene: &mut Scene) {
    let Mode::Restart(restart, taker) = scene.mode else { return };
    for (shirt, body) in &mut scene.players {
        if restart == Restart::KickOff {
            body.at.x = (body.at.x * shirt.side.forward()).min(0.0) * shirt.side.forward();
        }
        let away = body.at - scene.ball.at;
        if shirt.side != taker && away.length() < DISTANCE {
            let homeward = Vector::new(-shirt.side.forward(), 0.0);
            body.at = scene.ball.at + away.try_normalize().unwrap_or(homeward) * DISTANCE;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shirt(side: Side, number: u8) -> Shirt {
        Shirt { side, number }
    }

    /// Left 1 has just kicked, with left 2 behind both defenders.
    fn attack(has_offside: bool) -> (Referee, Scene) {
        let players = [
            (Side::Left, 1, 0.0),
            (Side::Left, 2, 30.0),
            (Side::Right, 1, 48.0),
            (Side::Right, 2, 20.0),
        ];
        let players = players.map(|(side, number, x)| {
            (shirt(side, number), Body { at: Vector::new(x, 0.0), ..Body::default() })
        });
        let mut scene = Scene {
            period: Period::FirstHalf,
            mode: Mode::PlayOn,
            players: players.into(),
            ..Scene::default()
        };
        let mut referee =
            Referee::new(Laws { half: Duration::from_mins(1), has_offside, repeats: false });
        assert!(
            !referee.judge(&mut scene) && referee.allows_kick(&mut scene, shirt(Side::Left, 1))
        );
        (referee, scene)
    }

    #[test]
    fn where_the_ball_goes_out_and_who_touched_it_decide_the_restart() {
        for (at, mode, goals) in [
            ([10.0, 33.0], Mode::Restart(Restart::ThrowIn, Side::Right), [0, 0]),
            ([50.5, 5.0], Mode::Restart(Restart::GoalKick, Side::Right), [0, 0]),
            ([-50.5, 5.0], Mode::Restart(Restart::Corner, Side::Right), [0, 0]),
            ([50.5, 3.0], Mode::BeforeKickOff, [1, 0]),
            ([-50.5, 3.0], Mode::BeforeKickOff, [0, 1]),
        ] {
            let (mut referee, mut scene) = attack(true);
            scene.ball.at = at.into();
            referee.judge(&mut scene);
            assert_eq!((scene.mode, scene.goals), (mode, goals), "{at:?}");
        }
    }

    #[test]
    fn offside_is_given_when_the_player_comes_to_the_ball_unless_it_is_switched_off() {
        for (has_offside, mode) in
            [(true, Mode::Restart(Restart::Offside, Side::Right)), (false, Mode::PlayOn)]
        {
            let (mut referee, mut scene) = attack(has_offside);
            assert_eq!(referee.allows_kick(&mut scene, shirt(Side::Left, 2)), !has_offside);
            keep_order(&mut scene);
            assert_eq!(
                (scene.mode, scene.players[&shirt(Side::Left, 1)].at.length() >= DISTANCE),
                (mode, has_offside)
            );
        }
    }

    #[test]
    fn a_match_has_four_periods() {
        let (mut referee, mut scene, mut periods) = (attack(true).0, Scene::default(), Vec::new());
        while !referee.judge(&mut scene) {
            periods.push(scene.period);
            scene.step += 1;
        }
        let lengths =
            Vec::from_iter(periods.chunk_by(|a, b| a == b).map(|steps| (steps[0], steps.len())));
        assert_eq!(lengths, Vec::from_iter(Period::ALL.into_iter().zip([100, 1200, 100, 1200])));
    }
}
