//! The core on standard input and output, so that tests in other languages meet the true rules
//! without a network. `pipe.proto` has the protocol.

use std::io::{self, BufRead, Write};
use std::process::ExitCode;

use prost::Message;
use sandtable_proto::LogicalTime;
use sandtable_proto::pipe::command::Command as Verb;
use sandtable_proto::pipe::{self, Answer, Command, output};
use sandtable_proto::rti::Empty;

use crate::{Core, Ending, FederateId, Output, explain};

/// Answers commands until standard input ends.
pub(crate) fn run() -> ExitCode {
    match serve(io::stdin().lock(), io::stdout().lock()) {
        // A client that has gone has no use for the answer, or for a complaint.
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            let _ = writeln!(io::stderr(), "error: cannot answer a command: {error}");
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

fn serve(mut input: impl BufRead, mut output: impl Write) -> io::Result<()> {
    let mut host = Host::default();
    while !input.fill_buf()?.is_empty() {
        let answer = host.handle_command(read(&mut input)?).encode_to_vec();
        output.write_all(&u32::try_from(answer.len()).map_err(io::Error::other)?.to_be_bytes())?;
        output.write_all(&answer)?;
        output.flush()?;
    }
    Ok(())
}

fn read(input: &mut impl BufRead) -> io::Result<Command> {
    let (mut length, mut bytes) = ([0; 4], Vec::new());
    input.read_exact(&mut length)?;
    let length = u64::from(u32::from_be_bytes(length));
    if io::copy(&mut io::Read::take(input, length), &mut bytes)? < length {
        return Err(io::ErrorKind::UnexpectedEof.into());
    }
    Ok(Command::decode(bytes::Bytes::from(bytes))?)
}

#[derive(Default)]
struct Host {
    core: Option<Core>,
    /// A stream's number is its place here.
    streams: Vec<FederateId>,
}

impl Host {
    fn handle_command(&mut self, command: Command) -> Answer {
        let mut answer = Answer::default();
        answer.refusal = self.carry_out(command, &mut answer).err();
        let Some(core) = &mut self.core else { return answer };
        while core.poll_record().is_some() {}
        while let Some((id, output)) = core.poll_output() {
            let stream = self.streams.iter().rposition(|&known| known == id);
            let stream = stream.expect("the core addresses only those that have joined") as u32;
            let output = Some(match output {
                Output::Frame(frame) => output::Output::Frame(frame),
                Output::Resigned => output::Output::Resigned(Empty {}),
                Output::Evicted(error) => output::Output::Evicted(error),
            });
            answer.outputs.push(pipe::Output { stream, output });
        }
        if let Some(Ending { time_us, digest, reason, failed }) = core.ending().cloned() {
            answer.ending = Some(pipe::Ending { time_us, digest, reason, failed });
        }
        answer
    }

    fn carry_out(&mut self, command: Command, answer: &mut Answer) -> Result<(), String> {
        let verb = command.command.ok_or("this broker is too old for that command")?;
        match (verb, &mut self.core) {
            (Verb::Create(federation), None) => {
                let core = Core::new(federation.into()).map_err(|error| error.brief())?;
                self.core.insert(core).handle_limit(LogicalTime::ZERO);
            }
            (Verb::Create(_), Some(_)) | (_, None) => {
                return Err("`create` must be the first command, and only that".into());
            }
            (Verb::Join(frame), Some(core)) => {
                answer.stream = self.streams.len() as u32;
                self.streams.push(core.handle_join(&frame)?);
            }
            (Verb::Frame(frame), Some(core)) => {
                let id = self.streams.get(command.stream as usize).ok_or("no such stream")?;
                core.handle_frame(*id, frame);
            }
            (Verb::LimitUs(us), Some(core)) => core.handle_limit(LogicalTime::from_micros(us)),
            (Verb::Inject(injection), Some(core)) => {
                answer.time_us = core.handle_injection(injection)?.as_micros();
            }
            (Verb::Stop(reason), Some(core)) => core.handle_stop(reason),
            (Verb::Status(_), Some(core)) => {
                answer.waits = explain(answer.status.insert(core.status()))
            }
        }
        Ok(())
    }
}
