//! `sandtable doctrine`.

use std::fs;
use std::path::PathBuf;

use sandtable_input::Diagnostic;
use sandtable_mas::tables;

use crate::terminal::{self, table};

#[derive(clap::Args)]
pub struct Arguments {
    /// A doctrine file, which goes with an equipment.toml beside it [default: the built-in doctrine]
    file: Option<PathBuf>,
    /// Draw its context map into this file, in place of the lists
    #[arg(long, value_name = "MAP.svg", value_parser = parse_picture)]
    draw: Option<PathBuf>,
}

impl Arguments {
    pub fn run(self) -> Result<(), Diagnostic> {
        let doctrine = sandtable_exercise::read_doctrine(self.file.as_deref())?;
        if let Some(path) = &self.draw {
            return fs::write(path, doctrine.draw_context_map())
                .map_err(|error| Diagnostic::io("write", path, &error));
        }
        let row = |(name, meaning): (&str, &str)| [name.into(), meaning.into()];
        let missions = doctrine.missions().map(|(name, plan)| [name.into(), plan.join(", ")]);
        terminal::print(&table(["Mission", "Basic plan"], missions.collect()));
        terminal::print(&table(
            ["Context", "What the unit does"],
            tables::contexts().map(row).collect(),
        ));
        terminal::print(&table(
            ["Condition", "Holds when"],
            tables::conditions().map(row).collect(),
        ));
        Ok(())
    }
}

/// The ending also keeps a slip of the hand from overwriting an input.
fn parse_picture(text: &str) -> Result<PathBuf, &'static str> {
    text.to_lowercase().ends_with(".svg").then(|| text.into()).ok_or("the name must end in .svg")
}
