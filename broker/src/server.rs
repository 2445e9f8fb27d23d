//! The gRPC service around the core.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use sandtable_proto::rti::rti_server::{Rti, RtiServer};
use sandtable_proto::rti::{Down, InjectReply, Injection, Up};
use tokio::sync::{mpsc, watch};
use tokio_stream::wrappers::UnboundedReceiverStream;
use tonic::{Request, Response, Status, Streaming};

use crate::program::Notice;
use crate::wire::MAX_FRAME_BYTES;
use crate::{Archive, Core, Ending, FederateId};

type Downstream = mpsc::UnboundedSender<Result<Down, Status>>;

/// The core with its files and streams. Clones share them.
#[derive(Clone)]
pub(crate) struct Hub {
    state: Arc<Mutex<State>>,
    /// Set once the federation has ended and its files are closed.
    ending: watch::Sender<Option<Ending>>,
}

struct State {
    core: Core,
    archive: Option<Archive>,
    streams: BTreeMap<FederateId, Downstream>,
}

impl Hub {
    pub fn new(core: Core, archive: Option<Archive>) -> Self {
        let state = Arc::new(Mutex::new(State { core, archive, streams: BTreeMap::new() }));
        Self { state, ending: watch::Sender::new(None) }
    }

    pub fn service(&self) -> RtiServer<Self> {
        RtiServer::new(self.clone()).max_decoding_message_size(MAX_FRAME_BYTES)
    }

    /// Calls the core, and then carries out all that it asks for.
    pub fn with_core<T>(&self, call: impl FnOnce(&mut Core) -> T) -> T {
        self.with_state(|state| call(&mut state.core))
    }

    pub async fn ended(&self) -> Ending {
        let mut receiver = self.ending.subscribe();
        loop {
            if let Some(ending) = receiver.borrow_and_update().clone() {
                return ending;
            }
            // This holds a sender, so the channel cannot close.
            let _ = receiver.changed().await;
        }
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn with_state<T>(&self, call: impl FnOnce(&mut State) -> T) -> T {
        let mut state = self.lock();
        let result = call(&mut state);
        state.drain();
        if let Some(ending) =
            state.core.ending().filter(|_| self.ending.borrow().is_none()).cloned()
        {
            self.ending.send_replace(Some(state.close(ending)));
        }
        result
    }

    async fn serve(self, mut frames: Streaming<Up>, downstream: Downstream) {
        let Ok(Some(first)) = frames.message().await else { return };
        let joined = self.with_state(|state| {
            let id = state.core.handle_join(&first)?;
            state.streams.insert(id, downstream.clone());
            Notice::Joined { federate: state.core.catalogue().federates[id.index()].clone() }
                .print();
            Ok::<_, String>(id)
        });
        let id = match joined {
            Ok(id) => id,
            Err(refusal) => {
                return drop(downstream.send(Err(Status::failed_precondition(refusal))));
            }
        };
        while let Ok(Some(frame)) = frames.message().await {
            let resigned = self.with_core(|core| {
                core.handle_frame(id, frame);
                core.has_resigned(id)
            });
            if resigned {
                break;
            }
        }
        self.with_core(|core| core.handle_disconnect(id));
        self.lock().streams.remove(&id);
    }
}

impl State {
    fn drain(&mut self) {
        match &mut self.archive {
            Some(archive) => archive.drain(&mut self.core),
            None => while self.core.poll_record().is_some() {},
        }
        while let Some((id, frame)) = self.core.poll_frame() {
            if let Some(stream) = self.streams.get(&id) {
                // A closed stream is noticed by the task that reads it.
                let _ = stream.send(Ok(frame));
            }
        }
    }

    fn close(&mut self, mut ending: Ending) -> Ending {
        if let Some(Err(error)) = self.archive.take().map(|archive| archive.finish(&ending))
            && !ending.failed
        {
            ending = Ending { reason: error.message, failed: true, ..ending };
        }
        for stream in std::mem::take(&mut self.streams).into_values().filter(|_| ending.failed) {
            let _ = stream.send(Err(Status::aborted(&ending.reason)));
        }
        ending
    }
}

#[tonic::async_trait]
impl Rti for Hub {
    type SessionStream = UnboundedReceiverStream<Result<Down, Status>>;

    async fn session(
        &self,
        request: Request<Streaming<Up>>,
    ) -> Result<Response<Self::SessionStream>, Status> {
        let (downstream, frames) = mpsc::unbounded_channel();
        tokio::spawn(self.clone().serve(request.into_inner(), downstream));
        Ok(Response::new(frames.into()))
    }

    async fn inject(&self, request: Request<Injection>) -> Result<Response<InjectReply>, Status> {
        let time = self.with_core(|core| core.handle_injection(request.into_inner()));
        let time_us = time.map_err(Status::failed_precondition)?.as_micros();
        match self.ending.borrow().as_ref().filter(|ending| ending.failed) {
            Some(ending) => Err(Status::aborted(&ending.reason)),
            None => Ok(Response::new(InjectReply { time_us })),
        }
    }
}
