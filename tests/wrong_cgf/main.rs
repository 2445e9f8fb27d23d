//! The entity CGF with one fault added, for `sandtable conformance` to find.
//!
//! The real CGF plays in a federation of its own, and this one passes its traffic through the fault.

mod fault;
mod inner;

use std::collections::BTreeMap;
use std::process::{self, ExitCode};

use clap::Parser;
use sandtable_battlespace::{FRAME, Radio, Signal, audience};
use sandtable_fom::rpr;
use sandtable_sdk::program::Seat;
use sandtable_sdk::*;

use crate::fault::Fault;
use crate::inner::{ATTRIBUTES, Inner, Output};

/// When the faults strike that end a trial.
const MIDWAY: LogicalTime = LogicalTime::from_secs(100);

#[derive(Parser)]
struct Arguments {
    fault: Fault,
    #[command(flatten)]
    seat: Seat,
}

fn main() -> ExitCode {
    let Arguments { fault, seat } = Arguments::parse();
    let finish = |_| if fault == Fault::FailsAtExit { Err("out of paper".into()) } else { Ok(()) };
    seat.run(|briefing| WrongCgf::new(briefing, fault), finish)
}

struct WrongCgf {
    fault: Fault,
    inner: Inner,
    radio: Radio,
    class: Class,
    objects: BTreeMap<ObjectId, Object>,
}

impl WrongCgf {
    fn new(briefing: &Briefing, fault: Fault) -> Result<Self, Failure> {
        Ok(Self {
            fault,
            inner: Inner::start(briefing)?,
            radio: Radio::new(briefing)?,
            class: briefing.object_class(rpr::AGGREGATE_ENTITY)?,
            objects: BTreeMap::new(),
        })
    }

    fn pass_on(&mut self, output: Output, outbox: &mut Outbox) -> Result<(), Failure> {
        match output {
            Output::Report(force, report) => {
                for force in self.fault.recipients(force, &report) {
                    self.radio.send(outbox, force, Signal::Bml(report.clone()))?;
                }
            }
            Output::Registration { id, name, audience } => {
                let audience =
                    if self.fault == Fault::TellsEveryone { EVERYONE } else { &audience };
                self.objects.insert(id, outbox.register(&self.class, &name, audience));
            }
            Output::Update { id, attribute, value } => {
                let member = self.class.member(ATTRIBUTES[attribute])?;
                let value = self.fault.distort(ATTRIBUTES[attribute], value)?;
                outbox.update(&self.objects[&id], &[(member, &value)]);
            }
        }
        Ok(())
    }
}

impl Federate for WrongCgf {
    fn timing(&self) -> Timing {
        Timing::managed(if self.fault == Fault::LooksFarAhead { 2 * FRAME } else { FRAME })
    }

    fn start(&mut self, outbox: &mut Outbox) -> Result<Next, Failure> {
        self.radio.switch_on(outbox);
        outbox.publish(&self.class);
        Ok(Next::AdvanceTo(LogicalTime::ZERO))
    }

    fn step(&mut self, inbox: &Inbox, outbox: &mut Outbox) -> Result<Next, Failure> {
        match self.fault {
            _ if inbox.time() < MIDWAY => {}
            Fault::ExitsEarly => process::exit(0),
            Fault::Resigns => return Ok(Next::Resign),
            Fault::Crashes => panic!("the gearbox fell out"),
            Fault::Hangs => loop {
                std::thread::park();
            },
            _ => {}
        }
        let mut orders = Vec::new();
        for message in inbox.messages() {
            if let Some(Signal::Bml(order)) = self.radio.receive(&message)?
                && let Some(force) = audience::force_of_bml(message.audience())
            {
                orders.push((force, self.fault.mishear(order)));
            }
        }
        for output in self.inner.play_second(orders)? {
            self.pass_on(output, outbox)?;
        }
        Ok(Next::AdvanceTo(inbox.time() + FRAME))
    }
}
