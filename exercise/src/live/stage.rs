//! A live exercise whose federation is running.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Sender};
use std::thread::{self, JoinHandle};

use sandtable_battlespace::{FRAME, Radio, Signal, audience};
use sandtable_c2::{Command, Fragment};
use sandtable_c2_gateway::Dossier;
use sandtable_c2_gateway::live::Hub;
use sandtable_input::{Diagnostic, Source};
use sandtable_proto::c2::Document;
use sandtable_proto::c2::message::Body;
use sandtable_recording::journal::Entry;
use sandtable_sdk::{Connection, Dial, LogicalTime};

use super::remarks::Remarks;
use crate::files::InputFile;
use crate::launch::Played;
use crate::terrain::Store;
use crate::{Adviser, Exercise, Launch, Mode, RunFolder, Summary};

pub(super) struct Stage {
    exercise: Arc<Exercise>,
    /// Unset if the broker never came to listen.
    broker: Option<Connection>,
    /// As the gateway has it, for telling what an order will come to before it is let in.
    dossier: Dossier,
    /// What has been said of the documents so far, and what of that was said during the run.
    diagnostics: Vec<Diagnostic>,
    later_warnings: Vec<String>,
    is_cut_off: Arc<AtomicBool>,
    /// Unset if the run is not this stage's to launch and finish.
    run: Option<JoinHandle<Result<Played, Diagnostic>>>,
}

/// What a run is started with, besides its exercise.
#[derive(Clone)]
pub(super) struct Crew {
    pub program: PathBuf,
    pub speed: f64,
    pub hub: Hub,
    pub stalls: Sender<String>,
    pub adviser: Option<Adviser>,
}

impl Stage {
    /// Starts the federation, with its clock paused.
    pub fn open(mut exercise: Exercise, crew: Crew, folder: &RunFolder) -> Self {
        crew.adviser.iter().for_each(|adviser| adviser.attend(&mut exercise));
        let (exercise, is_cut_off) = (Arc::new(exercise), Arc::<AtomicBool>::default());
        let (Crew { program, speed, hub, stalls, .. }, (broker, address)) = (crew, mpsc::channel());
        let (played, interrupt, folder) = (exercise.clone(), is_cut_off.clone(), folder.clone());
        let run = thread::spawn(move || {
            let launch = Launch {
                speed: Some(speed),
                paused: true,
                stalled: &|cause| drop(stalls.send(cause.into())),
                ..Launch::quiet(Mode::Live { program, hub, broker }, &interrupt)
            };
            launch.play(&played, Some(&folder))
        });
        let dossier = exercise.dossier_after(usize::MAX);
        let later = exercise
            .inputs
            .past
            .as_ref()
            .and_then(|_| dossier.plan(exercise.tables.equipment()).ok());
        Self {
            broker: address.recv().ok().and_then(|it| Dial::new(&it.to_string()).open().ok()),
            dossier,
            diagnostics: later
                .map_or_else(|| exercise.plan.diagnostics.clone(), |it| exercise.remarks_on(&it)),
            later_warnings: Vec::new(),
            exercise,
            is_cut_off,
            run: Some(run),
        }
    }

    /// For a federation that is running already, with what its journal has so far.
    pub fn attend(exercise: Arc<Exercise>, broker: Connection, journal: &[Entry]) -> Self {
        let dossier = exercise.dossier_with(journal.iter());
        let plan = dossier.plan(exercise.tables.equipment());
        let diagnostics = plan.map(|plan| exercise.remarks_on(&plan)).unwrap_or_default();
        let (later_warnings, is_cut_off, run) = Default::default();
        Self {
            exercise,
            broker: Some(broker),
            dossier,
            diagnostics,
            later_warnings,
            is_cut_off,
            run,
        }
    }

    /// Journals an order, unless nothing would come of it. Returns its time, and what there is to say of it.
    pub fn take_order(&mut self, order: &Source) -> Result<(LogicalTime, Remarks), Remarks> {
        let status = self.ask(Connection::status)?;
        let now = LogicalTime::from_micros(
            status.first().and_then(|it| it.clock).map_or(0, |it| it.time_us),
        );
        let (tables, soon) = (&self.exercise.tables, now.next_multiple(FRAME));
        let plan = self.dossier.with_order_at(order.clone(), soon).plan(tables.equipment())?;
        let all = self.exercise.remarks_on(&plan);
        let remarks =
            Remarks::news(all.clone(), &self.diagnostics).on_order(order.name(), &plan, tables)?;
        let time = self.inject(order)?;
        (self.dossier, self.diagnostics) = (self.dossier.with_order_at(order.clone(), time), all);
        self.later_warnings.extend(remarks.diagnostics.iter().map(Diagnostic::brief));
        Ok((time, remarks))
    }

    /// Journals a scenario of units that join now.
    pub fn take_units(&mut self, scenario: &Source) -> Result<LogicalTime, Remarks> {
        let Exercise { tables, grid, .. } = &*self.exercise;
        let (dossier, added) = self.dossier.with_units(scenario.clone(), tables.equipment())?;
        let plan = dossier.plan(tables.equipment())?;
        sandtable_mas::muster(plan.sides.iter().map(|side| &side.scenario), tables)
            .map_err(Diagnostic::error)?;
        let mut places = added.iter().flat_map(|side| &side.units).filter_map(|unit| unit.location);
        if grid.as_ref().is_some_and(|grid| places.any(|at| !grid.covers(at.into()))) {
            return Err(Diagnostic::error("that place is off the terrain").into());
        }
        let time = self.inject(scenario)?;
        self.dossier = dossier;
        Ok(time)
    }

    /// The exercise with the orders that have come as fragmentary ones, and with all units from the start.
    pub fn exercise(&self) -> Result<Exercise, Vec<Diagnostic>> {
        let mut inputs = self.exercise.inputs.clone();
        (inputs.past, inputs.settings.earliest_end) = (None, None);
        let added = &self.dossier.documents[inputs.documents.len()..];
        inputs.documents.extend(added.iter().map(InputFile::of_text));
        for Fragment { issued, order, .. } in &self.dossier.live {
            order.iter().for_each(|order| inputs.schedule(issued.after, InputFile::of_text(order)));
        }
        Ok(Exercise {
            grid: self.exercise.grid.clone(),
            ..Exercise::prepare(inputs, &mut Store::default())?
        })
    }

    /// Journals a command at the time that it takes effect, and carries it out.
    pub fn obey(&mut self, command: &Command, source: &Source) -> Result<LogicalTime, Diagnostic> {
        if *command == Command::Pause {
            self.ask(Connection::pause)?;
        }
        let time = self.inject(source)?;
        match command {
            Command::Start | Command::Resume => self.resume()?,
            Command::Speed(speed) => drop(self.ask(|broker| broker.set_speed(Some(*speed)))?),
            // The gateway stops the federation in its next step, which may be over before these are.
            Command::Stop => drop(self.ask(|it| it.set_speed(None).and_then(|_| it.resume()))),
            _ => {}
        }
        Ok(time)
    }

    pub fn resume(&mut self) -> Result<(), Diagnostic> {
        self.ask(Connection::resume).map(drop)
    }

    pub fn cut_off(&self) {
        self.is_cut_off.store(true, Ordering::Relaxed);
    }

    pub fn is_over(&self) -> bool {
        self.run.as_ref().is_some_and(JoinHandle::is_finished)
    }

    /// Waits for the end, and writes the summary.
    pub fn finish(self, folder: &RunFolder) -> Result<Summary, Diagnostic> {
        let ended = self.run.and_then(|run| run.join().ok());
        let ended = ended.ok_or_else(|| Diagnostic::error("the run's supervisor failed"));
        let mut played = ended??;
        played.summary.outcome.warnings.extend(self.later_warnings);
        played.write(&self.exercise, folder)
    }

    fn inject(&mut self, source: &Source) -> Result<LogicalTime, Diagnostic> {
        let document = Document { name: source.name().into(), xml: source.text().into() };
        self.ask(|broker| {
            broker
                .inject(Radio::injection(audience::DOCUMENTS, Signal::C2(Body::Document(document))))
        })
    }

    fn ask<T>(
        &mut self,
        call: impl FnOnce(&mut Connection) -> Result<T, sandtable_sdk::Error>,
    ) -> Result<T, Diagnostic> {
        let broker = self.broker.as_mut().ok_or(Diagnostic::error("the broker has not started"))?;
        call(broker).map_err(|error| Diagnostic::error(error.to_string()))
    }
}
