//! A handmade federation, in which the test takes every turn and a federate is as slow as it likes.

use std::collections::BTreeMap;

use sandtable_broker::{Core, FederateId, Output, explain};
use sandtable_proto::rti::up::Request;
use sandtable_proto::rti::{Batch, Down, Empty, Join, Timing, Up};

use crate::model::{self, CLASSES};

pub const RECEIVE: Request = Request::Receive(Empty {});
pub const RESIGN: Request = Request::Resign(Empty {});

pub struct Table {
    pub core: Core,
    streams: BTreeMap<&'static str, Stream>,
}

struct Stream {
    id: FederateId,
    frames_sent: u64,
    first_object: u64,
    /// The turn that it has yet to answer.
    turn: Option<Down>,
}

pub fn advance_to(time_us: i64) -> Request {
    model::advance(time_us, false, false)
}

impl Table {
    /// Each federate has entered, and has its first turn.
    pub fn new(queue_bytes: u64, roster: &[(&'static str, Timing)]) -> Self {
        let federation = model::federation().queue_bytes(queue_bytes);
        let federation = roster.iter().fold(federation, |all, (name, _)| all.federate(*name));
        let mut table = Self { core: Core::new(federation).unwrap(), streams: BTreeMap::new() };
        roster.iter().for_each(|&(name, timing)| table.join(name, timing));
        table
    }

    pub fn join(&mut self, name: &'static str, timing: Timing) {
        let join = Some(Join { federate: name.into(), ..Join::default() });
        let id = self.core.handle_join(&Up { number: 1, join, ..Up::default() }).unwrap();
        self.streams.insert(name, Stream { id, frames_sent: 1, first_object: 0, turn: None });
        self.send(name, Up { request: Some(Request::Enter(timing)), ..Up::default() });
    }

    pub fn send(&mut self, name: &str, frame: Up) {
        self.drain();
        let stream = self.streams.get_mut(name).unwrap();
        (stream.frames_sent, stream.turn) = (stream.frames_sent + 1, None);
        self.core.handle_frame(stream.id, Up { number: stream.frames_sent, ..frame });
    }

    pub fn answer(&mut self, name: &str, batches: Vec<Batch>, request: Request) {
        self.subscribe(name, &[], batches, request);
    }

    /// Answers a turn, and publishes every class.
    pub fn subscribe(
        &mut self,
        name: &str,
        classes: &[u32],
        batches: Vec<Batch>,
        request: Request,
    ) {
        assert!(self.turn(name).is_some(), "{name} has no turn: {:?}", self.waits());
        let subscribe = classes.iter().copied().map(model::subscription).collect();
        let (publish, request) = (CLASSES.into(), Some(request));
        self.send(name, Up { publish, subscribe, batches, request, ..Up::default() });
    }

    pub fn disconnect(&mut self, name: &str) {
        self.core.handle_disconnect(self.streams[name].id, "it was cut off".into());
    }

    pub fn turn(&mut self, name: &str) -> Option<Down> {
        self.drain();
        self.streams[name].turn.clone()
    }

    pub fn granted(&mut self, name: &str) -> Option<i64> {
        self.turn(name)?.turn.filter(|turn| !turn.interim).map(|turn| turn.time_us)
    }

    pub fn is_stopped(&mut self, name: &str) -> bool {
        self.turn(name).and_then(|frame| frame.turn?.stop).is_some()
    }

    /// The first value of each batch in its turn.
    pub fn texts(&mut self, name: &str) -> Vec<u64> {
        let batches = self.turn(name).unwrap().batches;
        batches.iter().filter(|batch| !batch.values.is_empty()).map(model::text).collect()
    }

    pub fn first_object(&mut self, name: &str) -> u64 {
        self.drain();
        self.streams[name].first_object
    }

    pub fn queued_bytes(&self, name: &str) -> u64 {
        let mut federates = self.core.status().federates.into_iter();
        federates.find(|federate| federate.name == name).unwrap().queued_bytes
    }

    pub fn waits(&self) -> Vec<String> {
        explain(&self.core.status())
    }

    fn drain(&mut self) {
        while let Some((id, output)) = self.core.poll_output() {
            let stream = self.streams.values_mut().find(|stream| stream.id == id);
            match (stream, output) {
                (Some(stream), Output::Frame(Down { welcome: Some(welcome), .. })) => {
                    stream.first_object = welcome.first_object;
                }
                (Some(stream), Output::Frame(frame)) => stream.turn = Some(frame),
                _ => {}
            }
        }
    }
}
