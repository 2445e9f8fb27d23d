//! A federate that advances with all the others, and updates or reflects the objects, if any.

use std::time::Duration;

use sandtable_sdk::{
    Briefing, Class, EVERYONE, Failure, Federate, Inbox, Kind, LogicalTime, Member, Next, Object,
    Outbox, Timing,
};

use crate::meter::Meter;

/// Also the lookahead, so nobody gets a step before all have finished the one before it.
const STEP: Duration = Duration::from_secs(1);

pub struct LockStep<'a> {
    meter: &'a mut Meter,
    class: Class,
    value: Member,
    objects: Vec<Object>,
}

impl<'a> LockStep<'a> {
    pub fn new(briefing: &Briefing, meter: &'a mut Meter) -> Result<Self, Failure> {
        let class = briefing.object_class("Thing")?;
        Ok(Self { meter, value: class.member("Value")?, class, objects: Vec::new() })
    }

    fn advance(&self, now: LogicalTime, outbox: &mut Outbox) -> Next {
        for (number, object) in (0..).zip(&self.objects) {
            outbox.update(object, &[(self.value, &self.meter.value(number))]);
        }
        Next::AdvanceTo(now + STEP)
    }
}

impl Federate for LockStep<'_> {
    fn timing(&self) -> Timing {
        Timing::managed(STEP)
    }

    fn start(&mut self, outbox: &mut Outbox) -> Result<Next, Failure> {
        if self.meter.is_sender() {
            outbox.publish(&self.class);
            self.objects = (0..self.meter.workload().objects())
                .map(|number| outbox.register(&self.class, &format!("thing-{number}"), EVERYONE))
                .collect();
        } else {
            outbox.subscribe(&self.class);
        }
        Ok(self.advance(LogicalTime::ZERO, outbox))
    }

    fn step(&mut self, inbox: &Inbox, outbox: &mut Outbox) -> Result<Next, Failure> {
        for message in inbox.messages() {
            if let Kind::Update(_) = message.kind() {
                self.meter.check(message.value(self.value).unwrap_or_default())?;
            }
        }
        self.meter.end_step();
        Ok(if self.meter.is_done() { Next::Resign } else { self.advance(inbox.time(), outbox) })
    }
}
