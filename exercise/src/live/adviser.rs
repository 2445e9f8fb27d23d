//! The planner in a live exercise. It plans when it is asked to, and after a setback, on a thread of its own.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use sandtable_planner::{SharedLog, Standing};
use sandtable_proto::LogicalTime;
use sandtable_viewer::{Advice, AdviceStage, Answer};

use crate::Exercise;
use crate::batch::Measure;
use crate::planning::{Brief, Planning, Searched, Step, TRIALS, Watcher};

/// How often the log is looked at for setbacks.
const WATCH_PERIOD: Duration = Duration::from_millis(200);
/// The loss of so many vehicles since the last plan is one, and so is any failed task.
const SETBACK_VEHICLES: usize = 3;
/// An order is proposed only if its score in the finals is so much above that of the present one.
const WORTH_A_CHANGE: f64 = 5.0;

/// Clones share it.
#[derive(Clone)]
pub struct Adviser(Arc<Desk>);

struct Desk {
    brief: Brief,
    log: SharedLog,
    state: Mutex<State>,
    asked: Condvar,
    is_dismissed: AtomicBool,
}

#[derive(Default)]
struct State {
    /// Set once the exercise has started.
    advice: Option<Advice>,
    is_asked: bool,
    /// The proposed order, and each task that it replaces by its number, with whether that was open.
    order: (String, Vec<(u32, bool)>),
}

impl Adviser {
    /// One that waits for an exercise.
    pub fn new(brief: Brief) -> Self {
        let (log, (state, asked, is_dismissed)) =
            (SharedLog::until(LogicalTime::NEVER), Default::default());
        Self(Arc::new(Desk { brief, log, state, asked, is_dismissed }))
    }

    /// Has it join an exercise that is about to start.
    pub(super) fn attend(&self, exercise: &mut Exercise) {
        let force = exercise.plan.sides[exercise.criteria.side].scenario.force;
        self.0.state().advice = Some(Advice { force, ..Advice::default() });
        exercise.planner = Some(self.0.log.clone());
        let (desk, exercise) = (self.0.clone(), exercise.clone());
        std::thread::spawn(move || desk.serve(&exercise));
    }

    /// Ends its work.
    pub(super) fn leave(&self) {
        self.0.is_dismissed.store(true, Ordering::Relaxed);
        self.0.state().advice = None;
    }
}

impl sandtable_viewer::Adviser for Adviser {
    fn advice(&self) -> Option<Advice> {
        self.0.state().advice.clone()
    }

    fn ask(&self) {
        let mut state = self.0.state();
        state.is_asked = state.advice.as_ref().is_some_and(|it| it.stage != AdviceStage::Planning);
        self.0.asked.notify_one();
    }

    fn dismiss(&self, number: u64) {
        let mut state = self.0.state();
        let advice = state
            .advice
            .as_mut()
            .filter(|it| it.number == number && it.stage != AdviceStage::Planning);
        advice.into_iter().for_each(|advice| advice.stage = AdviceStage::Idle);
    }

    fn order(&self, number: u64) -> Result<String, Answer> {
        let state = self.0.state();
        let is_shown = |it: &Advice| it.number == number && it.stage == AdviceStage::Proposal;
        match state.advice.as_ref().is_some_and(is_shown) && self.0.is_current(&state) {
            true => Ok(state.order.0.clone()),
            false => Err(Answer::refused("that proposal no longer stands; pause, and plan again")),
        }
    }
}

impl Desk {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn tell(&self, change: impl FnOnce(&mut Advice)) {
        self.state().advice.as_mut().map(change);
    }

    /// Whether no task that the proposed order replaces has ended or been replaced since.
    fn is_current(&self, state: &State) -> bool {
        let (log, (_, replaced)) = (self.log.lock(), &state.order);
        replaced
            .iter()
            .all(|&(task, was_open)| log.standing(task).map(Standing::is_open) == Some(was_open))
    }

    fn serve(&self, exercise: &Exercise) {
        let [mut failed, mut lost] = [0; 2];
        while !self.is_dismissed.load(Ordering::Relaxed) {
            let waited =
                self.asked.wait_timeout_while(self.state(), WATCH_PERIOD, |state| !state.is_asked);
            let (mut state, _) = waited.unwrap_or_else(PoisonError::into_inner);
            let is_stale = !self.is_current(&state);
            if let Some(advice) =
                state.advice.as_mut().filter(|it| is_stale && it.stage == AdviceStage::Proposal)
            {
                let text =
                    "It is withdrawn, since a task that it changes has ended or been replaced."
                        .into();
                (advice.stage, advice.text, advice.changes) =
                    (AdviceStage::Nothing, text, Vec::new());
            }
            // A proposal is not snatched from someone who is reading it.
            let is_read = state.advice.as_ref().is_some_and(|it| it.stage == AdviceStage::Proposal);
            let is_asked = std::mem::take(&mut state.is_asked);
            drop(state);
            let now = self.log.lock().setbacks();
            (failed, lost) = (failed.min(now[0]), lost.min(now[1]));
            let reason = match now {
                _ if is_asked => "As asked",
                _ if is_read => continue,
                [tasks, _] if tasks > failed => "A task has failed",
                [_, vehicles] if vehicles >= lost + SETBACK_VEHICLES => "Vehicles have been lost",
                _ => continue,
            };
            [failed, lost] = now;
            self.tell(|it| {
                *it = Advice {
                    force: it.force,
                    number: it.number + 1,
                    stage: AdviceStage::Planning,
                    reason: reason.into(),
                    ..Advice::default()
                }
            });
            if let Err(cause) = self.plan(exercise) {
                self.tell(|it| {
                    (it.stage, it.text) =
                        (AdviceStage::Nothing, format!("It cannot plan: {cause}."))
                });
            }
        }
    }

    fn plan(&self, exercise: &Exercise) -> Result<(), String> {
        let planning =
            Planning::live(exercise, &self.log).map_err(|mut errors| errors.remove(0).message)?;
        let progress = |step, done, all| {
            let doing = if step == Step::Searching { "Searching" } else { "Confirming" };
            self.tell(|it| it.text = format!("{doing}: {done} of {all} runs."))
        };
        let watcher = Watcher { progress: &progress, warn: &|_| (), interrupt: &self.is_dismissed };
        let Searched { proposal, drafts: [_, draft] } =
            planning.search(&self.brief, &watcher).map_err(|it| it.message)?;
        let (present, at) =
            (&proposal.officer, LogicalTime::from_secs(proposal.at_s.unwrap_or(0) as i64));
        let Some(winner) =
            proposal.finalists.first().filter(|it| it.score >= present.score + WORTH_A_CHANGE)
        else {
            let text = format!("It has found nothing better than the order as it stood at {at}.");
            self.tell(|it| (it.stage, it.text) = (AdviceStage::Nothing, text));
            return Ok(());
        };
        let text = format!(
            "{} In {TRIALS} trials it succeeds in {} against {}, and loses {:.1} vehicles against {:.1}.",
            proposal.premise(),
            Measure::Success.show(winner.success),
            Measure::Success.show(present.success),
            winner.lost,
            present.lost,
        );
        self.state().order = (draft.xml.clone(), planning.replaced_by(&draft));
        let changes = winner.changes.iter().map(|change| change.sentence()).collect();
        self.tell(|it| (it.stage, it.text, it.changes) = (AdviceStage::Proposal, text, changes));
        Ok(())
    }
}
