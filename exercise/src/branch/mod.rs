//! What-ifs: an exercise that goes as a recorded run did up to a time, and its own way from there.
//!
//! A branch is an ordinary exercise with a [`Past`]. It is played from zero like any other, and `proof`
//! checks beforehand that this does repeat the run.

mod past;
mod proof;

use std::path::{Path, PathBuf};
use std::time::Duration;

use sandtable_battlespace::{FRAME, Signal, audience};
use sandtable_broker::FEDERATION_FILE;
use sandtable_c2::{Command, Outline, Plan, Side, short_id};
use sandtable_c2_gateway::{Dossier, Settings};
use sandtable_input::{Diagnostic, Source, list_briefly};
use sandtable_proto::c2::message::Body;
use sandtable_proto::c2::{self, Document};
use sandtable_proto::rti;
use sandtable_recording::journal::{self, Entry};
use sandtable_recording::{JOURNAL_FILE, RECORDING_FILE, Recording};
use sandtable_sdk::{Federation, LogicalTime};

pub(crate) use self::past::{BranchEntry, PAST_FILE, Past, document_in};
use self::past::{input, time_of};
use crate::files::InputFile;
use crate::inputs::{DEFAULT_SETTINGS, Inputs};
use crate::live::Remarks;
use crate::plans::require_an_order;
use crate::roster::GATEWAY;
use crate::run_folder::INPUTS_FOLDER;
use crate::terrain::Store;
use crate::{Exercise, Overrides};

/// Where a branch leaves a run.
#[derive(Clone, Debug)]
pub struct Fork {
    /// The run's folder.
    pub run: PathBuf,
    /// Since its start, in whole seconds.
    pub at: Duration,
}

/// What a branch must repeat.
#[derive(Clone)]
pub(crate) struct Lineage {
    run: PathBuf,
    /// The last time that must go alike.
    through: LogicalTime,
    /// How many entries of the past are the run's own.
    inherited: usize,
}

/// What a run's folder tells of it.
struct Original {
    seed: u64,
    settings: Settings,
    /// Its outside inputs, and its end unless it was cut off.
    entries: Vec<Entry>,
    /// The last time that is recorded whole.
    end: LogicalTime,
}

type Errors = Vec<Diagnostic>;

impl Fork {
    /// The paths are those of new orders.
    pub(crate) fn load(
        &self,
        paths: &[PathBuf],
        overrides: &Overrides,
        store: &mut Store,
    ) -> Result<Exercise, Errors> {
        let original = Original::read(&self.run).map_err(|error| vec![error])?;
        let mut inputs = Inputs::read(&[self.run.join(INPUTS_FOLDER)], overrides, store)?;
        let orders = new_orders(paths, overrides, &inputs)?;
        let at = original.fork_time(self.at).map_err(|error| vec![error])?;
        // With nothing new, all the run's later inputs are repeated too, and it ends as the run did.
        let is_verbatim = orders.is_empty()
            && overrides.settings.is_empty()
            && overrides.seed.is_none()
            && overrides.until.is_none();
        // The gateway then takes the orders at the same time, whether or not a later branch is live.
        let step_s = original.settings.step().as_secs();
        let arrival =
            Duration::from_secs(at.since(LogicalTime::ZERO).as_secs().next_multiple_of(step_s));
        let earliest_end = if is_verbatim { original.earliest_end() } else { arrival };
        let Original { seed, settings, mut entries, end } = original;
        let has_ended = matches!(entries.last(), Some(Entry::End { .. }));
        let is_left_out = |entry: &mut Entry| {
            !is_verbatim && (time_of(entry) > at || matches!(entry, Entry::End { .. }))
        };
        let left_out = entries.extract_if(.., is_left_out).filter(is_an_order_or_an_act).count();
        let through = if is_verbatim { end } else { at };
        let lineage = Lineage { run: self.run.clone(), through, inherited: entries.len() };
        entries.extend(orders.iter().map(|order| order_entry(&order.source, arrival)));
        if settings.is_live && overrides.until.is_none() && !(is_verbatim && has_ended) {
            inputs.settings.until =
                inputs.settings.until.min(earliest_end + DEFAULT_SETTINGS.until);
        }
        if !is_verbatim && inputs.settings.until <= arrival + FRAME {
            let message = format!("the time limit leaves nothing to play after {at}");
            return Err(vec![Diagnostic::error(message).help("give a later --until")]);
        }
        // A branch of a reseeded branch has the old reseed among its inputs, and the first seed in its journal.
        inputs.seed = overrides.seed.unwrap_or(seed);
        inputs.set_past(Past {
            at: at.since(LogicalTime::ZERO),
            earliest_end,
            seed: overrides.seed.map(|_| seed),
            was_live: settings.is_live,
            entries,
        });
        let mut exercise = Exercise::prepare(inputs, store)?;
        exercise.review_new_orders(lineage.inherited)?;
        if left_out > 0 {
            let message = format!(
                "live orders and acts that came after {at} are left out of the branch: {left_out}"
            );
            exercise.plan.diagnostics.push(Diagnostic::warning(message));
        }
        exercise.plan.diagnostics.extend(proof::edited_inputs(&self.run));
        Ok(Exercise { lineage: Some(lineage), ..exercise })
    }
}

/// And not the run's end, a command to its clock, or a note for the record.
fn is_an_order_or_an_act(entry: &Entry) -> bool {
    matches!(entry, Entry::Input { audience, .. } if audience != audience::INSTRUCTOR)
        && document_in(entry).is_none_or(|it| Outline::read(&it).command.is_none())
}

fn new_orders(
    paths: &[PathBuf],
    overrides: &Overrides,
    inputs: &Inputs,
) -> Result<Vec<InputFile>, Errors> {
    let help = "a branch takes the file of a fragmentary order, or `base` for none";
    let find = |plan: &String| inputs.find_plan(plan).map_err(|error| error.help(help)).transpose();
    let planned = overrides.plan.iter().filter_map(find);
    let orders = paths.iter().map(|path| InputFile::read(path)).chain(planned);
    let orders = orders.collect::<Result<Vec<_>, _>>().map_err(|error| vec![error])?;
    orders.iter().try_for_each(require_an_order)?;
    Ok(orders)
}

/// A whole order that is given again would seem to change nothing, and yet sets its units back.
fn repeated_tasks(plan: &Plan, order: &str) -> Option<Diagnostic> {
    let newest = plan.tasks.iter().filter_map(|task| task.issued).max_by_key(|it| it.serial);
    let is_new = |task: &&c2::Task| plan.tasks[task.number as usize].issued == newest;
    let (new, old): (Vec<_>, Vec<_>) = plan.sides.iter().flat_map(Side::tasks).partition(is_new);
    let is_repeated = |task: &&c2::Task| {
        old.iter().any(|it| {
            (&it.id, &it.unit, &it.verb) == (&task.id, &task.unit, &task.verb)
                && (&it.route, &it.objective) == (&task.route, &task.objective)
        })
    };
    let ids = Vec::from_iter(new.into_iter().filter(is_repeated).map(|task| short_id(&task.id)));
    (!ids.is_empty()).then(|| {
        let ids = list_briefly(&ids);
        Diagnostic::warning(format!("{order} gives tasks again, which start over: {ids}"))
            .help("leave out the tasks that are to go on as they are")
    })
}

/// Its name is part of the digest, so that has no folder.
fn order_entry(order: &Source, after: Duration) -> Entry {
    let name = Path::new(order.name()).file_name().unwrap_or_default().to_string_lossy().into();
    let document = Document { name, xml: order.text().into() };
    input(LogicalTime::ZERO + after, audience::DOCUMENTS, Signal::C2(Body::Document(document)))
}

impl Original {
    fn read(folder: &Path) -> Result<Self, Diagnostic> {
        let path = folder.join(JOURNAL_FILE);
        let mut entries = journal::read(&path).map_err(|error| {
            Diagnostic::io("read", &path, &error).help("give the folder of a run, such as runs/1")
        })?;
        let Some(&Entry::Start { seed, .. }) = entries.first() else {
            return Err(Diagnostic::io("read", &path, &"it has no first line"));
        };
        entries.retain(|it| matches!(it, Entry::Input { .. } | Entry::End { failed: false, .. }));
        let end = match entries.last() {
            Some(end @ Entry::End { .. }) => time_of(end),
            _ => last_whole_time(&folder.join(RECORDING_FILE))?,
        };
        let path = folder.join(INPUTS_FOLDER).join(FEDERATION_FILE);
        let roster = rti::Federation::from(Federation::load(&path)?).roster;
        let gateway = roster.into_iter().find(|entry| entry.name == GATEWAY).unwrap_or_default();
        let settings = Settings::read(|key| gateway.settings.get(key).map(String::as_str));
        let settings = settings.map_err(|error| Diagnostic::io("read", &path, &error))?;
        Ok(Self { seed, settings, entries, end })
    }

    /// For a repeat of it all. A live run did not end by itself, and nor must that.
    fn earliest_end(&self) -> Duration {
        let last = self.entries.iter().map(time_of).fold(self.end, LogicalTime::max);
        let after_last = Duration::from_secs(last.since(LogicalTime::ZERO).as_secs()) + FRAME;
        self.settings
            .earliest_end
            .or(self.settings.is_live.then_some(after_last))
            .unwrap_or_default()
    }

    /// A second into the run at the earliest, as nothing can come in at zero, and before any command to stop.
    fn fork_time(&self, wanted: Duration) -> Result<LogicalTime, Diagnostic> {
        let at = LogicalTime::ZERO + wanted;
        if at > self.end {
            let end = LogicalTime::from_secs(self.end.as_secs_f64() as i64);
            return Err(Diagnostic::error(format!(
                "the run goes to {end}, and not as far as {at}"
            )));
        }
        let is_stop = |entry: &&Entry| {
            document_in(entry).is_some_and(|it| Outline::read(&it).command == Some(Command::Stop))
        };
        let stop = self.entries.iter().find(is_stop).map(time_of);
        let before_stop =
            stop.map(|it| LogicalTime::from_secs((it.as_secs_f64().ceil() as i64) - 1));
        Ok(at.min(before_stop.unwrap_or(at)).max(LogicalTime::ZERO + FRAME))
    }
}

/// The last step of a run that was cut off may have had others beside it.
fn last_whole_time(path: &Path) -> Result<LogicalTime, Diagnostic> {
    let last =
        Recording::open(path).and_then(|it| it.steps()?.try_fold(0, |_, step| Ok(step?.time_us)));
    let last = last.map_err(|error| Diagnostic::io("read", path, &error))?;
    Ok(LogicalTime::from_micros((last - 1).max(0)))
}

impl Exercise {
    /// The dossier as the gateway has it after the first entries of the past.
    pub(crate) fn dossier_after(&self, entries: usize) -> Dossier {
        let past = self.inputs.past.iter().flat_map(|past| &past.entries).take(entries);
        self.dossier_with(past)
    }

    /// The same after some entries of a journal.
    pub(crate) fn dossier_with<'a>(&self, entries: impl Iterator<Item = &'a Entry>) -> Dossier {
        let documents = entries.filter_map(|entry| Some((document_in(entry)?, time_of(entry))));
        documents.fold(self.inputs.dossier(), |dossier, (document, time)| {
            dossier.with_document(document, time, self.tables.equipment())
        })
    }

    /// Refuses an order that nothing would come of, and keeps what is said of the others.
    fn review_new_orders(&mut self, inherited: usize) -> Result<(), Errors> {
        let entries = self.inputs.past.as_ref().map_or(&[][..], |past| &past.entries);
        let mut news = Vec::new();
        for (index, entry) in entries.iter().enumerate().skip(inherited) {
            let Some(order) = document_in(entry) else { continue };
            let dossier = self.dossier_after(index);
            let earlier = self.remarks_on(&dossier.plan(self.tables.equipment())?);
            let plan = dossier
                .with_order_at(order.clone(), time_of(entry))
                .plan(self.tables.equipment())?;
            news.extend(repeated_tasks(&plan, order.name()));
            let remarks = Remarks::news(self.remarks_on(&plan), &earlier);
            let useless = |Remarks { mut diagnostics, .. }| {
                diagnostics
                    .push(Diagnostic::error(format!("no task of {} can be played", order.name())));
                diagnostics
            };
            news.extend(
                remarks.on_order(order.name(), &plan, &self.tables).map_err(useless)?.diagnostics,
            );
        }
        self.plan.diagnostics.extend(news);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_the_instructor_does_to_a_side_is_an_act_and_a_note_is_not() {
        let counts = |audience: &str| {
            let signal = Signal::C2(Body::Intervention(c2::Intervention::default()));
            is_an_order_or_an_act(&input(LogicalTime::ZERO, audience, signal))
        };
        assert!(counts(&audience::c2(1)) && !counts(audience::INSTRUCTOR));
    }
}
