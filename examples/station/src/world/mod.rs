//! The federate that has the station, the tools, the astronauts and the robot's body. It obeys commands, and sends alerts.

mod actor;
mod geometry;

use std::collections::BTreeMap;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use sandtable_sdk::{
    Briefing, EVERYONE, Failure, Federate, Hla, Inbox, Next, Object, Outbox, Timing,
};

use self::actor::{Actor, Surroundings};
use crate::line::{Body, Line, PREFIX, Setting};
use crate::plan::{
    AGENTS, FITTINGS, HOME, MODULES, Obstacle, SPOTS, TOOLS, Vector, module_at, waypoint,
};
use crate::wire::{STEP, Wire};

/// An astronaut works in one place for so many seconds. None stays for good, so no path is blocked for good.
const STAY: std::ops::Range<f64> = 8.0..25.0;
const BODY_RADIUS: f64 = 0.35;

pub struct World {
    wire: Wire,
    dice: ChaCha8Rng,
    /// In the order of their names.
    actors: [Actor; 3],
    tools: BTreeMap<&'static str, Vector>,
    /// Commands that move a tool, and are not yet due.
    moves: Vec<Line>,
    objects: BTreeMap<&'static str, (Object, [Vec<u8>; 4])>,
    pub tally: Tally,
}

/// What the robot has been through.
#[derive(Default)]
pub struct Tally {
    pub recharges: u32,
    pub blocked_paths: u32,
    /// Its last, which has the module if it found the tool.
    pub report: Option<Option<&'static str>>,
}

impl World {
    pub fn new(briefing: &Briefing) -> Result<Self, Failure> {
        let mut dice = ChaCha8Rng::seed_from_u64(briefing.seed());
        let tools = TOOLS.map(|tool| (tool, hiding_place(&mut dice))).into();
        let [robot, first, second] =
            [HOME, "USLab.left", "Node2.right"].map(|name| waypoint(name).unwrap_or_default());
        let actors = [
            Actor::new(AGENTS[0], robot, TOOLS[2], Some(dice.random_range(0.45..1.0))),
            Actor::new(AGENTS[1], first, TOOLS[2], None),
            Actor::new(AGENTS[2], second, TOOLS[1], None),
        ];
        let (moves, objects, tally) = Default::default();
        Ok(Self { wire: Wire::new(briefing)?, dice, actors, tools, moves, objects, tally })
    }

    pub fn module_of(&self, tool: &str) -> Option<&str> {
        module_at(*self.tools.get(tool)?).map(|module| module.name)
    }

    /// The first astronaut keeps to the laboratory, and the second goes everywhere.
    fn keep_astronauts_busy(&mut self, now: f64) -> Result<(), Failure> {
        for (actor, range) in self.actors[1..].iter_mut().zip([&MODULES[..1], &MODULES]) {
            if actor.is_idle() {
                let (module, spot) = (
                    &range[self.dice.random_range(0..range.len())],
                    SPOTS[self.dice.random_range(0..SPOTS.len())],
                );
                let start = now + self.dice.random_range(STAY);
                actor.habit = Some(
                    format!(
                        "activity|move|{start}|-1|{}|Walk|||{}.{spot}",
                        actor.name, module.name
                    )
                    .parse()?,
                );
            }
        }
        Ok(())
    }

    /// Sends only the attributes that have changed.
    fn show(&mut self, outbox: &mut Outbox) {
        let tools = self.tools.iter().map(|(&name, &at)| (name, at, Default::default()));
        for (name, at, [action, target, status]) in
            self.actors.iter().map(|it| (it.name, it.at, it.describe())).chain(tools)
        {
            let register =
                || (outbox.register(&self.wire.thing, name, EVERYONE), Default::default());
            let (object, sent) = self.objects.entry(name).or_insert_with(register);
            let values =
                [at.to_array().encode(), action.encode(), target.encode(), status.encode()];
            let news = Vec::from_iter(
                (0..values.len())
                    .filter(|&it| values[it] != sent[it])
                    .map(|it| (self.wire.attributes[it], &values[it][..])),
            );
            if !news.is_empty() {
                outbox.update(object, &news);
            }
            *sent = values;
        }
    }
}

/// Anywhere that can be seen from the middle of its module.
fn hiding_place(dice: &mut ChaCha8Rng) -> Vector {
    const FROM_THE_WALL: f64 = 0.3;
    loop {
        let [low, high] = MODULES[dice.random_range(0..MODULES.len())].corners;
        let mut between =
            |low: f64, high: f64| dice.random_range(low + FROM_THE_WALL..high - FROM_THE_WALL);
        let at = Vector::new(between(low.x, high.x), between(low.y, high.y));
        if geometry::is_in_sight([""; 2], [low.lerp(high, 0.5), at], &FITTINGS) {
            return at;
        }
    }
}

impl Federate for World {
    fn timing(&self) -> Timing {
        Timing::managed(STEP)
    }

    fn start(&mut self, outbox: &mut Outbox) -> Result<Next, Failure> {
        outbox.publish(&self.wire.thing);
        outbox.publish(&self.wire.alerts.class);
        outbox.subscribe(&self.wire.commands.class);
        Ok(Next::AdvanceTo(outbox.now() + STEP))
    }

    fn step(&mut self, inbox: &Inbox, outbox: &mut Outbox) -> Result<Next, Failure> {
        let now = inbox.time().as_secs_f64();
        for message in inbox.messages() {
            let Some(line) = self.wire.commands.read(&message)? else { continue };
            match self.actors.iter_mut().find(|actor| actor.name == line.subject) {
                Some(actor) => actor.take(line),
                None => self.moves.push(line),
            }
        }
        for line in self.moves.extract_if(.., |line| line.time <= now) {
            if let Body::Set(Setting::Position(at)) = line.body {
                self.tools.insert(line.subject, at);
            }
        }
        self.keep_astronauts_busy(now)?;
        let bodies = self.actors.each_ref().map(|it| Obstacle {
            name: it.name,
            at: it.at,
            radius: BODY_RADIUS,
            is_transparent: false,
        });
        let surroundings =
            Surroundings { now, tools: &self.tools, obstacles: &[&bodies[..], &FITTINGS].concat() };
        for actor in &mut self.actors {
            for (detectable, value) in actor.step(&surroundings, &mut self.tally) {
                let line = format!(
                    "interface|detectable|{now}|{PREFIX}{}|{detectable}|{value}",
                    actor.name
                );
                self.wire.alerts.send(outbox, line);
            }
        }
        self.show(outbox);
        Ok(Next::AdvanceTo(inbox.time() + STEP))
    }
}
