//! Gathers messages into batches.

use bytes::Bytes;
use sandtable_proto::LogicalTime;
use sandtable_proto::rti::Batch;
use sandtable_proto::rti::batch::Kind;

use super::{FRAME_BYTES, rows};

/// About what a row takes besides its values and its name.
const ROW_BYTES: usize = 16;

/// What the messages of a batch share, besides their members. The fields are those of [`Batch`].
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct Header<'a> {
    pub kind: Kind,
    pub time_us: i64,
    pub class: u32,
    pub audience: &'a str,
    pub sender: u32,
    pub tag: &'a [u8],
    pub receive_order: bool,
}

impl<'a> Header<'a> {
    /// For everyone, in timestamp order, with no tag.
    pub fn new(kind: Kind, time: LogicalTime, class: u32) -> Self {
        let time_us = time.as_micros();
        Self { kind, time_us, class, audience: "", sender: 0, tag: &[], receive_order: false }
    }

    /// That of a batch.
    pub fn of(batch: &'a Batch) -> Self {
        let Batch { time_us, class, sender, receive_order, .. } = *batch;
        let (kind, audience, tag) = (batch.kind(), &batch.audience, &batch.tag);
        Self { kind, time_us, class, audience, sender, tag, receive_order }
    }

    fn matches(&self, batch: &Batch) -> bool {
        let same = |a: &[u8], b: &[u8]| a.len() == b.len() && (a.is_empty() || a == b);
        (batch.kind, batch.time_us, batch.class) == (self.kind.into(), self.time_us, self.class)
            && (batch.sender, batch.receive_order) == (self.sender, self.receive_order)
            && same(batch.audience.as_bytes(), self.audience.as_bytes())
            && same(&batch.tag, self.tag)
    }
}

/// Puts messages in a row that share their header and members into one batch, up to a frame's size.
#[derive(Debug, Default)]
pub struct Batcher {
    batches: Vec<Batch>,
    /// The columns of the last batch, which can still grow. Their memory serves for one batch after another.
    objects: Vec<u64>,
    lengths: Vec<u32>,
    values: Vec<u8>,
    /// About what the last batch takes.
    bytes: usize,
}

impl Batcher {
    /// Adds a message.
    pub fn add<'v>(
        &mut self,
        header: &Header<'_>,
        object: Option<u64>,
        name: Option<&str>,
        values: impl Iterator<Item = (u32, &'v [u8])> + Clone,
    ) {
        let members = values.clone().map(|(member, _)| member);
        let fits =
            |last: &Batch| header.matches(last) && last.members.iter().copied().eq(members.clone());
        if self.bytes >= FRAME_BYTES || !self.batches.last().is_some_and(fits) {
            self.begin(header, members.collect());
        }
        let last = self.batches.len() - 1;
        let batch = &mut self.batches[last];
        batch.rows += 1;
        self.bytes += ROW_BYTES;
        if let Some(object) = object {
            self.objects.push(object);
        }
        if let Some(name) = name {
            batch.names.push(name.into());
            self.bytes += name.len();
        }
        for (_, value) in values {
            self.lengths.push(value.len() as u32);
            self.values.extend_from_slice(value);
            self.bytes += value.len();
        }
    }

    /// Takes all the batches.
    pub fn take(&mut self) -> Vec<Batch> {
        self.seal();
        std::mem::take(&mut self.batches)
    }

    fn begin(&mut self, header: &Header<'_>, members: Vec<u32>) {
        self.seal();
        let Header { kind, time_us, class, audience, sender, tag, receive_order } = *header;
        let (kind, audience, tag) = (kind.into(), audience.into(), Bytes::copy_from_slice(tag));
        let batch = Batch { kind, time_us, class, audience, members, ..Batch::default() };
        self.batches.push(Batch { sender, tag, receive_order, ..batch });
    }

    fn seal(&mut self) {
        if let Some(last) = self.batches.last_mut() {
            (last.objects, last.lengths) = (drain(&mut self.objects), drain(&mut self.lengths));
            last.values = drain(&mut self.values).into();
        }
        self.bytes = 0;
    }
}

/// What a column holds. It keeps its memory, unless that is large enough to be worth handing over.
fn drain<T: Copy>(column: &mut Vec<T>) -> Vec<T> {
    const MOST_BYTES_COPIED: usize = FRAME_BYTES / 4;
    if size_of_val(&column[..]) > MOST_BYTES_COPIED {
        return std::mem::take(column);
    }
    let copy = column.clone();
    column.clear();
    copy
}

/// Those messages of a batch about objects that `keep` picks. It is asked once for each, in order.
pub fn select(batch: &Batch, mut keep: impl FnMut(u64) -> bool) -> Vec<Batch> {
    let (header, mut batcher) = (Header::of(batch), Batcher::default());
    for (index, (&object, row)) in batch.objects.iter().zip(rows(batch)).enumerate() {
        if keep(object) {
            let name = batch.names.get(index).map(String::as_str);
            batcher.add(&header, Some(object), name, row.values());
        }
    }
    batcher.take()
}
