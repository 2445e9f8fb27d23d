use std::fmt;

/// Below this likeness, from 0 to 1, a name is no help as a suggestion.
const LIKENESS: f64 = 0.5;
const MAX_LISTED: usize = 24;

/// A mistake in a rule, or a name that the rules do not have.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Error {
    /// What is wrong.
    pub message: String,
    /// What to do about it.
    pub hint: String,
    /// Where it is, if it is in a text.
    pub position: Option<Box<Position>>,
}

/// A place in a text of rules.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Position {
    /// The name that the text was given.
    pub file: String,
    /// In bytes.
    pub offset: usize,
    /// From 1.
    pub line: usize,
    /// In characters, from 1.
    pub column: usize,
}

impl Error {
    pub(crate) fn new(message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { message: message.into(), hint: hint.into(), position: None }
    }

    /// For a name that is none of those known. The hint has the closest, or else all.
    pub(crate) fn unknown<'a>(
        message: String,
        wanted: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        let mut known = Vec::from_iter(known);
        known.sort_unstable();
        known.dedup();
        let likeness = |name: &str| strsim::normalized_damerau_levenshtein(wanted, name);
        let closest = known.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
        let hint = match closest {
            Some(name) if likeness(name) >= LIKENESS => format!("the closest is `{name}`"),
            Some(_) if known.len() > MAX_LISTED => {
                format!("there are {} and more", known[..MAX_LISTED].join(", "))
            }
            Some(_) => format!("there are {}", known.join(", ")),
            None => "none has been declared before this".into(),
        };
        Self::new(message, hint)
    }

    pub(crate) fn at(self, file: &str, text: &str, offset: usize) -> Self {
        let before = &text[..offset];
        let line = before.matches('\n').count() + 1;
        let column = before.chars().rev().take_while(|&it| it != '\n').count() + 1;
        Self { position: Some(Position { file: file.into(), offset, line, column }.into()), ..self }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(position) = &self.position {
            write!(f, "{}:{}:{}: ", position.file, position.line, position.column)?;
        }
        write!(f, "{}; {}", self.message, self.hint)
    }
}

impl std::error::Error for Error {}
