//! Takes a branch through its past as fast as possible, before its clock is paced or paused.

use std::net::SocketAddr;
use std::time::Duration;

use sandtable_proto::rti::federate_status::State;
use sandtable_sdk::{Connection, Dial, Error};

pub(super) struct CatchingUp {
    pub address: SocketAddr,
    broker: Connection,
}

impl CatchingUp {
    /// The broker must be paused at zero.
    pub fn start(address: SocketAddr, to: Duration) -> Result<Self, Error> {
        let mut broker = Dial::new(&address.to_string()).open()?;
        broker.step(Some(to))?;
        Ok(Self { address, broker })
    }

    /// Whether it is there. The broker gives every turn that it can at once, so it is when all wait.
    pub fn is_done(&mut self) -> bool {
        self.broker.status().is_ok_and(|all| {
            all.iter()
                .all(|it| it.started && it.federates.iter().all(|it| it.state() == State::Waiting))
        })
    }

    pub fn resume(&mut self) -> Result<(), Error> {
        self.broker.resume().map(drop)
    }
}
