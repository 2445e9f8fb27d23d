//! Times a whole `sandtable` command, from launch to exit, and reads its peak memory.
//!
//! The system gives one peak for all the children that a process has had. So each command is run by a
//! fresh copy of the benchmark, whose `main` must begin with [`serve`].

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use nix::sys::resource::{UsageWho, getrusage};

use crate::figures::Outcome;

const AS_METER: &str = "SANDTABLE_BENCH_METER";
/// The unit that the system gives peak memory in.
pub const MAX_RSS_BYTES: f64 = if cfg!(target_os = "macos") { 1.0 } else { 1024.0 };

pub struct Reading {
    pub seconds: f64,
    /// Of the largest process.
    pub megabytes: f64,
}

/// Runs a command in a folder, and on Linux on at most so many cores.
pub fn measure(folder: &Path, cores: usize, arguments: &[&str]) -> Outcome<Reading> {
    let mut meter = Command::new(std::env::current_exe()?);
    let output =
        meter.env(AS_METER, cores.to_string()).current_dir(folder).args(arguments).output()?;
    if !output.status.success() {
        return Err(String::from_utf8_lossy(&output.stderr).into());
    }
    let (seconds, megabytes) = serde_json::from_slice(&output.stdout)?;
    Ok(Reading { seconds, megabytes })
}

/// Returns only in the benchmark itself, or with an error.
pub fn serve() -> Outcome<()> {
    let Ok(cores) = std::env::var(AS_METER) else { return Ok(()) };
    keep_to(cores.parse()?)?;
    let mut command = Command::new(env!("CARGO_BIN_EXE_sandtable"));
    let started = Instant::now();
    let status = command.args(std::env::args_os().skip(1)).stdout(Stdio::null()).status()?;
    let seconds = started.elapsed().as_secs_f64();
    let megabytes = getrusage(UsageWho::RUSAGE_CHILDREN)?.max_rss() as f64 * MAX_RSS_BYTES / 1e6;
    println!("[{seconds}, {megabytes}]");
    std::process::exit(i32::from(!status.success()))
}

#[cfg(target_os = "linux")]
fn keep_to(cores: usize) -> nix::Result<()> {
    use nix::sched::{CpuSet, sched_getaffinity, sched_setaffinity};
    let this = nix::unistd::Pid::this();
    let (allowed, mut kept) = (sched_getaffinity(this)?, CpuSet::new());
    let all = (0..CpuSet::count()).filter(|&core| allowed.is_set(core) == Ok(true));
    all.take(cores).try_for_each(|core| kept.set(core))?;
    sched_setaffinity(this, &kept)
}

#[cfg(not(target_os = "linux"))]
fn keep_to(_: usize) -> nix::Result<()> {
    Ok(())
}
