//! How fast the built-in exercise recovers across hosts, and what TLS costs: `cargo bench --bench hosts`.
//!
//! The parts are processes on loopback.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Lines};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use sandtable_broker::Notice;
use sandtable_sdk::{Connection, Dial};

use self::figures::{Outcome, spread, verdict};

#[path = "exercises/figures.rs"]
mod figures;

const ROUNDS: usize = 7;
const KILLED_AT: Duration = Duration::from_hours(2);
const TARGET_SECONDS: f64 = 5.0;
const BROKER: &str = "broker";
const FEDERATES: [&str; 5] = ["gateway", "mas-1", "cgf-1", "mas-2", "cgf-2"];
const GLANCE: Duration = Duration::from_millis(20);

/// An exercise that begins paused.
struct Held<'a> {
    folder: &'a Path,
    has_tls: bool,
    address: String,
    processes: BTreeMap<&'static str, Child>,
    notices: Option<Lines<BufReader<ChildStdout>>>,
}

fn sandtable(folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_sandtable"));
    command.current_dir(folder).stdout(Stdio::piped()).stderr(Stdio::null());
    command
}

impl<'a> Held<'a> {
    fn new(folder: &'a Path, has_tls: bool) -> Outcome<Self> {
        let (address, processes) = ("127.0.0.1:0".into(), BTreeMap::new());
        let mut held = Self { folder, has_tls, address, processes, notices: None };
        held.start(BROKER)?;
        held.address = held.await_notice(|notice| match notice {
            Notice::Listening { address } => Some(address.to_string()),
            _ => None,
        })?;
        FEDERATES.into_iter().try_for_each(|part| held.start(part))?;
        held.run_to(Duration::from_secs(1))?;
        Ok(held)
    }

    /// Kills any that it has.
    fn start(&mut self, part: &'static str) -> Outcome<()> {
        if let Some(mut old) = self.processes.remove(part) {
            old.kill().and_then(|()| old.wait())?;
        }
        let mut command = sandtable(self.folder);
        match part {
            BROKER => command.args(["host", "--out=run", "--paused", "--listen", &self.address]),
            _ => command.args(["join", "--name", part, "--broker", &self.address]),
        };
        command.args((part == FEDERATES[0]).then_some("--listen=127.0.0.1:0"));
        let mut child =
            command.args(self.has_tls.then(|| format!("--credentials=keys/{part}"))).spawn()?;
        if part == BROKER {
            self.notices = child.stdout.take().map(|out| BufReader::new(out).lines());
        }
        self.processes.insert(part, child);
        Ok(())
    }

    fn await_notice<T>(&mut self, pick: impl Fn(Notice) -> Option<T>) -> Outcome<T> {
        for line in self.notices.iter_mut().flatten() {
            if let Some(found) = pick(serde_json::from_str(&line?)?) {
                return Ok(found);
            }
        }
        Err("the broker has gone".into())
    }

    fn instructor(&self) -> Outcome<Connection> {
        let keys = self.has_tls.then(|| self.folder.join("keys/instructor"));
        Ok(keys.into_iter().fold(Dial::new(&self.address), Dial::credentials).open()?)
    }

    fn run_to(&self, later: Duration) -> Outcome<()> {
        let mut broker = self.instructor()?;
        let time_us = broker.step(Some(later))?.time_us;
        while broker.status()?[0].federates.iter().any(|it| it.requested_us <= Some(time_us)) {
            std::thread::sleep(GLANCE);
        }
        Ok(())
    }
}

impl Drop for Held<'_> {
    fn drop(&mut self) {
        for child in self.processes.values_mut() {
            let _ = child.kill().and_then(|()| child.wait());
        }
        let _ = std::fs::remove_dir_all(self.folder.join("run"));
    }
}

fn catching_up(folder: &Path) -> Outcome<()> {
    let mut held = Held::new(folder, true)?;
    held.run_to(KILLED_AT)?;
    println!("Seconds from a kill two hours in until all have caught up, with TLS:");
    for part in ["cgf-1", "mas-1", "gateway", BROKER] {
        let mut round = |_| {
            let started = Instant::now();
            held.start(part)?;
            held.await_notice(|it| matches!(it, Notice::Recovered { .. }).then_some(()))?;
            Ok(started.elapsed().as_secs_f64())
        };
        let [least, median, most] =
            spread((0..ROUNDS).map(&mut round).collect::<Outcome<Vec<_>>>()?);
        let verdict = verdict(most <= TARGET_SECONDS);
        println!(
            "  {part}: {median:.2} ({least:.2} to {most:.2}), target {TARGET_SECONDS}: {verdict}"
        );
    }
    Ok(())
}

/// In multiples of real time, from the first second on.
fn speed(folder: &Path, has_tls: bool) -> Outcome<f64> {
    let mut held = Held::new(folder, has_tls)?;
    let started = Instant::now();
    held.instructor()?.resume()?;
    let ending = held.await_notice(|notice| match notice {
        Notice::Ended { ending, .. } => Some(ending),
        _ => None,
    })?;
    match ending.failed {
        true => Err(ending.reason.into()),
        false => Ok(ending.time_us as f64 / 1e6 / started.elapsed().as_secs_f64()),
    }
}

fn cost_of_tls(folder: &Path) -> Outcome<()> {
    let round = |_| Ok([speed(folder, false)?, speed(folder, true)?]);
    let rounds = (0..ROUNDS).map(round).collect::<Outcome<Vec<_>>>()?;
    println!("The whole exercise, in multiples of real time:");
    for (index, way) in ["Plain text", "TLS"].into_iter().enumerate() {
        let [least, median, most] = spread(rounds.iter().map(|round| round[index]));
        println!("  {way}: {median:.0} ({least:.0} to {most:.0})");
    }
    let [least, median, most] =
        spread(rounds.iter().map(|[plain, tls]| (plain / tls - 1.0) * 100.0));
    println!("  With TLS it takes {median:.0}% longer ({least:.0} to {most:.0})");
    Ok(())
}

fn main() -> Outcome<()> {
    let folder = tempfile::tempdir()?;
    sandtable(folder.path()).args(["credentials", "make", "keys"]).output()?;
    catching_up(folder.path())?;
    cost_of_tls(folder.path())
}
