use std::sync::atomic::{AtomicUsize, Ordering};

use sandtable_input::Diagnostic;
use sandtable_planner::{Bout, Model, Wargame};
use sandtable_proto::c2;

use super::believed::Believed;
use super::{Brief, Step, Watcher, interrupted};
use crate::{Atlases, Launch, Mode};

/// Plays the believed exercise, and counts the runs.
pub(super) struct Referee<'a> {
    believed: &'a Believed,
    watcher: &'a Watcher<'a>,
    atlases: Atlases,
    /// For each model: how many runs are over, and how many there may be.
    runs: [(AtomicUsize, usize); 2],
}

impl<'a> Referee<'a> {
    pub fn new(believed: &'a Believed, brief: &Brief, watcher: &'a Watcher, finals: usize) -> Self {
        Self {
            believed,
            watcher,
            atlases: Atlases::default(),
            runs: [brief.evaluations, finals].map(|all| (0.into(), all)),
        }
    }
}

impl Wargame for Referee<'_> {
    type Error = Diagnostic;

    fn play(&self, tasks: &[c2::Task], model: Model, seed: u64) -> Result<Bout, Diagnostic> {
        let Watcher { progress, interrupt, .. } = *self.watcher;
        let bout = self.believed.play(
            tasks,
            model,
            seed,
            &Launch::quiet(Mode::InProcess(self.atlases.clone()), interrupt),
        );
        let bout =
            bout.map_err(
                |error| if interrupt.load(Ordering::Relaxed) { interrupted() } else { error },
            )?;
        let (step, (over, all)) = match model {
            Model::Fast => (Step::Searching, &self.runs[0]),
            Model::Detailed => (Step::Confirming, &self.runs[1]),
        };
        progress(step, over.fetch_add(1, Ordering::Relaxed) + 1, *all);
        Ok(bout)
    }
}
