//! The bare TCP hub: about the least work that these workloads can take through a central process.
//!
//! It is one thread on blocking sockets with `TCP_NODELAY`. A frame is a length and a body, and
//! takes one write and, if small, one read. In lock-step the hub reads a frame from each federate
//! and then writes one to each, which for a subscriber holds all the sender's values. The hub knows
//! who speaks next, so it never polls, and sleeps where our broker stays awake for a moment. It has no timestamps, subscriptions, queues or object ids.

mod federate;
mod hub;
mod link;

use sandtable_sdk::Failure;

pub use self::federate::federate;
pub use self::hub::hub;
use crate::child::Child;
use crate::job::Job;
use crate::process::Process;
use crate::run::Run;

pub fn start(job: Job) -> Result<Run, Failure> {
    let hub = Process::start("the hub", &mut Child::TcpHub { job }.command()?)?;
    let address = hub.first_line()?;
    Run::start(job, hub, |index| {
        Child::TcpFederate { job, index, address: address.clone() }.command()
    })
}
