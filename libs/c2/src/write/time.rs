//! Dates and durations as each schema spells them. A missing date is the start's placeholder.

use std::time::Duration;

use crate::When;

/// The longest span that two digits of days can hold.
const LONGEST: Duration = Duration::from_secs(100 * 86_400 - 1);

/// Whether it comes through with nothing finer than `step` and no more than two digits of days.
pub(super) fn fits(when: When, step: Duration) -> bool {
    match when {
        When::At(date) => date.as_nanosecond() % step.as_nanos().cast_signed() == 0,
        When::AfterStart(span) => span <= LONGEST && span.as_nanos() % step.as_nanos() == 0,
    }
}

/// Days, hours, minutes and seconds.
fn parts(span: Duration) -> [u64; 4] {
    let seconds = span.min(LONGEST).as_secs();
    [seconds / 86_400, seconds / 3600 % 24, seconds / 60 % 60, seconds % 60]
}

/// Like `2026-06-20T07:45:00Z`.
pub(super) fn iso(when: Option<When>) -> String {
    match when.unwrap_or(When::AfterStart(Duration::ZERO)) {
        When::At(date) => date.strftime("%Y-%m-%dT%H:%M:%SZ").to_string(),
        When::AfterStart(span) => {
            let [d, h, m, s] = parts(span);
            format!("0000-00-{d:02}T{h:02}:{m:02}:{s:02}Z")
        }
    }
}

/// Like `P00Y00M01DT02H30M00S`.
pub(super) fn iso_span(span: Duration) -> String {
    let [d, h, m, s] = parts(span);
    format!("P00Y00M{d:02}DT{h:02}H{m:02}M{s:02}S")
}

/// Like `20260620074500.000`.
pub(super) fn compact(when: Option<When>) -> String {
    match when.unwrap_or(When::AfterStart(Duration::ZERO)) {
        When::At(date) => date.strftime("%Y%m%d%H%M%S%.3f").to_string(),
        When::AfterStart(span) => {
            let [d, h, m, s] = parts(span);
            format!("000000{d:02}{h:02}{m:02}{s:02}.{:03}", span.subsec_millis())
        }
    }
}

/// Like `+00000001023000.000`.
pub(super) fn compact_span(span: Duration) -> String {
    format!("+{}", compact(Some(When::AfterStart(span))))
}
