//! A part of a run, as a process.

use std::io::{self, Read};
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, ExitStatus, Stdio};
use std::thread::{self, JoinHandle};

use serde::de::DeserializeOwned;

use super::Process;

pub(super) struct Child {
    pub name: String,
    pub process: Process,
    /// What it wrote to standard error, once it has exited.
    last_words: String,
    status: Option<ExitStatus>,
}

impl Child {
    pub fn spawn(name: &str, command: &mut Command) -> Result<Self, String> {
        let process = Process::spawn(command.stdout(Stdio::piped()))
            .map_err(|error| format!("{name}: {error}"))?;
        Ok(Self { name: name.into(), process, last_words: String::new(), status: None })
    }

    /// Looks whether it has exited.
    pub fn poll(&mut self) -> Option<ExitStatus> {
        if self.status.is_none()
            && let Some(status) = self.process.status()
        {
            (self.status, self.last_words) = (Some(status), self.process.last_words());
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
            _ if words.is_empty() => format!("{who} ended with {status}"),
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

/// Reads a pipe to its end on a thread of its own, so that the writer never blocks.
pub(super) fn read_json<T: DeserializeOwned + Send + 'static>(
    mut pipe: impl Read + Send + 'static,
) -> JoinHandle<Result<T, String>> {
    thread::spawn(move || {
        let mut bytes = Vec::new();
        let _ = io::copy(&mut pipe, &mut bytes);
        serde_json::from_slice(&bytes).map_err(|error| error.to_string())
    })
}

/// The same for any number of values.
pub(super) fn read_json_lines<T: DeserializeOwned + Send + 'static>(
    pipe: impl Read + Send + 'static,
) -> JoinHandle<Result<Vec<T>, String>> {
    let values = serde_json::Deserializer::from_reader(io::BufReader::new(pipe)).into_iter();
    thread::spawn(move || values.collect::<Result<_, _>>().map_err(|error| error.to_string()))
}

/// Like [`read_json`], and keeps nothing.
pub(super) fn discard(mut pipe: impl Read + Send + 'static) {
    thread::spawn(move || io::copy(&mut pipe, &mut io::sink()));
}
