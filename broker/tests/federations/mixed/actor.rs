//! A federate that does anything that the rules allow, at random.

use sandtable_proto::rti::up::Request;
use sandtable_proto::rti::{
    Batch, Down, Empty, PointAchievement, PointRegistration, Subscription, Timing, Turn, Up,
    Welcome,
};

use crate::dice::Dice;
use crate::model::{self, BALL, CLASSES, NEVER, NOTE, OTHER, RED, WATCHER};
use crate::network::Actor;

/// The seat and the turn that a text or value was sent in. No two are the same.
pub fn origin(value: u64) -> (u64, u64) {
    (value >> 32, value >> 8 & 0xff_ffff)
}

/// It subscribes to `NOTE` for good as it starts, and to objects as it pleases.
pub struct Wanderer {
    dice: Dice,
    /// Whom it may name in a synchronisation point.
    roster: Vec<&'static str>,
    timing: Timing,
    steps_left: usize,
    /// Interim turns could otherwise beget each other for ever.
    interim_turns_left: usize,
    has_started: bool,
    last_value: u64,
    next_object: u64,
    /// With their classes.
    objects: Vec<(u64, u32)>,
    /// An earlier timestamp could come before its object's registration.
    registers_until: i64,
    /// The points that it has achieved, and that are still open.
    open_points: usize,
}

impl Wanderer {
    pub fn new(seat: usize, roster: &[&'static str], mut dice: Dice) -> Self {
        Self {
            timing: if dice.one_in(6) { WATCHER } else { random_timing(&mut dice) },
            steps_left: dice.below(14),
            dice,
            roster: roster.into(),
            interim_turns_left: 3,
            has_started: false,
            last_value: (seat as u64) << 32,
            next_object: 0,
            objects: Vec::new(),
            registers_until: 0,
            open_points: 0,
        }
    }

    fn value(&mut self) -> u64 {
        self.last_value += 1;
        self.last_value
    }

    fn act(&mut self, turn: &Turn, answer: &mut Up) {
        answer.batches = (0..self.dice.below(4)).map(|_| self.message(turn)).collect();
        let changes = if !self.has_started || self.dice.one_in(4) { 3 } else { 1 };
        answer.subscribe.extend(self.dice.several(changes, random_subscription));
        if self.dice.one_in(25) {
            let label = self.value().to_string();
            let federates = self.dice.several(3, |dice| dice.pick(&self.roster).into());
            answer.register_points.push(PointRegistration {
                label,
                federates,
                ..Default::default()
            });
        }
    }

    fn message(&mut self, turn: &Turn) -> Batch {
        let earliest = turn.earliest_us.unwrap_or(turn.time_us);
        let receive_order = earliest == NEVER || self.dice.one_in(4);
        let time = if receive_order { 0 } else { earliest + self.dice.pick(&[0, 0, 0, 1, 5]) };
        let (later, value) = (time.max(self.registers_until), self.value());
        let index = self.dice.below(self.objects.len().max(1));
        let batch = match (self.dice.below(10), self.objects.get(index).copied()) {
            _ if self.dice.one_in(400) => model::stop(time),
            (0..4, _) => model::note(self.dice.pick(&[NOTE, NOTE, NOTE, OTHER]), time, value),
            (4, _) | (_, None) => self.register(time, turn, value),
            (5, Some((object, class))) => {
                self.objects.remove(index);
                model::delete(class, later, object)
            }
            (_, Some((object, class))) => {
                let members = model::members(class).iter().filter(|_| !self.dice.one_in(3));
                let values: Vec<_> = members.map(|&member| (member, value)).collect();
                model::update(class, later, object, &values)
            }
        };
        Batch { receive_order, ..batch }
    }

    fn register(&mut self, time: i64, turn: &Turn, name: u64) -> Batch {
        let (object, class) = (self.next_object, self.dice.pick(&[BALL, RED]));
        self.next_object += 1;
        self.objects.push((object, class));
        // What it sends while it waits can be in a later round than what it sends once it is woken.
        self.registers_until = self.registers_until.max(time + i64::from(turn.interim));
        model::register(class, time, object, &name.to_string())
    }

    fn request(&mut self, now: i64) -> Request {
        if self.dice.one_in(if self.open_points > 0 { 2 } else { 60 }) {
            return Request::Receive(Empty {});
        }
        let next_message = self.dice.one_in(2);
        let is_endless = next_message && self.dice.one_in(8);
        let time = if is_endless { NEVER } else { now + self.dice.pick(&[0, 1, 1, 2, 3, 8]) };
        model::advance(time, next_message, self.dice.one_in(2))
    }

    fn step(&mut self, turn: &Turn, answer: &mut Up) -> Request {
        if !self.has_started {
            answer.publish = CLASSES.into();
            answer.subscribe.push(model::subscription(NOTE));
        }
        let Some(steps_left) = self.steps_left.checked_sub(1) else {
            return model::advance(NEVER, !self.dice.one_in(4), self.dice.one_in(2));
        };
        self.steps_left = steps_left;
        self.act(turn, answer);
        if !self.timing.watcher && self.dice.one_in(6) {
            self.timing = random_timing(&mut self.dice);
            answer.timing = Some(self.timing);
        }
        match steps_left {
            0 if self.dice.one_in(3) => Request::Resign(Empty {}),
            _ => self.request(turn.time_us),
        }
    }

    fn interim(&mut self, turn: &Turn, answer: &mut Up) -> Request {
        if self.interim_turns_left > 0 && self.dice.one_in(3) {
            self.interim_turns_left -= 1;
            self.act(turn, answer);
        }
        if self.dice.one_in(100) { Request::Resign(Empty {}) } else { Request::Resume(Empty {}) }
    }
}

impl Actor for Wanderer {
    fn enter(&mut self, welcome: &Welcome) -> Timing {
        self.next_object = welcome.first_object;
        self.timing
    }

    fn answer(&mut self, frame: &Down) -> Up {
        let (turn, mut answer) = (frame.turn.as_ref().unwrap(), Up::default());
        self.last_value = (self.last_value | 0xff) + 1;
        for point in &frame.points {
            if point.synchronised {
                self.open_points -= 1;
            } else {
                self.open_points += 1;
                let label = point.label.clone();
                answer.achieve_points.push(PointAchievement { label, failed: false });
            }
        }
        answer.request = Some(match turn.stop {
            Some(_) => Request::Resign(Empty {}),
            None if turn.interim => self.interim(turn, &mut answer),
            None => self.step(turn, &mut answer),
        });
        self.has_started = true;
        answer
    }
}

fn random_timing(dice: &mut Dice) -> Timing {
    model::timing(dice.pick(&[None, None, Some(0), Some(0), Some(1), Some(4)]), !dice.one_in(3))
}

fn random_subscription(dice: &mut Dice) -> Subscription {
    let class = dice.pick(&[BALL, RED]);
    let members = dice.several(3, |dice| dice.pick(model::members(class)));
    Subscription { class, members, cancel: dice.one_in(4) }
}
