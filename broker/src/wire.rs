//! What both ends of a stream must agree on, and how they cut a step into frames.

use prost::Message;
use sandtable_proto::rti::Batch;

/// A larger frame is refused.
pub const MAX_FRAME_BYTES: usize = 64 << 20;
/// A step is split into frames of about this size, which is also the largest HTTP/2 frame.
pub const FRAME_BYTES: usize = 1 << 20;
/// The HTTP/2 flow-control window: large and fixed, so that a step never waits for an update of it.
pub const WINDOW_BYTES: u32 = 16 << 20;
/// The `sender` of outside input.
pub const OUTSIDE: u32 = u32::MAX;

/// Cuts a step's batches into the contents of one or more frames.
pub fn into_frames(batches: Vec<Batch>) -> Vec<Vec<Batch>> {
    let mut frames = Vec::new();
    let (mut frame, mut bytes) = (Vec::new(), 0);
    for batch in batches {
        let size = batch.encoded_len();
        if bytes > 0 && bytes + size > FRAME_BYTES {
            frames.push(std::mem::take(&mut frame));
            bytes = 0;
        }
        bytes += size;
        frame.push(batch);
    }
    frames.push(frame);
    frames
}

/// The values of one message of a [`Batch`].
#[derive(Clone, Copy, Debug)]
pub struct Row<'a> {
    members: &'a [u32],
    lengths: &'a [u32],
    values: &'a [u8],
}

impl<'a> Row<'a> {
    /// Each member with its value.
    pub fn values(self) -> impl Iterator<Item = (u32, &'a [u8])> {
        let mut rest = self.values;
        self.members
            .iter()
            .zip(self.lengths)
            .map_while(move |(&member, &length)| Some((member, rest.split_off(..length as usize)?)))
    }
}

/// The rows of a batch. They end early if its columns are too short.
pub fn rows(batch: &Batch) -> impl Iterator<Item = Row<'_>> {
    let (mut lengths, mut values) = (&batch.lengths[..], &batch.values[..]);
    (0..batch.rows).map_while(move |_| {
        let lengths = lengths.split_off(..batch.members.len())?;
        let values =
            values.split_off(..lengths.iter().map(|&length| length as usize).sum::<usize>())?;
        Some(Row { members: &batch.members, lengths, values })
    })
}
