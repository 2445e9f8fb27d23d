//! Input from outside the federation.

use std::time::Duration;

use sandtable_proto::LogicalTime;
use sandtable_proto::rti::batch::Kind;
use sandtable_proto::rti::{Batch, Injection};
use sandtable_recording::journal::{Entry, Hex};

use super::{Core, Operation, Record};
use crate::wire::OUTSIDE;

impl Core {
    /// Stamps an interaction just after the latest grant, or after the paced time if the federates
    /// have kept up with it. Acknowledge it only once the journal holds its record.
    pub fn handle_injection(&mut self, injection: Injection) -> Result<LogicalTime, String> {
        let paced = match self.limit {
            LogicalTime::NEVER => LogicalTime::ZERO,
            limit => limit.min(self.horizon()),
        };
        let time = self.frontier.max(paced) + Duration::from_micros(1);
        self.inject_at(time, injection)?;
        self.advance();
        Ok(time)
    }

    /// Takes a line of an earlier run's journal, so that its inputs come again at their own times.
    pub fn handle_replay(&mut self, entry: Entry) -> Result<(), String> {
        let Entry::Input { time_us, class, audience, parameters } = entry else { return Ok(()) };
        let parameters =
            parameters.into_iter().map(|(name, Hex(value))| (name, value.into())).collect();
        self.inject_at(LogicalTime::from_micros(time_us), Injection { class, audience, parameters })
    }

    fn inject_at(&mut self, time: LogicalTime, injection: Injection) -> Result<(), String> {
        if self.stop.is_some() || self.ending.is_some() {
            return Err("the federation has stopped".into());
        }
        if time <= self.frontier {
            return Err(format!("{time} has passed: the federation is at {}", self.frontier));
        }
        let batch = Batch { time_us: time.as_micros(), ..self.resolve(&injection)? };
        self.pending.entry(time).or_default().push((OUTSIDE, Operation::Send(batch)));
        let Injection { class, audience, parameters } = injection;
        let parameters =
            parameters.into_iter().map(|(name, value)| (name, Hex(value.into()))).collect();
        let entry = Entry::Input { time_us: time.as_micros(), class, audience, parameters };
        self.records.push_back(Record::Journal(entry));
        Ok(())
    }

    fn resolve(
        &self,
        Injection { class, audience, parameters }: &Injection,
    ) -> Result<Batch, String> {
        let classes = &self.catalogue.classes;
        let handle = classes.iter().position(|known| known.interaction && known.name == *class);
        let handle = handle.ok_or_else(|| format!("the FOM has no interaction class {class:?}"))?;
        let member = |name| {
            let index = classes[handle].members.iter().position(|known| known == name);
            index
                .map(|index| index as u32)
                .ok_or_else(|| format!("{class} has no parameter {name:?}"))
        };
        Ok(Batch {
            kind: Kind::Interaction.into(),
            class: handle as u32,
            audience: audience.clone(),
            rows: 1,
            members: parameters.keys().map(member).collect::<Result<_, _>>()?,
            lengths: parameters.values().map(|value| value.len() as u32).collect(),
            values: parameters.values().flatten().copied().collect(),
            sender: OUTSIDE,
            ..Batch::default()
        })
    }
}
