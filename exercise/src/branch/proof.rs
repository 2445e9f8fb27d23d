//! Plays a branch's past beside the recording of its run, message by message.

use std::collections::{BTreeMap, VecDeque};
use std::path::Path;
use std::{fs, io};

use sandtable_battlespace::{FRAME, Receiver, Signal};
use sandtable_broker::{Record, wire};
use sandtable_c2_gateway::EXERCISE_FILE;
use sandtable_input::Diagnostic;
use sandtable_proto::rti::batch::Kind;
use sandtable_proto::rti::{Catalogue, RecordedStep};
use sandtable_recording::journal::{self, Entry};
use sandtable_recording::{JOURNAL_FILE, RECORDING_FILE, Recording};
use sandtable_sdk::LogicalTime;

use super::{Lineage, PAST_FILE};
use crate::run_folder::INPUTS_FOLDER;
use crate::{Exercise, Launch};

/// One timestamped message, by names and not by handles.
#[derive(PartialEq)]
struct Message {
    time: LogicalTime,
    sender: String,
    kind: Kind,
    class: String,
    audience: String,
    /// The name of its object, if it has one.
    object: String,
    values: Vec<(String, Vec<u8>)>,
}

/// Turns one run's steps into messages.
#[derive(Default)]
struct Reader {
    names: BTreeMap<u64, String>,
    messages: VecDeque<Message>,
}

struct Comparison<'a, Steps> {
    catalogue: &'a Catalogue,
    steps: Steps,
    /// The journal's, by time.
    digests: BTreeMap<i64, String>,
    through: LogicalTime,
    recorded: Reader,
    replayed: Reader,
    difference: Option<String>,
}

impl Launch<'_> {
    /// Checks that a branch repeats its run as far as it is to, and otherwise names the first difference. Any
    /// other exercise passes at once.
    pub fn prove(&self, exercise: &Exercise) -> Result<(), Diagnostic> {
        let Some(Lineage { run, through, inherited }) = &exercise.lineage else { return Ok(()) };
        let (path, journal) = (run.join(RECORDING_FILE), run.join(JOURNAL_FILE));
        let unreadable = |error: io::Error| Diagnostic::io("read", &path, &error);
        let recording = Recording::open(&path).map_err(unreadable)?;
        let entries =
            journal::read(&journal).map_err(|it| Diagnostic::io("read", &journal, &it))?;
        let mut comparison = Comparison {
            catalogue: &recording.catalogue,
            steps: recording.steps().map_err(unreadable)?,
            digests: entries.iter().filter_map(digest_in).collect(),
            through: *through,
            recorded: Reader::default(),
            replayed: Reader::default(),
            difference: None,
        };
        let past = exercise.as_its_run_went(*through, *inherited);
        let unpaced = Launch { speed: None, paused: false, mode: self.mode.clone(), ..*self };
        let played = unpaced
            .execute(&past, None, &mut |catalogue, record| comparison.take(catalogue, record));
        if played.is_ok() {
            comparison.finish();
        }
        match (comparison.difference, played) {
            (Some(difference), _) => {
                let message =
                    format!("the run in {} does not reproduce: {difference}", run.display());
                Err(Diagnostic::error(message).help(likely_cause(&past, &recording)))
            }
            (None, Err(cause)) => {
                Err(Diagnostic::error(format!("the run could not be played again: {cause}")))
            }
            (None, Ok(_)) => Ok(()),
        }
    }
}

impl Exercise {
    /// The branch without what is new in it, and stopped soon after the time that counts.
    fn as_its_run_went(&self, through: LogicalTime, inherited: usize) -> Self {
        let mut exercise = self.clone();
        if let Some(past) = &mut exercise.inputs.past {
            past.entries.truncate(inherited);
            exercise.inputs.seed = past.seed.take().unwrap_or(exercise.inputs.seed);
        }
        let until = &mut exercise.inputs.settings.until;
        *until = (*until).min(through.next_multiple(FRAME).since(LogicalTime::ZERO) + FRAME);
        exercise
    }
}

fn digest_in(entry: &Entry) -> Option<(i64, String)> {
    let Entry::Digest { time_us, digest } = entry else { return None };
    Some((*time_us, digest.clone()))
}

/// An edit that tells only after the branch's time passes the proof, and would be taken for the effect of the new order.
/// A recording that cannot be read is left for the proof to report.
pub(super) fn edited_inputs(run: &Path) -> impl Iterator<Item = Diagnostic> {
    let recorded = Recording::open(&run.join(RECORDING_FILE)).map(|it| it.inputs);
    recorded.into_iter().flatten().filter_map(|(name, bytes)| {
        let path = run.join(INPUTS_FOLDER).join(name);
        let message = format!("{} has been edited since the run", path.display());
        let help = "the branch uses it as it is now, and may differ from the run for that reason";
        (fs::read(&path).ok()? != bytes).then(|| Diagnostic::warning(message).help(help))
    })
}

/// A recording holds the files that its run was played with.
fn likely_cause(exercise: &Exercise, recording: &Recording) -> String {
    let files = exercise.files().unwrap_or_default();
    let is_as_it_was = |name: &str, now: &[u8]| match (recording.inputs.get(name), &exercise.grid) {
        _ if [EXERCISE_FILE, PAST_FILE].contains(&name) => true,
        (Some(then), Some(grid)) if name == sandtable_terrain::FILE => grid.is_in(then),
        (then, _) => then.is_some_and(|then| then == now),
    };
    match files.iter().find(|(name, now)| !is_as_it_was(name, now)) {
        Some((name, _)) => format!("{name} is not as it was when the run was recorded"),
        None => "its settings or its journal have changed, or it was played by another release, or its CGF does not repeat".into(),
    }
}

impl<Steps: Iterator<Item = io::Result<RecordedStep>>> Comparison<'_, Steps> {
    fn take(&mut self, catalogue: &Catalogue, record: &Record) -> Result<(), String> {
        let result = match record {
            Record::Step(step) => self.compare(catalogue, step),
            Record::Journal(entry) => digest_in(entry).map_or(Ok(()), |it| self.compare_digest(it)),
        };
        result.inspect_err(|difference| _ = self.difference.get_or_insert(difference.clone()))
    }

    fn compare(&mut self, catalogue: &Catalogue, step: &RecordedStep) -> Result<(), String> {
        self.replayed.read(catalogue, step, self.through);
        while let Some(replayed) = self.replayed.messages.pop_front() {
            let recorded = self.next_recorded()?;
            if recorded.as_ref() != Some(&replayed) {
                return Err(tell_apart(recorded, Some(replayed)));
            }
        }
        Ok(())
    }

    /// A stop at that very time is in the digest, and a branch need not have it.
    fn compare_digest(&self, (time_us, digest): (i64, String)) -> Result<(), String> {
        match (LogicalTime::from_micros(time_us), self.digests.get(&time_us)) {
            (time, Some(recorded)) if time < self.through && *recorded != digest => Err(format!(
                "at {time} its journal has the digest {recorded}, and it is now {digest}"
            )),
            _ => Ok(()),
        }
    }

    fn finish(&mut self) {
        self.difference = match self.next_recorded() {
            Ok(left_over) => left_over.map(|recorded| tell_apart(Some(recorded), None)),
            Err(damage) => Some(damage),
        };
    }

    fn next_recorded(&mut self) -> Result<Option<Message>, String> {
        while self.recorded.messages.is_empty() {
            let step = self.steps.next().transpose();
            match step.map_err(|error| format!("its recording is damaged: {error}"))? {
                Some(step) if step.time_us <= self.through.as_micros() => {
                    self.recorded.read(self.catalogue, &step, self.through)
                }
                _ => break,
            }
        }
        Ok(self.recorded.messages.pop_front())
    }
}

impl Reader {
    /// Takes what the digest does, but for the stop.
    fn read(&mut self, catalogue: &Catalogue, step: &RecordedStep, through: LogicalTime) {
        let time = LogicalTime::from_micros(step.time_us);
        for batch in step.batches.iter().filter(|batch| time <= through && !batch.receive_order) {
            let (kind, class) = (batch.kind(), catalogue.classes.get(batch.class as usize));
            let Some(class) = class.filter(|_| !matches!(kind, Kind::Stop | Kind::RequestUpdate))
            else {
                continue;
            };
            self.names.extend(batch.objects.iter().copied().zip(batch.names.iter().cloned()));
            let member =
                |index: u32| class.members.get(index as usize).cloned().unwrap_or_default();
            self.messages.extend(wire::rows(batch).enumerate().map(|(index, row)| {
                Message {
                    time,
                    sender: step.sender.clone(),
                    kind,
                    class: class.name.clone(),
                    audience: batch.audience.clone(),
                    object: batch
                        .objects
                        .get(index)
                        .and_then(|id| self.names.get(id))
                        .cloned()
                        .unwrap_or_default(),
                    values: row
                        .values()
                        .map(|(index, value)| (member(index), value.into()))
                        .collect(),
                }
            }));
        }
    }
}

/// Of two messages at different times, the earlier is the one that the other run lacks.
fn tell_apart(recorded: Option<Message>, replayed: Option<Message>) -> String {
    let time = recorded.iter().chain(&replayed).map(|it| it.time).min().unwrap_or_default();
    match [recorded, replayed].map(|it| it.filter(|it| it.time == time).map(|it| it.describe())) {
        [Some(then), Some(now)] if then == now => {
            format!("at {time} {then}, but now with other values")
        }
        [Some(then), Some(now)] => {
            format!("at {time} the recording has that {then}, but now {now}")
        }
        [Some(then), None] => {
            format!("at {time} the recording has that {then}, which no longer happens")
        }
        [None, now] => {
            format!("at {time} {}, which the recording does not have", now.unwrap_or_default())
        }
    }
}

impl Message {
    fn describe(&self) -> String {
        let Self { object, class, .. } = self;
        let sender = if self.sender.is_empty() { "someone outside" } else { &self.sender };
        let members = Vec::from_iter(self.values.iter().map(|(name, _)| name.as_str())).join(", ");
        match self.kind {
            Kind::Register => format!("{sender} creates {object:?}"),
            Kind::Update => format!("{sender} updates {members} of {object:?}"),
            Kind::Delete => format!("{sender} deletes {object:?}"),
            _ => format!(
                "{sender} sends {} to {}",
                self.signal_name().unwrap_or(class.clone()),
                self.audience
            ),
        }
    }

    /// That of the radio message, if this holds a whole one.
    fn signal_name(&self) -> Option<String> {
        let value = |name: &str| self.values.iter().find(|it| it.0 == name).map(|it| &it.1[..]);
        let signal =
            Receiver::default().take(["", ""], value("UserProtocolID")?, value("SignalData")?);
        let text = match signal.ok()?? {
            Signal::Bml(body) => format!("{body:?}"),
            Signal::C2(body) => format!("{body:?}"),
        };
        text.split('(').next().map(String::from)
    }
}
