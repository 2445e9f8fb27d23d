//! What is asked of a transcript.

use crate::transcript::Transcript;

/// The error says what came in place of what was expected.
pub(crate) type Judgement = Result<(), String>;

/// A requirement of the contract.
pub(crate) struct Check {
    pub name: &'static str,
    pub expected: &'static str,
    pub judge: fn(&Transcript) -> Judgement,
}

/// A part that a CGF may leave out.
pub(crate) struct Probe {
    pub name: &'static str,
    pub works: fn(&Transcript) -> bool,
}

/// Returns with what came, unless the condition holds.
macro_rules! require {
    ($holds:expr, $($came:tt)+) => {
        let holds: bool = $holds;
        if !holds {
            return Err(format!($($came)+));
        }
    };
}
pub(crate) use require;
