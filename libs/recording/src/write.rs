use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::{Arc, OnceLock};

use mcap::records::{MessageHeader, Metadata};
use mcap::{Attachment, McapError, WriteOptions, Writer};
use prost::Message;
use sandtable_proto::FILE_DESCRIPTOR_SET;
use sandtable_proto::rti::{Catalogue, RecordedStep};

use crate::{CATALOGUE_TOPIC, FORMAT_VERSION, METADATA};

const FASTEST_COMPRESSION: u32 = 1;

/// Writes a recording: the inputs, then the steps in order of time, then [`Recorder::finish`].
pub struct Recorder {
    writer: Writer<BufWriter<Fuse>>,
    step_schema: u16,
    /// Each sender's channel, and the number of messages on it.
    channels: BTreeMap<String, (u16, u32)>,
    fault: Fault,
}

impl Recorder {
    /// Starts a recording in a file that must not exist, with the run's inputs as attachments.
    pub fn create<'a>(
        path: &Path,
        seed: u64,
        catalogue: &Catalogue,
        inputs: impl IntoIterator<Item = (&'a str, &'a [u8])>,
    ) -> io::Result<Self> {
        let fault = Fault::default();
        let mut writer = WriteOptions::new()
            .library(concat!("sandtable ", env!("CARGO_PKG_VERSION")))
            .compression_level(FASTEST_COMPRESSION)
            .compression_threads(0)
            // Chunks are then written whole, so a killed writer leaves no half-filled header.
            .disable_seeking(true)
            .create(BufWriter::new(Fuse { file: File::create_new(path)?, fault: fault.clone() }))
            .map_err(io_error)?;
        let step_schema = write_preamble(&mut writer, seed, catalogue, inputs).map_err(io_error)?;
        fault.check().map(|()| Self { writer, step_schema, channels: BTreeMap::new(), fault })
    }

    /// Adds a step.
    pub fn write(&mut self, step: &RecordedStep) -> io::Result<()> {
        let (channel_id, sequence) = match self.channels.get_mut(&step.sender) {
            Some((channel, count)) => {
                *count = count.wrapping_add(1);
                (*channel, *count)
            }
            None => (self.add_channel(&step.sender)?, 0),
        };
        let nanos = step.time_us.unsigned_abs().saturating_mul(1000);
        let header = MessageHeader { channel_id, sequence, log_time: nanos, publish_time: nanos };
        self.writer.write_to_known_channel(&header, &step.encode_to_vec()).map_err(io_error)?;
        self.fault.check()
    }

    fn add_channel(&mut self, sender: &str) -> io::Result<u16> {
        let topic =
            if sender.is_empty() { "/outside".into() } else { format!("/federates/{sender}") };
        let channel =
            self.writer.add_channel(self.step_schema, &topic, "protobuf", &BTreeMap::new());
        let channel = channel.map_err(io_error)?;
        self.channels.insert(sender.into(), (channel, 0));
        Ok(channel)
    }

    /// Hands what is written so far to the system, so that it outlives this process.
    pub fn flush(&mut self) -> io::Result<()> {
        self.writer.flush().map_err(io_error)?;
        self.fault.check()
    }

    /// Writes the index and closes the file.
    pub fn finish(mut self) -> io::Result<()> {
        self.writer.finish().map_err(io_error)?;
        self.writer.into_inner().flush()?;
        self.fault.check()
    }
}

/// A file that takes nothing more once a write has failed, so that what it holds has no gap. The MCAP writer
/// is not told, since it cannot be closed after an error.
struct Fuse {
    file: File,
    fault: Fault,
}

#[derive(Clone, Default)]
struct Fault(Arc<OnceLock<io::Error>>);

impl Fault {
    fn check(&self) -> io::Result<()> {
        self.0.get().map_or(Ok(()), |error| Err(io::Error::new(error.kind(), error.to_string())))
    }
}

impl Write for Fuse {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.fault.0.get().is_none()
            && let Err(error) = self.file.write_all(bytes)
        {
            let _ = self.fault.0.set(error);
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Seek for Fuse {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file.seek(to)
    }
}

/// Writes all that comes before the first step, and returns the schema of steps.
fn write_preamble<'a>(
    writer: &mut Writer<BufWriter<Fuse>>,
    seed: u64,
    catalogue: &Catalogue,
    inputs: impl IntoIterator<Item = (&'a str, &'a [u8])>,
) -> Result<u16, McapError> {
    let metadata =
        [("version".into(), FORMAT_VERSION.to_string()), ("seed".into(), seed.to_string())];
    writer.write_metadata(&Metadata { name: METADATA.into(), metadata: metadata.into() })?;
    for (name, data) in inputs {
        let (name, media_type) = (name.into(), "application/octet-stream".into());
        writer.attach(&Attachment {
            log_time: 0,
            create_time: 0,
            name,
            media_type,
            data: data.into(),
        })?;
    }
    let schema =
        writer.add_schema("sandtable.rti.v1.Catalogue", "protobuf", FILE_DESCRIPTOR_SET)?;
    let channel_id = writer.add_channel(schema, CATALOGUE_TOPIC, "protobuf", &BTreeMap::new())?;
    let header = MessageHeader { channel_id, sequence: 0, log_time: 0, publish_time: 0 };
    writer.write_to_known_channel(&header, &catalogue.encode_to_vec())?;
    let schema =
        writer.add_schema("sandtable.rti.v1.RecordedStep", "protobuf", FILE_DESCRIPTOR_SET)?;
    writer.flush()?;
    Ok(schema)
}

pub(crate) fn io_error(error: McapError) -> io::Error {
    match error {
        McapError::Io(error) => error,
        other => io::Error::other(other),
    }
}
