//! The flags that choose a CGF.

use std::path::Path;

use sandtable_exercise::{Backend, OwnCgf, Program};

#[derive(Default, clap::Args)]
pub struct Choice {
    /// The computer generated forces: entity or aggregate [default: the exercise's, or entity]
    #[arg(long, value_name = "NAME")]
    cgf: Option<OwnCgf>,
    /// An outside CGF, such as "python3 my_cgf.py"; it is given --broker and --name
    #[arg(long, value_name = "CMD", value_parser = parse_program, conflicts_with = "cgf")]
    cgf_command: Option<Program>,
}

impl Choice {
    pub fn backend(&self) -> Option<Backend> {
        self.cgf.map(Backend::Own).or(self.cgf_command.clone().map(Backend::Outside))
    }
}

fn parse_program(line: &str) -> Result<Program, String> {
    Program::new(line, Path::new(""))
}
