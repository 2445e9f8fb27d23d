use std::time::Duration;

use sandtable_battlespace::FRAME;
use sandtable_c2::Dialect;
use sandtable_input::toml_file::parse_duration;
use sandtable_sdk::{Failure, RosterEntry};

/// The time between the gateway's steps, unless the exercise is live.
pub(crate) const STEP: Duration = Duration::from_secs(10);

const UNTIL: &str = "until";
const POSITION_REPORTS: &str = "position_reports";
const REPORT_DIALECT: &str = "report_dialect";
const LIVE: &str = "live";
const EARLIEST_END: &str = "earliest_end";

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
    /// With this the run ends when all have settled, live or not, but no sooner.
    pub earliest_end: Option<Duration>,
}

impl Settings {
    /// Puts them on a roster entry.
    pub fn add_to(self, entry: RosterEntry) -> RosterEntry {
        let text = |duration: Duration| format!("{}s", duration.as_secs());
        let settings = [
            (UNTIL, Some(text(self.until))),
            (POSITION_REPORTS, Some(text(self.position_reports))),
            (REPORT_DIALECT, self.report_dialect.map(|dialect| dialect.key().into())),
            (EARLIEST_END, self.earliest_end.map(text)),
            (LIVE, self.is_live.then(|| "true".into())),
        ];
        let given = settings.into_iter().filter_map(|(key, value)| Some((key, value?)));
        given.fold(entry, |entry, (key, value)| entry.setting(key, value))
    }

    /// Reads them back, given a way to look up a setting of that entry.
    pub fn read<'a>(setting: impl Fn(&str) -> Option<&'a str>) -> Result<Self, Failure> {
        let read = |key| {
            parse_duration(
                setting(key).ok_or_else(|| format!("the roster lacks the setting {key}"))?,
            )
        };
        Ok(Self {
            until: read(UNTIL)?,
            position_reports: read(POSITION_REPORTS)?,
            report_dialect: setting(REPORT_DIALECT).map(str::parse).transpose()?,
            is_live: setting(LIVE).map_or(Ok(false), str::parse)?,
            earliest_end: setting(EARLIEST_END).map(parse_duration).transpose()?,
        })
    }

    /// The time between the gateway's steps. Reports keep the times of what they tell of.
    pub fn step(&self) -> Duration {
        if self.is_live { FRAME } else { STEP }
    }

    pub(crate) fn may_settle(&self, elapsed: Duration) -> bool {
        self.earliest_end.map_or(!self.is_live, |earliest| elapsed >= earliest)
    }
}
