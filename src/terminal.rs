//! Results go to standard output, and everything else to standard error. A closed pipe is no
//! failure: the results are in the run's folder.

use std::io::{self, Write};

use sandtable_input::Diagnostic;

pub fn print(text: &str) {
    let _ = io::stdout().write_all(harmless(text).as_bytes());
}

pub fn log(text: &str) {
    let _ = io::stderr().write_all(harmless(text).as_bytes());
}

pub fn complain(diagnostics: &[Diagnostic]) {
    for diagnostic in diagnostics {
        let _ = writeln!(io::stderr(), "{}", harmless(&diagnostic.to_string()));
    }
}

/// Columns two spaces apart, and an empty line after.
pub fn table<const N: usize>(heading: [&str; N], mut rows: Vec<[String; N]>) -> String {
    rows.insert(0, heading.map(String::from));
    let width =
        |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths: [usize; N] = std::array::from_fn(width);
    let line = |row: &[String; N]| {
        let cells = row.iter().zip(widths).map(|(cell, width)| {
            cell.replace('\n', " ") + &" ".repeat(width - cell.chars().count() + 2)
        });
        cells.collect::<String>().trim_end().to_owned() + "\n"
    };
    rows.iter().map(line).collect::<String>() + "\n"
}

/// Names come from documents, and must not be able to steer the terminal.
fn harmless(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n', " ")
}
