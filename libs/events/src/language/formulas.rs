//! Reads `expect` statements, and formulas of temporal logic.

use std::sync::Arc;

use super::cursor::Cursor;
use super::expressions::Names;
use super::lexer::Token;
use super::patterns;
use crate::expression::Expression;
use crate::logic::{Argument, Bound, ExpectationRule, Node, Question};
use crate::world::{BUILT_IN, Inference};
use crate::{Error, Rules};

const PREFIXES: [&str; 7] =
    ["not", "next", "previously", "eventually", "always", "once", "historically"];

pub(super) struct Reader<'a, 'b> {
    pub cursor: &'b mut Cursor<'a>,
    pub rules: Option<&'b Rules>,
    pub names: &'b Names<'b>,
    pub rule: &'b mut ExpectationRule,
}

/// Reads what follows the name.
pub(super) fn statement(
    rules: &mut Rules,
    cursor: &mut Cursor,
    name: &Arc<str>,
) -> Result<(), Error> {
    let (mut rule, mut names) =
        (ExpectationRule { name: name.clone(), ..Default::default() }, Names::default());
    if cursor.take("for") {
        let filter;
        (filter, names) = patterns::subject(rules, cursor)?;
        let filter = rule.subject.insert(filter);
        if rules.entities.iter().any(|entity| entity.state == filter.kind) {
            let hint = "a rule is started for an event, such as `KIND.appeared`";
            return Err(cursor.error_behind(Error::new("that is an entity", hint)));
        }
    }
    let mut reader = Reader { cursor, rules: Some(rules), names: &names, rule: &mut rule };
    match reader.cursor.take("when") {
        true => reader.condition()?,
        false => (reader.rule.condition, reader.rule.fires_once) = (reader.add(Node::True), true),
    }
    reader.cursor.expect("then", "expect NAME when CONDITION then EXPECTATION")?;
    reader.rule.expectation = reader.formula()?;
    reader.rule.unless =
        reader.cursor.take("unless").then(|| reader.of_the_past(Reader::formula)).transpose()?;
    rule.report = cursor.take("report").then(|| names.template(cursor)).transpose()?;
    rules.expectations.push(rule.into());
    Ok(())
}

impl Reader<'_, '_> {
    pub fn condition(&mut self) -> Result<(), Error> {
        let is_first = self.cursor.take("first");
        self.rule.condition = self.of_the_past(Self::formula)?;
        self.rule.fires_once =
            is_first || matches!(self.rule.nodes[self.rule.condition], Node::FirstState);
        Ok(())
    }

    pub fn formula(&mut self) -> Result<usize, Error> {
        self.cursor.descend()?;
        let mut node =
            self.joined("or", Node::Or, |it| it.joined("and", Node::And, Self::temporal))?;
        if self.cursor.take("implies") {
            let (unless, then) = (self.add(Node::Not(node)), self.formula()?);
            node = self.add(Node::Or(unless, then));
        }
        self.cursor.ascend();
        Ok(node)
    }

    fn add(&mut self, node: Node) -> usize {
        self.rule.nodes.push(node);
        self.rule.nodes.len() - 1
    }

    /// What must be known at once.
    fn of_the_past(&mut self, read: fn(&mut Self) -> Result<usize, Error>) -> Result<usize, Error> {
        let (mark, first, node) = (self.cursor.mark(), self.rule.nodes.len(), read(self)?);
        if self.rule.nodes[first..].iter().any(|it| matches!(it, Node::Next(_) | Node::Until(..))) {
            let hint = "`next`, `until`, `eventually` and `always` belong in the expectation";
            return Err(self
                .cursor
                .place(Error::new("this condition looks into the future", hint), mark));
        }
        Ok(node)
    }

    fn joined(
        &mut self,
        word: &str,
        join: fn(usize, usize) -> Node,
        read: fn(&mut Self) -> Result<usize, Error>,
    ) -> Result<usize, Error> {
        let mut node = read(self)?;
        while self.cursor.take(word) {
            let right = read(self)?;
            node = self.add(join(node, right));
        }
        Ok(node)
    }

    fn temporal(&mut self) -> Result<usize, Error> {
        let left = self.prefixed()?;
        let Some(word) = ["until", "since"].into_iter().find(|word| self.cursor.take(word)) else {
            return Ok(left);
        };
        let right = self.temporal()?;
        let node = if word == "until" {
            Node::Until(left, right, self.bound()?)
        } else {
            Node::Since(left, right)
        };
        Ok(self.add(node))
    }

    fn bound(&mut self) -> Result<Bound, Error> {
        let Some(word) = ["within", "by"].into_iter().find(|word| self.cursor.take(word)) else {
            return Ok(Bound::None);
        };
        if let (Token::Number(_), Token::Word(_) | Token::End) =
            (self.cursor.peek(0), self.cursor.peek(1))
            && self.cursor.peek(1) != Token::Word("*")
        {
            self.cursor.time()?;
        }
        let index = self.rule.times.len();
        self.rule.times.push(self.names.sum(self.cursor)?);
        Ok(if word == "by" { Bound::By(index) } else { Bound::Within(index) })
    }

    fn prefixed(&mut self) -> Result<usize, Error> {
        self.cursor.descend()?;
        let node = match PREFIXES.into_iter().find(|word| self.cursor.take(word)) {
            None => self.simple()?,
            Some(word @ ("not" | "next" | "previously")) => {
                let operator = match word {
                    "not" => Node::Not,
                    "next" => Node::Next,
                    _ => Node::Previous,
                };
                let inner = self.prefixed()?;
                self.add(operator(inner))
            }
            Some(word) => {
                // Always is not eventually not, and historically is not once not.
                let is_dual = matches!(word, "always" | "historically");
                let dual =
                    |it: &mut Self, node| if is_dual { it.add(Node::Not(node)) } else { node };
                let inner = self.prefixed()?;
                let (any, inner) = (self.add(Node::True), dual(self, inner));
                let node = match word {
                    "eventually" | "always" => Node::Until(any, inner, self.bound()?),
                    _ => Node::Since(any, inner),
                };
                let node = self.add(node);
                dual(self, node)
            }
        };
        self.cursor.ascend();
        Ok(node)
    }

    fn simple(&mut self) -> Result<usize, Error> {
        let node = match self.cursor.peek(0) {
            Token::Word("(") => {
                self.cursor.skip();
                let inner = self.formula()?;
                return self.cursor.expect(")", "(a or b) until c").map(|()| inner);
            }
            Token::Word("true") => Node::True,
            Token::Word("false") => Node::Not(self.add(Node::True)),
            Token::Word("#once") => Node::FirstState,
            Token::Word(word) if let Some(Ok(state)) = word.strip_prefix('#').map(str::parse) => {
                Node::State(state)
            }
            _ => {
                let question = self.proposition()?;
                if !self.cursor.take("began") {
                    return Ok(self.add(Node::Holds(question)));
                }
                self.cursor.expect("when", "pass(ann, bob) began when offside(bob)")?;
                let then = self.of_the_past(Self::prefixed)?;
                return Ok(self.add(Node::Began(question, then)));
            }
        };
        self.cursor.skip();
        Ok(self.add(node))
    }

    fn proposition(&mut self) -> Result<usize, Error> {
        let (mark, name) = (self.cursor.mark(), self.cursor.dotted_name("a proposition")?);
        let arguments = self.cursor.list(|cursor| argument(cursor, self.names))?;
        let checked = self.rules.map_or(Ok(()), |rules| check(rules, &name, arguments.len()));
        checked.map_err(|error| self.cursor.place(error, mark))?;
        self.rule.questions.push(Question { name: name.into(), arguments });
        Ok(self.rule.questions.len() - 1)
    }
}

/// A lone word stands for itself.
fn argument(cursor: &mut Cursor, names: &Names) -> Result<Argument, Error> {
    match (cursor.peek(0), cursor.peek(1)) {
        (Token::Word("true" | "false" | "none"), _) => names.expression(cursor).map(Some),
        (Token::Word(word), Token::Word("," | ")")) if !names.all.contains(&word) => {
            cursor.name("a value")?;
            Ok((word != "_").then(|| Expression::Constant(word.into())))
        }
        _ => names.expression(cursor).map(Some),
    }
}

/// A proposition is of an entity's attribute or context, or of an event.
fn check(rules: &Rules, name: &str, arguments: usize) -> Result<(), Error> {
    let of_entities =
        rules.entities.iter().flat_map(|it| &rules.kinds[it.state].attributes[BUILT_IN.len()..]);
    let is_motion = |kind: usize| {
        rules
            .entities
            .iter()
            .any(|it| [it.state, it.of(Inference::VelocityChanged)].contains(&kind))
    };
    let events = rules.kinds.iter().filter(|kind| !is_motion(kind.index));
    let takes = match events.clone().rfind(|kind| *kind.name == *name) {
        _ if of_entities.clone().any(|it| **it == *name) => vec!["the entity's id", "the value"],
        Some(kind) => kind.names().collect(),
        None => {
            let known = of_entities.chain(events.map(|kind| &kind.name)).map(|name| &**name);
            return Err(Error::unknown(
                format!("no attribute, context or event is called `{name}`"),
                name,
                known,
            ));
        }
    };
    match arguments > takes.len() {
        true => Err(Error::new(
            format!("`{name}` has too many arguments"),
            format!("it takes ({})", takes.join(", ")),
        )),
        false => Ok(()),
    }
}
