use std::fmt;

use sandtable_input::Diagnostic;

/// An object model cannot be read or merged. The message gives the file and line.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{}", .0.brief())]
pub struct Error(Diagnostic);

#[doc(hidden)]
impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Self(diagnostic)
    }
}

#[doc(hidden)]
impl From<Error> for Diagnostic {
    fn from(error: Error) -> Self {
        error.0
    }
}

/// Some bytes are not a value of the type expected.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("not a valid {data_type}: {fault}")]
pub struct DecodeError {
    data_type: String,
    fault: Fault,
}

impl DecodeError {
    pub(crate) fn new(data_type: &str, fault: impl Into<Fault>) -> Self {
        Self { data_type: data_type.into(), fault: fault.into() }
    }

    /// Where in the value, such as `Route[2].X`. It is empty for the value as a whole.
    pub fn path(&self) -> &str {
        self.fault.path()
    }
}

/// A value does not fit the type that it was to be encoded as.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("cannot encode this as {data_type}: {fault}")]
pub struct EncodeError {
    data_type: String,
    fault: Fault,
}

impl EncodeError {
    pub(crate) fn new(data_type: &str, fault: Fault) -> Self {
        Self { data_type: data_type.into(), fault }
    }

    /// Where in the value, such as `Route[2].X`. It is empty for the value as a whole.
    pub fn path(&self) -> &str {
        self.fault.path()
    }
}

/// What is wrong with a part of a value. It gains its path on the way out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Fault {
    path: String,
    cause: String,
}

impl Fault {
    pub fn in_field(mut self, name: &str) -> Self {
        self.path.insert_str(0, &format!(".{name}"));
        self
    }

    pub fn in_element(mut self, index: usize) -> Self {
        self.path.insert_str(0, &format!("[{index}]"));
        self
    }

    fn path(&self) -> &str {
        self.path.trim_start_matches('.')
    }
}

impl<S: Into<String>> From<S> for Fault {
    fn from(cause: S) -> Self {
        Self { path: String::new(), cause: cause.into() }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.path() {
            "" => f.write_str(&self.cause),
            path => write!(f, "at {path}, {}", self.cause),
        }
    }
}
