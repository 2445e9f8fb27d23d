//! What both ends of a stream must agree on, and how they cut a step into frames.

mod batcher;
pub mod grpc;
mod rows;
mod unconfirmed;

use sandtable_proto::rti::Batch;
use sandtable_proto::rti::batch::Kind;

pub use self::batcher::{Batcher, Header, select};
pub use self::rows::{Row, rows};
pub use self::unconfirmed::Unconfirmed;

/// A larger frame is refused.
pub const MAX_FRAME_BYTES: usize = 64 << 20;
/// A step is split into frames of about this size, which is also the largest HTTP/2 frame.
pub const FRAME_BYTES: usize = 1 << 20;
/// The HTTP/2 flow-control window: large and fixed, so that a step never waits for an update of it.
pub const WINDOW_BYTES: u32 = 16 << 20;
/// The `sender` of outside input.
pub const OUTSIDE: u32 = u32::MAX;
/// In a request for updates, the id that stands for every object of the class.
pub const ALL_OBJECTS: u64 = 0;

/// About what a batch takes, in memory and on the wire.
pub fn size(batch: &Batch) -> usize {
    let names: usize = batch.names.iter().map(|name| size_of::<String>() + name.len()).sum();
    let columns = [&batch.members, &batch.lengths].map(|column| size_of_val(&column[..]));
    let opaque = batch.audience.len() + batch.tag.len() + batch.values.len();
    size_of::<Batch>() + size_of_val(&batch.objects[..]) + names + columns[0] + columns[1] + opaque
}

/// Whether a batch registers, updates or deletes objects.
pub fn changes_objects(batch: &Batch) -> bool {
    matches!(batch.kind(), Kind::Register | Kind::Update | Kind::Delete)
}

/// Cuts a turn's batches into those of its earlier frames, if it needs any, and those of its last.
pub fn into_frames(batches: Vec<Batch>) -> (Vec<Vec<Batch>>, Vec<Batch>) {
    if batches.iter().map(size).sum::<usize>() <= FRAME_BYTES {
        return (Vec::new(), batches);
    }
    let (mut earlier, mut frame, mut bytes) = (Vec::new(), Vec::new(), 0);
    for batch in batches {
        let size = size(&batch);
        if bytes > 0 && bytes + size > FRAME_BYTES {
            earlier.push(std::mem::take(&mut frame));
            bytes = 0;
        }
        bytes += size;
        frame.push(batch);
    }
    (earlier, frame)
}
