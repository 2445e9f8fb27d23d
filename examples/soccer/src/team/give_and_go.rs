//! The give-and-go of Ranathunga, Cranefield and Purvis. The passer runs on into the penalty area, and the receiver
//! hands the watching of that to an expectation monitor.

use sandtable_events::{Monitor, Proposition, Status};
use sandtable_sdk::Failure;

use super::model::WorldModel;
use crate::game::{Mode, STEP, STEPS_A_SECOND, Shirt, TOP_SPEED, Vector};

const EXPECTATION: &str = "advancing(runner) until in_penalty_area(runner) within 5s";
/// Its corner on the near side.
const PENALTY_AREA: Vector = Vector::new(33.5, 20.0);
/// It is offered from so far up the field.
const OFFERED: std::ops::Range<f64> = 12.0..30.0;
/// It is forgotten after so many steps.
const PATIENCE: i32 = 8 * STEPS_A_SECOND;

pub struct GiveAndGo {
    runner: Shirt,
    receiver: Shirt,
    began: i32,
    /// Set once the receiver has the ball.
    monitor: Option<Monitor>,
    is_fulfilled: bool,
}

/// What the receiver is to do with the ball.
pub enum Tactic {
    Hold,
    PassBack(Shirt),
}

impl GiveAndGo {
    /// One that begins with a pass, if the place is right for that.
    pub fn offer(runner: Shirt, receiver: Shirt, model: &WorldModel) -> Option<Self> {
        let is_apt = OFFERED.contains(&model.ball.at.x) && model.scene.mode == Mode::PlayOn;
        is_apt.then_some(Self {
            runner,
            receiver,
            began: model.scene.step,
            monitor: None,
            is_fulfilled: false,
        })
    }

    /// Where a player is to run, if it is the runner. It stops short of being offside.
    pub fn run_of(&self, shirt: Shirt, model: &WorldModel) -> Option<Vector> {
        (shirt == self.runner).then(|| {
            Vector::new(model.offside_line.min(PENALTY_AREA.x + 8.0), model.body(shirt).at.y / 2.0)
        })
    }

    pub fn tactic_of(&self, shirt: Shirt) -> Option<Tactic> {
        (shirt == self.receiver).then_some(if self.is_fulfilled {
            Tactic::PassBack(self.runner)
        } else {
            Tactic::Hold
        })
    }

    /// Takes a step of any that is under way. Returns the kind and the text of a finding, when there is a verdict.
    pub fn follow(
        current: &mut Option<Self>,
        model: &WorldModel,
    ) -> Result<Option<[String; 2]>, Failure> {
        let scene = model.scene;
        current.take_if(|it| {
            let is_theirs =
                |kicker| kicker == it.receiver || (kicker == it.runner && it.monitor.is_none());
            !scene.kicked_by.is_none_or(is_theirs)
                || scene.mode != Mode::PlayOn
                || scene.step > it.began + PATIENCE
        });
        let Some(Self { runner, receiver, monitor, is_fulfilled, .. }) = current else {
            return Ok(None);
        };
        if monitor.is_none() && scene.kicked_by == Some(*receiver) {
            monitor.insert(Monitor::new()).start("move to target", "#once", EXPECTATION)?;
        }
        let body = model.body(*runner);
        let is_there = body.at.x >= PENALTY_AREA.x && body.at.y.abs() <= PENALTY_AREA.y;
        let facts =
            [("advancing", body.velocity.x > TOP_SPEED / 10.0), ("in_penalty_area", is_there)];
        let facts = Vec::from_iter(
            facts.iter().filter(|it| it.1).map(|it| Proposition::new(it.0, ["runner".into()])),
        );
        let verdicts = monitor
            .as_mut()
            .map(|it| it.step(STEP * scene.step as u32, &facts))
            .unwrap_or_default();
        Ok(match verdicts.last().map(|verdict| verdict.status) {
            Some(Status::Fulfilled) => {
                *is_fulfilled = true;
                Some([
                    "give_and_go_fulfilled".into(),
                    format!("Give-and-go: {runner} is there, so {receiver} passes back"),
                ])
            }
            Some(Status::Violated) => {
                let text = format!(
                    "Give-and-go: {runner} has stopped short, so {receiver} plays on alone"
                );
                *current = None;
                Some(["give_and_go_violated".into(), text])
            }
            _ => None,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Body, Scene, Side};

    /// Whether the receiver holds, passes back or is free, once the runner has been at each x with each velocity.
    fn tactic_after(run: &[(f64, f64)]) -> &'static str {
        let [runner, receiver] = [2, 3].map(|number| Shirt { side: Side::Left, number });
        let mut scene = Scene { mode: Mode::PlayOn, kicked_by: Some(receiver), ..Scene::default() };
        scene.ball.at.x = 20.0;
        let mut play = GiveAndGo::offer(runner, receiver, &WorldModel::sense(&scene, Side::Left));
        for &(x, velocity) in run {
            scene.players.insert(
                runner,
                Body {
                    at: Vector::new(x, 0.0),
                    velocity: Vector::new(velocity, 0.0),
                    direction: 0.0,
                },
            );
            scene.step += 1;
            GiveAndGo::follow(&mut play, &WorldModel::sense(&scene, Side::Left)).unwrap();
        }
        match play.and_then(|it| it.tactic_of(receiver)) {
            Some(Tactic::Hold) => "holds",
            Some(Tactic::PassBack(_)) => "passes back",
            None => "is free",
        }
    }

    #[test]
    fn the_receiver_changes_tactic_when_the_expectation_is_decided() {
        assert_eq!(tactic_after(&[(25.0, 0.3), (30.0, 0.3)]), "holds");
        assert_eq!(tactic_after(&[(25.0, 0.3), (34.0, 0.0)]), "passes back");
        assert_eq!(tactic_after(&[(25.0, 0.3), (30.0, 0.0), (34.0, 0.3)]), "is free");
    }
}
