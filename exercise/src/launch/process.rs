//! A process that cannot be trusted to end, nor to end those that it starts.

use std::io::Read;
use std::os::unix::process::CommandExt;
use std::process::{Child, ChildStdin, ChildStdout, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use nix::sys::signal::{Signal, killpg};
use nix::unistd::Pid;
use sandtable_access::CREDENTIALS_VARIABLE;

/// How much of the end of its standard error is kept.
const LAST_WORDS_BYTES: usize = 2000;
/// A descendant that has left the process group can hold the pipe open for ever.
const LAST_WORDS_PATIENCE: Duration = Duration::from_secs(1);

/// Is killed when dropped, with all of its process group.
pub struct Process {
    child: Child,
    last_words: Receiver<String>,
    is_killed: bool,
}

impl Process {
    /// In a process group of its own, it does not get the terminal's Ctrl-C. Its owner does, and can end
    /// it in good order.
    pub fn spawn(command: &mut Command) -> Result<Self, String> {
        let program = command.get_program().to_string_lossy().into_owned();
        // The parts of a local run meet in plain text, whatever other exercise the user has credentials for.
        command.env_remove(CREDENTIALS_VARIABLE);
        // A supervised broker gives up when this standard input closes, even if we are killed.
        let command = command.stdin(Stdio::piped()).stderr(Stdio::piped()).process_group(0);
        let mut child =
            command.spawn().map_err(|error| format!("cannot start {program}: {error}"))?;
        let (sender, last_words) = mpsc::channel();
        if let Some(stderr) = child.stderr.take() {
            thread::spawn(move || sender.send(tail(stderr)));
        }
        Ok(Self { child, last_words, is_killed: false })
    }

    pub(super) fn id(&self) -> u32 {
        self.child.id()
    }

    pub(super) fn stdin(&mut self) -> Option<&mut ChildStdin> {
        self.child.stdin.as_mut()
    }

    /// Its standard output, if the command asked for a pipe.
    pub fn take_stdout(&mut self) -> Option<ChildStdout> {
        self.child.stdout.take()
    }

    /// How it exited, if it has. What it leaves running is then killed.
    pub fn status(&mut self) -> Option<ExitStatus> {
        self.child.try_wait().ok().flatten().inspect(|_| self.kill())
    }

    /// Kills it, and returns the end of what it wrote to standard error.
    pub fn last_words(&mut self) -> String {
        self.kill();
        self.last_words.recv_timeout(LAST_WORDS_PATIENCE).unwrap_or_default()
    }

    fn kill(&mut self) {
        if !std::mem::replace(&mut self.is_killed, true) {
            let _ = killpg(Pid::from_raw(self.child.id().cast_signed()), Signal::SIGKILL);
            let _ = self.child.kill();
            let _ = self.child.wait();
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}

fn tail(mut pipe: impl Read) -> String {
    let (mut kept, mut buffer) = (Vec::new(), [0; 4096]);
    while let Ok(count @ 1..) = pipe.read(&mut buffer) {
        kept.extend(&buffer[..count]);
        kept.drain(..kept.len().saturating_sub(LAST_WORDS_BYTES));
    }
    String::from_utf8_lossy(&kept).trim().into()
}
