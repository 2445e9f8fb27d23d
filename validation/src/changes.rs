//! The built-in exercise, as it is and with one change at a time.

use std::fs;
use std::ops::RangeInclusive;
use std::path::Path;

use sandtable_exercise::{OwnCgf, write_built_in};

use crate::runs::{self, Run};
use crate::section::Outcome;

#[derive(Clone, Copy)]
pub enum Change {
    None,
    NoSupport,
    TripleRed,
}

impl Change {
    pub fn label(self) -> &'static str {
        match self {
            Self::None => "As it is",
            Self::NoSupport => "Without support by fire",
            Self::TripleRed => "Three times the Red force",
        }
    }

    pub fn play(self, cgf: OwnCgf, seeds: RangeInclusive<u64>) -> Outcome<Vec<Run>> {
        let folder = tempfile::tempdir()?;
        write_built_in(folder.path())?;
        match self {
            Self::None => {}
            Self::NoSupport => edit(&folder.path().join("blue-order.xml"), |order| {
                order
                    .split_inclusive("</GroundTask>")
                    .filter(|task| !task.contains(">SUPPRT<"))
                    .collect()
            })?,
            Self::TripleRed => edit(&folder.path().join("exercise.toml"), |text| {
                format!("{text}[[override]]\nside = 'Red'\nstrength = 3\n")
            })?,
        }
        runs::play(&[folder.path().into()], cgf, seeds)
    }
}

fn edit(path: &Path, change: impl FnOnce(&str) -> String) -> Outcome<()> {
    let before = fs::read_to_string(path)?;
    let after = change(&before);
    if after == before {
        return Err(format!("{} has nothing to change", path.display()).into());
    }
    Ok(fs::write(path, after)?)
}
