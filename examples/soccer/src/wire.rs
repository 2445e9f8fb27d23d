//! The classes of `soccer.xml`, to and from the types of the game.
//!
//! The pitch steps every 50 ms, and all others half a step later. With a lookahead of half a step, what they do about
//! one scene is in the very next.

use std::collections::HashMap;
use std::time::Duration;

use sandtable_sdk::{
    Briefing, Class, EVERYONE, Failure, Hla, Kind, LogicalTime, Member, Message, Next, Object,
    ObjectId, Outbox, Timing,
};

use crate::game::{Body, Mode, Period, STEP, Scene, Shirt, Side};

const HALF_STEP: Duration = STEP.checked_div(2).expect("two is not zero");

pub fn timing() -> Timing {
    Timing::managed(HALF_STEP)
}

/// For all but the pitch.
pub fn next_scene(now: LogicalTime) -> Next {
    Next::AdvanceTo(now + if now == LogicalTime::ZERO { HALF_STEP } else { STEP })
}

/// What a player does. Directions are in degrees.
#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// Comes on to the field, or leaves it.
    Presence(bool),
    /// It holds until the next.
    Drive {
        direction: f64,
        force: f64,
    },
    Kick {
        direction: f64,
        force: f64,
    },
    Talk(String),
}

impl Hla for Shirt {
    fn encode(&self) -> Vec<u8> {
        (i32::from(self.number) * self.side.forward() as i32).encode()
    }

    fn decode(bytes: &[u8]) -> Result<Self, Failure> {
        match i32::decode(bytes)? {
            number @ 1..=11 => Ok(Self { side: Side::Left, number: number as u8 }),
            number @ -11..=-1 => Ok(Self { side: Side::Right, number: -number as u8 }),
            number => Err(format!("no shirt is {number}").into()),
        }
    }
}

pub struct Wire {
    pub player: (Class, [Member; 4]),
    pub game: (Class, [Member; 9]),
    pub presence: (Class, [Member; 2]),
    pub drive: (Class, [Member; 3]),
    pub kick: (Class, [Member; 3]),
    pub talk: (Class, [Member; 2]),
    pub finding: (Class, [Member; 2]),
    /// Of the players that have been seen.
    shirts: HashMap<ObjectId, Shirt>,
}

fn with<const N: usize>(class: Class, names: [&str; N]) -> Result<(Class, [Member; N]), Failure> {
    Ok((class.clone(), class.members(names)?))
}

fn paired<'a, const N: usize>(
    members: &[Member; N],
    values: &'a [Vec<u8>; N],
) -> [(Member, &'a [u8]); N] {
    std::array::from_fn(|index| (members[index], &values[index][..]))
}

fn send<const N: usize>(
    outbox: &mut Outbox,
    (class, members): &(Class, [Member; N]),
    values: [Vec<u8>; N],
) {
    outbox.send(class, EVERYONE, &paired(members, &values));
}

impl Wire {
    pub fn new(briefing: &Briefing) -> Result<Self, Failure> {
        let game = [
            "Step",
            "Period",
            "Mode",
            "LeftGoals",
            "RightGoals",
            "BallPosition",
            "BallVelocity",
            "KickedBy",
            "HasOffside",
        ];
        Ok(Self {
            player: with(
                briefing.object_class("Player")?,
                ["Shirt", "Position", "Velocity", "Direction"],
            )?,
            game: with(briefing.object_class("Game")?, game)?,
            presence: with(briefing.interaction_class("Presence")?, ["Shirt", "IsPresent"])?,
            drive: with(briefing.interaction_class("Drive")?, ["Shirt", "Direction", "Force"])?,
            kick: with(briefing.interaction_class("Kick")?, ["Shirt", "Direction", "Force"])?,
            talk: with(briefing.interaction_class("Talk")?, ["Shirt", "Message"])?,
            finding: with(briefing.interaction_class("Finding")?, ["Kind", "Text"])?,
            shirts: HashMap::new(),
        })
    }

    /// Asks for the scene, and for the right to send any interaction.
    pub fn take_part(&self, outbox: &mut Outbox) {
        [&self.player.0, &self.game.0].into_iter().for_each(|class| outbox.subscribe(class));
        let classes =
            [&self.presence.0, &self.drive.0, &self.kick.0, &self.talk.0, &self.finding.0];
        classes.into_iter().for_each(|class| outbox.publish(class));
    }

    pub fn show_player(&self, outbox: &mut Outbox, object: &Object, shirt: Shirt, body: &Body) {
        let values = [
            shirt.encode(),
            body.at.to_array().encode(),
            body.velocity.to_array().encode(),
            body.direction.encode(),
        ];
        outbox.update(object, &paired(&self.player.1, &values));
    }

    pub fn show_game(&self, outbox: &mut Outbox, object: &Object, scene: &Scene) {
        let numbers =
            [scene.step, scene.period as i32, scene.mode.number(), scene.goals[0], scene.goals[1]];
        let [step, period, mode, left, right] = numbers.map(|number| number.encode());
        let [at, velocity] =
            [scene.ball.at, scene.ball.velocity].map(|vector| vector.to_array().encode());
        let kicker = scene.kicked_by.map_or(0.encode(), |shirt| shirt.encode());
        outbox.update(
            object,
            &paired(
                &self.game.1,
                &[
                    step,
                    period,
                    mode,
                    left,
                    right,
                    at,
                    velocity,
                    kicker,
                    scene.has_offside.encode(),
                ],
            ),
        );
    }

    /// Brings a scene up to date with a message, if that is about it.
    pub fn reflect(&mut self, message: &Message, scene: &mut Scene) -> Result<(), Failure> {
        let vector = |member| message.read::<[f64; 2]>(member).map(Into::into);
        match message.kind() {
            Kind::Update(id) if message.is(&self.player.0) => {
                let [shirt, at, velocity, direction] = self.player.1;
                let body = Body {
                    at: vector(at)?,
                    velocity: vector(velocity)?,
                    direction: message.read(direction)?,
                };
                scene.players.insert(*self.shirts.entry(id).or_insert(message.read(shirt)?), body);
            }
            Kind::Update(_) if message.is(&self.game.0) => {
                let [step, period, mode, left, right, at, velocity, kicker, has_offside] =
                    self.game.1;
                scene.has_offside = message.read(has_offside)?;
                (scene.step, scene.goals) =
                    (message.read(step)?, [message.read(left)?, message.read(right)?]);
                scene.period = *Period::ALL
                    .get(message.read::<i32>(period)? as usize)
                    .ok_or("no such period")?;
                scene.mode = Mode::from_number(message.read(mode)?).ok_or("no such mode")?;
                (scene.ball.at, scene.ball.velocity) = (vector(at)?, vector(velocity)?);
                scene.kicked_by = (message.read::<i32>(kicker)? != 0)
                    .then(|| message.read(kicker))
                    .transpose()?;
            }
            Kind::Removal(id) if let Some(shirt) = self.shirts.remove(&id) => {
                scene.players.remove(&shirt);
            }
            _ => {}
        }
        Ok(())
    }

    pub fn act(&self, outbox: &mut Outbox, shirt: Shirt, action: &Action) {
        let shirt = shirt.encode();
        match action {
            Action::Presence(is_present) => {
                send(outbox, &self.presence, [shirt, is_present.encode()])
            }
            Action::Drive { direction, force } => {
                send(outbox, &self.drive, [shirt, direction.encode(), force.encode()])
            }
            Action::Kick { direction, force } => {
                send(outbox, &self.kick, [shirt, direction.encode(), force.encode()])
            }
            Action::Talk(text) => send(outbox, &self.talk, [shirt, text.encode()]),
        }
    }

    /// The action that a message is, if any.
    pub fn action_in(&self, message: &Message) -> Result<Option<(Shirt, Action)>, Failure> {
        Ok(Some(
            if let (true, [shirt, direction, force]) = (message.is(&self.drive.0), self.drive.1) {
                (
                    message.read(shirt)?,
                    Action::Drive {
                        direction: message.read(direction)?,
                        force: message.read(force)?,
                    },
                )
            } else if let (true, [shirt, direction, force]) =
                (message.is(&self.kick.0), self.kick.1)
            {
                (
                    message.read(shirt)?,
                    Action::Kick {
                        direction: message.read(direction)?,
                        force: message.read(force)?,
                    },
                )
            } else if let (true, [shirt, is_present]) =
                (message.is(&self.presence.0), self.presence.1)
            {
                (message.read(shirt)?, Action::Presence(message.read(is_present)?))
            } else {
                return Ok(None);
            },
        ))
    }

    pub fn tell(&self, outbox: &mut Outbox, kind: &str, text: &str) {
        send(outbox, &self.finding, [kind, text].map(|it| it.to_owned().encode()));
    }

    /// The kind and the text of the finding that a message is, if any.
    pub fn finding_in(&self, message: &Message) -> Result<Option<[String; 2]>, Failure> {
        let (class, [kind, text]) = &self.finding;
        message.is(class).then(|| Ok([message.read(*kind)?, message.read(*text)?])).transpose()
    }
}
