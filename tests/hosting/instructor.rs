//! Watches and drives a broker that may be away at any moment.

use std::time::Duration;

use sandtable_sdk::federate_status::State;
use sandtable_sdk::{Connection, Dial, Error, FederationStatus};

use crate::harness::await_condition;

pub trait Instructor {
    /// Unset while the broker has no address.
    fn dial(&self) -> Option<Dial>;

    fn connect(&self) -> Connection {
        let mut found = None;
        await_condition("a connection", || {
            found = self.dial().and_then(|dial| dial.open().ok());
            found.is_some()
        });
        found.unwrap()
    }

    fn await_status(
        &self,
        what: &str,
        holds: impl Fn(&FederationStatus) -> bool,
    ) -> FederationStatus {
        let (mut broker, mut found) = (self.connect(), None);
        await_condition(what, || {
            match broker.status() {
                Ok(mut all) => found = all.pop(),
                Err(Error::Connection(_)) => broker = self.connect(),
                Err(error) => panic!("{error}"),
            }
            let Some(status) = &found else { return false };
            let holds = holds(status);
            assert!(holds || status.result.is_none(), "before {what}: {:?}", status.result);
            holds
        });
        found.unwrap()
    }

    /// Until all are there and have caught up.
    fn await_steadiness(&self) -> FederationStatus {
        self.await_status("steadiness", |status| {
            let is_lost = status.federates.iter().any(|it| it.state() == State::Lost);
            status.started && !status.catching_up && !is_lost
        })
    }

    fn await_loss(&self) -> FederationStatus {
        self.await_status("a loss", |it| it.federates.iter().any(|it| it.state() == State::Lost))
    }

    /// Lets it run for so many seconds, and returns when it has come through a share of them.
    fn run_on(&self, seconds: u64, share: f64) {
        let clock = self.connect().step(Some(Duration::from_secs(seconds))).unwrap();
        let time_us = clock.time_us - (seconds as f64 * (1.0 - share) * 1e6) as i64;
        self.await_status("the time", |status| {
            let is_there = |it: &sandtable_sdk::FederateStatus| {
                it.time_us >= time_us || it.requested_us > Some(clock.time_us)
            };
            !status.catching_up && status.federates.iter().all(is_there)
        });
    }

    /// The digest if it ends well, and else the reason.
    fn await_end(&self) -> Result<String, String> {
        let result = self.await_status("the end", |it| it.result.is_some()).result.unwrap();
        if result.failed { Err(result.reason) } else { Ok(result.digest) }
    }

    fn finish(&self) -> Result<String, String> {
        let mut broker = self.connect();
        // Either is refused if it has ended.
        let _ = broker.set_speed(None).and_then(|_| broker.resume());
        self.await_end()
    }
}
