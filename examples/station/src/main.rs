//! DigitalSpace's "PSA: Find Item" as a federation of a world, an agent and a console.

mod agent;
mod console;
mod line;
mod plan;
#[path = "../../serving.rs"]
mod serving;
mod web;
mod wire;
mod world;

use std::net::SocketAddr;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use clap::Parser;
use clap::builder::PossibleValuesParser;
use sandtable_sdk::{Failure, Federation, LocalBroker, LogicalTime};

use crate::agent::Agent;
use crate::console::{Board, Console};
use crate::line::{Line, PREFIX};
use crate::plan::{TOOLS, Vector};
use crate::wire::STEP;
use crate::world::World;

/// No search takes this long.
const STALLED: Duration = Duration::from_hours(3);

/// A robot searches a space station for a tool, while people watch or an outside agent engine steers it.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    /// Places the tools, and moves the astronauts
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Make one search as fast as possible, with no page, and print its result
    #[arg(long)]
    json: bool,
    /// The tool that --json searches for, and that --place moves
    #[arg(long, default_value = TOOLS[0], value_parser = PossibleValuesParser::new(TOOLS))]
    tool: String,
    /// Put the tool here, in metres, and not at random. 5,8 is outside the station
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true, value_parser = line::point)]
    place: Option<Vector>,
    /// Leave the robot to an outside agent engine
    #[arg(long, conflicts_with = "json")]
    no_agent: bool,
    /// Run at this multiple of real time
    #[arg(long, default_value_t = 4, value_parser = clap::value_parser!(u32).range(1..))]
    speed: u32,
    /// Where the page and the commands are served
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:7790")]
    listen: SocketAddr,
}

fn main() -> ExitCode {
    match run(Arguments::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(
    Arguments { seed, json, tool, place, no_agent, speed, listen }: Arguments,
) -> Result<(), Failure> {
    let names = ["world", "console"].into_iter().chain((!no_agent).then_some("agent"));
    let federation =
        Federation::new().seed(seed).module("station.xml", include_str!("../station.xml"));
    let (mut broker, board) =
        (LocalBroker::new(names.fold(federation, Federation::federate))?, Board::default());
    let world = broker.join("world", World::new)?;
    broker.join("console", |briefing| Console::new(briefing, board.clone()))?;
    if !no_agent {
        broker.join("agent", Agent::new)?;
    }
    let placing = place
        .map(|at| format!("interface|setSettable|0|{PREFIX}{tool}|Position|{},{}", at.x, at.y));
    let asking = json.then(|| format!("interface|setSettable|0|{PREFIX}PSA|Find|{PREFIX}{tool}"));
    for text in placing.into_iter().chain(asking) {
        board.lock().to_send.push(text.parse::<Line>()?);
    }

    let (mut time, mut due) = (LogicalTime::ZERO, Instant::now());
    if !json {
        println!("Page  http://{}/", web::serve(listen, board)?);
        while broker.run_until(time)?.is_none() {
            (time, due) = (time + STEP, Instant::now().max(due + STEP / speed));
            std::thread::sleep(due.saturating_duration_since(Instant::now()));
        }
        return Ok(());
    }
    while world.borrow().tally.report.is_none() {
        time = Some(time + STEP)
            .filter(|&it| it < LogicalTime::ZERO + STALLED)
            .ok_or("the robot has stalled")?;
        broker.run_until(time)?;
    }
    broker.stop("the robot has reported");
    let (finish, world) = (broker.run()?, world.borrow());
    let location = world.tally.report.flatten();
    let result = serde_json::json!({
        "seed": seed,
        "digest": finish.digest(),
        "seconds": finish.time().as_secs_f64(),
        "found": location.is_some(),
        "report": location.unwrap_or("not found"),
        "lies_in": world.module_of(&tool),
        "recharges": world.tally.recharges,
        "blocked_paths": world.tally.blocked_paths,
    });
    println!("{result}");
    Ok(())
}
