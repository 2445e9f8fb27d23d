//! The file of cases: a line of JSON with its version, and then a line for each case.
//!
//! It is only added to, under a lock. So a kill can leave no more than an unfinished last line, which is passed
//! over and then replaced.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::Case;

const FORMAT_VERSION: u32 = 1;
const HEADING: &str = "{\"case_base\":1}\n";
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// The cases of a file. Several processes may add to one.
#[derive(Debug)]
pub struct CaseBase {
    path: PathBuf,
    contents: Contents,
}

/// Why a case base cannot be used. The file is left as it was.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CaseBaseError {
    /// The system refused.
    #[error("cannot use the case base {}: {}", .0.display(), .1)]
    Io(PathBuf, #[source] io::Error),
    /// The first line is not that of a case base.
    #[error("{} is not a case base", .0.display())]
    Foreign(PathBuf),
    /// It has this version of the format.
    #[error("{} is a case base of version {}, and this release reads version {FORMAT_VERSION}", .0.display(), .1)]
    Version(PathBuf, u32),
    /// The line with this number is no case, for this cause.
    #[error("{}:{}: this is not a case: {}", .0.display(), .1, .2)]
    Line(PathBuf, usize, String),
}

#[derive(Debug, Default)]
struct Contents {
    cases: Vec<Case>,
    /// How many bytes come before any unfinished line.
    whole: usize,
    is_torn: bool,
}

#[derive(Deserialize)]
struct Heading {
    case_base: u32,
}

impl CaseBase {
    /// A file that does not exist is an empty case base, and is made when the first case is added.
    pub fn open(path: &Path) -> Result<Self, CaseBaseError> {
        let read = || {
            let mut file = File::open(path)?;
            file.lock_shared().and_then(|()| read_all(&mut file))
        };
        let bytes = match read() {
            Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
            bytes => bytes.map_err(|error| CaseBaseError::Io(path.into(), error))?,
        };
        Ok(Self { path: path.into(), contents: Contents::parse(&bytes, path)? })
    }

    /// The oldest first.
    pub fn cases(&self) -> &[Case] {
        &self.contents.cases
    }

    /// Whether it ends in a write that was cut short.
    pub fn is_torn(&self) -> bool {
        self.contents.is_torn
    }

    /// Returns how many it did not have yet, once those are on the disk.
    pub fn add(&mut self, cases: &[Case]) -> Result<usize, CaseBaseError> {
        if cases.is_empty() {
            return Ok(0);
        }
        let failed = |error| CaseBaseError::Io(self.path.clone(), error);
        self.path.parent().map_or(Ok(()), fs::create_dir_all).map_err(failed)?;
        let file =
            File::options().read(true).write(true).create(true).truncate(false).open(&self.path);
        let mut file = file.map_err(failed)?;
        let bytes = file.lock().and_then(|()| read_all(&mut file)).map_err(failed)?;
        let Contents { cases: mut all, whole, .. } = Contents::parse(&bytes, &self.path)?;
        let mut text = String::from(match bytes[..whole].last() {
            None => HEADING,
            Some(b'\n') => "",
            Some(_) => "\n",
        });
        let (before, key) = (all.len(), |case: &Case| (case.id.clone(), case.source));
        let mut held = HashSet::<_>::from_iter(all.iter().map(key));
        for case in cases.iter().filter(|case| case.fitness.is_finite() && held.insert(key(case))) {
            text += &(serde_json::to_string(case).map_err(|error| failed(error.into()))? + "\n");
            all.push(case.clone());
        }
        let mut write = || {
            file.set_len(whole as u64)?;
            file.seek(SeekFrom::End(0))?;
            file.write_all(text.as_bytes())?;
            file.sync_data()
        };
        write().map_err(failed)?;
        self.contents = Contents { cases: all, whole: whole + text.len(), is_torn: false };
        Ok(self.contents.cases.len() - before)
    }
}

/// A device may never end, so no more is read than the file says that it has.
fn read_all(file: &mut File) -> io::Result<Vec<u8>> {
    let (mut bytes, length) = (Vec::new(), file.metadata()?.len());
    file.take(length).read_to_end(&mut bytes).map(|_| bytes)
}

impl Contents {
    fn parse(bytes: &[u8], path: &Path) -> Result<Self, CaseBaseError> {
        if bytes.len() + 1 < HEADING.len() && HEADING.as_bytes().starts_with(bytes) {
            return Ok(Self { is_torn: !bytes.is_empty(), ..Self::default() });
        }
        let mut lines = bytes.split_inclusive(|&byte| byte == b'\n');
        let first = lines.next().unwrap_or_default();
        match serde_json::from_slice(first.strip_prefix(BYTE_ORDER_MARK).unwrap_or(first)) {
            Ok(Heading { case_base: FORMAT_VERSION }) => {}
            Ok(Heading { case_base }) => {
                return Err(CaseBaseError::Version(path.into(), case_base));
            }
            Err(_) => return Err(CaseBaseError::Foreign(path.into())),
        }
        let mut contents = Self { whole: first.len(), ..Self::default() };
        for (number, line) in (2..).zip(lines) {
            match serde_json::from_slice(line) {
                Ok(case) => contents.cases.push(case),
                Err(_) if line.trim_ascii().is_empty() => {}
                Err(error) if error.is_eof() && !line.ends_with(b"\n") => {
                    return Ok(Self { is_torn: true, ..contents });
                }
                Err(error) => {
                    let cause = error.to_string();
                    let cause = cause.split(" at line ").next().unwrap_or_default();
                    return Err(CaseBaseError::Line(path.into(), number, cause.into()));
                }
            }
            contents.whole += line.len();
        }
        Ok(contents)
    }
}
