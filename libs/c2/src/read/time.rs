use std::time::Duration;

use jiff::civil::{DateTime, Time};
use jiff::tz::Offset;
use jiff::{Span, SpanRelativeTo, Timestamp};
use sandtable_input::Diagnostic;
use sandtable_input::xml::Element;

use crate::model::When;

const SECONDS_PER_DAY: u64 = 86_400;

/// The element itself if it has text, or else the first inside it that has and is not a label.
fn value(element: Element) -> Option<Element> {
    let is_value = |e: &Element| !e.text().is_empty() && e.name() != "Name";
    element.with_descendants().find(is_value)
}

/// The date and time in or inside an element. Without a zone it is UTC.
pub(super) fn when(element: Option<Element>) -> Result<Option<When>, Diagnostic> {
    let read = |element: Element| {
        parse_when(element.text()).ok_or_else(|| {
            element
                .error(format!("{:?} is not a date and time", element.text()))
                .help("write it like 2026-06-20T07:45:00Z or 20260620074500.000")
        })
    };
    element.and_then(value).map(read).transpose()
}

/// The duration in or inside an element: ISO 8601, milliseconds as in JC3IEDM, or spelt as a date as in IBML09.
pub(super) fn duration(element: Option<Element>) -> Result<Option<Duration>, Diagnostic> {
    let read = |element: Element| {
        // A bare number is milliseconds in JC3IEDM, and could be anything where ISO 8601 is due.
        let is_bare = element.name().starts_with("Iso")
            && element.text().parse::<u64>().is_ok_and(|it| it > 0);
        parse_duration(element.text()).filter(|_| !is_bare).ok_or_else(|| {
            element
                .error(format!("{:?} is not a duration", element.text()))
                .help("write it in days or less, like PT1H30M")
        })
    };
    element.and_then(value).map(read).transpose()
}

fn parse_duration(text: &str) -> Option<Duration> {
    if let Ok(milliseconds) = text.parse() {
        return Some(Duration::from_millis(milliseconds));
    }
    if let Some(date) =
        expand_compact(text.trim_start_matches('+')).filter(|date| date.starts_with("0000-00-"))
        && let Some(When::AfterStart(duration)) = parse_when(&date)
    {
        return Some(duration);
    }
    let span: Span = text.parse().ok()?;
    span.to_duration(SpanRelativeTo::days_are_24_hours()).ok()?.try_into().ok()
}

fn parse_when(text: &str) -> Option<When> {
    let text = text.replace(" +", "+").replace(" -", "-");
    let (local, zone) = text.split_at(text.rfind(['+', '-']).unwrap_or(text.len()));
    let text = expand_compact(local).map_or_else(|| text.to_uppercase(), |date| date + zone);
    let text = expand_zoned_date(&text).unwrap_or(text);
    let (date, time) = text.split_once(['T', ' ']).unwrap_or((&text, "00:00:00"));
    // Day zero of month zero of year zero, which lenient calendars turn into 30 November 2 BC.
    let placeholder_day = match (date.strip_prefix("0000-00-"), date) {
        (Some(day), _) => Some(day.parse::<u8>().ok()?),
        (None, "0002-11-30") => Some(0),
        _ => None,
    };
    if let Some(day) = placeholder_day {
        let time =
            time.trim_end_matches('Z').parse::<Time>().ok()?.duration_since(Time::midnight());
        let days = Duration::from_secs(u64::from(day) * SECONDS_PER_DAY);
        return Some(When::AfterStart(days + time.unsigned_abs()));
    }
    let in_utc = || Offset::UTC.to_timestamp(text.parse::<DateTime>().ok()?).ok();
    text.parse::<Timestamp>().ok().or_else(in_utc).map(When::At)
}

/// Turns `2012-11-13-05:00`, a date with a zone as XML Schema has it, into its first moment.
fn expand_zoned_date(text: &str) -> Option<String> {
    let (date, zone) = text.split_at_checked("2012-11-13".len())?;
    (zone == "Z" || zone.starts_with(['+', '-'])).then(|| format!("{date}T00:00:00{zone}"))
}

/// Turns `20091013131909.000` and `200910131319090000` into ISO 8601.
fn expand_compact(text: &str) -> Option<String> {
    let (digits, fraction) = text.split_at_checked(14)?;
    let fraction = fraction.trim_start_matches(['.', ',']).trim_end_matches('Z');
    let part = |range: std::ops::Range<usize>| &digits[range];
    digits.bytes().chain(fraction.bytes()).all(|byte| byte.is_ascii_digit()).then(|| {
        let date = format!("{}-{}-{}", part(0..4), part(4..6), part(6..8));
        format!("{date}T{}:{}:{}.{fraction}0", part(8..10), part(10..12), part(12..14))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_one_instant_agrees() {
        let expected = Some(When::At("2019-06-20T07:45:13.5Z".parse().unwrap()));
        for text in [
            "20190620074513.500",
            "201906200745135000",
            "2019-06-20 07:45:13,500",
            "2019-06-20t07:45:13,5z",
            "2019-06-20T09:45:13.5+02:00",
            "2019-06-20 09:45:13.5 +02:00",
            "20190620094513.500+0200",
        ] {
            assert_eq!(parse_when(text), expected, "{text}");
        }
    }

    #[test]
    fn a_date_alone_is_its_first_moment_in_its_zone() {
        assert_eq!(parse_when("2012-11-13-05:00"), parse_when("2012-11-13T05:00:00Z"));
        assert!(
            parse_when("2012-11-13Z").is_some()
                && parse_when("2012-11-13Z") == parse_when("2012-11-13")
        );
    }

    #[test]
    fn placeholder_dates_are_offsets() {
        let after = |seconds| Some(When::AfterStart(Duration::from_secs(seconds)));
        assert_eq!(parse_when("0000-00-00T00:10:00Z"), after(600));
        assert_eq!(parse_when("0000-00-01T00:00:01Z"), after(86_401));
        assert_eq!(parse_when("00021130010000.000"), after(3600));
    }

    #[test]
    fn impossible_dates_are_not_guessed_at() {
        for text in ["20170320620139.000", "2018-18-08T13:18:27Z", "2000", "æøåæøåæøåæøå"]
        {
            assert_eq!(parse_when(text), None, "{text}");
        }
    }

    #[test]
    fn durations_are_exact_or_refused() {
        assert_eq!(parse_duration("P00Y00M01DT00H00M60S"), Some(Duration::from_secs(86_460)));
        assert_eq!(parse_duration("2000"), Some(Duration::from_secs(2)));
        assert_eq!(parse_duration("+00000001010230.000"), Some(Duration::from_secs(90_150)));
        assert_eq!(parse_duration("P1M"), None);
        assert_eq!(parse_duration("-PT5S"), None);
    }
}
