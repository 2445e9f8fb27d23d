//! Reads conditions, computed attributes and the texts of reports.

use super::cursor::Cursor;
use super::declarations::TIMES;
use super::lexer::Token;
use crate::event::Kind;
use crate::expression::{Expression, Field, Function, Operator, Template};
use crate::{Error, Value};

/// From the loosest to the tightest. `not` binds between `and` and the comparisons.
const LEVELS: [&[(&str, Operator)]; 5] = [
    &[("or", Operator::Or)],
    &[("and", Operator::And)],
    &[
        ("=", Operator::Equal),
        ("!=", Operator::Unequal),
        ("<", Operator::Less),
        ("<=", Operator::AtMost),
        (">", Operator::Greater),
        (">=", Operator::AtLeast),
        ("contains", Operator::Contains),
    ],
    &[("+", Operator::Plus), ("-", Operator::Minus)],
    &[("*", Operator::Times), ("/", Operator::Over)],
];
const COMPARISONS: usize = 2;
const SUMS: usize = 3;
const FUNCTIONS: [&str; 6] = ["abs", "round", "clock", "either", "count", "distance"];

/// What an expression can refer to.
#[derive(Clone, Default)]
pub(super) struct Names<'a> {
    pub keys: Vec<&'a str>,
    /// The items that it can see, each with its slot.
    pub items: Vec<(&'a str, usize, &'a Kind)>,
    /// All that the rule has named so far.
    pub all: Vec<&'a str>,
    /// The kind of the item that is tested.
    pub own: Option<&'a Kind>,
}

impl Names<'_> {
    pub fn expression(&self, cursor: &mut Cursor) -> Result<Expression, Error> {
        self.level(cursor, 0)
    }

    /// One that ends before any comparison or logic.
    pub fn sum(&self, cursor: &mut Cursor) -> Result<Expression, Error> {
        self.level(cursor, SUMS)
    }

    pub fn template(&self, cursor: &mut Cursor) -> Result<Template, Error> {
        let (text, mut pieces, mut done) = (cursor.text("the words of the report")?, Vec::new(), 0);
        while let Some(open) = text[done..].find('{').map(|it| done + it) {
            let unclosed =
                || cursor.error_behind(Error::new("a `{` in this text has no `}`", "close it"));
            let close = open + text[open..].find('}').ok_or_else(unclosed)?;
            let mut inner = cursor.inside(open + 1..close)?;
            pieces.extend([
                Expression::Constant(text[done..open].into()),
                self.expression(&mut inner)?,
            ]);
            inner.finish("the expression")?;
            done = close + 1;
        }
        pieces.push(Expression::Constant(text[done..].into()));
        Ok(Template(pieces))
    }

    fn level(&self, cursor: &mut Cursor, level: usize) -> Result<Expression, Error> {
        let Some(operators) = LEVELS.get(level) else { return self.nested(cursor, Self::term) };
        if level == COMPARISONS && cursor.take("not") {
            return Ok(Expression::Not(
                self.nested(cursor, |it, cursor| it.level(cursor, level))?.into(),
            ));
        }
        let mut left = self.level(cursor, level + 1)?;
        if level == COMPARISONS && cursor.take("in") {
            if !cursor.is_at("(") {
                return Err(cursor.lacks("`(`", "write it as in `name in (\"a\", \"b\")`"));
            }
            return Ok(Expression::In(left.into(), cursor.list(|cursor| self.sum(cursor))?));
        }
        while let Some(&(_, operator)) = operators.iter().find(|(word, _)| cursor.take(word)) {
            left = Expression::Binary(operator, [left, self.level(cursor, level + 1)?].into());
            if level == COMPARISONS {
                break;
            }
        }
        Ok(left)
    }

    fn nested(
        &self,
        cursor: &mut Cursor,
        read: impl FnOnce(&Self, &mut Cursor) -> Result<Expression, Error>,
    ) -> Result<Expression, Error> {
        cursor.descend()?;
        read(self, cursor).inspect(|_| cursor.ascend())
    }

    fn term(&self, cursor: &mut Cursor) -> Result<Expression, Error> {
        let constant = match (cursor.peek(0), cursor.peek(1)) {
            (Token::Number(number), _) => number.into(),
            (Token::Time(time), _) => time.as_secs_f64().into(),
            (Token::Text(text), _) => text.into(),
            (Token::Word(word @ ("true" | "false")), _) => (word == "true").into(),
            (Token::Word("none"), _) => Value::None,
            (Token::Word("-"), _) => {
                cursor.skip();
                let operands = [Expression::Constant(0.0.into()), self.nested(cursor, Self::term)?];
                return Ok(Expression::Binary(Operator::Minus, operands.into()));
            }
            (Token::Word("("), _) => {
                cursor.skip();
                let inner = self.expression(cursor)?;
                return cursor.expect(")", "(a + b) / 2").map(|()| inner);
            }
            (Token::Word(word), Token::Word("(")) if word.starts_with(char::is_alphabetic) => {
                return self.call(cursor);
            }
            (Token::Word(word), _)
                if word.starts_with(|it: char| it.is_alphabetic() || it == '_') =>
            {
                return self.reference(cursor);
            }
            _ => {
                return Err(
                    cursor.lacks("a value", "give a number, a text in quotes, or an attribute")
                );
            }
        };
        cursor.skip();
        Ok(Expression::Constant(constant))
    }

    /// The slot and the kind of the item whose name comes next.
    fn item(&self, cursor: &mut Cursor) -> Result<(usize, &Kind), Error> {
        let name = cursor.name("an item")?;
        let found =
            self.items.iter().find(|(it, ..)| *it == name).map(|&(_, slot, kind)| (slot, kind));
        found.ok_or_else(|| {
            let message = format!("no item is known as `{name}` here");
            cursor.error_behind(match self.all.contains(&name) {
                true => Error::new(
                    message,
                    "a filter sees only what comes before a `->`; join the two with `where (...)`",
                ),
                false if self.all.is_empty() => {
                    Error::new(message, format!("name one, as in `{name}: KIND(...)`"))
                }
                false => Error::unknown(message, name, self.items.iter().map(|(name, ..)| *name)),
            })
        })
    }

    fn reference(&self, cursor: &mut Cursor) -> Result<Expression, Error> {
        if cursor.peek(1) == Token::Word(".") {
            let (slot, kind) = self.item(cursor)?;
            cursor.skip();
            let name = cursor.name("an attribute")?;
            let field = field(kind, name, &[]).map_err(|error| cursor.error_behind(error))?;
            return Ok(Expression::Field(Some(slot), field));
        }
        let name = cursor.name("an attribute")?;
        let key = self.keys.iter().position(|key| *key == name).map(Expression::Key);
        let error = match (self.own.map(|kind| field(kind, name, &self.keys)), key) {
            (Some(Ok(field)), _) => return Ok(Expression::Field(None, field)),
            (_, Some(key)) => return Ok(key),
            (Some(Err(error)), _) => {
                Error { hint: error.hint + "; a text needs double quotes", ..error }
            }
            (None, _) => Error::new(
                format!("`{name}` is not known here"),
                format!(
                    "say whose it is, as in `{}.{name}`",
                    self.items.first().map_or("a", |it| it.0)
                ),
            ),
        };
        Err(cursor.error_behind(error))
    }

    fn call(&self, cursor: &mut Cursor) -> Result<Expression, Error> {
        let (mark, name) = (cursor.mark(), cursor.choose("a function", &FUNCTIONS)?);
        let wrong = |cursor: &Cursor, example: &str| {
            cursor.place(
                Error::new(
                    format!("`{name}` does not take that"),
                    format!("write it as in `{example}`"),
                ),
                mark,
            )
        };
        if name == "count" || name == "distance" {
            let items = cursor.list(|cursor| self.item(cursor))?;
            let point = |slot, kind: &Kind| {
                let [x, y] = ["x", "y"]
                    .map(|it| Some(Expression::Field(slot, Field::Attribute(kind.find(it)?))));
                Some([x?, y?])
            };
            let ends = match (name, &items[..]) {
                ("count", &[(slot, _)]) => return Ok(Expression::Count(slot)),
                ("count", _) => return Err(wrong(cursor, "count(a)")),
                (_, &[(a, of_a), (b, of_b)]) => point(Some(a), of_a).zip(point(Some(b), of_b)),
                (_, &[(a, of_a)]) => {
                    point(Some(a), of_a).zip(self.own.and_then(|own| point(None, own)))
                }
                _ => None,
            };
            let (from, to) =
                ends.ok_or_else(|| wrong(cursor, "distance(a, b)`, of items with `x` and `y"))?;
            return Ok(Expression::Call(Function::Distance, [from, to].concat()));
        }
        let arguments = cursor.list(|cursor| self.expression(cursor))?;
        let function = match (name, arguments.len()) {
            ("abs", 1) => Function::Abs,
            ("round", 1) => Function::Round,
            ("clock", 1) => Function::Clock,
            ("either", 2..) => Function::Either,
            ("either", _) => return Err(wrong(cursor, "either(a.name, b.name)")),
            _ => return Err(wrong(cursor, &format!("{name}(a.end)"))),
        };
        Ok(Expression::Call(function, arguments))
    }
}

/// An error may suggest one of the `others` too.
fn field(kind: &Kind, name: &str, others: &[&str]) -> Result<Field, Error> {
    match name {
        "start" => Ok(Field::Start),
        "end" => Ok(Field::End),
        _ => kind.find(name).map(Field::Attribute).ok_or_else(|| {
            let known = kind.names().chain(TIMES).chain(others.iter().copied());
            Error::unknown(format!("{} has no attribute `{name}`", kind.name), name, known)
        }),
    }
}
