//! Reads `event` statements.

use std::sync::Arc;

use super::cursor::Cursor;
use super::declarations::{add_kind, attribute};
use super::expressions::Names;
use super::lexer::Token;
use crate::event::Kind;
use crate::expression::{Expression, Field, Operator};
use crate::pattern::{EventRule, Filter, Pattern};
use crate::{Error, Rules};

const MAX_TIMES: f64 = 100.0;

struct Reader<'a, 'b, 'c> {
    cursor: &'c mut Cursor<'a>,
    rules: &'b Rules,
    names: Names<'b>,
    sources: Vec<(usize, Vec<usize>)>,
    gates: Vec<(usize, Vec<Expression>)>,
    slots: usize,
}

/// Reads what follows the name, and says whether it has a report.
pub(super) fn statement(rules: &mut Rules, cursor: &mut Cursor, name: &str) -> Result<bool, Error> {
    let (mut reader, mut attributes) = (Reader::new(cursor, rules), Vec::<Arc<str>>::new());
    while reader.cursor.take(if attributes.is_empty() { "for" } else { "," }) {
        let Token::Word(key) = reader.cursor.peek(0) else {
            return Err(reader.cursor.lacks("a key", "name an attribute"));
        };
        attributes.push(attribute(reader.cursor, |name| reader.names.keys.contains(&name))?);
        reader.names.keys.push(key);
    }
    reader.cursor.expect("=", "event goal = every kick -> in_the_net")?;
    let (pattern, key_count, mut giving) = (reader.sequence()?, attributes.len(), Vec::new());
    let Reader { names, sources, gates, .. } = reader;
    while cursor.take(if giving.is_empty() { "giving" } else { "," }) {
        attributes.push(attribute(cursor, |name| attributes.iter().any(|it| **it == *name))?);
        cursor.expect("=", "giving player = a.id")?;
        giving.push(names.expression(cursor)?);
    }
    let report = cursor.take("report").then(|| names.template(cursor)).transpose()?;
    let (kind, is_reported) = (rules.kinds.len(), report.is_some());
    add_kind(rules, name, attributes);
    rules.events.push(EventRule { kind, key_count, pattern, sources, gates, giving, report });
    Ok(is_reported)
}

/// Reads a filter that stands alone, and gives the name that it has.
pub(super) fn subject<'a: 'b, 'b>(
    rules: &'b Rules,
    cursor: &mut Cursor<'a>,
) -> Result<(Filter, Names<'b>), Error> {
    let mut reader = Reader::new(cursor, rules);
    Ok((reader.filter()?, reader.names))
}

impl<'a: 'b, 'b, 'c> Reader<'a, 'b, 'c> {
    fn new(cursor: &'c mut Cursor<'a>, rules: &'b Rules) -> Self {
        Self {
            cursor,
            rules,
            names: Names::default(),
            sources: Vec::new(),
            gates: Vec::new(),
            slots: 0,
        }
    }

    /// Such as `a: kick(player = "ann")`.
    fn filter(&mut self) -> Result<Filter, Error> {
        let (slot, mut name) = (self.slots, None);
        if self.cursor.peek(1) == Token::Word(":") {
            let own = *name.insert(self.cursor.name("an item")?);
            if self.names.all.contains(&own) {
                let error = Error::new(
                    format!("another item is known as `{own}`"),
                    "give this another name",
                );
                return Err(self.cursor.error_behind(error));
            }
            self.cursor.skip();
        }
        let (mark, kind) = (self.cursor.mark(), self.cursor.dotted_name("an event")?);
        let kind = self.rules.kind(&kind).map_err(|error| self.cursor.place(error, mark))?;
        let inside = Names { own: Some(kind), ..self.names.clone() };
        let conditions = self.cursor.list(|cursor| inside.expression(cursor))?;
        conditions
            .iter()
            .try_for_each(|it| check_change(kind, it))
            .map_err(|error| self.cursor.place(error, mark))?;
        let attribute_of = |(index, key): (usize, &&str)| {
            conditions.iter().find_map(|it| equated(it, index)).or(kind.find(key)).ok_or_else(
                || {
                    let hint = format!(
                        "say which attribute holds it, as in `{}(ATTRIBUTE = {key})`",
                        kind.name
                    );
                    self.cursor.place(
                        Error::new(format!("{} has no `{key}` to go by", kind.name), hint),
                        mark,
                    )
                },
            )
        };
        let keys =
            self.names.keys.iter().enumerate().map(attribute_of).collect::<Result<Vec<_>, _>>()?;
        if !self.sources.contains(&(kind.index, keys.clone())) {
            self.sources.push((kind.index, keys.clone()));
        }
        let gate = conditions.iter().filter(|it| it.is_of_the_item_alone());
        self.gates.push((kind.index, gate.cloned().collect()));
        self.slots += 1;
        self.names.items.extend(name.map(|name| (name, slot, kind)));
        self.names.all.extend(name);
        Ok(Filter { kind: kind.index, slot, keys, conditions })
    }

    fn sequence(&mut self) -> Result<Arc<Pattern>, Error> {
        let mut pattern = self.alongside(0)?;
        while self.cursor.take("->") {
            pattern = Pattern::Then(pattern, self.alongside(0)?).into();
        }
        Ok(pattern)
    }

    /// The operators whose two sides run at once, and so cannot see each other's items. The loosest is level 0.
    fn alongside(&mut self, level: usize) -> Result<Arc<Pattern>, Error> {
        let Some(operators) = [&["or"][..], &["and"], &["unless", "until"]].get(level).copied()
        else {
            return self.prefixed();
        };
        let (outer, mut least) = (self.names.items.len(), None);
        if operators.contains(&"until") && self.cursor.take("at") {
            self.cursor.expect("least", "at least 2 a until b")?;
            least = Some(self.cursor.number_in("a count", [1.0, 1e9])? as u32);
        }
        let mut left = self.alongside(level + 1)?;
        if least.is_some() && !self.cursor.is_at("until") {
            return Err(self
                .cursor
                .lacks("`until`", "write it as in `at least 2 a until b`, or `2 times a`"));
        }
        while let Some(&operator) = operators.iter().find(|word| self.cursor.take(word)) {
            let hidden = self.names.items.split_off(outer);
            let sides = [left, self.alongside(level + 1)?];
            if operator == "unless" {
                self.names.items.truncate(outer);
            }
            self.names.items.extend(hidden);
            left = Arc::new(match (operator, sides) {
                ("or", sides) => Pattern::Either(sides),
                ("and", sides) => Pattern::Both(sides),
                ("unless", sides) => Pattern::Unless(sides),
                (_, [each, end]) => {
                    Pattern::Until([Pattern::Every(each).into(), end], least.take().unwrap_or(0))
                }
            });
        }
        Ok(left)
    }

    fn prefixed(&mut self) -> Result<Arc<Pattern>, Error> {
        self.cursor.descend()?;
        let pattern = if self.cursor.take("every") {
            Pattern::Every(self.prefixed()?).into()
        } else if self.cursor.take("no") {
            let (outer, guard) = (self.names.items.len(), self.prefixed()?);
            self.names.items.truncate(outer);
            self.cursor.expect("for", "no answer for 30s")?;
            Pattern::Unless([Pattern::Wait(self.cursor.time()?).into(), guard]).into()
        } else if let Token::Number(_) = self.cursor.peek(0) {
            let times = self.cursor.number_in("a count", [1.0, MAX_TIMES])? as usize;
            self.cursor.expect("times", "3 times kick").and_then(|()| self.cursor.count(times))?;
            let once = self.prefixed()?;
            (1..times).fold(once.clone(), |before, _| Pattern::Then(before, once.clone()).into())
        } else {
            self.qualified()?
        };
        self.cursor.ascend();
        Ok(pattern)
    }

    fn qualified(&mut self) -> Result<Arc<Pattern>, Error> {
        let mut pattern = if self.cursor.take("(") {
            let inner = self.sequence()?;
            self.cursor.expect(")", "(a and b) within 5s").map(|()| inner)?
        } else if self.cursor.take("wait") {
            Pattern::Wait(self.cursor.time()?).into()
        } else if self.cursor.is_at("not") {
            return Err(self
                .cursor
                .error("a pattern has no `not`", "write `no a for 30s`, or `b unless a`"));
        } else {
            Pattern::Item(self.filter()?).into()
        };
        loop {
            pattern = Arc::new(if self.cursor.take("within") {
                Pattern::Within(pattern, self.cursor.time()?)
            } else if self.cursor.take("where") {
                if !self.cursor.is_at("(") {
                    return Err(self
                        .cursor
                        .lacks("`(`", "write it as in `where (a.team = b.team)`"));
                }
                Pattern::Where(pattern, self.cursor.list(|cursor| self.names.expression(cursor))?)
            } else {
                return Ok(pattern);
            });
            self.cursor.count(1)?;
        }
    }
}

/// The attribute that a condition says is equal to a key.
fn equated(condition: &Expression, key: usize) -> Option<usize> {
    let Expression::Binary(Operator::Equal, sides) = condition else { return None };
    match **sides {
        [Expression::Field(None, Field::Attribute(attribute)), Expression::Key(it)]
        | [Expression::Key(it), Expression::Field(None, Field::Attribute(attribute))] => {
            (it == key).then_some(attribute)
        }
        _ => None,
    }
}

/// The `attribute` of a change is a name, although it is written as a text.
fn check_change(kind: &Kind, condition: &Expression) -> Result<(), Error> {
    if let Expression::Binary(Operator::Equal, sides) = condition
        && let [Expression::Field(None, Field::Attribute(0)), Expression::Constant(value)] =
            &**sides
        && let Some((entity, name)) = kind.name.strip_suffix(".changed").zip(value.as_text())
        && kind.find(name).is_none()
    {
        return Err(Error::unknown(
            format!("{entity} has no attribute `{name}`"),
            name,
            kind.names(),
        ));
    }
    Ok(())
}
