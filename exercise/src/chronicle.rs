//! Reads the agents' decisions back from a run's recording.

use std::collections::BTreeSet;
use std::error::Error;
use std::path::Path;

use sandtable_battlespace::{Receiver, Signal};
use sandtable_fom::rpr::RADIO_SIGNAL;
use sandtable_input::{Diagnostic, list_briefly};
use sandtable_proto::LogicalTime;
use sandtable_proto::c2::Decision;
use sandtable_proto::c2::message::Body;
use sandtable_proto::c2::order_of_battle::Entry;
use sandtable_recording::{RECORDING_FILE, Recording};

use crate::trace::signals_in;

/// What the agents of all sides decided in one run, as far as its recording goes.
#[derive(Default)]
pub struct Chronicle {
    /// Each superior comes before its subordinates.
    pub units: Vec<Entry>,
    /// In the order that they were taken.
    pub decisions: Vec<Decision>,
    /// The time of the last message.
    pub end: LogicalTime,
}

impl Chronicle {
    /// That of the run in a folder.
    pub fn read(folder: &Path) -> Result<Self, Diagnostic> {
        let path = if folder.is_file() { folder.into() } else { folder.join(RECORDING_FILE) };
        Self::from_recording(&path).map_err(|error| {
            Diagnostic::io("read", &path, &error).help("give the folder of a run, such as runs/1")
        })
    }

    fn from_recording(path: &Path) -> Result<Self, Box<dyn Error>> {
        let recording = Recording::open(path)?;
        let mut classes = (0..).zip(&recording.catalogue.classes);
        let (class, signal) = classes
            .find(|(_, class)| class.name == RADIO_SIGNAL)
            .ok_or("it is not of an exercise")?;
        let (mut chronicle, mut receiver, mut ids) =
            (Self::default(), Receiver::default(), BTreeSet::new());
        for step in recording.steps()? {
            let step = step?;
            chronicle.end = LogicalTime::from_micros(step.time_us);
            for batch in step.batches.iter().filter(|batch| batch.class == class) {
                let signals = signals_in(&mut receiver, &step.sender, (signal, batch));
                for signal in signals.map_err(|error| error.to_string())? {
                    match signal {
                        Signal::C2(Body::OrderOfBattle(side)) => {
                            // A side that is reinforced lists all its units again.
                            let news =
                                side.units.into_iter().filter(|it| ids.insert(it.id.clone()));
                            chronicle.units.extend(news);
                        }
                        Signal::C2(Body::Decisions(round)) => {
                            chronicle.decisions.extend(round.decisions)
                        }
                        _ => {}
                    }
                }
            }
        }
        Ok(chronicle)
    }

    /// The unit with an id or, failing that, the only one with that name. Letter case does not count.
    pub fn unit(&self, wanted: &str) -> Result<&Entry, Diagnostic> {
        let key = wanted.trim().to_lowercase();
        let with = |label: fn(&Entry) -> &String| {
            Vec::from_iter(self.units.iter().filter(|unit| label(unit).to_lowercase() == key))
        };
        match (&with(|unit| &unit.id)[..], &with(|unit| &unit.name)[..]) {
            ([only, ..], _) | (_, [only]) => Ok(only),
            (_, []) => Err(Diagnostic::error(format!("the run has no unit {wanted:?}"))
                .help("its summary.json lists the units")
                .suggest(wanted, self.units.iter().map(|unit| unit.name.as_str()))),
            (_, several) => {
                let ids = Vec::from_iter(several.iter().map(|unit| &unit.id));
                Err(Diagnostic::error(format!("{} units are called {wanted:?}", ids.len()))
                    .help(format!("give an id: {}", list_briefly(&ids))))
            }
        }
    }

    /// The ids of all the units below one.
    pub fn below(&self, top: &Entry) -> BTreeSet<&str> {
        let mut ids = BTreeSet::new();
        for unit in &self.units {
            if unit.superior == top.id || ids.contains(unit.superior.as_str()) {
                ids.insert(unit.id.as_str());
            }
        }
        ids
    }
}
