//! Results go to standard output, and everything else to standard error. A closed pipe is no
//! failure: the results are in the run's folder.

use std::io::{self, Write};

use sandtable_input::Diagnostic;

pub fn print(text: &str) {
    let _ = io::stdout().write_all(harmless(text).as_bytes());
}

pub fn complain(diagnostics: &[Diagnostic]) {
    for diagnostic in diagnostics {
        let _ = writeln!(io::stderr(), "{}", harmless(&diagnostic.to_string()));
    }
}

/// Names come from documents, and must not be able to steer the terminal.
fn harmless(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n', " ")
}
