//! The broker's end of a federate's session. In a federation that recovers, that outlasts a connection.

use std::sync::Arc;
use std::time::Instant;

use sandtable_proto::rti::Down;
use tonic::Status;

use super::downstream::Downstream;
use crate::wire::{Unconfirmed, grpc};

pub(super) struct Line {
    stream: Result<Arc<Downstream>, Instant>,
    /// Zero unless it can be resumed.
    pub ticket: u64,
    unconfirmed: Unconfirmed,
    /// The number of the last frame up.
    received: u64,
    /// It is then kept only in case the federation has to be played again.
    pub has_resigned: bool,
}

impl Line {
    /// For a stream whose first frame has come.
    pub fn new(stream: Arc<Downstream>, ticket: u64) -> Self {
        let unconfirmed = Unconfirmed::default();
        Self { stream: Ok(stream), ticket, unconfirmed, received: 1, has_resigned: false }
    }

    /// A session that has been replaced may still have frames, or its end, to tell of.
    pub fn is_on(&self, stream: &Arc<Downstream>) -> bool {
        self.stream.as_ref().is_ok_and(|own| Arc::ptr_eq(own, stream))
    }

    /// Since when it has had no connection, if it has none.
    pub fn lost_since(&self) -> Option<Instant> {
        self.stream.as_ref().err().copied()
    }

    pub fn send(&mut self, mut frame: Down) {
        if frame.number == 1 {
            frame.ticket = self.ticket;
        }
        let bytes = grpc::encode(&frame);
        if self.ticket != 0 {
            self.unconfirmed.push(frame.number, bytes.clone());
        }
        if let Ok(stream) = &self.stream {
            stream.send(bytes);
        }
    }

    pub fn handle_frame(&mut self, number: u64) {
        self.received = number;
        self.unconfirmed.confirm();
    }

    pub fn handle_loss(&mut self) {
        self.stream = Err(Instant::now());
    }

    /// Goes on over a new stream, whose federate has got the frames up to a number.
    pub fn resume(&mut self, stream: Arc<Downstream>, received: u64) {
        self.end(&Status::failed_precondition(
            "the session has been resumed on another connection",
        ));
        stream.send(grpc::encode(&Down { resumed: Some(self.received), ..Down::default() }));
        self.unconfirmed.after(received).for_each(|frame| stream.send(frame));
        self.stream = Ok(stream);
    }

    pub fn end(&self, status: &Status) {
        self.stream.iter().for_each(|stream| stream.end(status));
    }
}
