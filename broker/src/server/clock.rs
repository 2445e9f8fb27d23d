//! The exercise clock, which moves the core's limit.

use std::time::Duration;

use sandtable_proto::LogicalTime;
use sandtable_proto::rti;
use sandtable_proto::rti::clock_request::Command;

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
}

impl Clock {
    pub fn new(paused: bool, speed: Option<f64>) -> Self {
        Self { held: paused.then_some(LogicalTime::ZERO), speed, pace: None }
    }

    pub fn command(&mut self, command: Command, core: &mut Core) -> Result<(), String> {
        self.tick(core);
        match command {
            Command::Pause(_) => self.held = Some(core.now()),
            Command::Resume(_) if self.held.is_none() => return Ok(()),
            Command::Resume(_) => self.held = None,
            Command::StepUs(micros @ ..0) => {
                return Err(format!("a step of {micros} µs goes back"));
            }
            Command::StepUs(micros) => {
                let from = self.held.unwrap_or_else(|| core.now());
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
        let time_us = self.held.unwrap_or_else(|| core.now()).as_micros();
        rti::Clock { time_us, paused: self.held.is_some(), speed: self.speed }
    }
}
