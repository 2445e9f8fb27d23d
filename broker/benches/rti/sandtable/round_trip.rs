//! A federate that answers each message with one of its own, in receive order, as HELICS's commands are.

use sandtable_sdk::{
    Briefing, Class, EVERYONE, Failure, Federate, Inbox, Member, Next, Outbox, Timing,
};

use crate::meter::Meter;

pub struct RoundTrip<'a> {
    meter: &'a mut Meter,
    outgoing: (Class, Member),
    incoming: (Class, Member),
}

impl<'a> RoundTrip<'a> {
    pub fn new(briefing: &Briefing, meter: &'a mut Meter) -> Result<Self, Failure> {
        let find = |name| -> Result<_, Failure> {
            let class = briefing.interaction_class(name)?;
            let value = class.member("Value")?;
            Ok((class, value))
        };
        let (ping, pong) = (find("Ping")?, find("Pong")?);
        let (outgoing, incoming) = if meter.is_sender() { (ping, pong) } else { (pong, ping) };
        Ok(Self { meter, outgoing, incoming })
    }

    fn send(&self, outbox: &mut Outbox) {
        let (class, value) = &self.outgoing;
        outbox.send(class, EVERYONE, &[(*value, &self.meter.value(0))]);
    }
}

impl Federate for RoundTrip<'_> {
    fn timing(&self) -> Timing {
        Timing::free()
    }

    fn start(&mut self, outbox: &mut Outbox) -> Result<Next, Failure> {
        outbox.publish(&self.outgoing.0);
        outbox.subscribe(&self.incoming.0);
        if self.meter.is_sender() {
            self.send(outbox);
        }
        Ok(Next::Receive)
    }

    fn step(&mut self, inbox: &Inbox, outbox: &mut Outbox) -> Result<Next, Failure> {
        for message in inbox.messages() {
            self.meter.check(message.value(self.incoming.1).unwrap_or_default())?;
            if !self.meter.is_sender() {
                self.send(outbox);
            }
            self.meter.end_step();
            if self.meter.is_sender() && !self.meter.is_done() {
                self.send(outbox);
            }
        }
        Ok(if self.meter.is_done() { Next::Resign } else { Next::Receive })
    }
}
