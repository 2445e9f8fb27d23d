//! `runs.jsonl`: a line for each run, in the order that they ended. Whoever has it open has its folder.

use std::collections::BTreeMap;
use std::fs::{File, TryLockError};
use std::io::{self, BufRead, BufReader, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use sandtable_input::Diagnostic;

use super::manifest::Manifest;
use super::row::{Fate, Row};

pub(super) const LEDGER_FILE: &str = "runs.jsonl";

/// A case's number, and a seed.
pub(super) type Key = (usize, u64);

/// Only where each row is stays in memory.
pub(super) struct Ledger {
    path: PathBuf,
    file: File,
    /// The offset of each run's last line, and whether it failed.
    index: BTreeMap<Key, (u64, bool)>,
    /// Of its whole lines.
    length: u64,
}

impl Ledger {
    /// Makes the file if there is none.
    pub fn lock(folder: &Path) -> Result<Self, Diagnostic> {
        Self::open(folder, File::options().read(true).append(true).create(true), File::try_lock)
    }

    /// For reading alone.
    pub fn share(folder: &Path) -> Result<Self, Diagnostic> {
        Self::open(folder, File::options().read(true), File::try_lock_shared)
    }

    fn open(
        folder: &Path,
        options: &std::fs::OpenOptions,
        lock: fn(&File) -> Result<(), TryLockError>,
    ) -> Result<Self, Diagnostic> {
        let path = folder.join(LEDGER_FILE);
        let file = options.open(&path).map_err(|error| Diagnostic::io("open", &path, &error))?;
        match lock(&file) {
            Err(TryLockError::WouldBlock) => {
                Err(Diagnostic::error(format!("another batch is running in {}", folder.display())))
            }
            // Some file systems of clusters have no locks.
            _ => Ok(Self { path, file, index: BTreeMap::new(), length: 0 }),
        }
    }

    /// Finds the rows. A last line with no end was cut by a kill, and its run counts as missing.
    pub fn scan(&mut self, manifest: &Manifest) -> Result<(), Diagnostic> {
        let (mut reader, mut line) = (BufReader::new(&self.file), Vec::new());
        for number in 1.. {
            line.clear();
            let read = reader.read_until(b'\n', &mut line);
            read.map_err(|error| Diagnostic::io("read", &self.path, &error))?;
            if !line.ends_with(b"\n") {
                break;
            } else if line.trim_ascii().is_empty() {
                self.length += line.len() as u64;
                continue;
            }
            let row = serde_json::from_slice::<Row>(&line)
                .map_err(|error| error.to_string())
                .and_then(|row| {
                    let belongs = (1..=manifest.cases.len()).contains(&row.case)
                        && manifest.has_seed(row.seed);
                    belongs.then_some(row).ok_or("its case or its seed is not of this batch".into())
                });
            let row = row.map_err(|cause| {
                Diagnostic::error(format!("{}:{number} is damaged: {cause}", self.path.display()))
                    .help("remove that line, and its run is played again")
            })?;
            self.index
                .insert((row.case, row.seed), (self.length, matches!(row.fate, Fate::Failed(_))));
            self.length += line.len() as u64;
        }
        Ok(())
    }

    /// Forgets every row.
    pub fn clear(&mut self) -> Result<(), Diagnostic> {
        (self.index, self.length) = Default::default();
        self.file.set_len(0).map_err(|error| Diagnostic::io("write", &self.path, &error))
    }

    /// It takes the place of any earlier row of that run.
    pub fn append(&mut self, row: &Row) -> Result<(), Diagnostic> {
        let mut append = || -> io::Result<u64> {
            let line = serde_json::to_string(row)? + "\n";
            self.file.set_len(self.length)?;
            self.file.write_all(line.as_bytes()).map(|()| line.len() as u64)
        };
        let length = append().map_err(|error| Diagnostic::io("write", &self.path, &error))?;
        self.index.insert((row.case, row.seed), (self.length, matches!(row.fate, Fate::Failed(_))));
        self.length += length;
        Ok(())
    }

    /// Each run that it holds, with whether that failed.
    pub fn runs(&self) -> impl ExactSizeIterator<Item = (Key, bool)> {
        self.index.iter().map(|(&key, &(_, has_failed))| (key, has_failed))
    }

    /// By case, and then by seed.
    pub fn rows(&self) -> impl Iterator<Item = Result<Row, Diagnostic>> {
        self.index.values().map(|&(offset, _)| self.row_at(offset))
    }

    /// That of one run, if it holds any.
    pub fn row(&self, key: Key) -> Result<Option<Row>, Diagnostic> {
        self.index.get(&key).map(|&(offset, _)| self.row_at(offset)).transpose()
    }

    fn row_at(&self, offset: u64) -> Result<Row, Diagnostic> {
        let read = || -> io::Result<Row> {
            let (mut reader, mut line) = (BufReader::new(&self.file), Vec::new());
            reader.seek(SeekFrom::Start(offset))?;
            reader.read_until(b'\n', &mut line)?;
            Ok(serde_json::from_slice(&line)?)
        };
        read().map_err(|error| Diagnostic::io("read", &self.path, &error))
    }
}
