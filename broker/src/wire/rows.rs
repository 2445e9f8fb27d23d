//! Reads the columns of a batch as messages.

use sandtable_proto::rti::Batch;

/// The values of one message of a [`Batch`].
#[derive(Clone, Copy, Debug)]
pub struct Row<'a> {
    members: &'a [u32],
    lengths: &'a [u32],
    values: &'a [u8],
}

impl<'a> Row<'a> {
    /// Each member with its value.
    pub fn values(self) -> impl Iterator<Item = (u32, &'a [u8])> + Clone {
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
