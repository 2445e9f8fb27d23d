use std::fs;
use std::path::{Path, PathBuf};

use sandtable_input::Diagnostic;
use sandtable_recording::journal::{Entry, Journal};
use sandtable_recording::{JOURNAL_FILE, RECORDING_FILE, Recorder};

use crate::{Core, Ending, Record};

/// The recording and the journal of a run, as the broker's edge writes them.
pub struct Archive {
    folder: PathBuf,
    recorder: Recorder,
    journal: Journal,
}

impl Archive {
    /// Starts both files in a folder that holds neither.
    pub fn create(folder: &Path, core: &Core) -> Result<Self, Diagnostic> {
        let federation = core.federation();
        let inputs = federation.files.iter().map(|(name, data)| (name.as_str(), &data[..]));
        let (recording, journal) = (folder.join(RECORDING_FILE), folder.join(JOURNAL_FILE));
        fs::create_dir_all(folder).map_err(|error| Diagnostic::io("create", folder, &error))?;
        Ok(Self {
            folder: folder.into(),
            recorder: Recorder::create(&recording, federation.seed, core.catalogue(), inputs)
                .map_err(|error| Diagnostic::io("create", &recording, &error))?,
            journal: Journal::create(&journal, federation.seed)
                .map_err(|error| Diagnostic::io("create", &journal, &error))?,
        })
    }

    /// Writes the core's records. If one cannot be written, the federation fails.
    pub fn drain(&mut self, core: &mut Core) {
        while let Some(record) = core.poll_record() {
            if let Err(error) = self.write(&record) {
                core.handle_failure(error.message);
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
    pub fn finish(mut self, ending: &Ending) -> Result<(), Diagnostic> {
        let Ending { time_us, digest, reason, failed } = ending.clone();
        let journalled = self.append(&Entry::End { time_us, digest, reason, failed });
        let path = self.folder.join(RECORDING_FILE);
        self.recorder
            .finish()
            .map_err(|error| Diagnostic::io("write", &path, &error))
            .and(journalled)
    }

    fn append(&mut self, entry: &Entry) -> Result<(), Diagnostic> {
        let appended = self.journal.append(entry);
        appended.map_err(|error| Diagnostic::io("write", &self.folder.join(JOURNAL_FILE), &error))
    }
}
