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

/// [`columns`] under a heading.
pub fn table<const N: usize>(heading: [&str; N], rows: Vec<[String; N]>) -> String {
    columns(&Vec::from_iter([heading.map(String::from)].into_iter().chain(rows).map(Vec::from)))
}

/// Columns two spaces apart, and an empty line after. The rows are of one length.
pub fn columns(rows: &[Vec<String>]) -> String {
    let width =
        |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths = Vec::from_iter((0..rows.first().map_or(0, Vec::len)).map(width));
    let line = |row: &Vec<String>| {
        let cells = row.iter().zip(&widths).map(|(cell, width)| {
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
