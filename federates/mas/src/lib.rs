//! The multi-agent system (MAS): one side's command agents, which turn its orders into platoon tasks.
//!
//! `order_of_battle` fills the scenario's units out down to platoons. Each has an agent of the `battle`
//! domain, which plans its `mission` as a row of `context`s and leaves them by doctrine's `rules`. Under
//! each platoon a `cgf_agent` speaks Low-level BML. The `schedule` starts each ordered task when its
//! conditions hold. All that they know of the enemy is the `picture`.

mod battle;
mod cgf_agent;
mod command_post;
mod context;
mod coordination;
mod decisions;
mod ground;
mod lanes;
mod mission;
mod order_of_battle;
mod picture;
mod rules;
mod schedule;
mod situation;
mod spreading;
pub mod tables;
mod vantage;
mod words;

use std::process::ExitCode;
use std::rc::Rc;

use sandtable_battlespace::{Aggregates, Atlas, FRAME, Radio, Signal};
use sandtable_proto::c2::message::Body;
use sandtable_sdk::program::Seat;
use sandtable_sdk::{Briefing, Failure, Federate, Inbox, LogicalTime, Next, Outbox, Timing};

use crate::command_post::CommandPost;
use crate::ground::Survey;
pub use crate::order_of_battle::{Muster, muster};
use crate::tables::Tables;

/// Joins an exercise as one side's command agents.
#[derive(Debug, clap::Parser)]
#[command(version)]
pub struct Arguments {
    #[command(flatten)]
    seat: Seat,
}

impl Arguments {
    /// Runs the federate to its end.
    pub fn run(self) -> ExitCode {
        self.seat.run(Mas::new, |_| Ok(()))
    }
}

/// The MAS federate. It learns which side it commands from the scenario that it is sent.
pub struct Mas {
    tables: Rc<Tables>,
    radio: Radio,
    aggregates: Aggregates,
    /// Goes to the command post, once there is one.
    survey: Option<Survey>,
    post: Option<CommandPost>,
}

impl Mas {
    /// A MAS with no agents so far. The briefing must hold the three tables, and may hold the terrain.
    pub fn new(briefing: &Briefing) -> Result<Self, Failure> {
        Self::on(briefing, None)
    }

    /// The same, where the briefing's terrain may be unpacked already.
    pub fn on(briefing: &Briefing, atlas: Option<Atlas>) -> Result<Self, Failure> {
        Ok(Self {
            tables: Tables::from_briefing(briefing)?.into(),
            radio: Radio::new(briefing)?.without_assessments(),
            aggregates: Aggregates::new(briefing)?,
            survey: Some(Survey::new(briefing, atlas)?),
            post: None,
        })
    }
}

impl Federate for Mas {
    fn timing(&self) -> Timing {
        Timing::managed(FRAME)
    }

    fn start(&mut self, outbox: &mut Outbox) -> Result<Next, Failure> {
        self.radio.switch_on(outbox);
        self.aggregates.subscribe(outbox);
        Ok(Next::MessageUntil(LogicalTime::NEVER))
    }

    fn step(&mut self, inbox: &Inbox, outbox: &mut Outbox) -> Result<Next, Failure> {
        for message in inbox.messages() {
            self.aggregates.reflect(&message)?;
            match (self.radio.receive(&message)?, &mut self.post) {
                (Some(Signal::C2(Body::Scenario(scenario))), None)
                    if let Some(survey) = self.survey.take() =>
                {
                    self.post = Some(CommandPost::new(&scenario, self.tables.clone(), survey)?);
                }
                (Some(signal), Some(post)) => {
                    post.handle(signal, inbox.time(), &self.aggregates)?
                }
                _ => {}
            }
        }
        let Some(post) = &mut self.post else { return Ok(Next::MessageUntil(LogicalTime::NEVER)) };
        let next = post.think(inbox.time(), &self.aggregates)?;
        for signal in post.take_signals() {
            self.radio.send(outbox, post.force(), signal)?;
        }
        Ok(Next::MessageUntil(next))
    }
}
