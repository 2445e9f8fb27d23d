//! `sandtable clock`.

use std::time::Duration;

use sandtable_broker::parse_speed;
use sandtable_input::Diagnostic;
use sandtable_input::toml_file::parse_duration;
use sandtable_sdk::{Clock, LogicalTime};

use crate::address::{Address, diagnose};
use crate::terminal;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    address: Address,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Hold every federate where the clock is
    Pause,
    /// Go on, at the speed that was last set
    Resume,
    /// Go on a little, and pause
    Step {
        /// How far, such as 10s [default: to the next time for which anything waits]
        #[arg(value_name = "TIME", value_parser = parse_duration)]
        by: Option<Duration>,
    },
    /// Set the pace
    Speed {
        /// A multiple of real time, or `max` for as fast as possible
        #[arg(value_name = "X", value_parser = parse_pace)]
        speed: Speed,
    },
    /// End the federation where it is, with a last step for each federate
    Stop {
        /// Fail it at once, without waiting for any federate
        #[arg(long)]
        now: bool,
    },
}

#[derive(Clone, Copy)]
struct Speed(Option<f64>);

fn parse_pace(text: &str) -> Result<Speed, String> {
    match text {
        "max" => Ok(Speed(None)),
        _ => parse_speed(text).map(|speed| Speed(Some(speed))).map_err(|cause| cause + ", or max"),
    }
}

impl Arguments {
    pub fn run(self) -> Result<(), Diagnostic> {
        let mut broker = self.address.connect()?;
        let said = match self.command {
            Command::Pause => broker.pause().map(describe),
            Command::Resume => broker.resume().map(describe),
            Command::Step { by } => broker.step(by).map(describe),
            Command::Speed { speed } => broker.set_speed(speed.0).map(describe),
            Command::Stop { now: true } => {
                broker.abort("it was cut off by hand").map(|()| "cut off".into())
            }
            Command::Stop { now: false } => {
                broker.stop("it was stopped by hand").map(|()| "stopping".into())
            }
        };
        terminal::print(&format!("{}\n", said.map_err(diagnose)?));
        Ok(())
    }
}

pub fn describe(clock: Clock) -> String {
    let time = LogicalTime::from_micros(clock.time_us);
    match (clock.paused, clock.speed) {
        (true, None) => format!("{time}, paused"),
        (true, Some(speed)) => format!("{time}, paused, and then at {speed}× real time"),
        (false, Some(speed)) => format!("{time}, at {speed}× real time"),
        (false, None) => format!("{time}, as fast as possible"),
    }
}
