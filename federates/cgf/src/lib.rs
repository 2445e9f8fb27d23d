//! The entity CGF: vehicles that move, see and fight on terrain.
//!
//! [`World`] is the model. It takes and gives Low-level BML, and knows nothing of the federation.
//! `wire` carries what it shows of its vehicles and shots, as RPR FOM objects and interactions, and
//! brings in those of other CGFs.

mod wire;
mod world;

use std::process::ExitCode;

use sandtable_battlespace::{
    Atlas, FRAME, Landscape, Radio, Signal, Surroundings, audience, parse_file,
};
use sandtable_equipment::Equipment;
use sandtable_proto::bml::message::Body;
use sandtable_sdk::program::Seat;
use sandtable_sdk::{Briefing, Failure, Federate, Inbox, LogicalTime, Next, Outbox, Timing};

use crate::wire::Wire;
pub use crate::world::World;

/// Joins an exercise as its computer generated forces.
#[derive(Debug, clap::Parser)]
#[command(version)]
pub struct Arguments {
    #[command(flatten)]
    seat: Seat,
}

impl Arguments {
    /// Runs the federate to its end.
    pub fn run(self) -> ExitCode {
        self.seat.run(Cgf::new, |_| Ok(()))
    }
}

/// The CGF federate. It plays the forces whose nets it hears.
pub struct Cgf {
    world: World,
    radio: Radio,
    wire: Wire,
}

impl Cgf {
    /// An empty world, with the equipment and the landscape of the briefing.
    pub fn new(briefing: &Briefing) -> Result<Self, Failure> {
        Self::on(briefing, Atlas::from_briefing(briefing)?)
    }

    /// The same, where the briefing's terrain is unpacked already.
    pub fn on(briefing: &Briefing, atlas: Option<Atlas>) -> Result<Self, Failure> {
        let landscape = Landscape::new(Surroundings::from_briefing(briefing)?, atlas);
        let equipment = parse_file(briefing, sandtable_equipment::FILE, Equipment::parse)?;
        Ok(Self {
            world: World::new(equipment, landscape, briefing.seed()),
            radio: Radio::new(briefing)?,
            wire: Wire::new(briefing)?,
        })
    }
}

impl Federate for Cgf {
    fn timing(&self) -> Timing {
        Timing::managed(FRAME)
    }

    fn start(&mut self, outbox: &mut Outbox) -> Result<Next, Failure> {
        self.radio.switch_on(outbox);
        self.wire.declare(outbox);
        Ok(Next::MessageUntil(LogicalTime::NEVER))
    }

    /// Plays the frame that starts now, and sends the state at its end.
    fn step(&mut self, inbox: &Inbox, outbox: &mut Outbox) -> Result<Next, Failure> {
        for message in inbox.messages() {
            match self.radio.receive(&message)? {
                Some(Signal::Bml(Body::Reseed(reseed))) => self.world.reseed(reseed.seed),
                Some(Signal::Bml(order))
                    if let Some(force) = audience::force_of_bml(message.audience()) =>
                {
                    self.world.obey(force, order, inbox.time())?
                }
                _ if let Some(truth) = self.wire.receive(&message)? => {
                    self.world.witness(truth, message.time())?
                }
                _ => {}
            }
        }
        let end = inbox.time() + FRAME;
        let reports = self.world.play_frame(end)?;
        self.wire.send(&self.world, outbox);
        for (force, report) in reports {
            self.radio.send(outbox, force, Signal::Bml(report))?;
        }
        Ok(if self.world.is_idle() {
            Next::MessageUntil(LogicalTime::NEVER)
        } else {
            Next::AdvanceTo(end)
        })
    }
}
