//! Logical time, made fine enough to order what zero lookahead sends for one and the same time.

use std::time::Duration;

use sandtable_proto::LogicalTime;

/// A time, and a round within it.
///
/// A message sent with zero lookahead belongs to the round after its sender's. So every federate
/// sends strictly later than it has been granted, and zero lookahead needs no rules of its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Stamp {
    pub time: LogicalTime,
    pub round: u32,
}

impl Stamp {
    pub const START: Self = Self::first(LogicalTime::ZERO);
    pub const NEVER: Self = Self::first(LogicalTime::NEVER);

    /// Where the messages of positive lookahead are.
    pub const fn first(time: LogicalTime) -> Self {
        Self { time, round: 0 }
    }

    /// After every message of that time.
    pub fn last(time: LogicalTime) -> Self {
        Self { time, round: u32::MAX }.min(Self::NEVER)
    }

    pub fn next(self) -> Self {
        match self.round.checked_add(1) {
            Some(round) => Self { round, ..self }.min(Self::NEVER),
            None => Self::first(self.time + Duration::from_micros(1)),
        }
    }

    /// The earliest that a federate granted this stamp can send.
    pub fn after(self, lookahead: Duration) -> Self {
        if lookahead.is_zero() { self.next() } else { Self::first(self.time + lookahead) }
    }
}
