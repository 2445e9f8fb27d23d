//! How far a batch has come, and how long the rest will take.

use std::path::Path;
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar};
use sandtable_exercise::batch::Tally;
use sandtable_input::Diagnostic;

use crate::progress::new_bar;
use crate::terminal;

/// Where there is no terminal for a bar, the second line comes after this, and each later one twice as late.
const FIRST_PAUSE: Duration = Duration::from_secs(5);
const LONGEST_PAUSE: Duration = Duration::from_mins(2);
/// Later failures are only counted.
const FAILURES_TOLD: u64 = 5;

pub struct Progress {
    bar: ProgressBar,
    folder: String,
    started: Instant,
    next_line: Duration,
    tally: Tally,
}

impl Progress {
    pub fn new(folder: &Path) -> Self {
        let (folder, started) = (folder.display().to_string(), Instant::now());
        Self {
            bar: new_bar(0),
            folder,
            started,
            next_line: Duration::ZERO,
            tally: Tally::default(),
        }
    }

    pub fn show(
        &mut self,
        tally @ Tally { all, found, played, failed }: Tally,
        failure: Option<String>,
    ) {
        self.tally = tally;
        if played == 0 && found > 0 {
            terminal::log(&format!("{} has {found} of the {all} runs already.\n", self.folder));
        }
        if let Some(cause) = failure.filter(|_| failed <= FAILURES_TOLD) {
            self.bar.suspend(|| terminal::complain(&[Diagnostic::warning(cause)]));
        }
        let (elapsed, left) = (self.started.elapsed(), all - found - played);
        let mut words = format!("{} of {all} runs", found + played);
        if failed > 0 {
            words += &format!(", {failed} failed");
        }
        if played > 0 {
            words += &format!(
                ", about {} left",
                HumanDuration(elapsed.mul_f64(left as f64 / played as f64))
            );
        }
        if self.bar.is_hidden() && played > 0 && left > 0 && elapsed >= self.next_line {
            terminal::log(&format!("{words}\n"));
            self.next_line = elapsed + elapsed.clamp(FIRST_PAUSE, LONGEST_PAUSE);
        }
        self.bar.set_length(all);
        self.bar.set_position(found + played);
        self.bar.set_message(words);
    }

    /// Wipes the bar, and says how fast it went if anything was played.
    pub fn finish(self) -> Option<String> {
        self.bar.finish_and_clear();
        let (played, seconds) = (self.tally.played, self.started.elapsed().as_secs_f64());
        (played > 0)
            .then(|| format!("{:.1} runs a second, for {seconds:.1} s", played as f64 / seconds))
    }
}
