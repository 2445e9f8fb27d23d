//! The classes of `station.xml`.

use std::time::Duration;

use sandtable_sdk::{Briefing, Class, EVERYONE, Failure, Hla, Member, Message, Outbox};

use crate::line::Line;

/// The step and the lookahead of every federate.
pub const STEP: Duration = Duration::from_millis(250);

pub struct Wire {
    pub commands: Channel,
    pub alerts: Channel,
    pub thing: Class,
    /// Position, action, target and status.
    pub attributes: [Member; 4],
}

/// An interaction class that carries a line.
pub struct Channel {
    pub class: Class,
    line: Member,
}

impl Wire {
    pub fn new(briefing: &Briefing) -> Result<Self, Failure> {
        let channel = |name| {
            briefing
                .interaction_class(name)
                .and_then(|class| Ok(Channel { line: class.member("Line")?, class }))
        };
        let thing = briefing.object_class("Thing")?;
        let attributes = thing.members(["Position", "Action", "Target", "Status"])?;
        Ok(Self { commands: channel("Command")?, alerts: channel("Alert")?, thing, attributes })
    }
}

impl Channel {
    pub fn send(&self, outbox: &mut Outbox, line: impl ToString) {
        outbox.send(&self.class, EVERYONE, &[(self.line, &line.to_string().encode())]);
    }

    /// The line in a message, if that is of this class.
    pub fn read(&self, message: &Message) -> Result<Option<Line>, Failure> {
        message.is(&self.class).then(|| Ok(message.read::<String>(self.line)?.parse()?)).transpose()
    }
}
