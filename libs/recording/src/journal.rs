//! The journal: an append-only file of outside inputs and digests, one JSON object to a line.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};

const FORMAT_VERSION: u32 = 1;

/// A line of the journal.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "entry", rename_all = "snake_case")]
pub enum Entry {
    /// The first line.
    Start {
        /// The version of the journal's format.
        version: u32,
        /// The run's seed.
        seed: u64,
    },
    /// Input that came before the federation was made, and so at time zero. The federation's own files
    /// hold what came of it, and a replay passes it over.
    Prelude {
        /// What it is called.
        name: String,
        /// As it came.
        contents: Hex,
    },
    /// An interaction from outside.
    Input {
        /// The logical time that it was stamped with.
        time_us: i64,
        /// The name of its class.
        class: String,
        /// Its audience label.
        audience: String,
        /// Its parameters by name.
        parameters: BTreeMap<String, Hex>,
    },
    /// A regulating federate has joined that the start did not wait for.
    Join {
        /// Its name.
        federate: String,
        /// The logical time at which it starts.
        time_us: i64,
        /// The zero-lookahead round within that time.
        round: u32,
    },
    /// The federation goes on without a federate that has failed.
    Eviction {
        /// Its name.
        federate: String,
        /// How many steps that name had finished.
        steps: u64,
        /// The logical time at which its objects are deleted.
        time_us: i64,
        /// The zero-lookahead round within that time.
        round: u32,
        /// How it failed.
        cause: String,
    },
    /// The digest of every message up to and including a time.
    Digest {
        /// The logical time.
        time_us: i64,
        /// The digest.
        digest: String,
    },
    /// The clock of a federation that recovers has been set.
    Clock {
        /// Where it is paused, or else where it was then.
        time_us: i64,
        /// Whether it is paused.
        paused: bool,
        /// A multiple of real time, or none for as fast as possible.
        speed: Option<f64>,
    },
    /// A federation that recovers has been told to stop.
    Stop {
        /// The logical time at which it does.
        time_us: i64,
        /// Why.
        reason: String,
    },
    /// The last line of a run whose broker lived to its end. One that failed may have been taken up again.
    End {
        /// The logical time reached.
        time_us: i64,
        /// The digest of the whole run.
        digest: String,
        /// Why it ended.
        reason: String,
        /// Whether it was cut off.
        failed: bool,
    },
}

impl Entry {
    fn to_line(&self) -> Vec<u8> {
        let mut line = serde_json::to_vec(self).expect("every key of an entry is text");
        line.push(b'\n');
        line
    }
}

/// Bytes that are written as hexadecimal text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hex(#[serde(with = "hex")] pub Vec<u8>);

/// Appends to a journal.
pub struct Journal(File);

impl Journal {
    /// Starts a journal in a new file, or goes on with one that has only this run's prelude.
    pub fn create(path: &Path, seed: u64) -> io::Result<Self> {
        let start = Entry::Start { version: FORMAT_VERSION, seed };
        if let [first, prelude @ ..] = &read(path).unwrap_or_default()[..]
            && *first == start
            && !prelude.is_empty()
            && prelude.iter().all(|entry| matches!(entry, Entry::Prelude { .. }))
        {
            return File::options().append(true).open(path).map(Self);
        }
        let mut journal = Self(File::options().append(true).create_new(true).open(path)?);
        journal.append(&start)?;
        Ok(journal)
    }

    /// Goes on with a journal, less any last line that has no end.
    pub fn resume(path: &Path, seed: u64) -> io::Result<Self> {
        let whole = fs::read(path)?.iter().rposition(|&byte| byte == b'\n').map_or(0, |it| it + 1);
        let mut journal = Self(File::options().append(true).open(path)?);
        journal.0.set_len(whole as u64)?;
        if whole == 0 {
            journal.append(&Entry::Start { version: FORMAT_VERSION, seed })?;
        }
        Ok(journal)
    }

    /// Adds a line. What came from outside is on the disk when this returns, since nothing could make it again.
    pub fn append(&mut self, entry: &Entry) -> io::Result<()> {
        let whole = self.0.metadata()?.len();
        // Half a line, on a disk that has filled up, would spoil the next.
        self.0.write_all(&entry.to_line()).inspect_err(|_| drop(self.0.set_len(whole)))?;
        match entry {
            Entry::Start { .. } | Entry::Digest { .. } | Entry::End { .. } => Ok(()),
            _ => self.0.sync_data(),
        }
    }
}

/// Reads a journal. A last line with no end was never acknowledged, and is left out.
pub fn read(path: &Path) -> io::Result<Vec<Entry>> {
    parse(&fs::read(path)?, &path.display().to_string())
}

/// The bytes of a journal that has these entries after its first line.
pub fn to_bytes(seed: u64, entries: &[Entry]) -> Vec<u8> {
    let start = Entry::Start { version: FORMAT_VERSION, seed };
    std::iter::once(&start).chain(entries).flat_map(Entry::to_line).collect()
}

/// Like [`read`], given the bytes and what to call them.
pub fn parse(bytes: &[u8], name: &str) -> io::Result<Vec<Entry>> {
    let lines = bytes.split_inclusive(|&byte| byte == b'\n').filter(|line| line.ends_with(b"\n"));
    let parse = |(index, line): (usize, &[u8])| {
        let wrong = |cause| io::Error::other(format!("{name}:{}: {cause}", index + 1));
        match serde_json::from_slice(line).map_err(|error| wrong(error.to_string()))? {
            Entry::Start { version, .. } if version > FORMAT_VERSION => {
                Err(wrong(format!("its format, version {version}, is too new")))
            }
            entry => Ok(entry),
        }
    };
    lines.enumerate().filter(|(_, line)| !line.trim_ascii().is_empty()).map(parse).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_journal_that_has_no_more_than_a_prelude_is_gone_on_with() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("journal");
        let prelude = Entry::Prelude { name: "a".into(), contents: Hex(vec![1]) };
        let digest = Entry::Digest { time_us: 1, digest: "d".into() };
        Journal::create(&path, 3).unwrap().append(&prelude).unwrap();
        assert!(Journal::create(&path, 4).is_err());
        Journal::create(&path, 3).unwrap().append(&digest).unwrap();
        assert_eq!(read(&path).unwrap()[1..], [prelude, digest]);
        assert!(Journal::create(&path, 3).is_err());
    }

    #[test]
    fn a_torn_last_line_is_left_out_but_a_bad_line_is_an_error() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("journal");
        let parameters = [("Text".into(), Hex(vec![0, 255]))].into();
        let input =
            Entry::Input { time_us: 5, class: "Note".into(), audience: String::new(), parameters };
        let mut journal = Journal::create(&path, 3).unwrap();
        journal.append(&input).unwrap();
        journal.0.write_all(b"{\"entry\":\"inp").unwrap();
        assert_eq!(read(&path).unwrap(), [Entry::Start { version: 1, seed: 3 }, input.clone()]);
        Journal::resume(&path, 3).unwrap().append(&input).unwrap();
        assert_eq!(read(&path).unwrap()[1..], [input.clone(), input]);
        journal.0.write_all(b"{\"entry\":\"inp\n").unwrap();
        assert!(read(&path).unwrap_err().to_string().contains("journal:4: "));
    }
}
