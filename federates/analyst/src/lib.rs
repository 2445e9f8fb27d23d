//! The analyst federate. It hears every audience and sends nothing, so no finding reaches a model or the digest.

use std::io::{self, Write};
use std::process::ExitCode;
use std::time::Duration;

use rustc_hash::FxHashMap;
use sandtable_analysis::{
    AGGREGATE_MEMBERS, Analysis, FIRE_MEMBERS, Finding, RULES_FILE, Rulebook,
};
use sandtable_battlespace::Radio;
use sandtable_fom::rpr;
use sandtable_sdk::program::Seat;
use sandtable_sdk::{
    Briefing, Class, Failure, Federate, Inbox, Kind, Member, Message, Next, ObjectId, Outbox,
    Timing,
};

/// Nobody waits for it, and each message has its own time. So it can take them in large steps.
const STRIDE: Duration = Duration::from_secs(30);

/// Joins an exercise as its analyst, and prints each finding as a line of JSON.
#[derive(Debug, clap::Parser)]
#[command(version)]
pub struct Arguments {
    #[command(flatten)]
    seat: Seat,
}

impl Arguments {
    /// Runs the federate to its end.
    pub fn run(self) -> ExitCode {
        let print = |finding| Ok(writeln!(io::stdout(), "{}", serde_json::to_string(&finding)?)?);
        self.seat.run(|briefing| Analyst::new(briefing, print), |_| Ok(()))
    }
}

/// The federate. It hands each finding to a function.
pub struct Analyst<F> {
    analysis: Analysis,
    radio: Radio,
    aggregate: (Class, [Member; 2]),
    /// A FOM may lack it.
    fire: Option<(Class, [Member; 2])>,
    /// A number for each aggregate.
    objects: FxHashMap<ObjectId, u64>,
    report: F,
}

impl<F: FnMut(Finding) -> Result<(), Failure>> Analyst<F> {
    /// The briefing may hold the exercise's own rules.
    pub fn new(briefing: &Briefing, report: F) -> Result<Self, Failure> {
        let rulebook =
            Rulebook::with(briefing.file(RULES_FILE).ok()).map_err(|error| error.line())?;
        let (aggregate, fire) = (
            briefing.object_class(rpr::AGGREGATE_ENTITY)?,
            briefing.interaction_class(rpr::WEAPON_FIRE),
        );
        Ok(Self {
            analysis: Analysis::new(rulebook),
            radio: Radio::new(briefing)?.without_assessments(),
            aggregate: (aggregate.clone(), aggregate.members(AGGREGATE_MEMBERS)?),
            fire: fire.and_then(|fire| Ok((fire.clone(), fire.members(FIRE_MEMBERS)?))).ok(),
            objects: FxHashMap::default(),
            report,
        })
    }

    fn take(&mut self, message: &Message) -> Result<(), Failure> {
        let values = |members: &[Member; 2]| members.map(|member| message.value(member));
        self.analysis.advance(message.time());
        match (message.kind(), &self.fire) {
            (Kind::Discovery(id, name), _) => {
                let number = self.objects.len() as u64;
                self.analysis.discover(*self.objects.entry(id).or_insert(number), name);
            }
            (Kind::Update(id), _) if let Some(&number) = self.objects.get(&id) => {
                self.analysis.reflect(number, values(&self.aggregate.1))?
            }
            (_, Some((class, members))) if message.is(class) => {
                self.analysis.witness_fire(values(members))?
            }
            _ if let Some(signal) = self.radio.receive(message)? => {
                self.analysis.hear(message.audience(), signal)?
            }
            _ => {}
        }
        Ok(())
    }
}

impl<F: FnMut(Finding) -> Result<(), Failure>> Federate for Analyst<F> {
    fn timing(&self) -> Timing {
        Timing::constrained()
    }

    fn start(&mut self, outbox: &mut Outbox) -> Result<Next, Failure> {
        self.radio.switch_on(outbox);
        for (class, members) in self.fire.iter().chain([&self.aggregate]) {
            outbox.subscribe_to_members(class, members);
        }
        Ok(Next::AdvanceTo(outbox.now() + STRIDE))
    }

    fn step(&mut self, inbox: &Inbox, _: &mut Outbox) -> Result<Next, Failure> {
        inbox
            .messages()
            .filter(|it| !it.is_in_receive_order())
            .try_for_each(|it| self.take(&it))?;
        self.analysis.advance(inbox.time());
        if inbox.stop_reason().is_some() {
            self.analysis.finish();
        }
        self.analysis.take_findings().into_iter().try_for_each(&mut self.report)?;
        Ok(Next::AdvanceTo(inbox.time() + STRIDE))
    }
}
