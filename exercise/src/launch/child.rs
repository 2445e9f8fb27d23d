//! A process that a run has started.

use std::io::{self, Read};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{self, ChildStdin, ChildStdout, Command, ExitStatus, Stdio};
use std::thread::{self, JoinHandle};

/// Is killed when dropped, if it still runs.
pub(super) struct Child {
    pub name: String,
    process: process::Child,
    stderr: Option<JoinHandle<String>>,
    /// What it wrote to standard error, once it has exited.
    last_words: String,
    status: Option<ExitStatus>,
}

impl Child {
    pub fn spawn(name: &str, command: &mut Command) -> Result<Self, String> {
        // In a process group of its own, it does not get the terminal's Ctrl-C. The launcher does,
        // and ends the run in good order.
        let command = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .process_group(0);
        let program = command.get_program().to_string_lossy().into_owned();
        let mut process =
            command.spawn().map_err(|error| format!("cannot start {name} ({program}): {error}"))?;
        let stderr = process.stderr.take().map(collect);
        Ok(Self { name: name.into(), process, stderr, last_words: String::new(), status: None })
    }

    pub fn stdin(&mut self) -> Option<&mut ChildStdin> {
        self.process.stdin.as_mut()
    }

    pub fn take_stdout(&mut self) -> Option<ChildStdout> {
        self.process.stdout.take()
    }

    /// Looks whether it has exited.
    pub fn poll(&mut self) -> Option<ExitStatus> {
        if self.status.is_none() {
            self.status = self.process.try_wait().ok().flatten();
            if let Some(stderr) = self.stderr.take_if(|_| self.status.is_some()) {
                self.last_words = stderr.join().unwrap_or_default();
            }
        }
        self.status
    }

    /// How it failed, if it was seen to exit with anything but success.
    pub fn failure(&self) -> Option<String> {
        let status = self.status.filter(|status| !status.success())?;
        let who = format!("{} (process {})", self.name, self.process.id());
        let words = self.last_words.trim().trim_start_matches("error: ");
        Some(match status.signal() {
            Some(signal) if words.is_empty() => format!("{who} was killed by signal {signal}"),
            _ => format!("{who} ended with {status}: {words}"),
        })
    }

    pub fn has_succeeded(&self) -> bool {
        self.status.is_some_and(|status| status.success())
    }

    /// Whether it ended in a way that it did not choose. Status 1 is how each part gives up.
    pub fn has_crashed(&self) -> bool {
        self.status.is_some_and(|status| !matches!(status.code(), Some(0 | 1)))
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        if self.status.is_none() {
            let _ = self.process.kill();
            let _ = self.process.wait();
        }
    }
}

/// Reads a pipe to its end on a thread of its own, so that the writer never blocks.
pub(super) fn collect(mut pipe: impl Read + Send + 'static) -> JoinHandle<String> {
    thread::spawn(move || {
        let mut bytes = Vec::new();
        let _ = io::copy(&mut pipe, &mut bytes);
        String::from_utf8_lossy(&bytes).into()
    })
}

/// Like [`collect`], and keeps nothing.
pub(super) fn discard(mut pipe: impl Read + Send + 'static) {
    thread::spawn(move || io::copy(&mut pipe, &mut io::sink()));
}
