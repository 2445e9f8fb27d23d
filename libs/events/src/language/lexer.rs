use std::ops::Range;
use std::time::Duration;

use crate::Error;

/// Those that begin with another come first.
const SIGNS: [&str; 17] =
    ["->", "<=", ">=", "!=", "==", "=", "<", ">", "(", ")", ",", ":", ".", "+", "-", "*", "/"];
/// In nanoseconds.
const UNITS: [(&str, f64); 4] = [("ms", 1e6), ("s", 1e9), ("m", 60e9), ("h", 3600e9)];
const LONGEST: Duration = Duration::from_hours(100 * 365 * 24);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Token<'a> {
    /// A keyword, a name or a sign. `#once` and `#97` are words too.
    Word(&'a str),
    Number(f64),
    Time(Duration),
    /// Without its quotes.
    Text(&'a str),
    End,
}

/// With where it is.
pub(super) type Placed<'a> = (Token<'a>, Range<usize>);

/// The tokens in a part of a text. The last is the end. An error has its offset.
pub(super) fn tokens(text: &str, part: Range<usize>) -> Result<Vec<Placed<'_>>, (Error, usize)> {
    let (mut rest, mut tokens) = (text[part.clone()].trim_start_matches('\u{feff}'), Vec::new());
    loop {
        rest = rest.trim_start();
        let offset = part.end - rest.len();
        let (token, length) = match rest.chars().next() {
            None => break,
            Some('#') if !is_nominal(rest) => {
                rest = rest.trim_start_matches(|it| it != '\n');
                continue;
            }
            Some(first) => token(rest, first).map_err(|error| (error, offset))?,
        };
        tokens.push((token, offset..offset + length));
        rest = &rest[length..];
    }
    let end = tokens.last().map_or(part.start, |(_, place)| place.end);
    tokens.push((Token::End, end..end));
    Ok(tokens)
}

fn word_length(text: &str) -> usize {
    text.find(|it: char| !it.is_alphanumeric() && it != '_').unwrap_or(text.len())
}

fn is_nominal(text: &str) -> bool {
    let word = &text[1..][..word_length(&text[1..])];
    word == "once" || word.parse::<u64>().is_ok()
}

fn token(rest: &str, first: char) -> Result<(Token<'_>, usize), Error> {
    let word = |length: usize| Ok((Token::Word(&rest[..length]), length));
    match first {
        '#' => word(1 + word_length(&rest[1..])),
        '"' => match rest[1..].find(['"', '\n']).filter(|&end| rest[1 + end..].starts_with('"')) {
            Some(end) => Ok((Token::Text(&rest[1..=end]), end + 2)),
            None => Err(Error::new("this text has no end", "close it with \" on the same line")),
        },
        '0'..='9' => quantity(rest),
        _ if word_length(rest) > 0 => word(word_length(rest)),
        _ => match SIGNS.iter().find(|sign| rest.starts_with(**sign)) {
            Some(&"==") => Ok((Token::Word("="), 2)),
            Some(sign) => word(sign.len()),
            None => Err(Error::new(
                format!("{first:?} has no meaning here"),
                "a text is in double quotes, a comment begins with #, and the logic is `and`, `or` and `not`",
            )),
        },
    }
}

/// A number, or a time such as `1h30m`.
fn quantity(text: &str) -> Result<(Token<'_>, usize), Error> {
    let length = text.find(|it: char| !it.is_alphanumeric() && it != '.').unwrap_or(text.len());
    let wrong = || {
        let hint =
            "write a number as 1.5, and a time of up to 100 years as 500ms, 30s, 5m or 1h30m";
        Error::new(format!("`{}` is no number or time", &text[..length]), hint)
    };
    let (mut rest, mut nanoseconds) = (&text[..length], 0.0);
    if let Some(number) = rest.parse().ok().filter(|it: &f64| it.is_finite()) {
        return Ok((Token::Number(number), length));
    }
    while !rest.is_empty() {
        let (digits, tail) = rest.split_at(rest.find(char::is_alphabetic).ok_or_else(wrong)?);
        let (unit, tail) =
            tail.split_at(tail.find(|it: char| !it.is_alphabetic()).unwrap_or(tail.len()));
        let (_, size) = UNITS.iter().find(|(name, _)| *name == unit).ok_or_else(wrong)?;
        (nanoseconds, rest) =
            (nanoseconds + digits.parse::<f64>().map_err(|_| wrong())? * size, tail);
    }
    let time =
        Some(Duration::from_nanos(nanoseconds.round() as u64)).filter(|time| *time <= LONGEST);
    Ok((Token::Time(time.ok_or_else(wrong)?), length))
}
