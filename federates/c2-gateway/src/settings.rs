use std::time::Duration;

use sandtable_input::toml_file::parse_duration;
use sandtable_sdk::{Briefing, Failure, RosterEntry};

const UNTIL: &str = "until";
const POSITION_REPORTS: &str = "position_reports";

/// The gateway's part of an exercise's settings, which reach it on its roster entry.
#[derive(Clone, Copy, Debug)]
pub struct Settings {
    /// The run stops after this long, if it has not settled before.
    pub until: Duration,
    /// The time between position reports.
    pub position_reports: Duration,
}

impl Settings {
    /// Puts them on a roster entry.
    pub fn add_to(self, entry: RosterEntry) -> RosterEntry {
        let text = |duration: Duration| format!("{}s", duration.as_secs());
        entry
            .setting(UNTIL, text(self.until))
            .setting(POSITION_REPORTS, text(self.position_reports))
    }

    pub(crate) fn from_briefing(briefing: &Briefing) -> Result<Self, Failure> {
        let read = |key| Ok::<_, Failure>(parse_duration(briefing.setting(key)?)?);
        Ok(Self { until: read(UNTIL)?, position_reports: read(POSITION_REPORTS)? })
    }
}
