//! Which CGF plays an exercise.

use std::env;
use std::os::unix::fs::PermissionsExt;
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

    /// Fails if there is no such program or folder. One that passes may yet fail to start.
    pub(crate) fn require(&self) -> Result<(), Diagnostic> {
        let refuse = |cause| Err(Diagnostic::error(format!("cannot start the CGF: {cause}")));
        let (program, folder) = (self.path(), &self.folder);
        let has_it = |place: PathBuf| is_executable(&folder.join(place).join(&program));
        if !folder.is_dir() {
            refuse(format!("there is no folder {}", folder.display()))
        } else if program.is_absolute() && !is_executable(&program) {
            let path = PathBuf::from_iter(program.components());
            refuse(format!("{} is no executable file", path.display()))
        } else if program.is_relative()
            && env::var_os("PATH").is_some_and(|path| !env::split_paths(&path).any(has_it))
        {
            refuse(format!("there is no {} on the PATH", program.display()))
        } else {
            Ok(())
        }
    }

    /// A bare name is sought on the PATH, and a relative path in the folder.
    fn path(&self) -> PathBuf {
        let name = &self.words[0];
        if name.contains('/') { self.folder.join(name) } else { name.into() }
    }

    fn command(&self) -> Command {
        let mut command = Command::new(self.path());
        command.args(&self.words[1..]).current_dir(&self.folder);
        command
    }
}

fn is_executable(path: &Path) -> bool {
    path.metadata().is_ok_and(|it| it.is_file() && it.permissions().mode() & 0o111 != 0)
}
