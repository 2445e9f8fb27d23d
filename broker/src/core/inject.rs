//! Input from outside the federation.

use std::time::Duration;

use sandtable_proto::LogicalTime;
use sandtable_proto::rti::batch::Kind;
use sandtable_proto::rti::{Batch, Injection};
use sandtable_recording::journal::{Entry, Hex};

use super::stamp::Stamp;
use super::{Core, Operation, Record};
use crate::wire::OUTSIDE;

impl Core {
    /// Stamps an interaction just after the latest grant, or after the paced time if the federates
    /// have kept up with it. Acknowledge it only once the journal holds its record.
    pub fn handle_injection(&mut self, injection: Injection) -> Result<LogicalTime, String> {
        self.handle_injection_after(self.now(), injection)
    }

    /// The same just after a later time, up to which the federation is being played again.
    pub(crate) fn handle_injection_after(
        &mut self,
        now: LogicalTime,
        injection: Injection,
    ) -> Result<LogicalTime, String> {
        if let Some((handle, _)) = self.federates().find(|(_, federate)| self.is_full(federate)) {
            return Err(format!("the queue of {} is full; try again later", self.name(handle)));
        }
        if self.outside_bytes > self.federation.queue_limit() {
            return Err("too much input is waiting for time to move; try again later".into());
        }
        let time = now + Duration::from_micros(1);
        self.inject_at(time, injection)?;
        self.advance();
        Ok(time)
    }

    pub(super) fn inject_at(
        &mut self,
        time: LogicalTime,
        injection: Injection,
    ) -> Result<(), String> {
        if self.is_over() {
            return Err("the federation has stopped".into());
        }
        if time <= self.frontier.time {
            return Err(format!("{time} has passed: the federation is at {}", self.frontier.time));
        }
        let batch = Batch { time_us: time.as_micros(), ..self.resolve(&injection)? };
        self.postpone(Stamp::first(time), OUTSIDE, Operation::Send(batch));
        let Injection { class, audience, parameters, .. } = injection;
        let parameters =
            parameters.into_iter().map(|(name, value)| (name, Hex(value.into()))).collect();
        let entry = Entry::Input { time_us: time.as_micros(), class, audience, parameters };
        self.records.push_back(Record::Journal(entry));
        Ok(())
    }

    fn resolve(
        &self,
        Injection { class, audience, parameters, .. }: &Injection,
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
