use std::time::Duration;

use sandtable_proto::{LogicalTime, rti};

/// A federate's part in time management.
///
/// One that *regulates* stamps its messages at least a lookahead ahead of its own time, and
/// constrained federates wait for it: the longer the lookahead, the less. It may be zero. One that is
/// *constrained* gets timestamped messages in order, and never one in its past.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Timing(pub(crate) rti::Timing);

impl Timing {
    /// Regulates and is constrained, as the models of a simulation usually are.
    pub fn managed(lookahead: Duration) -> Self {
        Self(rti::Timing { constrained: true, ..Self::regulating(lookahead).0 })
    }

    /// Regulates, and gets every message in receive order.
    pub fn regulating(lookahead: Duration) -> Self {
        let lookahead_us = Some((LogicalTime::ZERO + lookahead).as_micros());
        Self(rti::Timing { lookahead_us, ..Self::free().0 })
    }

    /// Is constrained, and sends in receive order.
    pub fn constrained() -> Self {
        Self(rti::Timing { constrained: true, ..Self::free().0 })
    }

    /// Sends and gets every message in receive order.
    pub fn free() -> Self {
        Self(rti::Timing::default())
    }

    /// Like [`Timing::free`], but nobody ever waits for it. When it lags it gets the latest values
    /// only, and may [lose](crate::Inbox::lost) interactions. A watcher stays one until it resigns.
    pub fn watcher() -> Self {
        Self(rti::Timing { watcher: true, ..Self::free().0 })
    }
}
