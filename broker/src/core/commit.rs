//! What happens to the messages of one time, once no more can come.

use std::time::Duration;

use sandtable_proto::LogicalTime;
use sandtable_proto::rti::batch::Kind;
use sandtable_proto::rti::{Batch, RecordedStep, Subscription};
use sandtable_recording::journal::Entry;

use super::federate::State;
use super::{Core, Operation, Record};

/// How much logical time passes between the journal's digests.
const DIGEST_PERIOD: Duration = Duration::from_secs(600);

impl Core {
    pub(super) fn commit(&mut self, time: LogicalTime, mut operations: Vec<(u32, Operation)>) {
        if let Some(mark) = self.digest.advance(time, DIGEST_PERIOD) {
            let entry =
                Entry::Digest { time_us: mark.as_micros(), digest: self.digest.to_string() };
            self.records.push_back(Record::Journal(entry));
        }
        self.frontier = self.frontier.max(time);
        // The sort is stable, which keeps each sender's own sequence.
        operations.sort_by(|a, b| self.sender_name(a.0).cmp(self.sender_name(b.0)));
        for (sender, operation) in operations {
            let committed = match operation {
                Operation::Send(batch) => self.commit_batch(batch),
                Operation::Resign => {
                    let deletions = self.objects.deletions(sender, time);
                    deletions.into_iter().try_for_each(|batch| self.commit_batch(batch))
                }
                Operation::Subscribe(subscription) => {
                    self.commit_subscription(sender, time, &subscription);
                    Ok(())
                }
            };
            if let Err(cause) = committed {
                return self.blame(sender, &cause);
            }
        }
    }

    fn commit_batch(&mut self, batch: Batch) -> Result<(), String> {
        let object_keys = self.objects.apply(&batch)?;
        self.digest.add(&batch, object_keys);
        if batch.kind() == Kind::Stop {
            self.stop.get_or_insert_with(|| batch.names[0].clone());
        } else {
            for (index, federate) in self.federates.iter_mut().enumerate() {
                if index as u32 != batch.sender && federate.state != State::Resigned {
                    federate.inbox.extend(federate.subscriptions.view(&self.catalogue, &batch));
                }
            }
        }
        self.record(batch);
        Ok(())
    }

    fn commit_subscription(&mut self, handle: u32, time: LogicalTime, subscription: &Subscription) {
        let federate = &mut self.federates[handle as usize];
        let before = federate.subscriptions.clone();
        federate.subscriptions.add(&self.catalogue, subscription);
        let is_new = |batch: &Batch| {
            batch.sender != handle
                && before.subscribed_above(&self.catalogue, batch.class).is_none()
        };
        let existing = self.objects.descriptions(time).filter(is_new);
        federate
            .inbox
            .extend(existing.filter_map(|b| federate.subscriptions.view(&self.catalogue, &b)));
    }

    /// Adds a batch to its sender's step, which is still in the queue if it has begun.
    fn record(&mut self, batch: Batch) {
        if let Some(Record::Step(step)) = self.records.back_mut()
            && step.time_us == batch.time_us
            && step.batches[0].sender == batch.sender
        {
            return step.batches.push(batch);
        }
        let (time_us, sender) = (batch.time_us, self.sender_name(batch.sender).into());
        self.records.push_back(Record::Step(RecordedStep {
            time_us,
            sender,
            batches: vec![batch],
        }));
    }
}
