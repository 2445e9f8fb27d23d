//! The flags that choose a CGF.

use std::path::Path;

use sandtable_exercise::{Backend, OwnCgf, Program};

/// Stands in for the command of a CGF that is started elsewhere.
const OUTSIDE: &str = "outside";

#[derive(Default, clap::Args)]
pub struct Choice {
    /// The computer generated forces: entity or aggregate [default: SANDTABLE_CGF, the exercise's, or entity]
    #[arg(long, value_name = "NAME")]
    cgf: Option<OwnCgf>,
    /// An outside CGF, such as "python3 my_cgf.py"; it is given --broker and --name
    #[arg(long, value_name = "CMD", value_parser = parse_program, conflicts_with = "cgf")]
    cgf_command: Option<Program>,
    /// Apart from `cgf`, since a variable must give way to either flag.
    #[arg(long, hide = true, env = "SANDTABLE_CGF", value_name = "SANDTABLE_CGF", value_parser = parse_usual)]
    usual_cgf: Option<Usual>,
}

/// Compose passes a setting that is not made as an empty one.
#[derive(Clone)]
struct Usual(Option<Backend>);

impl Choice {
    pub fn backend(&self) -> Option<Backend> {
        let flagged = self.cgf.map(Backend::Own).or(self.cgf_command.clone().map(Backend::Outside));
        flagged.or_else(|| self.usual_cgf.clone()?.0)
    }
}

fn parse_program(line: &str) -> Result<Program, String> {
    Program::new(line, Path::new(""))
}

fn parse_usual(text: &str) -> Result<Usual, String> {
    Ok(Usual(match text {
        "" => None,
        OUTSIDE => Some(Backend::Outside(parse_program(OUTSIDE)?)),
        own => Some(Backend::Own(own.parse()?)),
    }))
}
