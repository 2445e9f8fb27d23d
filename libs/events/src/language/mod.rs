//! Reads the language of rules. Names are checked as they are read, so a rule can use only what comes before it.

mod cursor;
mod declarations;
mod expressions;
mod formulas;
mod lexer;
mod patterns;

use std::sync::Arc;

use self::cursor::Cursor;
use self::expressions::Names;
use crate::logic::ExpectationRule;
use crate::{Error, Report, Rules};

const FORMAT_VERSION: f64 = 1.0;
const STATEMENTS: [&str; 11] = [
    "snapshot", "limit", "entity", "input", "places", "area", "line", "point", "context", "event",
    "expect",
];

/// Adds a text's statements to some rules.
pub(crate) fn parse(rules: &mut Rules, file: &str, text: &str) -> Result<(), Error> {
    let (mut cursor, mut named) = (Cursor::new(file, text, 0..text.len())?, Vec::new());
    if !cursor.take("version") {
        return Err(cursor.error("the rules have no version", "begin the file with `version 1`"));
    }
    if cursor.number("the version")? != FORMAT_VERSION {
        let hint = "this release reads version 1";
        return Err(cursor.error_behind(Error::new("that version of the rules is not known", hint)));
    }
    while !cursor.is_at_the_end() {
        cursor.begin_statement();
        match cursor.choose("a statement", &STATEMENTS)? {
            statement @ ("event" | "expect") => {
                let name: Arc<str> = cursor.name("the rule")?.into();
                if named.contains(&name) {
                    let error = Error::new(
                        format!("there is a rule `{name}` already"),
                        "give this another name",
                    );
                    return Err(cursor.error_behind(error));
                }
                named.push(name.clone());
                rule(rules, &mut cursor, name, statement == "expect")?;
            }
            statement => declarations::parse(statement, rules, &mut cursor)?,
        }
    }
    Ok(())
}

fn rule(
    rules: &mut Rules,
    cursor: &mut Cursor,
    name: Arc<str>,
    is_expectation: bool,
) -> Result<(), Error> {
    if !is_expectation && !rules.events.iter().any(|rule| rules.kinds[rule.kind].name == name) {
        declarations::check_is_free(rules, cursor, &name)?;
    }
    rules.reports.retain(|report| report.rule != name);
    rules.expectations.retain(|rule| rule.name != name);
    rules
        .events
        .iter_mut()
        .filter(|it| rules.kinds[it.kind].name == name)
        .for_each(|it| it.report = None);
    let is_reported = match is_expectation {
        true => formulas::statement(rules, cursor, &name).map(|()| true)?,
        false => patterns::statement(rules, cursor, &name)?,
    };
    let usual = name.replace('_', " ") + if is_expectation { " was violated" } else { "" };
    let title = if cursor.take("called") { cursor.text("a few words")?.into() } else { usual };
    if let Some(twin) = rules.reports.iter().find(|it| is_reported && it.title == title) {
        let message = format!("the rule `{}` is called {title:?} already", twin.rule);
        return Err(
            cursor.error_behind(Error::new(message, "give this another title with `called`"))
        );
    }
    let report = Report { rule: name, is_expectation, title, file: cursor.file.into() };
    rules.reports.extend(is_reported.then_some(report));
    Ok(())
}

/// Reads a condition and an expectation. With no rules, any proposition will do.
pub(crate) fn parse_expectation(
    rules: Option<&Rules>,
    name: &str,
    [condition, expectation]: [&str; 2],
) -> Result<ExpectationRule, Error> {
    let (mut rule, names) =
        (ExpectationRule { name: name.into(), ..Default::default() }, Names::default());
    for (part, text) in [("condition", condition), ("expectation", expectation)] {
        let mut cursor = Cursor::new(part, text, 0..text.len())?;
        let mut reader =
            formulas::Reader { cursor: &mut cursor, rules, names: &names, rule: &mut rule };
        match part {
            "condition" => reader.condition()?,
            _ => reader.rule.expectation = reader.formula()?,
        }
        cursor.finish("the formula")?;
    }
    Ok(rule)
}
