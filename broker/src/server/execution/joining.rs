//! How sessions begin and end.

use std::sync::Arc;

use sandtable_proto::rti::{Join, Up};
use tonic::Status;

use super::{Execution, State};
use crate::marks::{differences, marks_of};
use crate::server::downstream::Downstream;
use crate::server::line::Line;
use crate::{FederateId, Marks, Notice, Output};

/// Why a stream has no more frames.
pub(in crate::server) enum Parting {
    /// The federate may well come back.
    Loss(&'static str),
    /// It has broken a rule.
    Fault(String),
}

impl Parting {
    pub const LOST: Self = Self::Loss("its connection was lost");

    pub fn cause(&self) -> &str {
        match self {
            Self::Loss(cause) => cause,
            Self::Fault(cause) => cause,
        }
    }
}

impl Execution {
    /// Takes the first frame of a stream.
    pub fn join(&self, first: &Up, stream: Arc<Downstream>) -> Result<FederateId, Status> {
        let joined = self.change(|state| {
            let join = first.join.clone().unwrap_or_default();
            state.check_marks(&join)?;
            match state.recovery {
                Some(_) => state.rejoin(first, &join, stream),
                None => state.seat(first, stream, 0),
            }
        });
        self.changed.notify_one();
        joined
    }

    pub fn handle_parting(&self, id: FederateId, stream: &Arc<Downstream>, parting: Parting) {
        self.change(|state| match parting {
            _ if !state.lines.get(&id).is_some_and(|line| line.is_on(stream)) => {}
            Parting::Loss(_) if state.recovery.is_some() => state.lose(id),
            parting => state.core.handle_disconnect(id, parting.cause().into()),
        });
    }
}

impl State {
    pub(super) fn seat(
        &mut self,
        first: &Up,
        stream: Arc<Downstream>,
        ticket: u64,
    ) -> Result<FederateId, Status> {
        let id = self.core.handle_join(first).map_err(Status::failed_precondition)?;
        self.lines.insert(id, Line::new(stream, ticket));
        Notice::Joined { federation: self.federation(), federate: self.name_of(id) }.publish();
        Ok(id)
    }

    /// Sends the greeting that the core has made for a federate, with what it needs in order to come back.
    pub(super) fn greet_for_recovery(&mut self, id: FederateId) {
        let entry = &self.core.federation().roster[id.index()];
        let own = marks_of(0, entry.files.iter().map(|name| (name.as_str(), &[][..])));
        let mut marks = self.marks().clone();
        marks.retain(|name, _| own.contains_key(name));
        while let Some((to, mut output)) = self.core.poll_output() {
            if let Output::Frame(frame) = &mut output
                && let Some(welcome) = &mut frame.welcome
            {
                welcome.marks = std::mem::take(&mut marks);
                welcome.repeats_until_us = self.clock.awaiting().map(|time| time.as_micros());
            }
            self.forward(to, output);
        }
    }

    fn check_marks(&mut self, join: &Join) -> Result<(), Status> {
        match (!join.marks.is_empty()).then(|| differences(self.marks(), &join.marks)).flatten() {
            Some(words) => Err(Status::failed_precondition(format!(
                "{} comes with other inputs than the federation's: {words}",
                join.federate
            ))),
            None => Ok(()),
        }
    }

    fn marks(&mut self) -> &Marks {
        let Self { core, steward, marks, .. } = self;
        marks.get_or_insert_with(|| {
            let mut marks = marks_of(core.federation().seed, core.federation().inputs());
            marks.extend(steward.iter().flat_map(|steward| steward.marks()));
            marks
        })
    }
}
