//! One agent. Its upper layer chooses an intent, and its lower one turns that into drives and kicks.

use super::Formation;
use super::give_and_go::{GiveAndGo, Tactic};
use super::model::{GOAL, WorldModel};
use crate::game::{
    BALL_TOP_SPEED, CORNER, FRICTION, FULL_FORCE, HALF_GOAL, Mode, REACH, Restart, STEPS_A_SECOND,
    Shirt, Vector, direction_of,
};
use crate::wire::Action;

const SHOOTING_RANGE: f64 = 19.0;
/// With an opponent this near, it looks for a pass.
const PRESSURE: f64 = 5.0;
const PASSING_RANGE: std::ops::Range<f64> = 6.0..28.0;
/// A pass needs this much room on its way.
const LANE: f64 = 2.0;
/// A passer cannot judge the defenders' line more finely than this.
const DOUBT: f64 = 2.0;
const DRIBBLE_FORCE: f64 = 28.0;
/// A pass is to arrive with this velocity.
const ARRIVAL: f64 = 0.55;
const KEEPER_X: f64 = -48.0;

pub struct Player {
    pub shirt: Shirt,
    /// The keeper has none.
    home: Option<Vector>,
    /// The last drive that it sent.
    force: Vector,
}

/// Each has the place that it is aimed at.
#[derive(Clone, Copy)]
pub enum Intent {
    Shoot(Vector),
    Pass(Vector),
    Dribble(Vector),
    Chase(Vector),
    Move(Vector),
}

impl Player {
    pub fn new(shirt: Shirt, formation: Formation) -> Self {
        Self {
            shirt,
            home: (shirt.number > 1).then(|| formation.home(shirt.number)),
            force: Vector::zero(),
        }
    }

    pub fn plan(&self, model: &WorldModel, play: &mut Option<GiveAndGo>) -> Intent {
        // In a break they line up, and leave the ball to anyone who wants it.
        let may_play = model.scene.period.has_referee() && model.scene.may_kick(model.side);
        match model.chaser.filter(|(chaser, _)| *chaser == self.shirt && may_play) {
            Some(_) if (model.ball.at - model.body(self.shirt).at).length() <= REACH => {
                self.with_the_ball(model, play)
            }
            Some((_, at)) => Intent::Chase(at),
            None => Intent::Move(
                play.as_ref()
                    .and_then(|it| it.run_of(self.shirt, model))
                    .unwrap_or(self.position(model)),
            ),
        }
    }

    fn with_the_ball(&self, model: &WorldModel, play: &mut Option<GiveAndGo>) -> Intent {
        let (ball, is_restart) = (model.ball.at, model.scene.mode != Mode::PlayOn);
        let (tactic, room) =
            (play.as_ref().and_then(|it| it.tactic_of(self.shirt)), model.room(ball, ball));
        if let Some(Tactic::PassBack(runner)) = tactic {
            return Intent::Pass(model.body(runner).at);
        } else if (GOAL - ball).length() < SHOOTING_RANGE {
            let posts = [1.0, -1.0].map(|side| GOAL + Vector::new(0.0, side * (HALF_GOAL - 1.0)));
            return Intent::Shoot(if model.room(ball, posts[0]) > model.room(ball, posts[1]) {
                posts[0]
            } else {
                posts[1]
            });
        }
        // One who is only chased has a clear run, and takes it.
        let is_through = model.opponents.iter().filter(|it| it.x > ball.x).count() < 2;
        let must_part = is_restart || self.home.is_none();
        let should_pass = must_part
            || (!is_through && room < if tactic.is_some() { PRESSURE / 2.0 } else { PRESSURE });
        match self.best_mate(model).filter(|_| should_pass) {
            Some(mate) => {
                *play = play.take().or_else(|| GiveAndGo::offer(self.shirt, mate, model));
                Intent::Pass(model.body(mate).at)
            }
            None if must_part && model.scene.team(model.side).count() > 1 => {
                Intent::Shoot(GOAL * 0.8)
            }
            // In its own half it takes no risk, and clears the ball into touch.
            None if ball.x < 0.0 && room < PRESSURE / 2.0 => {
                Intent::Shoot(Vector::new(ball.x + 10.0, CORNER.y.copysign(ball.y)))
            }
            None => {
                let ahead = (GOAL - ball).normalize() * PRESSURE;
                let ways =
                    [ahead, ahead + Vector::new(0.0, PRESSURE), ahead - Vector::new(0.0, PRESSURE)];
                let merit = |way: &Vector| model.room(ball + *way, ball + *way).min(PRESSURE);
                let best = ways.into_iter().rev().max_by(|a, b| merit(a).total_cmp(&merit(b)));
                Intent::Dribble(ball + best.unwrap_or(ahead))
            }
        }
    }

    /// The one who is furthest forward and most free, of those that a pass can reach.
    fn best_mate(&self, model: &WorldModel) -> Option<Shirt> {
        let (ball, mates) =
            (model.ball.at, model.scene.team(model.side).map(|it| (it.0, model.body(it.0).at)));
        let doubt = if model.offside_line > ball.x.max(0.0) { DOUBT } else { 0.0 };
        let open = mates.filter(|&(mate, at)| {
            let is_clear =
                model.room(ball.lerp(at, 0.25), at) > LANE && at.x <= model.offside_line + doubt;
            mate.number > 1 && PASSING_RANGE.contains(&(at - ball).length()) && is_clear
        });
        let merit = |at: Vector| at.x + model.room(at, at).min(2.0 * PRESSURE);
        open.max_by(|a, b| merit(a.1).total_cmp(&merit(b.1))).map(|it| it.0)
    }

    /// Its home, shifted towards the ball.
    fn position(&self, model: &WorldModel) -> Vector {
        let ball = model.ball.at;
        let Some(home) = self.home else {
            return Vector::new(KEEPER_X, (ball.y / 3.0).clamp(-HALF_GOAL / 2.0, HALF_GOAL / 2.0));
        };
        match model.scene.mode {
            Mode::BeforeKickOff | Mode::Restart(Restart::KickOff, _) => {
                Vector::new(home.x * 0.7 - 13.0, home.y)
            }
            _ => Vector::new(
                (home.x + ball.x * 0.6).clamp(KEEPER_X + 5.0, model.offside_line.min(GOAL.x - 5.0)),
                home.y + ball.y * 0.4,
            ),
        }
    }

    pub fn execute(
        &mut self,
        intent: Intent,
        model: &WorldModel,
    ) -> impl Iterator<Item = Action> + use<> {
        let (me, ball, forward) = (model.body(self.shirt), model.ball, model.side.forward());
        let kick = |at: Vector, force: f64| Action::Kick {
            direction: direction_of((at - ball.at) * forward),
            force: force.min(FULL_FORCE),
        };
        let (kick, goal, urgency) = match intent {
            Intent::Shoot(at) => (Some(kick(at, FULL_FORCE)), ball.at, 1.0),
            Intent::Pass(at) => {
                let velocity = (at - ball.at).length() * FRICTION + ARRIVAL;
                (Some(kick(at, velocity / BALL_TOP_SPEED * FULL_FORCE)), ball.at, 1.0)
            }
            Intent::Dribble(at) => {
                let wanted =
                    (at - ball.at).normalize() * DRIBBLE_FORCE / FULL_FORCE * BALL_TOP_SPEED;
                let is_astray = (ball.velocity - wanted).length() > wanted.length() / 2.0;
                (is_astray.then(|| kick(at, DRIBBLE_FORCE)), ball.at + wanted * 4.0, 1.0)
            }
            Intent::Chase(at) => (None, at, 2.0),
            Intent::Move(at) => (None, at, 0.3),
        };
        // It aims off against its own momentum, and eases off as it arrives.
        let force =
            ((goal - me.at - me.velocity * 4.0) * urgency).with_max_length(1.0) * FULL_FORCE;
        let force = model.sidestep(me.at, force);
        let is_news = (force - self.force).length() > FULL_FORCE / 10.0
            || model.scene.step % STEPS_A_SECOND == 0;
        self.force = if is_news { force } else { self.force };
        let drive = is_news.then(|| Action::Drive {
            direction: direction_of(force * forward),
            force: force.length(),
        });
        kick.into_iter().chain(drive)
    }
}
