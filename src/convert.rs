//! `sandtable convert`.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use sandtable_c2::{Conversion, Dialect, convert};
use sandtable_input::{Diagnostic, Source};

use crate::terminal;

#[derive(clap::Args)]
pub struct Arguments {
    /// Scenarios, orders or reports; give an order's scenario too, so that its taskees get their ids
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// msdl or ibml09 (either writes scenarios as MSDL and orders as C-BML), c2sim, c2sim-2, or for reports light
    #[arg(long, value_name = "DIALECT")]
    to: Dialect,
    /// Write each file into this folder, under its own name [default: print the one document]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

impl Arguments {
    pub fn run(self) -> Result<(), Vec<Diagnostic>> {
        let sources = self.files.iter().map(|path| Source::read(path));
        let sources = sources.collect::<Result<Vec<_>, _>>().map_err(|error| vec![error])?;
        let conversions = convert(&sources, self.to)?;
        conversions.iter().for_each(|conversion| terminal::complain(&conversion.warnings));
        self.deliver(self.name(conversions)).map_err(|error| vec![error])
    }

    /// Where a name is taken, a number is added to it.
    fn name(&self, conversions: Vec<Conversion>) -> Vec<(String, String)> {
        let mut named: Vec<(String, String)> = Vec::new();
        for (path, conversion) in self.files.iter().zip(conversions) {
            let stem = path.file_stem().unwrap_or_default().to_string_lossy();
            let numbered = (2..).map(|number| format!("{stem}-{number}.xml"));
            let mut names = std::iter::once(format!("{stem}.xml")).chain(numbered);
            for text in conversion.documents {
                let name = names.find(|name| named.iter().all(|(taken, _)| taken != name));
                named.push((name.unwrap_or_default(), text));
            }
        }
        named
    }

    fn deliver(&self, documents: Vec<(String, String)>) -> Result<(), Diagnostic> {
        match (&self.out, &documents[..]) {
            (_, []) => Err(Diagnostic::error("there is nothing in that to write")),
            (Some(folder), _) => write_into(folder, &documents),
            (None, [(_, text)]) => io::stdout()
                .write_all(text.as_bytes())
                .map_err(|error| Diagnostic::error(format!("cannot write the document: {error}"))),
            (None, _) => {
                Err(Diagnostic::error(format!("that makes {} documents", documents.len()))
                    .help("name a folder for them with --out"))
            }
        }
    }
}

fn write_into(folder: &Path, documents: &[(String, String)]) -> Result<(), Diagnostic> {
    if let Some(path) = documents.iter().map(|(name, _)| folder.join(name)).find(|it| it.exists()) {
        let message = format!("{} exists already", path.display());
        return Err(Diagnostic::error(message).help("name another folder"));
    }
    fs::create_dir_all(folder).map_err(|error| Diagnostic::io("create", folder, &error))?;
    for (name, text) in documents {
        let path = folder.join(name);
        let written = File::create_new(&path).and_then(|mut file| file.write_all(text.as_bytes()));
        written.map_err(|error| Diagnostic::io("write", &path, &error))?;
        terminal::print(&format!("{}\n", path.display()));
    }
    Ok(())
}
