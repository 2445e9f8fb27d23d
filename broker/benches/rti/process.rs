//! A child process that cannot outlive the benchmark.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use sandtable_sdk::Failure;

const START_TIMEOUT: Duration = Duration::from_secs(30);

/// It is killed when dropped. In case the benchmark itself is killed first, the program must also
/// exit when its standard input ends.
pub struct Process {
    name: String,
    child: Child,
    lines: Receiver<String>,
}

impl Process {
    pub fn start(name: &str, command: &mut Command) -> Result<Self, Failure> {
        let child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let child = child.map_err(|error| format!("cannot start {name}: {error}"))?;
        let (sender, lines) = mpsc::channel();
        let mut process = Self { name: name.into(), child, lines };
        let output = BufReader::new(process.child.stdout.take().ok_or("no pipe was opened")?);
        thread::spawn(move || {
            output.lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        Ok(process)
    }

    /// The line that a broker prints once it listens.
    pub fn first_line(&self) -> Result<String, Failure> {
        self.line(START_TIMEOUT)?.ok_or_else(|| format!("{} did not start", self.name).into())
    }

    /// Its next line of output, if one comes in time.
    pub fn line(&self, timeout: Duration) -> Result<Option<String>, Failure> {
        match self.lines.recv_timeout(timeout) {
            Ok(line) => Ok(Some(line)),
            Err(RecvTimeoutError::Timeout) => Ok(None),
            Err(RecvTimeoutError::Disconnected) => Err(format!("{} ended early", self.name).into()),
        }
    }

    /// Fails if the process has.
    pub fn check(&mut self) -> Result<(), Failure> {
        match self.child.try_wait()? {
            Some(status) if !status.success() => {
                Err(format!("{} ended with {status}", self.name).into())
            }
            _ => Ok(()),
        }
    }

    /// Its resident memory, or `None` once it has ended.
    pub fn resident_megabytes(&self) -> Result<Option<f64>, Failure> {
        let id = self.child.id().to_string();
        let output = Command::new("ps").args(["-o", "rss=", "-p", &id]).output();
        let output = output.map_err(|error| format!("cannot run ps: {error}"))?;
        let kibibytes = String::from_utf8_lossy(&output.stdout).trim().parse().unwrap_or(0.0);
        Ok((kibibytes > 0.0).then_some(kibibytes * 1024.0 / 1e6))
    }

    /// Does not wait, so that several can be ended before any of them misses the others.
    pub fn kill(&mut self) {
        // It may well have ended by itself.
        let _ = self.child.kill();
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
        let _ = self.child.wait();
    }
}
