//! One room of a house.

mod room;
#[cfg(test)]
mod tests;

use sandtable_sdk::{Connection, Failure};

fn main() {
    if let Err(error) = run() {
        eprintln!("error: {error}");
        std::process::exit(1);
    }
}

fn run() -> Result<(), Failure> {
    let arguments: Vec<String> = std::env::args().collect();
    let [_, address, name, celsius] = &arguments[..] else {
        return Err("usage: room HOST:PORT NAME CELSIUS".into());
    };
    let celsius = celsius.parse()?;
    let room =
        Connection::open(address)?.run(name, |briefing| room::Room::new(briefing, celsius))?;
    println!("{name}: {:.2} C", room.celsius);
    Ok(())
}
