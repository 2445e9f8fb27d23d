//! Steps through tokens, and makes errors at them.

use std::ops::Range;
use std::time::Duration;

use super::lexer::{Placed, Token, tokens};
use crate::Error;

/// These two keep every tree that is read shallow enough to be walked by recursion.
const MAX_DEPTH: usize = 40;
const MAX_OPERATORS: usize = 400;
/// They would be taken for the end of what comes before them.
const RESERVED: [&str; 25] = [
    "and",
    "or",
    "not",
    "in",
    "contains",
    "true",
    "false",
    "none",
    "every",
    "no",
    "wait",
    "at",
    "until",
    "unless",
    "within",
    "where",
    "next",
    "always",
    "eventually",
    "previously",
    "once",
    "historically",
    "since",
    "implies",
    "then",
];

pub(super) struct Cursor<'a> {
    pub file: &'a str,
    text: &'a str,
    tokens: Vec<Placed<'a>>,
    next: usize,
    depth: usize,
    operators: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(file: &'a str, text: &'a str, part: Range<usize>) -> Result<Self, Error> {
        let tokens = tokens(text, part).map_err(|(error, offset)| error.at(file, text, offset))?;
        Ok(Self { file, text, tokens, next: 0, depth: 0, operators: 0 })
    }

    /// One for a part of the text that has just been taken.
    pub fn inside(&self, part: Range<usize>) -> Result<Self, Error> {
        let start = self.tokens[self.next - 1].1.start + 1;
        Self::new(self.file, self.text, start + part.start..start + part.end)
    }

    pub fn begin_statement(&mut self) {
        self.operators = 0;
    }

    pub fn peek(&self, ahead: usize) -> Token<'a> {
        self.tokens.get(self.next + ahead).map_or(Token::End, |(token, _)| *token)
    }

    pub fn skip(&mut self) {
        self.next += 1;
    }

    pub fn is_at_the_end(&self) -> bool {
        self.peek(0) == Token::End
    }

    pub fn is_at(&self, word: &str) -> bool {
        self.peek(0) == Token::Word(word)
    }

    pub fn take(&mut self, word: &str) -> bool {
        let is_there = self.is_at(word);
        self.next += usize::from(is_there);
        is_there
    }

    /// Where the next token is, for an error that is found later.
    pub fn mark(&self) -> usize {
        self.next
    }

    pub fn place(&self, error: Error, mark: usize) -> Error {
        error.at(self.file, self.text, self.tokens[mark].1.start)
    }

    pub fn error(&self, message: impl Into<String>, hint: impl Into<String>) -> Error {
        self.place(Error::new(message, hint), self.next)
    }

    /// Puts an error at the token that has just been taken.
    pub fn error_behind(&self, error: Error) -> Error {
        self.place(error, self.next - 1)
    }

    fn found(&self) -> String {
        match &self.text[self.tokens[self.next].1.clone()] {
            "" => "the end".into(),
            words => format!("`{words}`"),
        }
    }

    pub fn lacks(&self, what: &str, hint: impl Into<String>) -> Error {
        self.error(format!("expected {what}, and found {}", self.found()), hint)
    }

    /// `example` shows the word in its place.
    pub fn expect(&mut self, word: &str, example: &str) -> Result<(), Error> {
        match self.take(word) {
            true => Ok(()),
            false => Err(self.lacks(&format!("`{word}`"), format!("write it as in `{example}`"))),
        }
    }

    pub fn finish(&self, what: &str) -> Result<(), Error> {
        match self.is_at_the_end() {
            true => Ok(()),
            false => {
                Err(self
                    .lacks(&format!("the end of {what}"), "an operator may be missing before it"))
            }
        }
    }

    pub fn choose(&mut self, what: &str, words: &[&'static str]) -> Result<&'static str, Error> {
        words.iter().copied().find(|word| self.take(word)).ok_or_else(|| {
            let found = self.found();
            let message = format!("expected {what}, and found {found}");
            self.place(
                Error::unknown(message, found.trim_matches('`'), words.iter().copied()),
                self.next,
            )
        })
    }

    pub fn name(&mut self, what: &str) -> Result<&'a str, Error> {
        match self.peek(0) {
            Token::Word(word) if RESERVED.contains(&word) => Err(self
                .lacks(&format!("the name of {what}"), "that word is one of the language's own")),
            Token::Word(word) if word.starts_with(|it: char| it.is_alphabetic() || it == '_') => {
                self.skip();
                Ok(word)
            }
            _ => Err(self.lacks(
                &format!("the name of {what}"),
                "a name has letters, digits and underscores",
            )),
        }
    }

    /// The same, or such as `ball.appeared`.
    pub fn dotted_name(&mut self, what: &str) -> Result<String, Error> {
        let name = self.name(what)?;
        Ok(if self.take(".") { format!("{name}.{}", self.name(what)?) } else { name.into() })
    }

    pub fn text(&mut self, what: &str) -> Result<&'a str, Error> {
        let Token::Text(text) = self.peek(0) else {
            return Err(self.lacks(what, "put it in double quotes"));
        };
        self.skip();
        Ok(text)
    }

    pub fn number(&mut self, what: &str) -> Result<f64, Error> {
        let sign = if self.take("-") { -1.0 } else { 1.0 };
        let Token::Number(number) = self.peek(0) else {
            return Err(self.lacks(what, "write a plain number, with no unit"));
        };
        self.skip();
        Ok(sign * number)
    }

    /// A number within bounds, which is whole if they are both.
    pub fn number_in(&mut self, what: &str, [least, most]: [f64; 2]) -> Result<f64, Error> {
        let (number, is_whole) = (self.number(what)?, least.fract() == 0.0 && most.fract() == 0.0);
        if !(least..=most).contains(&number) || (is_whole && number.fract() != 0.0) {
            let hint = format!(
                "give a {}number from {least} to {most}",
                if is_whole { "whole " } else { "" }
            );
            return Err(
                self.error_behind(Error::new(format!("{number} will not do as {what}"), hint))
            );
        }
        Ok(number)
    }

    pub fn time(&mut self) -> Result<Duration, Error> {
        match self.peek(0) {
            Token::Time(time) if time >= Duration::from_millis(1) => {
                self.skip();
                Ok(time)
            }
            _ => Err(self.lacks(
                "a time of at least 1ms",
                "write the unit right after the number: 500ms, 30s, 5m or 2h",
            )),
        }
    }

    /// What `item` reads, as often as there are commas, between brackets. There may be no brackets.
    pub fn list<T>(
        &mut self,
        mut item: impl FnMut(&mut Self) -> Result<T, Error>,
    ) -> Result<Vec<T>, Error> {
        let mut items = Vec::new();
        if self.take("(") {
            while !self.take(")") {
                items.push(item(self)?);
                if !self.take(",") && !self.is_at(")") {
                    return Err(
                        self.lacks("`,` or `)`", "a bracket may be open, or an operator missing")
                    );
                }
            }
        }
        Ok(items)
    }

    /// Counts so many operators in the statement.
    pub fn count(&mut self, operators: usize) -> Result<(), Error> {
        self.operators += operators;
        match self.operators > MAX_OPERATORS || self.depth > MAX_DEPTH {
            true => Err(self.error("this rule is too long or too deep", "make rules of its parts")),
            false => Ok(()),
        }
    }

    pub fn descend(&mut self) -> Result<(), Error> {
        self.depth += 1;
        self.count(1)
    }

    pub fn ascend(&mut self) {
        self.depth -= 1;
    }
}
