use std::time::Duration;

use sandtable_c2::Dialect;
use sandtable_input::toml_file::parse_duration;
use sandtable_sdk::{Briefing, Failure, RosterEntry};

const UNTIL: &str = "until";
const POSITION_REPORTS: &str = "position_reports";
const REPORT_DIALECT: &str = "report_dialect";
const LIVE: &str = "live";

/// The gateway's part of an exercise's settings, which reach it on its roster entry.
#[derive(Clone, Copy, Debug)]
pub struct Settings {
    /// The run stops after this long, if it has not settled before.
    pub until: Duration,
    /// The time between position reports.
    pub position_reports: Duration,
    /// Of all reports. With none, each side's are in that of its order.
    pub report_dialect: Option<Dialect>,
    /// Whether orders may come from outside, so that the run goes on when all have settled.
    pub is_live: bool,
}

impl Settings {
    /// Puts them on a roster entry.
    pub fn add_to(self, entry: RosterEntry) -> RosterEntry {
        let text = |duration: Duration| format!("{}s", duration.as_secs());
        let settings = [
            (UNTIL, Some(text(self.until))),
            (POSITION_REPORTS, Some(text(self.position_reports))),
            (REPORT_DIALECT, self.report_dialect.map(|dialect| dialect.key().into())),
            (LIVE, self.is_live.then(|| "true".into())),
        ];
        let given = settings.into_iter().filter_map(|(key, value)| Some((key, value?)));
        given.fold(entry, |entry, (key, value)| entry.setting(key, value))
    }

    pub(crate) fn from_briefing(briefing: &Briefing) -> Result<Self, Failure> {
        let read = |key| Ok::<_, Failure>(parse_duration(briefing.setting(key)?)?);
        Ok(Self {
            until: read(UNTIL)?,
            position_reports: read(POSITION_REPORTS)?,
            report_dialect: briefing.setting(REPORT_DIALECT).ok().map(str::parse).transpose()?,
            is_live: briefing.setting(LIVE).map_or(Ok(false), str::parse)?,
        })
    }
}
