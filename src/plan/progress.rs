//! How far the planner has come.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use indicatif::ProgressBar;
use sandtable_exercise::planning::Step;
use sandtable_input::Diagnostic;

use crate::progress::new_bar;
use crate::terminal;

/// Where there is no terminal for a bar, a line comes with each step and then this often.
const LINE_PERIOD: Duration = Duration::from_secs(10);

pub struct Progress {
    bar: ProgressBar,
    last_line: Mutex<Option<(Step, Instant)>>,
}

impl Progress {
    pub fn new() -> Self {
        Self { bar: new_bar(0), last_line: Mutex::default() }
    }

    pub fn show(&self, step: Step, done: usize, all: usize) {
        let words = match step {
            Step::Searching => {
                format!("Searching on the aggregate CGF: {done} of {all} evaluations")
            }
            Step::Confirming => {
                format!("Confirming the finalists on the entity CGF: {done} of {all} runs")
            }
            Step::Comparing => format!("Comparing on fresh seeds: {done} of {all} runs"),
        };
        let mut last = self.last_line.lock().unwrap_or_else(PoisonError::into_inner);
        if self.bar.is_hidden()
            && last.is_none_or(|(then, at)| then != step || at.elapsed() >= LINE_PERIOD)
        {
            terminal::log(&format!("{words}\n"));
            *last = Some((step, Instant::now()));
        }
        self.bar.set_length(all as u64);
        self.bar.set_position(done as u64);
        self.bar.set_message(words);
    }

    /// Says something without garbling the bar.
    pub fn interject(&self, diagnostic: Diagnostic) {
        self.bar.suspend(|| terminal::complain(&[diagnostic]));
    }

    /// Wipes the bar.
    pub fn finish(&self) {
        self.bar.finish_and_clear();
    }
}
