//! The federate that owns the ball and the players.

mod physics;
mod referee;

use std::collections::BTreeMap;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use sandtable_sdk::{Briefing, EVERYONE, Failure, Federate, Inbox, Next, Object, Outbox, Timing};

use self::physics::Forces;
pub use self::referee::Laws;
use self::referee::Referee;
use crate::game::{Body, FULL_FORCE, REACH, STEP, Scene, Shirt, Vector};
use crate::wire::{self, Action, Wire};

/// A player cannot kick again for so many steps.
const RECOVERY: i32 = 5;
/// A kick with full force may go so many degrees astray.
const INACCURACY: f64 = 14.0;
/// A ball that is faster than this is hard to control. With that chance it is only deflected, by up to that many degrees.
const HARD: (f64, f64, f64) = (0.7, 0.4, 60.0);

pub struct Pitch {
    wire: Wire,
    dice: ChaCha8Rng,
    scene: Scene,
    forces: Forces,
    referee: Referee,
    game: Option<Object>,
    seats: BTreeMap<Shirt, Seat>,
}

struct Seat {
    object: Object,
    /// The federates that have sent the player on. The last has taken over from the others.
    owners: Vec<String>,
    next_kick: i32,
}

impl Pitch {
    pub fn new(briefing: &Briefing, laws: Laws) -> Result<Self, Failure> {
        let (dice, (scene, forces, game, seats)) =
            (ChaCha8Rng::seed_from_u64(briefing.seed()), Default::default());
        Ok(Self {
            wire: Wire::new(briefing)?,
            dice,
            scene,
            forces,
            referee: Referee::new(laws),
            game,
            seats,
        })
    }

    pub fn goals(&self) -> [i32; 2] {
        self.scene.goals
    }

    pub fn restarts(&self) -> &BTreeMap<&str, u32> {
        &self.referee.restarts
    }

    fn set_presence(&mut self, shirt: Shirt, sender: &str, is_present: bool, outbox: &mut Outbox) {
        let register = || Seat {
            object: outbox.register(&self.wire.player.0, "", EVERYONE),
            owners: Vec::new(),
            next_kick: 0,
        };
        let owners = &mut self.seats.entry(shirt).or_insert_with(register).owners;
        owners.retain(|owner| owner != sender);
        owners.extend(is_present.then(|| sender.into()));
        let at = Vector::new(-3.0 * f64::from(shirt.number) * shirt.side.forward(), -15.0);
        self.scene.players.entry(shirt).or_insert(Body { at, ..Body::default() });
        self.forces.drive(shirt, 0.0, 0.0);
        if owners.is_empty() {
            self.scene.players.remove(&shirt);
            self.seats.remove(&shirt).into_iter().for_each(|seat| outbox.delete(seat.object));
        }
    }

    /// Of several at once, one by chance gets to the ball. Between opponents it flies off anywhere.
    fn kick(&mut self, mut kicks: Vec<(Shirt, f64, f64)>) {
        let Self { scene, seats, dice, .. } = self;
        kicks.retain(|(shirt, ..)| {
            let is_near = scene
                .players
                .get(shirt)
                .is_some_and(|it| (it.at - scene.ball.at).length() <= REACH);
            is_near && scene.may_kick(shirt.side) && seats[shirt].next_kick <= scene.step
        });
        let Some(&(shirt, direction, force)) = kicks.choose(dice) else { return };
        seats.entry(shirt).and_modify(|seat| seat.next_kick = scene.step + RECOVERY);
        let ((fast, chance, deflection), error) = (HARD, dice.random_range(-1.0..1.0));
        if !self.referee.allows_kick(scene, shirt) {
            return;
        }
        scene.kicked_by = Some(shirt);
        let is_contested = kicks.iter().any(|(other, ..)| other.side != shirt.side);
        match scene.ball.velocity.length() > fast && dice.random_bool(chance) {
            false if is_contested => self.forces.kick(error * 180.0, FULL_FORCE * 0.8),
            true => physics::deflect(&mut scene.ball, error * deflection),
            false => self.forces.kick(direction + error * INACCURACY * force / FULL_FORCE, force),
        }
    }
}

impl Federate for Pitch {
    fn timing(&self) -> Timing {
        wire::timing()
    }

    fn start(&mut self, outbox: &mut Outbox) -> Result<Next, Failure> {
        let Wire { player, game, presence, drive, kick, .. } = &self.wire;
        [&player.0, &game.0].into_iter().for_each(|class| outbox.publish(class));
        [&presence.0, &drive.0, &kick.0].into_iter().for_each(|class| outbox.subscribe(class));
        self.game = Some(outbox.register(&game.0, "game", EVERYONE));
        Ok(Next::AdvanceTo(outbox.now() + STEP))
    }

    fn step(&mut self, inbox: &Inbox, outbox: &mut Outbox) -> Result<Next, Failure> {
        let mut kicks = Vec::new();
        for message in inbox.messages() {
            let (Some((shirt, action)), Some(sender)) =
                (self.wire.action_in(&message)?, message.sender())
            else {
                continue;
            };
            let is_owner = self
                .seats
                .get(&shirt)
                .and_then(|seat| seat.owners.last())
                .is_some_and(|it| it == sender);
            match action {
                Action::Presence(is_present) => {
                    self.set_presence(shirt, sender, is_present, outbox)
                }
                Action::Drive { direction, force } if is_owner => {
                    self.forces.drive(shirt, direction, force)
                }
                Action::Kick { direction, force } if is_owner => {
                    kicks.push((shirt, direction, force))
                }
                _ => {}
            }
        }
        (self.scene.step, self.scene.kicked_by) = (self.scene.step + 1, None);
        // The referee judges the scene that all have been shown, so the analyst sees the ball in the goal too.
        if self.referee.judge(&mut self.scene) {
            outbox.stop("the match is over");
        }
        self.kick(kicks);
        self.forces.advance(&mut self.scene);
        referee::keep_order(&mut self.scene);
        for (shirt, body) in &self.scene.players {
            self.wire.show_player(outbox, &self.seats[shirt].object, *shirt, body);
        }
        self.game.iter().for_each(|game| self.wire.show_game(outbox, game, &self.scene));
        Ok(Next::AdvanceTo(inbox.time() + STEP))
    }
}
