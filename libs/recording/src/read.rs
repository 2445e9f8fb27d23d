use std::collections::BTreeMap;
use std::fs;
use std::io;
use std::path::Path;

use mcap::read::{LinearReader, MessageStream, Options};
use mcap::records::Record;
use prost::Message;
use sandtable_proto::rti::{Catalogue, RecordedStep};

use crate::write::io_error;
use crate::{CATALOGUE_TOPIC, FORMAT_VERSION, METADATA};

/// A recording, opened for reading. One that was cut short reads as far as it goes.
pub struct Recording {
    /// The run's seed.
    pub seed: u64,
    /// What the handles in the steps stand for.
    pub catalogue: Catalogue,
    /// The run's input files, by name.
    pub inputs: BTreeMap<String, Vec<u8>>,
    bytes: Vec<u8>,
}

impl Recording {
    /// Reads a file.
    pub fn open(path: &Path) -> io::Result<Self> {
        let bytes = fs::read(path)?;
        let mut inputs = BTreeMap::new();
        let mut metadata = BTreeMap::new();
        let records = LinearReader::new_with_options(&bytes, Options::IgnoreEndMagic.into());
        for record in records.map_err(io_error)?.map_while(Result::ok) {
            match record {
                Record::Metadata(found) if found.name == METADATA => metadata = found.metadata,
                Record::Attachment { header, data, .. } => {
                    inputs.insert(header.name, data.into_owned());
                }
                _ => {}
            }
        }
        let number = |key: &str| -> io::Result<u64> {
            let number = metadata.get(key).and_then(|text| text.parse().ok());
            number.ok_or_else(|| io::Error::other("it is not a Sandtable recording"))
        };
        let version = number("version")?;
        if version > FORMAT_VERSION.into() {
            return Err(io::Error::other(format!("its format, version {version}, is too new")));
        }
        let first = messages(&bytes)?.next().and_then(Result::ok);
        let first = first.ok_or_else(|| io::Error::other("it ends before its catalogue"))?;
        let catalogue = Catalogue::decode(&first.data[..])?;
        Ok(Self { seed: number("seed")?, catalogue, inputs, bytes })
    }

    /// Whether the writer got as far as the index at the end.
    pub fn is_finished(&self) -> bool {
        mcap::read::footer(&self.bytes).is_ok()
    }

    /// The steps, in the order of delivery.
    pub fn steps(&self) -> io::Result<impl Iterator<Item = io::Result<RecordedStep>>> {
        // Damage is an error in a finished file, and just the end of one that was cut short.
        let finished = self.is_finished();
        Ok(messages(&self.bytes)?
            .take_while(move |message| finished || message.is_ok())
            .filter(|message| !message.as_ref().is_ok_and(|m| m.channel.topic == CATALOGUE_TOPIC))
            .map(|message| Ok(RecordedStep::decode(&message.map_err(io_error)?.data[..])?)))
    }
}

fn messages(bytes: &[u8]) -> io::Result<MessageStream<'_>> {
    MessageStream::new_with_options(bytes, Options::IgnoreEndMagic.into()).map_err(io_error)
}
