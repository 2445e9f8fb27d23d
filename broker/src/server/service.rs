//! The calls of the `Rti` service.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use sandtable_access::Right;
use sandtable_proto::rti::rti_server::Rti;
use sandtable_proto::rti::{
    self, Clock, ClockRequest, CreateReply, Down, EndReply, EndRequest, InjectReply, Injection,
    Petition, PetitionReply, RecordingPiece, RecordingRequest, StatusReply, StatusRequest, Up,
};
use sandtable_recording::RECORDING_FILE;
use tonic::{Request, Response, Status, Streaming};

use super::caller::Caller;
use super::{Broker, Refusal};
use crate::Core;
use crate::wire::FRAME_BYTES;

type Reply<T> = Result<Response<T>, Status>;

#[tonic::async_trait]
impl Rti for Broker {
    type SessionStream = Streaming<Down>;

    /// Over HTTP/2 the connection serves a session itself, and this is not reached.
    async fn session(&self, _: Request<Streaming<Up>>) -> Reply<Self::SessionStream> {
        Err(Status::unimplemented("a session needs HTTP/2"))
    }

    async fn inject(&self, request: Request<Injection>) -> Reply<InjectReply> {
        let injection = by_right(request, Right::Inject)?;
        let execution = self.find(&injection.federation).map_err(Status::not_found)?;
        Ok(Response::new(InjectReply { time_us: execution.inject(injection)?.as_micros() }))
    }

    async fn create(&self, request: Request<rti::Federation>) -> Reply<CreateReply> {
        let (broker, federation) = (self.clone(), by_right(request, Right::Create)?);
        // Reading a large FOM must not hold up the federations that are running.
        let created = tokio::task::spawn_blocking(move || {
            let core = Core::new(federation.into());
            match broker.add(core.map_err(|error| Status::invalid_argument(error.brief()))?, false)
            {
                Ok(notice) => notice.publish(),
                Err(Refusal::Exists(error)) => return Err(Status::already_exists(error.message)),
                Err(Refusal::Unable(error)) => {
                    return Err(Status::failed_precondition(error.brief()));
                }
            }
            Ok(Response::new(CreateReply {}))
        });
        created.await.map_err(|error| Status::internal(error.to_string()))?
    }

    async fn end(&self, request: Request<EndRequest>) -> Reply<EndReply> {
        let EndRequest { federation, reason, abort } = by_right(request, Right::Clock)?;
        let reason = if reason.is_empty() { "it was ended from outside".into() } else { reason };
        let execution = self.find(&federation).map_err(Status::not_found)?;
        match abort {
            true => execution.abort(reason),
            false => execution.stop(reason)?,
        }
        Ok(Response::new(EndReply {}))
    }

    async fn set_clock(&self, request: Request<ClockRequest>) -> Reply<Clock> {
        let ClockRequest { federation, command } = by_right(request, Right::Clock)?;
        let execution = self.find(&federation).map_err(Status::not_found)?;
        let command =
            command.ok_or_else(|| Status::invalid_argument("the request has no command"))?;
        let clock = execution.set_clock(command)?;
        tracing::info!(federation = execution.name, clock.paused, clock.speed, "the clock was set");
        Ok(Response::new(clock))
    }

    async fn get_status(&self, request: Request<StatusRequest>) -> Reply<StatusReply> {
        let caller = self.name_for(caller_of(&request)?, "").unwrap_or_default();
        let federations = match request.into_inner().federation.as_str() {
            "" => self.statuses(),
            name => vec![self.find(name).map_err(Status::not_found)?.status()],
        };
        Ok(Response::new(StatusReply { federations, caller }))
    }

    async fn read_recording(&self, request: Request<RecordingRequest>) -> Reply<RecordingPiece> {
        let RecordingRequest { federation, offset } = by_right(request, Right::Read)?;
        let folder = self.find(&federation).map_err(Status::not_found)?.folder.clone();
        let folder = folder.ok_or_else(|| Status::failed_precondition("it writes no recording"))?;
        let read =
            tokio::task::spawn_blocking(move || piece_of(&folder.join(RECORDING_FILE), offset));
        let data = read.await.map_err(io::Error::other).flatten().map_err(|error| {
            Status::failed_precondition(format!("it cannot read its recording: {error}"))
        })?;
        Ok(Response::new(RecordingPiece { data: data.into(), edition: self.options().edition }))
    }

    async fn submit(&self, request: Request<Petition>) -> Reply<PetitionReply> {
        let petition = by_right(request, Right::Petition)?;
        let steward = self.options().steward.clone();
        let steward = steward.ok_or_else(|| Status::unimplemented("it holds no exercise"))?;
        let answer = tokio::task::spawn_blocking(move || steward.answer(petition)).await;
        let body = answer.map_err(|error| Status::internal(error.to_string()))?;
        Ok(Response::new(PetitionReply { body: body.map_err(Status::failed_precondition)? }))
    }
}

/// The connection has put it there.
fn caller_of<T>(request: &Request<T>) -> Result<&Caller, Status> {
    request.extensions().get().ok_or_else(|| Status::unauthenticated("the caller is not known"))
}

/// The message of a request whose caller has a right.
fn by_right<T>(request: Request<T>, right: Right) -> Result<T, Status> {
    caller_of(&request)?.needs(right).map(|()| request.into_inner())
}

fn piece_of(path: &Path, offset: u64) -> io::Result<Vec<u8>> {
    let (mut file, mut data) = (File::open(path)?, Vec::new());
    file.seek(SeekFrom::Start(offset))?;
    file.take(FRAME_BYTES as u64).read_to_end(&mut data).map(|_| data)
}
