//! Reads a recording while it is being written.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use mcap::records::Record;
use mcap::sans_io::{LinearReadEvent, LinearReader, LinearReaderOptions};
use prost::Message;
use sandtable_proto::rti::{Catalogue, RecordedStep};

use crate::write::io_error;
use crate::{FORMAT_VERSION, METADATA};

/// No record of ours is longer, so a damaged length cannot use the memory up.
const MAX_RECORD_BYTES: usize = 1 << 30;

/// What a recording has next.
pub enum Part {
    /// One of the run's files, with its name. They come first.
    Input(String, Vec<u8>),
    /// What the handles stand for. It comes before the steps.
    Catalogue(Catalogue),
    /// A step.
    Step(RecordedStep),
    /// The writer has finished.
    End,
}

/// A place in a recording.
pub struct Tail {
    file: Box<dyn Read + Send>,
    reader: LinearReader,
    is_ours: bool,
    has_catalogue: bool,
}

impl Tail {
    /// At the start of a file.
    pub fn open(path: &Path) -> io::Result<Self> {
        File::open(path).map(Self::of)
    }

    /// At the start of bytes that may run out for a while.
    pub fn of(file: impl Read + Send + 'static) -> Self {
        let options = LinearReaderOptions::default().with_record_length_limit(MAX_RECORD_BYTES);
        let reader = LinearReader::new_with_options(options);
        Self { file: Box::new(file), reader, is_ours: false, has_catalogue: false }
    }

    /// The steps that have been written so far.
    pub fn into_steps(mut self) -> impl Iterator<Item = io::Result<RecordedStep>> + Send {
        std::iter::from_fn(move || {
            loop {
                match self.poll().transpose()? {
                    Ok(Part::Step(step)) => return Some(Ok(step)),
                    Ok(Part::End) => return None,
                    Ok(_) => {}
                    Err(error) => return Some(Err(error)),
                }
            }
        })
    }

    /// The next part, or none if it has not been written so far.
    pub fn poll(&mut self) -> io::Result<Option<Part>> {
        loop {
            let record = match self.reader.next_event().transpose().map_err(io_error)? {
                None => return Ok(Some(Part::End)),
                Some(LinearReadEvent::ReadRequest(bytes)) => {
                    // To tell the reader of no bytes would tell it that the file has ended.
                    match self.file.read(self.reader.insert(bytes))? {
                        0 => return Ok(None),
                        count => self.reader.notify_read(count),
                    }
                    continue;
                }
                Some(LinearReadEvent::Record { opcode, data }) => mcap::parse_record(opcode, data),
            };
            return Ok(Some(match record.map_err(io_error)? {
                Record::Metadata(found) if found.name == METADATA => {
                    let version =
                        found.metadata.get("version").and_then(|it| it.parse::<u32>().ok());
                    if let Some(version) = version.filter(|&version| version > FORMAT_VERSION) {
                        return Err(io::Error::other(format!(
                            "its format, version {version}, is too new"
                        )));
                    }
                    self.is_ours = version.is_some();
                    continue;
                }
                Record::Message { .. } if !self.is_ours => {
                    return Err(io::Error::other("it is not a Sandtable recording"));
                }
                Record::Attachment { header, data, .. } => {
                    Part::Input(header.name, data.into_owned())
                }
                Record::Message { data, .. } => {
                    match std::mem::replace(&mut self.has_catalogue, true) {
                        false => Part::Catalogue(Catalogue::decode(&data[..])?),
                        true => Part::Step(RecordedStep::decode(&data[..])?),
                    }
                }
                Record::DataEnd(_) => Part::End,
                _ => continue,
            }));
        }
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;
    use crate::Recorder;

    #[test]
    fn it_reads_each_part_once_however_the_bytes_come() {
        let folder = tempfile::tempdir().unwrap();
        let (whole, growing) = (folder.path().join("whole"), folder.path().join("growing"));
        let mut recorder =
            Recorder::create(&whole, 1, &Catalogue::default(), [("a", &b"b"[..])]).unwrap();
        for time_us in 1..=3 {
            recorder.write(&RecordedStep { time_us, ..Default::default() }).unwrap();
            recorder.flush().unwrap();
        }
        recorder.finish().unwrap();
        let (mut file, mut seen) = (File::create(&growing).unwrap(), String::new());
        let mut tail = Tail::open(&growing).unwrap();
        for piece in std::fs::read(&whole).unwrap().chunks(61) {
            file.write_all(piece).unwrap();
            while !seen.ends_with('.')
                && let Some(part) = tail.poll().unwrap()
            {
                seen += &match part {
                    Part::Input(name, _) => name,
                    Part::Catalogue(_) => "C".into(),
                    Part::Step(step) => step.time_us.to_string(),
                    Part::End => ".".into(),
                };
            }
        }
        assert_eq!(seen, "aC123.");
    }
}
