use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::{Arc, OnceLock};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::Diagnostic;

/// The most that is read of any one input.
pub const MAX_FILE_BYTES: u64 = 64 << 20;

/// How far into a file an XML declaration can name its encoding.
const DECLARATION_BYTES: usize = 200;

/// The text of a file, with the name that messages call it by. Clones share the text.
#[derive(Clone)]
pub struct Source(Arc<Text>);

struct Text {
    name: String,
    text: String,
    /// Made when the first message needs it.
    line_starts: OnceLock<Vec<u32>>,
}

impl Source {
    /// Wraps text that is already decoded.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self(Arc::new(Text { name: name.into(), text: text.into(), line_starts: OnceLock::new() }))
    }

    /// Reads and decodes a file.
    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        Self::decode(path.display().to_string(), &read_bytes(path)?)
    }

    /// Decodes UTF-8, UTF-16 or the encoding that an XML declaration names. Bytes that are none of
    /// these are taken as Latin-1, which is what old editors save without saying so.
    pub fn decode(name: impl Into<String>, bytes: &[u8]) -> Result<Self, Diagnostic> {
        let (encoding, bom) = Encoding::for_bom(bytes).unwrap_or_else(|| (detect(bytes), 0));
        let (text, malformed) = encoding.decode_without_bom_handling(&bytes[bom..]);
        let source = Self::new(name, text);
        if malformed {
            let offset = source.text().find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
            return Err(Diagnostic::error(format!("the text is not valid {}", encoding.name()))
                .at(source.place(offset))
                .help("save the file as UTF-8"));
        }
        Ok(source)
    }

    /// What messages call the file.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The whole text.
    pub fn text(&self) -> &str {
        &self.0.text
    }

    /// The place at a byte offset into [`Source::text`].
    pub fn place(&self, offset: usize) -> Place {
        Place { source: self.clone(), offset: self.text().floor_char_boundary(offset) }
    }

    fn line_starts(&self) -> &[u32] {
        self.0.line_starts.get_or_init(|| {
            let bytes = self.text().as_bytes();
            let ends_line = |&i: &usize| {
                bytes[i] == b'\n' || (bytes[i] == b'\r' && bytes.get(i + 1) != Some(&b'\n'))
            };
            let later = (0..bytes.len()).filter(ends_line).map(|i| i as u32 + 1);
            std::iter::once(0).chain(later).collect()
        })
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// Valid UTF-8 wins over a declaration, since editors convert files and leave the declaration be.
fn detect(bytes: &[u8]) -> &'static Encoding {
    match bytes {
        [first, 0, _, 0, ..] if *first != 0 => UTF_16LE,
        [0, second, 0, ..] if *second != 0 => UTF_16BE,
        _ if std::str::from_utf8(bytes).is_ok() => UTF_8,
        _ => declared_encoding(bytes).unwrap_or(WINDOWS_1252),
    }
}

fn declared_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    let head = String::from_utf8_lossy(&bytes[..bytes.len().min(DECLARATION_BYTES)]);
    let (_, rest) = head.strip_prefix("<?xml")?.split_once("encoding")?;
    let label = rest.split(['"', '\'']).nth(1)?;
    Encoding::for_label(label.as_bytes()).filter(|encoding| encoding.is_single_byte())
}

/// Reads a whole file, refusing one past the size limit without reading all of it.
pub fn read_bytes(path: &Path) -> Result<Vec<u8>, Diagnostic> {
    let read = || -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        File::open(path)?.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
        Ok(bytes)
    };
    let bytes = read().map_err(|error| Diagnostic::io("read", path, &error))?;
    if bytes.len() as u64 > MAX_FILE_BYTES {
        let limit = MAX_FILE_BYTES >> 20;
        return Err(Diagnostic::error(format!("{} is larger than {limit} MiB", path.display()))
            .help("split it into several files"));
    }
    Ok(bytes)
}

/// A position in a [`Source`]. Shows as `file:line:column`.
#[derive(Clone)]
pub struct Place {
    source: Source,
    offset: usize,
}

impl Place {
    /// What messages call the file.
    pub fn file(&self) -> &str {
        self.source.name()
    }

    /// The byte offset into [`Source::text`].
    pub fn offset(&self) -> usize {
        self.offset
    }

    /// The line, counted from 1.
    pub fn line(&self) -> usize {
        self.source.line_starts().partition_point(|&start| start as usize <= self.offset)
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = self.line();
        let start = self.source.line_starts()[line - 1] as usize;
        let column = self.source.text()[start..self.offset].chars().count() + 1;
        write!(f, "{}:{line}:{column}", self.source.name())
    }
}

impl fmt::Debug for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn decoded(bytes: &[u8]) -> String {
        Source::decode("f", bytes).unwrap().text().to_owned()
    }

    #[test]
    fn every_usual_encoding_gives_the_same_text() {
        let text = "<a>Bodø</a>";
        let little: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
        assert_eq!(decoded(format!("\u{feff}{text}").as_bytes()), text);
        assert_eq!(decoded(&[b"\xff\xfe", &little[..]].concat()), text);
        assert_eq!(decoded(&little), text);
        assert_eq!(decoded(&big), text);
        assert_eq!(decoded(b"<a>Bod\xf8</a>"), text);
    }

    #[test]
    fn a_declared_code_page_is_used() {
        assert!(decoded(b"<?xml version='1.0' encoding='windows-1251'?><a>\xc4</a>").contains('Д'));
    }

    #[test]
    fn places_count_lines_of_every_ending_and_columns_in_characters() {
        let source = Source::new("f", "a\r\nb\rc\nøx");
        assert_eq!(source.place(source.text().find('x').unwrap()).to_string(), "f:4:2");
    }

    #[test]
    fn a_file_past_the_limit_is_refused() {
        let file = tempfile::NamedTempFile::new().unwrap();
        file.as_file().set_len(MAX_FILE_BYTES + 1).unwrap();
        assert!(read_bytes(file.path()).unwrap_err().message.contains("larger than 64 MiB"));
    }
}
