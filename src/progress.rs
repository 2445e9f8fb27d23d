//! The progress bar of a run.

use std::time::Duration;

use indicatif::{HumanCount, ProgressBar, ProgressDrawTarget, ProgressStyle};
use sandtable_input::Diagnostic;
use sandtable_proto::LogicalTime;

use crate::terminal;

/// A run that is over sooner than this shows no bar.
const DELAY: Duration = Duration::from_secs(1);

/// Shows on a terminal only, and is wiped when dropped.
pub struct Progress {
    bar: ProgressBar,
    limit: LogicalTime,
}

/// One with a message beside it, on standard error.
pub fn new_bar(length: u64) -> ProgressBar {
    let bar = ProgressBar::with_draw_target(Some(length), ProgressDrawTarget::stderr());
    if let Ok(style) = ProgressStyle::with_template("{bar:24} {wide_msg}") {
        bar.set_style(style);
    }
    bar
}

impl Progress {
    pub fn new(limit: Duration) -> Self {
        Self { bar: new_bar(limit.as_secs()), limit: LogicalTime::ZERO + limit }
    }

    /// Says something without garbling the bar.
    pub fn interject(&self, diagnostic: Diagnostic) {
        self.bar.suspend(|| terminal::complain(&[diagnostic]));
    }

    pub fn show(&self, time: LogicalTime) {
        let elapsed = self.bar.elapsed();
        if elapsed < DELAY {
            return;
        }
        let seconds = time.as_secs_f64();
        let (time, speed) =
            (LogicalTime::from_secs(seconds as i64), (seconds / elapsed.as_secs_f64()).round());
        self.bar.set_message(format!(
            "{time} of at most {}, {}× real time",
            self.limit,
            HumanCount(speed as u64)
        ));
        self.bar.set_position(seconds as u64);
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
