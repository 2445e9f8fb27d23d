//! Hands a federate its queue and the turn.

use std::mem;

use sandtable_proto::rti::{Down, Turn};

use super::Core;
use super::federate::{Request, State};
use super::stamp::Stamp;
use crate::wire;

impl Core {
    pub(super) fn grant(
        &mut self,
        handle: u32,
        stamp: Stamp,
        horizon: Stamp,
        stop: Option<String>,
    ) {
        let stay = &mut self.federates[handle as usize].stay;
        (stay.state, stay.granted) = (State::Stepping, stamp);
        // Discoveries are stamped just after the frontier, and would be lost to a stop right there.
        let until = if stop.is_some() { Stamp::NEVER } else { stamp };
        self.hand_over(handle, Some(until), horizon, Turn { stop, ..Turn::default() });
    }

    /// Gives a turn with no grant. Timestamped messages come along only to relieve a full queue.
    pub(super) fn interrupt(&mut self, handle: u32, request: Request, horizon: Stamp) {
        let until = self.is_full(&self.federates[handle as usize]).then_some(request.wanted);
        self.federates[handle as usize].stay.state = State::Interim(request);
        self.hand_over(handle, until, horizon, Turn { interim: true, ..Turn::default() });
    }

    /// Gives a federate its first turn, which has no messages.
    pub(super) fn start(&mut self, handle: u32) {
        let stay = &mut self.federates[handle as usize].stay;
        (stay.state, stay.granted) = (State::Starting, self.frontier);
        let turn = Some(self.complete(handle, self.horizon(), Turn::default()));
        self.send(handle, Down { turn, ..Down::default() });
    }

    fn hand_over(&mut self, handle: u32, until: Option<Stamp>, horizon: Stamp, turn: Turn) {
        let mut turn = self.complete(handle, horizon, turn);
        let federate = &mut self.federates[handle as usize];
        let stay = &mut federate.stay;
        if stay.watcher {
            stay.queue.conflate();
        }
        let batches = stay.queue.take(until);
        federate.messages_delivered +=
            batches.iter().map(|batch| u64::from(batch.rows)).sum::<u64>();
        turn.lost = mem::take(&mut stay.queue.lost);
        let names = &self.catalogue.federates;
        let newcomers = names[mem::replace(&mut stay.names_told, names.len())..].to_vec();
        let points = mem::take(&mut stay.queue.points);
        let (earlier, batches) = wire::into_frames(batches);
        for batches in earlier {
            self.send(handle, Down { batches, ..Down::default() });
        }
        self.send(handle, Down { batches, points, newcomers, turn: Some(turn), ..Down::default() });
    }

    /// Fills in the times of a turn.
    fn complete(&self, handle: u32, horizon: Stamp, turn: Turn) -> Turn {
        let federate = &self.federates[handle as usize];
        Turn {
            time_us: federate.stay.granted.time.as_micros(),
            earliest_us: federate.earliest_in_turn().map(|stamp| stamp.time.as_micros()),
            available_us: self.available_time(handle, horizon).map(|time| time.as_micros()),
            ..turn
        }
    }
}
