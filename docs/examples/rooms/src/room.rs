use sandtable_sdk::*;
use std::time::Duration;

const MINUTE: Duration = Duration::from_secs(60);

pub struct Room {
    pub celsius: f64,
    class: Class,
    temperature: Member,
    object: Option<Object>,
}

impl Room {
    pub fn new(briefing: &Briefing, celsius: f64) -> Result<Self, Failure> {
        let class = briefing.object_class("Room")?;
        Ok(Self { celsius, temperature: class.member("Temperature")?, class, object: None })
    }

    fn report(&mut self, outbox: &mut Outbox) -> Next {
        let object = self.object.get_or_insert_with(|| outbox.register(&self.class, "", EVERYONE));
        outbox.update(object, &[(self.temperature, &self.celsius.to_be_bytes())]);
        Next::AdvanceTo(outbox.now() + MINUTE)
    }
}

impl Federate for Room {
    fn timing(&self) -> Timing {
        Timing::managed(MINUTE)
    }

    fn start(&mut self, outbox: &mut Outbox) -> Result<Next, Failure> {
        outbox.publish(&self.class);
        outbox.subscribe(&self.class);
        Ok(self.report(outbox))
    }

    fn step(&mut self, inbox: &Inbox, outbox: &mut Outbox) -> Result<Next, Failure> {
        for value in inbox.messages().filter_map(|message| message.value(self.temperature)) {
            self.celsius += 0.02 * (f64::from_be_bytes(value.try_into()?) - self.celsius);
        }
        let is_done = inbox.time() >= LogicalTime::from_secs(3600);
        Ok(if is_done { Next::Resign } else { self.report(outbox) })
    }
}
