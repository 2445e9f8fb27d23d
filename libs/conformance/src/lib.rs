//! Checks any program against `docs/cgf-contract.md`.
//!
//! A *trial* is a script of orders. In a *sitting* the candidate plays one as a real process against
//! a real broker, while the *examiner* sends the orders and writes down all that comes back. *Checks*
//! then judge that transcript, and *probes* look in it for the parts that a CGF may leave out.

mod check;
mod examiner;
mod roster;
mod rules;
mod script;
mod sitting;
mod transcript;
mod trials;
mod verdict;

use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use sandtable_exercise::Backend;

use crate::examiner::Pace;
use crate::sitting::Halt;
use crate::transcript::Transcript;
use crate::trials::{SHARING, TRIALS};
pub use crate::verdict::{Finding, OptionalPart, Outcome, Verdict};

/// A candidate, and how to run it.
pub struct Examination<'a> {
    /// The CGF to check.
    pub candidate: &'a Backend,
    /// The `sandtable` program, which has the broker and our own CGFs.
    pub sandtable: &'a Path,
    /// How long one sitting may take, from the candidate's start to its exit.
    pub patience: Duration,
    /// Once this is set, the examination is cut off.
    pub interrupt: &'a AtomicBool,
}

impl Examination<'_> {
    /// Runs every trial, and leaves no process behind. An error is no fault of the candidate's.
    pub fn run(&self) -> Result<Verdict, String> {
        match self.judge() {
            Ok(verdict) => Ok(verdict),
            Err(Halt::Breach(stage, came)) => Ok(Verdict::of_breach(stage, came)),
            Err(Halt::Trouble(cause)) => Err(cause),
        }
    }

    fn judge(&self) -> Result<Verdict, Halt> {
        let sit_all = |pace| -> Result<Vec<Transcript>, Halt> {
            TRIALS.iter().map(|trial| self.sit(trial, pace)).collect()
        };
        let (first, second) = (sit_all(Pace::Brisk)?, sit_all(Pace::Halting)?);
        let shared = match self.sit(&SHARING, Pace::Brisk) {
            Ok(transcript) => Some(transcript),
            // A CGF that cannot share a battle may fail at it in any way.
            Err(Halt::Breach(..)) => None,
            Err(trouble) => return Err(trouble),
        };
        Ok(Verdict::of(&first, &second, shared.as_ref()))
    }
}
