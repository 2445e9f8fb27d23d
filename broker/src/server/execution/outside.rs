//! What is done to a federation from outside.

use sandtable_proto::LogicalTime;
use sandtable_proto::rti::clock_request::Command;
use sandtable_proto::rti::{self, Injection};
use sandtable_recording::journal::Entry;
use tonic::Status;

use super::{Execution, State};

impl Execution {
    /// By the time that this returns, the input is in the journal.
    pub fn inject(&self, injection: Injection) -> Result<LogicalTime, Status> {
        let time = self.change(|state| {
            let now = state.present()?;
            state.core.handle_injection_after(now, injection).map_err(Status::failed_precondition)
        })?;
        match self.ending().filter(|ending| ending.failed) {
            Some(ending) => Err(Status::aborted(ending.reason)),
            None => Ok(time),
        }
    }

    pub fn set_clock(&self, command: Command) -> Result<rti::Clock, Status> {
        let clock = self.change(|state| {
            if let Some(ending) = &state.ending {
                return Err(Status::failed_precondition(format!(
                    "it has ended: {}",
                    ending.reason
                )));
            }
            state.clock.command(command, &mut state.core).map_err(Status::invalid_argument)?;
            let clock @ rti::Clock { time_us, paused, speed } = state.clock.read(&state.core);
            if state.recovery.is_some() {
                state.core.handle_entry(Entry::Clock { time_us, paused, speed });
            }
            Ok(clock)
        });
        self.changed.notify_one();
        clock
    }

    /// Stops it where it is or, if it is being played again, where it was.
    pub fn stop(&self, reason: String) -> Result<(), Status> {
        self.change(|state| {
            if state.recovery.is_none() || state.core.is_over() {
                state.core.handle_stop(reason);
                return Ok(());
            }
            let time = state.present().map(|_| state.clock.awaiting())?;
            let time_us = time.unwrap_or(state.core.frontier()).as_micros();
            let entry = Entry::Stop { time_us, reason: reason.clone() };
            state.core.handle_entry(entry.clone());
            match time {
                Some(_) => state.core.handle_replay(entry).map_err(Status::internal)?,
                None => state.core.handle_stop(reason),
            }
            Ok(())
        })
    }

    pub fn abort(&self, reason: String) {
        self.change(|state| state.core.handle_failure(reason));
    }

    /// For a broker that is closing. The federates of a federation that recovers wait for the next.
    pub fn suspend(&self, reason: &str) {
        self.change(|state| {
            if state.recovery.is_some() {
                state.end_lines(&Status::unavailable(reason));
            }
            state.core.handle_failure(reason.into());
        });
    }
}

impl State {
    /// The time after which something new may happen.
    fn present(&self) -> Result<LogicalTime, Status> {
        match self.recovery.as_ref().is_some_and(|it| it.is_unsure) && self.ending.is_none() {
            true => Err(Status::failed_precondition(
                "it has been restarted, and waits for its federates; try again in a moment",
            )),
            false => Ok(self.clock.now(&self.core)),
        }
    }
}
