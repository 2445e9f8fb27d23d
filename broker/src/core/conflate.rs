//! Shortens the queue of a watcher that lags.

use rustc_hash::FxHashSet;
use sandtable_proto::rti::Batch;
use sandtable_proto::rti::batch::Kind;

use crate::wire::{self, Batcher, Header};

/// Drops the oldest batches that are not about the state of objects, until the rest of them fit in
/// `limit`. Returns how many messages that were.
pub(super) fn drop_oldest_events(batches: &mut Vec<Batch>, limit: usize) -> u64 {
    let events = batches.iter().filter(|batch| !wire::changes_objects(batch));
    let (mut bytes, mut lost) = (events.map(wire::size).sum::<usize>(), 0);
    batches.retain(|batch| {
        let is_dropped = bytes > limit && !wire::changes_objects(batch);
        if is_dropped {
            bytes -= wire::size(batch);
            lost += u64::from(batch.rows);
        }
        !is_dropped
    });
    lost
}

/// Leaves out each value that a later one replaces, and each object that both comes and goes.
pub(super) fn latest_only(batches: Vec<Batch>) -> Vec<Batch> {
    if batches.iter().filter(|batch| wire::changes_objects(batch)).count() < 2 {
        return batches;
    }
    let mut later = Later::default();
    let mut kept: Vec<Vec<Batch>> =
        batches.into_iter().rev().map(|batch| later.sift(batch)).collect();
    kept.reverse();
    let mut unknown = later.unseen;
    let without_unseen = |batch: Batch| match batch.kind() {
        Kind::Delete => wire::select(&batch, |object| !unknown.remove(&object)),
        _ => vec![batch],
    };
    kept.into_iter().flatten().flat_map(without_unseen).collect()
}

/// What is known to come later in the queue, which is read from its end.
#[derive(Default)]
struct Later {
    values: FxHashSet<(u64, u32)>,
    deleted: FxHashSet<u64>,
    /// Objects whose discovery was left out, and whose deletion must be too.
    unseen: FxHashSet<u64>,
}

impl Later {
    fn sift(&mut self, batch: Batch) -> Vec<Batch> {
        match batch.kind() {
            Kind::Delete => self.deleted.extend(&batch.objects),
            Kind::Register => {
                let is_kept =
                    |object| !(self.deleted.remove(&object) && self.unseen.insert(object));
                return wire::select(&batch, is_kept);
            }
            Kind::Update => return self.sift_update(&batch),
            _ => {}
        }
        vec![batch]
    }

    fn sift_update(&mut self, batch: &Batch) -> Vec<Batch> {
        let rows: Vec<_> = batch.objects.iter().copied().zip(wire::rows(batch)).collect();
        let mut kept = Vec::new();
        for (object, row) in rows.into_iter().rev().filter(|(id, _)| !self.deleted.contains(id)) {
            let values: Vec<_> =
                row.values().filter(|(member, _)| self.values.insert((object, *member))).collect();
            if !values.is_empty() {
                kept.push((object, values));
            }
        }
        let mut batcher = Batcher::default();
        for (object, values) in kept.into_iter().rev() {
            batcher.add(&Header::of(batch), Some(object), None, values.into_iter());
        }
        batcher.take()
    }
}
