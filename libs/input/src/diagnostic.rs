use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::io;
use std::path::Path;

use crate::Place;

/// How many items [`list_briefly`] spells out.
const LISTED: usize = 3;

/// Below this likeness (0 to 1) a name is no help as a suggestion.
const MIN_LIKENESS: f64 = 0.5;

/// Whether a [`Diagnostic`] is about something wrong, or about something assumed or ignored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// The work went on.
    Warning,
    /// The work, or the part named, was not done.
    Error,
}

/// A message for the user: cause, place and remedy.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    /// How bad it is.
    pub severity: Severity,
    /// The cause.
    pub message: String,
    /// Where in which file.
    pub place: Option<Place>,
    /// What to do about it.
    pub help: Option<String>,
}

impl Diagnostic {
    /// An error with no place or help so far.
    pub fn error(message: impl Into<String>) -> Self {
        Self { severity: Severity::Error, message: message.into(), place: None, help: None }
    }

    /// A warning with no place or help so far.
    pub fn warning(message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(message) }
    }

    /// The error for a file that cannot be read, written or the like.
    pub fn io(verb: &str, path: &Path, error: &impl Display) -> Self {
        Self::error(format!("cannot {verb} {}: {error}", path.display()))
    }

    /// Adds the place.
    pub fn at(self, place: Place) -> Self {
        Self { place: Some(place), ..self }
    }

    /// Adds the remedy.
    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Suggests the one of `names` that is most like `wanted`, if any is close.
    pub fn suggest<'a>(self, wanted: &str, names: impl IntoIterator<Item = &'a str>) -> Self {
        match closest(wanted, names) {
            Some(name) => self.help(format!("the closest name is {name:?}")),
            None => self,
        }
    }

    /// The cause and place on one line.
    pub fn brief(&self) -> String {
        match &self.place {
            Some(place) => format!("{} ({place})", self.message),
            None => self.message.clone(),
        }
    }

    /// The cause, place and remedy on one line.
    pub fn line(&self) -> String {
        match &self.help {
            Some(help) => format!("{}; {help}", self.brief()),
            None => self.brief(),
        }
    }
}

impl Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let severity = if self.severity == Severity::Error { "error" } else { "warning" };
        write!(f, "{severity}: {}", self.message)?;
        if let Some(place) = &self.place {
            write!(f, "\n  --> {place}")?;
        }
        match &self.help {
            Some(help) => write!(f, "\nhelp: {help}"),
            None => Ok(()),
        }
    }
}

impl std::error::Error for Diagnostic {}

impl From<Diagnostic> for io::Error {
    fn from(diagnostic: Diagnostic) -> Self {
        io::Error::other(diagnostic.brief())
    }
}

/// Keeps the first of those that say the same of one file, and has it tell of the others' lines.
pub fn fold(diagnostics: impl IntoIterator<Item = Diagnostic>) -> Vec<Diagnostic> {
    let (mut kept, mut indices) = (Vec::<(Diagnostic, Vec<usize>)>::new(), BTreeMap::new());
    for diagnostic in diagnostics {
        let key = (
            diagnostic.message.clone(),
            diagnostic.place.as_ref().map(|place| place.file().to_owned()),
        );
        let index = *indices.entry(key).or_insert(kept.len());
        match kept.get_mut(index) {
            Some((_, lines)) => lines.extend(diagnostic.place.map(|place| place.line())),
            None => kept.push((diagnostic, Vec::new())),
        }
    }
    let tell = |(diagnostic, lines): (Diagnostic, Vec<usize>)| {
        let first = Vec::from_iter(lines.iter().take(LISTED).map(usize::to_string)).join(", ");
        let more = match lines.len() {
            0 => String::new(),
            1 => format!("; so too on line {first}"),
            2..=LISTED => format!("; so too on lines {first}"),
            count => format!("; so too on lines {first} and {} more", count - LISTED),
        };
        Diagnostic { message: diagnostic.message + &more, ..diagnostic }
    };
    kept.into_iter().map(tell).collect()
}

/// The one of `names` that is most like `wanted`, if any is close.
pub fn closest<'a>(wanted: &str, names: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let wanted = wanted.to_lowercase();
    names
        .into_iter()
        .map(|name| (strsim::normalized_levenshtein(&wanted, &name.to_lowercase()), name))
        .filter(|(likeness, _)| *likeness >= MIN_LIKENESS)
        .min_by(|a, b| b.0.total_cmp(&a.0))
        .map(|(_, name)| name)
}

/// Names the first few of many, as in `"a", "b", "c" and 69 more`.
pub fn list_briefly(names: &[impl AsRef<str>]) -> String {
    let first: Vec<_> = names.iter().take(LISTED).map(|n| format!("{:?}", n.as_ref())).collect();
    match names.len() - first.len() {
        0 => first.join(", "),
        more => format!("{} and {more} more", first.join(", ")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Source;

    #[test]
    fn an_error_gives_cause_place_and_remedy() {
        let error = Diagnostic::error("no such unit")
            .at(Source::new("order.xml", "a\n  b").place(4))
            .suggest("B Coy", ["A COY/1", "B COY/2", "HQ"]);
        assert_eq!(
            error.to_string(),
            "error: no such unit\n  --> order.xml:2:3\nhelp: the closest name is \"B COY/2\""
        );
    }

    #[test]
    fn a_name_that_is_not_close_is_not_suggested() {
        assert_eq!(Diagnostic::error("").suggest("B Coy", ["Headquarters"]).help, None);
    }
}
