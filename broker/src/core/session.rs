//! What a federate's frames mean.

use std::mem;

use prost::Message;
use sandtable_proto::LogicalTime;
use sandtable_proto::rti::batch::Kind;
use sandtable_proto::rti::up::Request;
use sandtable_proto::rti::{Batch, Subscription, Up};

use super::federate::State;
use super::flow::MAX_PENDING_BYTES;
use super::stamp::Stamp;
use super::{Core, FederateId, Operation, check};
use crate::wire;

impl Core {
    /// Takes any frame after the first. One that breaks the rules ends its sender's stay.
    pub fn handle_frame(&mut self, id: FederateId, frame: Up) {
        if self.is_staying(id) {
            if let Err(cause) = self.accept(id.handle, frame) {
                self.evict(id.handle, cause);
            }
            self.advance();
        }
    }

    fn accept(&mut self, handle: u32, frame: Up) -> Result<(), String> {
        if let Some(Request::Failure(cause)) = frame.request {
            return Err(cause);
        }
        let Some(turn) = self.assemble(handle, frame)? else { return Ok(()) };
        check::turn(&self.catalogue, &self.federates[handle as usize], &turn)?;
        self.check_points(handle, &turn)?;
        match turn.request {
            Some(Request::Enter(timing)) => self.enter(handle, timing),
            _ => self.take_turn(handle, turn),
        }
        Ok(())
    }

    /// Joins the frames of a turn, and returns it once it is whole.
    fn assemble(&mut self, handle: u32, frame: Up) -> Result<Option<Up>, String> {
        let federate = &mut self.federates[handle as usize];
        let stay = &mut federate.stay;
        stay.frames_received += 1;
        if frame.number != stay.frames_received {
            let due = stay.frames_received;
            return Err(format!("it sent frame {} where frame {due} was due", frame.number));
        }
        if matches!(stay.state, State::Waiting(_) | State::Entering) {
            return Err("it sent a frame while it did not have the turn".into());
        }
        let (frames, bytes) = &mut stay.unfinished;
        if federate.pending_bytes + *bytes > MAX_PENDING_BYTES {
            let mebibytes = MAX_PENDING_BYTES >> 20;
            return Err(format!("it sent over {mebibytes} MiB that cannot be delivered yet"));
        }
        if frame.request.is_none() {
            *bytes += size_of::<Up>() + frame.encoded_len();
            frames.push(frame);
            return Ok(None);
        }
        if frames.is_empty() {
            return Ok(Some(frame));
        }
        Ok(mem::take(&mut stay.unfinished).0.into_iter().chain([frame]).reduce(append))
    }

    /// Carries out a turn that has been checked.
    fn take_turn(&mut self, handle: u32, turn: Up) {
        let id = self.id(handle);
        self.federates[id.index()].stay.published.extend(turn.publish);
        if !turn.subscribe.is_empty() {
            self.submit_subscriptions(handle, turn.subscribe);
        }
        for batch in turn.batches {
            self.submit_batch(handle, batch);
            // One in receive order is committed at once, and may have shown its sender at fault.
            if !self.is_staying(id) {
                return;
            }
        }
        turn.register_points.into_iter().for_each(|point| self.register_point(point));
        turn.achieve_points.into_iter().for_each(|point| self.achieve_point(handle, point));
        let federate = &mut self.federates[id.index()];
        // One that resigns has been told when its objects go, and a new timing must not move that.
        if let Some(timing) = turn.timing
            && !matches!(turn.request, Some(Request::Resign(_)))
        {
            federate.set_timing(timing, self.frontier);
        }
        let standing = federate.request();
        federate.steps += u64::from(standing.is_none());
        federate.has_taken_part |= !federate.stay.watcher;
        federate.stay.state = State::Waiting(match (turn.request, standing) {
            (Some(Request::Resign(_)), _) => return self.resign(handle),
            (_, Some(standing)) => standing,
            (Some(Request::Advance(advance)), None) => federate.advance_request(advance),
            (_, None) => federate.receive_request(),
        });
        self.evict_if_replayed(handle);
    }

    fn submit_subscriptions(&mut self, handle: u32, subscriptions: Vec<Subscription>) {
        let federate = &mut self.federates[handle as usize];
        if federate.stay.state == State::Stepping
            && let Some(earliest) = federate.earliest_in_turn()
        {
            federate.subscribes_until = federate.subscribes_until.max(earliest);
        }
        match federate.subscribes_until {
            stamp if stamp > self.frontier => {
                self.postpone(stamp, handle, Operation::Subscribe(subscriptions));
            }
            _ => self.change_subscriptions(handle, self.frontier.next(), &subscriptions),
        }
    }

    fn submit_batch(&mut self, handle: u32, mut batch: Batch) {
        let federate = &mut self.federates[handle as usize];
        let earliest = federate.earliest_in_turn().filter(|_| !batch.receive_order);
        (batch.sender, batch.receive_order) = (handle, earliest.is_none());
        federate.messages_sent += u64::from(batch.rows);
        let stamp = match earliest {
            Some(earliest) => earliest.max(Stamp::first(LogicalTime::from_micros(batch.time_us))),
            None if wire::changes_objects(&batch) => federate.registers_until,
            None => Stamp::START,
        };
        if batch.kind() == Kind::Register {
            federate.registers_until = federate.registers_until.max(stamp);
            let last = batch.objects.last().copied().unwrap_or_default();
            federate.objects_made = last as u32;
        }
        self.submit(stamp, handle, Operation::Send(batch));
    }
}

fn append(mut turn: Up, frame: Up) -> Up {
    turn.publish.extend(frame.publish);
    turn.subscribe.extend(frame.subscribe);
    turn.batches.extend(frame.batches);
    turn.register_points.extend(frame.register_points);
    turn.achieve_points.extend(frame.achieve_points);
    let (join, timing) = (frame.join.or(turn.join), frame.timing.or(turn.timing));
    Up { join, timing, request: frame.request, ..turn }
}
