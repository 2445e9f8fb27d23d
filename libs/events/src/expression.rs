//! Conditions and computed attributes.

use std::borrow::Cow;

use crate::{Event, Value};

#[derive(Clone, Debug)]
pub(crate) enum Expression {
    Constant(Value),
    /// An index into the rule's keys.
    Key(usize),
    /// Of the item that is tested, or of the one in a slot.
    Field(Option<usize>, Field),
    Count(usize),
    Not(Box<Self>),
    Binary(Operator, Box<[Self; 2]>),
    In(Box<Self>, Vec<Self>),
    Call(Function, Vec<Self>),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Field {
    Attribute(usize),
    Start,
    End,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Operator {
    Or,
    And,
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Contains,
    Plus,
    Minus,
    Times,
    Over,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Function {
    Abs,
    Round,
    Clock,
    Either,
    /// Between two pairs of coordinates.
    Distance,
}

/// An item that a filter has taken.
#[derive(Clone)]
pub(crate) struct Part {
    /// Each filter of a rule has its own.
    pub slot: usize,
    pub event: Event,
    /// How many it stands for.
    pub times: u32,
}

/// What an expression can see.
#[derive(Clone, Copy, Default)]
pub(crate) struct Scope<'a> {
    pub keys: &'a [Value],
    pub item: Option<&'a Event>,
    pub parts: &'a [Part],
    pub outer: Option<&'a Scope<'a>>,
}

impl<'a> Scope<'a> {
    pub fn with(&'a self, parts: &'a [Part]) -> Self {
        Self { parts, outer: Some(self), ..*self }
    }

    /// The latest first.
    fn in_slot(&self, slot: usize) -> impl Iterator<Item = &'a Part> {
        let scopes = std::iter::successors(Some(*self), |scope| scope.outer.copied());
        scopes.flat_map(|scope| scope.parts.iter().rev()).filter(move |part| part.slot == slot)
    }
}

impl Expression {
    /// Whether it needs nothing but the item that is tested.
    pub fn is_of_the_item_alone(&self) -> bool {
        let all = |parts: &[Self]| parts.iter().all(Self::is_of_the_item_alone);
        match self {
            Self::Constant(_) | Self::Field(None, _) => true,
            Self::Key(_) | Self::Field(Some(_), _) | Self::Count(_) => false,
            Self::Not(inner) => inner.is_of_the_item_alone(),
            Self::Binary(_, both) => all(&**both),
            Self::In(sought, among) => sought.is_of_the_item_alone() && all(among),
            Self::Call(_, arguments) => all(arguments),
        }
    }

    pub fn holds(&self, scope: &Scope) -> bool {
        match self {
            Self::Not(inner) => !inner.holds(scope),
            Self::Binary(Operator::And, both) => both.iter().all(|it| it.holds(scope)),
            Self::Binary(Operator::Or, both) => both.iter().any(|it| it.holds(scope)),
            Self::Binary(Operator::Equal, both) => both[0].value(scope) == both[1].value(scope),
            Self::In(sought, among) => {
                let sought = sought.value(scope);
                among.iter().any(|it| it.value(scope) == sought)
            }
            _ => self.value(scope).is_true(),
        }
    }

    pub fn value<'a>(&'a self, scope: &Scope<'a>) -> Cow<'a, Value> {
        Cow::Owned(match self {
            Self::Constant(value) => return Cow::Borrowed(value),
            Self::Key(index) => return Cow::Borrowed(&scope.keys[*index]),
            Self::Field(slot, field) => {
                let event = match slot {
                    Some(slot) => scope.in_slot(*slot).next().map(|part| &part.event),
                    None => scope.item,
                };
                match (event, field) {
                    (None, _) => Value::None,
                    (Some(it), Field::Attribute(index)) => {
                        return Cow::Borrowed(&it.0.values[*index]);
                    }
                    (Some(it), Field::Start) => it.start().as_secs_f64().into(),
                    (Some(it), Field::End) => it.end().as_secs_f64().into(),
                }
            }
            Self::Count(slot) => {
                scope.in_slot(*slot).map(|it| f64::from(it.times)).sum::<f64>().into()
            }
            Self::Not(_)
            | Self::In(..)
            | Self::Binary(Operator::And | Operator::Or | Operator::Equal, _) => {
                self.holds(scope).into()
            }
            Self::Binary(operator, both) => {
                operator.apply(&both[0].value(scope), &both[1].value(scope))
            }
            Self::Call(function, arguments) => function.apply(arguments, scope),
        })
    }
}

impl Operator {
    /// Where the types do not fit, a sum is none and a comparison is false.
    fn apply(self, left: &Value, right: &Value) -> Value {
        let order = match (left, right) {
            (Value::Number(_), Value::Number(_)) | (Value::Text(_), Value::Text(_)) => {
                Some(left.cmp(right))
            }
            _ => None,
        };
        let numbers = left.as_number().zip(right.as_number());
        match self {
            Self::Or => (left.is_true() || right.is_true()).into(),
            Self::And => (left.is_true() && right.is_true()).into(),
            Self::Equal => (left == right).into(),
            Self::Unequal => (left != right).into(),
            Self::Less => order.is_some_and(|it| it.is_lt()).into(),
            Self::AtMost => order.is_some_and(|it| it.is_le()).into(),
            Self::Greater => order.is_some_and(|it| it.is_gt()).into(),
            Self::AtLeast => order.is_some_and(|it| it.is_ge()).into(),
            Self::Contains => {
                left.as_text().zip(right.as_text()).is_some_and(|(a, b)| a.contains(b)).into()
            }
            Self::Plus => numbers.map(|(a, b)| a + b).into(),
            Self::Minus => numbers.map(|(a, b)| a - b).into(),
            Self::Times => numbers.map(|(a, b)| a * b).into(),
            Self::Over => numbers.map(|(a, b)| a / b).into(),
        }
    }
}

impl Function {
    fn apply(self, arguments: &[Expression], scope: &Scope) -> Value {
        let number = |index: usize| arguments[index].value(scope).as_number();
        match self {
            Self::Abs => number(0).map(f64::abs).into(),
            Self::Round => number(0).map(f64::round).into(),
            Self::Clock => {
                let show = |it: u64| format!("{:02}:{:02}:{:02}", it / 3600, it / 60 % 60, it % 60);
                number(0).map(|seconds| show(seconds as u64)).into()
            }
            Self::Either => {
                let mut values = arguments.iter().map(|it| it.value(scope));
                values.find(|it| **it != Value::None).map(Cow::into_owned).unwrap_or_default()
            }
            Self::Distance => {
                let across = |axis: usize| Some(number(axis)? - number(axis + 2)?);
                across(0).zip(across(1)).map(|(x, y)| (x * x + y * y).sqrt()).into()
            }
        }
    }
}

/// A text with expressions in it. Its plain parts are constants.
#[derive(Clone, Debug)]
pub(crate) struct Template(pub Vec<Expression>);

impl Template {
    pub fn fill(&self, scope: &Scope) -> String {
        self.0.iter().map(|piece| piece.value(scope).to_string()).collect()
    }
}
