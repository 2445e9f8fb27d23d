use std::time::Duration;

use bytes::Bytes;
use prost::Message;
use sandtable_proto::rti::clock_request::Command;
use sandtable_proto::rti::{
    self, ClockRequest, CreateReply, Down, Empty, EndReply, EndRequest, InjectReply, Petition,
    PetitionReply, RecordingPiece, RecordingRequest, StatusReply, StatusRequest,
};
use tonic::{Code, Status};

use crate::dial::Line;
use crate::grpc::PATIENCE;
use crate::link::{Link, Memory};
use crate::session::Session;
use crate::{
    Briefing, Clock, Dial, Error, Failure, Federate, Federation, FederationStatus, Injection,
    LogicalTime,
};

/// A large order takes a while to check.
const PETITION_PATIENCE: Duration = Duration::from_mins(10);

/// A gRPC connection to a broker. If it has been lost, the next call makes it anew.
///
/// Its calls block. From async code, use it on a thread of its own.
pub struct Connection {
    line: Line,
    federation: String,
}

impl Connection {
    /// Connects to the broker at `host:port`, as [`Dial::from_environment`] has it.
    pub fn open(address: &str) -> Result<Self, Error> {
        Dial::from_environment(address).open()
    }

    pub(crate) fn new(line: Line) -> Self {
        Self { line, federation: String::new() }
    }

    /// Names the federation that later calls are for. That is needed only if the broker has several.
    pub fn federation(self, name: impl Into<String>) -> Self {
        Self { federation: name.into(), ..self }
    }

    /// Adds a federation to the broker, and makes it the one that later calls are for. Returns false,
    /// and changes nothing in the broker, if one of that name is running; so each federate may try.
    pub fn create(&mut self, federation: Federation) -> Result<bool, Error> {
        let federation = rti::Federation::from(federation);
        let is_new = match self.call::<CreateReply>("Create", &federation, PATIENCE) {
            Ok(_) => true,
            Err(status) if status.code() == Code::AlreadyExists => false,
            Err(status) if status.code() == Code::InvalidArgument => {
                return Err(Error::Setup(status.message().into()));
            }
            Err(status) => return Err(from_status(status)),
        };
        self.federation = federation.name;
        Ok(is_new)
    }

    /// Joins under a name, builds the federate from its briefing, and runs it until it has resigned.
    /// Returns the federate as it then is. With credentials, the empty name stands for their own.
    ///
    /// If the federation is played again, this ends with [`Error::Restarted`]: see [`Connection::attend`].
    pub fn run<F: Federate>(
        &mut self,
        name: &str,
        build: impl FnOnce(&Briefing) -> Result<F, Failure>,
    ) -> Result<F, Error> {
        self.take_part(name, &mut Memory::default(), build)
    }

    /// Like [`Connection::run`], but builds the federate anew each time that the federation is played again.
    pub fn attend<F: Federate>(
        &mut self,
        name: &str,
        mut build: impl FnMut(&Briefing) -> Result<F, Failure>,
    ) -> Result<F, Error> {
        let mut memory = Memory::default();
        loop {
            match self.take_part(name, &mut memory, &mut build) {
                Err(restart @ Error::Restarted(_)) => self.line.tell(&restart.to_string()),
                result => return result,
            }
        }
    }

    /// Brings in an interaction from outside, and returns the time that it was stamped with. By then
    /// it is in the broker's journal.
    pub fn inject(&mut self, mut injection: Injection) -> Result<LogicalTime, Error> {
        if injection.federation.is_empty() {
            injection.federation.clone_from(&self.federation);
        }
        let reply: InjectReply = self.ask("Inject", &injection)?;
        Ok(LogicalTime::from_micros(reply.time_us))
    }

    /// Holds the clock where it is.
    pub fn pause(&mut self) -> Result<Clock, Error> {
        self.set_clock(Command::Pause(Empty {}))
    }

    /// Lets the clock go on, at the speed that was last set.
    pub fn resume(&mut self) -> Result<Clock, Error> {
        self.set_clock(Command::Resume(Empty {}))
    }

    /// Pauses after this much more time or, with `None`, at the next time for which anything waits.
    pub fn step(&mut self, by: Option<Duration>) -> Result<Clock, Error> {
        match by.map(|by| (LogicalTime::ZERO + by).as_micros()) {
            Some(0) => self.pause(),
            micros => self.set_clock(Command::StepUs(micros.unwrap_or(0))),
        }
    }

    /// Paces the clock at a multiple of real time or, with `None`, lets it run as fast as possible.
    pub fn set_speed(&mut self, speed: Option<f64>) -> Result<Clock, Error> {
        match speed {
            Some(0.0) => Err(Error::Refused("0 is no speed; pause the clock instead".into())),
            speed => self.set_clock(Command::Speed(speed.unwrap_or(0.0))),
        }
    }

    /// Stops the federation where it is. Each federate gets a last step.
    pub fn stop(&mut self, reason: &str) -> Result<(), Error> {
        self.end(reason, false)
    }

    /// Fails the federation at once, without waiting for any federate.
    pub fn abort(&mut self, reason: &str) -> Result<(), Error> {
        self.end(reason, true)
    }

    /// Where each federate is and who waits for whom: in the federation named, or else in all.
    pub fn status(&mut self) -> Result<Vec<FederationStatus>, Error> {
        self.status_reply().map(|reply| reply.federations)
    }

    #[doc(hidden)]
    pub fn status_reply(&mut self) -> Result<StatusReply, Error> {
        self.ask("GetStatus", &StatusRequest { federation: self.federation.clone() })
    }

    #[doc(hidden)]
    pub fn read_recording(&mut self, offset: u64) -> Result<RecordingPiece, Error> {
        self.ask("ReadRecording", &RecordingRequest { federation: self.federation.clone(), offset })
    }

    #[doc(hidden)]
    pub fn submit(&mut self, subject: &str, name: &str, body: Bytes) -> Result<Bytes, Error> {
        let petition = Petition { subject: subject.into(), name: name.into(), body };
        let reply = self.call::<PetitionReply>("Submit", &petition, PETITION_PATIENCE);
        reply.map(|reply| reply.body).map_err(from_status)
    }

    fn take_part<F: Federate>(
        &mut self,
        name: &str,
        memory: &mut Memory,
        build: impl FnOnce(&Briefing) -> Result<F, Failure>,
    ) -> Result<F, Error> {
        let (mut session, join) = Session::join(&self.federation, name);
        let mut link = Link::new(&mut self.line, memory, join);
        let mut federate = match build(&greeting(&mut session, &mut link)?) {
            Ok(federate) => federate,
            Err(failure) => {
                session.fail(&failure);
                let answer = exchange(&mut session, &mut link).err();
                return Err(answer.unwrap_or_else(|| Error::Evicted(failure.to_string())));
            }
        };
        session.enter(&federate);
        while let Some(frame) = exchange(&mut session, &mut link)? {
            session.handle_frame(frame, &mut federate)?;
        }
        Ok(federate)
    }

    fn set_clock(&mut self, command: Command) -> Result<Clock, Error> {
        let request = ClockRequest { federation: self.federation.clone(), command: Some(command) };
        self.ask("SetClock", &request)
    }

    fn end(&mut self, reason: &str, abort: bool) -> Result<(), Error> {
        let request =
            EndRequest { federation: self.federation.clone(), reason: reason.into(), abort };
        self.ask::<EndReply>("End", &request).map(drop)
    }

    fn ask<Reply: Message + Default>(
        &mut self,
        method: &str,
        request: &impl Message,
    ) -> Result<Reply, Error> {
        self.call(method, request, PATIENCE).map_err(from_status)
    }

    /// A call is never made twice, since the first may have had its effect.
    fn call<Reply: Message + Default>(
        &mut self,
        method: &str,
        request: &impl Message,
        patience: Duration,
    ) -> Result<Reply, Status> {
        self.line.channel()?.unary(method, request, patience)
    }
}

fn greeting(session: &mut Session, link: &mut Link<'_>) -> Result<Briefing, Error> {
    while let Some(frame) = exchange(session, link)? {
        if let Some(briefing) = session.handle_greeting(frame)? {
            return Ok(briefing);
        }
    }
    Err(Error::Connection("the broker hung up before its welcome".into()))
}

/// Sends what is ready and waits for a frame. The broker ends the stream after a resignation.
fn exchange(session: &mut Session, link: &mut Link<'_>) -> Result<Option<Down>, Error> {
    while let Some(frame) = session.poll_frame() {
        link.send(&frame);
    }
    link.receive().map_err(|status| match status.code() {
        Code::DataLoss => Error::Restarted(status.message().into()),
        Code::OutOfRange => Error::Unneeded(status.message().into()),
        Code::InvalidArgument => Error::Evicted(status.message().into()),
        _ => from_status(status),
    })
}

fn from_status(status: Status) -> Error {
    let message = status.message().to_owned();
    match status.code() {
        Code::FailedPrecondition
        | Code::NotFound
        | Code::InvalidArgument
        | Code::OutOfRange
        | Code::Unauthenticated
        | Code::PermissionDenied
        | Code::Unimplemented => Error::Refused(message),
        Code::Aborted => Error::Failed(message),
        _ => Error::Connection(format!("the connection to the broker was lost: {message}")),
    }
}
