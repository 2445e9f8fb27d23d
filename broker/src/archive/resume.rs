//! Takes up the files of a broker that was killed or stopped.

use std::path::Path;

use sandtable_input::Diagnostic;
use sandtable_proto::LogicalTime;
use sandtable_recording::journal::{self, Entry, Journal};
use sandtable_recording::{JOURNAL_FILE, Part, RECORDING_FILE, Tail, rewrite};

use super::{Archive, Repetition, lock, start_recording};
use crate::marks::{differences, marks_of};
use crate::{Core, Ending, mark_of};

impl Archive {
    /// Whether a folder holds the files of a run.
    pub fn is_begun(folder: &Path) -> bool {
        [JOURNAL_FILE, RECORDING_FILE].iter().any(|name| folder.join(name).exists())
    }

    /// How the run in a folder ended, unless it failed or has not. It must be one of this core's federation.
    pub fn ending_in(folder: &Path, core: &Core) -> Result<Option<Ending>, Diagnostic> {
        let path = folder.join(JOURNAL_FILE);
        let entries = path.exists().then(|| journal::read(&path)).transpose();
        let entries = entries.map_err(|it| Diagnostic::io("read", &path, &it))?.unwrap_or_default();
        let federation = core.federation();
        let seed = match entries.first() {
            Some(&Entry::Start { seed, .. }) => seed,
            _ => federation.seed,
        };
        let mut found = marks_of(seed, []);
        if let Ok(mut tail) = Tail::open(&folder.join(RECORDING_FILE)) {
            while let Ok(Some(Part::Input(name, contents))) = tail.poll() {
                found.insert(name, mark_of(&contents));
            }
        }
        if let Some(words) = differences(&marks_of(federation.seed, federation.inputs()), &found) {
            let message = format!("{} holds a run of other inputs: {words}", folder.display());
            return Err(Diagnostic::error(message).help("name another folder"));
        }
        Ok(match entries.last().cloned() {
            Some(Entry::End { time_us, digest, reason, failed: failed @ false }) => {
                Some(Ending { time_us, digest, reason, failed })
            }
            _ => None,
        })
    }

    /// Goes on with the files in a folder, and says how far the recording goes. That is written anew, since
    /// its index is built as it is written. Damage is its end, as the rest will be played again.
    pub(crate) fn resume(folder: &Path, core: &Core) -> Result<(Self, LogicalTime), Diagnostic> {
        let _lock = lock(folder)?;
        let (recording, path) = (folder.join(RECORDING_FILE), folder.join(JOURNAL_FILE));
        let steps = Tail::open(&recording).into_iter().flat_map(Tail::into_steps);
        let mut reached = 0;
        let steps = steps.map_while(Result::ok).inspect(|step| reached = step.time_us).map(Ok);
        let start = |draft: &Path| start_recording(draft, core);
        let recorder = rewrite(&recording, start, steps, |mut it| it.flush().map(|()| it))
            .map_err(|error| Diagnostic::io("go on with", &recording, &error))?;
        let open = if path.exists() { Journal::resume } else { Journal::create };
        let journal = open(&path, core.federation().seed)
            .map_err(|error| Diagnostic::io("go on with", &path, &error))?;
        let archive = Self {
            folder: folder.into(),
            recorder,
            journal,
            repetition: Repetition::default(),
            _lock,
        };
        Ok((archive, LogicalTime::from_micros(reached)))
    }
}
