use std::time::{Duration, Instant};

use sandtable_proto::LogicalTime;

/// Ties logical time to the wall clock, at a multiple of real time.
#[derive(Clone, Copy, Debug)]
pub struct Pace {
    started: Instant,
    speed: f64,
}

impl Pace {
    /// How often a paced run should raise its limit.
    pub const TICK: Duration = Duration::from_millis(10);

    /// Starts the clock at zero.
    pub fn start(speed: f64) -> Self {
        Self { started: Instant::now(), speed }
    }

    /// The logical time that the wall clock has reached.
    pub fn now(&self) -> LogicalTime {
        LogicalTime::from_micros((self.started.elapsed().as_micros() as f64 * self.speed) as i64)
    }
}

/// Reads the value of `--speed`.
pub fn parse_speed(text: &str) -> Result<f64, String> {
    let speed = text.trim_end_matches(['x', '×']).parse::<f64>().ok();
    speed
        .filter(|speed| speed.is_finite() && *speed > 0.0)
        .ok_or("expected a number above 0".into())
}
