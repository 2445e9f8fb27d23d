//! The Tao of Soccer, after Yu Zhang, as a federation of a pitch, two teams, an analyst and a bridge.

mod analyst;
mod bridge;
mod game;
mod pitch;
#[path = "../../serving.rs"]
mod serving;
mod team;
mod wire;

use std::net::SocketAddr;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use clap::Parser;
use sandtable_sdk::{Failure, Federation, LocalBroker, LogicalTime};

use crate::analyst::Analyst;
use crate::bridge::Bridge;
use crate::game::{STEP, Side};
use crate::pitch::{Laws, Pitch};
use crate::team::{Formation, Team};

/// A soccer match between simulated teams, which people and programs can watch and join.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    /// The same seed gives the same match, unless someone joins in
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Play one match as fast as possible, with no page and no bridge, and print its result
    #[arg(long)]
    json: bool,
    /// How many built-in players the left team has. The other shirts are free for outside players
    #[arg(long, value_name = "N", default_value_t = 11, value_parser = clap::value_parser!(u8).range(0..=11))]
    left: u8,
    /// The same for the right team
    #[arg(long, value_name = "N", default_value_t = 11, value_parser = clap::value_parser!(u8).range(0..=11))]
    right: u8,
    /// How the left team lines up
    #[arg(long, default_value = "433")]
    left_formation: Formation,
    /// How the right team does
    #[arg(long, default_value = "433")]
    right_formation: Formation,
    /// The length of each half
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u8).range(1..=45))]
    minutes: u8,
    /// Play without the offside rule
    #[arg(long)]
    no_offside: bool,
    /// Run at this multiple of real time
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    speed: u32,
    /// Where the page is served
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:7780")]
    listen: SocketAddr,
    /// Where outside players and viewers send their packets
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:7777")]
    udp: SocketAddr,
}

fn main() -> ExitCode {
    let outcome = play(&Arguments::parse());
    outcome
        .inspect_err(|error| eprintln!("error: {error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn play(arguments: &Arguments) -> Result<(), Failure> {
    let &Arguments { seed, json, left, right, minutes, no_offside, speed, listen, udp, .. } =
        arguments;
    let names =
        ["pitch", "left", "right", "analyst"].into_iter().chain((!json).then_some("bridge"));
    let federation =
        Federation::new().seed(seed).module("soccer.xml", include_str!("../soccer.xml"));
    let mut broker = LocalBroker::new(names.fold(federation, Federation::federate))?;

    let laws = Laws {
        half: Duration::from_mins(minutes.into()),
        has_offside: !no_offside,
        repeats: !json,
    };
    let pitch = broker.join("pitch", |briefing| Pitch::new(briefing, laws))?;
    broker
        .join("left", |briefing| Team::new(briefing, Side::Left, left, arguments.left_formation))?;
    broker.join("right", |briefing| {
        Team::new(briefing, Side::Right, right, arguments.right_formation)
    })?;
    let analyst = broker.join("analyst", Analyst::new)?;

    if json {
        let (finish, pitch) = (broker.run()?, pitch.borrow());
        let result = serde_json::json!({
            "seed": seed,
            "digest": finish.digest(),
            "seconds": finish.time().as_secs_f64(),
            "goals": pitch.goals(),
            "restarts": pitch.restarts(),
            "events": analyst.borrow().counts(),
        });
        println!("{result}");
        return Ok(());
    }
    let bridge =
        broker.join("bridge", |briefing| Bridge::open(briefing, listen, udp, [left, right]))?;
    println!("{}", bridge.borrow().addresses());
    let (mut time, mut due) = (LogicalTime::ZERO, Instant::now());
    while broker.run_until(time)?.is_none() {
        (time, due) = (time + STEP, Instant::now().max(due + STEP / speed));
        std::thread::sleep(due.saturating_duration_since(Instant::now()));
    }
    Ok(())
}
