//! What has been committed for one federate and not yet delivered.

use std::collections::VecDeque;
use std::mem;

use rustc_hash::FxHashMap;
use sandtable_proto::rti::{Batch, PointNotice};

use super::conflate;
use super::stamp::Stamp;
use crate::wire;

#[derive(Default)]
pub(super) struct Queue {
    /// Each goes out with the first grant that is not before its stamp.
    ordered: VecDeque<(Stamp, Batch)>,
    /// These go out with the next turn.
    unordered: Vec<Batch>,
    pub points: Vec<PointNotice>,
    /// Interactions that were dropped, for a watcher.
    pub lost: u64,
    bytes: usize,
    /// What conflation last left. It is not worth trying again before that has doubled.
    conflated_bytes: usize,
    /// The stamp of the last batch that went into `ordered`.
    latest: Stamp,
    /// For each sender, the stamp of its last batch about objects that went into `ordered`.
    objects_until: FxHashMap<u32, Stamp>,
}

impl Queue {
    pub fn push_ordered(&mut self, stamp: Stamp, batch: Batch) {
        if wire::changes_objects(&batch) {
            self.objects_until.insert(batch.sender, stamp);
        }
        self.latest = stamp;
        self.bytes += wire::size(&batch);
        self.ordered.push_back((stamp, batch));
    }

    /// News of an object never overtakes its owner's earlier news, or an update could come before
    /// the discovery. It then waits for the same grant.
    pub fn push_unordered(&mut self, mut batch: Batch, granted: Stamp) {
        let is_behind = |until: &Stamp| *until > granted;
        if wire::changes_objects(&batch)
            && self.objects_until.get(&batch.sender).is_some_and(is_behind)
        {
            (batch.receive_order, batch.time_us) = (false, self.latest.time.as_micros());
            return self.push_ordered(self.latest, batch);
        }
        self.bytes += wire::size(&batch);
        self.unordered.push(batch);
    }

    /// Puts everything into receive order, for a federate that is no longer constrained.
    pub fn release(&mut self) {
        let released =
            self.ordered.drain(..).map(|(_, batch)| Batch { receive_order: true, ..batch });
        self.unordered.extend(released);
        self.objects_until.clear();
    }

    /// Keeps a watcher's queue to about `limit`, besides the latest values of the objects.
    pub fn keep_within(&mut self, limit: usize) {
        if self.bytes > limit.max(2 * self.conflated_bytes) {
            self.lost += conflate::drop_oldest_events(&mut self.unordered, limit / 2);
            self.conflate();
        }
    }

    /// Drops the values that later ones replace.
    pub fn conflate(&mut self) {
        self.unordered = conflate::latest_only(mem::take(&mut self.unordered));
        self.bytes = self.batches().map(wire::size).sum();
        self.conflated_bytes = self.bytes;
    }

    /// Takes all that is in receive order, and then what is stamped up to `until`.
    pub fn take(&mut self, until: Option<Stamp>) -> Vec<Batch> {
        let mut batches = mem::take(&mut self.unordered);
        let due = self.ordered.partition_point(|(stamp, _)| Some(*stamp) <= until);
        batches.extend(self.ordered.drain(..due).map(|(_, batch)| batch));
        self.bytes -= batches.iter().map(wire::size).sum::<usize>();
        self.conflated_bytes = 0;
        batches
    }

    pub fn first_stamp(&self) -> Option<Stamp> {
        self.ordered.front().map(|(stamp, _)| *stamp)
    }

    pub fn has_unordered(&self) -> bool {
        !self.unordered.is_empty() || !self.points.is_empty() || self.lost > 0
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn batches(&self) -> impl Iterator<Item = &Batch> {
        self.unordered.iter().chain(self.ordered.iter().map(|(_, batch)| batch))
    }
}
