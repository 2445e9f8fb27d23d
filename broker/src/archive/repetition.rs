//! Holds a federation that is played again to what its files say of the first time.

use std::collections::{BTreeMap, VecDeque};
use std::iter::Peekable;

use sandtable_proto::LogicalTime;
use sandtable_proto::rti::{Batch, RecordedStep};
use sandtable_recording::Tail;
use sandtable_recording::journal::Entry;

use crate::Record;

type Batches = Peekable<Box<dyn Iterator<Item = Result<Batch, String>> + Send>>;

/// What has been written, and has not yet come again.
#[derive(Default)]
pub(super) struct Repetition {
    /// The timestamped ones. Those in receive order need not come the same.
    batches: Option<Batches>,
    /// By time.
    digests: BTreeMap<i64, String>,
    /// The names in the lines of late joins and evictions.
    moves: VecDeque<String>,
}

impl Repetition {
    pub fn new(recording: Tail, journal: &[Entry]) -> Self {
        let batches = recording.into_steps().flat_map(|step| match step {
            Ok(step) => step.batches.into_iter().filter(|it| !it.receive_order).map(Ok).collect(),
            Err(error) => vec![Err(format!("cannot read the recording back: {error}"))],
        });
        let batches: Box<dyn Iterator<Item = _> + Send> = Box::new(batches);
        let mut repetition = Self { batches: Some(batches.peekable()), ..Self::default() };
        for entry in journal {
            match entry.clone() {
                Entry::Digest { time_us, digest } => {
                    drop(repetition.digests.insert(time_us, digest))
                }
                Entry::Join { federate, .. } | Entry::Eviction { federate, .. } => {
                    repetition.moves.push_back(federate);
                }
                _ => {}
            }
        }
        repetition
    }

    /// What is new of a record, or how it departs from the first time.
    pub fn sift(&mut self, record: Record) -> Result<Option<Record>, String> {
        let is_old = match &record {
            Record::Step(_) if self.batches.is_none() => false,
            Record::Step(step) => return Ok(self.sift_step(step)?.map(Record::Step)),
            Record::Journal(Entry::Digest { time_us, digest }) => {
                match self.digests.remove(time_us) {
                    Some(first) if first != *digest => {
                        return Err(departure(*time_us, "the digest is not that of the journal"));
                    }
                    first => first.is_some(),
                }
            }
            Record::Journal(Entry::Join { federate, .. } | Entry::Eviction { federate, .. }) => {
                let place = self.moves.iter().position(|name| name == federate);
                place.and_then(|place| self.moves.remove(place)).is_some()
            }
            Record::Journal(_) => false,
        };
        Ok((!is_old).then_some(record))
    }

    /// For when the federation has ended.
    pub fn finish(self) -> Result<(), String> {
        match self.batches.and_then(|mut batches| batches.next()).transpose()? {
            Some(batch) => Err(departure(batch.time_us, "it has ended before its recording does")),
            None => Ok(()),
        }
    }

    fn sift_step(&mut self, step: &RecordedStep) -> Result<Option<RecordedStep>, String> {
        let mut batches = Vec::new();
        for batch in &step.batches {
            // Once anything new is written, reading on would find that.
            self.batches.take_if(|recorded| recorded.peek().is_none());
            match &mut self.batches {
                None => batches.push(batch.clone()),
                Some(_) if batch.receive_order => {}
                Some(recorded) => {
                    if recorded.next().transpose()?.as_ref() != Some(batch) {
                        let sender =
                            if step.sender.is_empty() { "the journal" } else { &step.sender };
                        let how = format!("what comes from {sender} is not what the recording has");
                        return Err(departure(step.time_us, &how));
                    }
                }
            }
        }
        let (time_us, sender) = (step.time_us, step.sender.clone());
        Ok((!batches.is_empty()).then_some(RecordedStep { time_us, sender, batches }))
    }
}

fn departure(time_us: i64, how: &str) -> String {
    format!(
        "played again, it departs from its past at {}: {how}",
        LogicalTime::from_micros(time_us)
    )
}
