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
#[error("not a valid {data_type}: {cause}")]
pub struct DecodeError {
    data_type: String,
    cause: String,
}

impl DecodeError {
    pub(crate) fn new(data_type: &str, cause: impl Into<String>) -> Self {
        Self { data_type: data_type.into(), cause: cause.into() }
    }
}
