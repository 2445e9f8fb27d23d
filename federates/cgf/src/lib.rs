//! Computer generated forces: vehicles that move, see and fight on flat, open ground.
//!
//! `world` is the model, and knows nothing of the federation. `orders` and `reports` translate
//! Low-level BML to and from it, and `publisher` shows it as RPR FOM objects and interactions.

mod orders;
mod publisher;
mod reports;
mod world;

use std::process::ExitCode;

use sandtable_battlespace::{FRAME, Radio, Signal, parse_file};
use sandtable_equipment::Equipment;
use sandtable_geo::Plane;
use sandtable_sdk::program::Seat;
use sandtable_sdk::{Briefing, Failure, Federate, Inbox, LogicalTime, Next, Outbox, Timing};

use crate::publisher::Publisher;
use crate::reports::Reporter;
use crate::world::World;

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

/// The CGF federate.
pub struct Cgf {
    world: World,
    /// Touches the Earth where the first aggregate is created.
    plane: Option<Plane>,
    radio: Radio,
    publisher: Publisher,
    reporter: Reporter,
}

impl Cgf {
    /// An empty world. The briefing must hold the equipment table.
    pub fn new(briefing: &Briefing) -> Result<Self, Failure> {
        let equipment = parse_file(briefing, sandtable_equipment::FILE, Equipment::parse)?;
        Ok(Self {
            world: World::new(equipment, briefing.seed()),
            plane: None,
            radio: Radio::new(briefing)?,
            publisher: Publisher::new(briefing)?,
            reporter: Reporter::default(),
        })
    }
}

impl Federate for Cgf {
    fn timing(&self) -> Timing {
        Timing::managed(FRAME)
    }

    fn start(&mut self, outbox: &mut Outbox) -> Result<Next, Failure> {
        self.radio.switch_on(outbox);
        self.publisher.declare(outbox);
        Ok(Next::MessageUntil(LogicalTime::NEVER))
    }

    /// Plays the frame that starts now, and sends the state at its end.
    fn step(&mut self, inbox: &Inbox, outbox: &mut Outbox) -> Result<Next, Failure> {
        for message in inbox.messages() {
            if let Some(Signal::Bml(order)) = self.radio.receive(&message)? {
                orders::obey(order, &mut self.world, &mut self.plane)?;
            }
        }
        let end = inbox.time() + FRAME;
        let events = self.world.play_frame(end);
        if let Some(plane) = &self.plane {
            self.publisher.publish(&self.world, &events, plane, outbox);
            for (force, report) in
                events.iter().filter_map(|e| self.reporter.report(e, &self.world, plane))
            {
                self.radio.send(outbox, force, Signal::Bml(report))?;
            }
        }
        Ok(if self.world.is_idle() {
            Next::MessageUntil(LogicalTime::NEVER)
        } else {
            Next::AdvanceTo(end)
        })
    }
}
