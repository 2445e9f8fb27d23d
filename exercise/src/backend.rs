//! Which CGF plays an exercise.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::str::FromStr;

use sandtable_battlespace::Atlas;
use sandtable_cgf::Cgf;
use sandtable_cgf_aggregate::AggregateCgf;
use sandtable_input::Diagnostic;
use sandtable_sdk::{Error, LocalBroker};

/// A CGF.
#[derive(Clone, Debug, PartialEq)]
pub enum Backend {
    /// One of Sandtable's.
    Own(OwnCgf),
    /// Any program that keeps the CGF contract.
    Outside(Program),
}

/// Sandtable's own CGFs.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum OwnCgf {
    /// Plays each vehicle.
    #[default]
    Entity,
    /// Plays each platoon as one body.
    Aggregate,
}

/// A command line, to which `--broker` and `--name` are added.
#[derive(Clone, Debug, PartialEq)]
pub struct Program {
    pub(crate) line: String,
    words: Vec<String>,
    /// Where it is started.
    pub(crate) folder: PathBuf,
}

impl Backend {
    /// What starts it, given the path of `sandtable`.
    pub fn command(&self, sandtable: &Path) -> Command {
        match self {
            Self::Own(own) => {
                let mut command = Command::new(sandtable);
                command.arg(own.subcommand());
                command
            }
            Self::Outside(program) => program.command(),
        }
    }
}

impl OwnCgf {
    const ALL: [Self; 2] = [Self::Entity, Self::Aggregate];

    /// What `--cgf` and the exercise file call it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Entity => "entity",
            Self::Aggregate => "aggregate",
        }
    }

    fn subcommand(self) -> &'static str {
        match self {
            Self::Entity => "cgf",
            Self::Aggregate => "cgf-aggregate",
        }
    }

    /// Whether several can share a battle, a side each.
    pub(crate) fn can_split(self) -> bool {
        self == Self::Entity
    }

    pub(crate) fn join(
        self,
        broker: &mut LocalBroker,
        name: &str,
        atlas: Option<Atlas>,
    ) -> Result<(), Error> {
        match self {
            Self::Entity => broker.join(name, |briefing| Cgf::on(briefing, atlas)).map(drop),
            Self::Aggregate => {
                broker.join(name, |briefing| AggregateCgf::on(briefing, atlas)).map(drop)
            }
        }
    }
}

impl FromStr for OwnCgf {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let known = Self::ALL.into_iter().find(|own| own.name().eq_ignore_ascii_case(text.trim()));
        known.ok_or_else(|| {
            format!(
                "{text:?} is no CGF of ours: they are {}",
                Self::ALL.map(Self::name).join(" and ")
            )
        })
    }
}

impl Program {
    /// Splits a line into words as a shell would, with quotes but no expansion.
    pub fn new(line: &str, folder: &Path) -> Result<Self, String> {
        let words = shlex::split(line).filter(|words| !words.is_empty());
        let words =
            words.ok_or_else(|| format!("the command {line:?} is empty, or has an open quote"))?;
        let folder =
            std::path::absolute(Path::new(".").join(folder)).map_err(|error| error.to_string())?;
        Ok(Self { line: line.into(), words, folder })
    }

    /// Fails if there is no such program. One that is there may yet fail to start.
    pub(crate) fn require(&self) -> Result<(), Diagnostic> {
        let name = &self.words[0];
        let (is_there, place) = if name.contains('/') {
            (self.folder.join(name).is_file(), format!("in {}", self.folder.display()))
        } else {
            let has_it = |folder: PathBuf| self.folder.join(folder).join(name).is_file();
            let path = env::var_os("PATH");
            (path.is_none_or(|path| env::split_paths(&path).any(has_it)), "on the PATH".into())
        };
        is_there.then_some(()).ok_or_else(|| {
            Diagnostic::error(format!("cannot start the CGF: there is no {name} {place}"))
        })
    }

    /// A bare name is sought on the PATH, and a relative path in the folder.
    fn command(&self) -> Command {
        let (name, arguments) = (&self.words[0], &self.words[1..]);
        let program = if name.contains('/') { self.folder.join(name) } else { name.into() };
        let mut command = Command::new(program);
        command.args(arguments).current_dir(&self.folder);
        command
    }
}
