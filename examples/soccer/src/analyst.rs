//! The federate that finds possession, passes, tackles and goals, by the rules of `soccer.rules`.

use std::collections::BTreeMap;

use sandtable_events::{Observer, Rules};
use sandtable_sdk::{Briefing, Failure, Federate, Inbox, Next, Outbox, Timing};

use crate::game::{Body, Mode, STEP, STEPS_A_SECOND, Scene, Shirt};
use crate::wire::{self, Wire};

pub struct Analyst {
    wire: Wire,
    scene: Scene,
    observer: Observer,
    /// The players that the observer knows of, each with its id there.
    known: BTreeMap<Shirt, String>,
    counts: BTreeMap<String, u32>,
}

impl Analyst {
    pub fn new(briefing: &Briefing) -> Result<Self, Failure> {
        let rules = Rules::parse("soccer.rules", include_str!("../soccer.rules"))?;
        let counts = rules.reports().iter().map(|report| (report.rule.to_string(), 0)).collect();
        let (observer, (scene, known)) = (Observer::new(rules), Default::default());
        Ok(Self { wire: Wire::new(briefing)?, scene, observer, known, counts })
    }

    /// How many findings there have been of each kind, with those of the teams.
    pub fn counts(&self) -> &BTreeMap<String, u32> {
        &self.counts
    }

    fn observe(&mut self) -> Result<(), Failure> {
        let Self { scene, observer, known, .. } = self;
        let motion = |body: &Body| {
            [body.at, body.velocity * f64::from(STEPS_A_SECOND)].map(|it| [it.x, it.y, 0.0])
        };
        observer.advance(STEP * scene.step as u32, |_| ());
        let [at, velocity] = motion(&scene.ball);
        observer
            .update("ball", "ball")?
            .position(at)
            .velocity(velocity)
            .set("live", scene.mode == Mode::PlayOn)?;
        for (_, id) in known.extract_if(.., |shirt, _| !scene.players.contains_key(shirt)) {
            observer.remove("player", &id)?;
        }
        for (&shirt, body) in &scene.players {
            let (id, [at, velocity]) =
                (known.entry(shirt).or_insert_with(|| shirt.to_string()), motion(body));
            observer.update("player", id)?.position(at).velocity(velocity);
        }
        if let Some(shirt) = scene.kicked_by.filter(|_| scene.mode == Mode::PlayOn) {
            let who = [("player", shirt.to_string().into()), ("side", shirt.side.name().into())];
            observer
                .tell("touch", who.into_iter().chain([("x", at[0].into()), ("y", at[1].into())]))?;
        }
        Ok(())
    }
}

impl Federate for Analyst {
    fn timing(&self) -> Timing {
        wire::timing()
    }

    fn start(&mut self, outbox: &mut Outbox) -> Result<Next, Failure> {
        self.wire.take_part(outbox);
        outbox.subscribe(&self.wire.finding.0);
        Ok(wire::next_scene(outbox.now()))
    }

    fn step(&mut self, inbox: &Inbox, outbox: &mut Outbox) -> Result<Next, Failure> {
        for message in inbox.messages() {
            self.wire.reflect(&message, &mut self.scene)?;
            if let Some([kind, _]) = self.wire.finding_in(&message)? {
                *self.counts.entry(kind).or_default() += 1;
            }
        }
        self.observe()?;
        self.observer.flush(|snapshot| {
            for (event, report) in
                snapshot.events().iter().filter_map(|event| Some((event, event.report()?)))
            {
                *self.counts.entry(event.kind().into()).or_default() += 1;
                self.wire.tell(outbox, event.kind(), report);
            }
        });
        Ok(wire::next_scene(inbox.time()))
    }
}
