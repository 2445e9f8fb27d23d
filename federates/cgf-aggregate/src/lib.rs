//! The aggregate CGF: platoons that move as one body and fight by Lanchester attrition.
//!
//! [`Battle`] is the model. It takes and gives Low-level BML, and knows nothing of the federation. It
//! shares no model code with the entity CGF, on purpose: each is a check on the other.

mod battle;

use std::process::ExitCode;

use sandtable_battlespace::{
    AggregateObjects, Atlas, FRAME, Landscape, Radio, Signal, Surroundings, audience, parse_file,
};
use sandtable_equipment::Equipment;
use sandtable_fom::rpr::AggregateState;
use sandtable_sdk::program::Seat;
use sandtable_sdk::{Briefing, Failure, Federate, Inbox, LogicalTime, Next, Outbox, Timing};

pub use crate::battle::Battle;

/// Joins an exercise as its computer generated forces, playing each platoon as one body.
#[derive(Debug, clap::Parser)]
#[command(version)]
pub struct Arguments {
    #[command(flatten)]
    seat: Seat,
}

impl Arguments {
    /// Runs the federate to its end.
    pub fn run(self) -> ExitCode {
        self.seat.run(AggregateCgf::new, |_| Ok(()))
    }
}

/// The aggregate CGF federate. It plays all sides.
pub struct AggregateCgf {
    battle: Battle,
    radio: Radio,
    objects: AggregateObjects,
}

impl AggregateCgf {
    /// An empty battle, with the equipment and the landscape of the briefing.
    pub fn new(briefing: &Briefing) -> Result<Self, Failure> {
        Self::on(briefing, Atlas::from_briefing(briefing)?)
    }

    /// The same, where the briefing's terrain is unpacked already.
    pub fn on(briefing: &Briefing, atlas: Option<Atlas>) -> Result<Self, Failure> {
        let landscape = Landscape::new(Surroundings::from_briefing(briefing)?, atlas);
        let equipment = parse_file(briefing, sandtable_equipment::FILE, Equipment::parse)?;
        Ok(Self {
            battle: Battle::new(equipment, landscape),
            radio: Radio::new(briefing)?,
            objects: AggregateObjects::new(briefing, AggregateState::AGGREGATED)?,
        })
    }
}

impl Federate for AggregateCgf {
    fn timing(&self) -> Timing {
        Timing::managed(FRAME)
    }

    fn start(&mut self, outbox: &mut Outbox) -> Result<Next, Failure> {
        self.radio.switch_on(outbox);
        self.objects.declare(outbox);
        Ok(Next::MessageUntil(LogicalTime::NEVER))
    }

    /// Plays the frame that starts now, and sends the state at its end.
    fn step(&mut self, inbox: &Inbox, outbox: &mut Outbox) -> Result<Next, Failure> {
        let now = inbox.time();
        for message in inbox.messages() {
            if let Some(Signal::Bml(order)) = self.radio.receive(&message)?
                && let Some(force) = audience::force_of_bml(message.audience())
            {
                self.battle.obey(force, order, now)?;
            }
        }
        let reports = self.battle.play_frame(now);
        self.objects.show(self.battle.views(), self.battle.landscape(), outbox);
        for (force, report) in reports {
            self.radio.send(outbox, force, Signal::Bml(report))?;
        }
        let next = self.battle.next_frame();
        Ok(if next == now + FRAME { Next::AdvanceTo(next) } else { Next::MessageUntil(next) })
    }
}
