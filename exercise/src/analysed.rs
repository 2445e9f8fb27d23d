//! Puts rules to a run's recording.

use std::path::Path;

use sandtable_analysis::{Finding, Playback, Rulebook};
use sandtable_input::{Diagnostic, Source};
use sandtable_recording::{RECORDING_FILE, Recording};
use sandtable_sdk::Failure;

/// What has been found in a run, as far as its recording goes.
pub struct Analysed {
    /// The shipped rules, the run's own, and any others.
    pub rulebook: Rulebook,
    /// In the order of their times. Warnings come last.
    pub findings: Vec<Finding>,
    /// Otherwise the run is under way, or was cut short.
    pub is_whole: bool,
}

impl Analysed {
    /// That of the run in a folder, or of a recording.
    pub fn read(run: &Path, more_rules: Option<&Source>) -> Result<Self, Diagnostic> {
        let path = if run.is_file() { run.into() } else { run.join(RECORDING_FILE) };
        let unreadable = |error: Failure| {
            Diagnostic::io("read", &path, &error).help("give the folder of a run, such as runs/1")
        };
        let recording = Recording::open(&path).map_err(|error| unreadable(error.into()))?;
        if !recording.inputs.contains_key(sandtable_equipment::FILE) {
            return Err(unreadable("it is not of an exercise".into()));
        }
        let own = Rulebook::of_inputs(&recording.inputs)?;
        // An edited copy of the run's own rules declares the same things again.
        let add = |own: Rulebook, more| {
            own.and(more).or_else(|error| Rulebook::shipped().and(more).map_err(|_| error))
        };
        let rulebook = more_rules.into_iter().try_fold(own, add)?;
        let mut playback = Playback::new(rulebook.clone(), &recording.catalogue);
        let mut play = || recording.steps()?.try_for_each(|step| playback.take(&step?));
        play().map_err(unreadable)?;
        playback.analysis.finish();
        Ok(Self {
            rulebook,
            findings: playback.analysis.take_findings(),
            is_whole: recording.is_finished(),
        })
    }
}
