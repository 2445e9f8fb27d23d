//! The exercise clock, which moves the core's limit.

use std::time::Duration;

use sandtable_proto::LogicalTime;
use sandtable_proto::rti;
use sandtable_proto::rti::clock_request::Command;
use sandtable_recording::journal::Entry;

use crate::{Core, Pace};

/// However fast the pace, the limit is not raised more often than this.
const SHORTEST_TICK: Duration = Duration::from_millis(1);

#[derive(Clone, Copy, Debug)]
pub(crate) struct Clock {
    /// Where it is paused, if it is.
    held: Option<LogicalTime>,
    speed: Option<f64>,
    /// Runs while there is a speed and no pause, from the federation's start on.
    pace: Option<Pace>,
    /// While the federation is played again, the clock stands at this time, and the core runs free up to it.
    awaiting: Option<LogicalTime>,
}

impl Clock {
    pub fn new(paused: bool, speed: Option<f64>) -> Self {
        Self { held: paused.then_some(LogicalTime::ZERO), speed, pace: None, awaiting: None }
    }

    /// Sets it as a journal last had it, and has it wait for the latest time that the journal knows of.
    pub fn restore(&mut self, journal: &[Entry]) {
        for entry in journal {
            let time_us = match *entry {
                Entry::Clock { time_us, paused, speed } => {
                    (self.held, self.speed) =
                        (paused.then_some(LogicalTime::from_micros(time_us)), speed);
                    time_us
                }
                Entry::Input { time_us, .. } => time_us - 1,
                Entry::Digest { time_us, .. }
                | Entry::Stop { time_us, .. }
                | Entry::Join { time_us, .. } => time_us,
                _ => continue,
            };
            self.wait_at(LogicalTime::from_micros(time_us));
        }
    }

    /// Has it stand until the core has reached a time, or any later one that it waits at already.
    pub fn wait_at(&mut self, time: LogicalTime) {
        self.awaiting = self.awaiting.max(Some(time));
        self.held = self.held.map(|held| held.max(time));
        self.forgive();
    }

    /// Drops the lag that the pace has built up, which would otherwise be made good in a rush.
    pub fn forgive(&mut self) {
        self.pace = None;
    }

    pub fn awaiting(&self) -> Option<LogicalTime> {
        self.awaiting
    }

    pub fn now(&self, core: &Core) -> LogicalTime {
        self.awaiting.unwrap_or_else(|| core.now())
    }

    pub fn command(&mut self, command: Command, core: &mut Core) -> Result<(), String> {
        self.tick(core);
        match command {
            Command::Pause(_) => self.held = Some(self.now(core)),
            Command::Resume(_) if self.held.is_none() => return Ok(()),
            Command::Resume(_) => self.held = None,
            Command::StepUs(micros @ ..0) => {
                return Err(format!("a step of {micros} µs goes back"));
            }
            Command::StepUs(micros) => {
                let from = self.held.unwrap_or_else(|| self.now(core));
                core.handle_limit(from);
                self.held = Some(match micros {
                    0 => core.next_due().unwrap_or(from),
                    _ => from + Duration::from_micros(micros.unsigned_abs()),
                });
            }
            Command::Speed(speed) if speed.is_finite() && speed >= 0.0 => {
                self.speed = Some(speed).filter(|speed| *speed > 0.0);
            }
            Command::Speed(speed) => return Err(format!("{speed} is no speed")),
        }
        self.pace = None;
        self.tick(core);
        Ok(())
    }

    /// Sets the core's limit, and says when to do so next if that is ever needed.
    pub fn tick(&mut self, core: &mut Core) -> Option<Duration> {
        if let Some(time) = self.awaiting {
            core.handle_limit(time);
            if !core.has_started() || core.now() < time {
                return Some(Pace::TICK);
            }
            self.awaiting = None;
        }
        let (None, Some(speed)) = (self.held, self.speed) else {
            core.handle_limit(self.held.unwrap_or(LogicalTime::NEVER));
            return None;
        };
        if !core.has_started() {
            core.handle_limit(LogicalTime::ZERO);
            return Some(Pace::TICK);
        }
        let pace = *self.pace.get_or_insert_with(|| Pace::start(core.now(), speed));
        core.handle_limit(pace.now());
        let wait = core.next_due().map_or(Pace::TICK, |due| pace.until(due));
        Some(wait.clamp(SHORTEST_TICK, Pace::TICK))
    }

    pub fn read(&self, core: &Core) -> rti::Clock {
        let time_us = self.held.unwrap_or_else(|| self.now(core)).as_micros();
        rti::Clock { time_us, paused: self.held.is_some(), speed: self.speed }
    }
}
