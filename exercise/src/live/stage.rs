//! A live exercise whose federation is running.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use sandtable_battlespace::{FRAME, Radio};
use sandtable_c2::Command;
use sandtable_c2_gateway::Dossier;
use sandtable_c2_gateway::live::Hub;
use sandtable_input::{Diagnostic, Source};
use sandtable_mas::tables::Tables;
use sandtable_proto::c2::message::Body;
use sandtable_proto::c2::{self, Document};
use sandtable_sdk::{Connection, LogicalTime};

use crate::{Exercise, Launch, Mode, RunFolder, Summary, review};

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
    run: JoinHandle<Result<Summary, Diagnostic>>,
}

/// What a run is started with, besides its exercise.
pub(super) struct Crew {
    pub program: PathBuf,
    pub speed: f64,
    pub hub: Hub,
    pub stalls: Sender<String>,
}

impl Stage {
    /// Starts the federation, with its clock paused.
    pub fn open(exercise: Exercise, crew: Crew, folder: &RunFolder) -> Self {
        let (exercise, is_cut_off) = (Arc::new(exercise), Arc::<AtomicBool>::default());
        let (Crew { program, speed, hub, stalls }, (broker, address)) = (crew, mpsc::channel());
        let (played, interrupt, folder) = (exercise.clone(), is_cut_off.clone(), folder.clone());
        let run = thread::spawn(move || {
            let launch = Launch {
                mode: Mode::Live { program, hub, broker },
                speed: Some(speed),
                paused: true,
                interrupt: &interrupt,
                progress: &|_| (),
                stalled: &|cause| drop(stalls.send(cause.into())),
            };
            launch.play(&played, &folder)
        });
        Self {
            broker: address.recv().ok().and_then(|it| Connection::open(&it.to_string()).ok()),
            dossier: exercise.inputs.dossier(),
            diagnostics: exercise.plan.diagnostics.clone(),
            later_warnings: Vec::new(),
            exercise,
            is_cut_off,
            run,
        }
    }

    /// Journals an order, unless nothing would come of it. Returns its time, and what there is to say of it.
    pub fn take_order(
        &mut self,
        order: &Source,
    ) -> Result<(LogicalTime, Vec<Diagnostic>), Vec<Diagnostic>> {
        let status = self.ask(Connection::status).map_err(|error| vec![error])?;
        let now = status.first().and_then(|it| it.clock).map_or(0, |clock| clock.time_us);
        let (dossier, issue) =
            self.dossier.with_order(order.clone(), arrival(LogicalTime::from_micros(now)));
        let Exercise { tables, grid, .. } = &*self.exercise;
        let plan = dossier.plan(tables.equipment())?;
        let off_the_terrain = grid.iter().flat_map(|grid| grid.review(&plan));
        let all =
            [plan.diagnostics.clone(), review::tasks(&plan, tables), off_the_terrain.collect()];
        let said = news(all.concat(), &self.diagnostics);
        let has_effect = |order: &c2::Order| {
            order.tasks.iter().any(|task| acts(task, tables))
                || (order.tasks.is_empty() && !order.cancelled.is_empty())
        };
        let mut fragments = plan.sides.iter().flat_map(|side| &side.fragments);
        if !fragments.any(|(other, order)| *other == issue && has_effect(order)) {
            return Err(said);
        }
        let time = self.inject(order).map_err(|error| vec![error])?;
        self.dossier = self.dossier.with_order(order.clone(), arrival(time)).0;
        self.diagnostics = all.concat();
        self.later_warnings.extend(said.iter().map(Diagnostic::brief));
        Ok((time, said))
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
        self.run.is_finished()
    }

    /// Waits for the end, and writes the summary.
    pub fn finish(self, folder: &RunFolder) -> Result<Summary, Diagnostic> {
        let ended = self.run.join().map_err(|_| Diagnostic::error("the run's supervisor failed"));
        let mut summary = ended??;
        summary.outcome.warnings.extend(self.later_warnings);
        summary.write(&folder.summary())?;
        Ok(summary)
    }

    fn inject(&mut self, source: &Source) -> Result<LogicalTime, Diagnostic> {
        let document = Document { name: source.name().into(), xml: source.text().into() };
        self.ask(|broker| broker.inject(Radio::injection(Body::Document(document))))
    }

    fn ask<T>(
        &mut self,
        call: impl FnOnce(&mut Connection) -> Result<T, sandtable_sdk::Error>,
    ) -> Result<T, Diagnostic> {
        let broker = self.broker.as_mut().ok_or(Diagnostic::error("the broker has not started"))?;
        call(broker).map_err(|error| Diagnostic::error(error.to_string()))
    }
}

/// When a side has an order that comes at a time: a frame after the gateway's next step.
fn arrival(time: LogicalTime) -> Duration {
    time.next_multiple(FRAME).since(LogicalTime::ZERO) + FRAME
}

/// Whether the command agents will take a task up.
pub(super) fn acts(task: &c2::Task, tables: &Tables) -> bool {
    tables.meaning(&task.verb).is_some()
}

/// Those of `diagnostics` that are not among the earlier ones.
pub(super) fn news(mut diagnostics: Vec<Diagnostic>, earlier: &[Diagnostic]) -> Vec<Diagnostic> {
    let earlier = BTreeSet::from_iter(earlier.iter().map(Diagnostic::brief));
    diagnostics.retain(|diagnostic| !earlier.contains(&diagnostic.brief()));
    diagnostics
}
