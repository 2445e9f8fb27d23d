//! Write a time-managed federate, and run it over gRPC or in one thread.
//!
//! A [`Federate`] is a state machine: it is granted a time with the messages up to it, and answers
//! with messages of its own and the time that it wants next. [`Connection`] runs it against a broker
//! in another process. [`LocalBroker`] runs a whole federation in the calling thread, on the same
//! broker core and with the same result.
//!
//! ```
//! use std::time::Duration;
//! use sandtable_sdk::*;
//!
//! const FOM: &str = "<objectModel><interactions>
//!     <interactionClass><name>Tick</name></interactionClass>
//! </interactions></objectModel>";
//!
//! /// Ticks every second for a minute.
//! struct Ticker(Class);
//!
//! impl Federate for Ticker {
//!     fn timing(&self) -> Timing {
//!         Timing::managed(Duration::from_secs(1))
//!     }
//!
//!     fn start(&mut self, outbox: &mut Outbox) -> Result<Next, Failure> {
//!         outbox.publish(&self.0);
//!         Ok(Next::AdvanceTo(LogicalTime::ZERO))
//!     }
//!
//!     fn step(&mut self, inbox: &Inbox, outbox: &mut Outbox) -> Result<Next, Failure> {
//!         outbox.send(&self.0, EVERYONE, &[]);
//!         if outbox.time() == LogicalTime::from_secs(60) {
//!             outbox.stop("a minute has passed");
//!         }
//!         Ok(Next::AdvanceTo(inbox.time() + Duration::from_secs(1)))
//!     }
//! }
//!
//! let mut broker = LocalBroker::new(Federation::new().module("fom", FOM).federate("ticker"))?;
//! broker.join("ticker", |briefing| Ok(Ticker(briefing.interaction_class("Tick")?)))?;
//! assert_eq!(broker.run()?.time(), LogicalTime::from_secs(60));
//! # Ok::<(), Failure>(())
//! ```

mod briefing;
mod connection;
mod dial;
mod error;
mod federate;
mod grpc;
mod hla;
mod inbox;
mod link;
mod local;
mod outbox;
#[doc(hidden)]
pub mod program;
mod session;
mod timing;

pub use briefing::{Briefing, Class, Member};
pub use connection::Connection;
pub use dial::Dial;
pub use error::{Error, Failure};
pub use federate::{Federate, Next};
pub use hla::Hla;
pub use inbox::{Inbox, Kind, Message, ObjectId, Point};
pub use local::{Finish, LocalBroker};
pub use outbox::{EVERYONE, Object, Outbox};
pub use sandtable_broker::{Federation, RosterEntry};
pub use sandtable_proto::LogicalTime;
pub use sandtable_proto::rti::{
    Clock, FederateStatus, FederationStatus, Injection, federate_status,
};
pub use timing::Timing;
