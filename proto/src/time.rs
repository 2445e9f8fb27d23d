use std::fmt;
use std::ops::Add;
use std::time::Duration;

const MICROS_PER_SECOND: i64 = 1_000_000;

/// A point in simulated time: whole microseconds since the federation began.
///
/// Arithmetic saturates, so anything added to [`LogicalTime::NEVER`] is still never.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LogicalTime(i64);

impl LogicalTime {
    /// The start of the federation.
    pub const ZERO: Self = Self(0);
    /// Later than every other time.
    pub const NEVER: Self = Self(i64::MAX);

    /// The time that many microseconds after the start.
    pub const fn from_micros(micros: i64) -> Self {
        Self(micros)
    }

    /// The time that many seconds after the start.
    pub const fn from_secs(seconds: i64) -> Self {
        Self(seconds.saturating_mul(MICROS_PER_SECOND))
    }

    /// Microseconds since the start.
    pub const fn as_micros(self) -> i64 {
        self.0
    }

    /// Seconds since the start.
    pub fn as_secs_f64(self) -> f64 {
        self.0 as f64 / MICROS_PER_SECOND as f64
    }

    /// The time that has passed since `earlier`, or zero if that is in fact later.
    pub fn since(self, earlier: Self) -> Duration {
        Duration::from_micros(self.0.saturating_sub(earlier.0).max(0).unsigned_abs())
    }

    /// The same in seconds, and quicker where they are whole.
    #[doc(hidden)]
    #[inline]
    pub fn seconds_since(self, earlier: Self) -> f64 {
        match self.0.saturating_sub(earlier.0) {
            micros @ 0.. if micros % MICROS_PER_SECOND == 0 => (micros / MICROS_PER_SECOND) as f64,
            _ => self.since(earlier).as_secs_f64(),
        }
    }

    /// The first multiple of `period` that is later than this time.
    pub fn next_multiple(self, period: Duration) -> Self {
        let period = (Self::ZERO + period).0.max(1);
        Self(self.0.div_euclid(period).saturating_add(1).saturating_mul(period))
    }
}

impl Add<Duration> for LogicalTime {
    type Output = Self;

    fn add(self, duration: Duration) -> Self {
        Self(self.0.saturating_add(i64::try_from(duration.as_micros()).unwrap_or(i64::MAX)))
    }
}

/// Shows `HH:MM:SS`, with microseconds if there are any.
impl fmt::Display for LogicalTime {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if *self == Self::NEVER {
            return f.write_str("never");
        }
        let sign = if self.0 < 0 { "-" } else { "" };
        let seconds = (self.0 / MICROS_PER_SECOND).abs();
        write!(f, "{sign}{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)?;
        match (self.0 % MICROS_PER_SECOND).abs() {
            0 => Ok(()),
            micros => write!(f, ".{micros:06}"),
        }
    }
}

impl fmt::Debug for LogicalTime {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn never_stays_never() {
        assert_eq!(LogicalTime::NEVER + Duration::from_secs(1), LogicalTime::NEVER);
        assert_eq!(LogicalTime::ZERO + Duration::MAX, LogicalTime::NEVER);
        assert_eq!(LogicalTime::NEVER.next_multiple(Duration::from_secs(7)), LogicalTime::NEVER);
    }

    #[test]
    fn seconds_since_are_those_of_the_duration() {
        let times = [i64::MIN, -3_000_000, 0, 1, 7_000_000, 7_300_001, i64::MAX].map(LogicalTime);
        for (time, earlier) in times.into_iter().flat_map(|time| times.map(|it| (time, it))) {
            assert_eq!(time.seconds_since(earlier), time.since(earlier).as_secs_f64());
        }
    }

    #[test]
    fn the_next_multiple_is_strictly_later() {
        let ten = Duration::from_secs(10);
        assert_eq!(LogicalTime::from_secs(9).next_multiple(ten), LogicalTime::from_secs(10));
        assert_eq!(LogicalTime::from_secs(10).next_multiple(ten), LogicalTime::from_secs(20));
    }

    #[test]
    fn microseconds_show_only_when_there_are_some() {
        assert_eq!(LogicalTime::from_secs(3725).to_string(), "01:02:05");
        assert_eq!(LogicalTime::from_micros(1_000_001).to_string(), "00:00:01.000001");
    }
}
