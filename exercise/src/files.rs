//! An exercise's input files, held in memory from the moment that they are read.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use sandtable_gis::{Layer, synthetic};
use sandtable_input::toml_file::Spanned;
use sandtable_input::{Diagnostic, Source, read_bytes};

use crate::built_in;
use crate::terrain::Store;

/// Leaves room for a prefix within the 255 bytes that file systems allow.
const MAX_NAME_LENGTH: usize = 100;

#[derive(Clone)]
pub(crate) struct InputFile {
    /// Named by its path, as the user gave it.
    pub source: Source,
    /// As they are in the file.
    pub bytes: Vec<u8>,
}

impl InputFile {
    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        Self::new(path, read_bytes(path)?)
    }

    pub fn built_in(name: &str) -> Result<Self, Diagnostic> {
        Self::new(Path::new(name), built_in::read(Path::new(name))?)
    }

    pub fn new(path: &Path, bytes: Vec<u8>) -> Result<Self, Diagnostic> {
        Ok(Self { source: Source::decode(path.display().to_string(), &bytes)?, bytes })
    }

    /// Valid UTF-8 outranks whatever encoding the text declares, so it reads back the same.
    pub fn of_text(source: &Source) -> Self {
        Self { source: source.clone(), bytes: source.text().into() }
    }

    /// A name for its copy in a run's folder: like its own, plain, and not among `taken`.
    pub fn copy_name(&self, taken: &[String]) -> String {
        let stem = Path::new(self.source.name()).file_stem().unwrap_or_default().to_string_lossy();
        let plain = |c: char| if c.is_ascii_alphanumeric() || "-_.".contains(c) { c } else { '_' };
        let stem: String = stem.chars().map(plain).take(MAX_NAME_LENGTH).collect();
        let (mut name, mut copies) = (format!("{stem}.xml"), 1);
        while taken.iter().any(|other| other.eq_ignore_ascii_case(&name)) {
            copies += 1;
            name = format!("{stem}-{copies}.xml");
        }
        name
    }
}

/// Where the files that an exercise file names are to be found.
pub(crate) enum Origin {
    BuiltIn,
    /// Beside the exercise file at this path.
    Beside(PathBuf),
}

impl Origin {
    /// A file that cannot be read is an error at the line that names it.
    pub fn read(&self, exercise: &Source, name: &Spanned<String>) -> Result<InputFile, Diagnostic> {
        let file = match self {
            Self::BuiltIn if self.path_of(name).is_relative() => {
                InputFile::built_in(name.get_ref())
            }
            _ => InputFile::read(&self.path_of(name)),
        };
        file.map_err(|error| placed(error, exercise, name))
    }

    /// The built-in terrain is generated, and never passes through its files.
    pub fn terrain(
        &self,
        exercise: &Source,
        names: &[Spanned<String>],
        store: &mut Store,
    ) -> Result<Arc<[Layer]>, Diagnostic> {
        let read =
            |name| Layer::read(&self.path_of(name)).map_err(|error| placed(error, exercise, name));
        let is_built_in = names.iter().map(Spanned::get_ref).eq(synthetic::FILES);
        store.layers(names.iter().map(|name| self.path_of(name)).collect(), || match self {
            Self::BuiltIn if is_built_in => Ok(synthetic::layers()),
            _ => names.iter().map(read).collect(),
        })
    }

    pub fn folder(&self) -> &Path {
        match self {
            Self::BuiltIn => Path::new(""),
            Self::Beside(path) => path.parent().unwrap_or(path),
        }
    }

    /// Exercises are passed between Windows and other systems.
    fn path_of(&self, name: &Spanned<String>) -> PathBuf {
        self.folder().join(name.get_ref().trim().replace('\\', "/"))
    }
}

fn placed(error: Diagnostic, exercise: &Source, name: &Spanned<String>) -> Diagnostic {
    match error.place {
        Some(_) => error,
        None => error.at(exercise.place(name.span().start)),
    }
}
