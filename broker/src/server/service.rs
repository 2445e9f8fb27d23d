//! The calls of the `Rti` service.

use sandtable_proto::rti::rti_server::Rti;
use sandtable_proto::rti::{
    self, Clock, ClockRequest, CreateReply, Down, EndReply, EndRequest, InjectReply, Injection,
    StatusReply, StatusRequest, Up,
};
use tonic::{Request, Response, Status, Streaming};

use super::{Broker, Refusal};
use crate::Core;

type Reply<T> = Result<Response<T>, Status>;

#[tonic::async_trait]
impl Rti for Broker {
    type SessionStream = Streaming<Down>;

    /// Over HTTP/2 the connection serves a session itself, and this is not reached.
    async fn session(&self, _: Request<Streaming<Up>>) -> Reply<Self::SessionStream> {
        Err(Status::unimplemented("a session needs HTTP/2"))
    }

    async fn inject(&self, request: Request<Injection>) -> Reply<InjectReply> {
        let injection = request.into_inner();
        let execution = self.find(&injection.federation).map_err(Status::not_found)?;
        let time = execution.with_core(|core| core.handle_injection(injection));
        let time_us = time.map_err(Status::failed_precondition)?.as_micros();
        match execution.ending().filter(|ending| ending.failed) {
            Some(ending) => Err(Status::aborted(ending.reason)),
            None => Ok(Response::new(InjectReply { time_us })),
        }
    }

    async fn create(&self, request: Request<rti::Federation>) -> Reply<CreateReply> {
        let broker = self.clone();
        // Reading a large FOM must not hold up the federations that are running.
        let created = tokio::task::spawn_blocking(move || {
            let core = Core::new(request.into_inner().into());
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
        let EndRequest { federation, reason, abort } = request.into_inner();
        let reason = if reason.is_empty() { "it was ended from outside".into() } else { reason };
        let end = if abort { Core::handle_failure } else { Core::handle_stop };
        self.find(&federation).map_err(Status::not_found)?.with_core(|core| end(core, reason));
        Ok(Response::new(EndReply {}))
    }

    async fn set_clock(&self, request: Request<ClockRequest>) -> Reply<Clock> {
        let ClockRequest { federation, command } = request.into_inner();
        let execution = self.find(&federation).map_err(Status::not_found)?;
        let command =
            command.ok_or_else(|| Status::invalid_argument("the request has no command"))?;
        let clock = execution.set_clock(command).map_err(Status::invalid_argument)?;
        tracing::info!(federation = execution.name, clock.paused, clock.speed, "the clock was set");
        Ok(Response::new(clock))
    }

    async fn get_status(&self, request: Request<StatusRequest>) -> Reply<StatusReply> {
        let federations = match request.into_inner().federation.as_str() {
            "" => self.statuses(),
            name => vec![self.find(name).map_err(Status::not_found)?.status()],
        };
        Ok(Response::new(StatusReply { federations }))
    }
}
