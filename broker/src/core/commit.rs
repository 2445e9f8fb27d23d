//! What happens to a message once its place in the order is final.

use std::time::Duration;

use sandtable_proto::rti::batch::Kind;
use sandtable_proto::rti::{Batch, RecordedStep};
use sandtable_recording::journal::Entry;

use super::stamp::Stamp;
use super::{Core, Operation, Record};
use crate::wire;

/// How much logical time passes between the journal's digests.
const DIGEST_PERIOD: Duration = Duration::from_secs(600);

impl Operation {
    fn size(&self) -> usize {
        match self {
            Self::Send(batch) => wire::size(batch),
            Self::Subscribe(subscriptions) => size_of_val(&subscriptions[..]),
            Self::DeleteAll { .. } => 0,
        }
    }
}

impl Core {
    /// Has an operation wait for its stamp, unless that has passed: it is then in receive order.
    pub(super) fn submit(&mut self, stamp: Stamp, sender: u32, operation: Operation) {
        if self.is_over() {
            return;
        }
        if stamp > self.frontier || !self.started {
            self.postpone(stamp, sender, operation);
        } else if let Err(cause) = self.commit(sender, operation) {
            self.convict(sender, &cause, true);
        }
    }

    pub(super) fn postpone(&mut self, stamp: Stamp, sender: u32, operation: Operation) {
        // A lookahead can reach that far. What waited there would keep the federation from ending.
        if stamp == Stamp::NEVER {
            return;
        }
        *self.pending_bytes(sender) += operation.size();
        self.pending.entry(stamp).or_default().push((sender, operation));
    }

    fn pending_bytes(&mut self, sender: u32) -> &mut usize {
        let federate = self.federates.get_mut(sender as usize);
        federate.map_or(&mut self.outside_bytes, |federate| &mut federate.pending_bytes)
    }

    /// Takes back some of a federate's pending operations.
    pub(super) fn withdraw(&mut self, handle: u32, is_withdrawn: impl Fn(&Operation) -> bool) {
        let bytes = &mut self.federates[handle as usize].pending_bytes;
        self.pending.retain(|_, operations| {
            let withdrawn = operations
                .extract_if(.., |(sender, operation)| *sender == handle && is_withdrawn(operation));
            *bytes -= withdrawn.map(|(_, operation)| operation.size()).sum::<usize>();
            !operations.is_empty()
        });
    }

    pub(super) fn commit_all(&mut self, stamp: Stamp, mut operations: Vec<(u32, Operation)>) {
        if let Some(mark) = self.digest.advance(stamp.time, DIGEST_PERIOD) {
            let entry =
                Entry::Digest { time_us: mark.as_micros(), digest: self.digest.to_string() };
            self.records.push_back(Record::Journal(entry));
        }
        self.frontier = self.frontier.max(stamp);
        // The sort is stable, which keeps each sender's own sequence.
        operations.sort_by(|a, b| self.name(a.0).cmp(self.name(b.0)));
        let mut convicted = None;
        for (sender, operation) in operations {
            *self.pending_bytes(sender) -= operation.size();
            if convicted != Some(sender)
                && self.ending.is_none()
                && let Err(cause) = self.commit(sender, operation)
            {
                self.convict(sender, &cause, false);
                convicted = Some(sender);
            }
        }
    }

    /// Evicts a federate for a fault that shows only in the final order, such as a name that another
    /// took first. All that it sent for later is dropped, so how far it had got makes no difference,
    /// and the journal needs no line.
    fn convict(&mut self, handle: u32, cause: &str, receive_order: bool) {
        self.withdraw(handle, |_| true);
        self.dismiss(handle, cause);
        let federate = &mut self.federates[handle as usize];
        (federate.promised, federate.registers_until) = (self.frontier, self.frontier);
        if self.ending.is_none() {
            // A federate's own objects can always be deleted.
            let _ = self.commit(handle, Operation::DeleteAll { receive_order });
        }
    }

    /// Carries out an operation at the frontier.
    fn commit(&mut self, sender: u32, operation: Operation) -> Result<(), String> {
        match operation {
            Operation::Send(batch) => self.commit_batch(batch),
            Operation::Subscribe(subscriptions) => {
                self.change_subscriptions(sender, self.frontier, &subscriptions);
                Ok(())
            }
            Operation::DeleteAll { receive_order } => {
                let deletions = self.objects.deletions(sender, self.frontier.time, receive_order);
                deletions.into_iter().try_for_each(|batch| self.commit_batch(batch))
            }
        }
    }

    fn commit_batch(&mut self, batch: Batch) -> Result<(), String> {
        if !wire::changes_objects(&batch) {
            self.distribute(batch);
            return Ok(());
        }
        let Err(mishap) = self.objects.apply(&batch) else {
            self.distribute(batch);
            return Ok(());
        };
        let mut applied = mishap.applied.into_iter();
        for rest in wire::select(&batch, |_| applied.next().unwrap_or(false)) {
            self.distribute(rest);
        }
        mishap.fault.map_or(Ok(()), Err)
    }

    fn distribute(&mut self, batch: Batch) {
        // `Objects::apply` has left a key for each row that it applied.
        let keys =
            self.objects.take_keys(if wire::changes_objects(&batch) { batch.rows } else { 0 });
        if !batch.receive_order && batch.kind() != Kind::RequestUpdate {
            self.digest.add(&batch, keys);
        }
        match batch.kind() {
            Kind::Stop => _ = self.stop.get_or_insert_with(|| batch.names[0].clone()),
            Kind::RequestUpdate => self.forward_update_request(&batch),
            _ => self.route(&batch),
        }
        self.record(batch);
    }

    fn route(&mut self, batch: &Batch) {
        let queue_bytes = self.federation.queue_limit();
        for (handle, federate) in (0..).zip(&mut self.federates) {
            if handle != batch.sender
                && let Some(view) = federate.stay.subscriptions.view(&self.catalogue, batch)
            {
                federate.deliver(self.frontier, view, queue_bytes);
            }
        }
    }

    /// Adds a batch to its sender's step, which is still in the queue if it has begun.
    fn record(&mut self, batch: Batch) {
        let time_us = self.frontier.time.as_micros();
        if let Some(Record::Step(step)) = self.records.back_mut()
            && step.time_us == time_us
            && step.batches[0].sender == batch.sender
        {
            return step.batches.push(batch);
        }
        let sender = self.name(batch.sender).into();
        self.records.push_back(Record::Step(RecordedStep {
            time_us,
            sender,
            batches: vec![batch],
        }));
    }
}
