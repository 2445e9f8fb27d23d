//! Fetches the recording from a broker, for a viewer that has no folder in common with it.

use std::collections::VecDeque;
use std::io::{self, Read};
use std::sync::{Arc, Mutex};
use std::thread;

use sandtable_broker::absence;
use sandtable_recording::Tail;
use sandtable_sdk::{Clock, Connection, Error};

use super::{Failure, Follower, PERIOD, Phase, show_clock};
use crate::{Shared, lock};

/// How far one edition of the recording has been fetched.
#[derive(Default)]
struct Download {
    edition: Option<u64>,
    offset: u64,
    unread: Unread,
    last: Option<Clock>,
}

#[derive(Clone, Default)]
struct Unread(Arc<Mutex<VecDeque<u8>>>);

impl Read for Unread {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        lock(&self.0).read(buffer)
    }
}

impl Follower {
    /// Goes on for as long as the viewer does, since a run that has failed may be taken up again.
    pub fn spawn_remote(mut self) {
        self.shared.upgrade().inspect(|shared| lock(&shared.progress).phase = Phase::Paused);
        thread::spawn(move || {
            let mut download = Download::default();
            while let Some(shared) = self.shared.upgrade() {
                let hindrance = self.look(&shared, &mut download).unwrap_or_else(|error| {
                    Some(match error.downcast_ref() {
                        Some(Error::Connection(_)) => "waiting for the broker to come back".into(),
                        _ => error.to_string(),
                    })
                });
                *lock(&shared.hindrance) = hindrance;
                drop(shared);
                thread::sleep(PERIOD);
            }
        });
    }

    /// Returns what keeps the exercise from going on.
    fn look(
        &mut self,
        shared: &Shared,
        download: &mut Download,
    ) -> Result<Option<String>, Failure> {
        let status = ask(shared, Connection::status)?.pop().ok_or("the broker has no exercise")?;
        while self.fetch(shared, download)? {}
        if let Some(result) = status.result {
            self.show_the_end(shared, !result.failed);
            return Ok(result.failed.then(|| format!("the run has failed: {}", result.reason)));
        }
        let clock = status.clock.unwrap_or_default();
        show_clock(shared, clock, download.last.replace(clock).or(Some(clock)));
        Ok(absence(&status))
    }

    /// Says whether there may be more.
    fn fetch(&mut self, shared: &Shared, download: &mut Download) -> Result<bool, Failure> {
        let piece = ask(shared, |broker| broker.read_recording(download.offset))?;
        if download.edition != Some(piece.edition) {
            *download = Download { edition: Some(piece.edition), ..Download::default() };
            *self = Self::new(&self.folder, self.shared.clone());
            self.tail = Some(Tail::of(download.unread.clone()));
            return Ok(true);
        }
        download.offset += piece.data.len() as u64;
        if !self.has_ended && self.tail.is_some() {
            lock(&download.unread.0).extend(&piece.data[..]);
            self.read(shared).inspect_err(|_| self.tail = None)?;
        }
        match self.tail {
            Some(_) => Ok(!piece.data.is_empty()),
            None => Err("the recording cannot be read any further".into()),
        }
    }
}

fn ask<T>(
    shared: &Shared,
    call: impl FnOnce(&mut Connection) -> Result<T, Error>,
) -> Result<T, Failure> {
    Ok(call(lock(&shared.broker).as_mut().ok_or("there is no broker")?)?)
}
