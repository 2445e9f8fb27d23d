//! The recording and the journal of a run, as the broker's edge writes them.

mod repetition;
mod resume;

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use sandtable_input::Diagnostic;
use sandtable_recording::journal::{self, Entry, Journal};
use sandtable_recording::{JOURNAL_FILE, RECORDING_FILE, Recorder, Tail, seal};

use self::repetition::Repetition;
use crate::{Core, Ending, Record};

/// A run's files, open for writing.
pub struct Archive {
    folder: PathBuf,
    recorder: Recorder,
    journal: Journal,
    /// What the files hold already, while the run is played again.
    repetition: Repetition,
    _lock: File,
}

impl Archive {
    /// Starts both files in a folder that holds neither.
    pub fn create(folder: &Path, core: &Core) -> Result<Self, Diagnostic> {
        let (recording, journal) = (folder.join(RECORDING_FILE), folder.join(JOURNAL_FILE));
        fs::create_dir_all(folder).map_err(|error| Diagnostic::io("create", folder, &error))?;
        Ok(Self {
            _lock: lock(folder)?,
            folder: folder.into(),
            recorder: start_recording(&recording, core)
                .map_err(|error| Diagnostic::io("create", &recording, &error))?,
            journal: Journal::create(&journal, core.federation().seed)
                .map_err(|error| Diagnostic::io("create", &journal, &error))?,
            repetition: Repetition::default(),
        })
    }

    /// Has a new core go through the journal, and returns that. What the core then records is checked against
    /// the files, and written only from where they end.
    pub(crate) fn rewind(&mut self, core: &mut Core) -> Result<Vec<Entry>, Diagnostic> {
        let (recording, path) = (self.folder.join(RECORDING_FILE), self.folder.join(JOURNAL_FILE));
        let entries =
            journal::read(&path).map_err(|error| Diagnostic::io("read", &path, &error))?;
        let replayed = entries.iter().try_for_each(|entry| core.handle_replay(entry.clone()));
        replayed.map_err(|error| Diagnostic::io("replay", &path, &error))?;
        while core.poll_record().is_some() {}
        let tail = self.recorder.flush().and_then(|()| Tail::open(&recording));
        let tail = tail.map_err(|error| Diagnostic::io("read back", &recording, &error))?;
        self.repetition = Repetition::new(tail, &entries);
        Ok(entries)
    }

    /// Writes the core's records. If one cannot be written, the federation fails.
    pub fn drain(&mut self, core: &mut Core) {
        while let Some(record) = core.poll_record() {
            let news = self.repetition.sift(record).map_err(Diagnostic::error);
            if let Err(error) = news.and_then(|news| news.iter().try_for_each(|it| self.write(it)))
            {
                core.handle_failure(error.message);
                // Nothing is written after a gap.
                while core.poll_record().is_some() {}
            }
        }
    }

    /// Writes a record. The recording is flushed with each line of the journal, which bounds what
    /// a killed broker loses of it.
    pub fn write(&mut self, record: &Record) -> Result<(), Diagnostic> {
        let recorded = match record {
            Record::Step(step) => self.recorder.write(step),
            Record::Journal(entry) => {
                self.append(entry)?;
                self.recorder.flush()
            }
        };
        recorded.map_err(|error| Diagnostic::io("write", &self.folder.join(RECORDING_FILE), &error))
    }

    /// Hands the recording so far to the system, for whoever follows it. If that fails, so does the federation.
    pub fn flush(&mut self, core: &mut Core) {
        if let Err(error) = self.recorder.flush() {
            core.handle_failure(
                Diagnostic::io("write", &self.folder.join(RECORDING_FILE), &error).message,
            );
        }
    }

    /// Closes both files.
    pub fn finish(self, ending: &Ending) -> Result<(), Diagnostic> {
        self.finish_with(ending, || Ok(()))
    }

    /// The same, with something to do once the recording is whole. The journal's last line comes after that,
    /// and says whether all went well.
    pub(crate) fn finish_with(
        self,
        ending: &Ending,
        conclude: impl FnOnce() -> Result<(), String>,
    ) -> Result<(), Diagnostic> {
        let Self { folder, recorder, mut journal, repetition, _lock } = self;
        let Ending { time_us, digest, reason, failed } = ending.clone();
        let is_whole = if failed { Ok(()) } else { repetition.finish() };
        let recording = folder.join(RECORDING_FILE);
        let closed = recorder.finish().inspect_err(|_| drop(seal(&recording)));
        let closed = closed.map_err(|error| Diagnostic::io("write", &recording, &error));
        let closed =
            closed.and_then(|()| is_whole.and_then(|()| conclude()).map_err(Diagnostic::error));
        let (reason, failed) = match &closed {
            Err(error) if !failed => (error.message.clone(), true),
            _ => (reason, failed),
        };
        let journalled = journal.append(&Entry::End { time_us, digest, reason, failed });
        closed
            .and(journalled.map_err(|it| Diagnostic::io("write", &folder.join(JOURNAL_FILE), &it)))
    }

    fn append(&mut self, entry: &Entry) -> Result<(), Diagnostic> {
        let appended = self.journal.append(entry);
        appended.map_err(|error| Diagnostic::io("write", &self.folder.join(JOURNAL_FILE), &error))
    }
}

fn start_recording(path: &Path, core: &Core) -> io::Result<Recorder> {
    let federation = core.federation();
    Recorder::create(path, federation.seed, core.catalogue(), federation.inputs())
}

/// Keeps a second broker from taking a run up while the first still writes it.
fn lock(folder: &Path) -> Result<File, Diagnostic> {
    let file = File::open(folder).map_err(|error| Diagnostic::io("open", folder, &error))?;
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => {
            let error =
                Diagnostic::error(format!("another broker is writing to {}", folder.display()));
            Err(error.help("stop that one, or name another folder"))
        }
        // Some file systems have no locks.
        _ => Ok(file),
    }
}
