//! Versioned TOML files, and the spelling of durations in them.

use std::time::Duration;

use serde::de::{DeserializeOwned, Error as _};
use serde::{Deserialize, Deserializer};
pub use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::{Diagnostic, Source};

/// Parsing takes some forty times a file's size in memory.
pub const MAX_BYTES: usize = 4 << 20;

/// Reads a file whose top-level `version` must be from 1 to `newest_version`.
///
/// The version is checked first, so that a newer file is refused for being newer and not for a key
/// that this release does not know.
pub fn parse<T: DeserializeOwned>(source: &Source, newest_version: u32) -> Result<T, Diagnostic> {
    parse_over(source, newest_version, "", &[])
}

/// Like [`parse`], for a file that takes what it leaves out from `defaults`: each top-level key, and each
/// key of the tables named in `merged`. What it takes is placed at its start.
pub fn parse_over<T: DeserializeOwned>(
    source: &Source,
    newest_version: u32,
    defaults: &str,
    merged: &[&str],
) -> Result<T, Diagnostic> {
    #[derive(Deserialize)]
    struct Versioned {
        version: Option<Spanned<u32>>,
    }
    if source.text().len() > MAX_BYTES {
        let message = format!("a TOML file may be at most {} MiB", MAX_BYTES >> 20);
        return Err(Diagnostic::error(message).at(source.place(0)));
    }
    let located = |error: toml::de::Error| {
        let offset = error.span().map_or(0, |span| span.start);
        Diagnostic::error(error.message().trim()).at(source.place(offset))
    };
    match toml::from_str::<Versioned>(source.text()).map_err(located)?.version {
        None => Err(Diagnostic::error("the file does not say which version of its format it is")
            .at(source.place(0))
            .help(format!("put `version = {newest_version}` on the first line"))),
        Some(version) if !(1..=newest_version).contains(version.get_ref()) => {
            Err(error_at(source, &version, format!("version {version} of this format is unknown"))
                .help(format!("this release of Sandtable reads up to version {newest_version}")))
        }
        Some(_) => {
            let mut table = DeTable::parse(source.text()).map_err(located)?;
            fill(table.get_mut(), DeTable::parse(defaults).map_err(located)?.into_inner(), merged);
            T::deserialize(toml::de::Deserializer::from(table)).map_err(located)
        }
    }
}

fn fill<'a>(table: &mut DeTable<'a>, defaults: DeTable<'a>, merged: &[&str]) {
    for (key, default) in defaults {
        match (table.get_mut(&key).map(Spanned::get_mut), default.into_inner()) {
            (Some(DeValue::Table(own)), DeValue::Table(default))
                if merged.contains(&&key.get_ref()[..]) =>
            {
                fill(own, default, &[]);
            }
            (Some(_), _) => {}
            (None, default) => {
                drop(table.insert(Spanned::new(0..0, key.into_inner()), unplaced(default)))
            }
        }
    }
}

fn unplaced(mut value: DeValue) -> Spanned<DeValue> {
    match &mut value {
        DeValue::Array(items) => {
            *items = items.iter().map(|item| unplaced(item.get_ref().clone())).collect()
        }
        DeValue::Table(table) => {
            let entries = std::mem::take(table);
            fill(table, entries, &[]);
        }
        _ => {}
    }
    Spanned::new(0..0, value)
}

/// An error at a value that was read with its span.
pub fn error_at<T>(source: &Source, value: &Spanned<T>, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(message).at(source.place(value.span().start))
}

/// Reads a duration such as `90m`, `1h 30m` or `45s`.
pub fn parse_duration(text: &str) -> Result<Duration, String> {
    let parsed = text.trim().to_lowercase().parse::<jiff::SignedDuration>().ok();
    parsed.and_then(|duration| Duration::try_from(duration).ok()).ok_or_else(|| {
        format!("{text:?} is not a duration in hours, minutes or seconds, such as 90m or 1h30m")
    })
}

/// For `deserialize_with`: a duration as [`parse_duration`] reads it.
pub fn duration<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Duration, D::Error> {
    parse_duration(&String::deserialize(deserializer)?).map_err(D::Error::custom)
}

/// For `deserialize_with`: a finite number above zero.
pub fn positive<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f64, D::Error> {
    match f64::deserialize(deserializer)? {
        number if number.is_finite() && number > 0.0 => Ok(number),
        number => Err(D::Error::custom(format!("expected a number above 0, found {number}"))),
    }
}

/// For `deserialize_with`: a finite number, from zero up.
pub fn not_negative<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f64, D::Error> {
    match f64::deserialize(deserializer)? {
        number if number.is_finite() && number >= 0.0 => Ok(number),
        number => Err(D::Error::custom(format!("expected a number from 0 up, found {number}"))),
    }
}

/// For `deserialize_with`: a number from 0 to 1.
pub fn fraction<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f64, D::Error> {
    match f64::deserialize(deserializer)? {
        number if (0.0..=1.0).contains(&number) => Ok(number),
        number => Err(D::Error::custom(format!("expected a number from 0 to 1, found {number}"))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Debug, Deserialize)]
    struct File {
        #[serde(deserialize_with = "fraction")]
        chance: f64,
    }

    fn read(text: &str) -> Result<f64, String> {
        parse::<File>(&Source::new("f", text), 1).map(|file| file.chance).map_err(|e| e.brief())
    }

    #[test]
    fn a_newer_version_is_refused_as_such() {
        assert_eq!(read("version = 1\nchance = 0.5"), Ok(0.5));
        assert_eq!(read("version = 2"), Err("version 2 of this format is unknown (f:1:11)".into()));
    }

    #[test]
    fn a_value_out_of_range_is_placed() {
        let error = read("version = 1\nchance = 5.0").unwrap_err();
        assert_eq!(error, "expected a number from 0 to 1, found 5 (f:2:10)");
    }

    #[test]
    fn durations_need_a_unit_and_are_never_negative() {
        assert_eq!(parse_duration("1h30m"), Ok(Duration::from_secs(5400)));
        assert_eq!(parse_duration("1.5H"), Ok(Duration::from_secs(5400)));
        assert!(parse_duration("90").is_err());
        assert!(parse_duration("-5m").is_err());
    }
}
